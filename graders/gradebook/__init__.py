"""The gradebook: every attempt's bytes and verdicts in one SQLite file, and the marks from them."""
