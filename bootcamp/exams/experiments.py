"""One change to an agent, tried before and after on development cases and on held-out ones."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from bootcamp.errors import InputError
from bootcamp.stats import Estimate, paired_gain
from bootcamp.traces import Trace

if TYPE_CHECKING:
    from bootcamp.evals import Comparison, Report

SPLITS = ("development", "held_out")
VERSIONS = ("before", "after")
BETTER, WORSE, NO_EFFECT = "better", "worse", "no effect"
FEWEST_CASES = {"development": 8, "held_out": 12}
"""What the capstone asks for. An experiment of your own may be smaller."""
MOST_CASES = 200
LONGEST_TEXT = 2_000

# A model call repeats the whole conversation, which the other events already hold.
_REPEATED = ("prompt", "tools", "attributes", "response")
_RUN_FIELDS = ("passed", "reason", "bucket", "answer")

Pair = dict[str, Any]
"""A case's `id`, `question`, `asked` and `note`, the `constants` that pass it, and its two runs.

The runs are under `before` and `after`. Each has `passed`, `reason`, `bucket`, `answer`, `events`.
"""


@dataclass(frozen=True, repr=False)
class Experiment:
    """A hypothesis, the change that tests it, and every run, as plain data."""

    hypothesis: str
    change: str
    development: list[Pair]
    held_out: list[Pair]
    unread: list[str] = field(default_factory=list)
    """The sentences of the changed prompt that a fake could not read."""

    def __repr__(self) -> str:
        return f"<Experiment: {len(self.development)} + {len(self.held_out)} held-out cases>"

    def cases(self, split: str) -> list[Pair]:
        if split not in SPLITS:
            raise InputError(f"The split is {' or '.join(map(repr, SPLITS))}, not {split!r}.")
        return self.development if split == SPLITS[0] else self.held_out

    def passes(self, version: str, split: str = "held_out") -> list[bool]:
        """Whether the agent passed each case, "before" or "after" the change."""
        return [case[version]["passed"] for case in self.cases(split)]

    def control(self) -> tuple[str, int]:
        """The constant answer that passes the most held-out cases, and how many it passes."""
        names = [name for case in self.held_out for name in case["constants"]]
        best = max(dict.fromkeys(names), key=names.count, default="refuse")
        return best, sum(best in case["constants"] for case in self.held_out)

    def gain(self, split: str = "held_out") -> Estimate:
        """The pass rate after the change minus the one before it, with its 95% interval."""
        return paired_gain(self.passes("before", split), self.passes("after", split))

    def figures(self) -> dict[str, float]:
        """The held-out `control`, `before` and `after` pass rates, and `gain`, `low` and `high`."""
        count, gain = len(self.held_out), self.gain()
        rates = {version: sum(self.passes(version)) / count for version in VERSIONS}
        interval = {"gain": gain.value, "low": gain.low, "high": gain.high}
        return {"control": self.control()[1] / count, **rates, **interval}

    def conclusion(self) -> str:
        """What the held-out interval allows. "No effect" means that these cases showed none."""
        gain = self.gain()
        return BETTER if gain.low > 0 else WORSE if gain.high < 0 else NO_EFFECT

    def report(self, version: str, split: str = "held_out") -> Report:
        """One version's runs on one split, with their traces."""
        from bootcamp.evals import Case, Outcome, Report

        return Report(
            tuple(
                Outcome.from_record(
                    Case(case["id"], case["question"]), case[version] | {"trial": 1}
                )
                for case in self.cases(split)
            )
        )

    def comparison(self, split: str = "held_out") -> Comparison:
        """The two versions, case by case."""
        return self.report("before", split).compare(self.report("after", split))


def failed_runs(report: Report) -> list[Trace]:
    """The failures' traces, for the reviewer. Each is named by its question, which outlasts ids."""
    return [
        Trace(one.case.question, one.trace.events, {"passed": False, "goal": one.reason})
        for one in report.failures
    ]


def run_experiment(
    baseline: Report,
    before: Any,
    after: Any,
    held_out: Iterable[Any],
    *,
    hypothesis: str,
    change: str,
    notes: Mapping[str, str] | None = None,
    **settings: Any,
) -> Experiment:
    """Run the agent `after` on the baseline's cases, and then both agents on the held-out ones.

    `baseline` is the report of the agent `before` on the development cases. `notes` says, by
    question, what went wrong there. `settings` go to `run_evals`. Bad input stops it at once.
    """
    from bootcamp.evals import run_evals
    from bootcamp.evals.engine import make_plan

    notes, development = dict(notes or {}), [outcome.case for outcome in baseline]
    for name, text in [("hypothesis", hypothesis), ("change", change), *notes.items()]:
        if not (isinstance(text, str) and text.strip() and len(text) <= LONGEST_TEXT):
            raise InputError(f"Write {name!r} before the run, in 1 to {LONGEST_TEXT:,} characters.")
    if unknown := sorted(map(repr, notes.keys() - {case.question for case in development})):
        raise InputError(f"There is a note on {unknown[0]}, but the baseline has no such question.")
    if settings.get("trials", 1) != 1 or any(outcome.trial != 1 for outcome in baseline):
        raise InputError("An experiment runs each case once. Spend further runs on new cases.")
    cases = make_plan(before, held_out, **settings).cases
    if not (development and cases and len(development) + len(cases) <= MOST_CASES):
        raise InputError(f"An experiment needs cases in both splits, and {MOST_CASES} at most.")
    changed = run_evals(after, development, **settings)
    old = run_evals(before, cases, **(settings | {"control": True}))
    new = run_evals(after, cases, **settings)
    unread = [said for outcome in changed for said in outcome.trace.meta.get("unread", ())]
    splits = _paired(baseline, changed, notes), _paired(old, new, {})
    return Experiment(hypothesis.strip(), change.strip(), *splits, list(dict.fromkeys(unread)))


def _paired(before: Report, after: Report, notes: Mapping[str, str]) -> list[Pair]:
    from bootcamp.evals.saved import line_of

    cases = []
    for position, outcomes in enumerate(zip(before, after, strict=True)):
        old, new = (line_of(one.case, "", one, lambda value: value) for one in outcomes)
        cases.append(
            {
                "id": old["case"],
                "question": old["question"],
                "asked": old["asked"],
                "note": notes.get(old["question"], ""),
                "constants": [name for name, marks in before.controls.items() if marks[position]],
                "before": _run(old),
                "after": _run(new),
            }
        )
    return cases


def _run(record: Mapping[str, Any]) -> dict[str, Any]:
    """Every event of a run, with the prompt of its first model call only."""
    events = record.get("events", [])
    first: dict[str, Any] = next((event for event in events if event.get("prompt")), {})
    kept = [
        {key: value for key, value in event.items() if key not in _REPEATED and value is not None}
        | ({"prompt": event["prompt"]} if event is first else {})
        for event in events
    ]
    return {name: record[name] for name in _RUN_FIELDS} | {"events": kept}
