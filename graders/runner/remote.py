"""An answer that lives in a kernel."""

from typing import Any

from graders.rules.answer import Halted
from graders.rules.broken import RuleBroken
from graders.runner import explain
from graders.runner.limits import KernelLost
from graders.runner.session import Exhausted, Session


class KernelSource:
    """`where` is `{"exercise": id}` for what `check()` was given, or `{"variable": name}`."""

    def __init__(self, session: Session, where: dict[str, str]) -> None:
        self.session, self.where = session, where
        self.halted = False
        self._described: dict[str, Any] | None = None

    def describe(self) -> dict[str, Any]:
        if self._described is None:
            try:
                self._described = self._ask("describe_request", {}, calls=0)
            except Halted as halted:
                raise RuleBroken(why=str(halted)) from None
        return self._described

    def call(self, request: dict[str, Any]) -> Any:
        return self._ask("call_request", request, len(request["inputs"])).get("outcomes")

    def explain(self, error: dict[str, Any]) -> str:
        return self.session.advice(error)

    def origin(self) -> str:
        """Where the function was defined, by the kernel's account."""
        return str((self._described or {}).get("origin"))

    def _ask(self, kind: str, request: dict[str, Any], calls: int) -> dict[str, Any]:
        limits = self.session.limits
        try:
            if self.session.out_of_time():
                raise Exhausted("the notebook ran out of time")
            connection = self.session.connection()
        except Exhausted as exhausted:
            raise Halted(0, f"Your answer could not be tried, because {exhausted}.") from None
        try:
            reply = connection.ask(kind, {**request, **self.where}, calls)
            if not connection.timed_out:
                return reply
            position, mishap = connection.current_call(), "timeout"
        except KernelLost as lost:
            position, mishap = connection.current_call(), lost.kind
            self.session.lose()
        self.halted = True
        raise Halted(
            position, f"Your answer {explain.mishap(mishap, limits, limits.call_seconds)}."
        )
