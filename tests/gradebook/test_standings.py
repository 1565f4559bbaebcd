"""Which attempt counts, who is who, what is flagged, and how it is exported."""

import csv
import io
import json
from dataclasses import replace
from datetime import UTC, datetime

import pytest

from bootcamp.errors import InputError
from graders.gradebook import export, grades, store, text
from graders.gradebook.attempts import read_attempts, read_collections, read_scorecard
from graders.gradebook.intake import record
from graders.gradebook.standings import read_standings
from graders.handins.finding import HandIn
from graders.handins.names import Sender
from graders.handins.receipt import Receipt
from graders.scorecard.records import Problem, Result, Scorecard, Verdict

ADA, RULES = Sender("ada"), {"ch71": "rules", "ch72": "rules"}


@pytest.fixture
def book(tmp_path):
    with store.writing(tmp_path / "gradebook.sqlite", create=True) as book:
        yield book


def handin(statuses, sender=ADA, chapter="ch71", **details):
    """Its work is the statuses that it is to get."""
    return HandIn(sender, "x.ipynb", chapter, f"{statuses}{details}".encode(), statuses, **details)


def card(statuses, chapter="ch71"):
    verdicts = (Verdict("twice", "It doubles.", "broken", (("given", "3"),), "Why."),)
    results = (
        Result(f"{chapter}-e{n}", "Title", status, n < 3, verdicts * (status == "failed"))
        for n, status in enumerate(statuses.split(), 1)
    )
    return Scorecard(chapter, tuple(results), (Problem(3, "error", "Cell 3 raised."),))


def graded(book, *handins, weights=None):
    record(book, "source", handins)
    works = grades.outstanding(book, RULES)
    grades.save(book, [(work, card(work.digest, work.chapter)) for work in works], fill=True)
    return read_standings(book, weights or {})


def kinds(standing):
    return [flag.kind for flag in standing.flags]


def test_the_best_attempt_counts_under_the_weights_of_the_day(book):
    graded(book, handin("passed failed"), handin("failed passed"), handin("failed failed"))
    for heavier, counted in (("ch71-e1", 1), ("ch71-e2", 2)):
        (standing,) = read_standings(book, {heavier: 3})
        assert (standing.counted.id, standing.score, standing.max_score) == (counted, 3, 4)


def test_between_equal_scores_the_one_on_time_counts(book):
    (standing,) = graded(book, handin("passed failed"), handin("failed passed", late=True))
    assert not standing.counted.late and len(standing.attempts) == 2


def test_a_grader_error_leaves_the_mark_open_and_is_tried_again(book):
    (standing,) = graded(book, handin("passed failed"), handin("passed grader_error"))
    assert standing.score is None and kinds(standing) == ["grader_error"]
    assert [work.digest for work in grades.outstanding(book, RULES)] == ["passed grader_error"]
    assert graded(book, handin("passed passed"))[0].score == 2


def test_work_that_is_not_graded_yet_has_no_mark(book):
    graded(book, handin("failed"))
    record(book, "source", [handin("passed")])
    (row,) = json.loads(export.to_json(book, read_standings(book, {})))
    assert row["score"] is None and row["problems"][0]["kind"] == "ungraded"


def test_who_is_who(book):
    standings = graded(
        book,
        *(handin("passed", Sender(name)) for name in ("Zoë", "zoe\N{COMBINING DIAERESIS}")),
        handin("passed", Sender("libo", "canvas", "1")),
        handin("failed", Sender("libo", "canvas", "2"), "ch72"),
        *(handin("passed", Sender("Al Day", "moodle", n)) for n in "34"),
        *(handin("passed", Sender("Cy Ng", "moodle", n), f"ch7{n}") for n in "12"),
    )
    assert [standing.student for standing in standings] == [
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
def test_a_receipt_is_a_claim(book, sender, receipt, expected):
    attempt = handin("passed failed", sender, receipt=receipt)
    assert kinds(graded(book, attempt, weights={"ch71-e1": 5})[0]) == expected


def test_each_collection_knows_its_time_source_and_attempts(book):
    days = [datetime(2027, 3, day, tzinfo=UTC) for day in (1, 8)]
    first = handin("failed", receipt=Receipt("ada", days[0], 0))
    record(book, "one.zip", [first], days[0])
    record(book, "two.zip", [replace(first, origin="renamed"), replace(first, late=True)], days[1])
    seen = [(c.source, c.collected_at, c.attempts) for c in read_collections(book)]
    assert seen == [("one.zip", days[0], {1}), ("two.zip", days[1], {1, 2})]
    attempts = [(a.late, a.receipt) for a in read_attempts(book, {})]
    assert attempts == [(False, first.receipt), (True, first.receipt)]


def test_json_is_the_weighted_scorecard_with_the_student(book):
    weights, statuses = {"ch71-e1": 2.5}, "passed failed failed"
    unreadable = HandIn(Sender("bo"), "bo/x.ipynb", None, b"", cause="It is empty.")
    standings = graded(book, handin(statuses), unreadable, weights=weights)
    ada, bo = json.loads(export.to_json(book, standings))
    assert ada == {"student": "ada", **card(statuses).weighted(weights).to_json(), "flags": []}
    assert read_scorecard(book, standings[0].counted, {}) == card(statuses)
    assert (bo["chapter"], bo["score"], bo["problems"][0]["message"]) == (
        None,
        None,
        "It is empty.",
    )


@pytest.mark.parametrize("name", ["=1+1", " @SUM(A1)", "-1", "\t+1", "a;=1", "\x1b[2J[red]a\nb"])
def test_a_name_stays_text(book, name):
    standings = graded(book, handin("passed", Sender(name)))
    for separator in ",;":
        _, row = csv.reader(io.StringIO(export.to_csv(standings)), delimiter=separator)
        assert not any(cell.strip().startswith(tuple("=+-@")) for cell in row)
    _, line = text.class_table(standings).splitlines()
    assert line.isprintable() and line.startswith(name.encode("unicode_escape").decode())


def test_an_export_never_replaces_a_gradebook(book):
    with pytest.raises(InputError, match="is a gradebook"):
        export.write_export(book.path, b"marks")
