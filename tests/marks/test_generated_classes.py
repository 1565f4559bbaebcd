"""Classes whose truth is known, in every layout. `BOOTCAMP_CLASSES=200` asks for more of each."""

import os

import pytest
from support.classroom import configured
from support.downloads import DEADLINES, LAYOUTS, authors, collected, make_term, roster_of

from graders.gradebook import store
from graders.marks.export import to_csv

CLASSES = int(os.environ.get("BOOTCAMP_CLASSES", "6"))


@pytest.fixture
def course(course):
    return configured(course, DEADLINES)


def seeds(layout):
    return range(CLASSES // 6 if layout == "git" else CLASSES)


def marks_of(term, course, path, order, roster=None):
    """Each source is collected in a command of its own. Yields the marks after each."""
    with store.writing(path, create=True) as book:
        book.db.execute("PRAGMA synchronous = OFF")
        for source in order:
            marks = collected(book, course, source, roster=term.sheets.get(source, roster))
            yield marks, [[authors(book, one) for one in mark.attempts] for mark in marks]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_with_a_roster_everyone_gets_their_own_mark_and_nobody_is_held(course, tmp_path, layout):
    for seed in seeds(layout):
        term = make_term(layout, seed, folder := tmp_path / str(seed))
        steps = marks_of(term, course, folder / "book", term.sources, roster_of(term, folder))
        marks, _ = list(steps)[-1]
        assert [(m.student, m.holds[0].reason) for m in marks if m.holds] == [], seed
        numbers = {person.email: person.number for person in term.people}
        given = {
            (numbers[mark.person.member.values("email")[0]], mark.chapter): mark.score
            for mark in marks
            if mark.status != "not_handed_in"
        }
        assert given == term.truth(), seed


@pytest.mark.parametrize("layout", LAYOUTS)
def test_without_a_roster_each_student_is_one_row(course, tmp_path, layout):
    for seed in seeds(layout):
        term = make_term(layout, seed, folder := tmp_path / str(seed), has_roster=False)
        marks, made_by = list(marks_of(term, course, folder / "book", term.sources))[-1]
        assert [(m.student, m.holds[0].reason) for m in marks if m.holds] == [], seed
        rows = {}
        for mark, sets in zip(marks, made_by, strict=True):
            rows.setdefault(mark.student, set()).update(*sets)
        people = [[*numbers] for numbers in rows.values() if numbers]
        assert sorted(people) == sorted([n] for n in {n for n, _ in term.truth()}), (seed, rows)
        given = {(min(rows[m.student]), m.chapter): m.score for m in marks if m.attempts}
        assert given == term.truth(), seed


@pytest.mark.parametrize("layout", LAYOUTS)
def test_neither_the_order_nor_collecting_twice_changes_anything(course, tmp_path, layout):
    for seed in seeds(layout)[: max(1, CLASSES // 3)]:
        term = make_term(layout, seed, folder := tmp_path / str(seed))
        roster, again = roster_of(term, folder), term.sources[::-1] * 2
        once = list(marks_of(term, course, folder / "once", term.sources, roster))
        twice = list(marks_of(term, course, folder / "twice", again, roster))
        assert to_csv(once[-1][0]) == to_csv(twice[-1][0]), seed
