import html
import os
import random
import re
import stat
from dataclasses import replace
from pathlib import Path

import pytest
from support.classroom import configured, notebook, run_in, write_files
from support.lab import browser_page
from support.reported import HOSTILE, asking, roll_of, work

from bootcamp.errors import InputError
from graders.gradebook import intake, store
from graders.gradebook.records import Decision
from graders.handins.finding import HandIn
from graders.handins.names import Sender, folded
from graders.handins.receipt import Receipt
from graders.marks.pictures.rendering import written_html
from graders.marks.pictures.steps import steps
from graders.reports import chapters
from graders.reports.class_page import write_reports
from graders.reports.roll import read_roll
from graders.reports.stuck import recent_chapters, stuck_students
from graders.reports.student_pages import page_name, private_path, write_student_pages

LONG = "\n    ".join(f"number = max(number * {n}, abs(number) - {n})" for n in range(6))


def studied(roll):
    with chapters.studying(roll) as studies:
        return list(studies)


def page_of(student, roll, folder):
    write_student_pages(roll, folder)
    return (folder / "students" / page_name(student)).read_text(encoding="utf-8")


def test_collected_work_is_reported_privately(course):
    write_files(course.root, {"in/ada/ch71.ipynb": notebook("return number + 2")})
    assert run_in(course.root, "collect", "in", "--no-sandbox").returncode == 0
    assert run_in(course.root, "report").returncode == 0
    names = "class.html", f"students/{page_name('ada')}", private_path("ada")
    paths = [course.root / "reports" / name for name in names]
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
    (study,) = studied(roll_of(course, works))
    assert study.exercises["ch71-e1"].statuses == {"failed": 3, "passed": 1}
    assert [(rule.name, rule.students, rule.example) for rule in study.rules] == [
        ("usual", ["both", "long", "short"], "short"),
        ("rare", ["both"], "both"),
    ]
    assert study.rules[0].source.endswith("return number")


def stuck_in(roll):
    found = stuck_students(roll.students, recent_chapters(studied(roll)))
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
    alone = studied(roll)
    monkeypatch.setattr(chapters, "NOTEBOOKS_WORTH_A_PROCESS", 1)
    assert studied(roll) == alone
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
    assert "borrowed-from" in write_reports(roll, tmp_path).read_text(encoding="utf-8")


def test_ungraded_and_unreadable_work_is_reported_without_a_mark(course, tmp_path):
    with store.writing(path := tmp_path / "book", create=True) as book:
        stray = HandIn(Sender("bo"), "bo.pdf", None, cause="It is a PDF.")
        intake.record(book, "class", [work("ada")[0], stray])
    roll = read_roll(path, course)
    assert "not marked yet" in page_of("ada", roll, tmp_path)
    assert "It is a PDF." in page_of("bo", roll, tmp_path)
    assert "Nobody is far behind" in write_reports(roll, tmp_path).read_text(encoding="utf-8")


