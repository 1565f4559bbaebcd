"""When work came and which attempt counts, from real files and git, and how a doubt is settled."""

import json
import os
import random
import shlex
from dataclasses import replace
from datetime import datetime

import pytest
from support.classroom import RIGHT, WRONG, configured, git, notebook, run_in, write_files, zipped
from support.downloads import DEADLINES, collected, commit
from support.marking import ADA, RULES, card, decided, enrolled, graded, handin, kinds, saved

from graders.course.notebooks import parse_notebook
from graders.gradebook import queries, store
from graders.gradebook.intake import record
from graders.handins.lms import local_time
from graders.handins.names import Sender
from graders.handins.receipt import Receipt, stamped
from graders.marks import held
from graders.marks.export import to_csv
from graders.marks.final import read_marks
from graders.marks.uploads import fill_in

# ch71 is due at 22:00 UTC.
EARLY, LATE, YEARS_LATE = "2025-03-08T21:00:00Z", "2025-03-11T12:00:00Z", "2026-12-01T00:00:00Z"
MOODLE = "Al Day_7_assignsubmission_file/a.ipynb"
SHEET = "Identifier,Full name,Grade,Maximum Grade,Last modified (submission)\n"
SHEET += "Participant 7,Al Day,,10,{}\n"


@pytest.fixture
def course(course):
    return configured(course, DEADLINES)


def issued(course, body, when, *, then=None):
    """A notebook with the receipt that `submit` gives. `then` replaces its answer afterwards."""
    saved = parse_notebook(notebook(body), course.settings.limits)
    receipt = replace(Receipt.issue("ada", saved, None), submitted_at=datetime.fromisoformat(when))
    text = json.dumps(stamped(saved.document, "ch71", receipt))
    return text.replace(body, then or body).encode()


def score_of(book, course, files, roster=None, name="in"):
    source = write_files(book.path.parent / name, files)
    (mark,) = collected(book, course, source, roster=roster and saved(book, roster))
    return "held" if mark.status == "open" else mark.score


@pytest.mark.parametrize(
    ("path", "content", "sheet", "score"),
    [
        ("ada/a.ipynb", notebook(), "", "held"),
        ("ada/a.ipynb", notebook(WRONG), "", 0),  # late or not, it earns nothing
        (MOODLE, notebook(), "", "held"),
        (MOODLE, notebook(submitted_at=LATE), "", 0.7),
        (MOODLE, notebook(), '"Tuesday, 11 March 2025, 8:00 AM"', 0.7),
        (MOODLE, notebook(submitted_at=EARLY), '"Dienstag, 11. März 2025, 08:00"', 0.7),
        (MOODLE, notebook(submitted_at=LATE), '"Saturday, 8 March 2025, 5:00 PM"', 1),
        ("ada/a.ipynb", notebook(submitted_at=EARLY, score=0), "", "held"),
        ("ada_5001_90001_a.ipynb", notebook(submitted_at="2025-03-08T22:03:00Z"), "", 1),
        ("L_ada_attempt_2025-03-09-17-30-00_a.ipynb", notebook(submitted_at=EARLY), "", 0.8),
        ("7-5 - Al Day - Mar 8, 2025 1201 AM/a.ipynb", notebook(submitted_at=LATE), "", 1),
    ],
    ids=lambda value: "" if isinstance(value, bytes) else None,
)
def test_the_strongest_evidence_decides(book, course, path, content, sheet, score):
    assert score_of(book, course, {path: content}, sheet and SHEET.format(sheet)) == score


def test_a_receipt_is_good_only_for_its_own_cells(book, course):
    edited = issued(course, WRONG, EARLY, then=RIGHT)
    assert score_of(book, course, {"ada/a.ipynb": edited}) == "held"
    assert score_of(book, course, {"ada/a.ipynb": issued(course, RIGHT, EARLY)}, name="more") == 1


def test_a_worksheet_from_before_the_deadline_says_nothing_of_later_work(book, course):
    sheet = saved(book, SHEET.format("2025-03-01 10:00"))
    os.utime(sheet, (datetime.fromisoformat(EARLY).timestamp(),) * 2)
    source = write_files(book.path.parent / "in", {MOODLE: notebook()})
    assert kinds(collected(book, course, source, roster=sheet)[0]) == ["time"]


