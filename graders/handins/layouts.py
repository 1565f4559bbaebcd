"""A source's layout: which of its folders or files stand for students.

It is decided once, from all of the source's names, working down from the top. A folder is either
a student's, and then all that is in it is theirs, or it holds students: a wrapper, a section, a
chapter's folder or an LMS's download.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from typing import NamedTuple

from bootcamp.errors import InputError
from graders.course.chapters import chapter_id
from graders.handins import lms
from graders.handins.entries import Parts
from graders.handins.names import CHAPTER_WORD, CLASS_FOLDER, Sender, folded, spelling, words

LAYOUTS = {
    "kit": "the kit's own folders, submissions/NAME/",
    "folders": "a folder for each student",
    "sections": "a folder for each section, with its students inside",
    "files": "a file for each student",
    "student": "the work of one student",
    "git": "one student's git repository",
    "canvas": "a Canvas download",
    "moodle": "a Moodle download",
    "blackboard": "a Blackboard download",
    "brightspace": "a Brightspace download",
    "gradescope": "a Gradescope export",
}

_APART = r"(?<![^\W_])(?:{})(?![^\W_])"
_ORDINARY_WORD = re.compile(
    _APART.format(
        r"(?:(?:re-?)?submissions?|hand-?ins?|sessions?|notebooks?|untitled|bootcamp|course|class"
        r"|week|lab|assignments?|homework|hw|work|my|answers?|solutions?|solved|final|drafts?|old"
        r"|new|late|copy(?: of)?|backups?|archive|downloads?|desktop|documents|inbox|tmp|students"
        r"|attempt|try|tries|first|second|version|batch|round|src|code|ch(?:apter)?)[ _-]?\d*"
        r"|v\d+|\d\d?"
    ),
    re.IGNORECASE,
)
_SECTION = re.compile(
    r"(?:section|sec|cohort|class|group|tutorial|lab|stream)(?:[ _-]+[a-z]\d*|[a-z]\d+)"
    r"|(?:section|sec|cohort|group|tutorial|stream)[ _-]*\d+[a-z]?|section.+"
    r"|(?:mon|tues|wednes|thurs|fri|satur|sun)day(?:[ _-].*)?|morning|afternoon|evening",
    re.IGNORECASE,
)
_WORK = re.compile(r"\.ipynb|\.zip$|(?:ch\d+|notebook)\.(?:pdf|html|json|txt)$", re.IGNORECASE)
_COPY = re.compile(r" ?\(\d\d?\)$|-Copy\d+$| - Copy$", re.IGNORECASE)
_EXTENSIONS = re.compile(r"(\.(?:ipynb|zip|git|json|txt|py|pdf|html))+$", re.IGNORECASE)
_DATE = re.compile(
    r"[ _-]+(?:20\d\d[._-]\d\d?[._-]\d\d?|\d\d?[._-]\d\d?[._-]20\d\d)(?:[ _T-][\d._-]+)?(?![^\W_])"
)


class Place(NamedTuple):
    """Whose a file is, by where it lies. With no `senders`, only a receipt can say.

    `within` is the path of the download or folder that holds the students, and `depth` the length
    of the student's own path. A name is `weak` if the student chose it, as a file's name is.
    """

    senders: tuple[Sender, ...] = ()
    within: Parts = ()
    depth: int = 0
    weak: bool = False
    sent: datetime | None = None
    late: bool = False
    is_record: bool = False


@dataclass(frozen=True, slots=True)
class Clues:
    """What is known of a source besides the paths in it.

    `name` is the source's own, `parent` that of the folder it lies in. `chosen` is a layout set by
    hand. `stands_alone` is false for one of several sources, or a repository, as their names mean
    more. `is_enrolled` says whether a name is on the roster. `receipts` gives the name in each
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
class _Node:
    """A folder, zip or file. `work` lists the files at or under it that may be hand-ins."""

    name: str
    path: Parts
    children: dict[str, _Node] = field(default_factory=dict)
    work: list[Parts] = field(default_factory=list)

    @property
    def is_folder(self) -> bool:
        return bool(self.children)

    @property
    def is_zip(self) -> bool:
        return self.name.lower().endswith(".zip")


