"""ch15-e1: a grade from scores, with the caps applied before the weights."""

from collections.abc import Iterable
from functools import partial
from typing import Any

from bootcamp.optimisers import Rubric, audit_arithmetic
from bootcamp.worlds.market import RUBRIC
from graders.rules import Answer, Contract, Draw, Exercise, RuleBroken, same

Example = tuple[dict[str, float], dict[str, Any]]

_HAIR = 1e-10
_SCORES = (0, 0.5, 1, 2, 2.5, 3, 3.00001, 5, 6, 6.25, 7, 7.12345, 8, 8.5, 9, 9.99999, 10, 10)
_BANDS = (
    (-100, -45, -0.5, 0, 0.95, 9, 29.5, 30 - _HAIR),
    (30, 30, 30.5, 50, 59.5, 60 - _HAIR),
    (60, 60, 60.5, 75, 89.5, 90 - _HAIR),
    *[(90, 90, 90.5, 100, 250, 1500)] * 3,
)
_DRAWDOWNS = (0, 0, 0.5, 9, 49.5, 50 - _HAIR, 50, 50, 50.5, 100)
_CAPS: tuple[tuple[int, dict[str, Any]], ...] = (
    (2, {"deployed": False}),
    (3, {"average_return": 29.5}),
    (6, {"average_return": 59.5}),
    (8, {"average_return": 89.5}),
    (8, {"drawdown": 50}),
    (8, {"bears_survived": 0}),
    (6, {"regimes_tested": 1}),
)


class Runs(Draw):
    def case(self, fitness: float = 10, evidence: float = 9, **changes: Any) -> Example:
        """Scores, and a run that no cap touches until `changes` spoil it."""
        scores = {"fitness": fitness, "evidence": evidence}
        scores |= {"exploration": self.randint(1, 4), "risk": self.randint(5, 8)}
        run = {
            "deployed": True,
            "average_return": self.randint(95, 150),
            "drawdown": self.randint(10, 45),
            "bears_survived": 1,
            "regimes_tested": 2,
        }
        return scores, run | changes

    def between(self, low: int, high: int) -> float:
        return self.randint(100 * low + 1, 100 * high - 1) / 100

    def any_run(self, size: int) -> Example:
        """Any mix of caps, with scores on each side of them."""
        scores = {name: self.choice(_SCORES) for name in self.shuffled(list(RUBRIC.weights))}
        if self.chance(0.35):
            scores["fitness"] = self.choice([8.5, 9, 10])
        run = {
            "deployed": self.chance(0.8),
            "average_return": self.choice(self.choice(_BANDS)),
            "drawdown": self.choice(_DRAWDOWNS),
            "bears_survived": self.choice([0, 1, 1, 2, 2, 5]),
            "regimes_tested": self.choice([0, 1, 2, 2]),
        }
        return scores, dict(self.shuffled([*run.items()]))


capping = Exercise(
    id="ch15-e1",
    title="Work out the capped score",
    variable="capped_score",
    parameters=["scores", "run"],
    forbids=[Rubric, audit_arithmetic],
    draw=Runs,
    hints=[
        "Do it in two steps: settle the most that fitness and evidence may score, then weigh.",
        "A cap is a ceiling. Which built-in function keeps a score under one without raising it?",
        "Test the strictest cap first. Scores are out of 10, and the grade is out of 100.",
    ],
)


def _expect(answer: Answer, cases: Iterable[Example], why: str, hint: str) -> None:
    answer.expect(((case, RUBRIC.grade(*case)) for case in cases), why=why, hint=hint)


@capping.rule()
def weights(answer: Answer, draw: Runs) -> None:
    """With no cap in play, the grade is the weighted scores, out of 100 and not rounded."""
    cases = [draw.case(draw.randint(1, 10), draw.randint(1, 10)) for _ in range(6)]
    cases += [draw.case(9.1, 8), draw.case(10, 10), draw.case(9.12345, 0), draw.case(0, 10)]
    scores, run = draw.case()
    cases += [(dict.fromkeys(scores, points), run) for points in (0, 7.12345, 10)]
    cases += [(dict(reversed(scores.items())), run)]
    why = "Every grade that the loop compares is built on this sum."
    _expect(answer, cases, why, "Would four scores of 10 give you 100, and four of 1 give you 10?")