@pytest.mark.parametrize("packed", [False, True])
@pytest.mark.parametrize(
    ("content", "downloaded", "score"),
    [
        (notebook(), "2025-03-12T09:20:00Z", 1),
        (notebook(), "2025-03-13T09:00:00Z", "held"),
        (notebook(submitted_at=EARLY), "2025-03-13T09:00:00Z", 1),
        (notebook(submitted_at=LATE), "2025-03-13T09:00:00Z", 0.7),
    ],
    ids=["one sitting", "no receipt", "the row's receipt", "a later receipt"],
)
def test_a_worksheet_from_before_the_download_may_miss_an_upload(
    book, course, packed, content, downloaded, score
):
    sheet = saved(book, SHEET.format("2025-03-08 16:05"))
    name, content = ("all.zip", zipped({MOODLE: content})) if packed else (MOODLE, content)
    source = write_files(book.path.parent / "in", {name: content})
    for path, at in ((sheet, "2025-03-12T09:00:00Z"), (source / name, downloaded)):
        os.utime(path, (datetime.fromisoformat(at).timestamp(),) * 2)
    (mark,) = collected(book, course, source / name if packed else source, roster=sheet)
    assert ("held" if mark.status == "open" else mark.score) == score
    if score == "held":
        sheet = saved(book, SHEET.format("2025-03-11 08:00"))
        assert collected(book, course, source, roster=sheet)[0].score == 0.7


def test_a_worksheet_that_is_only_filled_in_gives_its_times_too(book, course):
    assert score_of(book, course, {MOODLE: notebook()}) == "held"
    sheet = saved(book, SHEET.format("2025-03-11 08:00"))
    assert b",7.00," in fill_in(book, course, "moodle", sheet).content


@pytest.mark.parametrize(
    ("settings", "at", "score"),
    [
        ('timezone = "UTC"\nch71 = 2025-11-02T01:15:00-05:00', "06-00", 1),
        ('timezone = "America/New_York"\nch71 = 2025-11-02T01:15:00-05:00', "01-10", 1),
        ('timezone = "America/New_York"\nch71 = 2025-11-02T01:15:00-05:00', "01-30", "held"),
        ("ch71 = 2025-11-02T12:00:00Z", "11-00", "held"),
    ],
)
def test_a_local_time_with_two_readings(book, course, settings, at, score):
    course = configured(course, f"[tool.bootcamp.deadlines]\npercent_per_day = 10\n{settings}")
    files = {f"L_ada_attempt_2025-11-02-{at}-00_a.ipynb": notebook()}
    assert score_of(book, course, files) == score


@pytest.mark.parametrize(
    "text",
    [
        *("Wednesday, 26 March 2025, 12:05 PM", "Wednesday, March 26, 2025, 12:05 pm"),
        *("Mittwoch, 26. März 2025, 12:05", "mercredi 26 mars 2025, 12:05", "2025-03-26T12:05:59"),
        *(
            "miércoles, 26 de marzo de 2025, 12:05",
            "Mar 26, 2025 1205 PM",
            "26/03/2025 12:05",
            "3/26/2025 12:05",
            "26.03.2025 12:05",
            "26 March, 2025 12_05",
        ),
    ],
)
def test_times_as_an_lms_writes_them(text):
    assert local_time(text) == datetime(2025, 3, 26, 12, 5)
    assert local_time("03/04/2025 12:05") is None


@pytest.mark.parametrize("as_clone", [False, True])
@pytest.mark.parametrize(
    ("history", "score"),
    [
        ([(notebook(), YEARS_LATE)], 0),
        ([(notebook(), EARLY)], 1),
        (
            [
                (notebook(WRONG, submitted_at=EARLY, score=0), EARLY),
                (notebook(submitted_at=EARLY, score=0), LATE),
            ],
            0.7,
        ),
        (
            [
                (notebook(submitted_at=EARLY), EARLY),
                (notebook(note="# homework", submitted_at=LATE), LATE),
            ],
            1,
        ),
        ([(notebook(submitted_at=EARLY, score=1), LATE)], None),
    ],
)
def test_every_version_in_git_is_an_attempt(book, course, tmp_path, history, score, as_clone):
    git(tmp_path, "init", "--quiet", "class/ada")
    for content, when in history:
        commit(tmp_path / "class/ada", {"submissions/ada/ch71.ipynb": content}, when)
    source = tmp_path / "class" if as_clone else (tmp_path / "class/ada").as_uri()
    (mark,) = collected(book, course, source)
    assert (mark.student, mark.score, len(mark.attempts)) == ("ada", score, len(history))


