"""Reading a roster: a plain CSV, a Canvas export, a Moodle worksheet or Classroom 50's."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from bootcamp.errors import InputError
from bootcamp.tables import Columns, Row, read_table
from graders.handins.names import folded, plain_github
from graders.marks.roster.members import Key, Member, comparable, spelling

# Moodle writes its headers in the instructor's language: English, German, French, Spanish.
_HEADINGS = {
    "name": "full name|student name|Vollständiger Name|Nom complet|Nombre completo",
    "student": "",
    "first name": "first|given name|forename|Vorname|Prénom",
    "last name": "last|family name|surname|Nachname",
    "id": "identifier|Identifiant|Identificador",
    "student id": "student number|student no|student no.|ID number|SIS User ID|ID-Nummer",
    "email": "email address|E-Mail-Adresse|Adresse de courriel|Dirección de correo",
    "github": "github username|github user|github name|github handle|github login",
    "username": "login|netid",
    "SIS Login ID": "",
    "canvas id": "Canvas user ID",
    "github_id": "",
    "grade": "Bewertung|Note|Calificación",
    "maximum grade": "Bestwertung|Note maximale|Calificación máxima",
    "feedback comments": "Feedback als Kommentar|Feedback par commentaires|"
    "Comentarios de retroalimentación",
}
COLUMNS = Columns((), _HEADINGS, {k: filter(None, v.split("|")) for k, v in _HEADINGS.items()})
NAME_COLUMNS = ("name", "student", "first name", "last name")

_KINDS = {"id": "id", "student id": "sis", "email": "email", "github": "github"}
_KINDS |= {"username": "login", "SIS Login ID": "login", "canvas id": "canvas"}
_NOTHING = {"", "-", "–", "—", "?", "n/a", "#n/a", "none", "null", "tbd"}
_PARTICIPANT = re.compile(r"\D+(\d+)")
_ROUNDED = re.compile(r"\d(?:[.,]\d+)?e\+\d+", re.IGNORECASE)
_KEPT_AS_TEXT = re.compile(r"""="(\d+)"|'(\d+)|(\d+)\.0+""")
_NO_STUDENT = re.compile(r"student, test|(grand )?totals?\b[\W\d]*|\W*", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class RosterFile:
    """`lms` is "canvas", "moodle" or empty. `lines` says who is on each line of the file."""

    path: Path
    lms: str
    lines: Mapping[int, Member]

    @property
    def members(self) -> list[Member]:
        return list(dict.fromkeys(self.lines.values()))


def read_roster(path: Path) -> RosterFile:
    rows = read_table(path, COLUMNS)
    lms = _lms(rows)
    try:
        lines = _without_repeats({row.line: m for row in rows if (m := _member(row, lms))})
    except InputError as error:
        raise InputError(f"Cannot read {path}: {error}") from None
    if not lines:
        raise InputError(f"{path} lists no students under a name, email, github or id column.")
    return RosterFile(path, lms, lines)


def is_points_row(cells: Sequence[str]) -> bool:
    """Canvas's row of what each assignment is worth."""
    return any("pointspossible" in spelling(cell) for cell in cells)


def _lms(rows: Sequence[Row]) -> str:
    first = rows[0].cells if rows else {}
    if "id" not in first:
        return ""
    if "SIS Login ID" in first or any(is_points_row([*row.cells.values()]) for row in rows[:3]):
        return "canvas"
    is_worksheet = "maximum grade" in first or folded(first["id"]).startswith("participant")
    return "moodle" if is_worksheet else ""


def _member(row: Row, lms: str) -> Member | None:
    cells = {column: cell for column, cell in row.cells.items() if folded(cell) not in _NOTHING}
    name, keys = _name(cells), list(_keys(row, cells, lms))
    label = name or (keys[0].value if keys else "")
    if _NO_STUDENT.fullmatch(label) or (lms and not keys):
        return None
    if not name:  # Moodle hides names while marking is anonymous
        name = cells["id"] if lms and "id" in cells else keys[-1].value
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
        elif kind == "id" and lms:
            numbered = _PARTICIPANT.fullmatch(value) if lms == "moodle" else None
            yield Key(lms, numbered[1] if numbered else value)
        else:
            yield Key("email" if "@" in value else kind, value)


def _without_repeats(lines: dict[int, Member]) -> dict[int, Member]:
    """A student in two sections has two rows. Two students with one id are a mistake."""
    first: dict[Key, int] = {}
    same: dict[int, int] = {}
    for line, member in lines.items():
        for kind, value in sorted(member.keys):
            other = first.setdefault(Key(kind, comparable(value)), line)
            if other != line and not _is_repeat(lines[other], member):
                raise InputError(f"lines {other} and {line} have the same {kind}, {value!r}.")
            same[line] = min(same.get(line, line), same.get(other, other))
    for line, earlier in same.items():
        lines[earlier] = Member(lines[earlier].name, lines[earlier].keys | lines[line].keys)
    return {line: lines[same.get(line, line)] for line in lines}


def _is_repeat(one: Member, other: Member) -> bool:
    ours, theirs = one.comparable_keys, other.comparable_keys
    return spelling(one.name) == spelling(other.name) and (ours <= theirs or theirs <= ours)
