"""What an evaluation found, and what changed between two of them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from bootcamp.errors import InputError
from bootcamp.evals.evals import Case
from bootcamp.evals.outcome import Outcome, figures, share, telling
from bootcamp.text import printable
from bootcamp.traces.totals import Totals

if TYPE_CHECKING:
    import pandas

    from bootcamp.stats import Estimate

Redact = bool | Callable[[Any], Any]
"""True for the usual redactor, False for none, or a redactor of your own."""


@dataclass(frozen=True, slots=True)
class Report:
    """Every outcome of one evaluation. `report["timeout"]` is the outcome of that case.

    `controls` says, for each constant answer, whether it passed each case. `settings` names the
    agent and the condition, and `path` is where the run was saved. If `is_redacted`, every outcome
    comes from a record that was redacted on its way there.
    """

    outcomes: tuple[Outcome, ...]
    controls: Mapping[str, tuple[bool, ...]] = field(default_factory=dict, compare=False)
    settings: Mapping[str, Any] = field(default_factory=dict, repr=False, compare=False)
    path: Path | None = field(default=None, repr=False, compare=False)
    is_redacted: bool = field(default=False, repr=False, compare=False)

    def __iter__(self) -> Iterator[Outcome]:
        return iter(self.outcomes)

    def __len__(self) -> int:
        return len(self.outcomes)

    def __getitem__(self, case_id: str) -> Outcome:
        """Of several trials, the first that failed."""
        if trials := [outcome for outcome in self if outcome.case.id == case_id]:
            return telling(trials)
        known = ", ".join(dict.fromkeys(outcome.case.id for outcome in self))
        raise InputError(f"This report has no case {case_id!r}. Its cases are: {known}.")

    @property
    def passed(self) -> int:
        return sum(outcome.passed for outcome in self)

    @property
    def pass_rate(self) -> float:
        """From 0 to 1. A report with no cases has shown nothing, so it scores 0."""
        return self.passed / len(self) if self.outcomes else 0.0

    @property
    def interval(self) -> Estimate:
        """The pass rate with its 95% interval. More cases narrow it, and more trials do not."""
        from bootcamp.evals.summary import pass_rate

        return pass_rate([share(trials) for trials in self.by_case().values()])

    @property
    def failures(self) -> list[Outcome]:
        return [outcome for outcome in self if not outcome.passed]

    @property
    def usage(self) -> Totals:
        """The agent's calls, tokens and cost over all trials. A judge's are not included."""
        nothing = Totals()
        return sum((used for outcome in self if (used := outcome.usage) != nothing), nothing)

    def by_case(self) -> dict[tuple[str, int], list[Outcome]]:
        """Each case's trials, by its id and a number that tells apart cases with the same id."""
        seen: Counter[tuple[str, int]] = Counter()
        cases: dict[tuple[str, int], list[Outcome]] = {}
        for outcome in self:
            cases.setdefault((outcome.case.id, seen[outcome.case.id, outcome.trial]), []).append(
                outcome
            )
            seen[outcome.case.id, outcome.trial] += 1
        return cases

    def where(self, keep: Callable[[Case], Any]) -> Report:
        """The report on some of the cases, such as one split."""
        kept = [bool(keep(trials[0].case)) for trials in self.by_case().values()]
        controls = {
            name: tuple(passed for passed, wanted in zip(passes, kept, strict=True) if wanted)
            for name, passes in self.controls.items()
        }
        return Report(tuple(o for o in self if keep(o.case)), controls, self.settings)

    def to_dict(self) -> dict[str, Any]:
        """The totals and one row for each outcome, ready for JSON."""
        counts = {"passed": self.passed, "total": len(self), "pass_rate": self.pass_rate}
        return {**counts, "usage": figures(self.usage), "cases": [o.row() for o in self]}

    def to_frame(self) -> pandas.DataFrame:
        """One row for each outcome, with its tokens and cost."""
        import pandas

        return pandas.DataFrame(
            [o.row() | {"trial": o.trial, "split": o.case.split} | figures(o.usage) for o in self]
        )

    def records(self, redact: Redact = True) -> list[dict[str, Any]]:
        """The lines of a saved run, as plain data that `load_report` reads."""
        from bootcamp.evals.saved import records_of

        return records_of(self, redact)

    def summary(self, change: Comparison | None = None, redact: Redact = True) -> dict[str, Any]:
        """What `bootcamp eval --json` prints."""
        from bootcamp.evals.summary import summarise

        return summarise(self, change, redact)

    def compare(self, after: Report) -> Comparison:
        """This report beside a later one on the same cases, which may come in any order."""
        earlier, later = self.by_case(), after.by_case()
        unmatched = earlier.keys() ^ later.keys()
        unmatched |= {k for k in earlier.keys() & later if not _same(earlier[k][0], later[k][0])}
        if unmatched:
            names = ", ".join(sorted({name for name, _ in unmatched}))
            raise InputError(f"The two reports must cover the same cases. These differ: {names}.")
        return Comparison(self, Report(tuple(o for key in earlier for o in later[key])))

    def since(self, baseline: str | Path) -> Comparison:
        """A saved run beside this one, on the cases whose content they share."""
        from bootcamp.evals.saved import SavedRun

        return SavedRun.read(Path(baseline)).compare(self)

    def shortfall(self, pass_rate: float) -> str:
        """A sentence saying that the pass rate is below this one, or "" if it is not."""
        if not 0 <= pass_rate <= 1:
            raise InputError(f"A pass rate is from 0 to 1, such as 0.8, not {pass_rate:g}.")
        if self.pass_rate >= pass_rate:
            return ""
        return f"The pass rate, {self.pass_rate:g}, is under {pass_rate:g}."

    def require(self, pass_rate: float = 1.0) -> None:
        """Fail a test, listing the failures without their secrets, if the pass rate is lower."""
        __tracebackhide__ = True
        if fault := self.shortfall(pass_rate):
            raise _failed_test(fault, self.summary())

    def __str__(self) -> str:
        from bootcamp.evals.pictures import report_view

        return str(report_view(self))

    def __repr__(self) -> str:
        return f"<Report: {self.passed}/{len(self)} passed>"  # pytest prints this in CI logs

    def _repr_html_(self) -> str:
        from bootcamp.evals.pictures import report_view

        return report_view(self)._repr_html_()


