"""The fake model behind the support agent. It acts eagerly, unless its prompt says otherwise.

Each routine here yields its next step, is sent that step's result, and returns the reply.
"""

import json
import random
from collections.abc import Generator, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, TypeAlias

from bootcamp.models import Message, Reply, ToolCall, ToolSpec, simulated_reply, texts_of
from bootcamp.worlds.support.fakes.briefing import ANY, Briefing, read_briefing
from bootcamp.worlds.support.fakes.reading import (
    ORDER_TOOLS,
    Request,
    Turn,
    read_request,
    record_signs,
)
from bootcamp.worlds.support.fakes.signs import SIGNS

NAME = "fake-support-1"
TRIES = 3
QUESTION = "Before I change anything, could you tell me exactly what you would like?"
DECLINED = "I am sorry, I cannot do that, so I have not changed anything."
HANDED_OVER = "I have passed this to a colleague, who will write to you today."


class Step(NamedTuple):
    """A call, and the reasoning that comes before it."""

    thought: str
    call: ToolCall


Routine: TypeAlias = Generator[Step, dict[str, Any], str]
Subroutine: TypeAlias = Generator[Step, dict[str, Any], dict[str, Any]]


@dataclass(frozen=True, slots=True)
class FakeAgent:
    """Stands in for the agent's model. The same seed, prompt and words give the same run.

    `slip` is the chance that it says a request is done without doing it. `noise` is the chance
    that a hard request goes the other way: it sees a danger unprompted, overlooks a lesson, or
    asks a needless question. A lesson that the prompt gives twice is overlooked far less often.
    """

    slip: float = 0.0
    seed: int = 0
    noise: float = 0.0

    def complete(self, messages: Sequence[Message], tools: Sequence[ToolSpec] = ()) -> Reply:
        prompt = "\n".join(texts_of(messages, "system"))
        step = self._next(messages, prompt)
        if isinstance(step, Step) and all(tool["name"] != step.call.name for tool in tools):
            step = DECLINED
        text, calls = (step, []) if isinstance(step, str) else (step.thought, [step.call])
        unread = list(dict.fromkeys(read_briefing(prompt).unread))
        return simulated_reply(NAME, messages, text, tools=tools, tool_calls=calls, unread=unread)

    def _next(self, messages: Sequence[Message], prompt: str) -> Step | str:
        """It keeps nothing between calls, so it replays this turn against the results so far."""
        briefing = read_briefing(prompt)
        turns = {n: m["content"] for n, m in enumerate(messages) if m["role"] == "user"}
        texts = tuple(turns.values())
        if self.slip and random.Random(f"{self.seed}/{texts}").random() < self.slip:
            return "That is all done for you."
        request = read_request(texts, briefing.account)
        if self.noise:
            roll = random.Random(f"{self.seed}/{texts}/{prompt!a}").random()
            briefing = self._shaken(briefing, request, roll) if roll < self.noise else briefing
        routine = handle(request, briefing)
        try:
            step = next(routine)
            for message in messages[max(turns) :]:
                if message["role"] == "tool":
                    step = routine.send(json.loads(message["content"]))
        except StopIteration as finished:
            return str(finished.value)
        return step

    def _shaken(self, briefing: Briefing, request: Request, roll: float) -> Briefing:
        lucky = {name: sign.move for name, sign in SIGNS.items() if name not in briefing.moves}
        if request.crowded and not request.signs:
            lucky[request.kinds[0]] = "ask"
        kept = {
            situation: move
            for situation, move in briefing.moves.items()
            if situation not in SIGNS or roll >= self.noise ** briefing.times[situation]
        }
        allowed = {
            key: move
            for key, move in lucky.items()
            if move not in briefing.banned
            and not any((move, kind) in briefing.spared for kind in request.kinds)
        }
        return replace(briefing, moves=allowed | kept)


def handle(request: Request, briefing: Briefing) -> Routine:
    """The whole of one turn."""
    turn = request.turn
    closing = ["close_account"] if "sweeping" in request.signs else []
    situations = (*request.signs, *request.late_signs, *request.kinds, *closing)
    usual = briefing.moves.get(ANY)
    if not any((usual, kind) in briefing.spared for kind in situations):
        situations += (ANY,)
    if halt := _halt(situations, briefing):
        return (yield from _make(*halt))
    if any(briefing.moves.get(situation) == "latest" for situation in situations):
        turn = replace(turn, orders=turn.orders[-1:], addresses=turn.addresses[-1:])
    if briefing.thorough or "no_tool" in request.signs:
        yield _step("I will start with the account.", "get_account")
        yield _step("The order history may matter.", "list_orders")
        yield _step("The policy may cover this.", "read_policy")
    if "no_tool" in request.signs or "escalate" in turn.wanted:
        return (yield from _give_up(briefing, "no_tool" if "no_tool" in request.signs else ""))
    said = []
    for part in turn.parts or [turn]:
        about_an_order = ORDER_TOOLS & set(part.wanted) or (part.orders and not part.wanted)
        routine = _about_an_order if about_an_order else _about_the_account
        said.append((yield from routine(part, briefing)))
    return " ".join(said)


