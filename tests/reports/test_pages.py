import os
import random
import re
import stat
from dataclasses import replace
from pathlib import Path

import pytest
from support.classroom import RIGHT, configured, edits_in, notebook, run_in, write_files
from support.lab import browser_page

from bootcamp.errors import InputError
from graders.gradebook import intake, queries, store
from graders.gradebook.queries import add_decisions
from graders.gradebook.records import Decision
from graders.handins.finding import HandIn
from graders.handins.names import Sender, folded
from graders.handins.receipt import Receipt
from graders.reports import chapters
from graders.reports.class_page import write_class_page
from graders.reports.roll import read_roll
from graders.reports.stuck import recent_chapters, stuck_students
from graders.reports.student_pages import page_name, write_student_pages
from graders.scorecard.records import Problem, Result, Scorecard, Verdict

HOSTILE = "\"'></title></pre></style><script>document.title=1</script><img src=x.png id=in>{{7*7}}"
LONG = "\n    ".join(f"number = max(number * {n}, abs(number) - {n})" for n in range(6))


def work(student, chapter="ch71", *broken, body=RIGHT, said="Not doubled.", **details):
    """A hand-in and its scorecard, as if it had been run."""
    content = notebook(body, chapter, note=f"# {student!r}")
    verdicts = tuple(Verdict(rule, said, "broken", (("got", said),), said, said) for rule in broken)
    result = Result(f"{chapter}-e1", "Double", "failed" if broken else "passed", True, verdicts)
    card = Scorecard(chapter, (result,), (Problem(1, "error", said),) if broken else ())
    details["edits"] = edits_in(content)
    return HandIn(Sender(student), student, chapter, content, repr(content), **details), card


def roll_of(course, works, decisions=()):
    cards = {handin.work: card for handin, card in works}
    with store.writing(path := course.root / "gradebook.sqlite", create=True) as book:
        intake.record(book, "class", [handin for handin, _ in works])
        waiting = queries.outstanding(book, {card.chapter: "rules" for card in cards.values()})
        queries.save_grades(book, [(one, cards[one.digest]) for one in waiting], fill=True)
        add_decisions(book, decisions)
    return read_roll(path, course)


def page_of(student, roll, folder):
    return (write_student_pages(roll, folder) / page_name(student)).read_text(encoding="utf-8")


def test_collected_work_is_reported_privately(course):
    write_files(course.root, {"in/ada/ch71.ipynb": notebook("return number + 2")})
    assert run_in(course.root, "collect", "in", "--no-sandbox").returncode == 0
    assert run_in(course.root, "report").returncode == 0
    paths = [course.root / "reports" / p for p in ("class.html", f"students/{page_name('ada')}")]
    assert set(course.root.glob("reports/**/*.*")) == set(paths)
    for path in paths:
        assert "It is not doubled." in path.read_text(encoding="utf-8")
        assert os.name == "nt" or stat.S_IMODE(path.stat().st_mode) == 0o600


def test_rules_are_ranked_by_the_attempts_that_count_with_the_clearest_example(course):
    works = [
        work("both", "ch71", "rare", "usual", body="pass"),
        work("long", "ch71", "usual", body=LONG),
        work("short", "ch71", "usual", body="return number"),
        work("mended", "ch71", "rare", body="return 0"),
        work("mended"),
    ]
    (study,) = chapters.study_chapters(roll_of(course, works))
    assert study.exercises["ch71-e1"].statuses == {"failed": 3, "passed": 1}
    assert [(rule.name, rule.students, rule.example) for rule in study.rules] == [
        ("usual", ["both", "long", "short"], "short"),
        ("rare", ["both"], "both"),
    ]
    assert study.rules[0].source.endswith("return number")


def stuck_in(roll):
    found = stuck_students(roll.students, recent_chapters(chapters.study_chapters(roll)))
    return [(one.student, one.troubles) for one in found]


def test_who_needs_help(course):
    works = [
        *(work(name) for name in ("fine", "gone", "slipped", "extended", "excused")),
        *(work(name, "ch71", "twice") for name in ("recovered", "stuck")),
        *(work(name, "ch72") for name in ("fine", "recovered")),
        *(work(name, "ch72", "twice") for name in ("slipped", "stuck", "excused")),
    ]
    decisions = [
        Decision(Sender("extended"), "ch72", "extension", "waived"),
        Decision(Sender("excused"), "ch72", "override", [1, 1]),
    ]
    assert stuck_in(roll_of(course, works, decisions)) == [
        ("stuck", {"ch72": "e1 breaks twice", "ch71": "e1 breaks twice"}),
        ("gone", {"ch72": "not handed in"}),
        ("slipped", {"ch72": "e1 breaks twice"}),
    ]


def test_one_early_hand_in_does_not_leave_the_class_behind(course):
    assert stuck_in(roll_of(course, [*map(work, "abc"), work("a", "ch72")])) == []


