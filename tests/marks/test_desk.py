"""The desk, driven through its widgets. The browser's tests drive it through JupyterLab."""

import html
import random
import re
import sqlite3
from contextlib import closing
from dataclasses import replace

import ipywidgets as ui
import pytest
from support.marking import enrolled
from support.reported import HOSTILE, asking, class_of_300, roll_of, work

from bootcamp.errors import InputError
from graders.gradebook import intake, store
from graders.marks.frames import marks_frame
from graders.marks.widget import mark_written, sitting
from graders.marks.widget.queue import Entry, Queue
from graders.marks.written import Question


class Instructor:
    def __init__(self, chapter="71"):
        self.desk = mark_written(chapter)

    def widgets(self, parent=None):
        for child in getattr(parent or self.desk, "children", ()):
            if child.layout.display != "none":
                yield from (child, *self.widgets(child))

    def control(self, label):
        labelled = ((w, w.description + getattr(w, "placeholder", "")) for w in self._controls())
        return next(widget for widget, text in labelled if text.startswith(label))

    def _controls(self):
        return (widget for widget in self.widgets() if hasattr(widget, "description"))

    def enter(self, line):
        """As the browser does: Enter is reported first, and then the line."""
        box = self.control("Points")
        box._handle_custom_msg({"event": "submit"}, [])
        box.value = line
        return self.sees

    def click(self, label):
        self.control(label).click()
        return self.sees

    @property
    def sees(self):
        page = " ".join(one.value for one in self.widgets() if isinstance(one, ui.HTML))
        return " ".join(html.unescape(re.sub("<[^>]*>", "", page)).split())


@pytest.fixture
def course(course, monkeypatch):
    monkeypatch.chdir(course.root)
    monkeypatch.setattr(sitting, "SECONDS_TO_READ", 0)
    monkeypatch.setattr(sitting, "PATIENCE_SECONDS", 0)
    return asking(course)


def wrote(student, text, *broken, days_late=0):
    return work(student, "ch71", *broken, text=text, days_late=days_late)


def scores():
    frame = marks_frame()
    return dict(zip(frame.student, frame.score.astype(object).fillna("held"), strict=True))


def test_blank_and_identical_answers_are_marked_together(course):
    texts = {"a": "Mine.", "b": "The  same.", "c": "The\nsame.", "d": "", "e": "", "f": "the same."}
    roll_of(course, [wrote(*pair) for pair in texts.items()])
    teacher = Instructor()
    assert "6 of 6 to mark" in teacher.sees and "2 blank answers" in teacher.sees
    assert "2 identical answers" in teacher.enter("0")
    assert "2 of 6 to mark" in teacher.enter("1,5 Alike.")
    teacher.enter("2")
    assert "Every answer to ch71-ticket is marked" in teacher.enter("0.5 #1")
    assert scores() == {"a": 3, "b": 2.5, "c": 2.5, "d": 1, "e": 1, "f": 1.5}
    assert marks_frame().comment.tolist().count("ch71-ticket: Alike.") == 3
    assert "Not saved" in teacher.enter("2")


def test_one_student_is_found_and_marked_apart_and_the_queue_goes_on(course):
    roll_of(
        course, [*(wrote(name, "Same.") for name in ("ada", "adam")), wrote("Bö", "x", "twice")]
    )
    teacher = Instructor()
    assert "2 names hold “ad”" in teacher.enter("/ad")
    assert "twice: Not doubled." in teacher.enter("/BO")
    teacher.enter("/ada")
    assert "adam · no points yet" in teacher.enter("2")
    assert "ada · 2/2" in teacher.enter("<")
    assert "✓ Saved no points and no comment for ada" in teacher.enter("clear")
    assert set(scores().values()) == {"held"}


