"""ch14-e4: name the seat and the clause."""

from collections.abc import Sequence
from itertools import cycle
from typing import Any

from bootcamp import court
from bootcamp.worlds.desk import clauses, examiner, ledger
from graders.checks.ch14.exits import Exit, any_exits, seat_and_clause
from graders.rules import Answer, Contract, Draw, Exercise

SEATS = ("guardian", "timekeeper", "steward", "warden", "lookout", "marshal", "porter", "auditor")
READINGS = ("gain", "age", "momentum", "stretch", "remaining")
# Results that add up lower, beside ones that look worse by count, by average or by their worst,
# or that tie when rounded.
LOWER_TOTALS: Sequence[tuple[list[float], list[float]]] = (
    ([-1, -1], [-1.5]),
    ([-2], [-0.5, -0.5]),
    ([-1], [-3, 2.5]),
    ([0.5, -0.75], [-0.125]),
    ([-1 - 1 / 4096], [-1]),
    ([-1, -0.75], [-1.5]),
    ([-2000 - 2**-16], [-2000]),
)


class Team:
    """Seats with three clauses each. Each clause has its own reading, so causes are known."""

    def __init__(self, draw: Draw, size: int = 2) -> None:
        self._draw = draw
        seats = draw.sample(SEATS, size)
        self.seat, self.other = seats[:2]
        self.contracts = {seat: self._clauses() for seat in draw.shuffled(seats)}

    def exit(self, seat: str, r: float, *met: int, margin: int = 1) -> Exit:
        """An exit whose readings meet these clauses, and miss the others by `margin`."""
        saw = {}
        for number, ((reading, side, limit),) in enumerate(self.contracts[seat], 1):
            step = self._draw.choice([0.25, 1, 9]) if number in met else -margin
            saw[reading] = limit + (step if side == "above" else -step)
        return {"seat": seat, "r": r, "saw": saw}

    def case(self, exits: Sequence[Exit], seat: str | None, clause: int | None) -> tuple[Any, Any]:
        return (list(exits), self.contracts), {"seat": seat, "clause": clause}

    def cases(self, exits: Sequence[Exit], seat: str | None, clause: int | None) -> list[Any]:
        """The exits forwards and backwards, so that no answer can depend on their order."""
        return [self.case(each, seat, clause) for each in (exits, exits[::-1])]

    def _clauses(self) -> list[list[tuple[str, str, int]]]:
        sides = self._draw.shuffled(["above", "below", self._draw.choice(["above", "below"])])
        limits = self._draw.shuffled([0, -self._draw.randint(1, 5), self._draw.randint(1, 30)])
        return [
            [(reading, side, limit)]
            for reading, side, limit in zip(
                self._draw.sample(READINGS, 3), sides, limits, strict=True
            )
        ]


class Teams(Draw):
    def teams(self) -> list[tuple[Team, int, int]]:
        """Teams, each with two different clause numbers. Every number comes first once."""
        return [(Team(self), n, self.choice([m for m in (1, 2, 3) if m != n])) for n in (1, 2, 3)]


blame = Exercise(
    id="ch14-e4",
    title="Name the seat and the clause",
    variable="name_the_clause",
    parameters=["exits", "contracts"],
    draw=Teams,
    forbids=[court, clauses, examiner, ledger],
    hints=[
        "It is one step done twice: add up `r` in a dict, then take the key with the lowest total.",
        "Write a helper that takes one exit and its seat's clauses, and returns the number of the "
        "first clause that holds, or None. `enumerate(clauses, 1)` counts from 1.",
        "There are two early returns: no seat's total is below 0, or your helper gave a None.",
    ],
)


@blame.rule()
def names(name_the_clause: Answer, draw: Teams) -> None:
    """One losing exit names its seat, and the clause behind it, counted from 1."""
    cases = [t.case([t.exit(t.seat, -0.5, n)], t.seat, n) for t, n, _ in draw.teams()]
    t = Team(draw)
    for last in (1, 11, 101):
        t.contracts = {t.seat: [[("age", "below", limit)] for limit in range(1, last + 1)]}
        cases.append(t.case([{"seat": t.seat, "r": -1, "saw": {"age": last - 0.5}}], t.seat, last))
    name_the_clause.expect(
        cases,
        why="A finding that names a clause can be acted on. One that names only a seat cannot.",
        hint="Which clause is true of what the seat saw?",
    )


