"""ch09-e3: find the events that a trace has lost."""

from collections.abc import Iterable
from itertools import product
from typing import Any

from bootcamp.traces import Event
from bootcamp.traces.gaps import describe_gaps, missing_numbers
from graders.rules import Answer, Contract, Draw, Exercise, same_items

_KINDS: tuple[str, ...] = (
    "request",
    "retrieve",
    "llm_call",
    "tool_call",
    "error",
    "answer",
    "pre_decision",
)
_KINDS += ("decision_input", "decis")
_EXTRAS: tuple[Event, ...] = (
    {"detail": "decision"},
    {"detail": ""},
    {"error": "timed out"},
    {"refused": True},
    {"error": None, "id": "a"},
    {"passages": [], "id": 2},
)


class Runs(Draw):
    def losing(self, length: int, *lost: int) -> tuple[list[Event], list[int]]:
        """A run of `length` events without those numbered `lost`, and the right result for it."""
        between = self.choices(["retrieve", "llm_call", "tool_call"], k=max(0, length - 2))
        kinds = ["request", *between, "decision"][-length:]
        events = [
            {"seq": seq, "kind": kind, "detail": f"took {self.randrange(900)} ms"}
            for seq, kind in enumerate(kinds, 1)
            if seq not in lost
        ]
        return events, list(lost)

    def arrivals(self, size: int) -> list[Event]:
        """What is left of a run, in any order, with some events there more than once."""
        count = min(size, 14)
        length = count + self.choice([0, 0, 1, 1, 2, 3, 9, 9, 25, 110 if size < 4 else 270])
        numbers = set(self.sample(range(1, length + 1), count))
        if length > 100 and self.chance(0.5):  # neighbours, high up
            numbers = set(self.sample(range(length - count - 1, length + 1), count))
        if numbers and self.chance(0.3):
            numbers.add(length)
        kinds = self.few(_KINDS, 3)
        events = [
            self._event(n, "decision" if n == length else self.choice(kinds)) for n in numbers
        ]
        events.sort(key=lambda event: event["seq"])
        for event in self.choices(events, k=self.choice([0, 0, 1, 2, 3])) if events else ():
            events.insert(self.randint(0, len(events)), event)
        return self.choice([events, events[::-1], self.shuffled(events)])

    def _event(self, seq: int, kind: str) -> Event:
        if self.chance(0.7):
            return {"seq": seq, "kind": kind}
        return {"kind": kind, **self.choice(_EXTRAS), "seq": seq}


gaps = Exercise(
    id="ch09-e3",
    title="Find the gaps in a trace",
    variable="find_gaps",
    parameters=["events"],
    required=False,
    forbids=[describe_gaps, missing_numbers],
    draw=Runs,
    hints=[
        "Collect the numbers that are there in a set. Which numbers should be there?",
        "Find the last number that should be there. It depends on whether a decision arrived.",
    ],
)


def _expect(find_gaps: Answer, cases: Iterable[tuple[Any, Any]], why: str, hint: str) -> None:
    find_gaps.expect(cases, why=why, hint=hint, equal=same_items)


@gaps.rule()
def complete(find_gaps: Answer, draw: Runs) -> None:
    """A trace that lost nothing has no gaps."""
    _expect(
        find_gaps,
        [draw.losing(2), draw.losing(draw.randint(3, 6))],
        why="A false alarm sends someone looking for an event that never was.",
        hint="Does your count start at 1, and stop at the decision?",
    )


@gaps.rule()
def middle(find_gaps: Answer, draw: Runs) -> None:
    """Every number lost from the middle is reported."""
    n = draw.randint(2, 4)
    _expect(
        find_gaps,
        [draw.losing(n + 1, n), draw.losing(12, n, n + 1, n + 2, 9, 11)],
        why="Each lost event may be the one that explains the failure.",
        hint="What if several events in a row are lost?",
    )


@gaps.rule()
def start(find_gaps: Answer, draw: Runs) -> None:
    """Numbers lost from the start are reported."""
    _expect(
        find_gaps,
        [draw.losing(3, 1), draw.losing(4, 1, 2, 3), draw.losing(draw.randint(5, 7), 1, 2, 4)],
        why="Every run starts at 1, so a trace that starts later has lost its beginning.",
        hint="Do you count from 1, or from the first number that you see?",
    )


@gaps.rule()
def end(find_gaps: Answer, draw: Runs) -> None:
    """With no decision, the number after the highest is reported too."""
    n = draw.randint(5, 8)
    _expect(
        find_gaps,
        [
            draw.losing(1, 1),
            draw.losing(2, 2),
            draw.losing(3, 3),
            draw.losing(4, 1, 2, 4),
            draw.losing(n, 2, n),
        ],
        why="A trace that is cut short has no hole in its numbers, but it has no decision either.",
        hint="What is the highest number in a trace with no events at all?",
    )


@gaps.rule()
def disorder(find_gaps: Answer, draw: Runs) -> None:
    """Events that arrive out of order, or twice, change nothing."""
    n = draw.randint(5, 7)
    runs = [draw.losing(3), draw.losing(n, 3), draw.losing(n, 2, n)]
    runs.append(draw.losing(17, *range(1, 7), *range(9, 17)))
    cases = [
        (arrived, lost)
        for events, lost in runs
        for arrived in ([*events[::-1], events[0]], [*events[1:], events[0]], events * 2)
    ]
    # Every way for a short run's repeats to make up for its losses, in a count or a sum.
    whole, _ = draw.losing(4)
    for copies in product(range(3), repeat=len(whole)):
        arrived = [event for event, count in zip(whole, copies, strict=True) for _ in range(count)]
        cases += [(arrived, missing_numbers(arrived))] * (2 in copies)
    _expect(
        find_gaps,
        cases,
        why="Logs that cross a network get reordered and repeated. Neither is a loss.",
        hint="Do you rely on the list's length, or on which event comes last in it?",
    )
    long = [{"seq": seq, "kind": "tool_call"} for seq in range(262, 0, -1) if seq != 259]
    _expect(
        find_gaps,
        [([{"seq": 263, "kind": "decision"}, *long, long[1]], [259])],
        why="A real run can have hundreds of events.",
        hint="Does your count stop at a fixed number? Compare numbers with ==, and not with `is`.",
    )


gaps.set_contract(Contract(Runs.arrivals, reference=missing_numbers, equal=same_items, count=150))
