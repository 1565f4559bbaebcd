"""ch14-e1: a trade's result in R."""

from collections.abc import Sequence
from functools import partial
from itertools import product
from typing import Any

from bootcamp.errors import InputError
from bootcamp.worlds.desk import ledger
from graders.rules import Answer, Contract, Draw, Exercise, same

Example = tuple[dict[str, Any], float | None]
Place = tuple[float, float]
"""An entry price, and the distance from it to the first stop."""

# Prices at zero, on both sides of it, and with risks too small to survive rounding.
ODD_PLACES = ((0, 1), (2, 2), (-2, 2), (-3, 1), (1, 3), (0.5, 0.25), (100, 1 / 512))
# The smallest step that a price takes, and entry prices in those steps.
_MARKETS = (
    (1, (0, 0, 1, 2, -1, -2, -37, 100, 60_000)),
    (0.25, (0, 1, -1, 3, -150, 402)),
    (0.01, (0, 2, -3, 99, -3698, 10_001, 6_000_001)),
    (1e-5, (1, -2, 108_345)),
    (1e-8, (0, 1234)),
)


class Trades(Draw):
    def trade(
        self, r: float, moves: Sequence[float] = (), side: str = "long", at: Place | None = None
    ) -> Example:
        """A trade that made `r`, whose stop then moved to each of `moves`, in R from the entry."""
        entry, risk = at or (self.randint(80, 400), self.choice([2, 4, 6, 8]))
        step = risk * ledger.DIRECTION[side]
        stops = [entry + move * step for move in (-1, *moves)]
        return {"side": side, "entry": entry, "stops": stops, "exit": entry + r * step}, r

    def win(self) -> float:
        """In eighths, so that rounding to a decimal place or two shows."""
        return self.randrange(9, 40, 2) / 8

    def any_trade(self, size: int) -> dict[str, Any]:
        """A trade whose prices often equal each other, or zero."""
        side, (step, entries) = self.choice(["long", "short"]), self.choice(_MARKETS)
        entry, way = self.choice(entries), ledger.DIRECTION[side]
        risk = self.choice([0, 1, 1, 2, 3, 7, 300, abs(entry)])
        first = entry - way * risk
        places = [entry, first, 0, -entry, first - way, entry + way, entry + way * 3 * risk]
        stops = [first, *self.choices(places, k=min(size - 1, self.choice([0, 1, 2, 3, 12])))]
        end = self.choice([*places, stops[-1], entry + 1001, entry - 1001, entry + 5, entry - 5])

        def price(steps: int) -> float:
            """A whole price is as often an int as a float."""
            exact = round(steps * step, 8)
            return exact if exact % 1 else self.choice([int(exact), float(exact)])

        trade = {
            "side": side,
            "entry": price(entry),
            "stops": [price(stop) for stop in stops] if size else [],
            "exit": price(end),
        }
        if self.chance(0.2):
            cause = self.choice(["stop", "target", None])
            trade |= {"size": self.choice([0.5, 20]), "cause": cause}
        return dict(self.shuffled([*trade.items()]))


def _result_in_r(trade: dict[str, Any]) -> float | None:
    try:
        return ledger.r_multiple(ledger.Trade(**trade))
    except InputError:
        return None


results = Exercise(
    id="ch14-e1",
    title="Measure a trade in R",
    variable="result_in_r",
    parameters=["trade"],
    draw=Trades,
    forbids=[ledger],
    hints=[
        "Work out two numbers, the gain and the risk. Which of the stops fixed the risk?",
        "A short gains when the price falls, and its stop is above its entry. Check both signs.",
        "Before you divide, ask whether there is anything to divide by.",
    ],
)


@results.rule()
def wins(result_in_r: Answer, draw: Trades) -> None:
    """A winning long trade gives its gain divided by its risk, unrounded."""
    result_in_r.expect(
        [draw.trade(r) for r in (3, 0.25, draw.win(), draw.win(), 7 / 3, 40)]
        + [draw.trade(r, at=place) for place in ODD_PLACES for r in (1, 3)],
        why="Dividing by the risk puts large and small bets on one scale.",
        hint="The risk is the distance from the entry to the stop.",
    )


@results.rule(needs=wins)
def losses(result_in_r: Answer, draw: Trades) -> None:
    """A loss is negative, and is worse than -1 when the price jumped past the stop."""
    result_in_r.expect(
        [draw.trade(r) for r in (-1, -0.5, 0, -draw.win(), -7 / 3, -12)]
        + [draw.trade(r, at=place) for place in ODD_PLACES for r in (-1, 0)],
        why="A ledger that softens losses makes every agent look safer than it is.",
        hint="Does anything in your function drop a sign, or set a floor?",
    )


@results.rule(needs=wins)
def original(result_in_r: Answer, draw: Trades) -> None:
    """Moving the stop does not change the result."""
    paths = ([-0.25], [-0.5, -0.25], [-0.5, 0.5], [-1.5], [-2, -0.5], [-0.5] * 120)
    result_in_r.expect(
        (draw.trade(r, moves) for moves in paths for r in (draw.win(), -0.25)),
        why="The risk was fixed when the trade opened. A later stop is a different ruler.",
        hint="Which stop was in place at the start? A stop can move either way.",
    )


@results.rule(needs=wins)
def breakeven(result_in_r: Answer, draw: Trades) -> None:
    """A trade whose stop moved to the entry keeps its result."""
    result_in_r.expect(
        (draw.trade(r, path) for path in ([0], [-0.25, 0], [0, 0.5]) for r in (draw.win(), 0, -1)),
        why="These are often the best trades, and an agent would learn that they made nothing.",
        hint="The risk is zero now. Was it zero when the trade opened?",
    )


@results.rule(needs=wins)
def shorts(result_in_r: Answer, draw: Trades) -> None:
    """A short trade gains when the price falls."""
    cases = [draw.trade(r, side="short") for r in (2, 7 / 3, 0, -1, -draw.win())]
    cases += [draw.trade(r, side="short", at=place) for place in ODD_PLACES for r in (2, -1)]
    cases += [draw.trade(3, moves, "short") for moves in ([-0.5], [-2, -0.5], [0], [0, 0.5])]
    result_in_r.expect(
        cases,
        why="With the sign reversed, the ledger rewards the desk's worst bets.",
        hint="For a short, is an exit below the entry good or bad?",
    )


@results.rule(needs=wins)
def no_risk(result_in_r: Answer, draw: Trades) -> None:
    """With no stop, or a first stop at the entry, the result is None."""
    cases = []
    for side, (r, place) in product(ledger.DIRECTION, ((3, None), (-1, (0, 1)), (0, None))):
        trade, _ = draw.trade(r, side=side, at=place)
        entry, stop = trade["entry"], trade["stops"][0]
        cases += [(trade | {"stops": stops}, None) for stops in ([], [entry], [entry, stop])]
    result_in_r.expect(
        cases,
        why="Any number, even 0, would be averaged as if it had been measured.",
        hint="Look at the list of stops before you divide.",
    )


results.set_contract(
    Contract(
        Trades.any_trade, reference=_result_in_r, equal=partial(same, tolerance=1e-8), count=170
    )
)
