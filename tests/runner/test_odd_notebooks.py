"""However a student works, `check` and `collect` see what IPython does in a run from the top."""

import json
import re
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from graders.course.notebooks import Cell
from graders.course.settings import Limits
from graders.rules import Exercise
from graders.runner.grading import Grader
from graders.runner.launchers import new_launcher

FROM_THE_TOP = """
import json, sys
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

shell = InteractiveShell.instance(config=Config(HistoryManager={"enabled": False}), ipython_dir=".")
found = {}
for name, sources in json.load(sys.stdin).items():
    shell.reset()
    shell.compile.reset_compiler_flags()
    checked = []
    shell.user_ns["check"] = lambda id, answer: checked.append(answer(3))
    errors = [n for n, source in enumerate(sources, 2) if not shell.run_cell(source).success]
    found[name] = checked[-1] if checked else shell.user_ns["answer"](3), errors
with open("found.json", "w") as file:
    json.dump(found, file)
"""


def read_notebooks():
    """By name, each notebook's cells after its first, as pairs of an author and a source."""
    text = Path(__file__).with_name("odd_notebooks.txt").read_text(encoding="utf-8")
    notebooks = {}
    for part in text.split("\n## ")[1:]:
        name, *cells = re.split(r"\n-- (lesson|mine)\n", part.strip())
        notebooks[name] = list(zip(cells[::2], cells[1::2], strict=True))
    return notebooks


NOTEBOOKS = read_notebooks()


@pytest.fixture(scope="module")
def from_the_top(tmp_path_factory):
    folder = tmp_path_factory.mktemp("top")
    sources = {name: [source for _, source in cells] for name, cells in NOTEBOOKS.items()}
    given = json.dumps(sources).encode()
    subprocess.run([sys.executable, "-c", FROM_THE_TOP], input=given, cwd=folder, check=True)
    return json.loads((folder / "found.json").read_bytes())


@pytest.fixture(scope="module")
def confined():
    with closing(new_launcher(confined=sys.platform == "linux")) as launcher:
        yield launcher


@pytest.mark.parametrize("name", NOTEBOOKS)
def test_an_answer_and_the_students_errors_are_as_from_the_top(
    name, from_the_top, launcher, confined
):
    expected, errors = from_the_top[name]
    exercise = Exercise("odd", "Odd", "answer", hints=[""], parameters=["x"])

    @exercise.rule()
    def same(answer, draw):
        """It returns what it does in a run from the top."""
        answer.expect([(3, expected)], why="It does not.")

    written = [("lesson", "from graders import check"), *NOTEBOOKS[name]]
    cells = [Cell(n, "code", source, "") for n, (_, source) in enumerate(written, 1)]
    starter = [cell for cell in cells if written[cell.number - 1][0] == "lesson"]
    checking = Grader("ch01", [exercise], starter, Limits(), launcher)
    checked = checking.grade(cells, 0).scorecard
    checking.get_ready()
    collected = Grader("ch01", [exercise], starter, Limits(), confined).grade_in_secret(cells, 1)

    assert checked.results[0].status == "passed", checked
    assert collected.scorecard.to_json() == checked.to_json()
    heard = {problem.cell for problem in checked.problems}
    assert set(errors) - {cell.number for cell in starter} <= heard <= set(errors)
