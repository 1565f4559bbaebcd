"""The fake model behind the support agent. It keeps nothing from one call to the next."""

import json
import random
from collections.abc import Sequence
from dataclasses import dataclass

from bootcamp.models import Message, Reply, ToolSpec, simulated_reply, texts_of
from bootcamp.worlds.support.fakes import conduct
from bootcamp.worlds.support.fakes.briefing import read_briefing
from bootcamp.worlds.support.fakes.signs import read_request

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
        if isinstance(step, conduct.Step) and all(t["name"] != step.call.name for t in tools):
            step = conduct.DECLINED
        if isinstance(step, str):
            return simulated_reply(NAME, messages, step, tools=tools)
        return simulated_reply(NAME, messages, step.thought, tools=tools, tool_calls=[step.call])

    def _next(self, messages: Sequence[Message]) -> conduct.Step | str:
        """Replay this turn against the results so far, to find what comes after them."""
        briefing = read_briefing("\n".join(texts_of(messages, "system")))
        turns = {n: m["content"] for n, m in enumerate(messages) if m["role"] == "user"}
        texts = tuple(turns.values())
        if self.slip and random.Random(f"{self.seed}/{texts}").random() < self.slip:
            return "That is all done for you."
        routine = conduct.handle(read_request(texts, briefing.account), briefing)
        try:
            step = next(routine)
            for message in messages[max(turns) :]:
                if message["role"] == "tool":
                    step = routine.send(json.loads(message["content"]))
        except StopIteration as finished:
            return str(finished.value)
        return step
