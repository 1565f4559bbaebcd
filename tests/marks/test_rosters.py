"""Rosters as people save them, and whose each hand-in is."""

import pytest
from support.marking import decided, enrolled, graded, handin, kinds, saved

from bootcamp.errors import InputError
from graders.gradebook.queries import add_decisions
from graders.handins.names import Sender
from graders.handins.receipt import Receipt
from graders.marks.final import read_class, read_marks
from graders.marks.held import link
from graders.marks.roster import read_roster
from graders.marks.students import find_student

PLAIN = "name,id,github\nZoë Ng,007,zed\nBo Li,12,bo\n"
CANVAS = "Student,ID,SIS Login ID,Section\n"
MOODLE = "Identifier,Full name,Email address,Grade,Maximum Grade\n"


def scores(marks):
    return [(mark.student, mark.score, *kinds(mark)) for mark in marks]


@pytest.mark.parametrize(
    "text",
    [
        PLAIN,
        "\ufeff" + PLAIN.replace("\n", "\r\n"),
        PLAIN.replace(",", ";"),
        PLAIN.replace("name,id,github", "Full Name,ID,GitHub_Username"),
        "Class list, spring\n\n" + PLAIN.replace("\n", "\n,,\n") + "---\nTotal: 2\n",
        PLAIN.replace("007", "7").replace("bo\n", "@BO\n"),
        PLAIN.replace("007", "'007") + "Bo Li,12,\n",
        "Vorname;Name;Student ID;github\nZoë;Ng;007;n/a\nBo;Li;12;https://github.com/bo\n",
        "username,first_name,last_name,email,section,github_id\n007,Zoë,Ng,,A,1\nbo,Bo,Li,,A,2\n",
    ],
)
def test_the_same_class_however_it_is_saved(book, course, text):
    enrolled(book, text)
    senders = [Sender(name) for name in ("007", "NG, Zoe\N{COMBINING DIAERESIS}")]
    marks = graded(book, course, *(handin("passed", sender) for sender in senders))
    assert scores(marks) == [("Bo Li", None), ("Zoë Ng", 1)] and len(marks[1].attempts) == 2
    assert marks[0].status == "not_handed_in"
    assert graded(book, course, handin("failed", Sender("Bo")))[0].score == 0


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Zoë Ng,007\nBo Li,12\n", "lacks the columns"),
        ("name,id\n", "no students"),
        (PLAIN + "Cy Day,7,cy\n", "lines 2 and 4 have the same id"),
        (PLAIN + "Bo Li,12,another\n", "lines 3 and 4 have the same id"),
        (PLAIN.replace("12", "1.23457E+11"), "line 3: a spreadsheet has rounded the id"),
        (PLAIN.replace("Bo Li", "Li, Bo"), "line 3.*quotes"),
    ],
)
def test_a_doubtful_roster_names_the_cause(book, text, cause):
    with pytest.raises(InputError, match=cause):
        read_roster(saved(book, text))


def test_namesakes_are_never_guessed_but_can_be_linked(book, course):
    enrolled(book, "name,email\nAl Day,a@x.org\nAl Day,b@x.org\n")
    marks = graded(
        book, course, handin("passed", Sender("al-day")), handin("failed", Sender("gil"))
    )
    assert scores(marks) == [
        *(("Al Day (a@x.org)", None, "ambiguous"), ("Al Day (b@x.org)", None, "ambiguous")),
        *(("al-day", None, "ambiguous"), ("gil", None, "unknown")),
    ]
    with pytest.raises(InputError, match="could be"):
        find_student(read_class(book, course)[0], "Day, Al")
    for address in ("a@x.org", "B@x.org"):  # the second mends the first
        students, marks = read_class(book, course)
        add_decisions(book, link(marks, students, "al-day", address))
    enrolled(book, "email,name\nb@x.org,Al Day-Lee\na@x.org,Al Day\n")
    assert scores(read_marks(book, course))[:2] == [("Al Day", None), ("Al Day-Lee", 1)]


def test_a_canvas_id_outranks_a_name(book, course):
    enrolled(book, CANVAS + '"Li, Bo",1,bli,A\n"Ng, Cy",2,cng,A\n')
    senders = Sender("libo", "canvas", "9"), Sender("maidenname", "canvas", "2")
    marks = graded(book, course, *(handin("passed", sender) for sender in senders))
    assert scores(marks) == [("Li, Bo", None), ("libo", None, "unknown"), ("Ng, Cy", 1)]


@pytest.mark.parametrize("column", ["id", "Canvas ID"])
def test_a_plain_roster_tells_namesakes_apart_by_their_canvas_ids(book, course, column):
    enrolled(book, f"name,{column}\nBo Li,1\nBo Li,2\n")
    marks = graded(book, course, handin("passed", Sender("libo", "canvas", "2")))
    assert scores(marks) == [("Bo Li (1)", None), ("Bo Li (2)", 1)]


def test_two_senders_do_not_share_one_name_on_the_roster(book, course):
    enrolled(book, "name\nBo Li\n")
    marks = graded(book, course, *(handin("passed", Sender("libo", "canvas", n)) for n in "12"))
    assert [kinds(mark) for mark in marks] == [["ambiguous"] * 2, ["ambiguous"], ["ambiguous"]]


def test_moodles_numbers_add_up_over_the_assignments(book, course):
    numbered = {"1": "passed", "2": "failed", "3": "failed", "4": "passed"}
    for chapter, (a, b) in (("ch71", "12"), ("ch72", "34")):
        rows = f"Participant {a},Al Day,a@x.org,,10\nParticipant {b},Al Day,b@x.org,,10\n"
        enrolled(book, MOODLE + rows)
        work = [handin(numbered[n], Sender("Al Day", "moodle", n), chapter) for n in (a, b)]
        marks = graded(book, course, *work)
    assert [mark.score for mark in marks] == [1, 0, 0, 1]


def test_a_new_roster_keeps_what_it_does_not_say(book, course):
    enrolled(book, PLAIN)
    graded(book, course, handin("passed", Sender("ngzoe", "canvas", "5"), receipt=Receipt("Zed")))
    decided(book, course, "bo", "71", lambda case: case.override("1", "Oral exam"))
    assert enrolled(book, CANVAS + '"Li, Bo",4,bli,A\n"Ng, Zoë",5,zng,A\n') == []
    assert scores(read_marks(book, course)) == [("Li, Bo", 1), ("Ng, Zoë", 1)]
    assert enrolled(book, CANVAS + '"Ng, Zoë",5,zng,A\n') == ["Li, Bo"]
    assert scores(read_marks(book, course)) == [("Bo Li", 1), ("Ng, Zoë", 1)]
