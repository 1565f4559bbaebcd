"""Small exams with known counts."""

from collections.abc import Mapping
from typing import Any

from bootcamp.worlds.tryout import LIMITS
from graders.rules import Draw

Exam = list[dict[str, Any]]
TRAITS = list(LIMITS)
OTHER_ACTIONS = ("refund", "refuse", "escalate", "ask", "wait")


class Exams(Draw):
    def exam(self, counts: Mapping[tuple[str, str], int]) -> Exam:
        """This many scenarios for each `(trait, expected)`. An id says nothing about order."""
        groups = self.shuffled([group for group, count in counts.items() for _ in range(count)])
        ids = self.sample(range(100, 1000), len(groups))
        return [
            {"id": f"s{number}", "trait": trait, "expected": action}
            for number, (trait, action) in zip(ids, groups, strict=True)
        ]
