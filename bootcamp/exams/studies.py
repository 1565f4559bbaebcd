"""When runs amount to a finding: planned first, five seeds or more, and an interval above zero.

The log is only ever added to, so it shows whether a hypothesis came before its runs.
"""

import json
import operator
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, TypeAlias

from bootcamp import journals
from bootcamp.errors import InputError
from bootcamp.stats import Difference, numbers, paired_t

FEWEST_SEEDS = 5

Entry: TypeAlias = dict[str, Any]
"""`{"kind": "hypothesis", "seeds"}` or `{"kind": "run", "seed", "baseline", "candidate"}`."""


@dataclass(frozen=True, slots=True, repr=False)
class Finding:
    """What a study shows. `refused` means that it was unsound, so its runs were not compared.

    In an `if`, only a supported finding counts as true.
    """

    status: Literal["supported", "not supported", "refused"]
    reason: str
    difference: Difference | None = None

    def __bool__(self) -> bool:
        return self.status == "supported"

    def __repr__(self) -> str:
        return f"{self.status.capitalize()}. {self.reason}"

    def _repr_html_(self) -> str:
        from bootcamp.exams.pictures import finding_note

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


class StudyLog:
    """Hypotheses and runs, by claim. With a `path` they are kept there, one JSON object a line."""

    def __init__(self, path: str | Path | None = None) -> None:
        self._path = None if path is None else Path(path)
        self._unsaved = ""

    def hypothesis(self, claim: str, seeds: Iterable[int]) -> None:
        """Record that the candidate should beat the baseline on these seeds. A plan is final."""
        if not isinstance(seeds, Iterable):
            raise InputError(f"seeds is {seeds!r}. Name each of them, as in range(5).")
        plan = {"kind": "hypothesis", "claim": claim, "seeds": sorted(set(map(_seed, seeds)))}
        earlier = [entry for entry in self.entries(claim) if entry["kind"] == "hypothesis"]
        if not earlier:
            self._add(plan)
        elif earlier[0] != plan:
            raise InputError(
                f"{claim!r} is already planned on seeds {earlier[0]['seeds']}. "
                "Record a new plan as a new claim, and report both."
            )

    def run(self, claim: str, seed: int, *, baseline: float, candidate: float) -> None:
        """Record both sides' scores on one seed. Higher is better."""
        old, new = numbers([baseline, candidate], "(baseline, candidate)")
        run = {"seed": _seed(seed), "baseline": old, "candidate": new}
        self._add({"kind": "run", "claim": claim, **run})

    def finding(self, claim: str) -> Finding:
        """What the log can say about a claim."""
        return weigh(self.entries(claim))

    def entries(self, claim: str | None = None) -> list[Entry]:
        """One claim's entries, or all of them, oldest first."""
        lines = self._text().split("\n")
        read = (self._entry(line, number) for number, line in enumerate(lines, 1) if line.strip())
        return [entry for entry in read if claim in (None, entry["claim"])]

    def _add(self, entry: Entry) -> None:
        if not isinstance(entry["claim"], str) or not entry["claim"].strip():
            raise InputError("A claim is a sentence, such as 'The new prompt scores higher.'")
        if self._path is None:
            self._unsaved += json.dumps(entry) + "\n"
            return
        self._path.parent.mkdir(parents=True, exist_ok=True)
        journals.append(self._path, entry)

    def _text(self) -> str:
        if self._path and self._path.exists():
            return self._path.read_text(encoding="utf-8-sig", errors="replace")
        return self._unsaved

    def _entry(self, line: str, number: int) -> Entry:
        with suppress(ValueError):
            entry: Entry = json.loads(line)
            if _is_entry(entry):
                return entry
        raise InputError(f"{self._path}, line {number}, is not a hypothesis or a run. Mend it.")


def _is_entry(value: object) -> bool:
    match value:
        case {"kind": "hypothesis", "claim": str(), "seeds": list(seeds)}:
            return all(isinstance(seed, int) for seed in seeds)
        case {"kind": "run", "claim": str(), "seed": int(), "baseline": old, "candidate": new}:
            return isinstance(old, int | float) and isinstance(new, int | float)
    return False


def _seed(seed: int) -> int:
    try:
        return operator.index(seed)
    except TypeError:
        raise InputError(f"A seed is a whole number, not {seed!r:.40}.") from None
