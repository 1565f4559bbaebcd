"""ch12-e5, homework: Cohen's kappa."""

from itertools import product

from bootcamp.judges import agreement
from graders.checks.ch12.correction import PAIRS, Samples
from graders.rules import Answer, Contract, Exercise, close

beyond_chance = Exercise(
    id="ch12-e5",
    title="Measure agreement beyond chance",
    variable="kappa",
    parameters=["labelled"],
    required=False,
    forbids=[agreement],
    draw=Samples,
    hints=[
        "You need three shares of all the pairs: labelled good, judged a pass, and agreeing.",
        "Two coins can agree in two ways: both say pass, or both say fail.",
    ],
)


@beyond_chance.rule()
def stamp(kappa: Answer, draw: Samples) -> None:
    """On a mix of good and bad items, a judge that always says the same thing scores 0."""
    most = draw.randint(4, 30)
    judges = [(3, 0, 1, 0), (0, 3, 0, 1), (most, 0, 2, 0), (0, 1, 0, most)]
    kappa.expect(
        ((draw.labelled(*counts), 0.0) for counts in judges),
        why="All of this judge's agreement comes from how common one label is.",
        equal=close,
    )


@beyond_chance.rule()
def value(kappa: Answer, draw: Samples) -> None:
    """The result is (agreement - chance) / (1 - chance), below 0 if worse than chance."""
    small = [(a, b, c, d) for a, b, c, d in product(range(3), repeat=4) if b or c or (a and d)]
    judges = [counts for counts in small if sum(counts) <= 4] + [(20, 1, 1, 1)]
    # As floats, 15 / 22 * 22 is under 15. And the other's products overflow 16 bits.
    judges += [(12, 3, 3, 4), (258, 9, 14, 30)]
    judges += [(a, b, c, d) for a, b, c, d in (draw.sample(range(1, 14), 4) for _ in range(3))]
    kappa.expect(
        ((draw.labelled(*counts), _kappa_of(*counts)) for counts in judges),
        why="Kappa is the part of the gap between chance and perfection that the judge closes.",
        equal=close,
    )


@beyond_chance.rule(needs=value)
def undefined(kappa: Answer, draw: Samples) -> None:
    """When chance agreement is 1, the result is None."""
    judges = [(draw.randint(2, 6), 0, 0, 0), (0, 0, 0, draw.randint(2, 6)), (1, 0, 0, 0)]
    kappa.expect(
        ((draw.labelled(*counts), None) for counts in judges),
        why="With one label and one verdict throughout, skill and luck cannot be told apart.",
    )
    kappa.expect(
        [(draw.labelled(420, 0, 0, 1), 1.0), (draw.labelled(0, 1, 0, 420), 0.0)],
        why="One item here is not like the rest. Chance is near 1, but it is not 1.",
        hint="Do you round chance, or compare it with a number below 1?",
        equal=close,
    )


def _kappa_of(a: int, b: int, c: int, d: int) -> float:
    """With only one label, all agreement is chance. `Agreement` refuses such a sample."""
    return agreement.Agreement(a, b, c, d).kappa if a + b and c + d else 0.0


def _kappa(labelled: list[tuple[bool, bool]]) -> float | None:
    a, b, c, d = map(labelled.count, PAIRS)
    return None if len(labelled) in (a, d) else _kappa_of(a, b, c, d)


beyond_chance.set_contract(Contract(Samples.mixed, reference=_kappa, equal=close, count=120))
