"""The roster: reading one from a file, and carrying what is known of students into a new one."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import TypeVar

from bootcamp.errors import InputError
from bootcamp.tables import Columns, Row, read_table
from graders.gradebook.records import Key, Member, SheetTime
from graders.handins.lms import local_time
from graders.handins.names import Sender, folded, plain_github, spelling, spellings

Found = TypeVar("Found", bound=Hashable)

HANDLES = ("github", "email", "login", "sis", "id")
"""The kinds of key that a folder may be named after. The others are canvas, moodle, group,
section, and link, for a sender whom the instructor tied to a student in the first release."""

# Moodle writes its headers in the instructor's language: English, German, French, Spanish.
_HEADINGS = {
    "name": "full name|student name|Vollständiger Name|Nom complet|Nombre completo",
    "student": "",
    "first name": "first|given name|forename|Vorname|Prénom",
    "last name": "last|family name|surname|Nachname",
    "id": "identifier|Identifiant|Identificador",
    "student id": "student number|student no|student no.|ID number|SIS User ID|ID-Nummer|"
    "OrgDefinedId|SID",
    "email": "email address|E-Mail-Adresse|Adresse de courriel|Dirección de correo",
    "github": "github username|github user|github name|github handle|github login",
    "username": "login|netid|login_id",
    "SIS Login ID": "",
    "canvas id": "Canvas user ID",
    "github_id": "",
    "group": "group name|team|team name|Gruppe|Groupe|Grupo",
    "section": "sections",
    "End-of-Line Indicator": "",
    "last modified (submission)": "Zuletzt geändert (Abgabe)|Dernière modification (travail remis)|"
    "Última modificación (entrega)|Last modified（submission）",
    "grade": "Bewertung|Note|Calificación",
    "maximum grade": "Bestwertung|Note maximale|Calificación máxima",
    "feedback comments": "Feedback als Kommentar|Feedback par commentaires|"
    "Comentarios de retroalimentación",
}
COLUMNS = Columns((), _HEADINGS, {k: filter(None, v.split("|")) for k, v in _HEADINGS.items()})
NAME_COLUMNS = ("name", "student", "first name", "last name")

_KINDS = {"id": "id", "student id": "sis", "email": "email", "github": "github"}
_KINDS |= {"username": "login", "SIS Login ID": "login", "canvas id": "canvas"}
_SHARED = ("group", "section")
_PERSONAL = ("canvas", "email", "github")
_GROWING = ("moodle", "link")
_NO_GROUP = {"defaultgroup", "standardgruppe", "groupepardefaut", "grupopordefecto", "nogroup"}
_NOTHING = {"", "-", "–", "—", "?", "n/a", "#n/a", "none", "null", "tbd"}
_PARTICIPANT = re.compile(r"\D+(\d+)")
_ROUNDED = re.compile(r"\d(?:[.,]\d+)?e\+\d+", re.IGNORECASE)
_KEPT_AS_TEXT = re.compile(r"""="(\d+)"|'(\d+)|(\d+)\.0+""")
_NO_STUDENT = re.compile(r"student, test|(grand )?totals?\b[\W\d]*|\W*", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class RosterFile:
    """`lms` is "canvas", "moodle", "brightspace" or empty. `lines` says who is on each line.

    `times` are those of handing in, which only a Moodle worksheet has.
    """

    path: Path
    lms: str
    lines: Mapping[int, Member]
    times: Sequence[SheetTime] = ()

    @property
    def members(self) -> list[Member]:
        return list(dict.fromkeys(self.lines.values()))


def read_roster(path: Path) -> RosterFile:
    """Read a plain CSV, an LMS's gradebook or worksheet, or Classroom 50's roster."""
    rows = read_table(path, COLUMNS)
    lms = _lms(rows)
    try:
        lines = _without_repeats({row.line: m for row in rows if (m := _member(row, lms))})
        times = list(_times(rows, lines, path)) if lms == "moodle" else []
    except InputError as error:
        raise InputError(f"Cannot read {path}: {error}") from None
    if not lines:
        raise InputError(f"{path} lists no students under a name, email, github or id column.")
    return RosterFile(path, lms, lines, times)


def succeed(old: Sequence[Member], new: Sequence[Member]) -> tuple[list[Member], list[Member]]:
    """The new members, in order, with what was known of them before; and those who have left."""
    earlier = _earlier_selves(old, new) if old else {}
    stated = {key.kind for member in new for key in member.keys} - {*_GROWING}
    joined = [
        Member(m.name, m.keys | {key for key in earlier[m].keys if key.kind not in stated})
        if m in earlier
        else m
        for m in new
    ]
    staying = set(earlier.values())
    return joined, [member for member in old if member not in staying]


def sheet_names(sender: Sender) -> tuple[str, str]:
    """The keys of a Moodle sender's worksheet times: one as a person, and one as a group."""
    return f"{sender.lms_id} {''.join(sorted(spelling(sender.name)))}", spelling(sender.name)


def comparable(value: str) -> str:
    """An id without its letter case, or the leading zeros that a spreadsheet drops."""
    value = folded(value)
    return value.lstrip("0") or "0" if value.isdigit() else value


def comparable_keys(member: Member) -> set[Key]:
    return {Key(kind, comparable(value)) for kind, value in member.keys if kind not in _SHARED}


def handles(member: Member) -> set[str]:
    return {comparable(key.value) for key in member.keys if key.kind in HANDLES}


def is_row_number(key: Key) -> bool:
    """Whether an id is only a place in a list, which another student may have next time."""
    return key.kind == "moodle" or (key.kind == "id" and key.value.isdigit() and len(key.value) < 5)


def index(
    members: Iterable[Member], by: Callable[[Member], Iterable[Found]]
) -> dict[Found, list[Member]]:
    found = defaultdict(list)
    for member in members:
        for key in by(member):
            found[key].append(member)
    return dict(found)


def is_points_row(cells: Sequence[str]) -> bool:
    """Whether this is Canvas's row of what each assignment is worth."""
    return any("pointspossible" in spelling(cell) for cell in cells)


def _lms(rows: Sequence[Row]) -> str:
    first = rows[0].cells if rows else {}
    if "End-of-Line Indicator" in first:
        return "brightspace"
    if "id" not in first:
        return ""
    if "SIS Login ID" in first or any(is_points_row([*row.cells.values()]) for row in rows[:3]):
        return "canvas"
    is_worksheet = "maximum grade" in first or folded(first["id"]).startswith("participant")
    return "moodle" if is_worksheet else ""


def _member(row: Row, lms: str) -> Member | None:
    # Brightspace writes a # before each id.
    cells = {c: cell.removeprefix("#") if c in _KINDS else cell for c, cell in row.cells.items()}
    cells = {column: cell for column, cell in cells.items() if folded(cell) not in _NOTHING}
    name, keys = _name(cells), list(_keys(row, cells, lms))
    label = name or (keys[0].value if keys else "")
    if _NO_STUDENT.fullmatch(label) or (lms and not keys):
        return None
    if not name:  # Moodle hides names while marking is anonymous
        name = cells["id"] if lms and "id" in cells else keys[-1].value
    keys += [
        Key(k, cells[k]) for k in _SHARED if k in cells and spelling(cells[k]) not in _NO_GROUP
    ]
    return Member(" ".join(name.split()), frozenset(keys))


def _name(cells: Mapping[str, str]) -> str:
    whole, first, last = cells.get("name"), cells.get("first name", ""), cells.get("last name", "")
    if whole and not last and spelling(first) not in spelling(whole):
        return f"{first} {whole}"  # beside a first name, "Name" is the family's
    return whole or f"{first} {last}".strip() or cells.get("student", "")


def _keys(row: Row, cells: Mapping[str, str], lms: str) -> Iterator[Key]:
    for column, kind in _KINDS.items():
        if not (value := cells.get(column)):
            continue
        if _ROUNDED.fullmatch(value):
            raise InputError(
                f"line {row.line}: a spreadsheet has rounded the {column} to {value}. "
                "Download the file again, or format that column as text."
            )
        if number := _KEPT_AS_TEXT.fullmatch(value):
            value = "".join(number.groups(""))
        if kind == "github" or (column == "username" and "github_id" in row.cells):
            yield Key("github", plain_github(value))
        elif kind == "id" and lms in ("canvas", "moodle"):
            numbered = _PARTICIPANT.fullmatch(value) if lms == "moodle" else None
            yield Key(lms, numbered[1] if numbered else value)
        else:
            yield Key("email" if "@" in value else kind, value)


def _times(rows: Sequence[Row], lines: Mapping[int, Member], path: Path) -> Iterator[SheetTime]:
    now = datetime.now(UTC)
    saved = min(now, datetime.fromtimestamp(path.stat().st_mtime, UTC))
    for line, cells in rows:
        stated = cells.get("last modified (submission)", "")
        if line not in lines or folded(stated) in _NOTHING:
            continue
        if not (sent := local_time(stated)):
            raise InputError(
                f"line {line}: {stated!r} is not a time as Moodle writes it. "
                "Download the worksheet again, or write it as 2027-03-26 17:00."
            )
        member = lines[line]
        numbers = [Sender(member.name, "moodle", number) for number in member.values("moodle")]
        for who in [
            *(sheet_names(one)[0] for one in numbers),
            *map(spelling, member.values("group")),
        ]:
            yield SheetTime(who, sent, saved, now)


def _without_repeats(lines: dict[int, Member]) -> dict[int, Member]:
    """A student in two sections has two rows. Two students with one id are a mistake."""
    first: dict[Key, int] = {}
    same: dict[int, int] = {}
    for line, member in lines.items():
        for kind, value in sorted(key for key in member.keys if key.kind not in _SHARED):
            other = first.setdefault(Key(kind, comparable(value)), line)
            if other != line and not _is_repeat(lines[other], member):
                raise InputError(f"lines {other} and {line} have the same {kind}, {value!r}.")
            same[line] = min(same.get(line, line), same.get(other, other))
    for line, earlier in same.items():
        lines[earlier] = Member(lines[earlier].name, lines[earlier].keys | lines[line].keys)
    return {line: lines[same.get(line, line)] for line in lines}


def _is_repeat(one: Member, other: Member) -> bool:
    ours, theirs = comparable_keys(one), comparable_keys(other)
    return spelling(one.name) == spelling(other.name) and (ours <= theirs or theirs <= ours)


def _earlier_selves(old: Sequence[Member], new: Sequence[Member]) -> dict[Member, Member]:
    """Who each new member was on the old roster, where only one fits."""
    known = {member: comparable_keys(member) for member in old}
    by_key, by_name = index(old, known.__getitem__), index(old, lambda m: spellings(m.name))
    fits = {}
    for member in new:
        keys, namesakes = comparable_keys(member), by_name.get(spelling(member.name), [])
        lasting = {key for key in keys if not is_row_number(key)}
        possible = [m for m in namesakes if not _have_different_ids(lasting, known[m])]
        fits[member] = (
            {m for key in keys if key.kind in _PERSONAL for m in by_key.get(key, [])}
            or {m for m in namesakes if lasting & known[m]}
            or {m for m in possible if keys & known[m]}
            or {m for m in possible if not _have_different_ids(keys, known[m])}
        )
    claims = Counter(one for found in fits.values() for one in found)
    return {
        member: one
        for member, found in fits.items()
        for one in found
        if len(found) == claims[one] == 1
    }


def _have_different_ids(ours: set[Key], theirs: set[Key]) -> bool:
    """Whether two roster entries that share no id have ids of one kind, and so are two people."""
    return bool({key.kind for key in ours} & {key.kind for key in theirs} - {*_GROWING})
