"""Plain data as text, with its types and order intact.

JSON's values travel as JSON. What JSON would blur travels as `{"$": tag, "items": [...]}`. The
grader's own inputs can be trusted, so they are packed as bytes, which is several times as quick.
"""

import json
import marshal
import sys
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction
from typing import Any

UNFILLED = "a `...` that is still to be filled in"

_LONGEST_RANGE = 10_000
_NO_SHARING = 2  # the last version of marshal that writes each part out in full
_TAG = "$"
_SCALARS = frozenset({str, int, float, bool, type(None)})
_BUILDERS = {"tuple": tuple, "set": set, "dict": dict}


class NotPlain(ValueError):
    """A value that is not plain data, or text that does not describe any."""


def dumps(value: object) -> str:
    """Plain data as text. Subclasses lose their methods, so an `__eq__` cannot come along."""
    try:
        return _ENCODER.encode(_tagged(value))
    except RecursionError:
        raise NotPlain("a value that contains itself, or is nested very deeply") from None


def loads(text: str) -> Any:
    """The value that `dumps` described. Nothing in the text is ever run."""
    try:
        return _DECODER.decode(text)
    except (ValueError, TypeError, KeyError, RecursionError):
        raise NotPlain("something that could not be read as plain data") from None


def pack(value: Any) -> bytes:
    """An input as bytes. No two parts of its unpacked copy are the same object."""
    # Marshal refuses a subclass, and takes a NumPy value for bytes.
    with suppress(ValueError):
        if unpack(packed := marshal.dumps(value, _NO_SHARING)) == value:
            return packed
    return marshal.dumps(loads(dumps(value)), _NO_SHARING)


def is_unchanged(value: Any, packed: bytes) -> bool:
    """Whether an unpacked value is surely still what was packed."""
    try:
        return marshal.dumps(value, _NO_SHARING) == packed
    except ValueError:
        return False


unpack = marshal.loads


def _tagged(value: Any) -> Any:
    if type(value) in _SCALARS:
        return value
    if isinstance(value, dict):
        if _TAG not in value and all(type(key) is str for key in value):
            return {k: v if type(v) in _SCALARS else _tagged(v) for k, v in value.items()}
        return {_TAG: "dict", "items": [[_tagged(k), _tagged(v)] for k, v in value.items()]}
    if isinstance(value, list):
        return [item if type(item) in _SCALARS else _tagged(item) for item in value]
    if isinstance(value, tuple):
        return {_TAG: "tuple", "items": [_tagged(item) for item in value]}
    if isinstance(value, set | frozenset):
        return {_TAG: "set", "items": sorted(map(_tagged, value), key=repr)}
    if isinstance(value, str | int | float):
        return value  # json writes a subclass as its base type
    return _tagged(_plain_equivalent(value))


def _plain_equivalent(value: Any) -> Any:
    if isinstance(value, Fraction | Decimal):
        return float(value)
    if isinstance(value, range) and not value[_LONGEST_RANGE:]:
        return list(value)
    # A value of theirs can exist only if the library is loaded, so never pay to import one.
    numpy, pandas = sys.modules.get("numpy"), sys.modules.get("pandas")
    if numpy and isinstance(value, numpy.generic | numpy.ndarray):
        return value.tolist()
    if pandas and isinstance(value, pandas.DataFrame):
        return value.to_dict("records")
    if pandas and isinstance(value, pandas.Series):
        by_position = value.index.dtype.kind == "i"
        return value.tolist() if by_position else value.to_dict()
    if value is ...:
        raise NotPlain(UNFILLED)
    raise NotPlain(f"a value of type {type(value).__name__}")


def _untagged(members: dict[str, Any]) -> Any:
    return _BUILDERS[members[_TAG]](members["items"]) if _TAG in members else members


# Made now, since a notebook may give `json.dumps` other defaults.
_ENCODER = json.JSONEncoder(check_circular=False)
_DECODER = json.JSONDecoder(object_hook=_untagged)
