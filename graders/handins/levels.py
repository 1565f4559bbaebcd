"""Which level of a source's folders stands for the students, and which for sections or wrappers.

The roster and the receipts decide where they can. Otherwise it goes by the shape of the paths.
"""

import re
from collections import Counter
from collections.abc import Sequence

from graders.handins import lms
from graders.handins.folders import Node, name_several
from graders.handins.names import CLASS_FOLDER, folded, spelling, words

MOST_PLACES_OF_ONE_STUDENT = 20
FEWEST_IN_A_SECTION = 3


def is_one_students(top: Node) -> bool:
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
    # Each student's work may lie in one inner folder, which several of them name alike.
    if not clues.stands_alone and len(named) == 1 and not named[0].is_known:
        return True
    if clues.stands_alone or top.named_folders:
        return not top.claims and not named
    is_shared_repository = top.name.endswith(".git") and len(named) > 1
    return not is_shared_repository and not any(one.is_known for one in named)


def class_folders(parent: Node, folders: Sequence[Node]) -> list[Node]:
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
        likely = likely or _hold_lists_of_names(rest)
    are_holders = bool(rest) and _names_are_inside(rest, likely)
    for node in rest:
        answers[node] = not node.is_known if are_holders else _holds_several(node)
    return [node for node in folders if answers[node]]


def _hold_lists_of_names(folders: Sequence[Node]) -> bool:
    """Whether each holds more names than one student would use, and not the names of the others."""
    names = [{spelling(one.stem) for one in other_names(node)} for node in folders]
    fewest, in_all = min(map(len, names), default=0), len(set().union(*names))
    return fewest >= FEWEST_IN_A_SECTION and in_all >= FEWEST_IN_A_SECTION * len(folders)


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


def may_be_sections(students: Sequence[Node]) -> list[Node]:
    """Those of some students' folders that could each hold several students instead.

    If most hold other names, and there are more of those than folders, any two names are a doubt.
    Otherwise the folders are students', but for an odd one such as `emailed`. That has names which
    most of the folders do not use, and which are not just those of one person's attempts.
    """
    students = [node for node in students if node.work]
    inside = {node: {spelling(one.stem) for one in other_names(node)} for node in students}
    is_usual = 2 * sum(map(bool, inside.values())) > len(students)
    uses = Counter(name for names in inside.values() for name in names)
    several = [node for node, names in inside.items() if len(names) > 1]
    if not is_usual or len(uses) <= len(students) or any(node.is_known for node in students):
        common = {name for name, count in uses.items() if count > max(1, len(students) / 2)}
        several = [
            node
            for node in several
            if name_several(
                (one.stem for one in other_names(node) if spelling(one.stem) not in common),
                node.clues.titles,
            )
        ]
    return [node for node in several if not node.is_known and not node.has_one_author]


def other_names(folder: Node) -> list[Node]:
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


def section_names(holders: Sequence[Node]) -> dict[Node, str]:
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
