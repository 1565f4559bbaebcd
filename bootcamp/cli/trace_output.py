"""Where `bootcamp trace convert` and `redact` put what they write."""

import re
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from bootcamp.errors import InputError
from bootcamp.redaction import Redactor
from bootcamp.traces.redacting import redact_file
from graders.course.files import write_whole

# JSON must escape the usual control characters, but may hold these, which terminals obey too.
_CONTROLS = re.compile("[\x7f-\x9f]")


def write_out(pieces: Iterable[str], output: Path | None) -> None:
    """UTF-8 with line ends untouched, whatever the console's own encoding."""
    if output:
        if output.exists() and not output.is_file():
            raise InputError(f"{output} is not an ordinary file. Give --output a file's name.")
        write_whole(output, (piece.encode() for piece in pieces))  # so it can be the input too
        return
    if sys.stdout.isatty():
        pieces = (_CONTROLS.sub(lambda c: f"\\u{ord(c[0]):04x}", piece) for piece in pieces)
    sys.stdout.buffer.writelines(piece.encode() for piece in pieces)
    sys.stdout.buffer.flush()


def write_redacted(file: Path, key: str | None, output: Path | None) -> str:
    """Write the clean file, and return a sentence on what was replaced."""
    kinds: Counter[str] = Counter()

    def pieces() -> Iterator[str]:
        for text, findings in redact_file(file, Redactor(key)):
            kinds.update(finding.kind for finding in findings)
            yield text

    write_out(pieces(), output)
    counts = ", ".join(f"{kind} {count:,}" for kind, count in kinds.most_common())
    return f"Replaced: {counts}." if counts else "Found nothing to replace."
