"""Tools: checking a model's arguments, and turning whatever a call does into an observation."""

import json
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from bootcamp.errors import InputError
from bootcamp.models import ToolCall, ToolSpec

_TYPES: dict[str, tuple[type, ...]] = {
    "string": (str,),
    "integer": (int,),
    "number": (int, float),
    "boolean": (bool,),
    "array": (list,),
    "object": (dict,),
    "null": (type(None),),
}


class ToolError(Exception):
    """Raised by a tool that cannot do as asked. The model is shown the message as it stands."""


class ToolTimeout(ToolError):
    """Raised by a tool that gave up waiting. A simulated clock moves on by the whole wait."""

    def __init__(self, after_ms: int) -> None:
        super().__init__(f"timed out after {after_ms:,} ms")
        self.after_ms = after_ms


@dataclass(frozen=True, slots=True)
class Tool:
    """Something that a model may call. `parameters` is a JSON Schema for `run`'s keywords.

    `latency_ms` is the simulated time of a call, or a function that gives it after the call.
    With None the call is really timed.
    """

    name: str
    description: str
    parameters: dict[str, Any]
    run: Callable[..., Any]
    latency_ms: int | Callable[[], int] | None = 200

    @property
    def spec(self) -> ToolSpec:
        """The definition that the model is shown."""
        return {"name": self.name, "description": self.description, "parameters": self.parameters}


@dataclass(frozen=True, slots=True)
class Observation:
    """What came of one tool call. `text` is what the model reads."""

    text: str
    result: Any = None
    error: str | None = None
    duration_ms: int = 0


class Toolbox:
    """An agent's tools, by name."""

    def __init__(self, tools: Iterable[Tool]) -> None:
        self._tools: dict[str, Tool] = {}
        for tool in tools:
            if tool.name in self._tools:
                raise InputError(f"Two tools are named {tool.name!r}. Rename one.")
            self._tools[tool.name] = tool
        self.specs = [tool.spec for tool in self._tools.values()]

    def call(self, call: ToolCall) -> Observation:
        """Run a call. An unknown tool, bad arguments or an exception is returned as an `error`."""
        if (tool := self._tools.get(call.name)) is None:
            return _failed(f"unknown tool {call.name!r}; there are: {', '.join(self._tools)}")
        if faults := "; ".join(_argument_faults(call.arguments, tool.parameters)):
            return _failed(f"bad arguments for {tool.name}: {faults}")
        started = time.perf_counter()
        try:
            result = tool.run(**snapshot(call.arguments))
            text = result if isinstance(result, str) else as_json(result)
        except Exception as error:  # whatever a tool raises, the model must hear of it
            return _failed(describe(error), _duration(tool, started, error))
        recorded = result if isinstance(result, str) else json.loads(text)
        return Observation(text, recorded, None, _duration(tool, started))


as_json = json.JSONEncoder(ensure_ascii=False, default=str).encode


def snapshot(value: Any) -> Any:
    """A copy made through JSON, so that later changes to the original do not reach the record."""
    return json.loads(as_json(value))


def describe(error: Exception) -> str:
    """An exception as a message for the model. It is never empty."""
    expected = isinstance(error, ToolError) and str(error)
    return expected or f"{type(error).__name__}: {error}".removesuffix(": ")


def _failed(error: str, duration_ms: int = 0) -> Observation:
    return Observation(as_json({"error": error}), None, error, duration_ms)


def _duration(tool: Tool, started: float, error: Exception | None = None) -> int:
    if tool.latency_ms is None:
        return round(1000 * (time.perf_counter() - started))
    if isinstance(error, ToolTimeout):
        return error.after_ms
    return tool.latency_ms() if callable(tool.latency_ms) else tool.latency_ms


def schema_of(types: Mapping[str, str]) -> dict[str, Any]:
    """The schema of a tool that requires each of these arguments, by name and JSON type."""
    properties = {name: {"type": kind} for name, kind in types.items()}
    return {"type": "object", "properties": properties, "required": list(types)}


def _argument_faults(arguments: Any, schema: Mapping[str, Any]) -> Iterator[str]:
    """What is wrong with a call's arguments, in words that the model can act on.

    Only the schema's top level is checked. jsonschema would go deeper, but is slow to import.
    """
    if not isinstance(arguments, dict):
        yield "they must be a JSON object"
        return
    properties = schema.get("properties", {})
    for name in schema.get("required", ()):
        if name not in arguments:
            yield f"{name} is missing"
    for name, value in arguments.items():
        if name in properties:
            yield from _value_faults(name, value, properties[name])
        elif "properties" in schema and not schema.get("additionalProperties"):
            yield f"{name} is not a parameter"


def _value_faults(name: str, value: Any, schema: Mapping[str, Any]) -> Iterator[str]:
    declared = schema.get("type", [])
    wanted = [declared] if isinstance(declared, str) else declared
    # `isinstance` would accept True as an integer.
    if wanted and not any(type(value) in _TYPES.get(kind, ()) for kind in wanted):
        yield f"{name} must be of type {' or '.join(wanted)}"
    elif "enum" in schema and value not in schema["enum"]:
        yield f"{name} must be one of {', '.join(map(str, schema['enum']))}"