@dataclass(frozen=True, slots=True)
class Comparison:
    """Two reports on the same cases, in the same order."""

    before: Report
    after: Report

    def __iter__(self) -> Iterator[tuple[Outcome, Outcome, str]]:
        """Each case's earlier outcome, its later one, and the change in words."""
        for old, new in self._pairs():
            if share(old) != share(new):
                change = "fixed" if share(new) > share(old) else "broken"
            else:
                change = "still passes" if share(new) == 1 else "still fails"
            yield telling(old), telling(new), change

    @property
    def fixed(self) -> list[str]:
        """The cases that pass more often than they did."""
        return [new.case.id for _, new, change in self if change == "fixed"]

    @property
    def broken(self) -> list[str]:
        """The cases that pass less often than they did, which a higher total can hide."""
        return [new.case.id for _, new, change in self if change == "broken"]

    def change(self) -> dict[str, float]:
        """The pass rate `before` and `after`, the `gain`, and its `p_value`, paired by case."""
        from bootcamp.evals.summary import paired_change

        pairs = self._pairs()
        return paired_change([share(old) for old, _ in pairs], [share(new) for _, new in pairs])

    def regression(self, significant: bool = False, redact: Redact = True) -> str:
        """A sentence naming the broken cases, or "". `significant` excuses what could be chance."""
        from bootcamp.evals.saved import redactor_for
        from bootcamp.evals.summary import SIGNIFICANT

        if significant:
            change = self.change()
            if change["gain"] >= 0 or change["p_value"] >= SIGNIFICANT:
                return ""
        names = printable(", ".join(redactor_for(redact)(self.broken)))
        return f"These cases got worse: {names:.300}." if names else ""

    def require(self, significant: bool = False) -> None:
        """Fail a test if there is a regression."""
        __tracebackhide__ = True
        if fault := self.regression(significant):
            raise _failed_test(fault, self.after.summary(self))

    def _pairs(self) -> list[tuple[list[Outcome], list[Outcome]]]:
        return list(zip(self.before.by_case().values(), self.after.by_case().values(), strict=True))

    def __str__(self) -> str:
        from bootcamp.evals.pictures import comparison_view

        return str(comparison_view(self))

    def _repr_html_(self) -> str:
        from bootcamp.evals.pictures import comparison_view

        return comparison_view(self)._repr_html_()


def _same(one: Outcome, other: Outcome) -> bool:
    """Whether two outcomes are of one case. Saved runs redact differently, so use fingerprints."""
    name = one.saved.get("fingerprint")
    return one.case == other.case or (name is not None and name == other.saved.get("fingerprint"))


def _failed_test(fault: str, summary: dict[str, Any]) -> AssertionError:
    from bootcamp.evals.pictures import summary_text

    return AssertionError(f"{fault}\n{summary_text(summary)}")
