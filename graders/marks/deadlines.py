"""The course's deadlines, and what lateness costs."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from typing import Any
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from bootcamp.errors import InputError
from graders.course.chapters import Course

_TABLE = "[tool.bootcamp.deadlines]"
_RATES = ("percent_per_day", "percent_flat")


@dataclass(frozen=True, slots=True)
class Lateness:
    """`days` is None when only Canvas's flag says so. `penalty` is the share of the score lost."""

    late: bool = False
    days: int | None = 0
    penalty: float = 0

    def __str__(self) -> str:
        if not self.late:
            return ""
        cost = f", which costs {self.penalty * 100:g}% of the score" if self.penalty else ""
        if self.days is None:
            return f"Canvas marked it late{cost}."
        return f"It was {self.days:,} day{'s' * (self.days > 1)} late{cost}."


ON_TIME = Lateness()


@dataclass(frozen=True, slots=True)
class Deadlines:
    due: Mapping[str, datetime]
    zone: tzinfo | None = None
    percent_per_day: float = 0
    percent_flat: float = 0

    def lateness(self, due: datetime | None, sent: datetime | None, flagged: bool) -> Lateness:
        """`sent` is the work's own time, and `flagged` the LMS's word."""
        if due and sent and (days := days_late(due.astimezone(self.zone or due.tzinfo), sent)):
            return Lateness(True, days, min(100, days * self.percent_per_day) / 100)
        return Lateness(True, None, self.percent_flat / 100) if flagged else ON_TIME


def days_late(due: datetime, sent: datetime) -> int:
    """Days begun since `due`, by its own clock, so that one may have 23 or 25 hours.

    A deadline of 17:00 lasts until 17:00:59.
    """
    sent = sent.astimezone(UTC).replace(second=0, microsecond=0)
    if sent <= due:
        return 0
    days = max(1, (sent - due).days)
    while due + timedelta(days) < sent:
        days += 1
    return days


def read_deadlines(course: Course) -> Deadlines:
    table = course.settings.table.get("deadlines", {})
    if not isinstance(table, dict):
        raise InputError(f"{_TABLE} must be a table.")
    zone = _zone(table["timezone"]) if "timezone" in table else None
    per_day = _percent(table, "percent_per_day", 0)
    due = {}
    for name in table.keys() - {"timezone", *_RATES}:
        try:
            due[course.chapter(name).id] = moment(table[name], zone)
        except InputError as error:
            others = f"Besides chapters it takes timezone, {' and '.join(_RATES)}."
            raise InputError(f"{_TABLE} {name}: {error} {others}") from None
    # Canvas's flag shows that at least one day has begun.
    return Deadlines(due, zone, per_day, _percent(table, "percent_flat", per_day))


def moment(given: object, zone: tzinfo | None) -> datetime:
    """A date and time, in `zone` unless it has an offset. A date alone means its last minute."""
    stated = _parsed(str(given).strip())
    if stated.tzinfo:
        return stated
    if not zone:
        raise InputError(
            f'{given} is in no time zone. Set timezone = "Europe/London", or yours, in {_TABLE}.'
        )
    local = stated.replace(tzinfo=zone)
    if local.utcoffset() != local.replace(fold=1).utcoffset():
        raise InputError(
            f"The clocks change at {given} in {zone}, so it comes twice or never. "
            f"Add its offset, as in {local.isoformat(timespec='minutes')}."
        )
    return local


def _parsed(text: str) -> datetime:
    try:
        if len(text) <= len("2027-03-26"):
            return datetime.combine(date.fromisoformat(text), time(23, 59))
        return datetime.fromisoformat(text.upper())
    except ValueError:
        # 03/04/2027 is March to some and April to others.
        raise InputError(f"Write {text!r} with its year first: 2027-03-26 17:00.") from None


def _zone(name: object) -> ZoneInfo:
    try:
        return ZoneInfo(str(name))
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise InputError(
            f'{_TABLE} has no time zone {name!r}. Use a name such as "America/New_York".'
        ) from None


def _percent(table: Mapping[str, Any], name: str, default: float) -> float:
    value = table.get(name, default)
    if type(value) not in (int, float) or not 0 <= value <= 100:
        raise InputError(f"{_TABLE} {name} must be a number from 0 to 100.")
    return float(value)