@pytest.mark.parametrize(("collected_at", "score"), [(YEARS_LATE, None), ("2025-03-09T12:00Z", 2)])
def test_canvas_late_with_an_extension_and_no_receipt(book, course, collected_at, score):
    graded(
        book,
        course,
        handin("passed passed", Sender("ada", "canvas", "1"), late=True),
        at=collected_at,
    )
    assert (
        decided(book, course, "ada", "71", lambda a: a.extension("2025-03-09", "")).score == score
    )


def test_canvas_does_not_vouch_for_last_weeks_chapter(book, course):
    work = [handin("passed passed", Sender(n, "canvas", n), "ch72") for n in "abc"]
    stray = handin(
        "passed passed",
        Sender("a", "canvas", "a"),
        receipt=Receipt("", datetime.fromisoformat(LATE)),
    )
    assert [mark.score for mark in graded(book, course, stray, *work)] == [1.4, 2, 2, 2]


def with_a_doubt(book, name, statuses="passed failed", **details):
    record(
        book,
        name,
        [handin(statuses, Sender(name), **details)],
        datetime.fromisoformat(EARLY),
    )
    first, second = card("passed failed").results
    doubted = replace(card(""), results=(first, replace(second, doubt="It ran out of time.")))
    queries.save_grades(
        book, [(work, doubted) for work in queries.outstanding(book, RULES)], fill=True
    )
    queries.adopt_grades(book, RULES)


def test_a_result_in_doubt_is_cached_and_held_until_it_is_settled(book, course):
    for name in ("ada", "bo", "cy"):
        with_a_doubt(book, name)
    assert not queries.outstanding(book, RULES)
    ada, bo, cy = graded(book, course, handin("passed passed", Sender("cy")), at=EARLY)
    assert (ada.status, bo.status, cy.score) == ("open", "open", 2)
    assert [hold.reason for _, hold in held.waiting([ada, cy])["result"]] == [
        "ch71-e2: It ran out of time."
    ]
    queries.add_decisions(book, held.settle_result([ada, bo, cy], passed=True))
    queries.add_decisions(
        book, held.settle_result(read_marks(book, course)[1:2], False, again=True)
    )
    assert [mark.score for mark in read_marks(book, course)] == [2, 1, 2]


def test_another_attempt_never_lowers_a_mark_in_any_order(course, tmp_path):
    for seed in range(25):
        draw, finals = random.Random(seed), set()
        sender = draw.choice([ADA, Sender("ada", "canvas", "1")])
        attempts = [
            handin(
                " ".join(draw.choices(["passed", "failed"], k=2)),
                sender,
                receipt=Receipt(
                    "", (at := draw.choice([None, EARLY, LATE])) and datetime.fromisoformat(at)
                ),
                late=bool(sender.lms) and draw.random() < 0.5,
            )
            for _ in range(4)
        ]
        for turn in range(2):
            with store.writing(tmp_path / f"{seed}-{turn}", create=True) as book:
                book.db.execute("PRAGMA synchronous = OFF")
                sure = []
                for number, attempt in enumerate(draw.sample(attempts, 4)):
                    (mark,) = graded(book, course, attempt, source=str(number), at=YEARS_LATE)
                    # A hold is only ever for work that could raise the mark.
                    ruled = held.settle_time([mark], datetime.fromisoformat(YEARS_LATE))
                    with book.transaction(keep=False):
                        queries.add_decisions(book, ruled)
                        sure.append(read_marks(book, course)[0].score)
                assert sure == sorted(sure), seed
                finals.add((mark.score, mark.raw_score, mark.lateness.penalty, mark.status))
        assert len(finals) == 1, seed


