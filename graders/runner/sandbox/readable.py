"""What a confined kernel may read: Python, the kit and its data, and never a folder around them."""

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
def readable() -> tuple[Path, ...]:
    prefixes = {Path(sys.prefix), Path(sys.base_prefix)}
    python = [
        prefix / part for prefix in prefixes for part in ("bin", "lib", "lib64", "pyvenv.cfg")
    ]
    installed = [entry for entry in [*site.getsitepackages(), *sys.path] if "-packages" in entry]
    ours = [Path(kit.__file__).parent, Path(__file__).parents[2], kit.DATA]
    paths = [*map(Path, _SYSTEM + installed), *python, *ours]
    return tuple(sorted({path.resolve() for path in paths if path.exists()}))


def require_hidden(private: Iterable[Path]) -> None:
    """Refuse to go on if a notebook could read any of these."""
    for path in private:
        for folder in readable():
            if path.resolve().is_relative_to(folder):
                raise InputError(
                    f"{path} is inside {folder}, which every notebook may read. Move it elsewhere."
                )
