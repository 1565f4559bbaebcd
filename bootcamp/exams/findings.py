"""When runs amount to a finding: planned first, five seeds or more, and an interval above zero."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

from bootcamp.stats import Difference, paired_t

FEWEST_SEEDS = 5

Entry: TypeAlias = dict[str, Any]
"""`{"kind": "hypothesis", "seeds"}` or `{"kind": "run", "seed", "baseline", "candidate"}`."""


@dataclass(frozen=True, slots=True, repr=False)
class Finding:
    """`refused` means that the runs were not weighed at all. Only a supported finding is true."""

    status: Literal["supported", "not supported", "refused"]
    reason: str
    difference: Difference | None = None

    def __bool__(self) -> bool:
        return self.status == "supported"

    def __repr__(self) -> str:
        return f"{self.status.capitalize()}. {self.reason}"

    def _repr_html_(self) -> str:
        from bootcamp.display.exams import finding_note

        return finding_note(self)._repr_html_()


def weigh(entries: Sequence[Entry]) -> Finding:
    """Decide whether one study's entries, oldest first, show the candidate beating the baseline.

    Only planned seeds count, each by its first run: dropping, adding or rerunning seeds until the
    result looks good changes nothing.
    """
    plan = next((entry for entry in entries if entry["kind"] == "hypothesis"), None)
    if plan is None:
        return Finding("refused", "No hypothesis was recorded.")
    seeds = sorted(set(plan["seeds"]))
    if len(seeds) < FEWEST_SEEDS:
        return Finding("refused", f"A finding needs {FEWEST_SEEDS} seeds; the plan has {seeds}.")
    if seen := sorted(_first_runs(entries[: entries.index(plan)]).keys() & seeds):
        return Finding("refused", f"Seeds {seen} were run before the hypothesis. Plan fresh ones.")
    runs = _first_runs(entries)
    if missing := [seed for seed in seeds if seed not in runs]:
        return Finding("refused", f"Seeds {missing} were planned and have not been run.")
    return _compare([(runs[seed]["baseline"], runs[seed]["candidate"]) for seed in seeds])


def _first_runs(entries: Sequence[Entry]) -> dict[int, Entry]:
    return {entry["seed"]: entry for entry in reversed(entries) if entry["kind"] == "run"}


def _compare(pairs: list[tuple[float, float]]) -> Finding:
    if len(set(pairs)) == 1:
        return Finding("refused", "Every seed gave the same scores. Does the seed reach the run?")
    baselines, candidates = zip(*pairs, strict=True)
    difference = paired_t(baselines, candidates)
    gain = f"Over {len(pairs)} seeds the gain is {difference.gain:+.3f}"
    if difference.gain.low > 0:
        return Finding("supported", f"{gain}, clear of zero.", difference)
    why = "the candidate is worse" if difference.gain.high < 0 else "zero is not ruled out"
    return Finding("not supported", f"{gain}: {why}.", difference)
