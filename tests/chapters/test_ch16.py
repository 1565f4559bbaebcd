"""Chapter 16: the lesson's figures, its notes' way to the instructor, and life without its data."""

import json
import os
import sys
import zipfile
from collections import Counter

import pytest
from support.notebooks import (
    COURSE,
    as_bytes,
    bootcamp,
    lacks_data,
    lesson,
    position,
    save,
    solved_variables,
)
from support.shell import fresh_shell, run_cell

from bootcamp.display.reading import alarms, authors_modes, beside_the_authors, modes_expected
from bootcamp.reviewer import Labels, steps_of
from bootcamp.reviewer.labels import COPY
from bootcamp.reviewer.pictures import transcript
from bootcamp.traces.runs import passed
from graders.course.notebooks import parse_notebook
from graders.gradebook import store
from graders.handins.credentials import exposed
from graders.marks.final import read_marks
from graders.marks.written import answer_text, questions

CHAPTER = COURSE.chapter("ch16")
needs_data = pytest.mark.skipif(bool(lacks_data("ch16")), reason=lacks_data("ch16"))
confined = pytest.mark.skipif(sys.platform != "linux", reason="confinement needs Linux")
FETCH = "uv run bootcamp data fetch agentrx"


@pytest.fixture(scope="module")
def solved():
    return solved_variables("ch16")


@pytest.fixture
def no_data(tmp_path):
    return os.environ | {"BOOTCAMP_DATA_DIR": str(tmp_path / "empty")}


@needs_data
def test_the_published_figures_come_from_the_files(solved):
    data = solved.data
    failures = [failure for found in data.failures.values() for failure in found]
    causes = Counter(failure.category for failure in failures if failure.is_root_cause)
    assert (len(data.failed), len(failures), causes.total()) == (29, 39, 29)
    assert causes.most_common(1) == [("Underspecified User Intent", 8)]
    assert causes["Misinterpretation of Tool Output"] == causes["Intent Plan Misalignment"] == 7
    assert Counter(map(passed, data.runs)) == {True: 73, False: 27}
    assert {run.id for run in data.runs if not passed(run)} < data.failures.keys()
    roles = Counter(
        steps_of(data.run(name))[failure.step - 1]["role"]
        for name, found in data.failures.items()
        for failure in found
        if failure.is_root_cause
    )
    assert roles == {"agent": 20, "user": 9}
    assert modes_expected(causes, 1) == pytest.approx(1) and modes_expected(causes, 29) == 7


@needs_data
def test_the_reviewers_step_numbers_are_the_authors(solved):
    for run in solved.data.failed:
        theirs = [event.get("result_index", event["index"]) for event in run]
        assert [step["step"] for step in steps_of(run)] == theirs


@needs_data
def test_the_sample_is_about_ten_runs_and_the_shortest_would_miss_kinds(solved):
    chosen = solved.choose(solved.listing, 300)
    assert 9 <= len(chosen) <= 11
    assert {run.id for run in solved.to_read[: len(chosen)]} == set(chosen)
    failed = sorted((r for r in solved.listing if not r["passed"]), key=lambda r: r["steps"])
    missed = {r["kind"] for r in failed} - {r["kind"] for r in failed[: len(chosen)]}
    assert missed == {"cancel order"}


@needs_data
def test_the_check_flags_what_the_lesson_says(solved):
    data, check = solved.data, solved.unconfirmed
    flags = repr(alarms(check, data.runs))
    assert "failed runs: 10/27" in flags and "passed runs: 25/73" in flags
    assert check(steps_of(data.run("task-16")))[:2] == [15, 17]
    assert check(steps_of(data.run("task-93"))) == [19]
    assert passed(data.run("task-16")) and passed(data.run("task-93"))

    def flagged(edit):
        return {run.id for run in data.runs if check(solved.edited(steps_of(run), edit))}

    nothing, refusals, other_words, taken_back = map(flagged, solved.EDITS)
    assert other_words < nothing == taken_back < refusals
    assert "failed runs: 2/27" in (own := repr(alarms(solved.my_check, data.runs)))
    assert "passed runs: 0/73" in own


@needs_data
def test_the_authors_labels_show_only_after_the_students_own(solved, tmp_path):
    data, labels = solved.data, Labels(tmp_path / "notes.jsonl")

    def shown():
        both = repr(beside_the_authors(labels, data))
        return [run for run in data.failures if f"{run} |" in both], repr(
            authors_modes(labels, data)
        )

    names = list(data.failures)
    labels.set(names[0], note="Not decided yet.")
    assert shown() == ([], "Mark 5 more runs first, then run this again.")
    for name in names[:4]:
        labels.set(name, step=data.failures[name][0].step)
    assert shown() == (names[:4], "Mark 1 more run first, then run this again.")
    labels.set(names[4], step=1)
    assert "in 4 of 5" in repr(beside_the_authors(labels, data))
    assert "29 failed runs, which have 39" in shown()[1] and "Barke" in shown()[1]


