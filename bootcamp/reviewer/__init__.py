"""Error analysis: reading runs, labelling where they went wrong, and counting the failure modes."""

from __future__ import annotations

from os import PathLike
from typing import TYPE_CHECKING

from bootcamp.errors import InputError
from bootcamp.reviewer.labels import Label, Labels
from bootcamp.reviewer.runs import Runs, measure, read_runs, sample, steps_of

if TYPE_CHECKING:
    from bootcamp.reviewer.widget import Reviewer

__all__ = ["Label", "Labels", "measure", "open_reviewer", "read_runs", "sample", "steps_of"]

MOST_RUNS = 2_000


def open_reviewer(runs: Runs, labels: Labels | str | PathLike[str] | None = None) -> Reviewer:
    """The reviewer widget, for a cell's last line. By default, labels are saved beside the file."""
    from bootcamp.reviewer.widget import Reviewer

    if not (found := read_runs(runs)):
        raise InputError("There are no runs to read.")
    if len(found) > MOST_RUNS:
        raise InputError(
            f"The reviewer shows up to {MOST_RUNS:,} runs, and these are {len(found):,}. "
            "Give it a sample, such as sample(runs, 100)."
        )
    if labels is None:
        if not isinstance(runs, str | PathLike):
            raise InputError('Say where to save the labels: open_reviewer(runs, "labels.jsonl").')
        labels = f"{runs}.labels.jsonl"
    return Reviewer(found, labels if isinstance(labels, Labels) else Labels(labels))
