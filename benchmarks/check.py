"""`bootcamp check ch09` beside its peers, on one notebook. Run: uv run benchmarks/check.py"""

import statistics
import tempfile
import time
from pathlib import Path

import peer_courses as courses
from peers import CHECKOUT, OURS, Command, compile_ours, medians

from graders.authoring.lesson import lesson_notebook
from graders.course.chapters import find_course

ROUNDS = 7


def save_to_scorecard(watch: Command, notebook: Path) -> float:
    times = []
    with watch.start() as watcher:
        scorecards = (line for line in watcher.stdout if line.startswith("{"))
        next(scorecards)
        for _ in range(ROUNDS):
            time.sleep(1)
            start = time.perf_counter()
            notebook.write_bytes(notebook.read_bytes() + b"\n")
            next(scorecards)
            times.append(time.perf_counter() - start)
        watcher.terminate()
    return statistics.median(times)


def main(folder: Path) -> None:
    compile_ours()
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
    watching = save_to_scorecard(Command(OURS, [*ours, "--watch", "--json"], folder), notebook)
    print("| Command | Seconds | `check` takes | `--watch` takes |\n|---|---|---|---|")
    for name, seconds in {"save to scorecard, with --watch": watching, **times}.items():
        shares = f"{times['bootcamp check'] / seconds:.0%} | {watching / seconds:.0%}"
        print(f"| {name} | {seconds:.2f} | {shares} |")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
