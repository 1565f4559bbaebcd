"""Any exits and contracts that ch14-e4 allows, and the seat and clause that they point to."""

from collections.abc import Iterable
from itertools import product
from typing import Any

from graders.rules import Draw

Exit = dict[str, Any]
Readings = dict[str, float]
Clause = list[tuple[str, str, float]]

_SEATS = ("warden", "Warden", "night warden", "ward", "porter", "stop", "auditor")
_READINGS = ("age", "gain", "gain_1")
_LEVELS = ((-1, 0, 1), (0, 0.25, 0.5), (9, 10, 100), (-3, -2.5, -2), (1, 1.0000001, 2))
# Powers of two, so that sums are exact and the order of adding cannot make or break a tie.
_UNITS = (1, 1, 0.25, 0.25, 8, 2**-16)
_MARGINS = (0.5, 0.5, 2**-12)


def any_exits(draw: Draw, size: int) -> tuple[list[Exit], dict[str, list[Clause]]]:
    """Exits whose lowest totals only just win, so that miscounting any one exit can show."""
    suspect, *others = draw.sample(_SEATS, min(size // 2 + 1, draw.choice([1, 2, 2, 3])))
    contracts, piles = {}, {}
    for seat in draw.shuffled([suspect, *others]):
        count = draw.choice([2, 3, 3, 4] if seat == suspect else [1, 1, 2])
        contracts[seat], piles[seat] = _terms(draw, count)
    *obeying, breaking = piles[suspect]
    used = draw.shuffled(obeying)[:size]
    margin, lowest = draw.choice(_MARGINS), draw.choice([-1, -2, -3])
    totals = [lowest, lowest + margin, draw.choice([lowest + 1, 0, 0.25 - lowest]), lowest + margin]
    totals = totals[: len(used)]
    if totals and draw.chance(0.1):
        totals[-1] += draw.choice([0, margin]) - sum(totals)
    rows: list[tuple[str | None, float, Readings]] = [
        (suspect, r, draw.choice(pile))
        for pile, total in zip(used, totals, strict=True)
        for r in _adding_up_to(draw, total, size)
    ]
    if rows and breaking and draw.chance(0.3):
        rows.append((suspect, draw.choice([-1, -4, 0, 0, 0.5]), draw.choice(breaking)))
    above = sum(r for _, r, _ in rows) + margin
    for seat in others:
        views = [pile[0] for pile in piles[seat] if pile]
        total = draw.choice([above, above, above, 1 + abs(above)])
        rows += [(seat, r, draw.choice(views)) for r in _adding_up_to(draw, total, size)]
    if draw.chance(0.3):
        rows.append((None, draw.choice([-9, 0, 9]), draw.choice([{}, obeying[0][0]])))
    unit = draw.choice(_UNITS)
    exits = [{"seat": seat, "r": r * unit, "saw": saw} for seat, r, saw in draw.shuffled(rows)]
    if draw.chance(0.15):
        exits = [{"note": None} | dict(reversed(each.items())) for each in exits]
    under = sorted(_by_clause(exits, suspect, contracts[suspect]).values())
    return any_exits(draw, size) if under[1:] and under[0] == under[1] else (exits, contracts)


def seat_and_clause(exits: list[Exit], contracts: dict[str, list[Clause]]) -> dict[str, Any]:
    """The right answer."""
    totals = _totals((each["seat"], each["r"]) for each in exits if each["seat"])
    seat = min((seat for seat in totals if totals[seat] < 0), key=totals.__getitem__, default=None)
    under = _by_clause(exits, seat, contracts[seat]) if seat else {}
    return {"seat": seat, "clause": min(under, key=under.__getitem__, default=None)}


def _terms(draw: Draw, count: int) -> tuple[list[Clause], list[list[Readings]]]:
    """Clauses that overlap, and piles of readings: one for each clause, and last the breaches."""
    names, levels = draw.sample(_READINGS, min(count, 2)), draw.choice(_LEVELS)
    left = [dict(zip(names, each, strict=True)) for each in product(levels, repeat=len(names))]
    clauses, piles = list[Clause](), []
    while left and len(clauses) < count:
        saw, clause = draw.choice(left), []
        for name in draw.choices(names, k=draw.choice([1, 1, 2, 2, 3])):
            limit = draw.choice([level for level in levels if level != saw[name]])
            clause.append((name, "above" if saw[name] > limit else "below", limit))
        clauses.append(clause)
        piles.append([each for each in left if _holds(clause, each)])
        left = [each for each in left if each not in piles[-1]]
    if draw.chance(0.15):
        clauses.insert(draw.randint(1, len(clauses)), clauses[0])
    return clauses, [*piles, left]


def _adding_up_to(draw: Draw, total: float, size: int) -> list[float]:
    """Wins, losses, zeros and repeats."""
    values = draw.choice([(-1,), (-2, 0), (-4, 3), (-1, 1), (2,)])
    some: list[float] = [*draw.choices(values, k=draw.randint(0, (size + 3) // 4))]
    return [*some, total - sum(some)]


def _by_clause(exits: list[Exit], seat: str, clauses: list[Clause]) -> dict[Any, float]:
    """The total under each of the seat's clauses, or nothing if it broke its contract."""
    under = _totals(
        (next((n for n, clause in enumerate(clauses, 1) if _holds(clause, e["saw"])), None), e["r"])
        for e in exits
        if e["seat"] == seat
    )
    return {} if None in under else under


def _holds(clause: Clause, saw: Readings) -> bool:
    return all(saw[name] > at if side == "above" else saw[name] < at for name, side, at in clause)


def _totals(pairs: Iterable[tuple[Any, float]]) -> dict[Any, float]:
    totals: dict[Any, float] = {}
    for key, r in pairs:
        totals[key] = totals.get(key, 0) + r
    return totals
