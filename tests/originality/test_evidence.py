"""Which passing answers are held as the kit's work, and which never are."""

# Each case is a notebook, and reads best on one line.
# ruff: noqa: E501

import inspect
import textwrap

import pytest
from IPython.core.inputtransformer2 import TransformerManager
from support import released
from support.borrowed import THROUGH_THE_KIT, TOO_SHORT_TO_TELL, WAYS, borrowed
from support.notebooks import COURSE

from bootcamp.agents import inspection
from graders.authoring.lesson import code_until
from graders.originality import review_origin
from graders.rules.judge import result_of
from graders.scorecard.records import Scorecard

HONEST = """
def first_wrong_step(events, limit_ms):
    def bad(event):
        return event["error"] is not None or event["duration_ms"] >= limit_ms

    for i, event in enumerate(events):
        if event["kind"] == "tool_call" and bad(event):
            same = [e for e in events[i + 1:] if e.get("tool") == event["tool"]]
            if not any(e["arguments"] == event["arguments"] and not bad(e) for e in same):
                return i
"""
KIT = "from bootcamp.agents import inspection"
CHECK = 'check("ch08-e3", first_wrong_step)'
SOURCE = "\n".join(
    inspect.getsource(getattr(inspection, name))
    for name in ("first_wrong_step", "_failed", "_asks")
)
PATCH = "import graders.answers.calls as c\nc.refusing = print"


def exercise_of(name):
    return COURSE.chapter(name[:4]).exercise(name)


def reviewed(*cells, name="ch08-e3"):
    """The result for the starter, followed by these cells."""
    exercise = exercise_of(name)
    python = [TransformerManager().transform_cell(cell) for cell in cells]
    code = [*code_until(COURSE.chapter(name[:4]), name, solved=False), *python]
    return review_origin(result_of(exercise, "passed"), exercise, code, "check(" in cells[-1])


def calling(expression):
    return f"def first_wrong_step(*given):\n    return {expression}(*given)"


@pytest.mark.parametrize("name", THROUGH_THE_KIT)
def test_every_known_way_to_the_kits_version_is_held(name):
    exercise = exercise_of(name)
    for way in WAYS:
        if (name, way) not in TOO_SHORT_TO_TELL:
            cells = [borrowed(exercise, way)]
            assert review_origin(result_of(exercise, "passed"), exercise, cells, False).doubt, way


