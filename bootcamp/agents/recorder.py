"""Recording a run: one event for each step, holding everything needed to replay it."""

from collections.abc import Sequence
from os import PathLike
from typing import Any

from bootcamp.agents.tools import Observation, as_json, snapshot
from bootcamp.models import Message, Reply, ToolCall, ToolSpec
from bootcamp.traces import Event, Trace


class Recorder:
    """Collects one run's events on a clock that moves only by each step's duration.

    `detail` is never cut short, because redaction cannot recognise half a secret.
    """

    def __init__(self, id: str = "run") -> None:
        self.id = id
        self.events: list[Event] = []
        self.now_ms = 0
        self.cost = 0.0
        self._ending = {"outcome": "", "answer": ""}
        self._unread: dict[str, None] = {}

    def request(self, text: str) -> None:
        """Record what the user asked."""
        self._add("request", text)

    def model_call(
        self,
        prompt: Sequence[Message],
        tools: Sequence[ToolSpec],
        reply: Reply,
        error: str | None = None,
    ) -> None:
        """Record what the model was shown, what it said, and the time and money that it took."""
        calls = [{"name": c.name, "arguments": snapshot(c.arguments)} for c in reply.tool_calls]
        self.cost += reply.cost
        self._unread |= dict.fromkeys(reply.unread)
        self._add(
            "llm_call",
            error or reply.text or "calls " + ", ".join(call.name for call in reply.tool_calls),
            reply.latency_ms,
            model=reply.model,
            prompt=[dict(message) for message in prompt],
            tools=list(tools),
            response=reply.text,
            tool_calls=calls,
            input_tokens=reply.input_tokens,
            output_tokens=reply.output_tokens,
            cost=reply.cost,
            error=error,
        )

    def tool_call(self, call: ToolCall, seen: Observation) -> None:
        """Record a tool's arguments, and its raw result or its error."""
        outcome = f"error: {seen.error}" if seen.error else seen.text
        self._add(
            "tool_call",
            f"{call.name}({as_json(call.arguments)}) -> {outcome}",
            seen.duration_ms,
            tool=call.name,
            arguments=snapshot(call.arguments),
            result=seen.result,
            error=seen.error,
        )

    def decision(self, outcome: str, detail: str, answer: str = "") -> None:
        """Record how a turn ended."""
        self._ending = {"outcome": outcome, "answer": answer}
        self._add("decision", detail, outcome=outcome)

    def trace(self) -> Trace:
        """The run so far. `meta` has the last turn's `outcome` and `answer`.

        If a fake could not read some sentences of its prompt, `meta["unread"]` lists them.
        """
        unread = {"unread": list(self._unread)} if self._unread else {}
        return Trace(self.id, tuple(self.events), {**self._ending, **unread})

    def save(self, path: str | PathLike[str], *, redact: bool = True) -> None:
        """Add the run to a JSON Lines file. Secrets are replaced first, unless told otherwise."""
        from bootcamp.traces.formats import write_traces

        if redact:
            write_traces([self.trace()], path, append=True)
        else:
            write_traces([self.trace()], path, append=True, redactor=None)

    def _add(self, kind: str, detail: str, duration_ms: int = 0, **fields: Any) -> None:
        self.events.append(
            {
                "kind": kind,
                "detail": detail,
                "id": f"step-{len(self.events)}",
                "seq": len(self.events) + 1,
                "start_ms": self.now_ms,
                "duration_ms": duration_ms,
                **fields,
            }
        )
        self.now_ms += duration_ms
