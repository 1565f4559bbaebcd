"""A class's written answers side by side in a notebook, each with its points and its comment."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from markupsafe import Markup

from bootcamp.errors import InputError
from bootcamp.text import printable
from graders.course.chapters import Course, find_course
from graders.gradebook import queries, store
from graders.gradebook.records import Attempt, Decision
from graders.marks.decisions import StudentChapter
from graders.marks.final import read_marks
from graders.marks.records import Mark
from graders.marks.upgrade import upgrade
from graders.marks.written import Marked, Question, WrittenAnswers, answer_text, questions
from graders.scorecard.text import points, status_words

PAGE = 12

_GRID = {"grid_template_columns": "repeat(auto-fill, minmax(270px, 1fr))", "grid_gap": "8px"}
_CARD = {"border": "1px solid var(--jp-border-color1, #bbb)", "padding": "6px 8px"}
# The two classes stop MathJax from reading a pair of dollar signs as a formula.
_TEXT = Markup(
    '<div class="tex2jax_ignore mathjax_ignore" style="line-height:1.4;white-space:pre-wrap;'
    'overflow-wrap:anywhere;max-height:20em;overflow-y:auto">{}</div>'
)
_UNSAVED = Markup("<b>✗ Not saved:</b> {}: “{}”. {}")
_ASIDE = Markup('<span style="opacity:.7">{}</span>')


def mark_written(chapter: str, gradebook: str | Path = store.USUAL_PATH) -> Any:
    """A widget. Each box saves to the gradebook as you leave it."""
    return _Board(find_course(), chapter, Path(gradebook).resolve()).box


class _Board:
    def __init__(self, course: Course, chapter: str, gradebook: Path) -> None:
        import ipywidgets as ui

        self._course, self._chapter, self._gradebook = course, course.chapter(chapter), gradebook
        if not (asked := questions(self._chapter)):
            raise InputError(f"{self._chapter.id} has no written answers.")
        if said := upgrade(gradebook, course):
            print(said)
        with store.reading(gradebook) as book:
            marks = read_marks(book, course)
        self._marks = [mark for mark in marks if mark.chapter == self._chapter.id and mark.attempts]
        self._first = 0
        self._question = ui.Dropdown(options=asked, description="Question")
        self._question.observe(lambda _: self._show(0), "value")
        self._back, self._on = ui.Button(description="Previous"), ui.Button(description="Next")
        self._back.on_click(lambda _: self._show(self._first - PAGE))
        self._on.on_click(lambda _: self._show(self._first + PAGE))
        self._place, self._cards = ui.Label(), ui.GridBox(layout=_GRID)
        bar = ui.HBox([self._question, self._back, self._on, self._place])
        self._unsaved: dict[str, Markup] = {}
        self._warning = ui.HTML()
        self.box = ui.VBox([bar, self._warning, self._cards])
        self._show(0)

    def _show(self, first: int) -> None:
        count = len(self._marks)
        self._first, last = max(0, first), min(first + PAGE, count)
        self._back.disabled, self._on.disabled = first <= 0, last >= count
        self._place.value = f"{first + 1}–{last} of {count}" if count else "Nobody has handed in."
        question = self._question.value
        with store.reading(self._gradebook) as book:
            answers, cards = WrittenAnswers(book, self._course), []
            for number, mark in enumerate(self._marks[first:last], first):
                attempt = mark.attempt_to_mark(question.id) or mark.attempts[0]
                answer = answers.marked(
                    attempt, question.id, mark.attempts, mark.attempts, mark.history
                )[0]
                cards.append(
                    self._card(
                        number, question, answer, answer_text(book, answer.attempt, question)
                    )
                )
        self._cards.children = cards

    def _card(self, number: int, question: Question, answer: Marked, written: str) -> Any:
        import ipywidgets as ui

        mark = self._marks[number]
        case, status = StudentChapter(self._course, self._chapter, mark.person, mark), ui.HTML()
        score = ui.Text(
            "" if answer.points is None else f"{answer.points:g}", layout={"width": "9em"}
        )
        score.placeholder = f"Points of {answer.worth:g}" if answer.worth else "Points, + or -"
        comment = ui.Textarea(answer.comment, layout={"width": "auto"})
        comment.placeholder = "Comment for the student"
        for kind, box, decide in (
            ("points", score, case.points),
            ("comment", comment, case.comment),
        ):
            what, ask = (
                f"{mark.student}, {question.id} {kind}",
                partial(decide, question=question.id, attempt=answer.attempt),
            )
            box.continuous_update = False
            box.observe(partial(self._typed, number, what, ask, status), "value")
        text = ui.HTML(
            _answer_html(mark, question, answer.attempt, written), layout={"flex": "1 0 auto"}
        )
        return ui.VBox([text, comment, ui.HBox([score, status])], layout=_CARD)

    def _typed(
        self, number: int, what: str, decide: Callable[[str], Decision], status: Any, change: Any
    ) -> None:
        """A failure stays on show, with what was typed, also after the page is turned."""
        try:
            self._save(number, decide(change["new"]))
            self._unsaved.pop(what, None)
            status.value = "✓ Saved"
        except (InputError, OSError) as error:
            self._unsaved[what] = _UNSAVED.format(printable(what), change["new"], error)
            status.value = "<b>✗ Not saved: see above</b>"
        self._warning.value = _TEXT.format(Markup("\n").join(self._unsaved.values()))

    def _save(self, number: int, decision: Decision) -> None:
        with store.writing(self._gradebook) as book:
            queries.add_decisions(book, [decision])
        mark = self._marks[number]
        self._marks[number] = replace(mark, history=(*mark.history, decision))


def _answer_html(mark: Mark, question: Question, attempt: Attempt, written: str) -> Markup:
    results = mark.outline.results if mark.outline else ()
    notes = [points(mark.raw_score, mark.outline.max_score)] if mark.outline else []
    notes += [status_words(result) for result in results if result.id == question.id]
    if written and attempt is not mark.counted:
        notes.append("from another attempt")
    if mark.override is not None:
        notes.append("overridden, so points change nothing")
    heading = Markup("<b>{}</b> {}\n").format(
        printable(mark.student), _ASIDE.format(", ".join(notes))
    )
    lines = (printable(line) for line in written.expandtabs().splitlines() if line.strip())
    return _TEXT.format(
        heading + (Markup("\n").join(map(_bold, lines)) or _ASIDE.format("Nothing written."))
    )


def _bold(line: str) -> Markup:
    """The prompts are bold. No other Markdown is drawn, as it could hold links and pictures."""
    if found := re.match(r"\*\*([^*]+)\*\*(.*)", line):
        return Markup("<b>{}</b>{}").format(*found.groups())
    return Markup.escape(line)
