"""Evaluating anyone's agent on their own cases: what `bootcamp eval --agent` runs."""
