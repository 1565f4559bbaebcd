"""Guarding files without Landlock, as root on a machine that is made for one student's work.

The kernel becomes a user who owns nothing but its scratch folder. It can still read whatever
everybody may, and write to /tmp, so this is never enough where a class's work is kept.
"""

import os
import sys
from collections.abc import Iterable
from pathlib import Path

from graders.runner.sandbox import privileges

assert sys.platform == "linux"


def restrict(readable: Iterable[str], scratch: Path) -> None:
    for folder in scratch.parents[:2]:  # the kernel's own folder, and the fork server's
        folder.chmod(0o711)
    os.chown(scratch, privileges.NOBODY, privileges.NOBODY)
    privileges.drop(keep_file_access=False)
    if os.geteuid() != privileges.NOBODY:
        raise OSError("there is no Landlock, and no other user to become")
    # Otherwise an import would fail later, and the notebook would take the blame.
    for path in [*readable, str(scratch)]:
        if not os.access(path, os.R_OK):
            raise OSError(f"there is no Landlock, and an ordinary user cannot read {path}")
