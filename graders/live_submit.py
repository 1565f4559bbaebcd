"""`submit`, as a notebook calls it: handing in with no terminal, with the command's safeguards."""

import json
import os
import re
import sys
from collections.abc import Mapping
from importlib import import_module
from pathlib import Path
from typing import Any

from bootcamp.errors import InputError
from graders import live

_SECONDS_FOR_COLAB = 60


def submit(chapter: str, github: str, *, not_secret: bool = False) -> None:
    """Check this notebook from the top, and write the file to hand in. Save it first.

    `github` is your GitHub user name. `not_secret=True` hands in what only looks like a key.
    """
    if live.hand_over:
        return
    try:
        _hand_in(str(chapter), str(github), not_secret, sys._getframe(1).f_globals)
    except InputError as error:
        live.show_note("Not handed in.", str(error))


def _hand_in(name: str, github: str, not_secret: bool, variables: Mapping[str, Any]) -> None:
    import tempfile

    from graders.course.chapters import find_course
    from graders.course.notebooks import read_notebook, read_notebook_bytes
    from graders.handins.submit import github_name, hand_in
    from graders.runner.single import check_notebook

    github_name(github)
    course = find_course()
    chapter = course.chapter(name)
    in_colab = "google.colab" in sys.modules
    with tempfile.TemporaryDirectory() as folder:
        if in_colab:
            path = _from_colab(Path(folder, f"{chapter.id}.ipynb"))
        else:
            path = _own_file(variables)
            saved = [cell.source for cell in read_notebook(path, chapter.settings.limits).cells]
            _require_saved(path, saved, [exercise.variable for exercise in chapter.exercises()])
        written = hand_in(
            course,
            chapter,
            read_notebook_bytes(path, chapter.settings.limits),
            github,
            lambda: check_notebook(chapter, path),
            saved_as=None if in_colab else path,
            not_secret=not_secret,
            say=_say,
        )
    if in_colab:  # its disk is wiped when the session ends
        import_module("google.colab.files").download(str(written))


def _from_colab(path: Path) -> Path:
    """Colab keeps the notebook in the browser. It has no public way to ask for it."""
    message = import_module("google.colab._message")
    reply = message.blocking_request("get_ipynb", timeout_sec=_SECONDS_FOR_COLAB)
    if not reply or "ipynb" not in reply:
        raise InputError("Colab did not send the notebook. Use File > Download, and hand that in.")
    path.write_text(json.dumps(reply["ipynb"]), encoding="utf-8")
    return path


def _own_file(variables: Mapping[str, Any]) -> Path:
    """The notebook's file, as VS Code or a Jupyter server names it."""
    named = variables.get("__vsc_ipynb_file__") or os.environ.get("JPY_SESSION_NAME") or ""
    # Older servers give the path from their own root, and start the kernel beside the notebook.
    for path in (Path(named), Path(Path(named).name)):
        if path.is_file():
            return path.resolve()
    raise InputError(
        "This notebook's file was not found. If you renamed it, shut its kernel down and run it "
        "again. Or save the notebook, download it, and hand that file in."
    )


def _require_saved(path: Path, saved: list[str], answers: list[str]) -> None:
    """Refuse a file that lacks the running cell, or the last-run version of any answer."""
    from IPython.core.getipython import get_ipython

    shell = get_ipython()
    history = shell.history_manager.input_hist_raw if shell and shell.history_manager else []
    wanted = history[-1:]
    for answer in answers:
        defines = re.compile(rf"^(?:def {answer}\b|{answer} *[:=])", re.MULTILINE)
        wanted += [source for source in history if defines.search(source)][-1:]
    if not {source.strip() for source in wanted} <= {source.strip() for source in saved}:
        raise InputError(
            f"{path.name} on the disk is not what you last ran. Save it (Ctrl+S), then run this "
            "cell again. If it is saved, restart the kernel and run all cells."
        )


def _say(message: object) -> None:
    from IPython.display import display

    if isinstance(message, str):
        print(message)
    else:
        display(message)
