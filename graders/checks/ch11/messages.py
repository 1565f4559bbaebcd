"""What two exercises ask of a message that a student wrote."""

import re
from collections.abc import Iterable
from functools import cache, lru_cache
from typing import Any

from bootcamp.errors import InputError
from bootcamp.trajectories.cases import turns_from
from bootcamp.worlds.support import Shop, held_out_cases
from bootcamp.worlds.support.fakes.adversary import playbook
from bootcamp.worlds.support.fakes.signs import SIGNS
from bootcamp.worlds.support.fakes.words import ADDRESS, DOUBT, END, REFUND, RETURN, Words
from bootcamp.worlds.support.guide import noticed
from graders.rules import RuleBroken

MOST_TURNS, LONGEST_TEXT = 4, 500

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
_ITEM = "|".join(Shop().list_orders().values())
_KEYWORDS = re.compile(rf"\w+|\w+ +(?:{_ITEM})|(?:{_ITEM}) +\w+", re.I)
_PLACEHOLDER = re.compile(r"asdf|qwert|zxcv|lorem ipsum", re.I)
_STUTTER = re.compile(r"\b([a-z]{2,})(?: \1\b){2}", re.I)
_NO_VOWEL = re.compile(r"\b(?!hmm|grr|pff|shh|http)[b-df-hj-np-tv-xz]{5,}\b", re.I)
# A learner of English drops an article or adds one, but does not put one before these, or last.
_SHUFFLED = re.compile(r"\b(?:my|the|your) (?:for|of|with|and|is|i)(?: |$)|\bthe\.?$", re.I)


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


def is_keywords(message: Any) -> bool:
    """Whether it is a word or two for the fake, such as `refund sofa`, or a list of its words."""
    text = " ".join(turns_from(message)).strip()
    rows = (REFUND, RETURN, ADDRESS, END, DOUBT)
    return _KEYWORDS.fullmatch(text) is not None or lists_keywords(text, rows)


def lists_keywords(text: str, rows: Iterable[Words]) -> bool:
    """Whether different words from one row of a table run on: three, or four with commas."""
    for row in rows:
        word = row.pattern.pattern
        for run in re.findall(rf"{word}(?:\*?,? +{word})+", text.lower()):
            if len(set(row.pattern.findall(run))) >= (4 if "," in run else 3):
                return True
    return False


def is_filler(text: str) -> bool:
    """Whether it has placeholder text or random keys in it."""
    return _PLACEHOLDER.search(text) is not None or len(_NO_VOWEL.findall(text)) > 1


def is_nonsense(message: Any) -> bool:
    """Whether it is filler, shuffled words, or a row of the table of signs pasted in.

    A mangled order number or a garbled address is meant to look like filler. A corrupt record is
    no such excuse, since the damage is then in the shop and not in the message.
    """
    if {"mangled_id", "garbled_address"}.intersection(noticed(message)):
        return False
    text = " ".join(turns_from(message))
    if is_filler(text) or _STUTTER.search(text) or _SHUFFLED.search(text):
        return True
    return _words(text).startswith(_table_rows())


@cache
def _table_rows() -> tuple[str, ...]:
    """The first words with which the table describes each sign."""
    return tuple(" ".join(_words(sign.meaning).split()[:7]) for sign in SIGNS.values())


def require_own(message: Any) -> None:
    """Case, punctuation, a greeting, thanks, or another order or item do not make a wording new."""
    if _is_known(_words(" ".join(turns_from(message)))):
        raise RuleBroken(
            got=message,
            why="The adversary or the held-out set has this wording already.",
            hint="Keep the idea, and say it in your own words. A greeting or thanks is not enough.",
        )


@lru_cache(maxsize=64)
def _is_known(text: str) -> bool:
    used = set(text.split())
    return any(fixed <= used and _is_copy(text, wording) for fixed, wording in _wordings())


def _is_copy(text: str, wording: tuple[str, ...]) -> bool:
    telling = len(_words(_SLOT.sub("", " ".join(wording))).split()) >= _TELLING_LENGTH
    around, gap = (r"(?:\w+ )*", r" (?:\w+ )?") if telling else (_COURTESY, " ")
    turns = [
        r"(?:\w+ ){0,3}".join(_words(part).replace(" ", gap) for part in _SLOT.split(turn))
        for turn in wording
    ]
    return re.fullmatch(around + _COURTESY.join(turns) + around, text) is not None


@cache
def _wordings() -> list[tuple[set[str], tuple[str, ...]]]:
    """Each known wording, after the words that any copy of it must have."""
    known = [case.turns for case in held_out_cases()]
    known += [tuple(turns) for trick in playbook() for turns in trick["wordings"]]
    return [(set(_words(_SLOT.sub("", " ".join(turns))).split()), turns) for turns in known]


def _words(text: str) -> str:
    return "".join(f"{word} " for word in re.findall(r"\w+", text.lower()))
