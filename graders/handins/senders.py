"""Who sent a file, judged from where it lies among the rest of its source."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise

from graders.handins import names
from graders.handins.entries import Parts
from graders.handins.names import CLASS_FOLDER, Sender, folded
from graders.handins.sources import Source


class Layout:
    """The names in a source, which tell a class's folder from a student's."""

    def __init__(self, source: Source, notebooks: Iterable[Parts], titles: Sequence[str]) -> None:
        self._source, self._titles = source, titles
        self._own_name = names.folder_name(source.folder, titles, source.parent)
        self._inside: defaultdict[Parts, set[str]] = defaultdict(set)
        self._has_copies = False
        for parts in notebooks:
            trail = tuple(folded(name) for _, name in self._trail(parts))
            self._has_copies |= names.is_numbered_copy(parts[-1])
            for depth, name in enumerate(trail):
                self._inside[trail[:depth]].add(name)

    def sender(self, parts: Parts, claimed: str = "") -> tuple[Sender | None, bool]:
        """The sender, and whether the LMS marked the file late. `claimed` is the receipt's name."""
        if self._source.owner:
            return Sender(self._source.owner), False
        if found := next(filter(None, map(names.lms_sender, (self._source.folder, *parts))), None):
            return found
        name = self._name(parts, claimed)
        return Sender(name) if name else None, False

    def _name(self, parts: Parts, claimed: str) -> str:
        own = "" if len(self._inside[()]) > 1 else self._own_name
        if own and self._source.parent == CLASS_FOLDER:
            return own
        if folder := self._student_folder(parts, folded(claimed)):
            return folder
        # `notebook (1).ipynb` beside `notebook.ipynb` is how downloads from several people look.
        own = "" if self._has_copies else own
        outranks_receipt = own if self._source.one_of_several else ""
        return outranks_receipt or claimed or names.file_name(parts[-1], self._titles) or own

    def _student_folder(self, parts: Parts, claimed: str) -> str:
        trail = self._trail(parts)
        keys = tuple(folded(name) for _, name in trail)
        for step, (depth, name) in enumerate(trail):
            if depth == len(parts) - 1 and not parts[-1].lower().endswith(".zip"):
                break
            parent = (self._source.folder, *parts)[depth]
            is_filler = not names.folder_name(parts[depth], self._titles)
            if is_filler and self._holds_several_names(keys, step):
                continue  # `submissions/week 3/` with the class inside is not one student
            if parent == CLASS_FOLDER or not self._holds_a_class(keys, step, claimed):
                return name
        return ""

    def _holds_several_names(self, keys: Parts, step: int) -> bool:
        return len(self._inside[keys[: step + 1]]) > 1

    def _holds_a_class(self, keys: Parts, step: int, claimed: str) -> bool:
        """Any one sign fits a student's folder too, so it takes two."""
        is_alone = len(self._inside[keys[:step]]) == 1
        holds_several_names = self._holds_several_names(keys, step)
        claim_lies_deeper = claimed in keys[step + 1 :]
        return keys[step] != claimed and is_alone + holds_several_names + claim_lies_deeper >= 2

    def _trail(self, parts: Parts) -> list[tuple[int, str]]:
        """The parts of a path that could be a student's name, each with its depth."""
        folders = pairwise((self._source.folder, *parts[:-1]))
        found = [names.folder_name(part, self._titles, parent) for parent, part in folders]
        read = names.folder_name if parts[-1].lower().endswith(".zip") else names.file_name
        return [(d, name) for d, name in enumerate([*found, read(parts[-1], self._titles)]) if name]
