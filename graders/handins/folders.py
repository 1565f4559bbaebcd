"""A source's paths as a tree, and what each name suggests: a student, a section, or neither."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from graders.course.chapters import chapter_id
from graders.handins import lms
from graders.handins.entries import Parts
from graders.handins.names import CHAPTER_WORD, CLASS_FOLDER, folded, words

DEEPEST = 20

_ORDINARY_WORD = re.compile(
    r"(?<![^\W_])(?:(?:(?:re-?)?submissions?|hand-?ins?|sessions?|notebooks?|untitled|bootcamp"
    r"|course|class|week|lab|assignments?|homework|hw|work|my|answers?|solutions?|solved|final"
    r"|drafts?|old|new|early|later?|resits?|resubmitted|revised|updated|corrected|fixed"
    r"|copy(?: of)?|backups?|archive|downloads?|desktop|documents"
    r"|inbox|tmp|students|attempt|try|tries|first|second|version|batch|round|src|code"
    r"|exercises?|chapter)[ _-]?\d*|(?:proj(?:ect)?|part|task)(?:[ _-]?\d+|[ _-][a-z])?"
    r"|v\d+|\d\d?)(?![^\W_])",
    re.IGNORECASE,
)
# These tell one student's attempts apart, but some are also people's names, so are not ordinary.
_ABOUT_AN_ATTEMPT = re.compile(
    r"mine|own|redo(?:ne)?|re(?:try|take|vision|write)|again|done|(?:un)?finished|(?:in)?completed?"
    r"|partial|last|latest|newer|newest|older|orig(?:inal)?|initial|prev(?:ious)?|before|after"
    r"|third|best|better|improved|good|bad|right|wrong|(?:in)?correct|broken|working|wip|scratch"
    r"|rough|clean|empty|blank|starter|template|test(?:s|ing)?|te?mp|practice|notes|main|real"
    r"|actual|fix|update|edit(?:ed)?|submit(?:ted)?|saved?|use|this|one|two|the|and|with|[a-z]"
)
_SECTION = re.compile(
    r"(?:section|sec|cohort|class|group|tutorial|lab|stream)(?:[ _-]+[a-z]\d*|[a-z]\d+)"
    r"|(?:section|sec|cohort|group|tutorial|stream)[ _-]*\d+[a-z]?|section.+|[a-z]"
    r"|(?:mon|tues|wednes|thurs|fri|satur|sun)day(?:[ _-].*)?|morning|afternoon|evening",
    re.IGNORECASE,
)
_DATE = re.compile(
    r"(?:[ _-]+|^)(?:20\d\d[._-]\d\d?[._-]\d\d?|\d\d?[._-]\d\d?[._-]20\d\d)"
    r"(?:[ _T-][\d._-]+)?(?![^\W_])"
)
_WORK = re.compile(r"\.ipynb|\.zip$|(?:ch\d+|notebook)\.(?:pdf|html|json|txt)$", re.IGNORECASE)
_COPY = re.compile(r" ?\(\d\d?\)$|-Copy\d+$| - Copy$", re.IGNORECASE)
_EXTENSIONS = re.compile(r"(\.(?:ipynb|zip|git|json|txt|py|pdf|html))+$", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Clues:
    """What is known of a source besides the paths in it.

    `name` is the source's own, and `parent` that of the folder it lies in. `chosen` is a layout set
    by hand, and `owner` the student whose repository it is. `stands_alone` is false for a
    repository or one of several sources, which are likelier to be named after a student.
    `titles` are the chapters' folders, and `notes` the LMS's own files.
    `is_enrolled` says whether a name is on the roster. `receipts` gives the name in each
    notebook's receipt, and is called only if the paths leave a doubt.
    """

    name: str
    parent: str = ""
    owner: str = ""
    chosen: str = ""
    stands_alone: bool = True
    titles: Sequence[str] = ()
    notes: Mapping[Parts, str] = field(default_factory=dict)
    is_enrolled: Callable[[str], bool] = lambda name: False
    receipts: Callable[[], Mapping[Parts, str]] = dict


@dataclass(eq=False)
class Node:
    """A folder, zip or file. `work` lists the files at or under it that may be hand-ins."""

    name: str
    path: Parts
    clues: Clues
    children: dict[str, Node] = field(default_factory=dict)
    work: list[Parts] = field(default_factory=list)

    @classmethod
    def tree(cls, paths: Iterable[Parts], clues: Clues) -> Node:
        top = cls(clues.name, (), clues)
        for path in paths:
            trail = [top]
            for depth, name in enumerate(path, 1):
                if name not in trail[-1].children:
                    trail[-1].children[name] = cls(name, path[:depth], clues)
                trail.append(trail[-1].children[name])
            for node in trail if _WORK.search(trail[-1].name) else ():
                node.work.append(path)
        return top

    @property
    def is_zip(self) -> bool:
        return self.name.lower().endswith(".zip")

    @property
    def is_course_folder(self) -> bool:
        return "sessions" in self.children

    @cached_property
    def whole(self) -> str:
        """A folder's name, which is taken whole."""
        return re.sub(r"\.(?:zip|git)$", "", self.name, flags=re.IGNORECASE)

    @cached_property
    def sides(self) -> tuple[str, str]:
        """What a file's name has before and after its chapter, without its date or extension."""
        name = _COPY.sub("", _EXTENSIONS.sub("", self.name)).removeprefix("Copy of ")
        # After a hyphen, a date may be part of a GitHub name.
        name = _DATE.sub(lambda date: date[0] if date[0].startswith("-") else "", name)
        for title in self.clues.titles:
            name = name.replace(title, title.partition("-")[0])
        found = [word for word in CHAPTER_WORD.finditer(name) if self._is_chapter(word[0])]
        if not found or self.clues.is_enrolled(name):
            return name.strip(" _-."), ""
        return name[: found[-1].start()].strip(" _-."), name[found[-1].end() :].strip(" _-.")

    @cached_property
    def stem(self) -> str:
        """The student that a file may be named after: `ada` for `ada_ch09_v2.ipynb`, or nobody."""
        return next((s for s in self.sides if self.clues.is_enrolled(s) or not is_ordinary(s)), "")

    @property
    def is_numbered_copy(self) -> bool:
        return bool(_COPY.search(_EXTENSIONS.sub("", self.name)))

    @cached_property
    def is_chapter(self) -> bool:
        is_word = bool(CHAPTER_WORD.fullmatch(self.whole)) and self._is_chapter(self.whole)
        return is_word or self.whole in self.clues.titles

    @property
    def names_a_chapter(self) -> bool:
        return bool(self.stem) and any(map(self._is_chapter, CHAPTER_WORD.findall(self.name)))

    @cached_property
    def is_section(self) -> bool:
        return bool(_SECTION.fullmatch(self.whole))

    @cached_property
    def is_ordinary(self) -> bool:
        return self.is_chapter or is_ordinary(self.whole) if self.children else not self.stem

    @cached_property
    def named(self) -> list[Node]:
        """The nearest things under it that hold work and could be named after a student."""
        found = []
        for child in self.children.values():
            if not child.work or child.name == "sessions":
                continue
            # In `submissions/v3/ch09.ipynb`, as `submit` writes it, even `v3` is a student.
            is_kits = self.name == CLASS_FOLDER and not child.is_chapter
            is_kits = is_kits and any(re.fullmatch(r"ch\d+\.ipynb", n) for n in child.children)
            if not child.is_ordinary or is_kits or self.clues.is_enrolled(child.whole):
                found.append(child)
            elif len(child.path) < DEEPEST:
                found += child.named
        return found

    @property
    def named_folders(self) -> list[Node]:
        return [node for node in self.named if node.children and not node.is_course_folder]

    @cached_property
    def claims(self) -> set[str]:
        """The names on the receipts of the notebooks at or under it."""
        receipts = self.clues.receipts()
        return {folded(receipts.get(path, "")) for path in self.work} - {""}

    @property
    def has_one_author(self) -> bool:
        """Whether all of its work has a receipt, and all of those have one name."""
        return len(self.claims) == 1 and all(map(self.clues.receipts().get, self.work))

    @cached_property
    def is_known(self) -> bool:
        """Whether the roster, or the receipt of a notebook in it, has this name."""
        names = {self.whole, self.stem, *self.sides} - {""}
        is_enrolled = any(map(self.clues.is_enrolled, names))
        return is_enrolled or not self.claims.isdisjoint(map(folded, names))

    @cached_property
    def download(self) -> tuple[str, dict[str, lms.Label]]:
        """The LMS whose download this folder is, if any, and its label for each name in it."""
        kinds, labels = [], dict[str, lms.Label]()
        for kind, reader in lms.READERS.items():
            if not self.children or self.clues.chosen not in ("", kind):
                continue
            rest = [node for name, node in self.children.items() if name not in labels]
            found = reader([node.name for node in rest], self._note)
            if kind == "canvas" and len(found) < 3:  # a download's own name may look like Canvas's
                found = {
                    n: found[n] for n in found if not self.children[n].holds_download_of_several
                }
            if kind == "canvas" and not self.clues.chosen:
                people = {label.senders[0].name for label in found.values()}
                is_own = all(is_ordinary(p) or "_" in p or p == folded(self.name) for p in people)
                others = sum(bool(node.work) for node in rest if node.name not in found)
                if len(found) < others or (is_own and len(people) < 3):
                    found = {n: label for n, label in found.items() if lms.has_long_canvas_ids(n)}
            labels |= found
            kinds += [kind] if found else []
        return kinds[0] if kinds else "", labels

    @cached_property
    def holds_download_of_several(self) -> bool:
        """Whether a download is at or under it, other than a lone name that may be Canvas's."""
        kind, labels = self.download if len(self.path) < DEEPEST else ("", {})
        if labels:
            return kind != "canvas" or len({label.senders for label in labels.values()}) > 1
        inside = self.children.values() if len(self.path) < DEEPEST else ()
        return any(node.children and node.holds_download_of_several for node in inside)

    def holds_download(self, *, among_students: bool = False) -> bool:
        """Whether an LMS's download is at or under it.

        A folder among students' folders needs more than a file or two with numbers in their names.
        """
        kind, labels = self.download
        if kind == "canvas" and among_students:
            senders = {label.senders[0].name for label in labels.values()}
            return len(senders) > 2 or any(map(lms.has_long_canvas_ids, labels))
        folders = [node for node in self.children.values() if node.children]
        among_students = among_students or len(folders) > 1
        return bool(labels) or any(
            node.holds_download(among_students=among_students and not node.is_chapter)
            for node in folders
            if len(node.path) < DEEPEST
        )

    def _note(self, name: str) -> str:
        return self.clues.notes.get((*self.path, name), "")

    def _is_chapter(self, word: str) -> bool:
        return any(title.partition("-")[0] == chapter_id(word) for title in self.clues.titles)


