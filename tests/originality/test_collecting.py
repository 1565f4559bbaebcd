"""The kit's code earns no mark in a real, confined `collect`, and honest work beside it does."""

import re
import sys

import pytest
from support.borrowed import THROUGH_THE_KIT, TOO_SHORT_TO_TELL, WAYS, borrowed
from support.notebooks import COURSE, bootcamp, gradable_chapters, lesson, position, save

from graders.gradebook import store
from graders.marks.final import read_marks

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="confinement needs Linux")


def handed_in(chapter, way):
    document = lesson(chapter.id)
    for exercise in chapter.exercises():
        if way != "honest" and exercise.id in THROUGH_THE_KIT:
            document["cells"][position(document, exercise.id)]["source"] = borrowed(exercise, way)
    return document


@pytest.fixture(scope="module")
def collected(tmp_path_factory):
    """The folder, and each result by its exercise and the student, who is named after a way."""
    folder = tmp_path_factory.mktemp("class")
    for chapter in gradable_chapters():
        for way in ["honest", *WAYS]:
            save(handed_in(chapter, way), folder / "in" / way / f"{chapter.id}.ipynb")
    done = bootcamp("collect", "in", cwd=folder)
    assert done.returncode == 0, done.stderr
    with store.reading(folder / "gradebook.sqlite") as book:
        marks = read_marks(book, COURSE)
    return folder, {
        (result.id, mark.student): result
        for mark in marks
        for result in mark.counted.outline.results
    }


@pytest.mark.parametrize("way", WAYS)
def test_no_way_to_the_kits_version_earns_a_mark(collected, way):
    _, results = collected
    here = results.keys() - TOO_SHORT_TO_TELL  # a chapter that needs data may be missing
    tried = [results[name, way] for name in THROUGH_THE_KIT if (name, way) in here]
    assert [result.id for result in tried if result.score] == []
    # Most of these pass their rules, so it is the hold that stops them.
    assert sum(result.status == "passed" for result in tried) >= 20


def test_honest_answers_keep_their_marks_unless_the_grader_was_changed(collected):
    _, results = collected
    for chapter in gradable_chapters():
        patched = False
        for exercise in chapter.exercises():
            assert results[exercise.id, "honest"].score == 1
            patched |= exercise.id in THROUGH_THE_KIT
            if exercise.id not in THROUGH_THE_KIT:
                assert results[exercise.id, "paste"].score == 1
                held = patched and exercise.parameters
                assert results[exercise.id, "patch"].score == (None if held else 1)


def test_the_instructor_is_shown_the_evidence(collected):
    folder, _ = collected
    said = re.sub(r"\s+", " ", bootcamp("held", cwd=folder).stdout)
    assert "ch08-e3: Its code matches the kit's bootcamp.agents.inspection.first_wrong_step" in said
    assert "honest" not in said
