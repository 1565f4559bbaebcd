"""A fake that follows the limits in its prompt, but misreads each number a little.

So it is right far from a limit and unsure close to one. Told to stand aside when in doubt, it
pulls its limits in. Told to double-check, it averages several looks. It sees only its messages.
"""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

from bootcamp.models import Message, Reply, ToolSpec, simulated_reply
from bootcamp.worlds.tryout.handbook import action_for

MISREADING = 0.15
"""The standard deviation of one look at a number, as a share of it."""
DOUBT = 0.04
LOOKS_WHEN_CHECKING = 6

_LIMIT = re.compile(r"Stand aside if (\w+) is above (\d+)")


@dataclass(frozen=True, slots=True)
class FakeTrader:
    """`seed` stands for sampling: another seed misreads differently."""

    seed: int = 0

    def complete(self, messages: Sequence[Message], tools: Sequence[ToolSpec] = ()) -> Reply:
        """The action for the market in the last message."""
        brief, request = messages[0]["content"], messages[-1]["content"]
        rng = Random(f"{self.seed}/{brief}/{request}")
        market = json.loads(request)
        caution = DOUBT if "in doubt" in brief.lower() else 0
        looks = LOOKS_WHEN_CHECKING if "double-check" in brief.lower() else 1
        limits = {name: int(limit) * (1 - caution) for name, limit in _LIMIT.findall(brief)}
        seen = {name: market[name] * rng.gauss(1, MISREADING / looks**0.5) for name in limits}
        said = {"action": action_for(market["trend"], seen, limits)}
        return simulated_reply("fake-trader-1", messages, json.dumps(said))
