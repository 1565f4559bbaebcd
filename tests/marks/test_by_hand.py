"""Overrides, comments, written answers and the tables for a notebook."""

import json
from dataclasses import replace

import pytest
from support.classroom import configured, edits_in, run_in
from support.marking import RULES, card, decided, enrolled, graded, handin, kinds

from bootcamp.errors import InputError
from graders.gradebook import queries, store
from graders.gradebook.intake import record
from graders.handins.names import Sender
from graders.marks.final import read_marks, require_settings
from graders.marks.frames import exercises_frame, marks_frame
from graders.marks.written import Question, answer_text

PROMPT = "**One success:**\n\n**One question:**"
NASTY = "=1+1 <script>x</script> [red]\x1b[2J"


def ticket(source, **details):
    return {"cell_type": "markdown", "source": source, **details}


@pytest.fixture
def asking(course, monkeypatch):
    starter = course.chapter("71").starter
    document = json.loads(starter.read_bytes())
    role = {"bootcamp": {"written": "ticket"}}
    document["cells"].append(ticket(PROMPT, id="ch71-ticket", metadata=role))
    starter.write_text(json.dumps(document), encoding="utf-8")
    monkeypatch.chdir(course.root)
    return course


def writing(name, cell, statuses="passed failed"):
    content = json.dumps({"cells": [cell]}).encode()
    return replace(handin(statuses, Sender(name)), content=content, edits=edits_in(content))


def test_an_override_outlasts_new_work_and_new_weights_until_withdrawn(book, course):
    graded(book, course, handin("failed failed"))
    decided(book, course, "ADA", "71", lambda case: case.override("1.5", "Appeal"))
    (mark,) = graded(book, course, handin("passed passed"))
    assert (mark.score, mark.raw_score, kinds(mark)) == (1.5, 2, ["newer_work"])
    assert read_marks(book, configured(course, "weights.ch71-e1 = 3"))[0].score == 3
    mark = decided(book, course, "ada", "71", lambda case: case.override("", "Resubmitted"))
    assert mark.score == 2 and [d.reason for d in mark.history] == ["Appeal", "Resubmitted"]


@pytest.mark.parametrize(
    ("student", "score", "reason", "cause"),
    [
        ("ada", "85", "Why", "from 0 to 2"),
        ("ada", "nan", "Why", "from 0 to 2"),
        ("ada", "1", " ", "needs a --reason"),
        ("adda", "1", "Why", "Did you mean 'ada'"),
    ],
)
def test_a_slip_is_refused(book, course, student, score, reason, cause):
    graded(book, course, handin("failed failed"))
    with pytest.raises(InputError, match=cause):
        decided(book, course, student, "71", lambda case: case.override(score, reason))


def test_a_written_answer_with_a_worth_holds_the_mark_until_it_has_points(book, asking):
    course = configured(asking, "written.ch71-ticket = 2\ndeadlines.percent_flat = 50")
    (mark,) = graded(book, course, handin("passed failed", late=True))
    assert (mark.score, mark.max_score, kinds(mark)) == (None, 4, ["late", "unmarked"])
    assert decided(book, course, "ada", "71", lambda case: case.points("2", "ticket")).score == 1.5
    assert decided(book, course, "ada", "71", lambda case: case.points("-3", "ticket")).score == 0
    with pytest.raises(InputError, match="to 2"):
        decided(book, course, "ada", "71", lambda case: case.points("3", "ticket"))


@pytest.mark.parametrize(
    ("cell", "text"),
    [
        (ticket("Mine", id="ch71-ticket"), "Mine"),
        (ticket("Mine", metadata={"bootcamp": {"written": "ticket"}}), "Mine"),
        (ticket("**One success:** mine"), "**One success:** mine"),
        (ticket(f"{PROMPT} \n", id="ch71-ticket"), ""),
        (ticket("Another cell", metadata=[]), ""),
    ],
)
def test_a_written_cell_is_found_also_in_an_attempt_that_does_not_count(book, asking, cell, text):
    course = configured(asking, "written.ch71-ticket = 1")
    best = writing("ada", ticket(PROMPT), "passed passed")
    (mark,) = graded(book, course, writing("ada", cell), best)
    question = Question("ch71-ticket", PROMPT)
    assert answer_text(book, mark.attempt_to_mark(question.id), question) == text


