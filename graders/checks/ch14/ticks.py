"""ch14-e2: clean the tape without losing a real price."""

import math
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

from bootcamp.worlds.desk import tape
from graders.rules import Answer, Contract, Draw, Exercise, RuleBroken, identical, same

Tick = dict[str, Any]
PLACEHOLDER = (0.0, 0)

_ZEROS = (0, 0.0, -0.0)
_PRICES = (-1, 1, 0.5, -0.5, -5, 61.5, 1e-12, -1e-12, 0.123456789, -999, 1e12, -1e12)
_SIZES = (1, 0.5, 5, 1e-12, 10**9)
_TIMES = (0, 0.5, 1, 9, 10, 1500, 29_000_000.125)
_OTHER_KEYS: tuple[Tick, ...] = ({"venue": "north"}, {"venue": None}, {"bid": math.nan, "fee": 0})


class Tapes(Draw):
    def case(
        self,
        bad: Sequence[tuple[Any, float]],
        odd: Sequence[tuple[Any, float]] = (),
        usual: int = 2,
    ) -> tuple[list[Tick], list[Tick]]:
        """A tape of `bad`, `odd` and `usual` (price, size) pairs, and the ticks to keep."""
        level, start = self.randint(20, 90), self.randint(1, 400)
        good = [(level + self.randint(-9, 9) / 4, self.randint(1, 90)) for _ in range(usual)]
        marked = self.shuffled([*((p, False) for p in bad), *((p, True) for p in [*odd, *good])])
        made = [
            ({"time": time, "price": price, "size": size}, keep)
            for time, ((price, size), keep) in enumerate(marked, start)
        ]
        return [tick for tick, _ in made], [tick for tick, keep in made if keep]

    def everywhere(
        self, bad: Sequence[tuple[Any, float]]
    ) -> Iterator[tuple[list[Tick], list[Tick]]]:
        """Each bad (price, size) alone, first, last, and twice in a row between good ticks."""
        _, good = self.case([])
        for price, size in bad:
            tick = {"time": good[0]["time"], "price": price, "size": size}
            yield [tick], []
            for given in ([tick, *good], [*good, tick], [good[0], tick, tick, good[1]]):
                yield given, good

    def any_tape(self, size: int) -> list[Tick]:
        """A tape of a few prices, sizes and times, so that ticks repeat in whole and in part."""
        gaps = self.few([None, math.nan, self.choice(_ZEROS)], 3)
        prices = [*self.few(_PRICES, 3), *gaps, self.choice(_ZEROS)]
        sizes, times = [self.choice(_ZEROS[:2]), 0, *self.few(_SIZES, 2)], self.few(_TIMES, 4)
        # Every tick has the same keys, so that an answer may put the tape in a table.
        blank = dict.fromkeys(self.shuffled(["time", "price", "size"]))
        blank |= self.choice(_OTHER_KEYS) if self.chance(0.35) else {}
        return [
            blank | {"time": time, "price": price, "size": amount}
            for time, price, amount in zip(
                *(self.choices(values, k=size) for values in (times, prices, sizes)), strict=True
            )
        ]


def _clean_tape(given: list[Tick]) -> list[Tick]:
    priced = (tick for tick in given if tick["price"] is not None)
    return [tick for tick in priced if not tape.is_bad(tape.Tick(0, tick["price"], tick["size"]))]


ticks = Exercise(
    id="ch14-e2",
    title="Clean the tape",
    variable="clean_tape",
    parameters=["ticks"],
    draw=Tapes,
    forbids=[tape],
    hints=[
        "Write a helper that says whether one tick is bad, then build a new list without those.",
        "NaN is not equal to anything, itself included. `math.isnan` finds it, but raises on None.",
        "`if not price` is true for 0 as well as None. Test each of the bad cases exactly.",
    ],
)


