"""One scale for times that arrive as numbers or as ISO 8601 text."""

import math
from datetime import UTC, datetime

from bootcamp.errors import InputError


def minutes(time: object) -> float:
    """A number as it is, and a date as minutes since 1970. A date with no zone is UTC."""
    if isinstance(time, datetime):
        return (time if time.tzinfo else time.replace(tzinfo=UTC)).timestamp() / 60
    if isinstance(time, int | float) and not isinstance(time, bool) and math.isfinite(time):
        return time
    try:
        return minutes(_parsed(str(time).strip()))
    except ValueError:
        raise InputError(f"{time!r} is not a time. Use a number or an ISO 8601 date.") from None


def _parsed(text: str) -> float | datetime:
    try:
        number = float(text)
    except ValueError:
        return datetime.fromisoformat(text)
    if not math.isfinite(number):
        raise ValueError(text)
    return number
