"""The instructor's commands on a large made-up class. Run: uv run benchmarks/reports.py

The notebooks have no saved outputs, which none of these commands reads. `--kilobytes 270` adds as
much as a solved lesson has, and needs 10 GB of disk for 3,000 students.
"""

import os
import tempfile
from pathlib import Path
from typing import Annotated

import typer
from large_class import Material, student_name, write_term
from peers import OURS, Command, chapters_named, compile_ours

CHAPTERS = 9

_EXPORT = ["export", "--output", "marks", "--format"]
_CASE = [student_name(1), "ch09"]
COMMANDS = {
    "roster": ["roster", "moodle.csv"],
    "mark": ["mark", *_CASE, "--score", "1", "--reason", "An appeal."],
    "extend": ["extend", *_CASE, "--until", "2025-03-26 17:00"],
    "export --format csv": [*_EXPORT, "csv"],
    "export --format json": [*_EXPORT, "json"],
    "export --format canvas": [*_EXPORT, "canvas", "--roster", "canvas.csv"],
    "export --format moodle": [*_EXPORT, "moodle", "--roster", "moodle.csv"],
    "report": ["report"],
    "report --only class": ["report", "--only", "class"],
    "report --only students": ["report", "--only", "students"],
}


def measure(folder: Path, arguments: list[str]) -> str:
    """Seconds on the clock, then of CPU time in all of the command's processes."""
    before = os.times()
    seconds = Command(OURS, ["bootcamp", *arguments], folder).seconds()
    cpu = sum(os.times()[2:4]) - sum(before[2:4])
    return f"{seconds:.1f} ({cpu:.1f})"


def column(materials: list[Material], students: int, keep: Path | None) -> list[str]:
    with tempfile.TemporaryDirectory() as scratch:
        folder = (keep or Path(scratch)).resolve() / str(students)
        if not folder.exists():
            write_term(folder, materials, students)
        return [measure(folder, arguments) for arguments in COMMANDS.values()]


def main(
    students: Annotated[list[int], typer.Option(help="A class size.")] = [300, 3000],  # noqa: B006
    kilobytes: Annotated[int, typer.Option(help="Saved outputs in each notebook.")] = 0,
    keep: Annotated[Path | None, typer.Option(help="Keep gradebooks and reports here.")] = None,
) -> None:
    compile_ours()
    materials = [Material(chapter, kilobytes) for chapter in chapters_named(None)[:CHAPTERS]]
    columns = [column(materials, count, keep) for count in students]
    print("Seconds, with CPU seconds in brackets.\n")
    print(f"| Command | {' | '.join(f'{count:,} students' for count in students)} |")
    print("|---" * (len(students) + 1) + "|")
    for name, *cells in zip(COMMANDS, *columns, strict=True):
        print(f"| `{name}` | {' | '.join(cells)} |")


if __name__ == "__main__":
    typer.run(main)
