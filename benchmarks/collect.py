"""`bootcamp collect` beside its peers, on one generated class. Run: uv run benchmarks/collect.py"""

import json
import shutil
import sqlite3
import tempfile
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from pathlib import Path
from typing import Annotated, Any

import peer_courses as courses
import psutil
import typer
from peers import CHECKOUT, OURS, Command, compile_ours

from graders.authoring.lesson import lesson_notebook
from graders.course.chapters import find_course
from graders.gradebook.demo import generate_class, write_class

CHAPTER = find_course(CHECKOUT).chapter("ch09")
HandIns = dict[str, Any]

_NBCLIENT = """\
import sys, nbclient, nbformat
for path in sys.argv[1:]:
    nbclient.execute(nbformat.read(path, 4), allow_errors=True)
"""


def ours(folder: Path, count: int) -> Command:
    write_class(folder / "class", CHAPTER, count)
    return Command(OURS, ["bootcamp", "collect", "class"], folder)


def nbgrader(folder: Path, hand_ins: HandIns) -> list[Command]:
    solved = lesson_notebook(CHAPTER, solved=True)
    return [courses.nbgrader_course(courses.nbgrader_programs(), folder, solved, hand_ins)]


def otter(folder: Path, hand_ins: HandIns) -> list[Command]:
    programs = courses.otter_programs()
    courses.otter_tests(folder)
    Command(programs, ["otter", "generate"], folder).run()
    paths = [
        courses.save(notebook, folder / f"{name}.ipynb") for name, notebook in hand_ins.items()
    ]
    return [Command(programs, ["otter", "run", "-a", "autograder.zip", p], folder) for p in paths]


def nbclient(folder: Path, hand_ins: HandIns) -> list[Command]:
    paths = [
        courses.save(notebook, folder / f"{name}.ipynb") for name, notebook in hand_ins.items()
    ]
    return [Command(courses.nbclient_programs(), ["python", "-c", _NBCLIENT, *paths], folder)]


def peer_seconds(
    prepare: Callable[[Path, HandIns], list[Command]], folder: Path, hand_ins: HandIns, lanes: int
) -> float:
    """Wall time for the class, split evenly between processes that share nothing."""
    names = list(hand_ins)
    shares = [{name: hand_ins[name] for name in names[lane::lanes]} for lane in range(lanes)]
    work = [prepare(folder / str(lane), share) for lane, share in enumerate(shares)]
    start = time.perf_counter()
    with ThreadPoolExecutor(lanes) as pool:
        list(pool.map(lambda commands: [command.run() for command in commands], work))
    seconds = time.perf_counter() - start
    if prepare is nbgrader:
        assert sum(map(_graded_by_nbgrader, folder.glob("*/gradebook.db"))) == len(hand_ins)
    shutil.rmtree(folder)
    return seconds


def with_memory(command: Command) -> tuple[float, float]:
    """Seconds, and the peak in MB of the whole process tree, counting shared pages once."""

    def megabytes(processes: Sequence[psutil.Process]) -> float:
        with suppress(psutil.Error):
            return sum(process.memory_full_info().pss for process in processes) / 2**20
        return 0

    start, peak = time.perf_counter(), 0.0
    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(command.seconds)
        while not running.done():
            peak = max(peak, megabytes(psutil.Process().children(recursive=True)))
            time.sleep(min(2, time.perf_counter() - start))
    return running.result(), peak


def _graded_by_nbgrader(gradebook: Path) -> int:
    with closing(sqlite3.connect(gradebook)) as database:
        return int(database.execute("select count(*) from submitted_notebook").fetchone()[0])


def main(
    count: Annotated[int, typer.Option(help="Hand-ins in the class.")] = 200,
    sample: Annotated[int, typer.Option(help="How many of them each peer grades.")] = 200,
    otter_sample: Annotated[int, typer.Option(help="The same, for otter.")] = 30,
    large: Annotated[int, typer.Option(help="Hand-ins in the large class; 0 skips it.")] = 2000,
) -> None:
    def row(name: str, graded: int, seconds: float) -> None:
        each = seconds / graded
        line = f"| {name} | {graded} | {seconds:.1f} | {each:.3f} | {each * count / first:.2f} |"
        print(line, flush=True)

    compile_ours()
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        collect = ours(folder / "ours", count)
        first = collect.seconds()
        print("| Command | Hand-ins | Seconds | Each | Time against ours |\n|---|---|---|---|---|")
        row("`bootcamp collect`", count, first)
        row("the same again", count, collect.seconds())
        if large:
            seconds, peak = with_memory(ours(folder / "large", large))
            row(f"a large class (peak {peak:.0f} MB)", large, seconds)
        generated = [(name, json.loads(text)) for name, text in generate_class(CHAPTER, count)]
        # otter starts afresh for each notebook, so a sample of the class gives the same rate.
        for name, prepare, lanes, size in [
            ("`nbgrader autograde`", nbgrader, 1, sample),
            ("`nbgrader autograde`, two processes", nbgrader, 2, sample),
            ("plain nbclient, two processes", nbclient, 2, sample),
            ("`otter run`", otter, 1, otter_sample),
            ("`otter run`, two processes", otter, 2, otter_sample),
        ]:
            if hand_ins := dict(generated[:size]):
                row(name, len(hand_ins), peer_seconds(prepare, folder / "peer", hand_ins, lanes))


if __name__ == "__main__":
    typer.run(main)
