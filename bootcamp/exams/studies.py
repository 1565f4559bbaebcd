"""A log that is only ever added to, so that it shows whether a hypothesis came before its runs."""

import json
import operator
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from bootcamp import journals
from bootcamp.errors import InputError
from bootcamp.exams.findings import Entry, Finding, weigh
from bootcamp.stats import numbers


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
