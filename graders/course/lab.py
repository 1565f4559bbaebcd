"""Opening a chapter in JupyterLab."""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote

from bootcamp.errors import require_extra
from graders.course.chapters import Chapter, Course
from graders.course.working_copy import reset


def open_in_lab(chapter: Chapter, course: Course, options: Sequence[str]) -> int:
    """Run JupyterLab until it is closed, and return its exit code."""
    require_extra("jupyterlab", "lab")
    if not chapter.notebook.exists():
        reset(chapter)
    # As the default page, the notebook is also in the link that is printed for copying.
    page = quote(chapter.notebook.relative_to(course.root).as_posix())
    places = [f"--ServerApp.root_dir={course.root}", f"--LabApp.default_url=/lab/tree/{page}"]
    if sys.platform != "win32" and os.geteuid() == 0:
        places.append("--allow-root")  # as in most containers; it still listens only locally
    # First on the path, this environment's `python3` kernel hides any other of that name.
    ours = str(Path(sys.prefix, "share", "jupyter"))
    path = os.pathsep.join(filter(None, [ours, os.environ.get("JUPYTER_PATH")]))
    with tempfile.TemporaryDirectory() as styles:
        command = [sys.executable, "-m", "jupyterlab", *places, *_named_tabs(course, Path(styles))]
        lab = subprocess.Popen([*command, *options], env=os.environ | {"JUPYTER_PATH": path})
        while True:
            with suppress(KeyboardInterrupt):  # JupyterLab gets Ctrl-C too, and asks what to do
                return lab.wait()


def _named_tabs(course: Course, folder: Path) -> list[str]:
    """Options that put the chapter on each tab, since every chapter's file has the same name."""
    rules = (
        f'.lm-TabBar-tab[title*="sessions/{chapter.id}"] .lm-TabBar-tabLabel::before '
        f'{{content: "{chapter.id} "; font-weight: bold}}\n'
        for chapter in course.chapters()
    )
    (folder / "custom.css").write_text("".join(rules), encoding="utf-8")
    settings = json.dumps({"static_custom_path": [str(folder)]}, ensure_ascii=False)
    return ["--custom-css", f"--ServerApp.tornado_settings={settings}"]
