"""`bootcamp report` and `export` on a large made-up class. Run: uv run benchmarks/reports.py

The notebooks go straight into the gradebook without being run. Each answer is a specimen, with its
real verdicts, below a helper of random lines. Allow 10 GB of disk for 3,000 students.
"""

import hashlib
import json
import os
import random
import tempfile
from pathlib import Path
from typing import Annotated

import typer
from peers import CHECKOUT, OURS, Command

from graders.authoring.lesson import notebook_bytes
from graders.authoring.specimens import read_specimens
from graders.course.chapters import Chapter, find_course
from graders.gradebook import grades, intake, store
from graders.gradebook.grading import present_rules
from graders.handins.finding import HandIn
from graders.handins.names import Sender
from graders.rules import Exercise
from graders.rules.exercise import PUBLIC_SEED
from graders.rules.judge import judge, result_of
from graders.rules.local import LocalSource
from graders.scorecard.records import Result, Scorecard

COURSE = find_course(CHECKOUT)
CHANCE_OF_COPYING = 0.002

_OUTPUT_LINE = '<tr style="background:none"><td style="padding:3px 16px">✓ a value</td></tr>' * 2
_KEYS = "kind seq name score verdict tool status price label text cost error".split()
_LINES = (
    'found = [row["{0}"] for row in rows if row.get("{1}") != {n}]',
    'total = sum(row["{0}"] * {n} for row in rows) / len(rows[0]["{1}"])',
    'if rows and rows[-1]["{0}"] > {n}: rows[0]["{1}"] = None',
    'rows = sorted(rows, key=lambda row: (row["{0}"], row["{1}"]))[:{n}]',
    'seen = dict.fromkeys(rows[{n}].get("{0}", "{1}"), True)',
)


class Material:
    """One chapter's notebook as saved with its outputs, and the judged answers to put in it."""

    def __init__(self, chapter: Chapter, kilobytes: int) -> None:
        self.chapter, self._exercises = chapter, chapter.exercises()
        self._choices = {e.id: self._judged(e) for e in self._exercises}
        document = json.loads(chapter.starter.read_bytes())
        code = [cell for cell in document["cells"] if cell["cell_type"] == "code"]
        lines = [_OUTPUT_LINE + "\n"] * (kilobytes * 1000 // len(code) // len(_OUTPUT_LINE))
        for cell in code:
            cell["outputs"] = [{"output_type": "display_data", "data": {"text/html": lines}}]
            cell["source"] = f"<{cell['id']}>" if cell["id"] in self._choices else cell["source"]
        self._template = notebook_bytes(document)

    def answers(self, draw: random.Random, skill: float) -> list[tuple[str, Result]]:
        return [self._answer(exercise, draw, skill) for exercise in self._exercises]

    def notebook(self, name: str, answers: list[tuple[str, Result]]) -> bytes:
        content = self._template
        for source, result in answers:
            cell = json.dumps(f"# By {name}\n{source}".splitlines(keepends=True))
            content = content.replace(f'"<{result.id}>"'.encode(), cell.encode())
        return content

    def _judged(self, exercise: Exercise) -> list[tuple[str, Result]]:
        return [
            (one.source, judge(exercise, LocalSource(one.answer(exercise)), PUBLIC_SEED))
            for one in read_specimens(self.chapter, exercise)
        ]

    def _answer(self, exercise: Exercise, draw: random.Random, skill: float) -> tuple[str, Result]:
        if draw.random() > (skill + 0.3 if exercise.required else skill / 2):
            return "", result_of(exercise, "not_attempted")
        status = "passed" if draw.random() < skill else "failed"
        source, result = draw.choice(
            [c for c in self._choices[exercise.id] if c[1].status == status]
        )
        lines = (
            line.format(*draw.sample(_KEYS, 2), n=draw.randrange(100))
            for line in draw.choices(_LINES, k=draw.randint(3, 8))
        )
        return "\n    ".join(["def helper(rows):", *lines]) + f"\n\n\n{source}", result


def write_gradebook(path: Path, materials: list[Material], students: int) -> None:
    draw = random.Random(0)
    skills = {f"student-{n:04}": draw.betavariate(6, 2) for n in range(1, students + 1)}
    with store.writing(path, create=True) as book:
        for material in materials:
            sheets: dict[str, list[tuple[str, Result]]] = {}
            for name, skill in skills.items():
                copies = sheets and draw.random() < CHANCE_OF_COPYING
                own = material.answers(draw, skill)
                sheets[name] = draw.choice(list(sheets.values())) if copies else own
            _store(book, material, sheets)


def _store(
    book: store.Gradebook, material: Material, sheets: dict[str, list[tuple[str, Result]]]
) -> None:
    chapter = material.chapter.id
    works = {hashlib.sha256(name.encode()).hexdigest(): name for name in sheets}
    handins = (
        HandIn(Sender(name), f"{name}.ipynb", chapter, material.notebook(name, sheets[name]), work)
        for work, name in works.items()
    )
    intake.record(book, chapter, handins)
    graded = [
        (work, Scorecard(chapter, tuple(result for _, result in sheets[works[work.digest]])))
        for work in grades.outstanding(book, present_rules(COURSE, [chapter]))
    ]
    grades.save(book, graded, fill=True)


def measure(gradebook: Path, *arguments: object) -> str:
    """Seconds on the clock, then of CPU time in all of the command's processes."""
    before = os.times()
    seconds = Command(OURS, ["bootcamp", *arguments, "--gradebook", gradebook], CHECKOUT).seconds()
    after = os.times()
    cpu = sum(after[2:4]) - sum(before[2:4])
    return f"{seconds:.1f} ({cpu:.1f})"


def main(
    students: Annotated[list[int], typer.Option(help="A class size.")] = [750, 3000],  # noqa: B006
    kilobytes: Annotated[int, typer.Option(help="Saved outputs in each notebook.")] = 270,
    keep: Annotated[Path | None, typer.Option(help="Keep gradebooks and reports here.")] = None,
) -> None:
    materials = [Material(chapter, kilobytes) for chapter in COURSE.chapters()]
    print("Seconds, with CPU seconds in brackets.\n")
    print("| Students | Gradebook | Export | Class report | Its size | Students' pages |")
    print("|---|---|---|---|---|---|")
    for count in students:
        with tempfile.TemporaryDirectory() as scratch:
            folder = (keep or Path(scratch)).resolve() / str(count)
            if not (book := folder / "gradebook.sqlite").exists():
                write_gradebook(book, materials, count)
            cells = [
                f"{book.stat().st_size / 1e9:.1f} GB",
                measure(book, "export", "--output", folder / "marks.csv"),
                measure(book, "report", "--only", "class", "--output", folder),
                f"{(folder / 'class.html').stat().st_size / 1e6:.1f} MB",
                measure(book, "report", "--only", "students", "--output", folder),
            ]
            print(f"| {count:,} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    typer.run(main)
