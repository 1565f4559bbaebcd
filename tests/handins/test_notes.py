"""The reviewer's notes become a written answer, whatever has been done to their cell."""

import pytest
from support.notebooks import COURSE, as_bytes, lesson, position

from bootcamp.reviewer import Labels
from bootcamp.reviewer.labels import COPY
from graders.course.notebooks import parse_notebook
from graders.handins.contents import edits_of
from graders.handins.notes import with_notes


def parsed(document):
    return parse_notebook(as_bytes(document), COURSE.settings.limits)


@pytest.mark.parametrize("fate", ["kept", "rewritten", "stripped", "deleted"])
def test_the_notes_arrive_once(fate, tmp_path):
    Labels(tmp_path / "notes.jsonl").set("task-2", step=7, note="Miscounted.")
    document = lesson("ch16", solved=False)
    cell = document["cells"][position(document, "ch16-notes")]
    if fate == "rewritten":
        cell["source"] = "All my own."
    elif fate == "stripped":
        cell |= {"id": "x1", "metadata": {}}
    elif fate == "deleted":
        document["cells"].remove(cell)
    submitted = with_notes(parsed(document), tmp_path)
    collected = with_notes(parsed(submitted.document))
    assert collected.cells == submitted.cells
    (edit,) = edits_of(collected, parsed(lesson("ch16", solved=False)))
    assert edit.role == "notes" and edit.source.count("task-2, step 7: Miscounted.") == 1
    assert ("All my own." in edit.source) == (fate == "rewritten")


@pytest.mark.parametrize("copy", [None, [], {"file": "notes.jsonl", "labels": [1, {"step": 2}]}])
def test_a_copy_that_makes_no_sense_changes_nothing(copy):
    document = lesson("ch16")
    document["cells"][1]["outputs"] = [{"data": {COPY: copy}}, {"data": 3}, None]
    assert with_notes(notebook := parsed(document)) is notebook
