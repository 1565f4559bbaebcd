"""What holds in every lesson for a student who runs a cell again, or answers wrongly."""

import ast
import re

import pytest
from support.notebooks import CHAPTER_IDS, COURSE, lesson
from support.shell import fresh_shell, run_cell

from bootcamp.views import charts
from bootcamp.views.attempts import NOT_DRAWN
from graders import live
from graders.authoring.specimens import read_specimens

_NEW_EACH_TIME = re.compile(r"bootcamp-[0-9a-f]*|0x[0-9a-f]+")


@pytest.fixture
def shell(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(live, "hand_over", lambda exercise, answer: None)  # the rules have tests
    with fresh_shell() as shell:
        yield shell


def code_of(name):
    return ["".join(c["source"]) for c in lesson(name)["cells"] if c["cell_type"] == "code"]


def names_in(source):
    return {node.id for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Name)}


def may_change(source):
    """The variables that a cell assigns, and those whose methods it calls for their effect."""
    changed = set()
    for statement in ast.parse(source).body:
        if isinstance(statement, ast.FunctionDef | ast.ClassDef):
            continue
        for node in ast.walk(statement):
            if isinstance(node, ast.Expr) and isinstance(node.value, ast.Call):
                changed |= names_in(ast.unparse(getattr(node.value.func, "value", ast.Pass())))
            elif isinstance(node, ast.Assign | ast.AugAssign | ast.For):
                for target in getattr(node, "targets", None) or [node.target]:
                    changed |= names_in(ast.unparse(target))
    return changed


@pytest.mark.parametrize("name", CHAPTER_IDS)
def test_running_one_cell_again_changes_no_later_cell(name, shell, monkeypatch):
    monkeypatch.setattr(charts, "_svg", lambda *arguments: "")  # too slow to draw so often

    def shown(source):
        return _NEW_EACH_TIME.sub("", run_cell(shell, source))

    cells = code_of(name)
    first = [shown(source) for source in cells]
    assert NOT_DRAWN not in "".join(first)
    for number, source in enumerate(cells):
        shown(source)
        changed = may_change(source)
        # Last first, since running them in order would mend the damage.
        for later, expected in zip(cells[:number:-1], first[:number:-1], strict=True):
            if changed & names_in(later):
                same = shown(later) == expected
                assert same, f"Running this again:\n{source}\n\nchanges what this shows:\n{later}"


@pytest.mark.parametrize("name", CHAPTER_IDS)
def test_no_wrong_answer_raises_in_a_cell_that_uses_it(name, shell):
    chapter, cells = COURSE.chapter(name), code_of(name)
    for source in cells:
        run_cell(shell, source, draw=False)
    for exercise in chapter.exercises():
        right = shell.user_ns[exercise.variable]
        own = max(
            n
            for n, c in enumerate(cells)
            if re.search(rf"(?m)^(def )?{exercise.variable}\b ?[(=:]", c)
        )
        users = [source for source in cells[own + 1 :] if exercise.variable in names_in(source)]
        wrong = [s.answer(exercise) for s in read_specimens(chapter, exercise) if s.breaks]
        empty = [None, [], "?"]
        wrong += [(lambda *_, e=e, **__: e) for e in empty] if exercise.parameters else empty
        for answer in wrong:
            shell.user_ns[exercise.variable] = answer
            for source in users:
                run_cell(shell, source)
        shell.user_ns[exercise.variable] = right