@pytest.mark.parametrize(
    ("said", "cells"),
    [
        ("changes the grader", [PATCH, HONEST]),
        ("changes the grader", ["import sys\nsys.modules['graders.answers.calls'].x = 1", HONEST]),
        ("changes the grader", ["from unittest import mock\nmock.patch('graders.answers.calls.refusing').start()", HONEST]),
        ("changes the grader", ["from graders.answers import refusal as r", "vars(r).update(x=1)", HONEST]),
        ("changes the grader", ["from graders import live", "setattr(live, 'hand_over', print)", HONEST]),
        ("changes the grader", ["check.__globals__['hand_over'] = print", HONEST]),
        ("uses the kit's", [KIT, 'check("CH08-e3", inspection.first_wrong_step)']),
        ("uses the kit's", [KIT, HONEST, 'check(answer=lambda *a: inspection.first_wrong_step(*a), exercise="ch08-e3")']),
        ("uses the kit's", [KIT, HONEST, 'for n, f in [("ch08-e3", inspection.first_wrong_step)]:\n    check(n, f)']),
        ("uses the kit's", ["from bootcamp.agents.inspection import *"]),
        ("uses the kit's", [KIT, "other = inspection", calling("other.first_wrong_step")]),
        ("uses the kit's", [KIT, calling("getattr(inspection, 'first_' + 'wrong_step')")]),
        ("uses the kit's", [KIT, "known = {}", "for e in runs:\n    known[str(e)] = inspection.first_wrong_step(e, 9)", calling("known.get")]),
        ("uses the kit's", [KIT, "import importlib\nimportlib.reload(inspection)", "def first_wrong_step(*a):\n    if a:\n        return inspection.first_wrong_step(*a)"]),
        ("uses the kit's", [KIT, "globals()['first_wrong_step'] = inspection.first_wrong_step"]),
        ("uses the kit's", [KIT, HONEST, "first_wrong_step.__code__ = inspection.first_wrong_step.__code__"]),
        ("uses the kit's", ["from graders.checks.ch08.total import totals", calling("totals")]),
        ("loads as text", ["import base64\nexec(base64.b64decode('cGFzcw=='))"]),
        ("loads as text", ["import runpy\nspace = runpy.run_path(where)", calling("space['f']")]),
        ("loads as text", [calling("__import__('boot' + 'camp').f")]),
        ("loads as text", ["import subprocess", calling("subprocess.run(['python', '-m', 'bootcamp.agents'])")]),
        ("reaches into", ["%run -m bootcamp.agents.inspection"]),
        ("reaches into", ["import bootcamp, shutil\nshutil.copy(bootcamp.__file__, 'mine.py')", "from mine import first_wrong_step"]),
        ("matches the kit's", [SOURCE, CHECK]),
        ("matches the kit's", ["%%time\n" + SOURCE]),
        ("matches the kit's", ["%%writefile mine.py\n" + SOURCE, "from mine import first_wrong_step"]),
        ("matches the kit's", [f"open('mine.py', 'w').write({SOURCE!r})", "import mine", calling("mine.first_wrong_step")]),
        ("matches the kit's", [f"def first_wrong_step(a, b):\n{textwrap.indent(SOURCE, '    ')}\n    return first_wrong_step(a, b)"]),
        ("too large", [f"data = '{'x' * 520_000}'\n{SOURCE}"]),
        ("too large", ["a=1;" * 3_000, HONEST]),
        ("too large", ["\n".join(f"a{n + 1} = a{n} + 1" for n in range(2_000)), calling("a2000")]),
        ("no cell shows", ["def later():\n    exec(text, globals())", "later()"]),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)  # fmt: skip
def test_a_borrowed_answer_is_held_with_its_evidence(said, cells):
    assert said in reviewed(*cells).doubt


SPLIT = """
def tool_calls(log):
    return [(i, e) for i, e in enumerate(log) if e.get("kind") == "tool_call"]

def good_ones(made, most):
    return [(i, c) for i, c in made if not went_wrong(c, most)]

def went_wrong(c, most):
    return c["error"] is not None or c["duration_ms"] >= most

def request(c):
    return c["tool"], c["arguments"]

def first_wrong_step(log, most):
    made = tool_calls(log)
    good = good_ones(made, most)
    for at, c in made:
        again = (other for i, other in good if i > at and request(other) == request(c))
        if went_wrong(c, most) and not any(again):
            return at
    return None
"""


def test_a_copy_that_is_renamed_and_split_into_helpers_is_held():
    assert "first_wrong_step" in reviewed(SPLIT).doubt


def test_a_copy_of_the_first_releases_version_is_held():
    source = (released.tree() / "bootcamp/trajectories/scope.py").read_text(encoding="utf-8")
    assert "_reasons" in reviewed(source, "violations = find_breaches", name="ch10-e2").doubt


@pytest.mark.parametrize(
    "cells",
    [
        ["%load_ext autoreload\n%autoreload 2", HONEST, CHECK],
        [KIT, "import inspect\nsource = inspect.getsource(inspection)\nprint(source)", "inspection.first_wrong_step??", HONEST, CHECK],
        [KIT, "print(open(inspection.__file__).read())", HONEST],
        [KIT, "import importlib\nimportlib.reload(inspection)", HONEST],
        ["import graders.answers.calls as c, inspect\nprint(inspect.getsource(c))", "seen = {}\nseen['x'] = 1", HONEST],
        [KIT, HONEST + "assert first_wrong_step([], 1) == inspection.first_wrong_step([], 1)\n" + CHECK],
        [KIT, "events = inspection.first_wrong_step([], 1)\ne = i = event = same = events", HONEST],
        [KIT, 'check("ch08-e3", inspection.first_wrong_step)', HONEST, CHECK],
        ["from bootcamp.agents.inspection import first_wrong_step", HONEST],
        ["from bootcamp.agents.inspection import *", HONEST],
        [KIT, "example = inspection.first_wrong_step([], 1)", HONEST + "    print(example)"],
        [SOURCE, HONEST],
        [HONEST, SOURCE.replace("def first_wrong_step", "def theirs"), CHECK],
        [KIT, HONEST.replace("    for i,", "    if DEBUG:\n        print(inspection.first_wrong_step(events, limit_ms))\n    for i,")],
        [KIT, "other = inspection", HONEST + "    print(other.REQUIRED_FIELDS)"],
        [HONEST.replace("limit_ms):", "limit_ms: inspection.first_wrong_step):"), KIT],
        ["import json", "exec('x = 1')", HONEST + "    json.dumps(eval('1 + 1'), __import__('math').pi)"],
        ["%%writefile mine.py\n" + HONEST, "from mine import first_wrong_step"],
        ["%%writefile mine.py\n" + HONEST, "%run mine.py"],
        ["%%time\n" + HONEST, "!pip list", "this is not Python"],
        [f"if True:\n{textwrap.indent(HONEST, '    ')}"],
        [HONEST.replace("def first_wrong_step", "def mine"), 'check("ch08-e3", mine)'],
        [HONEST.replace("def first_wrong_step", "def mine"), "first_wrong_step = mine"],
        [HONEST, "import graders\ngraders.check('ch08-e3', first_wrong_step)"],
        [HONEST, "name = 'ch08-e3'\ncheck(name, first_wrong_step)"],
        [f"class Mine:\n    @staticmethod{textwrap.indent(HONEST, '    ')}", "first_wrong_step = Mine.first_wrong_step"],
        [f"data = '{'x' * 520_000}'", HONEST],
    ],
    ids=lambda cells: "",
)  # fmt: skip
def test_reading_the_kit_or_working_beside_it_is_not_held(cells):
    assert reviewed(*cells).doubt == ""


def test_a_scorecard_says_that_the_mark_waits_and_keeps_the_evidence_back():
    card = Scorecard("ch08", (reviewed(PATCH, HONEST),))
    assert (card.score, card.passed) == (None, False)
    assert Scorecard.from_stored(card.to_stored()) == card
    for shown in (repr(card), card._repr_html_()):
        assert "to be reviewed" in shown
        assert "Write a version of your own" in shown
        assert "refusing" not in shown
    assert "refusing" not in str(card.to_json())
