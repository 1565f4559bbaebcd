"""How late each of a student's attempts is, and which one counts."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from graders.gradebook.attempts import Attempt
from graders.gradebook.flags import Flag
from graders.marks.deadlines import ON_TIME, Deadlines, Lateness
from graders.marks.decisions import WAIVED, Decision
from graders.marks.sightings import Sightings


class Timed(NamedTuple):
    attempt: Attempt
    lateness: Lateness

    def after_penalty(self, score: float) -> float:
        return round(score * (1 - self.lateness.penalty), 9)


@dataclass(frozen=True, slots=True)
class Clock:
    deadlines: Deadlines
    sightings: Sightings

    def timed(self, attempt: Attempt, extension: Decision | None) -> Timed:
        """Being collected late is no evidence, but being collected early overrules a fast clock."""
        due, stated = self._due(attempt, extension), attempt.receipt.submitted_at
        if not due and not attempt.late:
            return Timed(attempt, ON_TIME)
        sent = stated and min(stated, self.sightings.first(attempt).at)
        return Timed(attempt, self.deadlines.lateness(due, sent, attempt.late and not extension))

    def doubt(self, counted: Timed, extension: Decision | None) -> Flag | None:
        """Work that passes as on time, though it was not there when it should have been."""
        attempt = counted.attempt
        canvas_vouches = attempt.sender.lms.startswith("canvas") and not attempt.late
        if counted.lateness.late or canvas_vouches or not (due := self._due(attempt, extension)):
            return None
        if not (missed := self.sightings.missed(attempt, due)):
            return None
        claim = "says it was on time" if attempt.receipt.submitted_at else "states no time"
        when = f"{missed.at.astimezone(due.tzinfo):%Y-%m-%d %H:%M %Z}"
        return Flag("maybe_late", f"It {claim}, but was not in {missed.source} on {when}.")

    def _due(self, attempt: Attempt, extension: Decision | None) -> datetime | None:
        due = self.deadlines.due.get(attempt.chapter or "")
        if not extension:
            return due
        if extension.value == WAIVED:
            return None
        # The whole class may since have been given longer.
        return max(filter(None, [due, datetime.fromisoformat(extension.value)]))


def best(attempts: Sequence[Timed]) -> Timed:
    """The best after its penalty. One without a score leaves the mark open, if it could win."""
    if len(attempts) == 1:
        return attempts[0]
    top = max(attempts, key=_merit)
    waiting = [one for one in attempts if one.attempt.score is None and not one.attempt.cause]
    return next((one for one in reversed(waiting) if _could_beat(one, top)), top)


def _could_beat(waiting: Timed, top: Timed) -> bool:
    card = top.attempt.outline
    if not card or card.score is None:
        return True
    return waiting.after_penalty(card.max_score) > top.after_penalty(card.score)


def _merit(one: Timed) -> tuple[float, ...]:
    """Between equals: readable, then the least late, then more homework, then the newest."""
    attempt, lateness = one
    results = attempt.outline.results if attempt.outline else ()
    passes = sum(result.status == "passed" for result in results)
    score = -1 if attempt.score is None else one.after_penalty(attempt.score)
    promptness = -lateness.penalty, not lateness.late
    return score, not attempt.cause, *promptness, passes, not attempt.untouched, attempt.id
