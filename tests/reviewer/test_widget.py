"""The reviewer's controls, on every producer's files. tests/browser has it in JupyterLab."""

import json
from pathlib import Path

import pytest
from markupsafe import Markup

from bootcamp.errors import InputError
from bootcamp.reviewer import Labels, open_reviewer, steps_of
from bootcamp.reviewer.pictures import label_table, mode_counts, transcript
from bootcamp.traces import Trace

FOLDER = Path(__file__).parents[1] / "traces/samples"
SAMPLES = [FOLDER / name for name in json.loads((FOLDER / "served.json").read_bytes())]
HOSTILE = "<img src=x onerror=alert(1)>"


def chat(name, count):
    return Trace(name, tuple({"kind": "request", "detail": f"line {n}"} for n in range(count)))


def controls(widget, kind):
    found = [widget] if type(widget).__name__ == kind else []
    return found + [c for child in getattr(widget, "children", ()) for c in controls(child, kind)]


def click(reviewer, text):
    next(b for b in controls(reviewer.widget, "Button") if text in b.description).click()


def page(reviewer):
    return "".join(html.value for html in controls(reviewer.widget, "HTML"))


@pytest.mark.parametrize("path", SAMPLES, ids=lambda path: path.name)
def test_each_producers_runs_are_shown_step_by_step(path, tmp_path):
    reviewer = open_reviewer(path, tmp_path / "l.jsonl")
    for position, run in enumerate(reviewer.runs):
        reviewer.go(position)
        numbers = [b for b in controls(reviewer.widget, "Button") if b.description.isdigit()]
        assert len(numbers) == len(steps_of(run))
    assert any(step["role"] == "agent" for run in reviewer.runs for step in steps_of(run))


def test_keys_that_arrive_after_a_click_on_next_reach_their_own_run(tmp_path):
    reviewer = open_reviewer([chat("a", 2), chat("b", 2)], tmp_path / "l.jsonl")
    (box,) = controls(reviewer.widget, "Textarea")
    box.value = "half"
    click(reviewer, "Next unread")
    box.value = "half a note"
    assert [(x.run, x.note) for x in Labels(tmp_path / "l.jsonl")] == [("a", "half a note")]


def test_a_long_run_has_pages_and_reopens_at_its_mark(tmp_path):
    reviewer = open_reviewer([chat("long", 250)], tmp_path / "l.jsonl")
    click(reviewer, "Later steps")
    click(reviewer, "150")
    again = open_reviewer([chat("long", 250)], tmp_path / "l.jsonl")
    assert again.labels["long"].step == 150 and "line 149<" in page(again)
    click(again, "✗ 150")
    assert not len(Labels(tmp_path / "l.jsonl"))


def test_a_label_that_cannot_be_saved_says_so(tmp_path):
    (tmp_path / "taken").write_text("a file, where a folder is needed")
    reviewer = open_reviewer([chat("a", 1)], tmp_path / "taken/l.jsonl")
    controls(reviewer.widget, "Checkbox")[0].value = True
    assert "NOT SAVED" in page(reviewer)


def test_text_from_a_trace_or_a_note_stays_text(tmp_path):
    call = {"name": HOSTILE, "arguments": {HOSTILE: HOSTILE}}
    events = (
        {"kind": HOSTILE, "detail": HOSTILE * 200},
        {"kind": "llm_call", "response": HOSTILE, "tool_calls": [call]},
        {"kind": "tool_call", "tool": HOSTILE, "result": [HOSTILE] * 20, "error": HOSTILE},
    )
    run = Trace(HOSTILE, events, {"goal": HOSTILE, HOSTILE: 1})
    labels = Labels(tmp_path / "l.jsonl")
    labels.set(HOSTILE, step=2, note=HOSTILE, mode=HOSTILE)
    reviewer = open_reviewer([run], labels)
    for tab in (1, 2):
        controls(reviewer.widget, "Tab")[0].selected_index = tab
    views = (transcript(run), label_table(labels), mode_counts(labels))
    for html in (page(reviewer), *(view._repr_html_() for view in views)):
        assert "<img" not in html and "&lt;img" in html


def test_what_cannot_be_reviewed_is_refused_with_the_cause(tmp_path):
    for runs, labels, cause in (
        ([], "l", "no runs"),
        ([chat("a", 1)], None, "where to save"),
        ([{"kind": "request"}], "l", "list of traces"),
        ([chat("a", 1)] * 2001, "l", "Give it a sample"),
    ):
        with pytest.raises(InputError, match=cause):
            open_reviewer(runs, labels)


def test_a_tools_result_is_laid_out_compactly_and_whole():
    result = {"items": [{"id": n, "odd": ["{", "a\n]", {}], "pad": "x" * 60} for n in range(9)]}
    run = Trace("a", ({"kind": "tool_call", "tool": "t", "result": json.dumps(result)},))
    shown = Markup(transcript(run).html().split("</summary>")[1].split(">")[1][:-5]).unescape()
    assert json.loads(shown) == result and shown.count("\n") == 12
