"""`bootcamp check`: one saved notebook, unconfined, since it is the user's own."""

from contextlib import ExitStack, closing
from pathlib import Path
from typing import TYPE_CHECKING

from graders.course.chapters import Chapter
from graders.course.settings import Limits
from graders.runner.launchers import Launcher, new_launcher

if TYPE_CHECKING:
    from graders.scorecard.records import Scorecard


def check_notebook(
    chapter: Chapter, path: Path, seed: int = 0, launcher: Launcher | None = None
) -> "Scorecard":
    """The notebook's scorecard. Raises `InputError` if the file is not a notebook."""
    with ExitStack() as stack:
        # The kernel starts first, so that it loads while the grader does.
        launcher = launcher or stack.enter_context(closing(new_launcher()))
        from graders.course.notebooks import read_notebook

        notebook = read_notebook(path, chapter.settings.limits)
        from graders.runner.grading import grade

        scorecard = grade(chapter, notebook, launcher, seed).scorecard
    scorecard = scorecard.weighted(chapter.settings.weights)
    if path.resolve() == chapter.notebook.resolve():
        from graders.course.progress import remember

        remember(chapter, notebook, scorecard)
    return scorecard


def try_a_kernel(limits: Limits) -> None:
    """Raises `InputError` if this machine cannot start one."""
    with closing(new_launcher()) as launcher:
        launcher.start(limits)


def warm_up(launcher: Launcher, chapter: Chapter) -> None:
    """Get a launcher ready to run many notebooks of one chapter."""
    from graders.course.notebooks import read_notebook

    if chapter.starter.is_file():
        starter = read_notebook(chapter.starter, chapter.settings.limits)
        launcher.warm([cell.source for cell in starter.cells if cell.kind == "code"])