def test_what_waits_is_listed_and_each_command_runs_as_printed(course):
    def run(*arguments):
        done = run_in(course.root, *arguments)
        assert done.returncode == 0, done.stderr
        return done.stdout

    with store.writing(course.root / "gradebook.sqlite", create=True) as book:
        names = ["-al $HOME", "Bo O'Neil", "cy", "di"]
        marks = graded(book, course, *(handin("passed passed", Sender(name)) for name in names))
        assert '"ch71","",2,"open"' in to_csv(marks) and "--on-time" in to_csv(marks)
    listed = run("held").splitlines()
    assert listed[0] == "4 marks that may be late"
    for command in (listed[2], listed[4]):
        assert "1 mark changed" in run(*shlex.split(command)[3:])
    assert "2 marks changed" in run("settle", "--all", "--sent", "2025-03-09 12:00")
    assert "1.8/2   1.4/2" in run("settle", "di", "--sent", "2025-03-11 12:00")
    assert run("held") == "Nothing waits for you.\n"
    assert "Nothing of that kind" in run_in(course.root, "settle", "--all", "--on-time").stderr


def dated(statuses, when, sender=ADA, **details):
    return handin(statuses, sender, receipt=Receipt("", datetime.fromisoformat(when)), **details)


@pytest.mark.parametrize("by_git", [False, True])
@pytest.mark.parametrize(
    ("when", "score"),
    [
        *(
            (f"{day}T00:00Z", None)
            for day in ("9999-12-31", "2025-03-13", "2001-01-01", "0001-01-01")
        ),
        ("2025-03-11T12:03Z", 1.4),
    ],
)
def test_a_date_that_cannot_be_right_is_no_evidence(book, course, by_git, when, score):
    committed = handin("passed passed", sent=datetime.fromisoformat(when), by_git=True)
    work = committed if by_git else dated("passed passed", when)
    assert graded(book, course, work, at=LATE)[0].score == score


@pytest.mark.parametrize(
    ("when", "score"), [("2025-03-09T12:00Z", None), ("2025-03-11T09:00Z", 1.4)]
)
def test_late_work_that_an_earlier_collection_shows_to_be_later(book, course, when, score):
    graded(book, course, dated("passed failed", EARLY), at=LATE)
    assert graded(book, course, dated("passed passed", when), at=YEARS_LATE)[0].score == score


def test_a_commit_that_is_dated_again_after_it_was_collected(book, course, tmp_path):
    git(tmp_path, "init", "--quiet", "ada")
    scores = []
    for when in (LATE, EARLY, EARLY):
        git(tmp_path / "ada", "update-ref", "-d", "HEAD")
        commit(tmp_path / "ada", {"submissions/ada/ch71.ipynb": notebook()}, when)
        scores += [mark.score for mark in collected(book, course, (tmp_path / "ada").as_uri())]
    assert scores == [0.7, None, None]


def test_a_fresh_worksheet_times_a_second_upload_that_was_collected_without_it(book, course):
    first = handin("passed failed", Sender("Al Day", "moodle", "7"))
    graded(book, course, first, at=EARLY)
    (mark,) = graded(book, course, handin("passed passed", first.sender), at="2025-03-12T00:00Z")
    assert kinds(mark) == ["time"]
    enrolled(book, SHEET.format("2025-03-10 08:00"))
    assert read_marks(book, course)[0].score == 1.6


def test_settling_new_work_leaves_an_earlier_ruling_alone(book, course):
    def settled(marks, when):
        sent = when and datetime.fromisoformat(when)
        queries.add_decisions(book, held.settle_time(marks, sent, again=True))
        return read_marks(book, course)

    settled(graded(book, course, handin("passed failed"), at=LATE), None)
    marks = graded(book, course, handin("passed passed"), at=YEARS_LATE)
    for when, score in ((YEARS_LATE, 1), (LATE, 1.4), (YEARS_LATE, 1)):
        marks = settled(marks, when)
        assert marks[0].score == score


def test_settling_a_new_result_leaves_an_earlier_ruling_alone(book, course):
    with_a_doubt(book, "ada")
    (first,) = queries.read_attempts(book, {})
    queries.add_decisions(book, held.settle_result(read_marks(book, course), False))
    with_a_doubt(book, "ada", statuses="failed failed")
    rulings = held.settle_result(read_marks(book, course), True, again=True)
    assert [one.work == first.work for one in rulings] == [False]
