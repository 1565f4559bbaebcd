"""Reading inside zips, within stated limits. A refusal costs one member or one zip, no more."""

from __future__ import annotations

import shutil
import stat
import struct
import tempfile
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import PureWindowsPath
from typing import IO

from bootcamp.errors import InputError
from graders.handins.entries import LINK, MB, Entry, Parts, is_clutter

DEEPEST = 3
MOST_MEMBERS = 100_000
LONGEST_PATH = 1_000
INNER_ZIP_MB = 100
OUTER_ZIP_MB = 500
OUTER_ZIP_GROWTH = 50
DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, struct.error),
    *(OSError, EOFError, ValueError, NotImplementedError),
)
"""What `zipfile` raises on a damaged archive."""

_ENCRYPTED = 0x1
_UTF8 = 0x800


@dataclass(slots=True)
class _Allowance:
    """The bytes that a zip may unpack to. The zips inside it spend them too."""

    limit: int
    outer: _Allowance | None = None
    spent: int = 0

    @property
    def depth(self) -> int:
        return self.outer.depth + 1 if self.outer else 1

    def spend(self, size: int) -> None:
        if self.spent + size > self.limit:
            raise InputError(f"The zip unpacks to more than the limit of {self.limit // MB:,} MB.")
        if self.outer:
            self.outer.spend(size)
        self.spent += size


def with_zips_opened(
    entries: Iterable[Entry], largest: int, outer: _Allowance | None = None
) -> Iterator[Entry]:
    """Each zip replaced by its members. No other file above `largest` bytes will be read."""
    for entry in entries:
        if entry.open and entry.has_suffix(".zip"):
            yield from zip_entries(entry, largest, outer)
        else:
            yield entry


def zip_entries(zip_: Entry, largest: int, outer: _Allowance | None = None) -> Iterator[Entry]:
    roomy = max(OUTER_ZIP_MB * MB, OUTER_ZIP_GROWTH * zip_.size)
    allowance = _Allowance(INNER_ZIP_MB * MB if outer else roomy, outer)
    with ExitStack() as stack:
        try:
            archive = stack.enter_context(zipfile.ZipFile(_opened(zip_, allowance, stack)))
            members = _listing(archive, zip_.parts)
            allowance.spend(sum(_cost(member, largest) for member in members))
        except InputError as error:
            members = [Entry(zip_.parts, refusal=str(error))]
        except DAMAGE:
            members = [Entry(zip_.parts, refusal="The zip is damaged or cut off, or is no zip.")]
        members = [replace(m, commit=zip_.commit) for m in members] if zip_.commit else members
        yield from with_zips_opened(members, largest, allowance)


def _opened(zip_: Entry, allowance: _Allowance, stack: ExitStack) -> IO[bytes]:
    if not zip_.open:
        raise InputError(zip_.refusal)
    if allowance.depth > DEEPEST:
        raise InputError(f"Zips are nested more than the limit of {DEEPEST} deep.")
    if allowance.outer and zip_.size > allowance.limit:
        raise InputError(f"The zip is over the limit of {INNER_ZIP_MB} MB for a zip in a zip.")
    file = stack.enter_context(zip_.open())
    if not allowance.outer:
        return file
    # Each seek backwards in a compressed member would inflate it again from its start.
    copy = stack.enter_context(tempfile.SpooledTemporaryFile(8 * MB))  # noqa: SIM115
    shutil.copyfileobj(file, copy)
    return copy


def _listing(archive: zipfile.ZipFile, parts: Parts) -> list[Entry]:
    if len(archive.infolist()) > MOST_MEMBERS:
        raise InputError(f"The zip holds more than the limit of {MOST_MEMBERS:,} files.")
    members = []
    for info in archive.infolist():
        path = PureWindowsPath(_name(info))  # which reads both kinds of slash, and drives
        if path.anchor or ".." in path.parts:
            refusal = f"The zip's path {info.filename[:200]!r} leads outside its folder."
            members.append(Entry(parts, refusal=refusal))
        elif len(info.filename) > LONGEST_PATH:
            refusal = f"A path in the zip is over the limit of {LONGEST_PATH:,} characters."
            members.append(Entry(parts, refusal=refusal))
        elif not info.filename.endswith(("/", "\\")) and not is_clutter(path.parts):
            refusal = _refusal(info)
            opener = None if refusal else partial(archive.open, info)
            members.append(Entry((*parts, *path.parts), info.file_size, opener, refusal))
    if not members:
        raise InputError("The zip holds no files.")
    return sorted(members, key=lambda member: member.parts)


def _name(info: zipfile.ZipInfo) -> str:
    """A member's name. A Mac, and `zip` on Linux, write UTF-8 without setting the flag for it."""
    if not info.flag_bits & _UTF8:
        with suppress(UnicodeError):
            return info.filename.encode("cp437").decode()
    return info.filename


def _refusal(info: zipfile.ZipInfo) -> str:
    if stat.S_ISLNK(info.external_attr >> 16):
        return LINK
    if info.flag_bits & _ENCRYPTED:
        return "It is encrypted. Zip it again without a password."
    # Only for these two does `zipfile` bound what one read may inflate to.
    if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        return "It is packed with an unusual method. Zip it again with the standard one, Deflate."
    return ""


def _cost(member: Entry, largest: int) -> int:
    """The bytes to count against the limit: none for a file that will be refused as too large."""
    readable = INNER_ZIP_MB * MB if member.has_suffix(".zip") else largest
    return member.size if member.open and member.size <= readable else 0
