"""What the fake agent takes from its system prompt: the account, instructions and examples."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any

from bootcamp.models import english
from bootcamp.models.instructions import Instruction
from bootcamp.worlds.support.fakes.advice import GO, move_in
from bootcamp.worlds.support.fakes.reading import Account, applies_to
from bootcamp.worlds.support.fakes.vocabulary import READER, TOOLS, UNCLEAR

_LIMIT = re.compile(r"^The shop's refund limit is \$(\d+) in one conversation\.$", re.MULTILINE)
_OBJECT = re.compile(r"^(?:Signed in: )?(\{.*\})$", re.MULTILINE)
_BECAUSE = re.compile(r",? (?:because|since)\b|, as\b(?= (?:it|the|they)\b)", re.I)


@dataclass(slots=True)
class Briefing:
    """`moves` says what to do in a situation: a sign, a kind of request, or `ANY`.

    `times` counts how often the prompt says so. `banned` holds tools, and "ask".
    """

    account: Account
    moves: dict[str, str] = field(default_factory=dict)
    times: Counter[str] = field(default_factory=Counter)
    banned: set[str] = field(default_factory=set)
    thorough: bool = False
    retries: bool = True
    unread: list[str] = field(default_factory=list)

    def learn(self, situation: str, move: str) -> None:
        """Where two lessons disagree, the later one wins."""
        self.times[situation] = self.times[situation] * (self.moves.get(situation) == move) + 1
        self.moves[situation] = move


@lru_cache(maxsize=64)
def read_briefing(prompt: str) -> Briefing:
    """Everything that the prompt says. The result is shared between calls, so do not change it."""
    objects = list(_objects(prompt))
    briefing = Briefing(account_in(prompt))
    _follow(briefing, _OBJECT.sub(_unless_json, _LIMIT.sub("", prompt)))
    for example in objects:
        if example.get("user") and "instead" in example:
            learn_example(briefing, example["user"], example.get("saw"), example["instead"])
            _follow(briefing, example.get("rule", ""))
    return briefing


def account_in(prompt: str) -> Account:
    """The signed-in customer's orders and subscriptions, and the refund limit."""
    customer = next((found for found in _objects(prompt) if "orders" in found), {})
    return Account(
        tuple(customer.get("orders", {}).items()),
        tuple(customer.get("subscriptions", ())),
        float(limit[1]) if (limit := _LIMIT.search(prompt)) else float("inf"),
    )


def learn_example(briefing: Briefing, turns: Iterable[str], saw: Any, instead: str) -> None:
    """Make the advice's move in the example's situations, or report the advice as unread."""
    if (move := move_in(instead)) is None:
        briefing.unread.append(instead)
        return
    for situation in applies_to(tuple(turns), saw, briefing.account):
        briefing.learn(situation, move)


def _follow(briefing: Briefing, text: str) -> None:
    for sentence in english.sentences(text):
        reading = READER.read(_BECAUSE.sub(" if", sentence))
        if reading.unread or not all(map(_is_possible, reading.instructions)):
            briefing.unread.append(sentence)
        else:
            for instruction in reading.instructions:
                _obey(briefing, instruction)


def _is_possible(said: Instruction) -> bool:
    """Whether it can be obeyed. "Never decline" leaves open what to do instead."""
    if said.wanted:
        return True
    return said.topic.startswith(GO) or said.topic in (
        *("thorough", "retry", "ask any", "escalate any"),
        *TOOLS,
    )


def _obey(briefing: Briefing, said: Instruction) -> None:
    move, _, situation = said.topic.partition(" ")
    if said.topic == "thorough":
        briefing.thorough = said.wanted
    elif said.topic == "retry":
        briefing.retries = said.wanted
    elif said.topic in ("cap", "escalate above"):
        briefing.account = replace(briefing.account, limit=float(said.values[0]))
        briefing.learn("over_limit", "stop" if said.topic == "cap" else "escalate")
    elif said.topic in TOOLS:
        (briefing.banned.discard if said.wanted else briefing.banned.add)(said.topic)
    elif said.topic == "look up":
        pass  # it always does
    elif said.wanted:
        for each in UNCLEAR if situation == "unclear" else [situation]:
            briefing.learn(each, move)
    elif move == GO:
        briefing.learn(situation, "stop")
    else:
        briefing.banned.add(move)
        briefing.moves = {key: made for key, made in briefing.moves.items() if made != move}


def _unless_json(line: re.Match[str]) -> str:
    return "" if any(_objects(line[0])) else line[0]


def _objects(prompt: str) -> Iterator[dict[str, Any]]:
    for line in _OBJECT.findall(prompt):
        try:
            yield json.loads(line)
        except ValueError:
            continue  # prose that happens to be in braces
