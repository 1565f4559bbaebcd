"""What a finished run shows, as plain data: a pass rate, buckets, a control and a comparison."""

import math
from collections import Counter
from collections.abc import Sequence
from statistics import fmean
from typing import Any

from bootcamp.errors import InputError
from bootcamp.evals.own.conditions import constant_answers
from bootcamp.evals.own.plan import Plan
from bootcamp.evals.own.saved import SavedRun
from bootcamp.exams import constant_controls
from bootcamp.stats import Estimate, mcnemar, paired_t, wilson


def pass_rate(shares: Sequence[float]) -> Estimate:
    """From each case's share of trials passed. Only more cases narrow the interval.

    A share varies no more than a single pass or fail does, so Wilson's interval on the number of
    cases covers it. A clustered error is tighter, but falls to 0 when a few cases all agree.
    """
    passes, cases = round(math.fsum(shares), 9), len(shares)
    low, high = wilson(math.floor(passes), cases).low, wilson(math.ceil(passes), cases).high
    return Estimate(round(fmean(shares), 12), low, high)


def require_comparable(plan: Plan, earlier: SavedRun) -> None:
    """Asked before the run, so that a wrong file costs nothing."""
    earlier.require_same(plan, "condition")
    if len(earlier.passes().keys() & plan.fingerprints) < 2:
        raise InputError(f"{earlier.path} has results for fewer than two of these cases.")


def summarise(plan: Plan, run: SavedRun, earlier: SavedRun | None = None) -> dict[str, Any]:
    """Everything that the command prints, redacted if the run is."""
    numbers = range(1, plan.trials + 1)
    by_case = [[run.results[name, n] for n in numbers] for name in plan.fingerprints]
    shares = [fmean(trial["passed"] for trial in trials) for trials in by_case]
    every, rate = [trial for trials in by_case for trial in trials], pass_rate(shares)
    summary = {
        "agent": plan.agent,
        "saved": str(run.path),
        "trials": plan.trials,
        "passed": sum(trial["passed"] for trial in every),
        "total": len(every),
        "pass_rate": rate.value,
        "interval": [rate.low, rate.high],
        "always_passed": shares.count(1),
        "buckets": dict(Counter(t["bucket"] for t in every if not t["passed"]).most_common()),
        "control": _control(plan, run, shares) if plan.control else None,
        "comparison": _comparison(plan, earlier, shares) if earlier else None,
        "cases": [
            {"case": case.id, "question": case.question, "pass_rate": share, "results": trials}
            for case, share, trials in zip(plan.cases, shares, by_case, strict=True)
        ],
    }
    return dict(run.clean(summary))


def _control(plan: Plan, run: SavedRun, shares: list[float]) -> dict[str, Any]:
    positions = {name: n for n, name in enumerate(constant_answers(plan.cases))}
    marks = [run.results[name, 0]["constants"] for name in plan.fingerprints]
    controls = constant_controls(marks, positions, lambda passed, n: passed[n])
    lead = _change(controls.by_case[controls.best], shares)
    return {"best": controls.best, "pass_rate": controls.floor, **lead}


def _comparison(plan: Plan, earlier: SavedRun, shares: list[float]) -> dict[str, Any]:
    before = {name: fmean(passes) for name, passes in earlier.passes().items()}
    cases = zip(plan.cases, plan.fingerprints, shares, strict=True)
    pairs = [(case.id, before[name], share) for case, name, share in cases if name in before]
    _, old, new = zip(*pairs, strict=True)
    return {
        "with": str(earlier.path),
        "pairs": len(pairs),
        "before": fmean(old),
        "after": fmean(new),
        **_change(old, new),
        "better": [case for case, was, now in pairs if now > was],
        "worse": [case for case, was, now in pairs if now < was],
    }


def _change(before: Sequence[float], after: Sequence[float]) -> dict[str, float]:
    """Paired by case: McNemar's exact test for passes and failures, and a t-test for shares."""
    if {*before, *after} <= {0, 1}:
        p_value = mcnemar(map(bool, before), map(bool, after))
    else:
        p_value = paired_t(before, after).p_value if len(before) > 1 else 1.0
    return {"gain": round(fmean(after) - fmean(before), 12), "p_value": p_value}
