"""What must hold of every exercise's rules: no hole, and no right answer of the release lost.

`bootcamp audit` tries every mutant. BOOTCAMP_RELEASED_SEEDS=200 tries the release's answers under
that many seeds.
"""

import os
import re

import pytest
from support import released
from support.notebooks import COURSE, gradable_chapters

from graders.authoring.lesson import code_until
from graders.authoring.parallel import audit_mutants
from graders.authoring.specimens import Specimen
from graders.originality import review_origin
from graders.rules.judge import judge
from graders.rules.local import LocalSource

SEEDS = range(int(os.environ.get("BOOTCAMP_RELEASED_SEEDS", 2)))


def test_a_sample_of_each_exercises_mutants_shows_no_hole():
    audits = list(audit_mutants(gradable_chapters(), most=20))
    assert {audit.exercise: audit.faults for audit in audits if audit.faults} == {}
    assert all(audit.count("killed") for audit in audits)


def right_specimens(path):
    shared, *sections = re.split(r"^# %% *", path.read_text(encoding="utf-8"), flags=re.MULTILINE)
    for heading, _, body in (section.partition("\n") for section in sections):
        if heading.startswith("right"):
            yield Specimen(heading, None, shared + body)


@pytest.mark.parametrize("name", released.CHAPTER_IDS)
def test_the_releases_right_specimens_pass_and_none_is_held(name):
    lost, tried = [], 0
    for path in sorted(released.chapter(name).specimens.glob("e*.py")):
        exercise = COURSE.chapter(name).exercise(f"{name}-{path.stem}")
        *lesson, _ = code_until(released.chapter(name), exercise.id, solved=True)
        for specimen in right_specimens(path):
            tried += 1
            for seed in SEEDS:
                result = judge(exercise, LocalSource(specimen.answer(exercise)), seed)
                result = review_origin(result, exercise, [*lesson, specimen.source], checked=False)
                if result.status != "passed" or result.doubt:
                    lost.append(f"{specimen.name}, seed {seed}: {result} {result.doubt}")
                    break
    assert lost == []
    assert tried >= 12
