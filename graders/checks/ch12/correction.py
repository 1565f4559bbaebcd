"""ch12-e4: a pass rate corrected for the judge's errors."""

from bootcamp.judges import agreement
from bootcamp.judges import correction as library
from graders.rules import Answer, Contract, Draw, Exercise, close

PAIRS = ((True, True), (True, False), (False, True), (False, False))


class Samples(Draw):
    def labelled(
        self, good_passed: int, good_failed: int, bad_passed: int, bad_failed: int
    ) -> list[tuple[bool, bool]]:
        """`(good, passed)` pairs with these counts."""
        pairs = [(True, True)] * good_passed + [(True, False)] * good_failed
        return self.shuffled(pairs + [(False, True)] * bad_passed + [(False, False)] * bad_failed)

    def verdicts(self, passed: int, failed: int) -> list[bool]:
        return self.shuffled([True] * passed + [False] * failed)

    def mixed(self, size: int) -> list[tuple[bool, bool]]:
        """One or more pairs, of a few of the four kinds, shuffled or grouped."""
        kinds = self.few(PAIRS, 4) + self.few(PAIRS, 4) * self.randint(0, 2)
        pairs = self.choices(kinds, k=size + 1)
        if size > 5 and self.chance(0.25):
            pairs = self.shuffled(pairs + [self.choice(PAIRS)] * self.randint(20, 150))
        return sorted(pairs, reverse=self.chance(0.5)) if self.chance(0.3) else pairs

    def study(self, size: int) -> tuple[list[tuple[bool, bool]], list[bool]]:
        """A judge that is mostly of some use, and verdicts that mostly need no clipping."""
        most = 3 * size if size > 5 else size + 1
        good, bad = self.randint(1, most), self.randint(1, most)
        slipped = self.randrange(bad) if self.chance(0.9) else bad
        fewest = slipped * good // bad + 1 if slipped < bad and self.chance(0.8) else 0
        kept = self.choice([fewest, self.randint(fewest, good)])
        if kept * bad == slipped * good and 8 * kept % good:
            # TPR + TNR is 1, but as floats an honest formula may put it a hair above.
            return self.study(size)
        count = self.randint(1, 3 * most)
        ends = self.choice([(slipped / bad, kept / good)] * 7 + [(0, 1), (0, 0), (1, 1)])
        passed = round(count * self.uniform(*ends))
        labelled = self.labelled(kept, good - kept, slipped, bad - slipped)
        if self.chance(0.3):
            labelled.sort(reverse=self.chance(0.5))
        return labelled, self.verdicts(passed, count - passed)


Example = tuple[tuple[list[tuple[bool, bool]], list[bool]], float | None]

correction = Exercise(
    id="ch12-e4",
    title="Correct the pass rate",
    variable="corrected_rate",
    parameters=["labelled", "verdicts"],
    forbids=[library, agreement],
    draw=Samples,
    hints=[
        "Find three shares first: TPR and TNR from `labelled`, and observed from `verdicts`.",
        "TPR is a share of the good items, and TNR of the bad ones. Neither divides by all.",
        "Look at the denominator before you divide, and clip the result last.",
    ],
)


@correction.rule()
def perfect(corrected_rate: Answer, draw: Samples) -> None:
    """For a judge that made no mistakes, the result is the observed rate."""
    counts = [
        (1, 3),
        (0, 1),
        (1, 0),
        *((draw.randint(1, 30), draw.randint(1, 30)) for _ in range(3)),
    ]
    corrected_rate.expect(
        (((draw.labelled(2, 0, 0, 1), draw.verdicts(p, f)), p / (p + f)) for p, f in counts),
        why="There is nothing to correct, so the judge's own rate stands.",
        hint="TPR and TNR should both be 1 here. Is your observed rate taken from `verdicts`?",
        equal=close,
    )


