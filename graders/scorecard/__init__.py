"""Verdicts, results and scorecards, and how they are shown."""