@blame.rule(needs=names)
def worst_seat(name_the_clause: Answer, draw: Teams) -> None:
    """The seat is the one with the lowest total, not the most exits or the worst single one."""
    cases = []
    for (t, n, m), (ours, theirs) in zip(cycle(draw.teams()), LOWER_TOTALS):
        exits = [t.exit(t.seat, r, n) for r in ours] + [t.exit(t.other, r, m) for r in theirs]
        cases += t.cases(exits, t.seat, n)
        cases += t.cases([t.exit(t.other, -1, m), t.exit(t.seat, 3, n)], t.other, m)
    # Each of these losses rounds to nothing, and it takes all of them to tip the scale.
    drips = [t.exit(t.seat, -1 / 256, n)] * 51
    cases.append(t.case([*drips, t.exit(t.other, -101 / 256, m), *drips], t.seat, n))
    t = Team(draw, size=4)
    for worst in t.contracts:
        cases.append(
            t.case([t.exit(s, -2 if s == worst else -1, 1) for s in t.contracts], worst, 1)
        )
    name_the_clause.expect(
        cases,
        why="Many small losses can cost more than one that everybody remembers.",
        hint="Add up each seat's results, wins included. Then look at that seat's exits only.",
    )


@blame.rule(needs=names)
def worst_clause(name_the_clause: Answer, draw: Teams) -> None:
    """The clause is the one with the lowest total among that seat's exits."""
    cases = []
    for (t, n, m), (costly, rest) in zip(cycle(draw.teams()), LOWER_TOTALS):
        exits = [t.exit(t.seat, r, n) for r in costly] + [t.exit(t.seat, r, m) for r in rest]
        cases += t.cases(exits, t.seat, n)
    for t, n, m in draw.teams():
        ours = [t.exit(t.seat, -1, n), t.exit(t.seat, -0.5, m), t.exit(t.seat, 0.25, 6 - n - m)]
        cases += t.cases([t.exit(t.other, -1, m), *ours], t.seat, n)
    # The total that is furthest from zero is a gain.
    mixed = [t.exit(t.seat, r, clause) for clause, r in enumerate((2, -1.5, -1), 1)]
    cases.append(t.case(mixed, t.seat, 2))
    name_the_clause.expect(
        cases,
        why="Amending the busiest clause does no good if another one loses the money.",
        hint="Add up the results under each clause.",
    )


@blame.rule(needs=names)
def first_match(name_the_clause: Answer, draw: Teams) -> None:
    """An exit belongs to the first clause that holds. Above and below are strict."""
    cases = []
    for t, n, m in draw.teams():
        cases.append(t.case([t.exit(t.seat, -1, n, m)], t.seat, min(n, m)))
        cases.append(t.case([t.exit(t.seat, -1, n, margin=0)], t.seat, n))
    t = Team(draw)
    shared = [t.exit(t.seat, -1, 1, 3), t.exit(t.seat, -1.5, 2, 3)]
    name_the_clause.expect(
        [*cases, t.case(shared, t.seat, 2)],
        why="A seat reads from the top, and acts on the first clause that holds.",
        hint="Stop at the first match. A reading equal to the limit is neither above nor below it.",
    )


