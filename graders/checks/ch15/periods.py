"""ch15-e5, homework: the first period that nobody has looked at."""

from contextlib import suppress
from typing import Any

from bootcamp.optimisers import Consumed, Entry, Memory, look_once
from graders.rules import Answer, Contract, Draw, Exercise

_NAMES = ("amber", "Amber", "amber 2", "birch", "old", "round", "2047", "2048", "from 2050")
_YEARS = (range(2044, 2056), range(1995, 2007), (47, 204, 1947, 1948, 2047, 2048, 2147, 2148, 3000))


class Periods(Draw):
    def three(self) -> list[dict[str, Any]]:
        """Periods of three years, one after another."""
        first = self.randint(2040, 2080)
        names = self.sample(["amber", "birch", "cedar", "delta", "ember", "flint"], 3)
        years = [list(range(first + 3 * n, first + 3 * n + 3)) for n in range(3)]
        return [{"period": n, "covers": covers} for n, covers in zip(names, years, strict=True)]

    def any_periods(self, size: int) -> tuple[list[Entry], list[dict[str, Any]]]:
        """Periods that overlap and interleave. Most are spoiled, each by a single year."""
        years = self.shuffled(self.choice(_YEARS) if size < len(_NAMES) else range(2000, 2100))
        fresh, seen, entries = years[:4], list[int](), list[Entry]()
        for number in range(1, self.randint(size // 2, size) + 1):
            if self.chance(0.3):
                deploy = self.chance(0.5)
                entries.append({"kind": "round", "round": number, "deploy": deploy, "note": None})
                continue
            seen += (covers := self._in_any_order(self.few(years[4:], self.choice([2, 3, 6]))))
            entries.append({"kind": "consumed", "period": self.choice(_NAMES), "covers": covers})
        offered, spoiled = [], self.choice([0.6, 0.85])
        for name in self.sample(_NAMES, min(self.randint(size // 2, size + 1), len(_NAMES))):
            spoiler = [self.choice(seen)] if seen and self.chance(spoiled) else []
            covers = [*spoiler, *self.sample(fresh, self.randint(1 - len(spoiler), 4))]
            offered.append({"period": name, "covers": self._in_any_order(covers)})
        return entries, offered

    def _in_any_order(self, years: list[int]) -> list[int]:
        return sorted(years) if self.chance(0.6) else self.shuffled(years)


def _first_unseen(entries: list[Entry], offered: list[dict[str, Any]]) -> str | None:
    """The first period that the kit lets a search look at."""
    memory = Memory()
    if years := [year for entry in entries for year in entry.get("covers", ())]:
        memory.consume("earlier", years)
    for each in offered:
        with suppress(Consumed):
            look_once(memory, each["period"], each["covers"], {}, lambda frozen: {})
            return str(each["period"])
    return None


periods = Exercise(
    id="ch15-e5",
    title="Find a period that is still unseen",
    variable="first_unseen",
    parameters=["entries", "periods"],
    required=False,
    forbids=[look_once],
    draw=Periods,
    hints=[
        "Gather every year that any consumed entry covers into one set.",
        "Two sets have nothing in common when `a.isdisjoint(b)`.",
    ],
)


def _seen(period: dict[str, Any], /, **changes: Any) -> Entry:
    return {"kind": "consumed"} | period | changes


@periods.rule()
def first(answer: Answer, draw: Periods) -> None:
    """The result is the name of the first period that has not been consumed."""
    a, b, c = offered = draw.three()
    cases = [([], a), ([_seen(a)], b), ([_seen(b)], a), ([_seen(b), _seen(a)], c)]
    cases += [([_seen(a), _seen(b)], c), ([_seen(a), _seen(a)], b), ([_seen(c), _seen(a)], b)]
    by_name = sorted(offered, key=lambda period: period["period"])
    orders = ([a], offered[::-1], by_name, by_name[::-1])
    answer.expect(
        [((entries, offered), right["period"]) for entries, right in cases]
        + [(([], order), order[0]["period"]) for order in orders],
        why="Unseen data is scarce, so it is spent in order.",
        hint="Do you check each period against every entry?",
    )


@periods.rule(needs=first)
def overlap(answer: Answer, draw: Periods) -> None:
    """One shared year spoils a period, and names count for nothing."""
    a, b, c = offered = draw.three()
    cases = [(_seen(a, period="old", covers=[year]), b) for year in a["covers"]]
    cases += [(_seen(a, period="old"), b), (_seen(a, covers=[a["covers"][0] - 1]), a)]
    before, after = a["covers"][0] - 1, c["covers"][-1] + 1
    cases += [
        (_seen(a, covers=[before, after]), a),
        (_seen(a, covers=[after, a["covers"][1], before]), b),
    ]
    cases += [(_seen(a, covers=[before - 1, before, a["covers"][0]]), b)]
    cases += [(_seen(c, covers=[a["covers"][-1], b["covers"][0]]), c)]
    ends, middle = (
        a | {"covers": a["covers"][::2]},
        a | {"period": "other", "covers": a["covers"][1:2]},
    )
    renamed = [a | {"period": f"plan {number}"} for number in range(105)]
    # Long runs of years, of which only the last is shared.
    long = [list(range(before - count, before + 2)) for count in (2, 100)]
    answer.expect(
        [
            *((([entry], offered), right["period"]) for entry, right in cases),
            *((([_seen(a, covers=years)], offered), b["period"]) for years in long),
            *((([_seen(a)], [a | {"covers": years}, b]), b["period"]) for years in long),
            (([_seen(a)], [*renamed, b]), b["period"]),
            (([_seen(middle)], [ends, b]), a["period"]),
            (([_seen(ends)], [a, middle]), "other"),
            (([_seen(a), _seen(b, period=a["period"])], offered), c["period"]),
        ],
        why="Renaming a period, or shifting it by a year, does not make anyone forget it.",
        hint="Compare years, not names.",
    )


@periods.rule(needs=first)
def rounds(answer: Answer, draw: Periods) -> None:
    """Rounds are ignored, however many follow a consumed entry."""
    a, b, _ = offered = draw.three()
    played = [{"kind": "round", "round": n, "grade": draw.randint(40, 90)} for n in range(1, 111)]
    answer.expect(
        [(([_seen(a), *played[:count]], offered), b["period"]) for count in (1, 6, 110)]
        + [(([*played[:count], _seen(a)], offered), b["period"]) for count in (1, 110)]
        + [((played[:1], offered), a["period"])],
        why="A period stays consumed for good.",
        hint="Which entries have `covers`?",
    )


@periods.rule(needs=first)
def exhausted(answer: Answer, draw: Periods) -> None:
    """With no unseen period left, the result is None."""
    offered = draw.three()
    answer.expect(
        [(([_seen(period) for period in offered[:n]], offered[:n]), None) for n in (0, 1, 3)],
        why="The only honest test left is to wait for new data.",
        hint="What happens when your loop finds nothing?",
    )


periods.set_contract(Contract(Periods.any_periods, reference=_first_unseen, count=120))
