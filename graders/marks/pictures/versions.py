"""The different texts that one student has handed in for a written question."""

from dataclasses import dataclass

from graders.gradebook.records import Attempt
from graders.gradebook.store import Gradebook
from graders.marks.pictures.attempts import in_order
from graders.marks.records import Mark, Working
from graders.marks.written import Question, WrittenAnswers, answer_text


@dataclass(slots=True)
class Version:
    """One text, with the points and the comment that were given for it.

    `counts` means that the mark is based on this text. `holds` means that the mark is held until
    this text has points. A version with neither, that is not the `newest`, is a draft and needs no
    marking.
    """

    attempt: Attempt
    text: str
    worth: float
    points: float | None
    comment: str
    counts: bool = False
    holds: bool = False
    newest: bool = False

    @property
    def is_marked(self) -> bool:
        """Whether it has points. For a question that is worth nothing, a comment is enough."""
        return self.points is not None or bool(self.comment and not (self.worth or self.holds))

    @property
    def is_expected(self) -> bool:
        """Whether its question is one to mark: it is worth points, or this text was marked."""
        return bool(self.worth) or self.is_marked

    @property
    def is_draft(self) -> bool:
        return not (self.counts or self.holds or self.newest or self.comment or self.is_marked)


def versions(
    book: Gradebook, answers: WrittenAnswers, mark: Mark, question: Question
) -> list[Version]:
    """A student's texts for a question, newest first.

    A blank is left out if the student wrote something in another attempt.
    """
    if not (best := mark.best):
        return []
    counted = next((w.attempt for w in best.written if w.question == question.id), best.attempt)
    held = [h.attempt.id for h in mark.holds if (h.kind, h.about) == ("unmarked", question.id)]
    found: dict[tuple[str, ...], Version] = {}
    for working in reversed(in_order(mark)):
        ownership, attempt = working.ownership, working.attempt
        is_theirs = working is best or not (ownership.kind or ownership.set_aside)
        if not is_theirs or not _is_read(working, question):
            continue
        text = answer_text(book, attempt, question)
        if (words := tuple(text.split())) not in found:
            given = answers.marked(attempt, question.id, mark.attempts, (), mark.history)[0]
            found[words] = Version(attempt, text, given.worth, given.points, given.comment)
        found[words].counts |= attempt.id == counted.id
        found[words].holds |= attempt.id in held
    written = [one for words, one in found.items() if words or one.holds or one.is_marked]
    for newest in (kept := written or list(found.values()))[:1]:
        newest.newest = True
    return kept


def _is_read(working: Working, question: Question) -> bool:
    """Whether the attempt's text for this question is known.

    Text inside an exercise's answer is unknown until that has run, and must not be taken for a
    blank.
    """
    results = working.outline.results if working.outline else ()
    return question.prompt is not None or any(
        result.id == question.id and result.status != "grader_error" for result in results
    )