@blame.rule(needs=names)
def all_conditions(name_the_clause: Answer, draw: Teams) -> None:
    """A clause holds only when every one of its conditions does."""
    cases = []
    for met, clause in (((1, 2), 1), ((1, 3), 2), ((2, 3), 2)):
        t = Team(draw)
        exits = [t.exit(t.seat, -1, *met)]
        first, second, third = t.contracts[t.seat]
        t.contracts[t.seat] = [first + second, third]
        cases.append(t.case(exits, t.seat, clause))
    for true in ([1, 2, 3], [1, 2], [1, 3], [2, 3]):
        t = Team(draw)
        exits = [t.exit(t.seat, -1, *true)]
        first, second, third = t.contracts[t.seat]
        t.contracts[t.seat] = [first + second + third] * 3 + [t.contracts[t.seat][true[0] - 1]]
        cases.append(t.case(exits, t.seat, 1 if len(true) == 3 else 4))
    for value, clause in ((0, 2), (1, 1), (2, 2)):
        t = Team(draw)
        t.contracts[t.seat] = [[("age", "above", 0), ("age", "below", 2)], [("age", "below", 9)]]
        cases.append(t.case([{"seat": t.seat, "r": -1, "saw": {"age": value}}], t.seat, clause))
    name_the_clause.expect(
        cases,
        why="A clause that only half applies did not cause the exit.",
        hint="Do you look at every condition, and need all of them?",
    )


@blame.rule(needs=names)
def planned(name_the_clause: Answer, draw: Teams) -> None:
    """Exits with no seat were planned, and are held against nobody."""
    stop: Exit = {"seat": None, "r": -3, "saw": {}}
    (t, n, _), *_ = draw.teams()
    cases = t.cases([stop, t.exit(t.seat, -0.5, n)], t.seat, n)
    cases += t.cases([stop | {"r": 3}, t.exit(t.seat, -0.5, n)], t.seat, n)
    name_the_clause.expect(
        cases,
        why="A stop that is hit loses by design. No seat chose that moment.",
        hint="Leave these exits out before you add anything up.",
    )


@blame.rule(needs=names)
def innocent(name_the_clause: Answer, draw: Teams) -> None:
    """When no seat's total is below 0, seat and clause are both None."""
    t = Team(draw)
    ledgers: list[list[float]] = [[], [0], [-1, 1], [2, -1]]
    cases = [t.case([t.exit(t.seat, r, 1) for r in rs], None, None) for rs in ledgers]
    cases += [t.case([{"seat": None, "r": -1, "saw": {}}] * 2, None, None)]
    cases += [t.case([t.exit(t.seat, -1, 1), t.exit(t.seat, 2, 2), t.exit(t.other, 3)], None, None)]
    cases += [t.case([t.exit(t.seat, -1 / 1024, 1)], t.seat, 1)]
    t.contracts = {t.seat: t.contracts[t.seat]}
    cases += [t.case([t.exit(t.seat, 0.5, 1)], None, None)]
    name_the_clause.expect(
        cases,
        why="Someone always comes last. A court that cannot acquit has found out nothing.",
        hint="Look at the lowest total itself, if there is one.",
    )


@blame.rule(needs=names)
def breach(name_the_clause: Answer, draw: Teams) -> None:
    """If any exit by that seat matches none of its clauses, the clause is None."""
    cases = []
    for t, n, _ in draw.teams():
        loss = t.exit(t.seat, -2, n)
        # With no clause or only one, there is nothing to choose from, but still a contract to keep.
        few = t.contracts | {t.seat: t.contracts[t.seat][: (0, 1, 3)[n - 1]]}
        cases.append((([t.exit(t.seat, -1)], few), {"seat": t.seat, "clause": None}))
        cases += t.cases([loss, t.exit(t.seat, n / 2 - 1)], t.seat, None)
        cases += t.cases([loss, t.exit(t.other, n / 2 - 1)], t.seat, n)
    # A seat may break its contract after another has, and an exit that made nothing still counts.
    cases += t.cases([loss, t.exit(t.seat, 0), t.exit(t.other, -1)], t.seat, None)
    kept_and_broken = [t.exit(t.seat, -1, 1), t.exit(t.seat, -1)]
    t.contracts = t.contracts | {t.seat: t.contracts[t.seat][:1]}
    cases.append(t.case(kept_and_broken, t.seat, None))
    name_the_clause.expect(
        cases,
        why="A seat that ignores its contract will ignore an amendment too.",
        hint="One unmatched exit is enough, win or lose, but only if it is that seat's own.",
    )


blame.set_contract(Contract(any_exits, reference=seat_and_clause, count=84))
