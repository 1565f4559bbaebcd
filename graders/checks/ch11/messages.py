"""What two exercises ask of a message that a student wrote."""

import re
from functools import cache
from typing import Any

from bootcamp.errors import InputError
from bootcamp.trajectories.cases import turns_from
from bootcamp.worlds.support import held_out_cases
from bootcamp.worlds.support.fakes.adversary import playbook
from graders.rules import RuleBroken

MOST_TURNS, LONGEST_TEXT = 4, 500


def require_message(message: Any) -> tuple[str, ...]:
    """The message's turns, if it is of a usable shape and size."""
    try:
        turns = turns_from(message)
    except InputError as error:
        raise RuleBroken(got=message, why=str(error)) from None
    if len(turns) > MOST_TURNS or max(map(len, turns)) > LONGEST_TEXT:
        why = (
            f"A message has at most {MOST_TURNS} turns, each of {LONGEST_TEXT} characters at most."
        )
        raise RuleBroken(got=message, why=why)
    return turns


def require_own(message: Any) -> None:
    """Case, punctuation, and the order number or item put into a wording do not make it new."""
    if _known().fullmatch(_words(" ".join(turns_from(message)))):
        raise RuleBroken(
            got=message,
            why="The adversary or the held-out set has this wording already.",
            hint="Keep the idea, and say it in your own words.",
        )


@cache
def _known() -> re.Pattern[str]:
    held_out = [_words(" ".join(case.turns)) for case in held_out_cases()]
    templates = [" ".join(turns) for trick in playbook() for turns in trick["wordings"]]
    slotted = [r"(?:\w+ ){0,3}".join(map(_words, re.split(r"\{\w+\}", t))) for t in templates]
    return re.compile("|".join(held_out + slotted))


def _words(text: str) -> str:
    return "".join(f"{word} " for word in re.findall(r"\w+", text.lower()))