def without_ordinary_words(name: str) -> str:
    """What may be a person's name in a file's: `ada` in `ada_final_v2`."""
    return _ORDINARY_WORD.sub("", _DATE.sub("", name)).strip(" _-.")


def download_number(file: str) -> str:
    """`(1)` for `tracing (1).ipynb`, as a browser names the second file that is called that."""
    found = re.search(r"\(\d+\)$", _EXTENSIONS.sub("", file))
    return found[0] if found else ""


def name_several(names: Iterable[str], titles: Iterable[str] = ()) -> bool:
    """Whether files' names could be those of several people, and not of one person's attempts.

    `cy` and `di` could. `loop`, `loop2`, `loop_redo` and words of chapters' `titles` could not.
    """
    topics = {word for title in titles for word in words(title)}
    kept = {
        frozenset(
            part
            for word in words(without_ordinary_words(name))
            for part in re.findall(r"\d+|\D+", word)
            if part not in topics and not _ABOUT_AN_ATTEMPT.fullmatch(part)
        )
        for name in names
    }
    kept = {parts for parts in kept if any(len(part) > 2 or not part.isdigit() for part in parts)}
    return bool(kept) and frozenset.intersection(*kept) not in kept


def is_ordinary(name: str) -> bool:
    """Whether a name is a date, or words such as `week 3` or `my solution`, and so is nobody's."""
    return not words(without_ordinary_words(name))
