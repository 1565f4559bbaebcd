"""Testing an exam: run its cases on agents that are known to be faulty or harmless."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from bootcamp.errors import InputError
from bootcamp.evals import Agent, Report, run_evals
from bootcamp.text import counted


@dataclass(frozen=True, repr=False)
class Grid:
    """Each agent's report on one exam. Cases are named by their ids.

    A case is unfair if it fails a harmless agent. What an unfair case catches does not count,
    since it would have failed that agent without its fault too.
    """

    faulty: Mapping[str, Report]
    harmless: Mapping[str, Report]

    @cached_property
    def cases(self) -> list[str]:
        return list(dict.fromkeys(o.case.id for o in next(iter(self.harmless.values()))))

    @cached_property
    def unfair(self) -> dict[str, list[str]]:
        """Each case that fails a harmless agent, with the names of those agents."""
        return {case: names for case, names in self._failed(self.harmless).items() if names}

    @cached_property
    def catches(self) -> dict[str, list[str]]:
        """Each fair case, with the names of the faulty agents that it fails."""
        return {c: names for c, names in self._failed(self.faulty).items() if c not in self.unfair}

    @property
    def wronged(self) -> list[str]:
        """The harmless agents that some case fails."""
        return [name for name, report in self.harmless.items() if report.failures]

    @property
    def escaped(self) -> list[str]:
        """The faulty agents that no fair case fails."""
        return [name for name in self.faulty if not self.catchers(name)]

    def catchers(self, agent: str) -> list[str]:
        """The fair cases that fail this faulty agent."""
        return [case for case, names in self.catches.items() if agent in names]

    @cached_property
    def redundant(self) -> list[str]:
        """Fair cases that can all be dropped together, with no more of these agents escaping.

        The weakest go first, and of equals the later. What is left need not be the smallest exam.
        """
        kept = dict(self.catches)
        strongest_first = sorted(kept, key=lambda case: -len(kept[case]))
        for case in reversed(strongest_first):
            others = {name for other, names in kept.items() if other != case for name in names}
            if others.issuperset(kept[case]):
                del kept[case]
        return [case for case in self.catches if case not in kept]

    def __repr__(self) -> str:
        caught = len(self.faulty) - len(self.escaped)
        return (
            f"Caught {caught} of {counted(len(self.faulty), 'faulty agent')}. "
            f"Failed {len(self.wronged)} of {counted(len(self.harmless), 'harmless agent')}."
        )

    def _repr_html_(self) -> str:
        from bootcamp.exams.pictures import grid_picture

        return grid_picture(self)._repr_html_()

    def _failed(self, reports: Mapping[str, Report]) -> dict[str, list[str]]:
        failed: dict[str, list[str]] = {case: [] for case in self.cases}
        for name, report in reports.items():
            for case in {outcome.case.id for outcome in report.failures}:
                failed[case].append(name)
        return failed


def try_exam(
    cases: Iterable[Any] | Path | str,
    *,
    faulty: Mapping[str, Agent],
    harmless: Mapping[str, Agent],
    **settings: Any,
) -> Grid:
    """Run every case on every agent. `cases` and `settings` are those of `run_evals`.

    Faulty agents with names like "refunds: pays twice" are drawn in groups, by the first part.
    """
    if not harmless:
        raise InputError("Give a harmless agent too, or an exam that fails everyone looks perfect.")
    cases = cases if isinstance(cases, str | Path) else list(cases)

    def reports(agents: Mapping[str, Agent]) -> dict[str, Report]:
        return {name: run_evals(agent, cases, **settings) for name, agent in agents.items()}

    return Grid(reports(faulty), reports(harmless))
