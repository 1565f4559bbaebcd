"""What an instructor should look at. A flag changes no mark."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from graders.gradebook.attempts import Attempt
from graders.handins.names import Sender, folded


@dataclass(frozen=True, slots=True)
class Flag:
    kind: str
    message: str


def flags_of(attempts: Sequence[Attempt], counted: Attempt) -> list[Flag]:
    """The flags on all of one student's attempts at one chapter."""
    found = [flag for attempt in attempts for flag in _about_any(attempt)]
    return list(dict.fromkeys([*_about_the_counted(counted), *found]))


def _about_the_counted(attempt: Attempt) -> Iterator[Flag]:
    if attempt.late:
        yield Flag("late", "Canvas marked it late.")
    if attempt.untouched:
        yield Flag("untouched", "It is the untouched starter.")
    if attempt.outline and attempt.outline.grader_failed:
        yield Flag("grader_error", "The grader failed on it. Mend the rule, then regrade.")
    if attempt.chapter and not attempt.outline:
        yield Flag("ungraded", "It is not graded yet. Run `bootcamp collect` again.")


def _about_any(attempt: Attempt) -> Iterator[Flag]:
    receipt = attempt.receipt
    if attempt.cause:
        yield Flag("unreadable", f"{attempt.origin}: {attempt.cause}")
    if receipt.student and not _could_be(attempt.sender, receipt.student):
        yield Flag("name_mismatch", f"The receipt names {receipt.student}.")
    if receipt.score and attempt.outline and attempt.score is not None:
        # Weighed as the receipt was, or a change of weights would accuse the whole class.
        passed = (r for r in attempt.outline.results if r.required and r.status == "passed")
        earned = sum(receipt.weights.get(result.id, result.max_score) for result in passed)
        if receipt.score > earned + 1e-9:
            claim = f"The receipt claims {receipt.score:g}, but the regrade gives {earned:g}."
            yield Flag("overclaimed", claim)


def _could_be(sender: Sender, github: str) -> bool:
    """An LMS knows no GitHub names, so there it is enough that the words are the sender's."""
    if folded(github) == folded(sender.name) or sender.lms == "canvas-anonymous":
        return True
    letters, words = "".join(_words(sender.name)), _words(github)
    return bool(sender.lms and words) and all(word in letters for word in words)


def _words(name: str) -> list[str]:
    plain = unicodedata.normalize("NFKD", folded(name))
    return re.findall(r"[a-z]+", "".join(c for c in plain if not unicodedata.combining(c)))
