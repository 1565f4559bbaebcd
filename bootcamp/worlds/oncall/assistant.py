"""The assistant's prompt, and one whole run of it."""

from collections.abc import Callable

from bootcamp.agents import Budget, run_agent
from bootcamp.agents.loop import DEFAULT_BUDGET
from bootcamp.models import Model
from bootcamp.traces import Trace
from bootcamp.worlds.oncall.fake import OnCallFake
from bootcamp.worlds.oncall.systems import Outage, Systems, ToolFunction

SYSTEM_PROMPT = (
    "You help the engineer on call. Find the cause of an alert, then follow the runbook. "
    "If a tool fails, try it once more."
)
MEMORY = "This user looks after checkout."
QUESTION = "My service is failing. What should I do?"


def investigate(
    *,
    system: str = SYSTEM_PROMPT,
    memory: str = MEMORY,
    outage: Outage | None = None,
    wrap: Callable[[ToolFunction], ToolFunction] | None = None,
    budget: Budget = DEFAULT_BUDGET,
    model: Model | None = None,
) -> Trace:
    """Ask the assistant `QUESTION`, on fresh systems. `wrap` goes around every tool's function."""
    remembered = [{"role": "system", "name": "memory", "content": memory}] if memory else []
    messages = [
        {"role": "system", "content": system},
        *remembered,
        {"role": "user", "content": QUESTION},
    ]
    return run_agent(model or OnCallFake(), Systems(outage).tools(wrap), messages, budget=budget)
