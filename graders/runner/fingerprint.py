"""A digest of everything, besides the notebook and the seed, that a verdict depends on."""

import hashlib
from functools import cache
from pathlib import Path

from bootcamp import kit
from graders.course.chapters import Chapter
from graders.course.files import visible_files

_GRADERS = Path(__file__).parents[1]
_LIBRARY = Path(kit.__file__).parent
_GRADING = ("answers", "course", "live.py", "originality", "rules", "runner", "scorecard")


def fingerprint(chapter: Chapter) -> str:
    """Covers the chapter's rules, the grader, the library, the data and the limits."""
    digest = hashlib.sha256(_shared() + repr(chapter.settings.limits).encode())
    for folder in (_GRADERS / "checks", chapter.own_checks):
        for entry in sorted(folder.glob("*")):
            # Another chapter's rules do not matter here, but a module that chapters share does.
            if entry.stem == chapter.id or not entry.stem.removeprefix("ch").isdigit():
                digest.update(_digest(entry))
    return digest.hexdigest()


@cache
def _shared() -> bytes:
    grader = [_GRADERS / part for part in _GRADING]
    library = [part for part in sorted(_LIBRARY.iterdir()) if part.name not in ("cli", "material")]
    return b"".join(map(_digest, [*grader, *library, kit.DATA]))


def _digest(top: Path) -> bytes:
    """The same on every machine, wherever the files are and however git ended their lines."""
    digests = b""
    for path in visible_files(top):
        name = path.relative_to(top.parent).as_posix().encode()
        digests += hashlib.sha256(name + b"\0" + path.read_bytes().replace(b"\r\n", b"\n")).digest()
    return digests
