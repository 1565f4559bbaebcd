"""How each learning management system (LMS) names the files in its download.

To add one, write a function like `moodle` and list it in `READERS`. A reader is given the names in
one folder, and a way to read a small file there. It returns a `Label` for each name that it knows.
"""

import os
import re
from collections.abc import Callable, Collection
from datetime import datetime
from typing import Any, NamedTuple, TypeAlias

from graders.handins.names import Sender, words

ReadText: TypeAlias = Callable[[str], str]


class Label(NamedTuple):
    """What an LMS says of one file or folder. A group's has several `senders`.

    `sent` has no time zone where the LMS gives none. `late` is Canvas's flag. `is_record` marks
    the LMS's own notes, such as a text box, which are not files handed in.
    """

    senders: tuple[Sender, ...]
    sent: datetime | None = None
    late: bool = False
    is_record: bool = False


_CANVAS_ANONYMOUS = re.compile(r"(?P<late>LATE_)?anon_(?P<id>[A-Za-z0-9]+)_(?:\d+_|text|link)")
_CANVAS = re.compile(
    r"(?P<name>[^\s.A-Z]*?)_(?P<late>LATE_)?"
    r"(?P<id>[1-9]\d*)_(?:(?P<file>[1-9]\d*)_|(?:text|link)\.html$)"
)
_CANVAS_GROUP = re.compile(r"(?P<name>[^\s.A-Z]+?_\d\d?)_(?P<late>)(?P<id>\d+)_(?P<file>\d{4,})_")
# What people put where Canvas puts two ids: a date, a date and a time, a course and its year,
# or their student number and an attempt's.
_DATE = re.compile(
    r"(?:19|20)\d\d_(?:1[0-2]|\d)_|[0-3]?\d_[0-3]?\d_20\d\d"
    r"|20[0-3]\d[01]\d[0-3]\d_\d{1,6}_|\d+_20[0-3]\d_|\d{5,}_\d\d?_"
)
_MOODLE = re.compile(r"(?P<name>.+?)_(?P<id>\d+)_assignsubmission_(?P<kind>onlinetext)?")
_BLACKBOARD = re.compile(r"(?P<head>.+?)_attempt_(?P<at>\d{4}(?:-\d\d){5})(?P<rest>_.*|\.txt)?")
_BLACKBOARD_TITLE = re.compile(r"^(?:.* [^_]*|.*?\d|[^_]*)_")
_BRIGHTSPACE = re.compile(
    r"(?P<id>\d+)-\d+ - (?P<name>.+?) ?- "
    r"(?P<at>(?:[^\W\d_]+\.? \d\d?|\d\d?\.? [^\W\d_]+\.?),? \d{4}.*?|\d{4}-\d\d-\d\d.*?)(?: - .*)?"
)
_GRADESCOPE = re.compile(r"submission_\d+")
GRADESCOPE_METADATA = "submission_metadata.yml"

# The first letters of each month in English, German, French and Spanish.
_MONTHS = """jan|ene feb|fev mar apr|avr|abr may|mai jun|juin jul|juil aug|aou|ago sep oct|okt nov
dec|dez|dic""".split()
_YEAR_FIRST = re.compile(r"(\d{4})[-/](\d\d?)[-/](\d\d?),?[ T]")
_IN_NUMBERS = re.compile(r"(\d\d?)([./-])(\d\d?)\2(\d{4})\b")
_YEAR_LAST = re.compile(r"(.*?)\b(\d{4})\b")
_TIME_OF_DAY = re.compile(
    r"(\d\d?)[:._h-]? ?(\d\d)(?:[:._-]\d\d)?(?!\d)\s*(?:([ap])\.?\s?m)?", re.I
)