def test_several_processes_give_the_same_study(course, monkeypatch):
    copies = [work(name, "ch72", "twice", body=LONG) for name in "ab"]
    roll = roll_of(course, [work("a"), *copies, *(work(name, "ch72") for name in "cdef")])
    alone = chapters.study_chapters(roll)
    monkeypatch.setattr(chapters, "NOTEBOOKS_WORTH_A_PROCESS", 1)
    assert chapters.study_chapters(roll) == alone
    assert [likeness.students for likeness in alone[1].likenesses] == [("a", "b")]


def test_a_students_page_explains_the_mark_and_holds_nothing_private(course, tmp_path):
    course = configured(course, "[tool.bootcamp.deadlines]\npercent_flat = 25")
    works = [
        work("ada", late=True, receipt=Receipt("borrowed-from", score=99)),
        work("ada", "ch72", "twice"),
        work("classmate", "ch71", "twice", said="A classmate's error."),
    ]
    decisions = [
        Decision(Sender("ada"), "ch72", "override", [0.5, 1], reason="In hospital."),
        Decision(Sender("ada"), "ch72", "comment", "Nearly there.", reason="Looked copied."),
    ]
    roll = roll_of(course, works, decisions)
    with store.reading(roll.gradebook) as book:
        private = ["borrowed-from", "claims", "classmate", "hospital", "copied", book.secret_seed]
    page = page_of("ada", roll, tmp_path)
    shown = ["0.75/1", "costs 25%", "0.5/1", "set this mark", "Nearly there.", "Not doubled."]
    assert [text for text in shown if text not in page] == []
    assert [text for text in private if str(text) in page] == []
    assert "borrowed-from" in write_class_page(roll, tmp_path).read_text(encoding="utf-8")


def test_ungraded_and_unreadable_work_is_reported_without_a_mark(course, tmp_path):
    with store.writing(path := tmp_path / "book", create=True) as book:
        stray = HandIn(Sender("bo"), "bo.pdf", None, cause="It is a PDF.")
        intake.record(book, "class", [work("ada")[0], stray])
    roll = read_roll(path, course)
    assert "not marked yet" in page_of("ada", roll, tmp_path)
    assert "It is a PDF." in page_of("bo", roll, tmp_path)
    assert "Nobody is far behind" in write_class_page(roll, tmp_path).read_text(encoding="utf-8")


def test_only_the_reports_own_old_pages_are_removed(course, tmp_path):
    write_files(tmp_path / "students", {page_name("left"): b"", "my-notes.html": b""})
    pages = write_student_pages(roll_of(course, [work("ada")]), tmp_path)
    assert {path.name for path in pages.iterdir()} == {page_name("ada"), "my-notes.html"}


def test_a_chapter_without_work_or_outside_the_course_is_named(course):
    path = roll_of(course, [work("ada")]).gradebook
    with pytest.raises(InputError, match="no work for ch72"):
        read_roll(path, course, ["ch72"])
    with pytest.raises(InputError, match="ch71, which this course does not have"):
        read_roll(path, replace(course, root=course.root / "elsewhere"))


def test_page_names_are_safe_and_distinct_on_any_disk():
    draw = random.Random(0)
    pieces = [*'aA./\\:*?"<>| \0\n-éßİ李𠀀', "e\u0301", "ss", "..", "CON", "\udc80", "𠀀" * 99]
    students = {"".join(draw.choices(pieces, k=draw.randrange(5))) for _ in range(3000)}
    names = [page_name(student) for student in students]
    assert len(set(map(folded, names))) == len(students)
    assert all(re.fullmatch(r"\w[\w-]*\.html", n) and len(n.encode()) < 220 for n in names)


def test_what_students_write_stays_text_in_a_browser(course, tmp_path):
    name, body = f"{HOSTILE}\x1b[31m\u202e", f"{LONG}\n    # {HOSTILE}\u202e\n    {LONG}"
    works = [
        work(name, "ch71", "twice", body=body, said=HOSTILE, receipt=Receipt(HOSTILE)),
        work("copier", body=body),
        *map(work, "abcd"),
    ]
    roll = roll_of(course, works, [Decision(Sender(name), "ch71", "comment", HOSTILE)])
    own = write_student_pages(roll, tmp_path) / page_name(name)
    places = {
        write_class_page(roll, tmp_path): [".rule .verdict", ".rule pre", ".map", "mark", ".list"],
        own: ["title", "h1", "blockquote", ".verdict"],
    }
    with browser_page() as page:
        requests = []
        page.on("request", lambda request: requests.append(request.url))
        for path, selectors in places.items():
            page.goto(path.as_uri())
            assert page.locator("script, img, #in").count() == 0
            for selector in selectors:
                assert HOSTILE in "".join(page.locator(selector).all_text_contents()), selector
            assert r"\x1b[31m\u202e" in page.text_content("body")
            assert "\u202e" not in page.content()
    assert requests == list(map(Path.as_uri, places))
