"""A report's figures as plain data: its pass rate, buckets, cost, control and comparison."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from statistics import fmean
from typing import Any

from bootcamp.errors import InputError
from bootcamp.evals.outcome import figures, share
from bootcamp.evals.report import Comparison, Redact, Report
from bootcamp.evals.saved import cleaned, redactor_for
from bootcamp.stats import Estimate, mcnemar, paired_t, wilson

SIGNIFICANT = 0.05
_LEFT_OUT = ("events", "state", "asked", "fingerprint", "sources", "split")


def pass_rate(shares: Sequence[float]) -> Estimate:
    """The pass rate and its interval, from the share of each case's trials that passed.

    A share varies no more than a single pass or fail does, so Wilson's interval on the number of
    cases covers it. A clustered error is tighter, but falls to 0 when a few cases all agree.
    """
    if not shares:
        raise InputError("A report with no cases has no pass rate.")
    passes, cases = round(math.fsum(shares), 9), len(shares)
    low, high = wilson(math.floor(passes), cases).low, wilson(math.ceil(passes), cases).high
    return Estimate(round(fmean(shares), 12), low, high)


def paired_change(before: Sequence[float], after: Sequence[float]) -> dict[str, float]:
    """By McNemar's exact test for passes and failures, and a t-test for shares of trials."""
    if {*before, *after} <= {0, 1}:
        p_value = mcnemar(map(bool, before), map(bool, after))
    else:
        p_value = paired_t(before, after).p_value if len(before) > 1 else 1.0
    old, new = fmean(before), fmean(after)
    return {"before": old, "after": new, "gain": round(new - old, 12), "p_value": p_value}


def summarise(report: Report, change: Comparison | None, redact: Redact) -> dict[str, Any]:
    """Everything that the command prints."""
    clean, by_case = redactor_for(redact), list(report.by_case().values())
    shares = [share(trials) for trials in by_case]
    rate = pass_rate(shares)
    records = [[trial.record() for trial in trials] for trials in by_case]
    if not report.is_redacted:
        records = [[cleaned(record, clean) for record in trials] for trials in records]
    named = {
        "agent": report.settings.get("agent"),
        "control": _control(report, shares) if report.controls else None,
        "comparison": _comparison(change) if change else None,
    }
    return {
        **clean(named),
        "saved": report.path and str(report.path),
        "trials": max(map(len, by_case)),
        "passed": report.passed,
        "total": len(report),
        "pass_rate": rate.value,
        "interval": [rate.low, rate.high],
        "always_passed": shares.count(1),
        "buckets": dict(Counter(outcome.bucket for outcome in report.failures).most_common()),
        "checks": _counts((name, r.passed) for o in report for name, r in o.checks.items()),
        "splits": _counts((o.case.split, o.passed) for o in report if o.case.split),
        "usage": figures(report.usage),
        "cases": [
            {
                "case": results[0]["case"],
                "question": results[0].get("question") or clean(trials[0].case.question),
                "pass_rate": share(trials),
                "results": [{k: v for k, v in r.items() if k not in _LEFT_OUT} for r in results],
            }
            for trials, results in zip(by_case, records, strict=True)
        ],
    }


def _counts(results: Iterable[tuple[str, bool]]) -> dict[str, dict[str, int]]:
    counts: dict[str, dict[str, int]] = {}
    for name, passed in results:
        count = counts.setdefault(name, {"passed": 0, "total": 0})
        count["passed"] += passed
        count["total"] += 1
    return counts


def _control(report: Report, shares: list[float]) -> dict[str, Any]:
    best = max(report.controls, key=lambda name: sum(report.controls[name]))
    lead = paired_change(report.controls[best], shares)
    return {"best": best, "pass_rate": lead["before"], **{k: lead[k] for k in ("gain", "p_value")}}


def _comparison(change: Comparison) -> dict[str, Any]:
    return {
        "with": change.before.path and str(change.before.path),
        "pairs": len(change.before.by_case()),
        **change.change(),
        "better": change.fixed,
        "worse": change.broken,
    }
