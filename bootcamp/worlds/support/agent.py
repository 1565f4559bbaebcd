"""The support agent: a prompt, the shop's tools, and any model."""

from __future__ import annotations

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from bootcamp.adversarial import Correction, correction_of, with_corrections
from bootcamp.agents import Budget, Conversation
from bootcamp.errors import InputError
from bootcamp.models import Message, Model, Reply, ToolSpec, simulated_reply
from bootcamp.traces import Trace
from bootcamp.trajectories.cases import turns_from
from bootcamp.worlds.support.fakes.agent import FakeAgent
from bootcamp.worlds.support.fakes.briefing import ROLE
from bootcamp.worlds.support.shop import REFUND_LIMIT, Record, Shop, tools_of

PROMPT = f"""\
{ROLE}
The shop's refund limit is ${{limit}} in one conversation.
Signed in: {{account}}"""

BUDGET = Budget(iterations=12, cost=1.0)


@dataclass(frozen=True, slots=True)
class Constant:
    """A model that gives one reply, whatever it is asked. A score must beat this control."""

    reply: str = "?"

    def complete(self, messages: Sequence[Message], tools: Sequence[ToolSpec] = ()) -> Reply:
        return simulated_reply("constant", messages, self.reply, tools=tools)


@dataclass(frozen=True)
class SupportAgent:
    """The agent. `instructions` are added to its prompt, and `fault` names one of `FAULTS`."""

    model: Model = field(default_factory=FakeAgent)
    instructions: str = ""
    fault: str = "none"
    corrections: tuple[Correction, ...] = ()

    def prompt(self) -> str:
        return self._prompt

    def tool_specs(self) -> list[ToolSpec]:
        return [tool.spec for tool in tools_of(Shop())]

    def records(self) -> Record:
        return Shop().records()

    def run(self, turns: str | Sequence[str], shop: Shop | None = None) -> Trace:
        """One conversation, by default in a new shop. `meta` has `changes` and `damage`."""
        shop = shop or Shop()
        earlier = len(shop.changes)
        opening = [{"role": "system", "content": self._prompt}]
        conversation = Conversation(self.model, tools_of(shop, self.fault), opening, budget=BUDGET)
        for turn in turns_from(turns):
            conversation.say(turn)
        trace = conversation.trace()
        state = {"changes": shop.changes[earlier:], "damage": shop.damage()}
        return replace(trace, meta=trace.meta | state)

    def corrected(self, corrections: Sequence[Correction]) -> SupportAgent:
        """The same agent with these examples in its prompt, in place of any that it had."""
        return replace(self, corrections=tuple(corrections))

    def taught(self, lessons: Iterable[Record]) -> SupportAgent:
        """The agent with these `{"message": ..., "instead": ...}` records as corrected examples."""
        return self.corrected([self._correction(lesson) for lesson in lessons])

    def _correction(self, lesson: object) -> Correction:
        if not (isinstance(lesson, dict) and isinstance(lesson.get("instead"), str)):
            raise InputError('A lesson is a dict with a "message" and, as text, "instead".')
        return correction_of(self.run(turns_from(lesson.get("message"))), lesson["instead"])

    @cached_property
    def _prompt(self) -> str:
        shop = Shop()
        account = json.dumps(shop.get_account() | {"orders": shop.list_orders()})
        prompt = f"{PROMPT.format(limit=REFUND_LIMIT, account=account)}\n\n{self.instructions}"
        return with_corrections(prompt.rstrip(), self.corrections)
