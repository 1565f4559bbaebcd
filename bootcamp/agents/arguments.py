"""Checking a model's arguments against the top level of a tool's JSON Schema.

jsonschema would go deeper, but it takes longer to import than most notebooks take to run.
"""

from collections.abc import Iterator, Mapping
from typing import Any

_TYPES: dict[str, tuple[type, ...]] = {
    "string": (str,),
    "integer": (int,),
    "number": (int, float),
    "boolean": (bool,),
    "array": (list,),
    "object": (dict,),
    "null": (type(None),),
}


def schema_of(types: Mapping[str, str]) -> dict[str, Any]:
    """The schema of a tool that requires each of these arguments, by name and JSON type."""
    properties = {name: {"type": kind} for name, kind in types.items()}
    return {"type": "object", "properties": properties, "required": list(types)}


def argument_faults(arguments: Any, schema: Mapping[str, Any]) -> Iterator[str]:
    """What is wrong with a call's arguments, in words that the model can act on."""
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
    # Not isinstance, by which True is an integer.
    if wanted and not any(type(value) in _TYPES.get(kind, ()) for kind in wanted):
        yield f"{name} must be of type {' or '.join(wanted)}"
    elif "enum" in schema and value not in schema["enum"]:
        yield f"{name} must be one of {', '.join(map(str, schema['enum']))}"
