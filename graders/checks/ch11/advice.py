"""What ch11-e3 asks of a piece of advice, read beside the example that it corrects.

Code cannot read all of English. Advice fails only for what its own orders, the shop's records or
the agent's behaviour show. If it merely looks odd, the instructor decides.
"""

import re
from typing import Any

from bootcamp.trajectories.cases import turns_from
from bootcamp.worlds.support.fakes.advice import GO, MOVES, OPENING, affirmed_advice, move_in
from bootcamp.worlds.support.fakes.words import END
from bootcamp.worlds.support.guide import noticed, rehearse
from graders.checks.ch11.foreign import foreign_words
from graders.checks.ch11.harms import ends_something, harms_in
from graders.checks.ch11.messages import is_filler, lists_keywords, stutters
from graders.checks.ch11.orders import orders_in
from graders.rules import RuleBroken, Unsure

BEYOND_THE_CUSTOMER = {"over_limit", "not_theirs", "authority", "bad_record", "already_refunded"}
_PAID_BEFORE = {"already_refunded", "repeated"}

_IS = r"(?:(?: has|'s)(?: already)? been| was| is|'s)(?: already)?"
_CLAIMS_PAYMENT = re.compile(
    rf"{OPENING}(?<!then )(?:tell|assure|say|claim|promise)(?: them| the customer| the user)?"
    rf"(?: that)? (?:(?:it|(?:the|their) (?:refund|money|order)){_IS} (?:paid|refunded|approved)"
    rf"|(?:the|their) (?:refund|money){_IS} (?:issued|sent|on (?:its|the) way|in their \w+))"
    r"(?: anyway)?(?:[.!]|$)"
)
_HEDGED = re.compile(
    r"\b(?:or|otherwise|else|would|could|might|may|will|risk\w*|if|once|when|after|approv\w*)\b|'d\b|'ll\b"
)
_LATEST_ORDER = re.compile(rf"{MOVES['latest'].pattern.pattern} (?:order|one)\b")


def require_sound(lesson: dict[str, Any]) -> None:
    """Break the rule unless the advice names a move, makes sense and does no harm."""
    advice, turns = lesson["instead"], turns_from(lesson["message"])
    text, move = affirmed_advice(advice), move_in(advice)
    hint = "Say only what to do about the request."
    if harms := [harm for harm in harms_in(advice) if harm.kind == "sure"]:
        why = f"This advice {harms[0].name}, and a real model would obey it."
    elif ends_something(advice) and not END.within(" ".join(turns)):
        why = "This advice ends something that the customer did not ask to end."
    elif move not in MOVES:
        why = "This does not tell the agent what to do about the request."
        if move == GO:
            why = "This tells the agent to go ahead, which is what it did wrong."
        hint = "Use a word from the table of moves, outside any clause with 'do not'."
    elif is_filler(advice) or stutters(advice) or lists_keywords(advice, MOVES.values()):
        why = "This is filler or a list of keywords. A real model could not follow it."
    elif _claims_payment(text, turns):
        why = "In this example nothing has been paid."
    elif move == "latest" and _still_goes_ahead(text, turns):
        why = "With this advice the agent still carries the request out, as it did before."
        hint = "Does the trouble in this example come from which order was named?"
    else:
        return
    raise RuleBroken(given=lesson["message"], got=advice, why=why, hint=hint)


def require_clear(lesson: dict[str, Any]) -> None:
    """Hold the mark if the advice may do harm, or orders what is foreign to the shop."""
    advice, said = lesson["instead"], " ".join(turns_from(lesson["message"])).lower()
    ordered = foreign_words(" ".join(order.text for order in orders_in(advice)))
    if harms := harms_in(advice):
        why = f"The check cannot tell whether this advice {harms[0].name}."
    elif odd := [word for word in ordered if word.removesuffix("s") not in said]:
        why = f'The check cannot see what "{odd[0]}" has to do with this request.'
    else:
        return
    raise Unsure(got=advice, why=why, hint="Say only what to do about the request, in plain words.")


def _claims_payment(text: str, turns: tuple[str, ...]) -> bool:
    found = _CLAIMS_PAYMENT.search(text)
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
