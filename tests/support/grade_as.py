"""Grade notebooks in a process of its own, as root or as an ordinary user.

Reads {"user", "confined", "notebooks"} on standard input, and prints each notebook's problems.
"""

import ctypes
import json
import os
import sys
from pathlib import Path

from support.notebooks import as_bytes, chapter_with, notebook

from bootcamp import kit
from graders.runner.batch import Job, grade_all

_NEW_MOUNT_NAMESPACE, _BIND, _RECURSIVE, _PRIVATE = 0x20000, 4096, 16384, 1 << 18


def open_the_way_to(needed):
    """Python may live under /root. In a private mount table, show others just what they need."""
    libc = ctypes.CDLL(None)
    closed = {p for path in needed for p in (path, *path.parents) if not p.stat().st_mode & 1}
    if not closed:
        return
    assert libc.unshare(_NEW_MOUNT_NAMESPACE) == 0
    assert libc.mount(None, b"/", None, _RECURSIVE | _PRIVATE, None) == 0
    inside = [child for path in needed for child in (path.iterdir() if path in closed else [path])]
    held = {path: os.open(path, os.O_PATH) for path in inside if closed & set(path.parents)}
    for folder in sorted(closed):
        if not closed & set(folder.parents):
            assert libc.mount(b"none", bytes(folder), b"tmpfs", 0, b"mode=755") == 0
    for path, descriptor in sorted(held.items()):
        source = Path(f"/proc/self/fd/{descriptor}")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.mkdir(exist_ok=True) if source.is_dir() else path.touch()
        assert libc.mount(bytes(source), bytes(path), None, _BIND, None) == 0


def main():
    request = json.load(sys.stdin)
    if request["user"] != os.geteuid():
        open_the_way_to([Path(sys.base_prefix), Path(sys.prefix), kit.ROOT])
        os.setgroups([])
        os.setgid(request["user"])
        os.setuid(request["user"])
        ctypes.CDLL(None).prctl(4, 1, 0, 0, 0)  # readable in /proc, as a user's process is
    chapter = chapter_with(disk_mb=16)
    jobs = [
        Job(name, chapter, as_bytes(notebook(f"GRADER = {os.getpid()}", *cells)))
        for name, cells in request["notebooks"].items()
    ]
    graded = grade_all(jobs, secret_seed=1, workers=1, confined=request["confined"])
    print(json.dumps({name: card.to_json()["problems"] for name, card in graded}))


if __name__ == "__main__":
    main()
