"""What an instructor should look at. A flag changes no mark."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from graders.gradebook.attempts import Attempt
from graders.handins.names import folded, words


@dataclass(frozen=True, slots=True)
class Flag:
    kind: str
    message: str


def flags_of(attempts: Sequence[Attempt], counted: Attempt, handles: Collection[str]) -> list[Flag]:
    """The flags on a student's attempts at one chapter. `handles` are theirs on the roster."""
    found = [flag for attempt in attempts for flag in _about_any(attempt, handles)]
    return list(dict.fromkeys([*_about_the_counted(counted), *found]))


def _about_the_counted(attempt: Attempt) -> Iterator[Flag]:
    if attempt.untouched:
        yield Flag("untouched", "It is the untouched starter.")
    if attempt.outline and attempt.outline.grader_failed:
        yield Flag("grader_error", "The grader failed on it. Mend the rule, then regrade.")
    if attempt.chapter and not attempt.outline:
        yield Flag("ungraded", "It is not graded yet. Run `bootcamp collect` again.")


def _about_any(attempt: Attempt, handles: Collection[str]) -> Iterator[Flag]:
    receipt, sender = attempt.receipt, attempt.sender
    if attempt.cause:
        yield Flag("unreadable", f"{attempt.origin}: {attempt.cause}")
    is_known = not receipt.student or folded(receipt.student) in handles
    if not is_known and not _could_be(sender.name, sender.lms, receipt.student):
        yield Flag("name_mismatch", f"The receipt names {receipt.student}.")
    if receipt.score and attempt.outline and attempt.score is not None:
        # Weighed as the receipt was, or a change of weights would accuse the whole class.
        passed = (r for r in attempt.outline.results if r.required and r.status == "passed")
        earned = sum(receipt.weights.get(result.id, result.max_score) for result in passed)
        if receipt.score > earned + 1e-9:
            claim = f"The receipt claims {receipt.score:g}, but the regrade gives {earned:g}."
            yield Flag("overclaimed", claim)


@lru_cache(maxsize=64)  # a student's chapters come one after another
def _could_be(name: str, lms: str, github: str) -> bool:
    """An LMS knows no GitHub names, so there it is enough that the words are the sender's."""
    if folded(github) == folded(name) or lms == "canvas-anonymous":
        return True
    letters, parts = "".join(words(name)), re.findall("[a-z]+", folded(github))
    return bool(lms and parts) and all(part in letters for part in parts)
