"""The headless run: a saved notebook goes in, a scorecard comes out."""
