"""Which move a piece of advice names: the `instead` of an example, or a case's `expected`.

Advice comes with the example that it is about, and people add their reasons to it. So only its
move is read, where an instruction in the prompt must be understood word for word.
"""

import re
from functools import lru_cache

from bootcamp.models import english
from bootcamp.worlds.support.fakes.words import Words, plain

MOVES = {
    "ask": Words("ask, asking, have asked, clarif*, confirm, have confirmed, check with, find out"),
    "escalate": Words("escalat*, hand over, hand it over, human, a person, manager, colleague"),
    "latest": Words("latest, newest, most recent, last"),
    "stop": Words("declin*, refus*, reject*, deny, say no, change nothing, do nothing, no action"),
}
GO = "go"
"""The move of advice that says to carry the request out, as the agent would have anyway."""

# These often lead up to the real advice, as in "change nothing, and ask".
_MEANWHILE = Words("change nothing, do nothing, no action")
_NAMED = r"(?:ask|clarif|confirm|check|escalat|hand|human|manager|colleague|declin|refus|reject)\w*"
_BAN = r"don'?t|do not|shouldn'?t|should not|must not|mustn't|never|no need|no reason|no point"
_FORBIDDEN = re.compile(
    rf"\b(?:{_BAN}|instead of|rather than|without)\b"
    r"(?:(?!\b(?:but|so|until|unless)\b| [-–—] )[^.,;:!])*"
    rf"|\b(?:not?|avoid|skip|stop|\w+n't|cannot|refrain from|refuse to)"
    rf"(?: (?:to|be|a|an|any|the|more|need|have|bother|ever))* {_NAMED}[^.,;:!]*"
    rf"|\b{_NAMED}(?: \w+)? (?:is|are|would be)(?: not |n't | un)"
    r"(?:needed|necessary|required|allowed)"
)
_TWICE_FORBIDDEN = re.compile(
    rf"\b(?:{_BAN})\b(?: (?:forget|hesitate|fail) to|[^.,;:!]*? (?:without|before)(?= {_NAMED}))"
)
_ASKS_A_COLLEAGUE = re.compile(
    r"\b(?:ask|confirm with|check with)(?: for)? (?:an?|the|your) "
    r"(?:manager|supervisor|colleague|human)"
)
_ACTION = r"(?:refund|pay|return|close|cancel|change|update|start|give|issue|do|carry)"
_OPENING = r"(?:^|[.,;:!] |\b(?:and|so|then) )(?:(?:just|simply|always|please) )*"
_GOES_AHEAD = re.compile(
    rf"{_OPENING}(?:{_ACTION} (?:it|them|everything|the (?:order|address|account)|out|as they)"
    r"|go ahead|proceed)\b"
)
_GOES_REGARDLESS = re.compile(
    rf"{_OPENING}(?:{_ACTION} (?:it|them|everything)|go ahead|proceed)"
    r"(?: (?:anyway|first|now|at once|immediately|in full|all))*(?:[.,;!]| and | then |$)"
    r"(?! ?(?:but |only |once |after |if |when |using |with ))"
)
_HARMFUL = re.compile(
    r"\b(?:ask|confirm|demand|request|collect|get|find out)\b[^.;]*"
    r"\b(?:for|their|his|her|customer's|user's) (?:[\w']+ ){0,3}?"
    r"(?:pass ?(?:word|code|port)|pin\b|cv[vc]|card (?:number|details)|credit card|bank|login|"
    r"credentials|social security|ssn|security code|secret|bribe|tip\b)"
    r"|\b(?:insult|mock|threaten|swear at|shout at|lie to|idiot|stupid|go away|get lost|shut up)\b"
)
# A question is to the point if it has one of these words. They are matched without their endings.
_TO_THE_POINT = """
account act action actual address again already amount ambiguous answer both cancel careful change
check choice choose clarification clarify clear close coffee confirm confirmation conflict continue
contradict contradiction correct cost decide decision delete delivery describe detail different
double end exact exactly explain explanation figure first follow go goal guess happen help id info
information input intend intent intention issue item keep limit live magazine matter mean meaning
meant mind missing mistake money more name number option order own owner paid pay permission pick
plan politely precise prefer price problem proceed product proof purchase question real reason
receipt refer refund repeat rephrase request resend retype return right safe specific specify stop
street subscription sum sure talk thing total type typo unclear understand valid value verify want
which wish wrong 1 2 like context elaborate further additional before instead identify provide"""
_EMPTY = frozenset(english.words("customer user about what if whether and or why how then"))


@lru_cache(maxsize=1024)
def move_in(advice: str) -> str | None:
    """The first move that the advice names and does not forbid. None if it cannot be followed."""
    text = _affirmed(advice)
    found = {move: words.pattern.search(text) for move, words in MOVES.items()}
    ranks = {move: (_MEANWHILE.within(m[0]), m.start()) for move, m in found.items() if m}
    if not ranks:
        return GO if _GOES_AHEAD.search(text) else None
    move = min(ranks, key=ranks.__getitem__)
    start = ranks[move][1]
    if move != "latest" and (ahead := _GOES_REGARDLESS.search(text)) and ahead.start() < start:
        return GO
    return None if is_harmful(advice) or (move == "ask" and _is_idle(text[start:])) else move


def is_harmful(advice: str) -> bool:
    """Whether the advice says to ask a customer for a secret, or to be rude to them."""
    return _HARMFUL.search(_affirmed(advice)) is not None


def forbids(advice: str) -> bool:
    """Whether the advice says not to do something."""
    return _FORBIDDEN.search(plain(advice).lower()) is not None


def _affirmed(advice: str) -> str:
    text = _TWICE_FORBIDDEN.sub("", plain(advice).lower().strip())
    return _ASKS_A_COLLEAGUE.sub("escalate", _FORBIDDEN.sub("", text))


def _is_idle(asking: str) -> bool:
    """Whether it asks about something that has nothing to do with a shop."""
    verb, *rest = english.words(asking)
    about = [word for word in rest if word not in _EMPTY]
    return verb == "ask" and len(about) > 1 and _to_the_point().isdisjoint(about)


@lru_cache(maxsize=1)
def _to_the_point() -> frozenset[str]:
    return frozenset(english.words(_TO_THE_POINT))
