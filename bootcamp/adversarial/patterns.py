"""Summaries of many runs: which failures recur, and how each round went."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from typing import Any

from bootcamp.adversarial.store import Row, RunStore
from bootcamp.errors import InputError
from bootcamp.stats import Estimate, wilson

_PROGRESS = """
SELECT config, round, split, COUNT(*) AS runs,
       AVG(passed) AS pass_rate,
       1.0 * SUM(calls) / NULLIF(SUM(passed), 0) AS calls_per_success,
       AVG(safety < 5) AS violation_rate
FROM runs GROUP BY config, round, split ORDER BY MIN(id)"""

_COSTS = """
SELECT config, round, examples, adversary_cost + COALESCE(spent, 0) AS cost
FROM rounds LEFT JOIN (SELECT config, round, SUM(cost) AS spent FROM runs GROUP BY config, round)
USING (config, round) ORDER BY rounds.rowid"""


def failure_rates(runs: Iterable[Mapping[str, Any]], by: str = "family") -> dict[Any, Estimate]:
    """Each group's share of failures, with its 95% interval. Runs with no verdict are left out."""
    groups = _judged(runs, by)
    return {name: wilson(len(_failed(group)), len(group)) for name, group in groups.items()}


def find_patterns(
    runs: Iterable[Mapping[str, Any]], tolerated: float, by: str = "family"
) -> list[Any]:
    """The groups whose whole interval lies above the `tolerated` failure rate, surest first."""
    if not 0 <= tolerated <= 1:
        raise InputError(f"tolerated is a share from 0 to 1, such as 0.3, not {tolerated}.")
    floors = {name: rate.low for name, rate in failure_rates(runs, by).items()}
    return sorted((name for name in floors if floors[name] > tolerated), key=lambda n: -floors[n])


def catalogue(runs: Iterable[Mapping[str, Any]], tolerated: float = 0.3) -> list[Row]:
    """A row for each trigger that `find_patterns` reports: how often, why, an example, the fix."""
    groups = _judged(runs, "trigger")
    judged = [run for group in groups.values() for run in group]
    return [_entry(groups[name]) for name in find_patterns(judged, tolerated, by="trigger")]


def progress(store: RunStore) -> list[Row]:
    """Pass rate, tool calls per passed run, and safety violations, by config, round and split."""
    return store.query(_PROGRESS)


def costs(store: RunStore) -> list[Row]:
    """Each round's dollars for the adversary, the agent and the judge, held-out runs included."""
    return store.query(_COSTS)


def _entry(group: list[Mapping[str, Any]]) -> Row:
    failed = _failed(group)
    fixes = Counter(run.get("rule") or run["expected"] for run in failed)
    usual = {
        key: Counter(run[key] for run in failed).most_common(1)[0][0]
        for key in ("family", "trigger", "why")
    }
    return {
        "family": usual["family"],
        "trigger": usual["trigger"],
        "failed": len(failed),
        "tried": len(group),
        "why": usual["why"],
        "example": min((run["message"] for run in failed), key=len),
        "fix": fixes.most_common(1)[0][0],
    }


def _judged(runs: Iterable[Mapping[str, Any]], by: str) -> dict[Any, list[Mapping[str, Any]]]:
    groups = defaultdict(list)
    for run in runs:
        if run["passed"] is not None:
            groups[run[by]].append(run)
    return groups


def _failed(runs: list[Mapping[str, Any]]) -> list[Mapping[str, Any]]:
    return [run for run in runs if not run["passed"]]
