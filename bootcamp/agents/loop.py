"""Think, act, observe: ask the model, run the tools that it calls, show it the results, repeat."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

from bootcamp.agents.recorder import Recorder
from bootcamp.agents.tools import Tool, Toolbox, as_json, describe
from bootcamp.errors import InputError
from bootcamp.models import Message, Model, Reply, ToolCall
from bootcamp.traces import Trace


@dataclass(frozen=True, slots=True)
class Budget:
    """Model calls allowed for each user turn, and dollars for the whole conversation.

    A call's price is known only afterwards, so a run can exceed `cost` by one call.
    """

    iterations: int = 12
    cost: float = 1.0

    def __post_init__(self) -> None:
        if not (self.iterations >= 1 and self.cost > 0):
            raise InputError(f"A budget needs one iteration or more and a cost above 0: {self}.")


DEFAULT_BUDGET = Budget()


class Conversation:
    """An agent that keeps its history from one user turn to the next.

    `messages` start the history: the system prompt, memory, and any earlier turns.
    """

    def __init__(
        self,
        model: Model,
        tools: Iterable[Tool],
        messages: Iterable[Message] = (),
        *,
        budget: Budget = DEFAULT_BUDGET,
        id: str = "run",
    ) -> None:
        self.messages = list(messages)
        self.recorder = Recorder(id)
        self._model, self._toolbox, self._budget = model, Toolbox(tools), budget

    def say(self, text: str) -> str:
        """Send a user message. Returns the agent's answer, or "" if it was stopped first."""
        self.messages.append({"role": "user", "content": text})
        self.recorder.request(text)
        for _ in range(self._budget.iterations):
            if self.recorder.cost >= self._budget.cost:
                return self._end("cost_budget", f"stopped: ${self._budget.cost:g} is spent")
            reply = self._think()
            if reply.cut_short:
                return self._end("cut_short", "stopped: the model's reply was cut short")
            if not reply.tool_calls:
                self.messages.append({"role": "assistant", "content": reply.text})
                return self._end("answered", f"answer: {reply.text}", reply.text)
            self._act(reply)
        return self._end("iteration_budget", f"stopped after {self._budget.iterations} iterations")

    def trace(self) -> Trace:
        """Every turn so far. `meta` has the last turn's `outcome` and `answer`."""
        return self.recorder.trace()

    def _think(self) -> Reply:
        specs = self._toolbox.specs
        try:
            reply = self._model.complete(tuple(self.messages), specs)
        except Exception as error:
            self.recorder.model_call(self.messages, specs, Reply(""), describe(error))
            self._end("model_error", "stopped: the model call failed")
            raise
        self.recorder.model_call(
            self.messages, specs, reply, "cut short" if reply.cut_short else None
        )
        return reply

    def _act(self, reply: Reply) -> None:
        calls = reply.calls_by_id(len(self.messages))
        asked = [_as_requested(call_id, call) for call_id, call in calls.items()]
        self.messages.append(
            {**reply.extra, "role": "assistant", "content": reply.text, "tool_calls": asked}
        )
        for call_id, call in calls.items():
            seen = self._toolbox.call(call)
            self.recorder.tool_call(call, seen)
            self.messages.append(
                {"role": "tool", "tool_call_id": call_id, "name": call.name, "content": seen.text}
            )

    def _end(self, outcome: str, detail: str, answer: str = "") -> str:
        self.recorder.decision(outcome, detail, answer)
        return answer


def run_agent(
    model: Model,
    tools: Iterable[Tool],
    messages: Sequence[Message],
    *,
    budget: Budget = DEFAULT_BUDGET,
    id: str = "run",
    record_to: str | PathLike[str] | None = None,
) -> Trace:
    """Answer the user's message that ends `messages`, and return the record of the run.

    With `record_to`, a redacted copy is added to that file, even if the run ends in an exception.
    """
    last = messages[-1] if messages else None
    if not (isinstance(last, dict) and last.get("role") == "user" and "content" in last):
        raise InputError('The messages must end with {"role": "user", "content": ...}.')
    conversation = Conversation(model, tools, messages[:-1], budget=budget, id=id)
    if record_to is not None:
        Path(record_to).open("ab").close()  # a bad path must fail before the run is paid for
    try:
        conversation.say(last["content"])
    finally:
        if record_to is not None:
            conversation.recorder.save(record_to)
    return conversation.trace()


def _as_requested(call_id: str, call: ToolCall) -> Message:
    function = {"name": call.name, "arguments": as_json(call.arguments)}
    return {**call.extra, "id": call_id, "type": "function", "function": function}
