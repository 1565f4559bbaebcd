"""Written answers: Markdown cells marked `written`, and the text inside some exercises' answers."""

from dataclasses import dataclass

from graders.course.chapters import Chapter
from graders.course.notebooks import read_notebook
from graders.gradebook.attempts import Attempt, read_edits, read_scorecard
from graders.gradebook.store import Gradebook
from graders.handins.edits import edits_of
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
    found += [Question(c.id, c.source.strip()) for c in edits_of(starter, None) if c.role]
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
    heading = question.prompt.partition("\n")[0]
    # Some editors renumber cells and drop their metadata, which leaves only the prompt to go by.
    texts = (
        cell.source.strip()
        for cell in read_edits(book, attempt)
        if question.id in (cell.id, cell.role, f"{chapter.id}-{cell.role}")
        or (heading and cell.source.lstrip().startswith(heading))
    )
    return "\n\n".join(text for text in texts if text.split() != question.prompt.split())
