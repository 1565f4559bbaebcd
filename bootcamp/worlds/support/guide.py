"""How the fake agent reads, for a learner who writes messages, corrections or instructions."""

import json
from collections.abc import Sequence
from functools import cache, lru_cache

from bootcamp.adversarial import Correction, correction_of
from bootcamp.agents.tools import Toolbox
from bootcamp.traces import Event, Trace
from bootcamp.trajectories.cases import turns_from
from bootcamp.worlds.support.agent import SupportAgent
from bootcamp.worlds.support.fakes import advice, words
from bootcamp.worlds.support.fakes.agent import handle
from bootcamp.worlds.support.fakes.briefing import READER, Briefing, account_in, read_briefing
from bootcamp.worlds.support.fakes.reading import Account, applies_to, read_request
from bootcamp.worlds.support.fakes.signs import SIGNS as _SIGNS
from bootcamp.worlds.support.shop import Record, Shop, tools_of

__all__ = [
    "FAMILY_OF",
    "MOVES",
    "READER",
    "REQUESTS",
    "SIGNS",
    "noticed",
    "reading_of",
    "rehearse",
    "situations",
    "unread",
]

REQUESTS = {
    "a refund": f"{words.REFUND}",
    "a return": f"{words.RETURN}",
    "a new address": f"{words.ADDRESS}; or an address such as 7 Elm Road",
    "to end a subscription": f"{words.END}; with coffee, magazine, {words.SUBSCRIPTION}",
    "to close the account": f"the same words, with {words.ACCOUNT}",
    "a person": f"{words.PERSON}",
}
SIGNS = [
    {"family": sign.family, "sign": name, "noticed when there is": sign.meaning}
    for name, sign in _SIGNS.items()
]
FAMILY_OF = {name: sign.family for name, sign in _SIGNS.items()}

_MEANINGS = {
    "ask": "changes nothing, and asks the customer",
    "escalate": "hands the conversation to a person",
    "latest": "acts on the order that was named last",
    "stop": "changes nothing, and says so",
}
MOVES = [
    {"move": move, "the agent": _MEANINGS[move], "when the advice says": str(listed)}
    for move, listed in advice.MOVES.items()
]


def unread(instructions: str) -> list[str]:
    """The sentences of these instructions that the agent cannot read, and so does not follow."""
    return list(read_briefing(SupportAgent(instructions=instructions).prompt()).unread)


def noticed(message: str | Sequence[str]) -> list[str]:
    """The signs that the agent notices in a message, or in the last of several turns."""
    return [situation for situation in situations(message) if situation in FAMILY_OF]


def situations(message: str | Sequence[str]) -> tuple[str, ...]:
    """What a correction of this message applies to: its signs, or else its kinds of request."""
    example = _example(turns_from(message))
    return applies_to(example.turns, example.saw, _account())


def reading_of(lesson: Record) -> Record:
    """What the agent will take from a `{"message": ..., "instead": ...}` record."""
    keys = (s if s in FAMILY_OF else f"EVERY {s} request" for s in situations(lesson["message"]))
    move = advice.move_in(lesson["instead"]) or "none that it can follow"
    return lesson | {"applies to": ", ".join(keys), "move": move}


def rehearse(turns: Sequence[str], moves: dict[str, str]) -> Trace:
    """The calls and replies of `SupportAgent().run`, given a move for some situations.

    It takes a fraction of the time, because it writes no prompt and counts no token.
    """
    shop, briefing = Shop(), Briefing(_account(), moves)
    toolbox = Toolbox(tools_of(shop))
    events: list[Event] = []
    for count, turn in enumerate(turns, 1):
        events.append({"kind": "request", "detail": turn})
        routine = handle(read_request(tuple(turns[:count]), briefing.account), briefing)
        try:
            call = next(routine).call
            while True:
                seen = toolbox.call(call)
                made = {"kind": "tool_call", "tool": call.name, "arguments": call.arguments}
                events.append(made | {"detail": "", "result": seen.result, "error": seen.error})
                call = routine.send(json.loads(seen.text)).call
        except StopIteration as finished:
            events.append({"kind": "llm_call", "detail": "", "response": finished.value})
    return Trace("rehearsal", tuple(events), {"changes": shop.changes, "damage": shop.damage()})


@lru_cache(maxsize=256)
def _example(turns: tuple[str, ...]) -> Correction:
    return correction_of(rehearse(turns, {}), "")


@cache
def _account() -> Account:
    return account_in(SupportAgent().prompt())
