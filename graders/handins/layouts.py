"""A source's layout: which of its folders or files stand for students.

It is decided once, from all of the source's names, working down from the top. A folder is either
a student's, and then all that is in it is theirs, or it holds students: a wrapper, a section, a
chapter's folder or an LMS's download.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from copy import copy
from dataclasses import replace
from datetime import datetime
from functools import cache, cached_property
from typing import NamedTuple

from bootcamp.errors import InputError
from graders.handins import lms
from graders.handins.entries import Parts
from graders.handins.folders import DEEPEST, Clues, Node, download_number, is_ordinary
from graders.handins.levels import (
    class_folders,
    is_one_students,
    may_be_sections,
    other_names,
    section_names,
)
from graders.handins.names import CLASS_FOLDER, Sender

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


class Place(NamedTuple):
    """Whose a file is, by where it lies. With no `senders`, only a receipt can say.

    `within` is the path of the download or folder that holds the students, and `depth` the length
    of the student's own path. A name is `weak` if the student chose it, as a file's name is.
    `inner_name` is whose it would be, if the folder that was taken for a student's is a section's.
    """

    senders: tuple[Sender, ...] = ()
    within: Parts = ()
    depth: int = 0
    weak: bool = False
    sent: datetime | None = None
    late: bool = False
    is_record: bool = False
    inner_name: str = ""


class Layout:
    """`place` says whose each file is, and `str` states the layout in one line."""

    def __init__(self, paths: Iterable[Parts], clues: Clues) -> None:
        self._clues = clues = replace(clues, receipts=cache(clues.receipts))
        self._kinds = Counter[str]()
        self._places: dict[Parts, Place] = {}
        self._start: Parts = ()
        top = Node.tree(paths, clues)
        # The source itself may be one part of a download, as in `collect download/*`.
        kind, labels = Node("", (), clues, {top.name: top}).download
        is_class = kind in ("canvas", "gradescope") and (top.holds_download() or len(top.named) > 1)
        if clues.owner or clues.chosen in ("student", "git"):
            self._assign(top, "git" if clues.owner else clues.chosen, clues.owner or top.whole)
        elif labels and not is_class:
            self._assign_label(top, kind, labels[top.name])
        elif not clues.chosen and is_one_students(top):
            self._assign(top, "student", top.whole)
        else:
            self._read_class(top, top.whole if top.is_section and len(top.whole) > 1 else "")

    def place(self, path: Parts) -> Place:
        path, cut = (*self._start, *path), len(self._start)
        starts = (path[:depth] for depth in range(len(path), -1, -1))
        place = next((self._places[start] for start in starts if start in self._places), Place())
        return place._replace(within=place.within[cut:], depth=max(0, place.depth - cut))

    def part(self, start: Parts) -> "Layout":
        """The same layout, for a source that is the folder at `start` in this one."""
        part = copy(self)
        part._start = start
        return part

    @cached_property
    def is_one_students(self) -> bool:
        own = (at for path, at in self._places.items() if path[: len(self._start)] == self._start)
        return len({one.key for place in own for one in place.senders}) <= 1

    def __str__(self) -> str:
        kinds = [LAYOUTS[kind] for kind, count in self._kinds.most_common() if count]
        return ", and ".join(kinds) or LAYOUTS["files"]

    def _read_class(self, node: Node, section: str, in_sections: bool = False) -> None:
        """Place what is in a folder that holds students."""
        kind, labels = node.download
        for name, label in labels.items():
            self._assign_label(node.children[name], kind, label)
        if node.is_course_folder and not labels:
            return self._read_course_folder(node, section)
        rest = [child for name, child in node.children.items() if name not in labels]
        folders = [child for child in rest if child.children]
        holders = class_folders(node, folders) if len(node.path) < DEEPEST else []
        sections = section_names(holders)
        if not node.name:  # separate sources are compared later, chapter by chapter
            sections = {one: name for one, name in sections.items() if one.is_section}
        for child in holders:
            is_one_of_several = len(holders) > 1 and not child.is_ordinary
            self._read_class(child, sections.get(child, section), in_sections or is_one_of_several)
        placed = set(holders)
        students = [child for child in folders if child not in placed and not child.is_zip]
        # `ada_ch09` beside `bo_ch09` is Ada's, but `maria-ch1` beside `maria` is somebody's name.
        by_stem = all(child.names_a_chapter for child in students)
        style = "sections" if section or in_sections else "folders"
        for child in students:
            name = child.stem if by_stem else child.whole
            self._assign(child, "kit" if node.name == CLASS_FOLDER else style, name, section)
        placed.update(students)
        self._read_files([child for child in rest if child not in placed], section)
        if not self._clues.chosen:
            self._note_inner_names([*set(folders).difference(holders)])

    def _note_inner_names(self, students: Sequence[Node]) -> None:
        """Note `ada` for `red/ada.ipynb`, if `red` may be a section and not a student."""
        for folder in may_be_sections(students):
            place = self._places[folder.path]
            for inner in other_names(folder):
                self._places[inner.path] = place._replace(inner_name=inner.stem)

    def _read_files(self, files: Sequence[Node], section: str) -> None:
        """Name the senders. `cs101_ch09_ada` and `cs101_ch09_bo` are two, not one `cs101`."""
        endings = defaultdict(set)
        for file in files:
            if file.work and file.stem == file.sides[0] and not is_ordinary(file.sides[1]):
                endings[file.stem].add(file.sides[1])
        for file in files:
            is_shared = len(endings[file.stem]) > 1 and not self._clues.is_enrolled(file.stem)
            name = "_".join(filter(None, file.sides)) if is_shared else file.stem
            if name and self._clues.chosen == "files" and not file.is_known:
                name = f"{name} {download_number(file.name)}".rstrip()
            self._assign(file, "files", name, section, weak=True)

    def _read_course_folder(self, node: Node, section: str) -> None:
        """A copy of the class's folder, in which `submit` has written to `submissions/`."""
        if handed_in := node.children.get(CLASS_FOLDER):
            self._read_class(handed_in, section)
            names = [child.name for child in handed_in.children.values() if child.work]
            if len(names) == 1:
                self._assign(node, "kit", names[0], section, weak=True)
        elif node.path and not node.is_ordinary:
            self._assign(node, "folders", node.whole, section, weak=True)

    def _assign(
        self, node: Node, kind: str, name: str, section: str = "", *, weak: bool = False
    ) -> None:
        senders = (Sender(name, section=section),) if name else ()
        self._places[node.path] = Place(senders, node.path[:-1], len(node.path), weak)
        self._kinds[kind] += bool(node.work)

    def _assign_label(self, node: Node, kind: str, label: lms.Label) -> None:
        senders, sent, late, is_record = label
        where = node.path[:-1], len(node.path)
        self._places[node.path] = Place(senders, *where, False, sent, late, is_record)
        self._kinds[senders[0].lms if senders[0].lms in LAYOUTS else kind] += 1


def require_layout(chosen: str) -> None:
    if chosen and chosen not in LAYOUTS:
        raise InputError(f"There is no layout {chosen!r}. Use one of: {', '.join(LAYOUTS)}.")
