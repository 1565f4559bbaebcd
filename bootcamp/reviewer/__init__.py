"""Error analysis: reading runs, labelling where they went wrong, and counting the failure modes."""

from bootcamp.reviewer.labels import Label, Labels
from bootcamp.reviewer.runs import read_runs, sample, steps_of

__all__ = ["Label", "Labels", "read_runs", "sample", "steps_of"]