@correction.rule(needs=perfect)
def corrected(corrected_rate: Answer, draw: Samples) -> None:
    """The result is the true rate that would make this judge give the observed one."""
    cases = [_population(draw, (1, 0), (1, 1), 1, 1), _population(draw, (1, 1), (0, 1), 2, 1)]
    # A weak judge, whose small denominator makes any early rounding show.
    for goods, bads in [(1, 1), (2, 1), (0, 1), (1, 0)]:
        cases.append(_population(draw, (2, 1), (4, 3), goods, bads))
    cases.append(_population(draw, (1, 2), (1, 6), 1, 1))
    cases += [_population(draw, (2, 0), (3, 1), 1, 1), _population(draw, (1, 3), (0, 2), 1, 1)]
    cases.append(_population(draw, (8, 7), (9, 8), 1, 1))  # TPR + TNR is only 1.004
    # And here 1.000392, which four places do not hold.
    cases.append(_population(draw, (50, 1), (49, 1), 1, 1))
    cases.append(_population(draw, (15, 7), (7, 15), 1, 1))  # As floats, 15 / 22 * 22 is under 15.
    cases.append(_population(draw, (258, 6), (1, 3), 1, 9))  # More than a byte can count.
    cases.append(_population(draw, (3, 1), (6, 258), 9, 1))
    good, bad = ((draw.randint(3, 7), draw.randint(1, 2)) for _ in range(2))
    cases.append(_population(draw, good, bad[::-1], draw.randint(1, 5), draw.randint(1, 5)))
    corrected_rate.expect(
        cases,
        why="The observed rate counts bad items that slipped through, and misses good ones.",
        hint="What does each of your three shares divide by?",
        equal=close,
    )


@correction.rule(needs=corrected)
def clipped(corrected_rate: Answer, draw: Samples) -> None:
    """A result below 0 becomes 0, and one above 1 becomes 1."""
    many = draw.randint(6, 20)
    ends = [((0, 2), 0.0), ((2, 0), 1.0), ((1, many), 0.0), ((many, 1), 1.0)]
    corrected_rate.expect(
        (((draw.labelled(3, 1, 1, 3), draw.verdicts(*counts)), end) for counts, end in ends),
        why="Sampling noise can push the formula past the ends, but a rate cannot go there.",
        equal=close,
    )


@correction.rule(needs=corrected)
def useless(corrected_rate: Answer, draw: Samples) -> None:
    """When TPR + TNR is 1 or less, the result is None."""
    # Halves and quarters are exact as floats, so no honest arithmetic lands a hair above 1.
    judges = [(1, 0, 1, 0), (0, 1, 0, 1), (1, 1, 2, 2), (3, 1, 3, 1), (1, 3, 3, 1), (0, 2, 2, 0)]
    seen = [(draw.randint(1, 3), 1), (2, 0), (0, 2)]
    corrected_rate.expect(
        (((draw.labelled(*j), draw.verdicts(*counts)), None) for j in judges for counts in seen),
        why="This judge passes bad items at least as often as good ones. Nothing corrects that.",
    )


def _population(
    draw: Samples, good: tuple[int, int], bad: tuple[int, int], goods: int, bads: int
) -> Example:
    """Copies of the labelled items' `(passed, failed)` counts, so the true rate is known."""
    verdicts = draw.verdicts(*(goods * g + bads * b for g, b in zip(good, bad, strict=True)))
    return (draw.labelled(*good, *bad), verdicts), goods * sum(good) / len(verdicts)


def _corrected(labelled: list[tuple[bool, bool]], verdicts: list[bool]) -> float | None:
    """`corrected_pass_rate` refuses a rate that is far past an end, where the exercise clips it."""
    judge = agreement.Agreement(*map(labelled.count, PAIRS))
    tpr, tnr = judge.true_positive_rate, judge.true_negative_rate
    if tpr + tnr <= 1:
        return None
    return min(1.0, max(0.0, (sum(verdicts) / len(verdicts) + tnr - 1) / (tpr + tnr - 1)))


correction.set_contract(Contract(Samples.study, reference=_corrected, equal=close, count=119))
