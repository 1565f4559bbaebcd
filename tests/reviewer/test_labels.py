"""Labels are never lost, and they measure a check."""

import json
import random

import pytest

from bootcamp.errors import InputError
from bootcamp.reviewer import Labels, measure, read_runs, sample
from bootcamp.reviewer.labels import COPY
from bootcamp.traces import Trace

TEXTS = ["", "plain", "<b>é</b>\n二", 'a "quote"\u2028and\r\nmore', "=1+1"]


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def runs(count):
    return [Trace(f"r{n}", ({"kind": "request", "detail": "hi"},)) for n in range(count)]


@pytest.mark.parametrize("seed", range(5))
def test_after_any_changes_from_two_kernels_the_file_holds_the_last_of_each(seed):
    draw, kernels, expected = random.Random(seed), [Labels("l.jsonl"), Labels("l.jsonl")], {}
    for _ in range(40):
        run, key = draw.choice("abcd"), draw.choice(["note", "mode", "step"])
        expected[run, key] = draw.randint(1, 9) if key == "step" else draw.choice(TEXTS)
        draw.choice(kernels).set(run, **{key: expected[run, key]})
    reopened = Labels("l.jsonl")
    assert {(run, key): getattr(reopened[run], key) for run, key in expected} == expected


def test_a_file_written_by_hand_keeps_its_own_keys(tmp_path):
    path = tmp_path / "l.jsonl"
    path.write_bytes(b'\xef\xbb\xbf{"run": 7, "passed": true, "by": "me"}\r\n\r\n')
    Labels(path).set("7", step=3)
    line = json.loads(path.read_text())
    assert (line["run"], line["passed"], line["step"], line["by"]) == ("7", False, 3, "me")


@pytest.mark.parametrize("line", ["{cut", "[]", '{"run": "a", "step": "3"}', '{"id": "a"}'])
def test_a_damaged_file_is_refused_and_left_alone(line, tmp_path):
    path = tmp_path / "l.jsonl"
    labels = Labels(path)
    path.write_text(line)
    for attempt in (lambda: Labels(path), lambda: labels.set("a", note="kept")):
        with pytest.raises(InputError, match="line 1, is not a label"):
            attempt()
    assert path.read_text() == line
    path.unlink()
    labels.set("b", note="next")
    assert [label.note for label in Labels(path)] == ["kept", "next"]


def test_a_notebooks_copy_brings_back_labels_but_not_those_cleared_since(tmp_path):
    labels = Labels("l.jsonl")
    labels.set("a", note="first")
    labels.set("b", note="second")
    output = {"data": {COPY: labels._repr_mimebundle_()[COPY]}}
    (tmp_path / "notebook.ipynb").write_text(json.dumps({"cells": [{"outputs": [output]}]}))
    labels.set("b", note="")
    assert [label.run for label in Labels("l.jsonl")] == ["a"]
    labels.path.unlink()
    assert [label.note for label in Labels("l.jsonl")] == ["first", "second"]
    assert labels.path.exists() and not len(Labels("other.jsonl"))


def test_modes_ignore_case_and_spacing_and_can_be_merged():
    labels = Labels("l.jsonl")
    for run, mode in enumerate(["late", "Wrong  item", "wrong item ", "wrong item", "", "slow"]):
        labels.set(f"r{run}", step=1, mode=mode)
    sizes = {mode: len(group) for mode, group in labels.modes().items()}
    assert list(sizes.items()) == [("wrong item", 3), ("late", 1), ("slow", 1)]
    assert labels.modes_found() == [1, 2, 2, 2, 3]
    labels.rename("SLOW", "late")
    assert [label.run for label in labels.modes()["late"]] == ["r0", "r5"]


def test_a_check_is_measured_on_the_labelled_runs_alone():
    labels = Labels("l.jsonl")
    labels.set("r0", passed=True)
    labels.set("r1", step=1, mode="a")
    labels.set("r2", step=1, mode="b")
    labels.set("r3", step=1)
    labels.set("r4", note="not sure")

    def counts(**mode):
        found = measure(lambda run: run.id != "r1", runs(6), labels, **mode)
        return found.good_passed, found.good_failed, found.bad_passed, found.bad_failed

    assert counts() == (1, 0, 2, 1)
    assert counts(mode="A") == (2, 0, 0, 1)
    with pytest.raises(InputError, match="No label has the mode 'c'"):
        counts(mode="c")


def test_a_larger_sample_keeps_the_smaller_and_repeated_ids_are_told_apart():
    assert sample(runs(50), 20)[:5] == sample(runs(50), 5) != sample(runs(50), 5, seed=1)
    failing = Trace("bad", (), {"passed": False})
    assert sample([*runs(9), failing], 5, failed=True) == [failing]
    assert [run.id for run in read_runs(runs(1) * 2)] == ["r0", "r0 #2"]
