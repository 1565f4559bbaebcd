"""A term's gradebook for a large made-up class, with the course folder and the LMS's files.

The notebooks go straight into the gradebook without being run. Each answer is a specimen, with its
real verdicts, below a helper of random lines. Each written cell has a few random sentences.
Nearly a third of the work is late, and a tenth is handed in twice. The class hands in through
Moodle, whose numbers change with each chapter: the slowest case.
"""

import json
import random
import shutil
from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path

from peers import CHECKOUT

from graders.authoring.lesson import notebook_bytes
from graders.authoring.specimens import read_specimens
from graders.course.chapters import Chapter, find_course
from graders.gradebook import intake, queries, store
from graders.gradebook.grading import present_rules
from graders.handins.contents import Edit
from graders.handins.finding import HandIn
from graders.handins.names import Sender
from graders.handins.receipt import Receipt
from graders.rules import Exercise
from graders.rules.exercise import PUBLIC_SEED
from graders.rules.judge import judge, result_of
from graders.rules.local import LocalSource
from graders.scorecard.records import Result, Scorecard

COURSE = find_course(CHECKOUT)
CHANCE_OF_COPYING = 0.002
CHANCE_OF_A_SECOND_ATTEMPT = 0.1

Sheet = list[tuple[str, Result]]

_DEADLINES = '[tool.bootcamp.deadlines]\ntimezone = "Europe/London"\npercent_per_day = 10'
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
        self._prompts = {
            cell["id"]: "".join(cell["source"])
            for cell in document["cells"]
            if "written" in cell["metadata"].get("bootcamp", {})
        }
        code = [cell for cell in document["cells"] if cell["cell_type"] == "code"]
        lines = [_OUTPUT_LINE + "\n"] * (kilobytes * 1000 // len(code) // len(_OUTPUT_LINE))
        for cell in code:
            cell["outputs"] = [{"output_type": "display_data", "data": {"text/html": lines}}]
            cell["source"] = f"<{cell['id']}>" if cell["id"] in self._choices else cell["source"]
        self._template = notebook_bytes(document)

    def answers(self, draw: random.Random, skill: float) -> Sheet:
        return [self._answer(exercise, draw, skill) for exercise in self._exercises]

    def handin(self, sender: Sender, work: str, sheet: Sheet, draw: random.Random) -> HandIn:
        edits = tuple(
            Edit(number, "code", f"# By {sender.name}\n{source}", result.id)
            for number, (source, result) in enumerate(sheet, 1)
        )
        content = self._template
        for edit in edits:
            lines = json.dumps(edit.source.splitlines(keepends=True))
            content = content.replace(f'"<{edit.id}>"'.encode(), lines.encode())
        edits += tuple(
            Edit(0, "markdown", f"{prompt} {' '.join(draw.choices(_KEYS, k=50))}.", name)
            for name, prompt in self._prompts.items()
        )
        receipt = Receipt("student", datetime(2025, 3, draw.randint(14, 23), tzinfo=UTC))
        chapter = self.chapter.id
        return HandIn(sender, "work.ipynb", chapter, content, work, receipt=receipt, edits=edits)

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


def write_term(folder: Path, materials: Sequence[Material], students: int) -> None:
    """`bootcamp` runs in `folder`, which also holds `canvas.csv` and `moodle.csv`."""
    draw = random.Random(0)
    skills = [draw.betavariate(6, 2) for _ in range(students)]
    with store.writing(folder / store.USUAL_PATH, create=True) as book:
        for week, material in enumerate(materials):
            sheets: list[Sheet] = []
            for skill in skills:
                copies = sheets and draw.random() < CHANCE_OF_COPYING
                sheets.append(draw.choice(sheets) if copies else material.answers(draw, skill))
            senders = [
                Sender(student_name(n), "moodle", str(week * students + n)) for n in range(students)
            ]
            for n, skill in enumerate(skills):
                if draw.random() < CHANCE_OF_A_SECOND_ATTEMPT:
                    senders.append(senders[n])
                    sheets.append([*sheets[n][:-2], *material.answers(draw, skill)[-2:]])
            _store(book, material, senders, sheets, draw)
    shutil.copytree(CHECKOUT / "sessions", folder / "sessions")
    _write_texts(folder, [material.chapter.id for material in materials], range(students))


def student_name(number: int) -> str:
    return f"Student No{number}"


def _store(
    book: store.Gradebook,
    material: Material,
    senders: Sequence[Sender],
    sheets: Sequence[Sheet],
    draw: random.Random,
) -> None:
    chapter = material.chapter.id
    handins = (material.handin(senders[n], str(n), sheet, draw) for n, sheet in enumerate(sheets))
    intake.record(book, f"{chapter}.zip", handins)
    graded = (
        (work, Scorecard(chapter, tuple(result for _, result in sheets[int(work.digest)])))
        for work in queries.outstanding(book, present_rules(COURSE, [chapter]))
    )
    queries.save_grades(book, graded, fill=True)


def _write_texts(folder: Path, chapters: Sequence[str], students: range) -> None:
    titles = ",".join(f"{chapter} ({n})" for n, chapter in enumerate(chapters))
    texts = {
        "pyproject.toml": [_DEADLINES, *(f"{chapter} = 2025-03-20" for chapter in chapters)],
        "canvas.csv": [
            f"Student,ID,SIS Login ID,Section,{titles}",
            "    Points Possible,,," + ",10.00" * len(chapters),
            *(f'"No{n}, Student",{n + 1},s{n},A' + "," * len(chapters) for n in students),
        ],
        "moodle.csv": [
            "Identifier,Full name,Grade,Maximum Grade",
            *(f"Participant {n},{student_name(n)},,100.00" for n in students),
        ],
    }
    for name, lines in texts.items():
        (folder / name).write_text("\n".join(lines), encoding="utf-8")
