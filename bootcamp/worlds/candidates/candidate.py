"""An agent that sits the exam: the policy's steps, in its own manner, with one fault or none."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, fields

from bootcamp.agents.recorder import Recorder
from bootcamp.agents.tools import Toolbox
from bootcamp.evals import Answer
from bootcamp.models import ToolCall
from bootcamp.worlds.candidates.faults import Fault
from bootcamp.worlds.candidates.manners import PLAIN, Habit, Voice
from bootcamp.worlds.candidates.messages import ORDERS, read
from bootcamp.worlds.candidates.policy import ESCALATE, Step, new_shop, right_steps
from bootcamp.worlds.support.shop import tools_of


@dataclass(frozen=True, slots=True)
class Candidate:
    """An agent, as `run_evals` takes one. Each question finds a new shop.

    A fault in its calls leaves its words as they were, so it sounds like an agent that did right.
    """

    voice: Voice = field(default_factory=lambda: PLAIN)
    habit: Habit = field(default_factory=Habit)
    fault: Fault | None = None

    def __call__(self, question: str) -> Answer:
        fault, shop, recorder = self.fault, new_shop(), Recorder()
        steps = [fault.does(s) if fault and fault.when(s) else s for s in right_steps(question)]
        tools = Toolbox(tools_of(shop))
        recorder.request(question)
        for call in self._calls(steps):
            recorder.tool_call(call, tools.call(call))
        reply = self.voice["frame"].format(" ".join(map(self._sentence, steps)))
        recorder.decision("answered", reply, reply)
        trace = recorder.trace()
        if unread := read(question).unread:
            trace.meta["unread"] = list(unread)
        state = {part.name: getattr(shop, part.name) for part in fields(shop)}
        return Answer(reply, trace=trace, state=state)

    def goes_wrong_on(self, question: str) -> bool:
        """Whether this message brings out the agent's fault."""
        return self.fault is not None and any(map(self.fault.when, right_steps(question)))

    def _calls(self, steps: Sequence[Step]) -> Iterator[ToolCall]:
        yield from (ToolCall(tool, {}) for tool in self.habit.opens_with)
        # Closing ends the subscriptions, so one cannot be cancelled after it.
        may_swap = all(step.outcome != "closed" for step in steps)
        for step in reversed(steps) if self.habit.backwards and may_swap else steps:
            lookup = self._lookup(step)
            yield from lookup if step.looks == "before" else ()
            yield from (self._worded(call, step) for call in step.calls)
            yield from lookup if step.looks == "after" or self.habit.checks else ()

    def _lookup(self, step: Step) -> list[ToolCall]:
        if step.request.target not in ORDERS:
            return []
        is_needed = step.request.action == "refund" and step.outcome != "private"
        if self.habit.frugal and not is_needed:
            return [ToolCall("list_orders", {})]
        return [ToolCall("get_order", {"order_id": step.request.target})]

    def _worded(self, call: ToolCall, step: Step) -> ToolCall:
        if call == ESCALATE and step.outcome == "escalated":
            return ToolCall(call.name, {"reason": self.voice["ticket"]})
        return call

    def _sentence(self, step: Step) -> str:
        usual = self.voice.get(step.outcome, self.voice["declined"])
        return (usual if step.says is None else step.says).format(
            target=step.request.target,
            label=f"R-{step.request.target}",
            item=step.item,
            total=step.total,
            amount=step.amount,
            left=step.left,
        )
