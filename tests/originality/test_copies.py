"""The line between a copy and a resemblance, for the kit's functions and the contracts' helpers."""

import inspect
import re
from pathlib import Path

import pytest
from support.borrowed import by_way_of
from support.notebooks import COURSE, gradable_chapters

from graders.answers.refusal import REFUSAL
from graders.originality import review_origin
from graders.rules.judge import judge, result_of
from graders.rules.local import LocalSource

LOOKALIKES = re.findall(
    r"^# (\S+)\n([^#]+)", Path(__file__).with_name("lookalikes.txt").read_text("utf-8"), re.M
)
CONTRACT_HELPERS = [
    pytest.param(exercise, helper, id=f"{exercise.id}-{helper.__name__}")
    for chapter in gradable_chapters()
    for exercise in chapter.exercises()
    if exercise.contract
    for helper in (exercise.contract.reference, exercise.contract.require)
    if inspect.isfunction(helper) and helper.__qualname__.isidentifier()
]


def doubt(exercise, cell):
    return review_origin(result_of(exercise, "passed"), exercise, [cell], checked=False).doubt


@pytest.mark.parametrize(("name", "answer"), LOOKALIKES, ids=[name for name, _ in LOOKALIKES])
def test_an_answer_that_only_resembles_the_kits_is_not_held(name, answer):
    assert doubt(COURSE.chapter(name[:4]).exercise(name), answer) == ""


@pytest.mark.parametrize(("exercise", "helper"), CONTRACT_HELPERS)
def test_a_contracts_helper_earns_nothing_whether_imported_or_pasted(exercise, helper):
    imported = f"from {helper.__module__} import {helper.__name__} as {exercise.variable}"
    assert "uses the kit's" in doubt(exercise, imported)
    body = f"return kit.{helper.__name__}({', '.join(exercise.parameters)})"
    for way in ("paste", "disguise"):
        cell = by_way_of(inspect.getmodule(helper), body, exercise, way)
        if not doubt(exercise, cell):
            # A short adapter may go unseen, if the kit's function that it calls refuses.
            exec(cell, names := {"__name__": "__main__"})
            result = judge(exercise, LocalSource(names[exercise.variable]), 0)
            assert REFUSAL in str(result), way
