"""A trace file as JSON values, each with its place, and what every format's reader gives back."""

import json
import re
import sys
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from bootcamp.errors import InputError
from bootcamp.traces.events import Event

LARGEST = 500_000_000
"""The most bytes held at once: of one trace, one JSON document, or one file of spans."""

_GAP = re.compile(r"[ \t\r\n\ufeff]*")
_LAST_WORD = re.compile(r"[\w\\.+-]*+\s*+")
_SAMPLE = re.compile(r"samples/.+\.json")
_DECODER = json.JSONDecoder()


class Document(NamedTuple):
    """A value and the line that it starts on. The texts of all documents add up to the file."""

    line: int
    text: str
    value: Any
    blank: bool = False


def read_documents(path: Path) -> Iterator[Document]:
    """Each JSON value in a file. Raises InputError, with the line and the cause, on bad JSON."""
    with path.open("rb") as file:
        if file.peek(4).startswith(b"PK\x03\x04"):
            yield from _inspect_samples(path)
            return
        first = True
        for number, raw in enumerate(iter(lambda: file.readline(LARGEST + 1), b""), start=1):
            if len(raw) > LARGEST:
                raise too_large(path, number)
            text = _decode(raw, path, number)
            if first and _continues(text):
                if path.stat().st_size > LARGEST:
                    raise too_large(path, number)
                text += _decode(file.read(), path, number + 1)
            for document in _split(text, path, number):
                first &= document.blank
                yield document


def _inspect_samples(path: Path) -> Iterator[Document]:
    """Inspect's `.eval` log is a zip, compressed with Zstandard, with a file for each sample."""
    if sys.version_info >= (3, 14):
        import zipfile

        from compression.zstd import ZstdError
    else:
        from backports.zstd import ZstdError, zipfile

    try:
        with zipfile.ZipFile(path) as archive:
            # A sample that was run again is in the zip twice, and the later one stands.
            samples = {i.filename: i for i in archive.infolist() if _SAMPLE.fullmatch(i.filename)}
            if not samples:
                raise InputError(f"{path} is a zip with no samples of Inspect's. Unpack it first.")
            for number, sample in enumerate(samples.values(), start=1):
                if sample.file_size > LARGEST:
                    raise too_large(path, number)
                yield from _split(_decode(archive.read(sample), path, number) + "\n", path, number)
    except (zipfile.BadZipFile, ZstdError, zlib.error) as error:
        raise InputError(f"{path} is a damaged zip ({error}). Copy it again.") from None


def too_large(path: Path, line: int) -> InputError:
    return InputError(
        f"{path}, line {line}: too large. One trace, one JSON document or one file of spans can "
        f"be {LARGEST // 10**6} MB at most. Export fewer runs at a time."
    )


def _continues(line: str) -> bool:
    """Whether a line opens a document without closing it."""
    try:
        _DECODER.raw_decode(line, _skip(line, 0))
    except json.JSONDecodeError as error:
        return _skip(line, 0) < len(line) == _skip(line, error.pos)
    except (ValueError, RecursionError):
        pass  # reported by _split
    return False


def _split(text: str, path: Path, first_line: int) -> Iterator[Document]:
    position, line = 0, first_line
    while (start := _skip(text, position)) < len(text):
        try:
            value, end = _DECODER.raw_decode(text, start)
        except json.JSONDecodeError as error:
            lines_before = text.count("\n", 0, min(error.pos, len(text.rstrip())))
            place = f"{path}, line {first_line + lines_before}"
            raise InputError(f"{place}: {_cause(error, start)}") from None
        except (ValueError, RecursionError):
            cause = "the JSON is nested too deeply, or has a number with thousands of digits"
            raise InputError(f"{path}, line {line}: {cause}.") from None
        end = _skip(text, end)
        yield Document(line, text[position:end], value)
        line += text.count("\n", position, end)
        position = end
    if position < len(text):
        yield Document(line, text, None, blank=True)


def _cause(error: json.JSONDecodeError, start: int) -> str:
    text = error.doc
    if text[start] not in "{[":
        return "unknown format. This is not JSON, and a trace file is JSON or JSON Lines."
    in_last_word = _LAST_WORD.fullmatch(text, error.pos)
    if in_last_word or error.msg.startswith("Unterminated"):
        return (
            "the JSON is truncated: it stops before it is complete. "
            "If its writer was interrupted, delete this line or export the file again."
        )
    return f"not valid JSON at column {error.colno} ({error.msg.removesuffix(' at')})."


def _decode(raw: bytes, path: Path, line: int) -> str:
    try:
        return raw.decode("utf-8")
    except UnicodeDecodeError as error:
        line += raw.count(b"\n", 0, error.start)
        raise InputError(
            f"{path}, line {line}: not UTF-8 text ({error.reason}). If the file is truncated, "
            "delete this line; if it is compressed, unpack it; otherwise save it as UTF-8."
        ) from None


def _skip(text: str, position: int) -> int:
    gap = _GAP.match(text, position)
    return gap.end() if gap else position


class Record(NamedTuple):
    """A document, or one item of a document that is an array, and where it came from."""

    value: Any
    path: Path
    line: int
    item: int | None = None

    @property
    def place(self) -> str:
        item = "" if self.item is None else f", item {self.item}"
        return f"{self.path}, line {self.line}{item}"


class TraceStream(NamedTuple):
    """A trace whose events are read as they are asked for. Take them before the next trace."""

    id: str
    events: Iterable[Event]
    meta: dict[str, Any]
    place: str = ""

    @property
    def subject(self) -> str:
        """How an error names this trace."""
        return f"{self.place}: trace {self.id!r}"


@contextmanager
def read_as(what: str, record: Record) -> Iterator[None]:
    """Turn a value of the wrong shape, wherever in a record it is, into a message."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{record.place}: {error}") from None
    except KeyError as error:
        raise InputError(f"{record.place}: this {what} has no {error} field.") from None
    except (AttributeError, TypeError, ValueError, OverflowError, RecursionError) as error:
        cause = f"a field of this {what} has the wrong type or value ({error})"
        raise InputError(f"{record.place}: {cause}.") from None
