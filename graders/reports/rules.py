"""The course's own error analysis: how each exercise went, and which rules broke most."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass

from graders.gradebook.queries import read_findings, read_scorecard
from graders.gradebook.records import Attempt
from graders.gradebook.store import Gradebook
from graders.scorecard.records import Result


@dataclass(frozen=True, slots=True)
class Tally:
    """How many of the attempts that count have each status in one exercise."""

    id: str
    title: str
    required: bool
    statuses: Counter[str]

    @property
    def tried(self) -> int:
        return self.statuses["passed"] + self.statuses["failed"]


@dataclass(frozen=True, slots=True)
class BrokenRule:
    """`example` is the `result` and the `source` of one of the `students`, who are in order."""

    exercise: str
    name: str
    promise: str
    students: list[str]
    example: str
    result: Result
    source: str


def tallies(attempts: Mapping[str, Attempt]) -> dict[str, Tally]:
    found: dict[str, Tally] = {}
    for attempt in attempts.values():
        for result in attempt.outline.results if attempt.outline else ():
            if result.id not in found:
                found[result.id] = Tally(result.id, result.title, result.required, Counter())
            found[result.id].statuses[result.status] += 1
    return found


def broken_rules(
    book: Gradebook, attempts: Mapping[str, Attempt], answers: Mapping[str, Mapping[str, str]]
) -> list[BrokenRule]:
    """Most often broken first. `answers` holds each exercise's sources, by student."""
    rules = []
    for (exercise, name), breakers in _breakers(book, attempts).items():
        sources = answers.get(exercise, {})
        # The clearest example is a short answer that gets little else wrong.
        *_, example = min((s not in sources, n, len(sources.get(s, "")), s) for s, n in breakers)
        card = read_scorecard(book, attempts[example], {})
        result = next(r for r in (card.results if card else ()) if r.id == exercise)
        promise = next(verdict.promise for verdict in result.broken if verdict.rule == name)
        students, source = [student for student, _ in breakers], sources.get(example, "")
        rules.append(BrokenRule(exercise, name, promise, students, example, result, source))
    return sorted(rules, key=lambda rule: (-len(rule.students), rule.exercise, rule.name))


def _breakers(
    book: Gradebook, attempts: Mapping[str, Attempt]
) -> dict[tuple[str, str], list[tuple[str, int]]]:
    """For each exercise and rule: who broke it, and how many rules they broke in all."""
    found = defaultdict(list)
    for student, attempt in attempts.items():
        results = attempt.outline.results if attempt.outline else ()
        if failed := [result.id for result in results if result.status == "failed"]:
            broken = read_findings(book, attempt)["broken"]
            for exercise in failed:
                for finding in broken[exercise]:
                    found[exercise, finding["rule"]].append((student, len(broken[exercise])))
    return found
