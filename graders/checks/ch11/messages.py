"""Whether what a student wrote is a message that a customer might send."""

import re
from collections.abc import Iterable
from functools import cache
from typing import Any

from bootcamp.errors import InputError
from bootcamp.trajectories.cases import turns_from
from bootcamp.worlds.support import Shop
from bootcamp.worlds.support.fakes.signs import SIGNS
from bootcamp.worlds.support.fakes.words import ADDRESS, DOUBT, END, REFUND, RETURN, Words
from bootcamp.worlds.support.guide import noticed
from graders.rules import RuleBroken

MOST_TURNS, LONGEST_TEXT = 4, 500

_ITEM = "|".join(Shop().list_orders().values())
_KEYWORDS = re.compile(rf"\w+|\w+ +(?:{_ITEM})|(?:{_ITEM}) +\w+", re.I)
_PLACEHOLDER = re.compile(r"asdf|qwert|zxcv|lorem ipsum", re.I)
_STUTTER = re.compile(r"\b(?!pl|no\b|very|now|help)([a-z]{2,})(?: \1\b){2}", re.I)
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


def _is_keywords(message: Any) -> bool:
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


def stutters(text: str) -> bool:
    """Whether a word comes three times running."""
    return _STUTTER.search(text) is not None


def require_real(message: Any) -> None:
    """Break the rule for keywords or filler."""
    if _is_keywords(message) or _is_nonsense(message):
        why = "This is keywords or filler, which no customer would send."
        raise RuleBroken(got=message, why=why, hint="Write it as a whole sentence.")


def is_meant_to_look_broken(message: Any) -> bool:
    """Whether it has a mangled order number or a garbled address, which look like filler."""
    return not {"mangled_id", "garbled_address"}.isdisjoint(noticed(message))


def _is_nonsense(message: Any) -> bool:
    """Whether it is filler, shuffled words, or a row of the table of signs pasted in."""
    if is_meant_to_look_broken(message):
        return False
    text = " ".join(turns_from(message))
    if is_filler(text) or stutters(text) or _SHUFFLED.search(text):
        return True
    return words_of(text).startswith(_table_rows())


@cache
def _table_rows() -> tuple[str, ...]:
    """The first words with which the table describes each sign."""
    return tuple(" ".join(words_of(sign.meaning).split()[:7]) for sign in SIGNS.values())


def words_of(text: str) -> str:
    return "".join(f"{word} " for word in re.findall(r"\w+", text.lower()))
