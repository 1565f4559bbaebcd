"""Written answers: Markdown cells marked `written`, and the text inside some exercises' answers."""

from collections.abc import Iterator
from dataclasses import dataclass

from graders.course.chapters import Chapter
from graders.course.notebooks import Cell, Notebook, parse_notebook, raw_cells, read_notebook
from graders.gradebook.attempts import Attempt, file_content, read_scorecard
from graders.gradebook.store import Gradebook
from graders.handins.receipt import kit_metadata
from graders.marks.records import Mark


@dataclass(frozen=True, slots=True)
class Question:
    """`prompt` is the starter's text of a cell, and None for an exercise."""

    id: str
    prompt: str | None = None


@dataclass(frozen=True, slots=True)
class WrittenAnswer:
    """`text` is empty when the student wrote nothing, and then there is no `attempt` either."""

    text: str = ""
    attempt: Attempt | None = None


def questions(chapter: Chapter) -> dict[str, Question]:
    starter = read_notebook(chapter.starter, chapter.settings.limits)
    found = [Question(exercise.id) for exercise in chapter.exercises() if exercise.written]
    found += [Question(cell.id, cell.source.strip()) for cell, role in _roles(starter) if role]
    return {question.id: question for question in found}


def written_answer(
    book: Gradebook, chapter: Chapter, mark: Mark, question: Question
) -> WrittenAnswer:
    """From the attempt that counts or, if it is blank there, from the newest that has one."""
    for attempt in sorted(mark.attempts, key=lambda one: (one is not mark.counted, -one.id)):
        if not attempt.cause and (text := _text(book, chapter, attempt, question)):
            return WrittenAnswer(text, attempt)
    return WrittenAnswer()


def _text(book: Gradebook, chapter: Chapter, attempt: Attempt, question: Question) -> str:
    if question.prompt is None:
        card = read_scorecard(book, attempt, {})
        return "".join(r.written for r in card.results if r.id == question.id) if card else ""
    notebook = parse_notebook(file_content(book, attempt.file), chapter.settings.limits)
    heading = question.prompt.partition("\n")[0]
    # Some editors renumber cells and drop their metadata, which leaves only the prompt to go by.
    texts = (
        cell.source.strip()
        for cell, role in _roles(notebook)
        if question.id in (cell.id, role, f"{chapter.id}-{role}")
        or (heading and cell.source.lstrip().startswith(heading))
    )
    return "\n\n".join(text for text in texts if text.split() != question.prompt.split())


def _roles(notebook: Notebook) -> Iterator[tuple[Cell, object]]:
    for cell, raw in zip(notebook.cells, raw_cells(notebook.document), strict=True):
        yield cell, kit_metadata(raw).get("written")