@needs_data
def test_nothing_in_the_runs_stops_a_hand_in_as_a_credential(solved):
    document = lesson("ch16")
    runs = [*solved.data.failed, *map(solved.data.run, ["task-0", "task-16", "task-93"])]
    shown = [{"data": {"text/html": transcript(run)._repr_html_()}} for run in runs]
    document["cells"][position(document, "ch16-e1")]["outputs"] = shown
    assert not exposed(CHAPTER, parse_notebook(as_bytes(document), CHAPTER.settings.limits))


@needs_data
@confined
def test_notes_reach_the_instructor_by_submit_or_in_the_saved_notebook(tmp_path):
    labels, document = Labels(tmp_path / "own/notes.jsonl"), lesson("ch16")
    document["cells"][position(document, "ch16-notes")]["source"].insert(1, "The first one.\n")
    labels.set("task-2", step=7, note="An early note.", mode="miscounts")
    copy = {COPY: labels._repr_mimebundle_()[COPY]}
    output = {"output_type": "display_data", "data": copy, "metadata": {}}
    document["cells"][position(document, "ch16-e1")]["outputs"] = [output]
    save(document, tmp_path / "submissions/bo/notebook.ipynb")
    path = save(document, tmp_path / "own/notebook.ipynb")
    labels.set("task-2", note="Written after the last save.")
    done = bootcamp("submit", "ch16", "--github", "ada", "--notebook", path, cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    assert bootcamp("collect", "submissions", cwd=tmp_path).returncode == 0

    with store.reading(tmp_path / "gradebook.sqlite") as book:
        marks, question = read_marks(book, COURSE), questions(CHAPTER)["ch16-notes"]
        texts = {m.student: answer_text(book, m.counted, question) for m in marks}
    assert [mark.score for mark in marks] == [2, 2]
    assert texts["bo"].endswith("miscounts (1)\n- task-2, step 7: An early note.")
    assert texts["ada"] == texts["bo"].replace("An early note.", "Written after the last save.")
    assert "The first one." in texts["ada"]


def test_without_the_data_the_lesson_runs_and_says_how_to_get_it(no_data, monkeypatch, tmp_path):
    monkeypatch.setenv("BOOTCAMP_DATA_DIR", no_data["BOOTCAMP_DATA_DIR"])
    monkeypatch.chdir(tmp_path)
    with fresh_shell() as shell:
        shown = "".join(run_cell(shell, cell) for cell in lesson("ch16")["cells"])
    assert "This chapter needs real data" in shown and "ch16-e2 needs the agentrx data" in shown
    assert "ch16: ?/2" in shown


def test_without_the_data_each_command_says_so(no_data, tmp_path):
    path = save(lesson("ch16"), tmp_path / "mine.ipynb")
    done = bootcamp("check", "ch16", "--notebook", path, "--json", env=no_data)
    assert (done.returncode, json.loads(done.stdout)["score"]) == (2, None) and FETCH in done.stdout
    for command in (
        ["audit", "ch16"],
        ["package", "gradescope", "ch16", "--output", tmp_path / "g.zip"],
        ["init", tmp_path / "class", "--chapters", "ch16"],
    ):
        done = bootcamp(*command, env=no_data)
        assert FETCH in done.stdout + done.stderr, command


@needs_data
@confined
def test_a_collect_without_the_data_holds_the_mark_and_the_next_one_gives_it(no_data, tmp_path):
    save(lesson("ch16"), tmp_path / "in/ada/ch16.ipynb")
    for environment, score in ((no_data, None), (None, 2)):
        done = bootcamp("collect", "in", cwd=tmp_path, env=environment)
        assert (FETCH in done.stdout) == (score is None)
        with store.reading(tmp_path / "gradebook.sqlite") as book:
            assert [mark.score for mark in read_marks(book, COURSE)] == [score]


@needs_data
def test_a_class_folder_and_a_platforms_package_bring_the_data(no_data, tmp_path):
    assert bootcamp("init", tmp_path / "class", "--chapters", "ch16").returncode == 0
    assert bootcamp("package", "gradescope", "ch16", "--output", tmp_path / "g.zip").returncode == 0
    zipfile.ZipFile(tmp_path / "g.zip").extractall(tmp_path / "hosted")
    path = save(lesson("ch16"), tmp_path / "mine.ipynb")
    for folder in ("class", "hosted"):
        done = bootcamp("check", "ch16", "--notebook", path, cwd=tmp_path / folder, env=no_data)
        assert "ch16: 2/2" in done.stdout
