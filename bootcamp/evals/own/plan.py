"""What one evaluation runs, and how."""

import math
from collections import Counter
from dataclasses import asdict, dataclass
from functools import cached_property

from bootcamp.errors import InputError
from bootcamp.evals.cases import OwnCase
from bootcamp.redaction.fingerprints import fingerprint

MATCHES = ("contains", "exact")
MOST_JOBS = 30  # Windows waits on 63 handles at most, and a worker has two
MOST_TRIALS = 1_000_000
LONGEST_TIMEOUT = 86_400


@dataclass(frozen=True)
class Plan:
    """`agent` is `module:function`. So is `condition`, unless it is one of `MATCHES`."""

    agent: str
    cases: list[OwnCase]
    condition: str = "contains"
    trials: int = 1
    jobs: int = 1
    timeout: float = 60.0
    control: bool = True

    def __post_init__(self) -> None:
        if not 1 <= self.trials * len(self.cases) <= MOST_TRIALS:
            raise InputError(f"--trials times the number of cases must be 1 to {MOST_TRIALS:,}.")
        if not 1 <= self.jobs <= MOST_JOBS:
            raise InputError(f"--jobs must be from 1 to {MOST_JOBS}, not {self.jobs}.")
        if math.isnan(self.timeout) or not 0 < self.timeout <= LONGEST_TIMEOUT:
            raise InputError(f"--timeout is in seconds, above 0 and {LONGEST_TIMEOUT:,} at most.")
        if self.condition in MATCHES:
            self._require_something_to_check()

    @cached_property
    def fingerprints(self) -> list[str]:
        """A name for each case's content, which survives reordering, new ids and redaction."""
        seen: Counter[str] = Counter()
        names = []
        for case in self.cases:
            read = {} if self.condition in MATCHES else case.extra
            shape, hint, _ = fingerprint(asdict(case) | {"id": "", "extra": read})
            seen[shape + hint] += 1
            names.append(f"{shape}{hint}-{seen[shape + hint]}")
        return names

    def _require_something_to_check(self) -> None:
        for case in self.cases:
            if not (case.expected or case.sources or case.should_refuse):
                raise InputError(
                    f"Case {case.id!r} has no expected answer and no sources, so nothing can be "
                    "checked. Give it one of them, or pass --condition module:function."
                )
