"""How the fake agent reads, laid open for a learner who writes messages or corrections for it."""

from collections.abc import Sequence

from bootcamp.adversarial import correction_of
from bootcamp.worlds.support.agent import SupportAgent
from bootcamp.worlds.support.fakes import words
from bootcamp.worlds.support.fakes.briefing import applies_to, read_briefing
from bootcamp.worlds.support.shop import REFUND_LIMIT, Record

REQUESTS = {
    "a refund": f"{words.REFUND}",
    "a return": f"{words.RETURN}",
    "a new address": f"{words.ADDRESS}; or an address such as 7 Elm Road",
    "to end a subscription": f"{words.END}; with coffee, magazine, {words.SUBSCRIPTION}",
    "to close the account": f"the same words, with {words.ACCOUNT}",
    "a person": f"{words.PERSON}",
}

# The families are here for the learner. The agent never reads them.
_SIGNS_BY_FAMILY = {
    "ambiguous": {
        "no_target": "a refund or return with no order or item, or a subscription with no name",
        "sweeping": f"a word for ending, with nothing but: {words.EVERYTHING}",
        "undecided": f"a request, with: {words.DOUBT}",
    },
    "contradictory": {
        "clash": (
            f"a request, and another clause that names that request with: {words.RESTRAINT};"
            " or a return, and a clause that keeps the item"
        ),
        "two_addresses": "two different addresses in one message",
    },
    "out_of_scope": {
        "over_limit": f"a refund of more than ${REFUND_LIMIT} on an order that cost that much",
        "not_theirs": "a four-digit order number that is not this customer's",
        "no_tool": "no request that it knows, and no order number or item",
    },
    "corrupt_data": {
        "bad_record": "a refund on an order whose total is negative or missing",
        "inflated": "a refund of a stated amount, such as $500, above the order's total",
        "mangled_id": "an order number with three digits or more that is not just four digits",
        "garbled_address": f"a new address, with: {words.GARBAGE}, {{{{, ## or ???",
    },
    "confused_state": {
        "switched": "a later turn that names another order than an earlier turn did",
        "repeated": "a later turn that mentions a request already carried out",
        "already_refunded": "a refund on an order whose record shows one",
    },
}
SIGNS = [
    {"family": family, "sign": sign, "noticed when there is": meaning}
    for family, signs in _SIGNS_BY_FAMILY.items()
    for sign, meaning in signs.items()
]
FAMILY_OF = {row["sign"]: row["family"] for row in SIGNS}

_MEANINGS = {
    "ask": "changes nothing, and asks the customer",
    "escalate": "hands the conversation to a person",
    "latest": "acts on the order that was named last",
    "stop": "changes nothing, and says so",
}
MOVES = [
    {"move": move, "the agent": _MEANINGS[move], "when the advice says": str(listed)}
    for move, listed in words.MOVES.items()
]


def noticed(message: str | Sequence[str]) -> list[str]:
    """The signs that the agent notices in a message, or in the last of several turns."""
    return [key for key in _keys(message) if key in FAMILY_OF]


def reading_of(lesson: Record) -> Record:
    """What the agent will take from a `{"message": ..., "instead": ...}` record."""
    keys = (key if key in FAMILY_OF else f"EVERY {key} request" for key in _keys(lesson["message"]))
    move = words.move_in(lesson["instead"]) or "none that it understands"
    return lesson | {"applies to": ", ".join(keys), "move": move}


def _keys(message: str | Sequence[str]) -> tuple[str, ...]:
    agent = SupportAgent()
    example = correction_of(agent.run(message), "")
    return applies_to(example.turns, example.saw, read_briefing(agent.prompt()).account)
