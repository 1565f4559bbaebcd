from contextlib import closing

import pytest
from support.mishaps import impatient_chapter
from support.notebooks import as_bytes

from graders.course.notebooks import parse_notebook
from graders.runner.grading import Grader
from graders.runner.launchers import new_launcher


@pytest.fixture(scope="session")
def launcher():
    with closing(new_launcher()) as warm:
        yield warm


@pytest.fixture(scope="session")
def run(launcher):
    def run(document, seed=0, chapter=None, launcher=launcher, everything=False):
        chapter = chapter or impatient_chapter()
        content = document if isinstance(document, bytes) else as_bytes(document)
        cells = parse_notebook(content, chapter.settings.limits).cells
        grader = Grader.of(chapter, launcher)
        scorecard = grader.grade(cells, seed, everything=everything).scorecard
        grader.get_ready()
        return scorecard

    return run
