from contextlib import closing

import pytest
from support.mishaps import impatient_chapter
from support.notebooks import as_bytes

from graders.course.notebooks import parse_notebook
from graders.runner.grading import grade
from graders.runner.launchers import new_launcher


@pytest.fixture(scope="session")
def launcher():
    with closing(new_launcher()) as warm:
        yield warm


@pytest.fixture(scope="session")
def run(launcher):
    def run(document, seed=0, chapter=None, launcher=launcher):
        chapter = chapter or impatient_chapter()
        content = document if isinstance(document, bytes) else as_bytes(document)
        notebook = parse_notebook(content, chapter.settings.limits)
        return grade(chapter, notebook, launcher, seed).scorecard

    return run
