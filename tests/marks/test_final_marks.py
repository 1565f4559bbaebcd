"""Which attempt counts, who is who, what is flagged, and how it is exported."""

import csv
import io
import json

import pytest
from support.classroom import configured
from support.marking import ADA, RULES, card, graded, handin, kinds

from bootcamp.errors import InputError
from graders.gradebook import queries
from graders.gradebook.intake import record
from graders.gradebook.queries import read_scorecard
from graders.handins.finding import HandIn
from graders.handins.names import Sender
from graders.handins.receipt import Receipt
from graders.marks import export, text
from graders.marks.final import read_marks


def test_the_best_attempt_counts_under_the_weights_of_the_day(book, course):
    graded(book, course, handin("passed failed"), handin("failed passed"), handin("failed failed"))
    for heavier, counted in (("ch71-e1", 1), ("ch71-e2", 2)):
        (mark,) = read_marks(book, configured(course, f"weights.{heavier} = 3"))
        assert (mark.counted.id, mark.score, mark.max_score) == (counted, 3, 4)


def test_between_equal_scores_the_one_on_time_counts(book, course):
    (mark,) = graded(book, course, handin("passed failed"), handin("failed passed", late=True))
    assert not mark.counted.late and len(mark.attempts) == 2


def test_a_grader_error_leaves_the_mark_open_and_is_tried_again(book, course):
    (mark,) = graded(book, course, handin("passed failed"), handin("passed grader_error"))
    assert mark.score is None and kinds(mark) == ["grader_error"]
    assert [work.digest for work in queries.outstanding(book, RULES)] == ["passed grader_error"]
    assert graded(book, course, handin("passed passed"))[0].score == 2


def test_work_that_is_not_graded_yet_has_no_mark(book, course):
    graded(book, course, handin("failed"))
    record(book, "source", [handin("passed")])
    (row,) = json.loads(export.to_json(book, read_marks(book, course)))
    assert row["score"] is None and row["problems"][0]["kind"] == "ungraded"


def test_who_is_who(book, course):
    marks = graded(
        book,
        course,
        *(handin("passed", Sender(name)) for name in ("Zoë", "zoe\N{COMBINING DIAERESIS}")),
        handin("passed", Sender("libo", "canvas", "1")),
        handin("failed", Sender("libo", "canvas", "2"), "ch72"),
        *(handin("passed", Sender("Al Day", "moodle", n)) for n in "34"),
        *(handin("passed", Sender("Cy Ng", "moodle", n), f"ch7{n}") for n in "12"),
    )
    assert [mark.student for mark in marks] == [
        *("Al Day (3)", "Al Day (4)", "Cy Ng", "Cy Ng", "libo (1)", "libo (2)", "Zoë")
    ]


@pytest.mark.parametrize(
    ("sender", "receipt", "expected"),
    [
        (ADA, Receipt("ADA", score=1), []),
        (ADA, Receipt("bo", score=1), ["name_mismatch"]),
        (ADA, Receipt("ada", score=6), ["overclaimed"]),
        (ADA, Receipt("ada", score=2, weights={"ch71-e1": 1}), ["overclaimed"]),
        (ADA, Receipt("ada", score=9, weights={"ch71-e1": 9}), []),
        (Sender("Zoë Li", "moodle", "1"), Receipt("zoe-li99"), []),
        (Sender("lizoe", "canvas", "1"), Receipt("bo-li"), ["name_mismatch"]),
    ],
)
def test_a_receipt_is_a_claim(book, course, sender, receipt, expected):
    attempt = handin("passed failed", sender, receipt=receipt)
    assert kinds(graded(book, configured(course, "weights.ch71-e1 = 5"), attempt)[0]) == expected


def test_json_is_the_weighted_scorecard_with_the_student(book, course):
    weights, statuses = {"ch71-e1": 2.5}, "passed failed failed"
    unreadable = HandIn(Sender("bo"), "bo/x.ipynb", None, b"", cause="It is empty.")
    marks = graded(book, configured(course, "weights.ch71-e1 = 2.5"), handin(statuses), unreadable)
    ada, bo = json.loads(export.to_json(book, marks))
    assert ada == ada | {
        "student": "ada",
        **card(statuses).weighted(weights).to_json(),
        "flags": [],
    }
    assert read_scorecard(book, marks[0].counted, {}) == card(statuses)
    assert (bo["chapter"], bo["score"], bo["problems"][0]["message"]) == (
        None,
        None,
        "It is empty.",
    )


@pytest.mark.parametrize("name", ["=1+1", " @SUM(A1)", "-1", "\t+1", "a;=1", "\x1b[2J[red]a\nb"])
def test_a_name_stays_text(book, course, name):
    marks = graded(book, course, handin("passed", Sender(name)))
    for separator in ",;":
        _, *rows = csv.reader(io.StringIO(export.to_csv(marks)), delimiter=separator)
        assert not any(cell.strip().startswith(tuple("=+-@")) for row in rows for cell in row)
    _, line = text.class_table(marks).splitlines()
    assert line.isprintable() and line.startswith(name.encode("unicode_escape").decode())


def test_a_comment_keeps_its_lines():
    assert export.csv_text([["Good.\r\n=1+1"]]) == '"Good.\n\'=1+1"\r\n'


def test_an_export_never_replaces_a_gradebook(book):
    with pytest.raises(InputError, match="is a gradebook"):
        export.write_export(book.path, b"marks")
