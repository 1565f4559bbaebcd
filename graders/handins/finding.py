"""From a source's files to hand-ins. Every file is placed, or is listed with the reason why not."""

import hashlib
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from bootcamp.errors import InputError
from graders.course.chapters import Course
from graders.course.notebooks import Notebook, parse_notebook
from graders.handins import names
from graders.handins.edits import Edit, edits_of
from graders.handins.entries import Entry, Parts
from graders.handins.names import Sender
from graders.handins.receipt import Receipt, receipt_of
from graders.handins.recognise import Recogniser
from graders.handins.senders import Layout
from graders.handins.sources import Source, largest_notebook
from graders.handins.zips import DAMAGE

NOT_A_NOTEBOOK = "It is not a Jupyter notebook."
NO_CHAPTER = "It is a notebook, but of no chapter in this course."
NO_SENDER = "Nothing says whose it is. Put it in a folder named after the student."

_NOTEBOOK_START = re.compile(rb'(\xef\xbb\xbf)?\s*\{\s*"(cells|metadata|nbformat\w*|worksheets)"')


@dataclass(frozen=True, slots=True)
class HandIn:
    """`work` is a digest of the cells' text. An unreadable hand-in has a `cause` instead."""

    sender: Sender
    origin: str
    chapter: str | None
    content: bytes | None = None
    work: str = ""
    cause: str = ""
    late: bool = False
    untouched: bool = False
    receipt: Receipt = field(default_factory=Receipt)
    edits: tuple[Edit, ...] = ()


@dataclass(frozen=True, slots=True)
class Unplaced:
    """`matters` when somebody's work may be going without a mark."""

    origin: str
    reason: str
    matters: bool = False


def find_handins(source: Source, course: Course) -> Iterator[HandIn | Unplaced]:
    """One at a time, so that a large class needs no more memory than a small one."""
    finder = _Finder(source, course)
    heard_from: set[str] = set()
    strays: list[HandIn] = []
    for entry in source.entries():
        found = finder.examine(entry)
        if isinstance(found, HandIn) and found.cause in (NOT_A_NOTEBOOK, NO_CHAPTER):
            strays.append(found)
            continue
        if isinstance(found, HandIn):
            heard_from.add(found.sender.key)
        yield found
    # A PDF beside a notebook is an extra. A PDF alone is a hand-in that went wrong.
    for stray in strays:
        yield Unplaced(stray.origin, stray.cause) if stray.sender.key in heard_from else stray


class _Finder:
    def __init__(self, source: Source, course: Course) -> None:
        self._source, self._limits = source, course.settings.limits
        self._largest = largest_notebook(course)
        self._recogniser = Recogniser(course)
        titles = [chapter.folder.name for chapter in course.chapters()]
        notebooks = (entry.parts for entry in source.entries() if _is_named_as_work(entry))
        self._layout = Layout(source, notebooks, titles)

    def examine(self, entry: Entry) -> HandIn | Unplaced:
        if names.is_typed_in(entry.parts):
            return Unplaced("/".join(entry.parts), "It is a text box or a link, not a file.")
        content = None
        try:
            content = self._read(entry)
            notebook = parse_notebook(content, self._limits, "It")
        except InputError as error:
            return self._unreadable(entry, content, str(error))
        return self._readable(entry, content, notebook)

    def _read(self, entry: Entry) -> bytes:
        if not entry.open:
            raise InputError(entry.refusal)
        if entry.size > self._largest:
            raise InputError(f"It is over the limit of {self._limits.notebook_mb:g} MB.")
        try:
            with entry.open() as file:
                start = file.read(256)
                if entry.has_suffix(".ipynb") or _NOTEBOOK_START.match(start):
                    return start + file.read(entry.size)
        except DAMAGE as error:
            cause = getattr(error, "strerror", None) or "its zip is damaged"
            raise InputError(f"It cannot be read: {cause}.") from None
        raise InputError(NOT_A_NOTEBOOK)

    def _readable(self, entry: Entry, content: bytes, notebook: Notebook) -> HandIn | Unplaced:
        origin, receipt = "/".join(entry.parts), receipt_of(notebook.document)
        if not (chapter := self._recogniser.chapter(notebook, self._path(entry))):
            return self._unreadable(entry, None, NO_CHAPTER)
        untouched = self._recogniser.is_untouched(notebook, chapter)
        if untouched and entry.parts[-3:-2] == ("sessions",):
            return Unplaced(origin, "It is an untouched starter in a copy of the course folder.")
        sender, late = self._layout.sender(entry.parts, receipt.student)
        if not sender:
            return Unplaced(origin, NO_SENDER, matters=True)
        work, edits = _work(notebook), edits_of(notebook, self._recogniser.starter(chapter))
        return HandIn(sender, origin, chapter, content, work, "", late, untouched, receipt, edits)

    def _unreadable(self, entry: Entry, content: bytes | None, cause: str) -> HandIn | Unplaced:
        origin = "/".join(entry.parts) or self._source.folder
        if not entry.parts and not names.lms_sender(self._source.folder):
            # A class's zip that cannot be opened is nobody's hand-in.
            return Unplaced(origin, cause, matters=True)
        sender, late = self._layout.sender(entry.parts)
        if not sender or not (sender.lms or _could_be_meant_as_work(entry, cause)):
            return Unplaced(origin, cause, matters=_may_hide_work(entry, cause))
        chapter = self._recogniser.guess(content or b"", self._path(entry))
        return HandIn(sender, origin, chapter, content, cause=cause, late=late)

    def _path(self, entry: Entry) -> Parts:
        return (self._source.folder, *entry.parts)


def _is_named_as_work(entry: Entry) -> bool:
    return entry.has_suffix(".ipynb") or entry.has_suffix(".zip")


def _may_hide_work(entry: Entry, cause: str) -> bool:
    stands_for_a_student = entry.parts[-2:-1] in ((), (names.CLASS_FOLDER,))
    is_closed_folder = bool(entry.refusal) and stands_for_a_student
    return is_closed_folder or (_is_named_as_work(entry) and cause != NO_CHAPTER)


def _could_be_meant_as_work(entry: Entry, cause: str) -> bool:
    """Whether a row is due if its sender has no other, as for `ada/ch09.pdf` but not a README."""
    if len(entry.parts) == 1 and cause in (NOT_A_NOTEBOOK, NO_CHAPTER):
        return False
    name = entry.parts[-1]
    is_export = name.lower().startswith("notebook.") or bool(names.CHAPTER_WORD.search(name))
    return _is_named_as_work(entry) or (is_export and "checks" not in entry.parts)


def _work(notebook: Notebook) -> str:
    cells = [(cell.kind, cell.source) for cell in notebook.cells]
    return hashlib.sha256(json.dumps(cells).encode()).hexdigest()
