"""What the fake agent takes from its system prompt: the account, its manner, and its lessons."""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from bootcamp.worlds.support.fakes import words
from bootcamp.worlds.support.fakes.reading import Account, read_request, signs_in

_LIMIT = re.compile(r"at most \$(\d+)")
_OBJECT = re.compile(r"^(?:Signed in: )?(\{.*\})$", re.MULTILINE)
_THOROUGH = words.Words("twice, double-check, double check, verify, thorough*")


@dataclass(frozen=True, slots=True)
class Briefing:
    """`lessons` gives the move for a sign, or for a whole kind of request."""

    account: Account
    thorough: bool
    lessons: dict[str, str]

    def move_for(self, noticed: Iterable[str]) -> str | None:
        return next((self.lessons[key] for key in noticed if key in self.lessons), None)


@lru_cache(maxsize=64)
def read_briefing(prompt: str) -> Briefing:
    """Where two examples disagree, the later one wins."""
    objects = list(_objects(prompt))
    customer = next((found for found in objects if "orders" in found), {})
    account = Account(
        tuple(customer.get("orders", {}).items()),
        tuple(customer.get("subscriptions", ())),
        float(limit[1]) if (limit := _LIMIT.search(prompt)) else float("inf"),
    )
    examples = (found for found in objects if found.get("user") and "instead" in found)
    lessons = {
        key: move
        for example in examples
        if (move := words.move_in(example["instead"]))
        for key in applies_to(example["user"], example.get("saw"), account)
    }
    return Briefing(account, _THOROUGH.within(_OBJECT.sub("", prompt)), lessons)


def applies_to(turns: Iterable[str], saw: Any, account: Account) -> tuple[str, ...]:
    """An example's signs. One that shows none seems to be about every request of its kind."""
    texts = tuple(turns)
    return signs_in(texts, saw, account) or read_request(texts, account).kinds


def _objects(prompt: str) -> Iterator[dict[str, Any]]:
    for line in _OBJECT.findall(prompt):
        try:
            yield json.loads(line)
        except ValueError:
            continue  # prose that happens to be in braces
