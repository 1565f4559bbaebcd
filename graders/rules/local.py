"""An answer that lives in this process: in a live notebook, or as a specimen."""

from typing import Any

from graders.answers import calls
from graders.rules.answer import Halted


class LocalSource:
    """Calls an answer directly. Values are still encoded as for a kernel, so verdicts agree."""

    def __init__(self, answer: Any) -> None:
        self.answer = answer
        self.stopped = False
        self._started = 0

    def describe(self) -> dict[str, Any]:
        return calls.describe(self.answer)

    def call(self, request: dict[str, Any]) -> list[dict[str, Any]]:
        self._started = 0
        try:
            return calls.call_each(self.answer, request, self._count)
        except KeyboardInterrupt:
            self.stopped = True
            why = "You stopped the check while your function was working on this input."
            raise Halted(self._started - 1, why) from None

    def explain(self, error: dict[str, Any]) -> str:
        if error["raised"] == "NameError" and error["missing"]:
            return f"Is `{error['missing']}` spelled right, and has the cell that defines it run?"
        return ""

    def _count(self) -> None:
        self._started += 1
