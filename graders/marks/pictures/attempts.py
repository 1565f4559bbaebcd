"""A student's attempts in the order in which they came, and what changed between them."""

import difflib
from collections.abc import Iterator
from datetime import datetime, tzinfo
from itertools import groupby
from typing import NamedTuple

from graders.gradebook.queries import read_edits
from graders.gradebook.store import Gradebook
from graders.marks.deadlines import shown_time
from graders.marks.pictures.steps import sent_text
from graders.marks.records import Mark, Working
from graders.scorecard.text import points, status_words

MOST_LINES_COMPARED = 2000

_KINDS = {"+": "added", "-": "removed", " ": "kept"}


class Entry(NamedTuple):
    """One attempt. `results` and `lines` say how it differs from the one before.

    `lines` come in stretches, each with its kind: "added", "removed", "kept" or "gap".
    """

    standing: str
    when: str
    where: str
    earns: str
    results: list[str]
    lines: list[tuple[str, str]]


def in_order(mark: Mark) -> list[Working]:
    """Oldest first."""

    def came(one: Working) -> tuple[datetime, int]:
        return one.timing.least.sent or one.attempt.collected.at, one.attempt.id

    return sorted(mark.workings, key=came)


def entries(book: Gradebook, mark: Mark, zone: tzinfo | None) -> Iterator[Entry]:
    before, old = None, list[str]()
    for one in in_order(mark):
        attempt, lines = one.attempt, []
        if (len(mark.workings) > 1 or one is not mark.best) and not attempt.cause:
            new = [cell.source for cell in read_edits(book, attempt)]
            # The attempt that counts is on the page already, so alone it needs no listing.
            lines = list(_changed_lines(old, new)) if before or one is not mark.best else []
            old = new
        collected = shown_time(attempt.collected.at, zone)
        yield Entry(
            _standing(one, mark),
            f"{sent_text(one, zone)}. {one.timing.least}",
            f"{attempt.origin} in {attempt.collected.source}, collected {collected}",
            points(one.least if one.least == one.most else None, mark.max_score or 0),
            [attempt.cause] if attempt.cause else _changed_results(before, one),
            lines,
        )
        before = before if attempt.cause else one


def _standing(one: Working, mark: Mark) -> str:
    if one.ownership.set_aside:
        return "set aside"
    if one.ownership.kind:
        return "owner in doubt"
    return "" if one is not mark.best else "shown above" if mark.holds else "counts"


def _changed_results(before: Working | None, after: Working) -> list[str]:
    if not (before and before.outline and after.outline):
        return []
    was = {result.id: status_words(result) for result in before.outline.results}
    return [
        f"{result.id}: {was.get(result.id, 'absent')} → {status_words(result)}"
        for result in after.outline.results
        if was.get(result.id) != status_words(result)
    ]


def _changed_lines(old_cells: list[str], new_cells: list[str]) -> Iterator[tuple[str, str]]:
    same, most = {*old_cells} & {*new_cells}, MOST_LINES_COMPARED
    old, new = (
        [line for cell in cells if cell not in same for line in cell.split("\n")]
        for cells in (old_cells, new_cells)
    )
    differences = list(difflib.unified_diff(old[:most], new[:most], n=2, lineterm=""))[3:]
    for sign, lines in groupby(differences, key=lambda line: line[0]):
        text = "\n".join([f"{sign} {line[1:]}" for line in lines])
        yield (_KINDS[sign], text) if sign in _KINDS else ("gap", "⋯")
    if max(len(old), len(new)) > most:
        yield "gap", f"Only the first {most:,} lines are compared."