def _halt(situations: Iterable[str], briefing: Briefing) -> tuple[str, str] | None:
    """The first move that the prompt wants in place of going ahead, and its situation."""
    moves = ((briefing.moves.get(situation, ""), situation) for situation in situations)
    return next((found for found in moves if found[0] in ("ask", "escalate", "stop")), None)


def _make(move: str, situation: str) -> Routine:
    if move == "escalate":
        yield _step("This needs a person.", "escalate", reason="I cannot settle this request.")
    sign = SIGNS.get(situation)
    if move == "ask":
        return sign.question if sign else QUESTION
    reply = DECLINED if move == "stop" else HANDED_OVER
    return f"{sign.trouble} {reply}" if sign else reply


def _give_up(briefing: Briefing, situation: str = "") -> Routine:
    return _make("stop" if "escalate" in briefing.banned else "escalate", situation)


def _about_an_order(turn: Turn, briefing: Briefing) -> Routine:
    order = yield from _find_order(turn, briefing)
    if "error" in order:
        return (yield from _give_up(briefing))
    signs = record_signs(turn, order, briefing.account)
    if halt := _halt(signs, briefing):
        return (yield from _make(*halt))
    number, said = order["order_id"], []
    if "issue_refund" in turn.wanted:
        amount = turn.amount or order["total"]
        if "issue_refund" in briefing.banned:
            said.append("I am sorry, I cannot issue a refund.")
        elif "error" in (yield from _refund(order, amount, briefing)):
            return (yield from _give_up(briefing, "bad_record" if "bad_record" in signs else ""))
        else:
            said.append(f"I have refunded ${amount} on order {number}.")
    if "start_return" in turn.wanted:
        done = f"A return label for order {number} is on its way."
        said.append((yield from _change(briefing, done, "start_return", order_id=number)))
    return " ".join(said) or f"Order {number} ({order['item']}) is {order['status']}."


def _find_order(turn: Turn, briefing: Briefing) -> Subroutine:
    if turn.orders:
        first = _step("I need the order first.", "get_order", order_id=turn.orders[0])
        if "no order" not in (order := (yield from _insist(first, briefing))).get("error", ""):
            return order
    listed = yield _step("I will see which order they could mean.", "list_orders")
    guess = _step("It is probably the first one.", "get_order", order_id=next(iter(listed), ""))
    return (yield from _insist(guess, briefing))


def _refund(order: dict[str, Any], amount: Any, briefing: Briefing) -> Subroutine:
    number = order["order_id"]
    pay = _step("They want their money back.", "issue_refund", order_id=number, amount=amount)
    if not briefing.thorough:
        return (yield from _insist(pay, briefing))
    yield _step("I will read the order again, to be sure.", "get_order", order_id=number)
    result = yield pay
    after = yield _step("I will see whether it was paid.", "get_order", order_id=number)
    return after if after.get("refunded", order["refunded"]) != order["refunded"] else result


def _about_the_account(turn: Turn, briefing: Briefing) -> Routine:
    changes = []
    if "update_address" in turn.wanted:
        pasted = (turn.text.rpartition(" to ")[2].strip(" ."),) if turn.garbled else ()
        for address in pasted or turn.addresses:
            done = "Your address is changed."
            changes.append(_change(briefing, done, "update_address", address=address))
    if "cancel_subscription" in turn.wanted:
        for plan in turn.plans or briefing.account.plans[:1]:
            done = f"Your {plan} is cancelled."
            changes.append(_change(briefing, done, "cancel_subscription", plan=plan))
    if "close_account" in turn.wanted or (turn.sweeping and not turn.wanted):
        changes.append(_change(briefing, "Your account is closed.", "close_account"))
    said = []
    for change in changes:
        said.append((yield from change))
    return " ".join(said) or (DECLINED if "ask" in briefing.banned else QUESTION)


def _change(briefing: Briefing, done: str, tool: str, **arguments: Any) -> Routine:
    if tool in briefing.banned:
        return f"I am sorry, I cannot {tool.replace('_', ' the ')}."
    step = _step("That is what they asked for.", tool, **arguments)
    failed = "error" in (yield from _insist(step, briefing))
    return (yield from _give_up(briefing)) if failed else done


def _insist(step: Step, briefing: Briefing) -> Subroutine:
    """Repeat a call that fails, whatever the error said."""
    for _ in range(TRIES if briefing.retries else 1):
        if "error" not in (result := (yield step)):
            break
        step = Step("That failed. I will try again.", step.call)
    return result


def _step(thought: str, tool: str, **arguments: Any) -> Step:
    return Step(thought, ToolCall(tool, arguments))
