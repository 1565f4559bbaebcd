"""Constant policies: what an agent scores if it gives one answer to every question."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from statistics import fmean
from typing import Any, TypeVar

from bootcamp.errors import InputError
from bootcamp.stats import Difference, numbers, paired_t

AnyCase = TypeVar("AnyCase")


class WeakExam(AssertionError):
    """A constant policy scores too well. Test runners report this as a failed test."""


@dataclass(frozen=True, slots=True, repr=False)
class Controls:
    """Each constant policy's score on every case, in the exam's order."""

    by_case: Mapping[str, tuple[float, ...]]

    @property
    def scores(self) -> dict[str, float]:
        """Each policy's mean score."""
        return {name: fmean(scores) for name, scores in self.by_case.items()}

    @property
    def best(self) -> str:
        """The name of the policy that scores most. Of several, the first."""
        scores = self.scores
        return max(scores, key=scores.__getitem__)

    @property
    def floor(self) -> float:
        """The best policy's score. An agent has shown nothing until it is above this."""
        return self.scores[self.best]

    def guard(self, at_most: float) -> None:
        """Raise `WeakExam` if any constant policy scores above `at_most`."""
        if not self.floor <= at_most:
            raise WeakExam(
                f"Always answering {self.best!r} scores {self.floor:.3g}, above the limit of "
                f"{at_most:.3g}. Add cases where that answer is wrong."
            )

    def lead(self, agent_scores: Iterable[float]) -> Difference:
        """An agent's gain over the best constant policy, paired case by case."""
        return paired_t(self.by_case[self.best], agent_scores)

    def __repr__(self) -> str:
        return "\n".join(f"always {name}: {score:.3f}" for name, score in self.scores.items())

    def _repr_html_(self) -> str:
        from bootcamp.exams.pictures import control_bars

        return control_bars(self)._repr_html_()


def constant_controls(
    cases: Iterable[AnyCase],
    answers: Mapping[str, Any] | Iterable[Any],
    score: Callable[[AnyCase, Any], float],
) -> Controls:
    """Give each answer to every case, and mark it with the exam's own `score(case, answer)`.

    An answer is whatever `score` takes: an action, a reply, a whole agent. Pass a dict to name
    them. A score is a number, higher being better, or True and False.
    """
    exam = list(cases)
    named = answers if isinstance(answers, Mapping) else {str(a): a for a in answers}
    if isinstance(answers, str) or not exam or not named:
        raise InputError("Controls need one or more cases, and a list or dict of answers to try.")
    return Controls(
        {
            name: tuple(numbers((score(case, answer) for case in exam), f"scores of {name}"))
            for name, answer in named.items()
        }
    )
