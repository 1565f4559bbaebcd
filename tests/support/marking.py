"""Gradebooks filled without running a kernel: a hand-in's work is the statuses that it gets."""

from datetime import datetime

import pytest

from graders.gradebook import queries, store
from graders.gradebook.intake import record
from graders.gradebook.queries import add_decisions
from graders.handins.finding import HandIn
from graders.handins.names import Sender
from graders.marks.decisions import StudentChapter
from graders.marks.enrolment import enrol
from graders.marks.final import read_marks
from graders.marks.roster import read_roster
from graders.scorecard.records import Problem, Result, Scorecard, Verdict

ADA, RULES = Sender("ada"), {"ch71": "rules", "ch72": "rules"}


@pytest.fixture
def book(tmp_path):
    with store.writing(tmp_path / "gradebook.sqlite", create=True) as book:
        yield book


def handin(statuses, sender=ADA, chapter="ch71", **details):
    origin = f"{sender.name}{sender.lms_id}{sender.section}/x.ipynb"
    return HandIn(sender, origin, chapter, f"{statuses}{details}".encode(), statuses, **details)


def card(statuses, chapter="ch71"):
    """The first two exercises are required."""
    verdicts = (Verdict("twice", "It doubles.", "broken", (("given", "3"),), "Why."),)
    results = (
        Result(f"{chapter}-e{n}", "Title", status, n < 3, verdicts * (status == "failed"))
        for n, status in enumerate(statuses.split(), 1)
    )
    return Scorecard(chapter, tuple(results), (Problem(3, "error", "Cell 3 raised."),))


def graded(book, course, *handins, source="source", at=None):
    record(book, source, handins, at and datetime.fromisoformat(at))
    works = queries.outstanding(book, RULES)
    queries.save_grades(
        book, [(work, card(work.digest, work.chapter)) for work in works], fill=True
    )
    queries.adopt_grades(book, RULES)
    return read_marks(book, course)


def saved(book, text, name="roster.csv"):
    (path := book.path.with_name(name)).write_bytes(text.encode())
    return path


def enrolled(book, text):
    return enrol(book, read_roster(saved(book, text)))


def decided(book, course, student, chapter, decide):
    """The student's mark after the decision."""
    add_decisions(book, [decide(StudentChapter.find(book, course, student, chapter))])
    return StudentChapter.find(book, course, student, chapter).mark


def kinds(mark):
    return [flag.kind for flag in mark.flags]
