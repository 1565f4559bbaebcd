"""The course's deadlines and late penalty, and reading and showing times in its time zone."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from functools import lru_cache
from typing import NamedTuple
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from bootcamp.errors import InputError
from bootcamp.text import counted
from graders.course.chapters import Course
from graders.gradebook.records import WAIVED, Decision

TABLE = "[tool.bootcamp.deadlines]"


class Lateness(NamedTuple):
    """How late an attempt is. `penalty` is the share of the score that it loses.

    `days` is None when only Canvas's flag says so. `evidence` names what gave the time, `sent`.
    """

    late: bool = False
    days: int | None = 0
    penalty: float = 0
    sent: datetime | None = None
    evidence: str = ""

    def __str__(self) -> str:
        if not self.late:
            return ""
        cost = f", which costs {self.penalty * 100:g}% of the score" if self.penalty else ""
        if self.days is None:
            return f"Canvas marked it late{cost}."
        return f"It was {counted(self.days, 'day')} late{cost}."


@dataclass(frozen=True, slots=True)
class Deadlines:
    due: Mapping[str, datetime]
    zone: tzinfo | None = None
    percent_per_day: float = 0
    percent_flat: float = 0

    def lateness(self, due: datetime | None, sent: datetime, evidence: str) -> Lateness:
        """The late penalty: a share of the score for each day begun."""
        days = days_late(due, sent) if due and sent > due else 0
        penalty = min(100, days * self.percent_per_day) / 100 if days else 0
        return Lateness(days > 0, days, penalty, sent, evidence)

    def extended(self, chapter: str | None, extension: Decision | None) -> datetime | None:
        """A student's deadline: the later of their extension and the class's. None if waived."""
        due = self.due.get(chapter or "")
        if not extension or extension.value == WAIVED:
            return None if extension else due
        until = datetime.fromisoformat(extension.value)
        return max(due or until, until).astimezone(self.zone or until.tzinfo)


@lru_cache(maxsize=256)
def shown_time(moment: datetime, zone: tzinfo | None) -> str:
    try:
        return f"{moment.astimezone(zone or UTC):%Y-%m-%d %H:%M %Z}"
    except OverflowError:  # a receipt can claim any year
        return moment.isoformat()


def days_late(due: datetime, sent: datetime) -> int:
    """How many days after `due` the work came, rounded up.

    Days follow the local clock, so one may have 23 or 25 hours. A deadline of 17:00 lasts until
    17:00:59.
    """
    sent = sent.astimezone(UTC)
    sent = sent.replace(second=0, microsecond=0) if sent.second or sent.microsecond else sent
    if sent <= due:
        return 0
    days = max(1, (sent - due).days)
    while due + timedelta(days) < sent:
        days += 1
    return days


def read_deadlines(course: Course) -> Deadlines:
    table = dict(course.settings.table.get("deadlines", {}))
    zone = _zone(table.pop("timezone")) if "timezone" in table else None
    per_day = table.pop("percent_per_day", 0)
    flat = table.pop("percent_flat", per_day)  # Canvas's flag shows that at least one day has begun
    due = {}
    for name, given in table.items():
        try:
            stated = moment(given, zone)
            due[course.chapter(name).id] = stated.astimezone(zone or stated.tzinfo)
        except InputError as error:
            raise InputError(f"{TABLE} {name}: {error}") from None
    return Deadlines(due, zone, per_day, flat)


def moment(given: object, zone: tzinfo | None) -> datetime:
    """A date and time, in `zone` unless it has an offset. A date alone means its last minute."""
    stated = _parsed(str(given).strip())
    if stated.tzinfo:
        return stated
    if not zone:
        raise InputError(
            f'{given} is in no time zone. Set timezone = "Europe/London", or yours, in {TABLE}.'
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
            f'{TABLE} has no time zone {name!r}. Use a name such as "America/New_York".'
        ) from None
