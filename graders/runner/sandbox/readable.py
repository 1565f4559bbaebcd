"""What a confined kernel may read: Python, the kit and its data, but not the rules."""

import site
import sys
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from bootcamp import kit
from bootcamp.errors import InputError

# fmt: off
_SYSTEM = """
    /bin /lib /lib64 /usr/bin /usr/lib /usr/lib64 /usr/libexec /usr/local/bin /usr/local/lib
    /usr/share/fonts /usr/share/locale /usr/share/zoneinfo /etc/fonts /etc/ld.so.cache
    /etc/localtime /etc/mime.types /etc/os-release /dev/random /dev/urandom /dev/zero
    /proc/cpuinfo /proc/meminfo /proc/stat /sys/devices/system/cpu
""".split()
# fmt: on


@cache
def _open_folders() -> tuple[Path, ...]:
    prefixes = {Path(sys.prefix), Path(sys.base_prefix)}
    python = [
        prefix / part for prefix in prefixes for part in ("bin", "lib", "lib64", "pyvenv.cfg")
    ]
    installed = [entry for entry in [*site.getsitepackages(), *sys.path] if "-packages" in entry]
    ours = [Path(kit.__file__).parent, Path(__file__).parents[2], kit.DATA]
    paths = [*map(Path, _SYSTEM + installed), *python, *ours]
    return tuple(sorted({path.resolve() for path in paths if path.exists()}))


@cache
def readable() -> tuple[list[str], list[str]]:
    """The paths that a kernel may read, and the folders that it may only list.

    Landlock cannot make an exception inside a folder. So a folder that holds a copy of the rules
    is only listed, and each of its other entries is allowed by itself.
    """
    homes = {Path(__file__).parents[3], *map(Path, [*site.getsitepackages(), *sys.path])}
    rules = {path.resolve() for home in homes if (path := home / "graders" / "checks").is_dir()}
    around = {parent for path in rules for parent in path.parents}
    allowed, listed, waiting = set(), set(), list(_open_folders())
    while waiting:
        if (path := waiting.pop()) not in around:
            allowed.add(path)
        elif path not in listed:
            listed.add(path)
            waiting += [entry for entry in path.iterdir() if not entry.is_symlink()]
    allowed = {path for path in allowed if not any(map(path.is_relative_to, rules))}
    return sorted(map(str, allowed)), sorted(map(str, listed))


def require_hidden(private: Iterable[Path]) -> None:
    """Refuse to go on if a notebook could read any of these."""
    for path in private:
        for folder in _open_folders():
            if path.resolve().is_relative_to(folder):
                raise InputError(
                    f"{path} is inside {folder}, which every notebook may read. Move it elsewhere."
                )
