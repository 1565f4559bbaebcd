"""The running kit as a wheel, so that a course folder needs nothing but itself.

The kit is on no package index, and may have come from a clone, a wheel or a git URL. Packing the
installed files serves all three.
"""

import base64
import hashlib
import io
import zipfile
from collections.abc import Container, Iterator
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path

from bootcamp import kit
from graders.course.files import visible_files

FOLDER = kit.WHEEL_FOLDER
MANUAL = ("docs/students.md", "docs/handing-in.md")
_UNIX = 3
_WHEEL = b"Wheel-Version: 1.0\nGenerator: bootcamp\nRoot-Is-Purelib: true\nTag: py3-none-any\n"


@dataclass(frozen=True, slots=True)
class Wheel:
    """The version ends in a digest of the content, so that installers notice any change."""

    version: str
    content: bytes

    @property
    def name(self) -> str:
        return kit.wheel_name(self.version)


def pack_kit() -> Wheel:
    """The library, the grader, the data and the starters, and nothing from `instructor/`."""
    installed = metadata.distribution("bootcamp")
    files = {name: path.read_bytes() for name, path in _files()}
    headers = (installed.read_text("METADATA") or "").partition("\n\n")[0]
    described = [line for line in headers.splitlines() if line.startswith("Requires-")]
    digest = hashlib.sha256(repr([sorted(files.items()), described]).encode()).hexdigest()
    version = f"{installed.version.partition('+')[0]}+k{digest[:10]}"
    folder = f"bootcamp-{version}.dist-info"
    headers = headers.replace(f"\nVersion: {installed.version}", f"\nVersion: {version}")
    files[f"{folder}/METADATA"] = f"{headers}\n\n".encode()
    files[f"{folder}/WHEEL"] = _WHEEL
    for name in ("entry_points.txt", "licenses/LICENSE"):
        files[f"{folder}/{name}"] = (installed.read_text(name) or "").encode()
    record = "".join(_record_line(name, content) for name, content in files.items())
    files[f"{folder}/RECORD"] = f"{record}{folder}/RECORD,,\n".encode()
    return Wheel(version, zipped(files))


def _files() -> Iterator[tuple[str, Path]]:
    for package in (Path(kit.__file__).resolve().parent, Path(__file__).resolve().parents[1]):
        for path in visible_files(package):
            if (name := path.relative_to(package.parent)).parts[1] != "material":
                yield name.as_posix(), path
    lessons = [
        *(kit.ROOT / page for page in MANUAL),
        *kit.ROOT.glob("sessions/*/README.md"),
        *kit.ROOT.glob("sessions/*/.starter/notebook.ipynb"),
    ]
    for path in [*visible_files(kit.DATA), *lessons]:
        yield f"bootcamp/material/{path.relative_to(kit.ROOT).as_posix()}", path


def _record_line(name: str, content: bytes) -> str:
    digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=").decode()
    return f'"{name}",sha256={digest},{len(content)}\n'


def zipped(files: dict[str, bytes], executable: Container[str] = ()) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in sorted(files.items()):
            entry = zipfile.ZipInfo(name)  # with no date, the same files give the same wheel
            entry.create_system = _UNIX  # or modes written on Windows would be ignored
            entry.external_attr = (0o100755 if name in executable else 0o100644) << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return packed.getvalue()
