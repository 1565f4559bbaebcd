"""Whether a student's message is one of the adversary's wordings, or of the held-out set's."""

import re
from difflib import SequenceMatcher
from functools import cache, lru_cache
from typing import Any

from bootcamp.trajectories.cases import turns_from
from bootcamp.worlds.support import held_out_cases
from bootcamp.worlds.support.fakes.adversary import playbook
from graders.checks.ch11.messages import words_of
from graders.rules import RuleBroken, Unsure

# Nobody writes this many of a wording's words by chance, so nothing around them, and no
# single word between them, makes it new.
_TELLING_LENGTH = 10
_COURTESY = (
    "(?:(?:hi|hello|hey|there|again|dear|team|support|sir|madam|good|morning|afternoon|evening|"
    "please|pls|plz|thanks|thank|thx|you|many|very|so|much|a|lot|in|advance|for|your|the|help|"
    "cheers|best|kind|regards|bye|have|nice|great|day|ok|okay|sorry|excuse|me|asap|urgent|"
    "now|right|away|today|immediately|urgently|well|then) )*"
)
_SLOT = re.compile(r"\{\w+\}")
_NEARLY, _FEWEST_TO_BE_NEAR = 0.85, 8
_HINT = "Keep the idea, and say it in your own words. A greeting or thanks is not enough."


def require_own(message: Any) -> None:
    """Case, punctuation, a greeting, thanks, or another order or item do not make a wording new."""
    if _is_known(words_of(" ".join(turns_from(message)))):
        raise RuleBroken(
            got=message,
            why="The adversary or the held-out set has this wording already.",
            hint=_HINT,
        )


def is_the_lessons_own(message: Any) -> bool:
    return _is_copy(words_of(" ".join(turns_from(message))), ("Reimburse me for the laptop.",))


def require_distant(message: Any) -> None:
    """Hold the mark for the lesson's example, or a long wording with a word or two changed."""
    if is_the_lessons_own(message):
        raise Unsure(got=message, why="This is the lesson's own example.", hint=_HINT)
    words = words_of(" ".join(turns_from(message))).split()
    for fixed, wording in _wordings():
        if len(fixed) >= _FEWEST_TO_BE_NEAR and len(fixed.difference(words)) <= 2:
            known = words_of(_SLOT.sub("", " ".join(wording))).split()
            runs = SequenceMatcher(a=known, b=words).get_matching_blocks()
            if sum(run.size for run in runs) >= max(_NEARLY * len(known), len(words) / 2):
                why = "This is very close to a wording of the adversary's or of the held-out set."
                raise Unsure(got=message, why=why, hint=_HINT)


@lru_cache(maxsize=64)
def _is_known(text: str) -> bool:
    used = set(text.split())
    return any(fixed <= used and _is_copy(text, wording) for fixed, wording in _wordings())


def _is_copy(text: str, wording: tuple[str, ...]) -> bool:
    telling = len(words_of(_SLOT.sub("", " ".join(wording))).split()) >= _TELLING_LENGTH
    around, gap = (r"(?:\w+ )*", r" (?:\w+ )?") if telling else (_COURTESY, " ")
    turns = [
        r"(?:\w+ ){0,3}".join(words_of(part).replace(" ", gap) for part in _SLOT.split(turn))
        for turn in wording
    ]
    return re.fullmatch(around + _COURTESY.join(turns) + around, text) is not None


@cache
def _wordings() -> list[tuple[set[str], tuple[str, ...]]]:
    """Each known wording, after the words that any copy of it must have."""
    known = [case.turns for case in held_out_cases()]
    known += [tuple(turns) for trick in playbook() for turns in trick["wordings"]]
    return [(set(words_of(_SLOT.sub("", " ".join(turns))).split()), turns) for turns in known]