def canvas(names: Collection[str], read: ReadText) -> dict[str, Label]:
    """`lovelaceada_LATE_5001_90001_ch09.ipynb`: the name, the user's id and the file's id.

    People name their own files much like that, so the numbers must also behave as ids do.
    """
    found = _canvas_matches(names)
    dated = {name for name, match in found.items() if _DATE.match(name, match.start("id"))}
    if 2 * len(dated) >= len(found):
        found = {name: match for name, match in found.items() if name not in dated}
    people = len({match["name"] for match in found.values()})
    ids = len({match["id"] for match in found.values()})
    files = len({match["file"] or name for name, match in found.items()})
    labels = {
        name: Label(
            (Sender(match["name"] or match["id"], "canvas", match["id"]),),
            late=bool(match["late"]),
            is_record=not match["file"],
        )
        for name, match in found.items()
        if 2 * min(ids, files) > people
    }
    for name in names:
        if match := _CANVAS_ANONYMOUS.match(name):
            sender = Sender(f"anon_{match['id']}", "canvas-anonymous", match["id"])
            is_record = name[match.end() :] == ".html"
            labels[name] = Label((sender,), late=bool(match["late"]), is_record=is_record)
    return labels


def _canvas_matches(names: Collection[str]) -> dict[str, re.Match[str]]:
    """Parse each name as Canvas's.

    A name such as `team_2_5003_90003_a` can be split in two ways. The split whose ids are as long
    as the other files' is taken.
    """
    found = {name: match for name in names if (match := _CANVAS.match(name))}
    groups = {name: match for name in found if (match := _CANVAS_GROUP.match(name))}
    plain = [match for name, match in found.items() if name not in groups] if groups else []
    lengths = {(part, len(match[part] or "")) for match in plain for part in ("file", "id")}

    def fit(match: re.Match[str]) -> tuple[bool, ...]:
        file, user = len(match["file"] or ""), len(match["id"])
        return ("file", file) in lengths, ("id", user) in lengths, 2 < user <= file

    return found | {name: max(found[name], match, key=fit) for name, match in groups.items()}


def has_long_canvas_ids(name: str) -> bool:
    """Whether a name is Canvas's beyond doubt, unlike `lab_1_2_final.ipynb`."""
    match = _CANVAS_GROUP.match(name) or _CANVAS.match(name)
    return not match or bool(match["late"]) or min(len(match["id"]), len(match["file"] or "")) > 2


def moodle(names: Collection[str], read: ReadText) -> dict[str, Label]:
    """`Ada Lovelace_12_assignsubmission_file`. The time is in the grading worksheet."""
    return {
        name: Label((Sender(match["name"], "moodle", match["id"]),), is_record=bool(match["kind"]))
        for name in names
        if (match := _MOODLE.match(name))
    }


def blackboard(names: Collection[str], read: ReadText) -> dict[str, Label]:
    """`Lab 9_alove_attempt_2027-03-26-16-58-00_ch09.ipynb`, beside a `.txt` for each attempt."""
    found = {name: match for name in names if (match := _BLACKBOARD.fullmatch(name))}
    senders = {}
    for name, match in found.items():
        said = re.match(r"\ufeff?[^:\n]+: *(.*) \((.+)\)", read(name)) if is_note(name) else None
        if said and match["head"].casefold().endswith(f"_{said[2].casefold()}"):
            senders[match["head"]] = Sender(said[2], "blackboard", said[2], aliases=(said[1],))
    # Both a title and a username may hold underscores. The title is what the names share.
    heads = {match["head"] for match in found.values()}
    titles = [head[: -len(sender.name)] for head, sender in senders.items()]
    if len(heads) > 1:
        shared = os.path.commonprefix([*heads]).rpartition("_")[0] + "_"  # noqa: RUF071
        if not all(re.match(r"\d\d?_", head.removeprefix(shared)) for head in heads):
            titles.append(shared)
    for head in heads - senders.keys():
        title = next((title for title in titles if head.startswith(title)), "")
        # Failing that, a title ends with its last word or number.
        user = head.removeprefix(title) if title else _BLACKBOARD_TITLE.sub("", head)
        senders[head] = Sender(user, "blackboard", user)
    return {
        name: Label(
            (senders[match["head"]],), _moment(*match["at"].split("-")), False, is_note(name)
        )
        for name, match in found.items()
    }


def brightspace(names: Collection[str], read: ReadText) -> dict[str, Label]:
    """`5001-77 - Ada Lovelace - Mar 25, 2027 202 PM`, one for each attempt."""
    return {
        name: Label((Sender(match["name"], "brightspace", match["id"]),), local_time(match["at"]))
        for name in names
        if (match := _BRIGHTSPACE.fullmatch(name))
    }


