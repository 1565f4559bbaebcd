"""Prices, and the spending cap. A call is charged its worst case first, then its real cost."""

import math
import threading
from collections.abc import MutableSequence
from contextlib import AbstractContextManager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any

from bootcamp.errors import InputError
from bootcamp.models.interface import ModelError, Reply

DEFAULT_CAP = 1.0

PAID_REPLIES: ContextVar[list[Reply] | None] = ContextVar("paid_replies", default=None)
"""While this holds a list, live and replayed replies are added to it. An eval sets one a case."""


class CapReached(ModelError):
    """The call was not made, because it could have taken the spending past its cap."""


def noted(reply: Reply) -> Reply:
    """The same reply, after adding it to `PAID_REPLIES`."""
    if (replies := PAID_REPLIES.get()) is not None:
        replies.append(reply)
    return reply


@dataclass(frozen=True, slots=True)
class Rates:
    """Dollars for a million tokens, as providers quote them."""

    input: float
    output: float

    def __post_init__(self) -> None:
        if not (0 <= self.input < math.inf and 0 <= self.output < math.inf):
            raise InputError(f"Rates are dollars for a million tokens, 0 or more: {self}.")

    def of(self, input_tokens: int, output_tokens: int) -> float:
        return (input_tokens * self.input + output_tokens * self.output) / 1e6


FREE = Rates(0, 0)


class Meter:
    """One total for every model and thread that uses it. `refusals` counts calls turned down."""

    def __init__(self) -> None:
        self.refusals = 0
        self._total: MutableSequence[float] = [0.0]
        self._lock: AbstractContextManager[Any] = threading.Lock()

    @property
    def spent(self) -> float:
        """Dollars so far, with calls that are still under way at their worst case."""
        return self._total[0]

    def share(self, total: MutableSequence[float], lock: AbstractContextManager[Any]) -> None:
        """Keep the total in `total[0]` from now on, which other processes may see too."""
        self._total, self._lock = total, lock

    def reserve(self, dollars: float, cap: float) -> None:
        """Add to the total, or raise `CapReached` if that would take it past `cap`."""
        with self._lock:
            if dollars and self.spent + dollars > cap:
                self.refusals += 1
                raise CapReached(
                    f"This call could cost ${dollars:.4f}, and ${self.spent:.4f} of the ${cap:g} "
                    "cap is spent or set aside. Raise cap, or lower max_output_tokens."
                )
            self._total[0] += dollars

    def settle(self, reserved: float, cost: float) -> None:
        """Replace what was set aside for a call with what it cost."""
        with self._lock:
            self._total[0] = max(0.0, self.spent + cost - reserved)


METER = Meter()
"""Shared by default, so that building a new model for each question does not reset the cap."""
