"""`bootcamp export` in each format, on a large made-up class. Run: uv run benchmarks/exports.py

The scorecards are made up too, and go straight into the gradebook. Nearly a third of the work is
late. The class hands in through Moodle, whose numbers change with each chapter: the slowest case.
"""

import os
import random
import subprocess
import sys
import tempfile
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated

import typer

from graders.gradebook import grades, intake, store
from graders.handins.finding import HandIn
from graders.handins.names import Sender
from graders.handins.receipt import Receipt
from graders.scorecard.records import Result, Scorecard, Verdict

CHAPTERS = [f"ch{number:02}" for number in range(7, 16)]
BROKEN = Verdict("rule", "A promise.", "broken", (("given", "3" * 80), ("got", "4" * 80)), "y" * 80)
SETTINGS = '[tool.bootcamp.deadlines]\ntimezone = "Europe/London"\npercent_per_day = 10\n'


def write_gradebook(folder: Path, students: range) -> None:
    draw = random.Random(0)
    with store.writing(folder / store.USUAL_PATH, create=True) as book:
        for week, chapter in enumerate(CHAPTERS):
            handins = (_handin(draw, chapter, n, week * len(students) + n) for n in students)
            intake.record(book, f"{chapter}.zip", handins)
        works = grades.outstanding(book, dict.fromkeys(CHAPTERS, "rules"))
        grades.save(book, ((work, _card(draw, work.chapter)) for work in works), fill=True)


def write_texts(folder: Path, students: range) -> None:
    titles = ",".join(f"{chapter} ({n})" for n, chapter in enumerate(CHAPTERS))
    texts = {
        "pyproject.toml": [SETTINGS, *(f"{chapter} = 2025-03-20" for chapter in CHAPTERS)],
        "canvas.csv": [
            f"Student,ID,SIS Login ID,Section,{titles}",
            "    Points Possible,,," + ",10.00" * len(CHAPTERS),
            *(f'"No{n}, Student",{n},s{n},A' + "," * len(CHAPTERS) for n in students),
        ],
        "moodle.csv": [
            "Identifier,Full name,Grade,Maximum Grade",
            *(f"Participant {n},Student No{n},,100.00" for n in students),
        ],
    }
    for name, lines in texts.items():
        (folder / name).write_text("\n".join(lines), encoding="utf-8")


def measure(folder: Path, form: str) -> str:
    roster = "canvas.csv" if form == "canvas" else "moodle.csv"
    options = ["--format", form, "--roster", roster, "--output", "marks"]
    before = os.times()
    command = [sys.executable, "-m", "bootcamp", "export", *options]
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    after = os.times()
    return f"{after.elapsed - before.elapsed:.1f} ({sum(after[2:4]) - sum(before[2:4]):.1f})"


def _handin(draw: random.Random, chapter: str, student: int, participant: int) -> HandIn:
    sender, work = Sender(f"Student No{student}", "moodle", str(participant)), str(participant)
    receipt = Receipt("student", datetime(2025, 3, draw.randint(14, 23), tzinfo=UTC), 1)
    return HandIn(sender, "notebook.ipynb", chapter, work.encode(), work, receipt=receipt)


def _card(draw: random.Random, chapter: str) -> Scorecard:
    statuses = draw.choices(["passed", "failed", "not_attempted"], [2, 1, 1], k=5)
    results = (
        Result(f"{chapter}-e{n}", "Title", status, n <= 3, (BROKEN,) * (status == "failed"))
        for n, status in enumerate(statuses, 1)
    )
    return Scorecard(chapter, tuple(results))


def main(
    students: Annotated[list[int], typer.Option(help="A class size.")] = [750, 3000],  # noqa: B006
) -> None:
    forms = ["csv", "json", "canvas", "moodle"]
    print("Seconds, with CPU seconds in brackets.\n")
    print(f"| Students | {' | '.join(forms)} |\n|{'---|' * (len(forms) + 1)}")
    for count in students:
        with tempfile.TemporaryDirectory() as scratch:
            write_gradebook(folder := Path(scratch), range(1, count + 1))
            write_texts(folder, range(1, count + 1))
            print(f"| {count:,} | {' | '.join(measure(folder, f) for f in forms)} |", flush=True)


if __name__ == "__main__":
    typer.run(main)
