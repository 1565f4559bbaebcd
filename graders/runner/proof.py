"""Trying the runner on a notebook with a known scorecard, before any student's."""

from contextlib import closing

from graders.course.notebooks import Cell
from graders.course.settings import Limits
from graders.rules import Answer, Draw, Exercise
from graders.runner.grading import Grader
from graders.runner.launchers import CannotStart, Launcher, new_launcher

_PLAIN = [
    "from graders import check",
    "factor = 2",
    "def right(number):\n    return factor * number",
    "def wrong(number):\n    return number",
    "check('right', right)\ncheck('wrong', wrong)",
    "1 / 0",
]
_WITH_IPYTHON = [
    "%time factor = 1",
    "%%capture\nfactor += 1",
    "import asyncio\nawait asyncio.sleep(0.02)",  # long enough for the limits to be looked at
]


def prove_runner(*, confined: bool = False) -> None:
    """Raises `CannotStart`, with the reason, unless notebooks can be graded on this machine."""
    with closing(new_launcher(confined=confined)) as launcher:
        prove(launcher, thorough=True)


def prove(launcher: Launcher, thorough: bool = False) -> None:
    """The quick proof takes a few milliseconds. The `thorough` one tries IPython too."""
    if fault := _fault(launcher, _PLAIN[:2] + _WITH_IPYTHON * thorough + _PLAIN[2:]):
        raise CannotStart(
            "The grader does not work here, so nothing is marked. On its own test notebook, "
            f"{fault} A library may have changed: run `uv sync`, and then try again."
        )


def _fault(launcher: Launcher, sources: list[str]) -> str:
    cells = [Cell(number, "code", source, "") for number, source in enumerate(sources, 1)]
    grader = Grader("proof", [_doubling("right"), _doubling("wrong")], (), Limits(), launcher)
    try:
        scorecard = grader.grade(cells, seed=0).scorecard
    except CannotStart:
        raise
    except Exception as error:
        return f"it raised {type(error).__name__}: {error}."
    expected = [p for p in scorecard.problems if "ZeroDivisionError" in p.message]
    if others := [problem for problem in scorecard.problems if problem not in expected]:
        return others[0].message.replace("Cell", "cell", 1)
    right, wrong = scorecard.results
    if right.status != "passed":
        why = right.broken[0].why if right.broken else "It was not found."
        return f"a right answer did not pass. {why}"
    return "" if expected and wrong.status == "failed" else "a mistake went unnoticed."


def _doubling(name: str) -> Exercise:
    exercise = Exercise(name, name, name, hints=[""], parameters=["number"])

    @exercise.rule()
    def doubles(answer: Answer, draw: Draw) -> None:
        """A number is doubled."""
        answer.expect([(1, 2), (21, 42)], why="It gave the wrong number.")

    return exercise
