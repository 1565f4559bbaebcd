"""`bootcamp collect` beside its peers, on every chapter. Run: uv run benchmarks/collect.py

The peers take seconds for each hand-in, so by default they grade a sample of the class. Their
start-up is measured apart and counted once, and the rest is scaled to the whole class.
"""

import sqlite3
import statistics
import tempfile
import time
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import peer_courses as courses
import psutil
import typer
from hand_ins import Notebook, answers_alone, hand_ins
from peers import OURS, Command, chapters_named, compile_ours

from graders.authoring.lesson import lesson_notebook
from graders.course.chapters import Chapter

Class = list[tuple[str, Notebook]]

_NBCLIENT = """\
import sys, nbclient, nbformat
for path in sys.argv[1:]:
    nbclient.execute(nbformat.read(path, 4), allow_errors=True)
"""


@dataclass(frozen=True)
class Collected:
    """`megabytes` is the peak of all the processes together, with shared pages counted once."""

    seconds: float
    megabytes: float


def ours(folder: Path, chapter: Chapter, notebooks: Iterable[tuple[str, Notebook]]) -> Collected:
    """From an empty gradebook, confined, with default settings."""
    for name, notebook in notebooks:
        courses.save(notebook, folder / "class" / name / f"{chapter.id}.ipynb")
    command, peak = Command(OURS, ["bootcamp", "collect", "class"], folder), 0.0
    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(command.seconds)
        while wait([running], timeout=0.4).not_done:
            peak = max(peak, _megabytes())
    return Collected(running.result(), peak)


def nbgrader(folder: Path, chapter: Chapter, sample: Class, count: int, lanes: int = 1) -> float:
    """Seconds for `count` hand-ins. Its start-up is a second run, with nothing left to grade."""
    solved, programs = lesson_notebook(chapter, solved=True), courses.nbgrader_programs()
    commands = [
        courses.nbgrader_course(programs, folder / str(n), solved, dict(sample[n::lanes]))
        for n in range(lanes)
    ]
    seconds = _side_by_side(commands)
    assert sum(map(_graded_by_nbgrader, folder.glob("*/gradebook.db"))) == len(sample)
    return _scaled(seconds, _side_by_side(commands), len(sample), count)


def nbclient(folder: Path, sample: Class, count: int) -> float:
    """Seconds for `count` hand-ins, split between two processes that share nothing."""
    paths = [courses.save(notebook, folder / f"{name}.ipynb") for name, notebook in sample]
    programs, program = courses.nbclient_programs(), ["python", "-c", _NBCLIENT]
    start_up = _side_by_side([Command(programs, program, folder)] * 2)
    seconds = _side_by_side([Command(programs, [*program, *paths[n::2]], folder) for n in (0, 1)])
    return _scaled(seconds, start_up, len(sample), count)


def otter(folder: Path, sample: Class, count: int) -> float:
    """Seconds for `count` hand-ins. It starts afresh for each."""
    programs = courses.otter_programs()
    courses.otter_tests(folder)
    Command(programs, ["otter", "generate"], folder).run()
    paths = [courses.save(notebook, folder / f"{name}.ipynb") for name, notebook in sample]
    runs = [Command(programs, ["otter", "run", "-a", "autograder.zip", p], folder) for p in paths]
    return statistics.mean(run.seconds() for run in runs) * count


def _side_by_side(commands: list[Command]) -> float:
    """Their mean time, since over a whole class the lanes would finish together."""
    with ThreadPoolExecutor(len(commands)) as pool:
        return statistics.mean(pool.map(Command.seconds, commands))


def _scaled(seconds: float, start_up: float, sample: int, count: int) -> float:
    return start_up + (seconds - start_up) * count / sample


def _megabytes() -> float:
    total = 0
    for process in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            total += process.memory_full_info().pss
    return total / 2**20


def _graded_by_nbgrader(gradebook: Path) -> int:
    with closing(sqlite3.connect(gradebook)) as database:
        return int(database.execute("select count(*) from submitted_notebook").fetchone()[0])


def _row(folder: Path, chapter: Chapter, count: int, sample: int, more: bool) -> list[str]:
    everyone = list(hand_ins(chapter, count))
    collected = ours(folder / "ours", chapter, everyone)
    floor = ours(folder / "floor", chapter, answers_alone(chapter, count))
    row = [chapter.id, f"{collected.seconds:.1f}", f"{collected.seconds / count * 1000:.0f}"]
    row += [f"{floor.seconds / count * 1000:.0f}", f"{collected.megabytes:.0f}"]
    if not sample:
        return row
    few = everyone[:sample]
    peers = [nbgrader(folder / "nbgrader", chapter, few, count), nbclient(folder, few, count)]
    if more:
        peers += [nbgrader(folder / "two", chapter, few, count, 2), otter(folder / "o", few, count)]
    return row + [f"{each:.0f} ({each / collected.seconds:.0f}×)" for each in peers]


def main(
    chapters: Annotated[list[str] | None, typer.Argument(help="By default, all.")] = None,
    count: Annotated[int, typer.Option(help="Hand-ins in the class.")] = 200,
    sample: Annotated[int, typer.Option(help="How many each peer grades: 200 for all, or 0.")] = 6,
    more: Annotated[bool, typer.Option(help="Add nbgrader on two processes, and otter.")] = False,
) -> None:
    began, sample = time.perf_counter(), min(sample, count)
    compile_ours()
    heads = ["Chapter", "`collect`, s", "Each, ms", "Floor, ms", "Peak MB"]
    heads += ["nbgrader, s", "nbclient on two processes, s"] * bool(sample)
    heads += ["nbgrader on two processes, s", "otter, s"] * bool(sample and more)
    print(f"| {' | '.join(heads)} |\n{'|---' * len(heads)}|")
    for chapter in chapters_named(chapters):
        with tempfile.TemporaryDirectory() as scratch:
            row = _row(Path(scratch), chapter, count, sample, more)
        print(f"| {' | '.join(row)} |", flush=True)
    minutes = (time.perf_counter() - began) / 60
    print(f"\n{count} hand-ins, of which each peer graded {sample}. This took {minutes:.0f} min.")


if __name__ == "__main__":
    typer.run(main)
