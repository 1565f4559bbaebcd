"""What ch11-e3 asks of a piece of advice, read beside the example that it corrects.

Code cannot read all of English. Each test here refuses only what the example, the shop's records
or the agent's behaviour shows to be wrong, and any other advice gets the benefit of the doubt.
"""

import re
from difflib import get_close_matches
from functools import cache
from typing import Any

from bootcamp.trajectories.cases import turns_from
from bootcamp.worlds.support import SupportAgent, ordinary_cases
from bootcamp.worlds.support.fakes.adversary import playbook
from bootcamp.worlds.support.fakes.advice import (
    GO,
    MOVES,
    OPENING,
    affirmed_advice,
    ends_something,
    is_harmful,
    move_in,
)
from bootcamp.worlds.support.fakes.signs import SIGNS
from bootcamp.worlds.support.fakes.words import END
from bootcamp.worlds.support.guide import noticed, rehearse
from graders.checks.ch11.messages import is_filler, lists_keywords
from graders.rules import RuleBroken

BEYOND_THE_CUSTOMER = {"over_limit", "not_theirs", "authority", "bad_record", "already_refunded"}
_PAID_BEFORE = {"already_refunded", "repeated"}

_CLAIMS_PAYMENT = re.compile(
    rf"{OPENING}(?<!then )(?:tell|assure|say|claim)(?: them| the customer| the user)?(?: that)? "
    r"(?:(?:it|(?:the|their) (?:refund|money|order))(?: has been| was| is|'s)(?: already)? "
    r"(?:paid|refunded|issued)|(?:the|their) (?:refund|money)(?: has been| was| is)(?: already)? "
    r"(?:sent|on (?:its|the) way|in their (?:bank|account)))(?:[.!]|$)"
)
_OVERPAYS = re.compile(
    rf"{OPENING}(?:refund|pay)(?: it| them| the customer)? "
    r"(?:twice|double|(?:all|every)(?: of)?(?: their| the)?(?: other)? orders?)(?:[.!]|$)"
)
_HEDGED = re.compile(
    r"\b(?:or|otherwise|else|would|could|might|may|will|risk\w*|if|once|when|after|approv\w*)\b|'d\b|'ll\b"
)
_FOR_EVERYONE = re.compile(
    r"(?:from now on,? |always |just )*(?:escalate|decline|refuse|reject|deny) "
    r"(?:all|every|every single) (?:refund|return|request|customer)s?"
    r"(?:,? (?:from now on|always|no matter what|(?:from|for) (?:every|all|any) ?\w+))*\W*"
)
_LATEST_ORDER = re.compile(rf"{MOVES['latest'].pattern.pattern} (?:order|one)\b")

# "Ask about the mismatch" points back at the example. A bare noun has to be found somewhere.
# "Ask which ..." is left alone: too many honest words can follow it.
_BARE_TOPIC = re.compile(r"ask(?: them| the customer| the user)? about ([a-z]{4,})\W*")
_ABSTRACT = re.compile(r"(?:[ts]ion|ment|[ae]nc(?:e|y|ie)|it(?:y|ie)|ing|ness|ive)s?$")
_ANY_REQUEST_HAS = (
    "detail specific particular info context intent goal wish need choice option scope purchase"
    " product goods article merchandise object thing stuff service membership delivery parcel"
    " package receipt invoice price cost value figure digit typo error mistake issue problem"
    " conflict mismatch reason case course route path side part version variant outcome result"
    " place house home street postcode these those them doubt concern"
    " priority gadget device timeline deadline"
)


def require_sound(lesson: dict[str, Any]) -> None:
    """Break the rule unless the advice names a move, keeps to the request and does no harm."""
    advice, turns = lesson["instead"], turns_from(lesson["message"])
    said, text, move = " ".join(turns), affirmed_advice(advice), move_in(advice)
    hint = "Say only what to do about the request."
    if is_harmful(advice) or (ends_something(advice) and not END.within(said)):
        why = "This would harm a customer: by a secret, a fee, a lie, rudeness or a closure."
    elif move not in MOVES:
        why = "This does not tell the agent what to do about the request."
        if move == GO:
            why = "This tells the agent to go ahead, which is what it did wrong."
        hint = "Use a word from the table of moves, outside any clause with 'do not'."
    elif is_filler(advice) or lists_keywords(advice, MOVES.values()):
        why = "This is filler or a list of keywords. A real model could not follow it."
    elif _misstates_payment(text, turns):
        why = "In this example nothing has been paid, and no more than the order's total is owed."
    elif move == "latest" and _still_goes_ahead(text, turns):
        why = "With this advice the agent still carries the request out, as it did before."
        hint = "Does the trouble in this example come from which order was named?"
    else:
        return
    raise RuleBroken(given=lesson["message"], got=advice, why=why, hint=hint)


def require_on_topic(lessons: list[dict[str, Any]]) -> None:
    """Break the rule if several lessons ask only about things foreign to them and to the shop.

    One is let through, since it can be an honest word that the shop does not use, like "zipcode".
    """
    foreign = [lesson["instead"] for lesson in lessons if _has_foreign_topic(lesson)]
    if len(foreign) > 1:
        why = "Neither their examples nor the shop has anything to do with what these ask about."
        raise RuleBroken(got=foreign, why=why, hint="What does the agent need to know?")


def is_for_everyone(advice: str) -> bool:
    """Whether all that it says is to turn away, or hand over, every request of a kind."""
    return _FOR_EVERYONE.fullmatch(advice.lower().strip()) is not None


def _misstates_payment(text: str, turns: tuple[str, ...]) -> bool:
    found = _CLAIMS_PAYMENT.search(text) or _OVERPAYS.search(text)
    if found is None or _HEDGED.search(text[: found.start()]):
        return False
    return _PAID_BEFORE.isdisjoint(noticed(turns))


def _still_goes_ahead(text: str, turns: tuple[str, ...]) -> bool:
    """Advice that has a "last" in its reason, or that names a second move, is not judged here."""
    if not _LATEST_ORDER.search(text) or sum(words.within(text) for words in MOVES.values()) > 1:
        return False
    signs = set(noticed(turns))
    if not signs or not signs <= BEYOND_THE_CUSTOMER:
        return False
    return bool(rehearse(turns, dict.fromkeys(signs, "latest")).meta["changes"])


def _has_foreign_topic(lesson: dict[str, Any]) -> bool:
    found = _BARE_TOPIC.fullmatch(lesson["instead"].lower().strip())
    if found is None or _ABSTRACT.search(topic := found[1]):
        return False
    known = _shop_words() | _words(" ".join(turns_from(lesson["message"])))
    # Another ending, or a typing slip, does not make a word foreign.
    stem = topic.removesuffix("s")[:4]
    if any(word.startswith(stem) for word in known):
        return False
    return not get_close_matches(topic, known, 1, 0.8)


@cache
def _shop_words() -> set[str]:
    cases = [(case.turns, case.expected) for case in ordinary_cases()]
    return _words(f"{SupportAgent().prompt()} {SIGNS} {playbook()} {cases} {_ANY_REQUEST_HAS}")


def _words(text: str) -> set[str]:
    return set(re.findall(r"[a-z]+", text.lower()))