def test_a_rewritten_answer_comes_back_beside_the_old_even_if_too_late_to_count(course):
    roll_of(course, [wrote("ada", "Old words.")])
    teacher = Instructor()
    teacher.enter("1 Go on.")
    roll_of(course, [wrote("ada", "New words.", days_late=9)], source="later")
    sees = teacher.click("Refresh")
    assert "ada · no points yet" in sees and "Its attempt does not count" in sees
    assert "New words. An earlier version · 1/2 Old words.Go on." in sees
    teacher.enter("2")
    assert marks_frame().loc[0, ["score", "comment"]].tolist() == [2, "ch71-ticket: Go on."]


def test_a_draft_leaves_the_queue_once_it_cannot_raise_the_mark(course):
    roll_of(course, [wrote("ada", "Draft.", "twice", days_late=-1), wrote("ada", "Final.")])
    teacher = Instructor()
    assert "2 of 2 to mark" in teacher.sees
    assert "0 of 1 to mark" in teacher.enter("1.5")
    assert scores() == {"ada": 2.5}


def test_an_exercises_text_is_not_taken_for_blank_before_it_is_graded(course, monkeypatch):
    monkeypatch.setattr(sitting, "questions", lambda _: {"ch71-e1": Question("ch71-e1")})
    with store.writing(course.root / "gradebook.sqlite", create=True) as book:
        intake.record(book, "class", [wrote("ada", "")[0]])
    assert "There is no answer to ch71-e1 yet." in Instructor().sees


def test_a_line_typed_before_the_answer_appeared_marks_nobody(course, monkeypatch):
    roll_of(course, [wrote("a", "One."), wrote("b", "Two.")])
    monkeypatch.setattr(sitting, "SECONDS_TO_READ", 60)
    teacher = Instructor()
    teacher.enter("2")
    assert "Not saved: “1”" in teacher.enter("1")
    assert scores() == {"a": 3, "b": "held"}


def test_leaving_the_box_saves_without_moving_on(course):
    roll_of(course, [wrote("a", "One."), wrote("b", "Two.")])
    teacher = Instructor()
    teacher.enter("0 Why?")
    teacher.control("Points").value = "1"
    assert "b · 1/2" in teacher.click("#1 (0) Why?")
    assert marks_frame().loc[1, ["score", "comment"]].tolist() == [2, "ch71-ticket: Why?"]


@pytest.mark.parametrize("seed", range(4))
def test_the_gradebook_holds_just_what_was_called_saved(course, seed):
    draw = random.Random(seed)
    roll_of(course, [wrote(f"s{n}", f"Text {n}.") for n in range(6)])
    teacher, told = Instructor(), dict.fromkeys(scores(), "held")
    with closing(sqlite3.connect("gradebook.sqlite", isolation_level=None)) as other:
        for _ in range(40):
            lock = draw.choice(["", "", "", "IMMEDIATE", "EXCLUSIVE"])
            if not lock and draw.random() < 0.1:
                teacher = Instructor()  # as after a restart of the kernel
            other.execute(f"BEGIN {lock}")
            line = draw.choice(["0", "1", "2", "7", "lots", "#9", ">", "<", "/s3"])
            box = teacher.control("Points")
            box._handle_custom_msg({"event": "submit"}, [])
            said = teacher.sees
            box.value = line
            other.execute("ROLLBACK")
            for saved in re.findall("✓ Saved([^✗]*)", f"{said}✗{teacher.sees}"):
                for points, name in re.findall(r"(\d) points? for (s\d)", saved):
                    told[name] = 1 + int(points)
            assert scores() == told
    assert set(told.values()) != {"held"}


def test_what_a_busy_gradebook_refused_is_kept_and_saved_in_order(course):
    roll_of(course, [wrote("a", "One."), wrote(HOSTILE, HOSTILE)])
    teacher = Instructor()
    with closing(sqlite3.connect("gradebook.sqlite", isolation_level=None)) as other:
        other.execute("BEGIN IMMEDIATE")
        teacher.enter(f"1 {HOSTILE}")
        teacher.enter("2")
        assert teacher.enter(">").count("Not saved") == 2 and "Saved" not in teacher.sees
    assert not any("<script" in one.value for one in teacher.widgets() if isinstance(one, ui.HTML))
    assert "Not saved" not in teacher.click("Save again")
    assert scores() == {HOSTILE: 3, "a": "held"}


