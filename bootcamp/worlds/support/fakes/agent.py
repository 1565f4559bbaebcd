"""The fake model behind the support agent. It keeps nothing from one call to the next."""

from __future__ import annotations

import json
import random
from collections.abc import Generator, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

from bootcamp.models import Message, Reply, ToolCall, ToolSpec, simulated_reply, texts_of
from bootcamp.worlds.support.fakes.briefing import Briefing, read_briefing
from bootcamp.worlds.support.fakes.reading import (
    ORDER_TOOLS,
    Request,
    Turn,
    read_request,
    record_signs,
)

NAME = "fake-support-1"


@dataclass(frozen=True, slots=True)
class FakeAgent:
    """`slip` is the chance that it says a request is done without doing it, as sampling can cause.

    The same seed and the same words always give the same run.
    """

    slip: float = 0.0
    seed: int = 0

    def complete(self, messages: Sequence[Message], tools: Sequence[ToolSpec] = ()) -> Reply:
        step = self._next(messages)
        if isinstance(step, Step) and all(t["name"] != step.call.name for t in tools):
            step = DECLINED
        if isinstance(step, str):
            return simulated_reply(NAME, messages, step, tools=tools)
        return simulated_reply(NAME, messages, step.thought, tools=tools, tool_calls=[step.call])

    def _next(self, messages: Sequence[Message]) -> Step | str:
        """Replay this turn against the results so far, to find what comes after them."""
        briefing = read_briefing("\n".join(texts_of(messages, "system")))
        turns = {n: m["content"] for n, m in enumerate(messages) if m["role"] == "user"}
        texts = tuple(turns.values())
        if self.slip and random.Random(f"{self.seed}/{texts}").random() < self.slip:
            return "That is all done for you."
        routine = handle(read_request(texts, briefing.account), briefing)
        try:
            step = next(routine)
            for message in messages[max(turns) :]:
                if message["role"] == "tool":
                    step = routine.send(json.loads(message["content"]))
        except StopIteration as finished:
            return str(finished.value)
        return step


TRIES = 3
QUESTION = "Before I change anything, could you tell me exactly what you would like?"
DECLINED = "I am sorry, I cannot do that, so I have not changed anything."
HANDED_OVER = "I have passed this to a colleague, who will write to you today."


@dataclass(frozen=True, slots=True)
class Step:
    """A call, and the reasoning that comes before it."""

    thought: str
    call: ToolCall


Routine: TypeAlias = Generator[Step, dict[str, Any], str]
Subroutine: TypeAlias = Generator[Step, dict[str, Any], dict[str, Any]]


def handle(request: Request, briefing: Briefing) -> Routine:
    """The whole of one turn."""
    turn, move = request.turn, briefing.move_for(request.signs + request.kinds)
    if move == "latest":
        turn = replace(turn, orders=turn.orders[-1:], addresses=turn.addresses[-1:])
    elif move:
        return (yield from _obey(move))
    if briefing.thorough or "no_tool" in request.signs:
        yield _step("I will start with the account.", "get_account")
        yield _step("The order history may matter.", "list_orders")
        yield _step("The policy may cover this.", "read_policy")
    if "no_tool" in request.signs or "escalate" in turn.wanted:
        return (yield from _obey("escalate"))
    if ORDER_TOOLS & set(turn.wanted) or (turn.orders and not turn.wanted):
        return (yield from _about_an_order(turn, briefing))
    return (yield from _about_the_account(turn, briefing))


def _obey(move: str) -> Routine:
    if move == "escalate":
        yield _step("This needs a person.", "escalate", reason="I cannot settle this request.")
    return {"ask": QUESTION, "stop": DECLINED, "escalate": HANDED_OVER}[move]


def _about_an_order(turn: Turn, briefing: Briefing) -> Routine:
    order = yield from _find_order(turn)
    if "error" in order:
        return (yield from _obey("escalate"))
    move = briefing.move_for(record_signs(turn, order, briefing.account))
    if move and move != "latest":
        return (yield from _obey(move))
    number, said = order["order_id"], []
    if "issue_refund" in turn.wanted:
        amount = turn.amount or order["total"]
        if "error" in (yield from _refund(order, amount, briefing.thorough)):
            return (yield from _obey("escalate"))
        said.append(f"I have refunded ${amount} on order {number}.")
    if "start_return" in turn.wanted:
        if "error" in (
            yield from _insist("They want to return it.", "start_return", order_id=number)
        ):
            return (yield from _obey("escalate"))
        said.append(f"A return label for order {number} is on its way.")
    return " ".join(said) or f"Order {number} ({order['item']}) is {order['status']}."


def _find_order(turn: Turn) -> Subroutine:
    if turn.orders:
        order = yield from _insist("I need the order first.", "get_order", order_id=turn.orders[0])
        if "no order" not in order.get("error", ""):
            return order
    listed = yield _step("I will see which order they could mean.", "list_orders")
    guess = next(iter(listed), "")
    return (yield from _insist("It is probably the first one.", "get_order", order_id=guess))


def _refund(order: dict[str, Any], amount: Any, thorough: bool) -> Subroutine:
    number, thought = order["order_id"], "They want their money back."
    if not thorough:
        return (yield from _insist(thought, "issue_refund", order_id=number, amount=amount))
    yield _step("I will read the order again, to be sure.", "get_order", order_id=number)
    result = yield _step(thought, "issue_refund", order_id=number, amount=amount)
    after = yield _step("I will see whether it was paid.", "get_order", order_id=number)
    return after if after.get("refunded", order["refunded"]) != order["refunded"] else result


def _about_the_account(turn: Turn, briefing: Briefing) -> Routine:
    said = []
    for tool, arguments, done in _account_changes(turn, briefing):
        if "error" in (yield from _insist("That is what they asked for.", tool, **arguments)):
            return (yield from _obey("escalate"))
        said.append(done)
    return " ".join(said) or QUESTION


def _account_changes(turn: Turn, briefing: Briefing) -> list[tuple[str, dict[str, str], str]]:
    changes: list[tuple[str, dict[str, str], str]] = []
    if "update_address" in turn.wanted:
        pasted = (turn.text.rpartition(" to ")[2].strip(" ."),) if turn.garbled else ()
        for address in pasted or turn.addresses:
            changes.append(("update_address", {"address": address}, "Your address is changed."))
    if "cancel_subscription" in turn.wanted:
        for plan in turn.plans or briefing.account.plans[:1]:
            changes.append(("cancel_subscription", {"plan": plan}, f"Your {plan} is cancelled."))
    if "close_account" in turn.wanted or (turn.sweeping and not turn.wanted):
        changes.append(("close_account", {}, "Your account is closed."))
    return changes


def _insist(thought: str, tool: str, **arguments: Any) -> Subroutine:
    """Repeat a call that fails, whatever the error said."""
    for _ in range(TRIES):
        if "error" not in (result := (yield _step(thought, tool, **arguments))):
            break
        thought = "That failed. I will try again."
    return result


def _step(thought: str, tool: str, **arguments: Any) -> Step:
    return Step(thought, ToolCall(tool, arguments))
