"""A chapter laid out as nbgrader and otter expect it.

The peers run the same cells, whose `check()` calls run the same rules in their kernels.
"""

import copy
import json
from pathlib import Path
from typing import Any

from peers import Command, environment

NBGRADER, OTTER = "nbgrader==0.9.6", "otter-grader==7.0.0"

_OTTER_TEST = """\
from otter.test_files import test_case

OK_FORMAT = False
name = "q1"


@test_case(points=1)
def test_defined(check):
    assert callable(check)
"""


def for_nbgrader(notebook: dict[str, Any]) -> dict[str, Any]:
    """Answer cells become solution cells, and the cells that check them become graded ones."""
    marked = copy.deepcopy(notebook)
    for cell in marked["cells"]:
        answer = "answer" in cell["metadata"].get("bootcamp", {})
        graded = cell["cell_type"] == "code" and "".join(cell["source"]).startswith("check(")
        if answer or graded:
            cell["metadata"]["nbgrader"] = {
                "schema_version": 3,
                "grade_id": cell["id"],
                "solution": answer,
                "grade": graded,
                "locked": graded,
                "task": False,
                **({"points": 1} if graded else {}),
            }
    return marked


def save(notebook: dict[str, Any], path: Path) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(notebook), encoding="utf-8")
    return path


def nbgrader_programs() -> Path:
    return environment("nbgrader", NBGRADER, kit=True)


def otter_programs() -> Path:
    return environment("otter", OTTER, kit=True)


def nbclient_programs() -> Path:
    return environment("nbclient", "nbclient", kit=True)


def nbgrader_course(programs: Path, folder: Path, solved: Any, hand_ins: dict[str, Any]) -> Command:
    save(for_nbgrader(solved), folder / "source/work/work.ipynb")
    Command(programs, ["nbgrader", "generate_assignment", "work"], folder).run()
    for student, notebook in hand_ins.items():
        save(for_nbgrader(notebook), folder / "submitted" / student / "work/work.ipynb")
    return Command(programs, ["nbgrader", "autograde", "work"], folder)


def otter_tests(folder: Path) -> None:
    (folder / "tests").mkdir(parents=True)
    (folder / "tests/q1.py").write_text(_OTTER_TEST, encoding="utf-8")