@ticks.rule()
def placeholders(clean_tape: Answer, draw: Tapes) -> None:
    """Each tick with zero price and zero size goes, and ordinary ticks stay."""
    clean_tape.expect(
        [
            *draw.everywhere([PLACEHOLDER, (0, 0.0)]),
            draw.case([PLACEHOLDER] * 6, usual=3),
            draw.case([PLACEHOLDER], [(5, 5), (0.5, 0.5)], usual=0),
        ],
        why="One of these drags a candle's low to zero, and spoils the ATR for 14 candles.",
        hint="Drop the tick rather than mend it. Does your loop cope with two in a row?",
    )


@ticks.rule(needs=placeholders)
def missing(clean_tape: Answer, draw: Tapes) -> None:
    """A tick whose price is None or NaN goes."""
    clean_tape.expect(
        [
            *draw.everywhere([(price, size) for price in (None, math.nan) for size in (0, 7)]),
            draw.case([PLACEHOLDER, (None, 3), (math.nan, 3)] * 2),
            _after_an_outage(draw),
        ],
        why="A missing price spreads through every average that it touches.",
        hint="NaN is a float, and no comparison with it is true.",
    )


def _after_an_outage(draw: Tapes) -> tuple[list[Tick], list[Tick]]:
    _, good = draw.case([])
    return [good[0], *[good[0] | {"price": None}] * 260, good[1]], good


@ticks.rule(needs=placeholders)
def negative(clean_tape: Answer, draw: Tapes) -> None:
    """A negative price stays."""
    clean_tape.expect(
        (
            draw.case([], [(price, size)], usual=1)
            for price in (-0.001, -1, -draw.randint(5, 160) / 4)
            for size in (1, 40, 0)
        ),
        why="Oil really has traded below zero. Dropping that day hides the greatest risk of all.",
        hint="Is your test for 'zero', or for 'not above zero'?",
    )


@ticks.rule(needs=placeholders)
def one_zero(clean_tape: Answer, draw: Tapes) -> None:
    """A tick with only its price zero, or only its size zero, stays."""
    amounts = (0.001, 1, draw.randint(20, 90))
    clean_tape.expect(
        (draw.case([], [pair], usual=1) for n in amounts for pair in ((0.0, n), (0, n), (n, 0))),
        why="A price can pass through zero, and can be quoted when nothing is sold.",
        hint="A placeholder needs both to be zero.",
    )


@ticks.rule(needs=placeholders)
def jumps(clean_tape: Answer, draw: Tapes) -> None:
    """A price stays however far it is from its neighbours."""
    clean_tape.expect(
        (draw.case([], [(price, 9)], usual=6) for price in (0.01, draw.randint(900, 90_000))),
        why="A crisis looks like an outlier. Filter out surprises, and you delete the crisis.",
        hint="Judge each tick alone, by its price and size.",
    )


@ticks.rule(needs=placeholders)
def order(clean_tape: Answer, draw: Tapes) -> None:
    """What stays is whole and in the order given, repeats included. An empty tape stays empty."""
    _, kept = draw.case([], usual=3)
    tapes = [[], kept[::-1], [kept[0], kept[0]], *([kept[0] | other] for other in _OTHER_KEYS)]
    tapes += [[kept[0], kept[1], kept[0]], [tick | {"time": 0} for tick in kept]]
    clean_tape.expect(
        ((given, given) for given in tapes),
        why="Sorting or merging ticks is a second change, and nobody asked for it.",
        hint="Pass each good tick through as it is.",
    )


@ticks.rule(needs=placeholders)
def pure(clean_tape: Answer, draw: Tapes) -> None:
    """The argument is not changed."""
    for call in clean_tape.over(
        [draw.case([bad])[0] for bad in (PLACEHOLDER, (None, 1), (math.nan, 1))], watch=True
    ):
        if not identical(call.after, call.given):
            raise RuleBroken(
                given=call.given,
                why="Your function changed this list. The raw tape is the evidence of the fault.",
                hint="Build a new list.",
            )


ticks.set_contract(
    Contract(
        Tapes.any_tape,
        reference=_clean_tape,
        equal=partial(same, tolerance=0),
        keeps_input=True,
        count=57,
    )
)