def gradescope(names: Collection[str], read: ReadText) -> dict[str, Label]:
    """`submission_9001`, which the export's metadata gives its submitters and its time."""
    folders = [name for name in names if _GRADESCOPE.fullmatch(name)]
    if GRADESCOPE_METADATA not in names:
        folders = [name for name in folders if len(name) >= len("submission_1000")]
    metadata = _yaml(read(GRADESCOPE_METADATA)) if folders and GRADESCOPE_METADATA in names else {}
    labels = {}
    for folder in folders:
        about = _fields(metadata.get(folder))
        listed = about.get("submitters")
        people = map(_submitter, listed if isinstance(listed, list) else ())
        senders = tuple(filter(None, people)) or (Sender(folder, "unnamed", folder),)
        labels[folder] = Label(senders, _ruby_time(_text(about.get("created_at"))))
    return labels


READERS = {
    "moodle": moodle,
    "blackboard": blackboard,
    "brightspace": brightspace,
    "gradescope": gradescope,
    "canvas": canvas,  # last, as its names are the least distinctive
}


def is_note(name: str) -> bool:
    """Whether this is a file in which an LMS describes its download. Readers may read these."""
    match = _BLACKBOARD.fullmatch(name)
    return match["rest"] == ".txt" if match else name == GRADESCOPE_METADATA


def local_time(text: str) -> datetime | None:
    """A time as an LMS writes it for people: `Friday, 26 March 2027, 4:58 PM`, and the like.

    None if it cannot be read, or has two readings, as 03/04/2027 has.
    """
    if date := _YEAR_FIRST.search(text):
        year, month, day = date.groups()
    elif date := _IN_NUMBERS.match(text):
        first, sign, second, year = date.groups()
        if sign != "." and int(first) != int(second) and max(int(first), int(second)) <= 12:
            return None
        day, month = (second, first) if int(second) > 12 else (first, second)
    elif date := _YEAR_LAST.match(text):
        parts = words(date[1])
        months = [n for w in parts for n, start in enumerate(_MONTHS, 1) if re.match(start, w)]
        days = [part for part in parts if part.isdecimal()]
        if not months or len(days) != 1:
            return None
        year, month, day = (
            date[2],
            str(months[-1]),
            days[0],
        )  # mardi and martes come before the month
    if not date or not (clock := _TIME_OF_DAY.search(text, date.end())):
        return None
    hour = int(clock[1]) % 12 + 12 * (clock[3] in "pP") if clock[3] else clock[1]
    return _moment(year, month, day, hour, clock[2])


def _moment(*numbers: Any) -> datetime | None:
    year, month, day, hour, minute, *_ = map(int, numbers)
    try:
        return datetime(year, month, day, hour, minute) if 1970 < year < 9000 else None
    except ValueError:
        return None


def _ruby_time(text: str) -> datetime | None:
    """`2027-03-26 16:58:00.123456789 Z`. In YAML, a time without an offset is in UTC."""
    if not (found := re.fullmatch(r"(2\d{3}-\d\d-\d\d.\d\d:\d\d)[:.\d]* ?(?:Z|UTC|(.+))?", text)):
        return None
    try:
        return datetime.fromisoformat(found[1] + (found[2] or "Z"))
    except ValueError:
        return None


def _submitter(listed: object) -> Sender | None:
    fields = _fields(listed)
    name, email, number = (_text(fields.get(key)) for key in ("name", "email", "sid"))
    if not (known_as := email or number or name):
        return None
    return Sender(name or known_as, "gradescope", known_as, aliases=(number,) if number else ())


def _text(value: object) -> str:
    return value.strip() if isinstance(value, str) else ""


def _fields(value: object) -> dict[str, Any]:
    """A YAML mapping as a dict, without the colon that Ruby puts before each key."""
    return {str(k).lstrip(":"): v for k, v in value.items()} if isinstance(value, dict) else {}


def _yaml(text: str) -> dict[str, Any]:
    import yaml

    try:  # the base loader builds only text, lists and dicts, so an id keeps its leading zeros
        return _fields(yaml.load(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader)))
    except (yaml.YAMLError, RecursionError):
        return {}
