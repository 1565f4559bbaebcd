"""`bootcamp check` beside its peers, on each solved chapter. Run: uv run benchmarks/check.py"""

import statistics
import tempfile
import time
from pathlib import Path
from typing import Annotated

import peer_courses as courses
import typer
from peers import OURS, Command, chapters_named, compile_ours, medians

from graders.authoring.lesson import lesson_notebook
from graders.course.chapters import Chapter


def save_to_scorecard(watch: Command, notebook: Path, rounds: int) -> float:
    times = []
    with watch.start() as watcher:
        scorecards = (line for line in watcher.stdout if line.startswith("{"))
        next(scorecards)
        for _ in range(rounds):
            time.sleep(0.3)
            start = time.perf_counter()
            notebook.write_bytes(notebook.read_bytes() + b"\n")
            next(scorecards)
            times.append(time.perf_counter() - start)
        watcher.terminate()
    return statistics.median(times)


def row(folder: Path, chapter: Chapter, rounds: int, more: bool) -> list[str]:
    solved = lesson_notebook(chapter, solved=True)
    notebook = courses.save(courses.for_nbgrader(solved), folder / "work.ipynb")
    ours = ["bootcamp", "check", chapter.id, "--notebook", notebook]
    commands = {
        "forked": (OURS, ours),
        "spawned": (OURS, ["env", "BOOTCAMP_KERNEL=spawn", *ours]),
        "jupyter": (courses.nbclient_programs(), ["jupyter", "execute", notebook]),
    }
    if more:
        courses.otter_tests(folder)
        commands["nbgrader"] = courses.nbgrader_programs(), ["nbgrader", "validate", notebook]
        commands["otter"] = courses.otter_programs(), ["otter", "check", notebook]
    times = medians({name: Command(*how, folder) for name, how in commands.items()}, rounds)
    watch = Command(OURS, [*ours, "--watch", "--json"], folder)
    own = [times.pop("forked"), times.pop("spawned"), save_to_scorecard(watch, notebook, rounds)]
    peers = [f"{seconds:.2f} ({own[0] / seconds:.0%})" for seconds in times.values()]
    return [chapter.id, *(f"{seconds:.2f}" for seconds in own), *peers]


def main(
    chapters: Annotated[list[str] | None, typer.Argument(help="By default, all.")] = None,
    rounds: Annotated[int, typer.Option(help="Timed rounds, after one that is dropped.")] = 3,
    more: Annotated[bool, typer.Option(help="Add nbgrader validate and otter check.")] = False,
) -> None:
    compile_ours()
    heads = ["Chapter", "`check`", "spawned", "`--watch`, from a save", "`jupyter execute`"]
    heads += ["`nbgrader validate`", "`otter check`"] * more
    print(f"| {' | '.join(heads)} |\n{'|---' * len(heads)}|")
    for chapter in chapters_named(chapters):
        with tempfile.TemporaryDirectory() as scratch:
            print(f"| {' | '.join(row(Path(scratch), chapter, rounds, more))} |", flush=True)
    print("\nMedian seconds. In brackets, the share of that time which `check` takes.")


if __name__ == "__main__":
    typer.run(main)
