"""`bootcamp check ch09` beside its peers, on one notebook. Run: uv run benchmarks/check.py"""

import tempfile
from pathlib import Path

import peer_courses as courses
from peers import CHECKOUT, OURS, Command, medians

from graders.authoring.lesson import lesson_notebook
from graders.course.chapters import find_course

ROUNDS = 9


def main(folder: Path) -> None:
    solved = lesson_notebook(find_course(CHECKOUT).chapter("ch09"), solved=True)
    notebook = courses.save(courses.for_nbgrader(solved), folder / "ch09.ipynb")
    courses.otter_tests(folder)
    ours = ["bootcamp", "check", "ch09", "--notebook", notebook]
    commands = {
        "bootcamp check": (OURS, ours),
        "bootcamp check, spawned": (OURS, ["env", "BOOTCAMP_KERNEL=spawn", *ours]),
        "nbgrader validate": (courses.nbgrader_programs(), ["nbgrader", "validate", notebook]),
        "otter check": (courses.otter_programs(), ["otter", "check", notebook]),
        "jupyter execute": (courses.nbclient_programs(), ["jupyter", "execute", notebook]),
    }
    times = medians({name: Command(*how, folder) for name, how in commands.items()}, ROUNDS)
    print("| Command | Seconds | `bootcamp check` takes |\n|---|---|---|")
    for name, seconds in times.items():
        print(f"| `{name}` | {seconds:.2f} | {times['bootcamp check'] / seconds:.0%} |")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
