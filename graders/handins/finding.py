"""From a source's files to hand-ins. Every file is placed, or is listed with the reason why not."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cached_property
from pathlib import Path
from typing import TypeVar

from bootcamp.errors import InputError
from graders.course.chapters import Course
from graders.course.notebooks import Notebook, parse_notebook
from graders.handins import lms
from graders.handins.contents import Edit, Recogniser, edits_of
from graders.handins.entries import MB, Entry, Parts
from graders.handins.layouts import Layout, Place
from graders.handins.names import CHAPTER_WORD, CLASS_FOLDER, Sender
from graders.handins.notes import with_notes
from graders.handins.receipt import Receipt, receipt_of, work_digest
from graders.handins.sources import Source, largest_notebook
from graders.handins.zips import DAMAGE

NOT_A_NOTEBOOK = "It is not a Jupyter notebook."
NO_CHAPTER = "It is a notebook, but of no chapter in this course."
NO_SENDER = "Nothing says whose it is. Put it in a folder named after the student."
LARGEST_NOTE_MB = 200

_Value = TypeVar("_Value")
_NOTEBOOK_START = re.compile(rb'(\xef\xbb\xbf)?\s*\{\s*"(cells|metadata|nbformat\w*|worksheets)"')


@dataclass(frozen=True, slots=True)
class HandIn:
    """One file from one sender, at the path `origin` in its source.

    `work` is a digest of the cells' text. An unreadable file has a `cause` instead. `sent` is the
    LMS's time, or the commit's if it came `by_git`, and `late` is Canvas's flag. `within` is the
    download or folder that holds it among others. The sender is `weak` if only a file names them.
    `inner_name` is the student it would belong to, if the sender's folder were really a section.
    `downloaded` is when the instructor saved a file from Moodle, whose names give no time.
    """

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
    sent: datetime | None = None
    by_git: bool = False
    within: str = ""
    weak: bool = False
    inner_name: str = ""
    downloaded: datetime | None = None


@dataclass(frozen=True, slots=True)
class Unplaced:
    """A file that is no hand-in. It `matters` if somebody's work may be going without a mark."""

    origin: str
    reason: str
    matters: bool = False


