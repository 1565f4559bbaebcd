"""What was handed in, graded and decided: one SQLite file. Only this package holds SQL."""