def test_each_kind_of_held_mark_is_settled(course):
    timeless = [work(name, "ch71", text="Words.") for name in ("ada", "bo")]
    doubted = work("cy", text="Words.", days_late=0, doubt="It calls the kit.")
    borrowed, card = wrote("dee", "Words.")
    borrowed = replace(borrowed, weak=True, receipt=replace(borrowed.receipt, student="eve"))
    roll_of(course, [*timeless, doubted, (borrowed, card), wrote("stranger", "Words.")])
    with store.writing(course.root / "gradebook.sqlite") as book:
        enrolled(book, "github\nada\nbo\ncy\ndee\neve\nfay\n")
    teacher = Instructor()
    teacher.enter("2")
    assert "Nobody on the roster" in teacher.click("Held marks · 5")
    assert "Not saved" in teacher.click("Give it to them")
    [one for one in teacher.widgets() if isinstance(one, ui.Dropdown)][-1].value = "fay"
    assert "carries the receipt of eve" in teacher.click("Give it to them")
    teacher.click("Go by its receipt")
    teacher.click("On time")
    teacher.control("2027").value = "21/03/2025"
    assert "with its year first" in teacher.click("Sent then")
    teacher.control("2027").value = "2025-03-21 12:00"
    teacher.click("Sent then")
    teacher.control("Your reason").value = "It is the kit's own."
    assert "No mark in this chapter is held" in teacher.click("Failed")
    marked = {name: score for name, score in scores().items() if name != "dee"}
    assert marked == {"ada": 3, "bo": 2.7, "cy": 2, "eve": 3, "fay": 3}
    teacher.click("Written")
    sees = teacher.enter("/cy")
    assert "counts it as not passed" in sees and "because: It is the kit's own." in sees


def test_a_chapter_without_written_answers_opens_on_its_held_marks(course):
    roll_of(course, [work("ada", "ch72", doubt="It calls the kit.")])
    teacher = Instructor("72")
    assert "✓ Saved “Passed” for ada" in teacher.click("Passed")
    assert scores() == {"ada": 1}


def test_what_a_line_means():
    queue = Queue(Question("q"))
    queue.comments = {"Good.": 2.0, "Why?": None}
    meanings = {
        "-0,5": Entry("-0,5"),
        "2 3 reasons are given.": Entry("2", "3 reasons are given."),
        "2+1 + 0,5 Thin on limits.": Entry("3.5", "Thin on limits."),
        "+1": Entry("+1"),
        "#1": Entry("2.0", "Good."),
        "0 #1": Entry("0", "Good."),
        "#2": Entry(None, "Why?"),
        ": 2 of these": Entry(None, "2 of these"),
        "1 #1 is the best of them.": Entry("1", "#1 is the best of them."),
    }
    assert {line: queue.entry(line) for line in meanings} == meanings
    for line in (
        "good",
        "1/2",
        "1 1/2",
        "2x",
        "2+",
        "2 + x",
        "1..5",
        "#0",
        "#3",
        "#1 and more",
        ":",
        "1 #1 #2",
    ):
        with pytest.raises(InputError):
            queue.entry(line)


def test_marking_a_class_of_300_neither_reads_it_again_nor_adds_widgets(course, monkeypatch):
    roll_of(course, class_of_300())
    teacher = Instructor()
    count = len(list(teacher.widgets()))
    monkeypatch.delattr(sitting, "read_class")
    for _ in range(20):
        assert "✓ Saved" in teacher.enter("2")
    assert "251 of 300 to mark" in teacher.sees and len(list(teacher.widgets())) == count < 40
