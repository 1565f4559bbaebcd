"""A source's layout: which of its folders or files stand for students.

It is decided once, from all of the source's names, working down from the top. A folder is either
a student's, and then all that is in it is theirs, or it holds students: a wrapper, a section, a
chapter's folder or an LMS's download.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import datetime
from functools import cache, cached_property
from typing import NamedTuple

from bootcamp.errors import InputError
from graders.handins import lms
from graders.handins.entries import Parts
from graders.handins.folders import DEEPEST, Clues, Node, is_ordinary
from graders.handins.names import CLASS_FOLDER, Sender, folded, spelling, words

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

MOST_PLACES_OF_ONE_STUDENT = 20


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
        top = Node.tree(paths, clues)
        # The source itself may be one part of a download, as in `collect download/*`.
        kind, labels = Node("", (), clues, {top.name: top}).download
        is_class = kind in ("canvas", "gradescope") and (top.holds_download() or len(top.named) > 1)
        if clues.owner or clues.chosen in ("student", "git"):
            self._assign(top, "git" if clues.owner else clues.chosen, clues.owner or top.whole)
        elif labels and not is_class:
            self._assign_label(top, kind, labels[top.name])
        elif not clues.chosen and _is_one_students(top):
            self._assign(top, "student", top.whole)
        else:
            self._read_class(top, top.whole if top.is_section and len(top.whole) > 1 else "")

    def place(self, path: Parts) -> Place:
        starts = (path[:depth] for depth in range(len(path), -1, -1))
        return next((self._places[start] for start in starts if start in self._places), Place())

    @cached_property
    def is_one_students(self) -> bool:
        return len({one.key for place in self._places.values() for one in place.senders}) <= 1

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
        holders = _holders(node, folders) if len(node.path) < DEEPEST else []
        sections = _sections(holders)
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
        if not self._clues.chosen and node.name != CLASS_FOLDER:
            self._note_inner_names(students)
        placed.update(students)
        self._read_files([child for child in rest if child not in placed], section)

    def _note_inner_names(self, students: Sequence[Node]) -> None:
        """Keep the other reading of folders that may be sections, as `red/ada.ipynb` may."""
        for folder in _may_be_sections(students):
            place = self._places[folder.path]
            for inner in _other_names(folder):
                self._places[inner.path] = place._replace(inner_name=inner.stem)

    def _read_files(self, files: Sequence[Node], section: str) -> None:
        """In `cs101_ch09_ada` beside `cs101_ch09_bo`, what tells them apart is part of the name."""
        endings = defaultdict(set)
        for file in files:
            if file.work and file.stem == file.sides[0] and not is_ordinary(file.sides[1]):
                endings[file.stem].add(file.sides[1])
        for file in files:
            is_shared = len(endings[file.stem]) > 1 and not self._clues.is_enrolled(file.stem)
            name = "_".join(filter(None, file.sides)) if is_shared else file.stem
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


def _is_one_students(top: Node) -> bool:
    """Whether a whole source is one student's, and is named after them."""
    clues, named = top.clues, top.named
    is_placed = clues.parent == CLASS_FOLDER and top.name != CLASS_FOLDER
    is_placed = (is_placed and not (top.is_section and named)) or clues.is_enrolled(top.whole)
    if not top.whole or not top.work or top.holds_download(among_students=is_placed):
        return False
    if is_placed:
        return not _names_are_inside([top], likely=False)
    if top.is_ordinary or top.is_section or CLASS_FOLDER in top.children:
        return False
    likely = len(named) > (1 if clues.stands_alone else 2)
    if _names_are_inside([top], likely):
        return False
    if folded(top.whole) in top.claims or (
        named and all(_is_same(top, one) and not one.named for one in named)
    ):
        return True
    # `notebook (1).ipynb` beside `notebook.ipynb` is how downloads from several people look.
    if len(top.claims) > 1 or any(child.is_numbered_copy for child in top.children.values()):
        return False
    # As in `collect all/*`, where each student's work lies in one folder of any name.
    if not clues.stands_alone and len(named) == 1 and not named[0].is_known:
        return True
    if clues.stands_alone or top.named_folders:
        return not top.claims and not named
    is_shared_repository = top.name.endswith(".git") and len(named) > 1
    return not is_shared_repository and not any(one.is_known for one in named)


def _holders(parent: Node, folders: Sequence[Node]) -> list[Node]:
    """Those of some sibling folders that hold students, rather than one student's work."""
    folders = [node for node in folders if node.work or node.download[1]]
    is_kits = parent.name == CLASS_FOLDER
    if parent.clues.chosen:
        return [node for node in folders if _holds_as_chosen(node, alone=len(folders) == 1)]
    plain = sum(not (node.is_ordinary or node.is_section) for node in folders)
    answers = {node: _holds_students(node, is_kits, len(folders), plain) for node in folders}
    # The rest are judged together, as a class is laid out one way.
    rest = [node for node in folders if answers[node] is None]
    if len(folders) == 1 and rest:
        inside = rest[0].named
        likely = len(inside) > 1 or CLASS_FOLDER in rest[0].children or bool(rest[0].named_folders)
        likely = likely and (not is_kits or len(rest[0].named_folders) > 2)
    else:
        inner = [node.named_folders for node in rest]
        names = {folded(node.name) for nodes in inner for node in nodes}
        likely = all(inner) and len(names) > len(rest) and 2 * sum(map(len, inner)) >= 3 * len(rest)
    are_holders = bool(rest) and _names_are_inside(rest, likely)
    for node in rest:
        answers[node] = not node.is_known if are_holders else _holds_several(node)
    return [node for node in folders if answers[node]]