def test_only_the_reports_own_old_pages_are_removed(course, tmp_path):
    write_files(tmp_path / "students", {page_name("left"): b"", "my-notes.html": b""})
    write_student_pages(roll_of(course, [work("ada")]), tmp_path)
    pages = tmp_path / "students"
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
    own = ["title", "h1", "blockquote", ".verdict", ".answer pre"]
    places = {
        write_reports(roll, tmp_path): [".rule .verdict", ".rule pre", ".map", "mark", ".row"],
        tmp_path / "students" / page_name(name): own,
        tmp_path / private_path(name): [*own, ".private p", ".attempt", ".decision"],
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


def words_of(page):
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", page.partition("<body")[2])).split())


def given(handin, kind, value):
    return Decision(handin.sender, "ch71", kind, value, "ch71-ticket", work=handin.work)


def test_an_extension_that_has_run_out_excuses_nobody(course):
    works = [
        *(work(name) for name in ("ran-out", "has-time", "a")),
        *(work(n, "ch72") for n in "ab"),
    ]
    ends = {"ran-out": "2020-01-01T00:00+00:00", "has-time": "2999-01-01T00:00+00:00"}
    decisions = [Decision(Sender(name), "ch72", "extension", end) for name, end in ends.items()]
    assert stuck_in(roll_of(course, works, decisions)) == [("ran-out", {"ch72": "not handed in"})]


def test_a_students_page_shows_the_whole_working(course, tmp_path):
    ada, bo = work("ada", text="Mine.", days_late=3), work("bo", text="Bo's.", days_late=9)
    decisions = [
        given(ada[0], "points", 1.5),
        Decision(Sender("ada"), "ch71", "extension", "2025-03-21T17:00+00:00", reason="Ill."),
        Decision(Sender("bo"), "ch71", "extension", "waived"),
    ]
    roll = roll_of(asking(course), [ada, bo], decisions)
    assert (
        "Deadline 2025-03-20 17:00 UTC Extension Until 2025-03-21 17:00 UTC "
        "Handed in 2025-03-23 16:00 UTC, says its receipt "
        "Exercises 1 of 1 required exercise passed 1/1 Written ch71-ticket, worth 2 points 1.5/2 "
        "Penalty It was 2 days late, which costs 20% of the score. −0.5 Mark 2/3"
    ) in words_of(page_of("ada", roll, tmp_path))
    waived = words_of(page_of("bo", roll, tmp_path))
    assert "Lateness is waived." in waived and "worth 2 points, not marked yet ?/2" in waived


def test_the_figures_of_the_working_add_up_to_the_mark(course):
    draw, works, decisions = random.Random(0), [], []
    for n in range(60):
        for text in draw.sample(["One.", "Two.", ""], draw.randint(1, 3)):
            broken, late = ["twice"] * draw.randrange(2), draw.choice([0, 0, 1, 4, 12])
            works.append(work(f"s{n}", "ch71", *broken, text=text, days_late=late))
            decisions.append(given(works[-1][0], "points", draw.choice([-2, 0, 0.5, 2])))
    for marks in roll_of(asking(course), works, decisions).students.values():
        mark = marks["ch71"]
        figures = [step.figure.replace("−", "-") for step in steps(mark, mark.best, None)]
        total = sum(float(figure.partition("/")[0]) for figure in figures if figure)
        assert total == pytest.approx(mark.score)


def test_the_instructor_sees_every_attempt_and_what_changed(course, tmp_path):
    first = work("ada", "ch71", "twice", body="return number + 2", text="Old.", days_late=0)
    roll_of(course := asking(course), [first], [given(first[0], "comment", "Say more.")], "week-1")
    roll = roll_of(course, [work("ada", text="New.", days_late=1)], source="week-2")
    report = words_of(write_reports(roll, tmp_path).read_text(encoding="utf-8"))
    assert '1 student with an unmarked answer to ch71-ticket · mark_written("ch71") ada' in report
    page = words_of((tmp_path / private_path("ada")).read_text(encoding="utf-8"))
    shown = [
        *("2025-03-20 16:00 UTC", "ada in week-1", "2025-03-21 16:00 UTC", "ada in week-2"),
        *("ch71-e1: failed → passed", "- return number + 2", "+ return 2 * number", "- Old."),
        *("another version ?/2 Old. From your instructor Say more.", "+ New."),
    ]
    assert [text for text in shown if text not in page] == []


def test_doubts_and_work_that_may_be_anothers_stay_with_the_instructor(course, tmp_path):
    theirs = {"text": "Whose words?", "body": "return whose_code", "days_late": 0}
    disputed, card = work("bo", **theirs)
    disputed = replace(disputed, weak=True, receipt=replace(disputed.receipt, student="cyrus"))
    works = [(disputed, card), work("ada", doubt="It calls the kit.", days_late=0)]
    roll = roll_of(asking(course), works, [given(disputed, "comment", "For its author.")])
    report = write_reports(roll, tmp_path).read_text(encoding="utf-8")
    private = ["Whose words?", "whose_code", "For its author.", "cyrus", "It calls the kit."]
    sent, kept = (
        "".join(path.read_text(encoding="utf-8") for path in (tmp_path / folder).iterdir())
        for folder in ("students", "instructor")
    )
    assert [text for text in private if text in sent] == []
    assert [text for text in private if text not in kept] == []
    waiting = words_of(report).partition("What waits for you")[2].partition("What to re-teach")[0]
    assert 'uv run bootcamp settle "ada" --chapter ch71 --exercise ch71-e1 --passed' in waiting
    assert 'uv run bootcamp settle "bo" --chapter ch71 --owner STUDENT' in waiting


def test_no_markdown_hides_or_adds_to_a_written_answer():
    draw = random.Random(0)
    pieces = [
        "\n```",
        "**",
        "`",
        "# ",
        "|",
        "\n",
        "<b>",
        "&amp;",
        "[a](b)",
        "![a](b)",
        "<!--",
        "x",
        " ",
    ]
    for _ in range(2000):
        text = "".join(draw.choices(pieces, k=12))
        bare = re.sub(r"</?(b|code)( class=rows)?>", "", written_html(text))
        assert "<" not in bare
        assert re.sub("[*`# ]", "", html.unescape(bare)) == re.sub("[*`# ]", "", text)


def test_students_who_break_the_same_rule_each_see_their_own_evidence(course, tmp_path):
    roll = roll_of(course, [work(name, "ch71", "twice", said=f"Got {name}.") for name in "ab"])
    for own, other in ("ab", "ba"):
        page = page_of(own, roll, tmp_path)
        assert f"Got {own}." in page and f"Got {other}." not in page
