"""Opening a chapter in JupyterLab."""

import os
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote

from graders.course.chapters import Chapter
from graders.course.working_copy import reset


def open_in_lab(chapter: Chapter, root: Path, options: Sequence[str]) -> int:
    """Run JupyterLab until it is closed, and return its exit code."""
    if not chapter.notebook.exists():
        reset(chapter)
    # As the default page, the notebook is also in the link that is printed for copying.
    page = quote(chapter.notebook.relative_to(root).as_posix())
    places = [f"--ServerApp.root_dir={root}", f"--LabApp.default_url=/lab/tree/{page}"]
    command = [sys.executable, "-m", "jupyterlab", *places, *options]
    if sys.platform != "win32" and os.geteuid() == 0:
        command.append("--allow-root")  # as in most containers; it still listens only locally
    # First on the path, this environment's `python3` kernel hides any other of that name.
    ours = str(Path(sys.prefix, "share", "jupyter"))
    path = os.pathsep.join(filter(None, [ours, os.environ.get("JUPYTER_PATH")]))
    lab = subprocess.Popen(command, env=os.environ | {"JUPYTER_PATH": path})
    while True:
        with suppress(KeyboardInterrupt):  # JupyterLab gets Ctrl-C too, and asks what to do
            return lab.wait()
