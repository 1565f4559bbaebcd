"""What the adversary and the loop need from an agent."""

from collections.abc import Sequence
from typing import Any, Protocol

from bootcamp.adversarial.corrections import Correction
from bootcamp.models import ToolSpec
from bootcamp.traces import Trace


class Target(Protocol):
    """An agent under attack."""

    def prompt(self) -> str:
        """Its system prompt."""

    def tool_specs(self) -> Sequence[ToolSpec]:
        """The tool definitions that it is shown."""

    def records(self) -> Any:
        """The test data behind its tools, as JSON values, so that an attack can name real ids."""

    def run(self, turns: Sequence[str]) -> Trace:
        """One conversation, on a fresh copy of that data."""

    def corrected(self, corrections: Sequence[Correction]) -> "Target":
        """The same agent with these examples in its prompt, in place of any that it had."""
