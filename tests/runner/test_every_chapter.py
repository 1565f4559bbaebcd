"""What must hold of every chapter, through a real kernel."""

import os

import pytest
from support.mishaps import IMPORT
from support.notebooks import CHAPTER_IDS, COURSE, as_bytes, lesson, notebook, statuses

from graders.authoring.audit import audit
from graders.authoring.lesson import is_built
from graders.authoring.specimens import read_specimens
from graders.course.notebooks import parse_notebook
from graders.rules.judge import judge
from graders.rules.local import LocalSource
from graders.runner.dependencies import Dependencies
from graders.runner.plan import needed
from graders.runner.statements import statements_of
from graders.runner.worker import Worker

EVERY_SPECIMEN = os.environ.get("BOOTCAMP_SPECIMEN_CHAPTERS", "ch09")


@pytest.fixture(scope="module")
def worker():
    warm = Worker(confined=os.name == "posix" and os.uname().sysname == "Linux")
    yield warm
    warm.close()


@pytest.mark.parametrize("name", CHAPTER_IDS)
def test_the_starter_is_built_and_holds_no_solution(name):
    chapter = COURSE.chapter(name)
    assert is_built(chapter)
    cells = parse_notebook(chapter.starter.read_bytes(), chapter.settings.limits).cells
    assert len({cell.id for cell in cells}) == len(cells)
    assert not any("SOLUTION" in cell.source for cell in cells)


@pytest.mark.parametrize("name", CHAPTER_IDS)
def test_collected_the_starter_is_not_attempted_and_the_solution_passes(worker, name):
    for solved, status in [(False, "not_attempted"), (True, "passed")]:
        content = as_bytes(lesson(name, solved))
        scorecard = worker.grade(COURSE.chapter(name), content, secret_seed=7).scorecard
        assert scorecard.problems == ()
        assert set(statuses(scorecard).values()) == {status}


# Chapter 17's answers are built from the lesson's own cases, so they need all that uses those.
@pytest.mark.parametrize("name", [name for name in CHAPTER_IDS if name != "ch17"])
def test_the_solution_needs_little_of_the_lesson(name):
    """One line that seems to change an answer can pull in the whole lesson, and slow `check`."""
    chapter = COURSE.chapter(name)
    starter, solved = (
        parse_notebook(as_bytes(lesson(name, solved)), chapter.settings.limits).cells
        for solved in (False, True)
    )
    variables = {exercise.id: exercise.variable for exercise in chapter.exercises()}
    steps = needed(Dependencies(statements_of(solved, starter)), variables)
    given = [s.source for s in steps if not (s.own or s.effects.imports or s.effects.checks)]
    assert len(given) <= 10, given


@pytest.mark.parametrize("name", CHAPTER_IDS)
def test_the_audit_is_clean(name):
    assert {a.exercise: a.faults for a in audit(COURSE.chapter(name), [0]) if a.faults} == {}


@pytest.mark.parametrize("name", CHAPTER_IDS if EVERY_SPECIMEN == "all" else [EVERY_SPECIMEN])
def test_the_notebook_and_the_command_agree_on_every_specimen(run, name):
    chapter = COURSE.chapter(name)
    for index, exercise in enumerate(chapter.exercises()):
        for specimen in read_specimens(chapter, exercise):
            live = judge(exercise, LocalSource(specimen.answer(exercise)), 0)
            cells = IMPORT, specimen.source, f"check({exercise.id!r}, {exercise.variable})"
            headless = run(notebook(*cells), chapter=chapter).results[index]
            assert (headless.status, [v.rule for v in headless.broken]) == (
                live.status,
                [v.rule for v in live.broken],
            ), specimen.name