def _holds_students(node: Node, is_kits: bool, siblings: int, plain: int) -> bool | None:
    """Whether one folder holds students, or None if its own name does not show.

    It is one of so many `siblings`, of which the `plain` ones have names that could be a student's.
    """
    alone, inside = siblings == 1, node.named
    if node.clues.is_enrolled(node.whole):
        return False
    if node.holds_download(among_students=not alone and not node.is_ordinary):
        # A student may keep the name under which a classmate's file was downloaded.
        return node.holds_download_of_several or node.is_ordinary or node.is_zip or plain < 3
    if node.is_chapter or node.name == CLASS_FOLDER:
        return bool(inside) or not is_kits or _has_receipts_of_others(node)
    if not node.is_ordinary and not node.is_section:
        return None
    are_rare = 2 * plain >= siblings and not alone  # then it is likelier to be an odd name
    is_group = folded(node.name).startswith("group") or len(node.whole) == 1
    if node.is_section:
        holds = bool(node.named_folders) or len(inside) > (is_group or are_rare)
    elif is_kits and are_rare:
        holds = len(node.named_folders) > 1
    else:
        holds = len(node.named_folders) > is_kits or (len(inside) > 1 and not are_rare)
        holds = holds or (alone and not is_kits)
    holds = holds or any(one.is_known for one in inside) or _has_receipts_of_others(node)
    return holds and not node.is_known


def _holds_as_chosen(node: Node, alone: bool) -> bool:
    chosen, is_wrapper = node.clues.chosen, alone and len(node.named) > 1
    if chosen in lms.READERS:
        return node.holds_download()
    if chosen == "files":
        return not node.is_zip or is_wrapper
    if chosen == "sections":  # the students are the last named folders, or else the files
        return bool(node.named_folders) or (len(node.path) == 1 and bool(node.named))
    return node.name == CLASS_FOLDER or node.is_chapter or is_wrapper


def _names_are_inside(nodes: Sequence[Node], likely: bool) -> bool:
    """Whether the roster and the receipts name what is inside these folders, or the folders.

    Where they name neither, it goes by what is `likely` from the shape of the paths.
    """
    if 2 * sum(bool(node.named) for node in nodes) <= len(nodes):
        return len(nodes) == 1 and _has_receipts_of_others(nodes[0])
    if len(nodes) == 1 and len(nodes[0].named) > MOST_PLACES_OF_ONE_STUDENT and likely:
        return True  # which saves reading every receipt
    # One file in each of several folders says nothing against them, whatever it is called.
    inside = [
        (node, one)
        for node in nodes
        for one in node.named
        if len(node.named) > 1 or len(nodes) == 1 or one.children
    ]
    if not inside:
        return False
    inner = sum(one.is_known and not _is_same(node, one) for node, one in inside)
    outer = sum(node.is_known for node in nodes)
    return inner > outer if inner or outer else likely


def _may_be_sections(students: Sequence[Node]) -> list[Node]:
    """Those of some students' folders that could each hold several students instead.

    A class is laid out one way. So there are none if the roster or a receipt names one of the
    folders, if most hold no other name, or if the same few names come up in most of them.
    """
    students = [node for node in students if node.work]
    inside = {node: {spelling(one.stem) for one in _other_names(node)} for node in students}
    several = [node for node, names in inside.items() if len(names) > 1]
    uses = Counter(name for names in inside.values() for name in names)
    with_own_names = sum(any(uses[name] == 1 for name in names) for names in inside.values())
    if not several or 2 * with_own_names <= len(students):
        return []
    if any(node.is_known for node in students):
        return []
    return [node for node in several if not node.has_one_author]


def _other_names(folder: Node) -> list[Node]:
    """What is named inside a folder, unless it repeats part of the folder's own name."""
    own = set(words(folder.stem))
    return [one for one in folder.named if one.stem and own.isdisjoint(words(one.stem))]


def _holds_several(node: Node) -> bool:
    """Whether a folder among students' folders plainly holds several students of its own."""
    if len(node.named) < 2 or node.is_course_folder:
        return False
    return len({spelling(one.stem) for one in node.named if one.is_known}) > 1 and not node.is_known


def _has_receipts_of_others(node: Node) -> bool:
    return len(node.work) > 1 and len(node.claims) > 1 and not node.is_known


def _is_same(folder: Node, inside: Node) -> bool:
    return set(words(inside.stem)) == set(words(folder.stem))


def _sections(holders: Sequence[Node]) -> dict[Node, str]:
    """The folders in which one name may be two different students, with what each is called.

    Folders that hold mostly the same names are rounds of one class, and not sections.
    """
    names = {node: {folded(one.name) for one in node.named} for node in holders}
    uses = Counter(name for own in names.values() for name in own)
    sections = {}
    for node, own in names.items():
        shared = sum(uses[name] > 1 for name in own)
        few_shared = shared == 1 or 0 < 2 * shared < min(len(own), len(uses) - len(own) + shared)
        may_be_one = not node.is_ordinary or bool(re.match(r"lab|class|\d+$", node.name, re.I))
        is_chosen = node.clues.chosen == "sections" and not node.is_chapter
        if node.is_section or is_chosen or (may_be_one and few_shared):
            sections[node] = node.whole
    return sections
