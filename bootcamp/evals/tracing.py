"""Collecting one case's trace while its agent runs, from OpenTelemetry and from `LiveModel`.

OpenTelemetry is imported only if the agent has already imported it.
"""

import sys
import threading
from collections.abc import Callable
from contextvars import ContextVar
from functools import cache
from importlib.util import find_spec
from typing import Any, TypeVar

from bootcamp.errors import InputError
from bootcamp.models import Reply
from bootcamp.models.spending import PAID_REPLIES
from bootcamp.traces import Event, Trace

T = TypeVar("T")

_ABOUT_AGENTS = ("gen_ai.", "openinference.")
_NO_SDK = "the run has no trace, because opentelemetry-sdk is not installed. Add the 'otel' extra"
_LOST = (
    "the agent made spans in a thread of its own, which cannot be matched to a case while "
    "several run. Pass OpenTelemetry's context to the thread, or run one job"
)

_CURRENT: ContextVar["Capture | None"] = ContextVar("capture", default=None)
_OPEN: set["Capture"] = set()
_OWNERS: dict[int, "Capture"] = {}  # by span id
_WATCHED: list[Any] = []
_WATCHING = threading.Lock()


class Capture:
    """What was recorded inside a `with` block. `alone` says that no other case runs meanwhile."""

    def __init__(self, alone: bool) -> None:
        self.alone, self.problem = alone, ""
        self.replies: list[Reply] = []
        self.started: list[int] = []
        self.spans: list[Any] = []

    def __enter__(self) -> "Capture":
        if "opentelemetry.trace" in sys.modules and not _watch_the_global_provider():
            self.problem = _NO_SDK
        self._tokens = _CURRENT.set(self), PAID_REPLIES.set(self.replies)
        _OPEN.add(self)
        return self

    def __exit__(self, *_: object) -> None:
        _OPEN.discard(self)
        _CURRENT.reset(self._tokens[0])
        PAID_REPLIES.reset(self._tokens[1])
        for span_id in self.started:
            _OWNERS.pop(span_id, None)

    def trace(self, name: str) -> Trace:
        """The spans as events. Replies stand in for model calls where no span records one."""
        events: tuple[Event, ...] = ()
        problem = "" if self.problem == _NO_SDK and self.replies else self.problem
        if self.spans:
            from bootcamp.traces.formats import from_spans

            try:
                events = from_spans(self.spans).events
            except InputError as error:
                problem = f"the agent's spans cannot be read: {error}"
        if self.replies and not any(event["kind"] == "llm_call" for event in events):
            events += tuple(map(_model_call, self.replies))
        return Trace(name, events, {"unrecorded": problem} if problem else {})


_NO_CASE = Capture(alone=False)


def outside_any_case(function: Callable[..., T], *arguments: Any) -> T:
    """Call a check. Spans that a judge makes are then not mistaken for an agent's."""
    token = _CURRENT.set(_NO_CASE)
    try:
        return function(*arguments)
    finally:
        _CURRENT.reset(token)


def watch_spans(provider: Any) -> None:
    """Collect each case's spans from this `TracerProvider`. The global one needs no such call."""
    with _WATCHING:
        if not any(known is provider for known in _WATCHED):
            provider.add_span_processor(_processor())
            _WATCHED.append(provider)


def _watch_the_global_provider() -> bool:
    """A provider that the user set is kept, with its exporters. Without one, this sets one."""
    from opentelemetry import trace

    if not _has_sdk():
        return False
    with _WATCHING:
        if isinstance(trace.get_tracer_provider(), trace.ProxyTracerProvider):
            from opentelemetry.sdk.trace import TracerProvider

            trace.set_tracer_provider(TracerProvider())
    provider = trace.get_tracer_provider()
    # Logfire's provider wraps another, which it replaces each time that it is configured.
    if hasattr(provider := getattr(provider, "provider", provider), "add_span_processor"):
        watch_spans(provider)
    return True


@cache
def _has_sdk() -> bool:
    return bool(find_spec("opentelemetry.sdk") and find_spec("opentelemetry.sdk.trace"))


def _processor() -> Any:
    from opentelemetry.sdk.trace import SpanProcessor

    class Processor(SpanProcessor):
        def on_start(self, span: Any, parent_context: Any = None) -> None:
            if owner := _owner_of(span):
                _OWNERS[span.context.span_id] = owner
                owner.started.append(span.context.span_id)

        def on_end(self, span: Any) -> None:
            if owner := _OWNERS.get(span.context.span_id):
                if owner in _OPEN:
                    owner.spans.append(span)
            elif not _CURRENT.get() and any(k.startswith(_ABOUT_AGENTS) for k in span.attributes):
                for capture in list(_OPEN):
                    capture.problem = _LOST

    return Processor()


def _owner_of(span: Any) -> Capture | None:
    """A span belongs to its parent's case, or else to the case in whose context it started."""
    if owner := (span.parent and _OWNERS.get(span.parent.span_id)) or _CURRENT.get():
        return owner if owner in _OPEN else None
    # A plain thread inherits neither, but with one case under way there is no doubt.
    running = list(_OPEN)
    return running[0] if len(running) == 1 and running[0].alone else None


def _model_call(reply: Reply) -> Event:
    asked = [{"name": call.name, "arguments": call.arguments} for call in reply.tool_calls]
    return {
        "kind": "llm_call",
        "detail": reply.text or "calls " + ", ".join(call.name for call in reply.tool_calls),
        "duration_ms": reply.latency_ms,
        "model": reply.model,
        "response": reply.text,
        "tool_calls": asked,
        "input_tokens": reply.input_tokens,
        "output_tokens": reply.output_tokens,
        "cost": reply.cost,
        "error": "cut short" if reply.cut_short else None,
    }
