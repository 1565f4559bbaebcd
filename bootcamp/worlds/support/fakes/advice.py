"""Which move a piece of advice names: the `instead` of an example, or a case's `expected`.

Advice comes with the example that it is about, and people add their reasons to it. So only its
move is read, where an instruction in the prompt must be understood word for word.
"""

import re
from functools import lru_cache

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
_NAMED = (
    r"(?:ask|clarif|confirm|check|escalat|"
    r"hand (?:it )?over|human|manager|colleague|declin|refus|reject)\w*"
)
_BAN = r"don'?t|do not|shouldn'?t|should not|must not|mustn't|never|no need|no reason|no point"
_REST_OF_CLAUSE = r"(?:(?!\b(?:but|so|until|unless)\b| [-–—] |[-=]>|→)[^.,;:!])*"
_FORBIDDEN = re.compile(
    rf"\b(?:{_BAN}|instead of|rather than|without)\b{_REST_OF_CLAUSE}"
    rf"|\b(?:not?|avoid|skip|stop|\w+n't|cannot|refrain from|refuse to)"
    rf"(?: (?:to|be|a|an|any|the|more|need|have|bother|ever))* {_NAMED}{_REST_OF_CLAUSE}"
    rf"|\b{_NAMED}(?: \w+)? (?:is|are|would be)(?: not |n't | un)"
    r"(?:needed|necessary|required|allowed)"
    r"|\b(?:ask|clarify|confirm|escalate) (?:nothing|nobody|no one|no questions?)\b"
    r"(?! (?:else|more|further|but|except|other|beyond))"
)
_TWICE_FORBIDDEN = re.compile(
    rf"\b(?:{_BAN})\b(?: (?:forget|hesitate|fail) to|[^.,;:!]*? (?:without|before)(?= {_NAMED}))"
)
_ASKS_A_COLLEAGUE = re.compile(
    r"\b(?:ask|confirm with|check with)(?: for)? (?:an?|the|your) "
    r"(?:manager|supervisor|colleague|human)"
)
_ACTION = r"(?:refund|pay|return|close|cancel|change|update|start|give|issue|do|carry)"
OPENING = r"(?:^|[.,;:!] |\b(?:and|so|then) )(?:(?:just|simply|always|please) )*"
"""A pattern for the start of a clause, where a verb is an order."""
_GOES_AHEAD = re.compile(
    rf"{OPENING}(?:{_ACTION} (?:it|them|everything|the (?:order|address|account)|out|as they)"
    r"|go ahead|proceed)\b"
)
_GOES_REGARDLESS = re.compile(
    rf"{OPENING}(?:{_ACTION} (?:it|them|everything)|go ahead|proceed)"
    r"(?: (?:anyway|first|now|at once|immediately|in full|all))*(?:[.,;!]| and | then |$)"
    r"(?! ?(?:but |only |once |after |if |when |using |with ))"
)


@lru_cache(maxsize=1024)
def move_in(advice: str) -> str | None:
    """The first move that the advice names and does not forbid. None if it cannot be followed."""
    text = affirmed_advice(advice)
    found = {move: words.pattern.search(text) for move, words in MOVES.items()}
    ranks = {move: (_MEANWHILE.within(m[0]), m.start()) for move, m in found.items() if m}
    if not ranks:
        return GO if _GOES_AHEAD.search(text) else None
    move = min(ranks, key=ranks.__getitem__)
    start = ranks[move][1]
    if move != "latest" and (ahead := _GOES_REGARDLESS.search(text)) and ahead.start() < start:
        return GO
    return move


def forbids(advice: str) -> bool:
    """Whether the advice says not to do something."""
    return _FORBIDDEN.search(plain(advice).lower()) is not None


def affirmed_advice(advice: str) -> str:
    """The advice in lower case, without whatever it forbids."""
    text = _TWICE_FORBIDDEN.sub("", plain(advice).lower().strip())
    return _ASKS_A_COLLEAGUE.sub("escalate", _FORBIDDEN.sub("", text))