class Layout:
    """`place` says whose each file is, and `str` states the layout in one line."""

    def __init__(self, paths: Iterable[Parts], clues: Clues) -> None:
        self._clues, self._kinds = clues, Counter[str]()
        self._places: dict[Parts, Place] = {}
        self._downloads: dict[_Node, tuple[str, dict[str, lms.Label]]] = {}
        self._top = top = _Node(clues.name, ())
        for path in paths:
            trail = [top]
            for depth, name in enumerate(path, 1):
                children = trail[-1].children
                trail.append(
                    children.get(name) or children.setdefault(name, _Node(name, path[:depth]))
                )
            if _WORK.search(trail[-1].name):
                for node in trail:
                    node.work.append(path)
        self._read_top(top)

    def place(self, path: Parts) -> Place:
        starts = (path[:depth] for depth in range(len(path), -1, -1))
        return next((self._places[start] for start in starts if start in self._places), Place())

    @cached_property
    def is_one_students(self) -> bool:
        return len({one.key for place in self._places.values() for one in place.senders}) <= 1

    def __str__(self) -> str:
        kinds = [LAYOUTS[kind] for kind, count in self._kinds.most_common() if count]
        return ", and ".join(kinds) or LAYOUTS["files"]

    def _read_top(self, top: _Node) -> None:
        """The source itself may be one student's: `submissions/ada`, or one part of a download."""
        clues, name = self._clues, self._plain(top.name)
        if clues.owner or clues.chosen in ("student", "git"):
            return self._assign(top, "git" if clues.owner else clues.chosen, clues.owner or name)
        kind, labels = self._labels(_Node("", (), {top.name: top}))
        is_class = self._holds_download(top) or len(self._named(top)) > 1
        if labels and not (kind in ("canvas", "gradescope") and is_class):
            return self._assign_label(top, kind, labels[top.name])
        if clues.chosen or self._holds_download(top) or not name or not top.work:
            return self._read_class(top, "")
        named, is_known = self._named(top), clues.is_enrolled(name)
        is_ordinary = self._is_ordinary(top) or bool(_SECTION.fullmatch(name))
        is_placed = clues.parent == CLASS_FOLDER and top.name != CLASS_FOLDER
        if CLASS_FOLDER in top.children and not is_known and not is_placed:
            return self._read_class(top, "")
        if is_known or is_placed:
            if not self._holds_students([top], False):
                return self._assign(top, "student", name)
        elif not is_ordinary and not self._holds_students([top], len(named) > 1):
            claims = {folded(claim) for claim in self._receipts.values() if claim}
            has_copies = any(
                _COPY.search(_EXTENSIONS.sub("", path[-1])) for path in top.work if path
            )
            if folded(name) in claims or (not claims and not named and not has_copies):
                return self._assign(top, "student", name)
            if len(claims) < 2 and not clues.stands_alone and not has_copies:
                folders = [node for node in named if node.is_folder and not _is_course(node)]
                if not folders and not any(self._is_known(node) for node in named):
                    return self._assign(top, "student", name)
        return self._read_class(top, name if _SECTION.fullmatch(name) else "")

    def _read_class(self, node: _Node, section: str) -> None:
        """Place what is in a folder that holds students."""
        kind, labels = self._labels(node)
        for name, label in labels.items():
            self._assign_label(node.children[name], kind, label)
        rest = [child for name, child in node.children.items() if name not in labels]
        if _is_course(node) and not labels:
            return self._read_course_folder(node, section)
        folders = [child for child in rest if child.is_folder]
        holders = self._holders(node, folders)
        for child in holders:
            self._read_class(child, self._section(child, holders) or section)
        students = [child for child in folders if child not in holders and not child.is_zip]
        # `ada_ch09` beside `bo_ch09` is Ada's, but `maria-ch1` beside `maria` is somebody's name.
        all_name_a_chapter = all(self._names_a_chapter(child.name) for child in students)
        for child in students:
            name = self._stem(child.name) if all_name_a_chapter else self._plain(child.name)
            style = "kit" if node.name == CLASS_FOLDER else "sections" if section else "folders"
            self._assign(child, style, name, section)
        for child in rest:
            if child not in holders and child not in students:
                is_work = child.work or not labels
                name = self._stem(child.name) if is_work else ""
                is_name = name and (not _is_ordinary(name) or self._clues.is_enrolled(name))
                self._assign(child, "files", name if is_name else "", section, weak=True)

    def _read_course_folder(self, node: _Node, section: str) -> None:
        """A copy of the class's folder: `submit` has written to `submissions/` in it."""
        if handed_in := node.children.get(CLASS_FOLDER):
            self._read_class(handed_in, section)
            names = [child.name for child in handed_in.children.values() if child.work]
            if len(names) == 1:
                self._assign(node, "kit", names[0], section, weak=True)
        elif node.path and not self._is_ordinary(node):
            self._assign(node, "folders", self._plain(node.name), section, weak=True)

    def _holders(self, parent: _Node, folders: Sequence[_Node]) -> list[_Node]:
        """Those of some sibling folders that hold students, rather than one student's work."""
        chosen, alone = self._clues.chosen, len([node for node in folders if node.work]) == 1
        found, undecided = [], []
        for node in folders:
            name, inside = self._plain(node.name), self._named(node)
            is_placed = parent.name == CLASS_FOLDER
            if chosen in ("folders", "kit"):
                is_wrapper = self._is_chapter(node) or (alone and len(inside) > 1)
                holds = node.name == CLASS_FOLDER or is_wrapper
            elif chosen in lms.READERS:
                holds = self._holds_download(node)
            elif chosen == "files":
                holds = not node.is_zip or (alone and len(inside) > 1)
            elif chosen == "sections":
                holds = not parent.path or self._is_chapter(node)
                holds = holds or (len(parent.path) == 1 and len(self._named(self._top)) == 1)
            elif self._clues.is_enrolled(name) and not self._holds_several(node):
                holds = False
            elif self._holds_download(
                node, among_students=not alone and not self._is_ordinary(node)
            ):
                holds = True
            elif self._is_chapter(node) or node.name == CLASS_FOLDER:
                holds = bool(inside) or not is_placed or self._has_receipts_of_others(node)
            elif self._is_ordinary(node) or _SECTION.fullmatch(name):
                holds = len(inside) > 1 or any(map(self._is_known, inside))
                holds = holds or (not is_placed and any(child.is_folder for child in inside))
                holds = holds or (alone and not is_placed and not _SECTION.fullmatch(name))
                holds = (holds or self._has_receipts_of_others(node)) and not self._is_known(node)
            else:
                holds = False
                undecided += [node] if node.work else []
            found += [node] if holds else []
        if len(undecided) == 1 and alone:
            inside = self._named(node := undecided[0])
            several = len(inside) > 1 or CLASS_FOLDER in node.children
            is_wrapper = several or any(n.is_folder and not _is_course(n) for n in inside)
            likely = is_wrapper and parent.name != CLASS_FOLDER
        else:
            inner = [[n for n in self._named(node) if n.is_folder] for node in undecided]
            names = {folded(node.name) for nodes in inner for node in nodes}
            likely = all(inner) and 2 * len(names) >= 3 * len(inner) and parent.name != CLASS_FOLDER
        if undecided and self._holds_students(undecided, likely):
            return found + [node for node in undecided if not self._is_known(node)]
        return found + [node for node in undecided if self._holds_several(node)]

    def _holds_students(self, nodes: Sequence[_Node], likely: bool) -> bool:
        """Whether the roster and the receipts name what is inside these folders, or the folders.

        Where they name neither, it goes by what is `likely` from the shape of the paths.
        """
        inside = [self._named(node) for node in nodes]
        if 2 * sum(map(bool, inside)) <= len(nodes):
            return len(nodes) == 1 and self._has_receipts_of_others(nodes[0])
        outer = sum(map(self._is_known, nodes))
        inner = sum(
            self._is_known(child) and not self._is_same(node, child)
            for node, children in zip(nodes, inside, strict=True)
            for child in children
            if len(children) > 1 or len(nodes) == 1 or child.is_folder
        )
        return inner > outer if inner or outer else likely

    def _holds_several(self, node: _Node) -> bool:
        """Whether a folder among students' folders plainly holds several students of its own."""
        inside = self._named(node)
        if len(inside) < 2 or _is_course(node):
            return False
        known = {spelling(self._stem(child.name)) for child in inside if self._is_known(child)}
        return len(known) > 1 and not self._is_known(node)

    def _has_receipts_of_others(self, node: _Node) -> bool:
        if len(node.work) < 2:
            return False
        claims = {folded(self._receipts.get(path, "")) for path in node.work}
        return len(claims - {""}) > 1 and not self._is_known(node)

    def _section(self, node: _Node, siblings: Sequence[_Node]) -> str:
        """A folder's name, if students of one name inside and outside it may be different people.

        Folders that hold mostly the same names are rounds of one class, and not sections.
        """
        name = self._plain(node.name)
        if _SECTION.fullmatch(name) or self._clues.chosen == "sections":
            return name
        if self._is_ordinary(node):
            return ""
        own = {folded(child.name) for child in self._named(node)}
        others = {folded(c.name) for one in siblings if one is not node for c in self._named(one)}
        shared = len(own & others)
        return name if shared == 1 or 0 < 2 * shared < min(len(own), len(others)) else ""

    def _labels(self, node: _Node) -> tuple[str, dict[str, lms.Label]]:
        """The LMS whose download this folder is, and its label for each name in it."""
        if node not in self._downloads:
            chosen, notes = self._clues.chosen, self._clues.notes
            labels: dict[str, lms.Label] = {}
            kinds = []
            for kind, reader in lms.READERS.items():
                names = (
                    [n for n in node.children if n not in labels] if chosen in ("", kind) else []
                )
                if kind == "canvas":  # a download's own name may look like one of Canvas's
                    names = [n for n in names if not self._is_other_download(node.children[n])]
                found = reader(names, lambda name: notes.get((*node.path, name), ""))
                work = sum(bool(node.children[name].work) for name in names if name not in found)
                if kind == "canvas" and not chosen:
                    people = {label.senders[0].name for label in found.values()}
                    is_own = all(_is_ordinary(one) or one == folded(node.name) for one in people)
                    if len(found) < work or (is_own and len(people) < 3):
                        found = {n: one for n, one in found.items() if lms.has_long_canvas_ids(n)}
                labels |= found
                kinds += [kind] if found else []
            self._downloads[node] = kinds[0] if kinds else "", labels
        return self._downloads[node]

    def _is_other_download(self, node: _Node) -> bool:
        kind, labels = self._labels(node) if node.is_folder else ("", {})
        if labels:
            return kind != "canvas" or len({label.senders for label in labels.values()}) > 1
        return len(node.path) < 6 and any(map(self._is_other_download, node.children.values()))

    def _holds_download(self, node: _Node, among_students: bool = False) -> bool:
        """Whether an LMS's download is at or under a folder.

        A folder among students' folders needs more than a file or two with numbers in their names.
        """
        kind, labels = self._labels(node)
        senders = {label.senders[0].name for label in labels.values()}
        if kind == "canvas" and (among_students or (not node.path and self._is_placed)):
            return len(senders) > 2 or any(map(lms.has_long_canvas_ids, labels))
        folders = [child for child in node.children.values() if child.is_folder]
        among_students = among_students or len(folders) > 1
        return bool(labels) or any(
            self._holds_download(child, among_students and not self._is_chapter(child))
            for child in folders
            if len(child.path) < 6
        )

    @property
    def _is_placed(self) -> bool:
        return self._clues.parent == CLASS_FOLDER or self._clues.is_enrolled(self._top.name)

    def _named(self, node: _Node) -> list[_Node]:
        return list(self._each_named(node))

    def _each_named(self, node: _Node) -> Iterator[_Node]:
        """The nearest things under a folder that hold work and could be named after a student."""
        for child in node.children.values():
            if not child.work or child.name == "sessions":
                continue
            name = self._plain(child.name) if child.is_folder else self._stem(child.name)
            is_ordinary = self._is_ordinary(child) if child.is_folder else _is_ordinary(name)
            if not is_ordinary or self._clues.is_enrolled(name) or self._is_kits(node, child):
                yield child
            elif len(child.path) < 20:
                yield from self._each_named(child)

    def _is_kits(self, parent: _Node, node: _Node) -> bool:
        """Whether it is `submissions/NAME/ch09.ipynb`, where a name such as `v3` is a student's."""
        written = (re.fullmatch(r"ch\d+\.ipynb", name) for name in node.children)
        return parent.name == CLASS_FOLDER and not self._is_chapter(node) and any(written)

    def _is_known(self, node: _Node) -> bool:
        """Whether the roster, or the receipt of a notebook in it, has this name."""
        names = {self._plain(node.name), self._stem(node.name)} - {""}
        if any(map(self._clues.is_enrolled, names)):
            return True
        claims = {folded(self._receipts.get(path, "")) for path in node.work}
        return not claims.isdisjoint(map(folded, names))

    def _is_same(self, folder: _Node, inside: _Node) -> bool:
        return set(words(self._stem(inside.name))) == set(words(self._stem(folder.name)))

    @cached_property
    def _receipts(self) -> Mapping[Parts, str]:
        return self._clues.receipts()

    def _is_ordinary(self, node: _Node) -> bool:
        return self._is_chapter(node) or _is_ordinary(self._plain(node.name))

    def _is_chapter(self, node: _Node) -> bool:
        name = self._plain(node.name)
        return name in self._clues.titles or bool(CHAPTER_WORD.fullmatch(name))

    def _names_a_chapter(self, name: str) -> bool:
        chapters = set(map(chapter_id, self._clues.titles))
        named = any(chapter_id(word) in chapters for word in CHAPTER_WORD.findall(name))
        return named and not self._clues.is_enrolled(name) and bool(self._stem(name))

    def _plain(self, name: str) -> str:
        return re.sub(r"\.(?:zip|git)$", "", name, flags=re.IGNORECASE)

    def _stem(self, name: str) -> str:
        """A file's name without its extension, date and chapter: `ada` for `ada_ch09_v2.ipynb`."""
        name = _COPY.sub("", _EXTENSIONS.sub("", name)).removeprefix("Copy of ")
        # After a hyphen, a date may be part of a GitHub name.
        name = _DATE.sub(lambda date: date[0] if date[0].startswith("-") else "", name)
        for title in self._clues.titles:
            name = name.replace(title, title.partition("-")[0])
        chapters = set(map(chapter_id, self._clues.titles))
        found = [
            m for m in CHAPTER_WORD.finditer(name) if chapter_id(m[0]) in chapters or not chapters
        ]
        if not found or self._clues.is_enrolled(name):
            return name.strip(" _-.")
        sides = [
            side.strip(" _-.") for side in (name[: found[-1].start()], name[found[-1].end() :])
        ]
        return next((side for side in sides if not _is_ordinary(side)), sides[0] or sides[1])

    def _assign(
        self, node: _Node, kind: str, name: str, section: str = "", *, weak: bool = False
    ) -> None:
        senders = (Sender(name, section=section),) if name else ()
        self._places[node.path] = Place(senders, node.path[:-1], len(node.path), weak)
        self._kinds[kind] += bool(node.work)

    def _assign_label(self, node: _Node, kind: str, label: lms.Label) -> None:
        senders, sent, late, is_record = label
        where = node.path[:-1], len(node.path)
        self._places[node.path] = Place(senders, *where, False, sent, late, is_record)
        self._kinds[senders[0].lms if senders[0].lms in LAYOUTS else kind] += 1


def without_ordinary_words(name: str) -> str:
    """What may be a person's name in a file's: `ada` in `ada_final_v2`."""
    return _ORDINARY_WORD.sub("", _DATE.sub("", name)).strip(" _-.")


def _is_ordinary(name: str) -> bool:
    """Whether a name is made of words such as `week 3` or `my solution`, and so is nobody's."""
    return not words(without_ordinary_words(name))


def _is_course(node: _Node) -> bool:
    return "sessions" in node.children


def require_layout(chosen: str) -> None:
    if chosen and chosen not in LAYOUTS:
        raise InputError(f"There is no layout {chosen!r}. Use one of: {', '.join(LAYOUTS)}.")
