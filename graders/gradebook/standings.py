"""Where each student stands in each chapter: their attempts, and the one that counts."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from graders.gradebook.attempts import Attempt, read_attempts
from graders.gradebook.flags import Flag, flags_of
from graders.gradebook.store import Gradebook
from graders.handins.names import Sender, folded


@dataclass(frozen=True, slots=True)
class Standing:
    """`student` is the sender's name, with their LMS id where another student has the same."""

    student: str
    sender: Sender
    chapter: str | None
    attempts: tuple[Attempt, ...]
    counted: Attempt

    @property
    def score(self) -> float | None:
        return self.counted.score

    @property
    def max_score(self) -> float | None:
        return self.counted.outline.max_score if self.counted.outline else None

    @property
    def flags(self) -> list[Flag]:
        return flags_of(self.attempts, self.counted, ())


def read_standings(book: Gradebook, weights: Mapping[str, float]) -> list[Standing]:
    """One for each student and chapter, in that order."""
    groups: defaultdict[tuple[Sender, str | None], list[Attempt]] = defaultdict(list)
    for attempt in read_attempts(book, weights):
        groups[attempt.sender, attempt.chapter].append(attempt)
    labels = _labels(groups)
    standings = [
        Standing(labels[sender], sender, chapter, tuple(attempts), best(attempts))
        for (sender, chapter), attempts in groups.items()
    ]
    return sorted(standings, key=lambda one: (folded(one.student), one.chapter or "~"))


def best(attempts: Sequence[Attempt]) -> Attempt:
    """The attempt that counts. One without a score yet leaves the mark open, if it could rise."""
    if len(attempts) == 1:
        return attempts[0]
    top = max(attempts, key=_merit)
    open_ = [attempt for attempt in attempts if attempt.score is None and not attempt.cause]
    return open_[-1] if open_ and not (top.outline and top.outline.passed) else top


def _merit(attempt: Attempt) -> tuple[float, ...]:
    """Between equal scores: readable, then on time, then more homework, then the newest."""
    results = attempt.outline.results if attempt.outline else ()
    passes = sum(result.status == "passed" for result in results)
    score = -1 if attempt.score is None else attempt.score
    return score, not attempt.cause, not attempt.late, passes, not attempt.untouched, attempt.id


def _labels(handed_in: Iterable[tuple[Sender, str | None]]) -> dict[Sender, str]:
    chapters: defaultdict[Sender, list[str | None]] = defaultdict(list)
    for sender, chapter in handed_in:
        chapters[sender].append(chapter)
    # Moodle numbers its students afresh for each assignment, so only a clash in one chapter
    # shows that two of its senders are two people.
    people = {(folded(s.name), s.lms, "" if s.lms == "moodle" else s.lms_id) for s in chapters}
    namesakes = Counter(name for name, *_ in people)
    rows = Counter((folded(s.name), c) for s in chapters for c in filter(None, chapters[s]))
    shared = {name for name, count in namesakes.items() if count > 1}
    shared |= {name for (name, _), count in rows.items() if count > 1}
    return {
        s: f"{s.name} ({s.lms_id})" if s.lms_id and folded(s.name) in shared else s.name
        for s in chapters
    }