class Finder:
    """Yields a source's hand-ins one at a time, so that a large class needs little memory.

    `chosen` sets the `layout` by hand. `is_enrolled` says whether a name is on the roster.
    """

    def __init__(
        self,
        source: Source,
        course: Course,
        chosen: str = "",
        is_enrolled: Callable[[str], bool] = lambda name: False,
    ) -> None:
        self.source, self._limits = source, course.settings.limits
        self._largest, self._recogniser = largest_notebook(course), Recogniser(course)
        paths, notes = dict[Parts, None](), {}
        for entry in source.entries():
            paths[entry.parts] = None
            if entry.open and entry.parts and lms.is_note(entry.parts[-1]):
                with suppress(*DAMAGE), entry.open() as file:
                    notes[entry.parts] = file.read(LARGEST_NOTE_MB * MB).decode(errors="replace")
        titles = [chapter.folder.name for chapter in course.chapters()]
        clues = replace(source.clues, chosen=chosen, titles=titles, notes=notes)
        self._clues = replace(clues, is_enrolled=is_enrolled, receipts=self._receipts)
        self._paths = paths

    @cached_property
    def layout(self) -> Layout:
        return Layout(self._paths, self._clues)

    @staticmethod
    def read_together(finders: Sequence["Finder"]) -> None:
        """Give sources from one folder one layout, so that `all/*` is read as `all` would be."""
        starts = {finder: finder.source.start for finder in finders}
        if len(finders) < 2 or not any(starts.values()):
            return  # loose files are already read as part of their folder

        def joined(of: Callable[[Finder], Mapping[Parts, _Value]]) -> dict[Parts, _Value]:
            return {(*starts[f], *path): one for f in finders for path, one in of(f).items()}

        folder = Path(finders[0].source.address).parent.name
        clues = replace(
            finders[0]._clues,
            name=folder if folder == CLASS_FOLDER else "",
            parent="",
            notes=joined(lambda finder: finder._clues.notes),
            receipts=lambda: joined(Finder._receipts),
        )
        whole = Layout(joined(lambda finder: finder._paths), clues)
        for finder, start in starts.items():
            finder.layout = whole.part(start)

    def __iter__(self) -> Iterator[HandIn | Unplaced]:
        heard_from: set[str] = set()
        strays: list[HandIn] = []
        for entry in self.source.entries():
            for found in self._examine(entry):
                if isinstance(found, HandIn) and found.cause in (NOT_A_NOTEBOOK, NO_CHAPTER):
                    strays.append(found)
                    continue
                if isinstance(found, HandIn):
                    heard_from.add(found.sender.key)
                yield found
        # A PDF beside a notebook is an extra. A PDF alone is a hand-in that went wrong.
        for stray in strays:
            yield Unplaced(stray.origin, stray.cause) if stray.sender.key in heard_from else stray

    def _receipts(self) -> dict[Parts, str]:
        names: dict[Parts, str] = {}
        for entry in self.source.entries():
            if entry.has_suffix(".ipynb"):
                with suppress(InputError):
                    document = parse_notebook(self._read(entry), self._limits).document
                    names[entry.parts] = receipt_of(document).student or names.get(entry.parts, "")
        return names

    def _examine(self, entry: Entry) -> list[HandIn | Unplaced]:
        place, origin = self.layout.place(entry.parts), "/".join(entry.parts)
        if place.is_record or (entry.parts and lms.is_note(entry.parts[-1])):
            is_note = bool(entry.parts) and lms.is_note(entry.parts[-1])
            return [] if is_note else [Unplaced(origin, "It is a text box or a link, not a file.")]
        commit = entry.commit
        if commit and not self.source.is_git:
            # The history of a folder that holds the class is the instructor's, not the students'.
            is_own = commit.depth >= place.depth or self.layout.is_one_students
            if not is_own or not entry.has_suffix(".ipynb"):
                return []
        content, chapters = None, []
        try:
            content = self._read(entry)
            notebook = with_notes(parse_notebook(content, self._limits, "It"))
            chapters = self._recogniser.checked_in(notebook)
            found = self._readable(entry, place, content, notebook)
        except InputError as error:
            found = self._unreadable(entry, place, content, str(error))
        is_work = isinstance(found, HandIn) and not (found.cause or found.untouched)
        if commit and commit.replaced and not is_work:
            return []
        if isinstance(found, Unplaced):
            return [found]
        found = replace(found, late=place.late, sent=place.sent, within="/".join(place.within))
        found = replace(found, inner_name=place.inner_name)
        if found.sender.lms == "moodle":
            found = replace(found, downloaded=self.source.saved_at(entry.parts))
        if commit and not found.sender.lms:
            found = replace(found, sent=commit.at, by_git=True)
        handins = [
            found,
            *(self._also_for(name, found, notebook) for name in chapters if name != found.chapter),
        ]
        return [
            replace(handin, sender=sender, weak=place.weak and bool(place.senders))
            for handin in handins
            for sender in place.senders or [found.sender]
        ]

    def _also_for(self, chapter: str, handin: HandIn, notebook: Notebook) -> HandIn:
        """A notebook that holds two chapters is a hand-in for each. Its receipt scores only one."""
        edits = edits_of(notebook, self._recogniser.starter(chapter))
        receipt = replace(handin.receipt, score=None)
        return replace(handin, chapter=chapter, edits=edits, receipt=receipt)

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

    def _readable(
        self, entry: Entry, place: Place, content: bytes, notebook: Notebook
    ) -> HandIn | Unplaced:
        origin, receipt = "/".join(entry.parts), receipt_of(notebook.document)
        if not (chapter := self._recogniser.chapter(notebook, self._path(entry))):
            return self._unreadable(entry, place, None, NO_CHAPTER)
        untouched = self._recogniser.is_untouched(notebook, chapter)
        if untouched and entry.parts[-3:-2] == ("sessions",):
            return Unplaced(origin, "It is an untouched starter in a copy of the course folder.")
        if not place.senders and not receipt.student:
            return Unplaced(origin, NO_SENDER, matters=True)
        sender = place.senders[0] if place.senders else Sender(receipt.student)
        work, edits = work_digest(notebook), edits_of(notebook, self._recogniser.starter(chapter))
        return HandIn(sender, origin, chapter, content, work, "", False, untouched, receipt, edits)

    def _unreadable(
        self, entry: Entry, place: Place, content: bytes | None, cause: str
    ) -> HandIn | Unplaced:
        origin = "/".join(entry.parts) or self.source.clues.name
        sender = place.senders[0] if place.senders else None
        if entry.parts[-1:] == (".git",) or not (entry.parts or (sender and sender.lms)):
            # A class's zip that cannot be opened is nobody's hand-in.
            return Unplaced(origin, cause, matters=True)
        if not sender or not (sender.lms or _could_be_meant_as_work(entry, place, cause)):
            return Unplaced(origin, cause, matters=_may_hide_work(entry, cause))
        chapter = self._recogniser.guess(content or b"", self._path(entry))
        return HandIn(sender, origin, chapter, content, cause=cause)

    def _path(self, entry: Entry) -> Parts:
        return (self.source.clues.name, *entry.parts)


def _is_named_as_work(entry: Entry) -> bool:
    return entry.has_suffix(".ipynb") or entry.has_suffix(".zip")


def _may_hide_work(entry: Entry, cause: str) -> bool:
    stands_for_a_student = entry.parts[-2:-1] in ((), (CLASS_FOLDER,))
    is_closed_folder = bool(entry.refusal) and stands_for_a_student
    return is_closed_folder or (_is_named_as_work(entry) and cause != NO_CHAPTER)


def _could_be_meant_as_work(entry: Entry, place: Place, cause: str) -> bool:
    """Whether an unreadable file looks like a hand-in, as `ada/ch09.pdf` does and a README not.

    Such a file gets a row if its sender has no other.
    """
    if place.weak and place.depth == len(entry.parts) and cause in (NOT_A_NOTEBOOK, NO_CHAPTER):
        return False
    name = entry.parts[-1]
    is_export = name.lower().startswith("notebook.") or bool(CHAPTER_WORD.search(name))
    return _is_named_as_work(entry) or (is_export and "checks" not in entry.parts)
