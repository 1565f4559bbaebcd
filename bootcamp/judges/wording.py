"""Rules about prose: does a text call for a practice, or only name it in order to forbid it?"""

import re
from collections.abc import Sequence

from bootcamp.errors import InputError

NEGATION = re.compile(r"\b(?:never|not|no|nobody|cannot|\w+n['’]t)\b", re.IGNORECASE)
_SENTENCE_END = re.compile(r"[.!?;](?!\w)|\n\s*(?:\n|[-*•] )")


def mentions(text: str, phrases: Sequence[str]) -> bool:
    """Whether any phrase occurs as whole words, in any case. "Never do X" mentions X."""
    return bool(_any_of(phrases).search(text))


def calls_for(text: str, phrases: Sequence[str]) -> bool:
    """Whether any phrase occurs with no English negation before it in its sentence.

    "If there is no time, do X" slips through, so use this beside a second signal.
    """
    return any(
        not NEGATION.search(_SENTENCE_END.split(text[: found.start()])[-1])
        for found in _any_of(phrases).finditer(text)
    )


def _any_of(phrases: Sequence[str]) -> re.Pattern[str]:
    if isinstance(phrases, str) or not phrases or not all(map(str.strip, phrases)):
        raise InputError('Give a list of phrases, none of them blank, such as ["skip the review"].')
    spaced = (r"\s+".join(map(re.escape, phrase.split())) for phrase in phrases)
    return re.compile(rf"(?<!\w)(?:{'|'.join(spaced)})(?!\w)", re.IGNORECASE)
