"""Filling in Canvas's export and Moodle's worksheet."""

import csv
import io
import os

import pytest
from support.classroom import configured
from support.marking import decided, enrolled, graded, handin, saved

from bootcamp.errors import InputError
from graders.handins.names import Sender
from graders.marks.uploads import fill_in

CANVAS = (
    "\ufeffStudent;ID;SIS Login ID;Section;Notes;{title} (8);ch71 Final Score\r\n"
    "    Points Possible;;;;;1.000,50;(read only)\r\n"
    'Li, Bo;1;007;A;"- late; ask ""why""";{};\r\n'
    "Ng, Cy;2;008;A;;{};\r\n"
    "Oh, Di;3;009;A;;EX;\r\n"
    "Po, Ed;4;010;A;;7,00;\r\n"
)
MOODLE = (
    "ID,Vollständiger Name,E-Mail-Adresse,Bewertung,Bestwertung,"
    "Zuletzt geändert (Bewertung),Feedback als Kommentar\n"
    'Teilnehmer/in21,Bo Li,b@x.org,{},"24,00",-,{}\n'
    'Teilnehmer/in22,Cy Ng,c@x.org,,"24,00","Mittwoch, 13. März 2024, 19:59",- von Hand\n'
)


@pytest.fixture
def canvas_class(book, course):
    work = {"1": "passed failed", "2": "passed grader_error", "3": "passed passed"}
    graded(book, course, *(handin(w, Sender("x", "canvas", n)) for n, w in work.items()))


@pytest.fixture
def moodle_class(book, course):
    work = {"11": ("passed passed", "ch71"), "21": ("passed failed", "ch72")}
    graded(
        book, course, *(handin(w, Sender("Bo Li", "moodle", n), c) for n, (w, c) in work.items())
    )


def canvas(title, first="", second=""):
    return CANVAS.format(first, second, title=title)


@pytest.mark.parametrize("title", ["ch71", "Lab: Chapter 71", "DOUBLE"])
def test_only_the_cells_with_a_mark_change(book, course, canvas_class, title):
    content, notes = fill_in(book, course, "canvas", saved(book, canvas(title)))
    assert content.decode() == canvas(title, "500,25")
    assert "Ng, Cy is left blank. The grader failed" in notes[0] and "excused" in notes[1]


def test_a_title_and_blank_rows_do_not_reach_canvas(book, course, canvas_class):
    edited = canvas("ch71").replace("\r\n", "\r\n\r\n").replace("Student;", "Marks\r\nStudent;")
    assert fill_in(book, course, "canvas", saved(book, edited))[0].decode() == canvas(
        "ch71", "500,25"
    )


@pytest.mark.parametrize("title", ["Week 3", "ch71 quiz (7);ch71 lab"])
def test_a_column_is_never_guessed(book, course, canvas_class, title):
    path = saved(book, canvas(title))
    with pytest.raises(InputError, match=r"tool\.bootcamp\.canvas"):
        fill_in(book, course, "canvas", path)
    told = configured(course, f'canvas.ch71 = "{title.partition(" (")[0]}"')
    assert b";500,25;" in fill_in(book, told, "canvas", path).content


def test_an_old_download_or_another_kind_of_file_is_refused(book, course, canvas_class):
    enrolled(book, canvas("ch71"))
    with pytest.raises(InputError, match="not a Moodle"):
        fill_in(book, course, "moodle", None)
    os.utime(book.path.with_name("roster.csv"), (0, 0))
    with pytest.raises(InputError, match="today's Canvas"):
        fill_in(book, course, "canvas", None)


def test_a_worksheet_knows_its_chapter_and_takes_comments(book, course, moodle_class):
    decided(book, course, "Bo Li", "72", lambda case: case.comment("=1<b>\nok", reason="Private"))
    path = saved(book, MOODLE.format("", ""))
    filled = MOODLE.format('"12,00"', "<p>=1&lt;b&gt;</p><p>ok</p>")
    assert fill_in(book, course, "moodle", path).content.decode() == filled
    with pytest.raises(InputError, match="worksheet of ch72, not of ch71"):
        fill_in(book, course, "moodle", path, "ch71")


def test_a_worksheet_for_work_from_elsewhere_needs_the_chapter(book, course):
    graded(book, course, handin("passed passed", Sender("Bo Li")))
    path = saved(book, MOODLE.format("", ""))
    with pytest.raises(InputError, match="--chapter"):
        fill_in(book, course, "moodle", path)
    assert fill_in(book, course, "moodle", path, "ch71")[0].decode() == MOODLE.format('"24,00"', "")


def test_a_namesake_in_another_section_gives_nobody_a_mark(book, course):
    enrolled(book, "name,email\nBo Li,b@x.org\nBo Li,other@x.org\n")
    graded(book, course, handin("passed passed", Sender("Bo Li")))
    content, notes = fill_in(book, course, "moodle", saved(book, MOODLE.format("", "")), "ch71")
    assert content.decode() == MOODLE.format("", "") and "It could be" in notes[0]


def test_a_name_in_the_download_stays_text(book, course, moodle_class):
    sheet = MOODLE.format("", "").replace("Cy Ng", "=1+1\x1b[2J")
    content, _ = fill_in(book, course, "moodle", saved(book, sheet))
    assert list(csv.reader(io.StringIO(content.decode())))[2][1] == "'=1+1\\x1b[2J"


def test_marks_are_scaled_wherever_the_file_says_to_what(book, course, canvas_class):
    retyped = canvas("ch71").replace("Points Possible", "points\N{NO-BREAK SPACE}possible")
    content, _ = fill_in(book, course, "canvas", saved(book, retyped))
    assert content.decode() == retyped.replace('""";;', '""";500,25;')
    silent = saved(book, canvas("ch71").replace("1.000,50", ""))
    content, notes = fill_in(book, course, "canvas", silent)
    assert b";1.00;" in content and "not scaled" in notes[-1]
    with pytest.raises(InputError, match="is out of '1,000'"):
        fill_in(book, course, "canvas", saved(book, canvas("ch71").replace("1.000,50", "1,000")))


BRIGHTSPACE = (
    "OrgDefinedId,Username,Last Name,First Name,ch71 Points Grade <Numeric MaxPoints:10 Weight:5>,"
    "Quiz Points Grade <Numeric MaxPoints:3>,End-of-Line Indicator\n"
    "#007,#bli,Li,Bo,{},2,#\n#008,#cng,Ng,Cy,,,#\n"
)


def test_brightspace_takes_its_own_export_or_a_new_file(book, course):
    graded(book, course, handin("passed failed", Sender("Bo Li", "brightspace", "41")))
    content, _ = fill_in(book, course, "brightspace", saved(book, BRIGHTSPACE.format("")))
    assert content.decode() == BRIGHTSPACE.format("5.00")
    with pytest.raises(InputError, match="OrgDefinedId or Username"):
        fill_in(book, course, "brightspace", None)
    enrolled(book, "name,username\nBo Li,bli\nCy Ng,cng\n")
    content, notes = fill_in(book, course, "brightspace", None)
    assert (
        content == b"Username,ch71 Points Grade,End-of-Line Indicator\r\n#bli,1.00,#\r\n#cng,,#\r\n"
    )
    assert "give its item 2 points" in notes[0]
