"""A JSON file with its secrets replaced and every other byte as it was."""

from collections.abc import Iterator
from pathlib import Path

from bootcamp.errors import InputError
from bootcamp.redaction import Redacted, Redactor
from bootcamp.traces.formats.records import read_documents

_BATCH = 256 * 1024  # one search over many short lines is much quicker than one for each


def redact_file(path: Path, redactor: Redactor) -> Iterator[Redacted]:
    """The file's text, a piece at a time. What precedes a broken line is given before the error."""
    return map(redactor.redact, _batches(path))


def _batches(path: Path) -> Iterator[str]:
    batch: list[str] = []
    size = 0
    try:
        for document in read_documents(path):
            batch.append(document.text)
            size += len(document.text)
            if size > _BATCH:
                yield "".join(batch)
                batch, size = [], 0
    except InputError:
        yield "".join(batch)
        raise
    yield "".join(batch)
