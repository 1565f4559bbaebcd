"""A file in a source, whether that is a folder, a zip or a git tree. Nothing is ever unpacked."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import IO, TypeAlias

Parts: TypeAlias = tuple[str, ...]
Opener: TypeAlias = Callable[[], AbstractContextManager[IO[bytes]]]

MB = 2**20
LINK = "It is a symbolic link, and links are not followed. Hand in the file itself."

_CLUTTER = {"__MACOSX", "__pycache__", "node_modules", "site-packages", "Thumbs.db", "desktop.ini"}


@dataclass(frozen=True, slots=True)
class Entry:
    """`open` works only until the walk moves on. A refused entry has a `refusal` instead."""

    parts: Parts
    size: int = 0
    open: Opener | None = None
    refusal: str = ""

    def has_suffix(self, suffix: str) -> bool:
        return bool(self.parts) and self.parts[-1].lower().endswith(suffix)


def is_clutter(parts: Sequence[str]) -> bool:
    """Hidden files, which include checkpoints and earlier attempts, and what tools leave behind."""
    return any(part.startswith(".") or part in _CLUTTER for part in parts)


def storable(name: str) -> str:
    """A file name with its undecodable bytes spelled out, as no database or terminal takes them."""
    return name.encode(errors="backslashreplace").decode()