def test_the_text_inside_an_exercises_answer(book, course):
    record(book, "source", [handin("passed")])
    result = replace(card("passed").results[0], written="Because.")
    (work,) = queries.outstanding(book, RULES)
    queries.save_grades(book, [(work, replace(card(""), results=(result,)))], fill=True)
    (mark,) = read_marks(book, course)
    assert answer_text(book, mark.counted, Question("ch71-e1")) == "Because."


def test_the_frames_tell_no_mark_from_zero(book, asking):
    enrolled(book, "github\nada\nbo\ncy\n")
    graded(book, asking, handin("passed failed"), handin("failed failed", Sender("bo")))
    marks, exercises = marks_frame(book.path), exercises_frame(book.path)
    assert marks.score.mean() == 0.5 and marks.status.tolist()[2] == "not_handed_in"
    assert exercises.groupby("exercise").score.sum().to_dict() == {"ch71-e1": 1, "ch71-e2": 0}


def test_names_and_comments_stay_text_in_every_command(course):
    with store.writing(course.root / "gradebook.sqlite", create=True) as book:
        graded(book, course, handin("passed failed", Sender(NASTY)))
        enrolled(book, f"name\n{NASTY}\n{NASTY}too\n")
    shown = NASTY.replace("\x1b", "\\x1b")
    marking = ("mark", NASTY, "71", "--comment", NASTY, "--reason", NASTY)
    for command, count in ((marking, 6), (["roster"], 1), (["export"], 3)):
        output = run_in(course.root, *command).stdout
        assert output.count(shown) == count and "\x1b" not in output and '"=' not in output


def test_points_belong_to_the_text_that_they_were_given_for(book, asking):
    settings = "written.ch71-ticket = 2\nweights.ch71-e1 = 3\ndeadlines.percent_flat = 20"
    course = configured(asking, settings)

    def attempt(text, statuses, **details):
        found = writing("ada", ticket(text, id="ch71-ticket"), statuses)
        return replace(found, work=f"{statuses} {'passed ' * len(text)}", **details)

    def give(points, comment):
        decided(book, course, "ada", "71", lambda about: about.comment(comment, "ticket"))
        return decided(book, course, "ada", "71", lambda about: about.points(points, "ticket"))

    graded(book, course, attempt("Mine", "passed failed"))
    assert give("2", "Good.").score == 5
    (mark,) = graded(book, course, attempt(" Mine\n", "passed passed", late=True))
    assert (mark.score, [one.most for one in mark.workings]) == (5, [5, 4.8])
    (mark,) = graded(book, course, attempt("Rewritten", "passed passed"))
    assert (mark.score, mark.comment, kinds(mark)) == (None, "", ["unmarked"])
    mark = give("1.5", "Less clear.")
    assert (mark.score, mark.comment) == (5.5, "ch71-ticket: Less clear.")


@pytest.mark.parametrize(
    ("settings", "advice"),
    [
        ("[tool.bootcamp.deadline]\nch71 = 2025-03-26", "Did you mean 'deadlines'"),
        ("written.ch71-tikket = 2", "Did you mean 'ch71-ticket'"),
        ("weights.ch71-e2 = 2", "Did you mean 'ch71-e1'"),
        ("limits.cell_second = 2", "Did you mean 'cell_seconds'"),
        ("percent_per_day = 10", r"belongs under \[tool.bootcamp.deadlines\]"),
        ('[tool.bootcamp.weights]\nremote = "x"', r"belongs under \[tool.bootcamp\]"),
        ("[tool.bootcmap.weights]", r"Did you mean \[tool.bootcamp\]"),
        ("[tool.botcamp.weights]", r"Did you mean \[tool.bootcamp\]"),
        ('shared_remote = "yes"', "true or false"),
    ],
)
def test_a_wrong_setting_is_refused_with_the_right_one(asking, settings, advice):
    with pytest.raises(InputError, match=advice):
        require_settings(configured(asking, settings))