@capping.rule(needs=weights)
def bands(answer: Answer, draw: Runs) -> None:
    """Fitness is at most 3 under a 30% average, 6 under 60%, and 8 under 90%."""
    averages = [draw.between(low, low + 30) for low in (-30, 0, 30, 60)]
    averages += [-95, 0, 0.95, 29.99, 30, 59.99, 60, 89.99, 90]
    cases = [draw.case(average_return=average) for average in averages]
    why = "The return that was measured decides how high fitness may go."
    _expect(answer, cases, why, "Which band is this average in? Is 30 under 30?")


@capping.rule(needs=weights)
def top_band(answer: Answer, draw: Runs) -> None:
    """From 90%, fitness is at most 8 unless a bear was survived and drawdown is under 50%."""
    cases = [draw.case(drawdown=depth) for depth in (0.75, 49.99, 50, draw.between(50, 100))]
    cases += [draw.case(bears_survived=count) for count in (0, 2, 3, 6)]
    cases += [draw.case(bears_survived=0, drawdown=70)]
    cases += [draw.case(drawdown=0), draw.case(drawdown=0, bears_survived=0)]
    cases += [
        draw.case(average_return=average, **flaw)
        for average in (draw.between(0, 30), 45, 75, 90)
        for flaw in ({"drawdown": 70}, {"bears_survived": 0})
    ]
    why = "A high return from a reckless bet is not an excellent result."
    _expect(answer, cases, why, "Does your top band ask for both? One bear or more will do.")


@capping.rule(needs=weights)
def undeployed(answer: Answer, draw: Runs) -> None:
    """Fitness is at most 2 if nothing was deployed, whatever the average."""
    averages = [draw.between(low, low + 30) for low in (0, 30, 60, 90)]
    cases = [draw.case(deployed=False, average_return=average) for average in [*averages, 0]]
    cases += [draw.case(deployed=False, drawdown=70), draw.case(deployed=False, bears_survived=0)]
    why = "A strategy that was never handed in earned nothing."
    _expect(answer, cases, why, "When two caps apply, which one wins?")


@capping.rule(needs=weights)
def evidence(answer: Answer, draw: Runs) -> None:
    """Evidence is at most 6 unless both regimes were tested."""
    cases = [draw.case(evidence=draw.randint(7, 10), regimes_tested=n) for n in (0, 1, 2)]
    cases += [
        *(draw.case(regimes_tested=1, average_return=average) for average in (10, 40, 70)),
        draw.case(evidence=6.5, regimes_tested=1, drawdown=70),
        draw.case(evidence=10, bears_survived=0),
        *(draw.case(regimes_tested=n, deployed=False) for n in (0, 1)),
    ]
    why = "Rising years alone say nothing about a falling one."
    _expect(answer, cases, why, "This cap is separate from those on fitness. Can both apply?")


@capping.rule(needs=weights)
def ceiling(answer: Answer, draw: Runs) -> None:
    """A score that is already under its cap stays as it is."""
    cases = [draw.case(1, average_return=draw.between(low, low + 30)) for low in (0, 30, 60)]
    cases += [draw.case(1, deployed=False), draw.case(5, drawdown=80)]
    cases += [
        draw.case(0, 0, average_return=10, regimes_tested=1),
        draw.case(2.5, average_return=0),
    ]
    cases += [draw.case(evidence=draw.randint(0, 5), regimes_tested=1)]
    # A hair on each side of each cap, and nothing at all.
    for cap, flaw in _CAPS:
        cases += [draw.case(score, score, **flaw) for score in (0, cap - 0.004, cap + 0.004)]
    why = "A cap that raised a low score would reward the runs that it is there to hold back."
    _expect(answer, cases, why, "Do you set the score to the cap, or compare the two?")


@capping.rule(needs=weights)
def pure(answer: Answer, draw: Runs) -> None:
    """The arguments are not changed."""
    cases = [draw.case(average_return=20, regimes_tested=1), draw.case(deployed=False)]
    cases += [draw.case(**change) for change in ({}, {"drawdown": 70}, {"average_return": 45})]
    cases += [draw.case(average_return=75)]
    for call in answer.over(cases, watch=True):
        if not same(call.after, call.given):
            why = "Your function changed its arguments, so the judge's own scores are lost."
            raise RuleBroken(given=call.given, why=why, hint="Can you work on a copy?")


capping.set_contract(
    Contract(
        Runs.any_run,
        reference=RUBRIC.grade,
        equal=partial(same, tolerance=1e-9),
        keeps_input=True,
        count=130,
    )
)
