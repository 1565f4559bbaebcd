"""Leaving statements out, or sharing them, must change no verdict and hide no error.

The oracle knows nothing of the runner: a new process runs every cell from the top with `exec`.
Set BOOTCAMP_DIFFERENTIAL to a number to try that many times as many notebooks.
"""

import json
import math
import os
import random
import re
import string
import subprocess
import sys

import pytest
from support import released
from support.notebooks import CHAPTER_IDS, COURSE, as_bytes, code, lesson, statuses

from graders.authoring.specimens import read_specimens
from graders.course.notebooks import Cell, parse_notebook
from graders.course.settings import Limits
from graders.rules import Exercise
from graders.runner.dependencies import Dependencies
from graders.runner.grading import Grader
from graders.runner.plan import needed
from graders.runner.statements import statements_of
from graders.runner.worker import Worker

WIDTH = int(os.environ.get("BOOTCAMP_DIFFERENTIAL", "1"))

PRELUDE = """\
import collections, copy, functools, heapq, math, random, string
from bootcamp import text
a, b, n = [1], {"k": [2]}, 3
c = [0, 1]
d = {"k": [5]}
LIMIT = 4
class Box:
    shared = []
    def __init__(self, held=None): self.held = held
    def put(self, x): self.held = x
    def poke(self): self.held.append(7)
box = Box([9])
it = iter(range(100))
def f(): return 0
def g(x): return 0
random.seed(5)"""
LISTS = ["a", "c", "b['k']", "d['k']", "box.held", "Box.shared"]
# `{x}` and `{y}` are lists, `{v}` is a list's variable, and `{i}` is a number.
STATEMENTS = [
    *["{x}.append({i})", "{x}[:] = [{i}]", "{v} += [{i}]", "{v} = {x}", "{v} = list({x})"],
    *["{v} = [{i}]", "{v} = [*{x}, *{y}][:5]", "b['k'] = {x}", "d = {{'k': {x}}}", "d = b"],
    *["d = dict(b)", "d = copy.copy(b)", "b = {{'k': []}}", "d.update(b)", "n = len({x})"],
    *["n += {i}", "LIMIT = {i}", "LIMIT = n + 1", "box.put({x})", "box.poke()", "box = Box({x})"],
    *["n = f()", "f()", "g({x})", "print({x})", "len({x})", "next(it)", "n = next(it)"],
    *["random.seed({i})", "n = random.randrange(9)", "random.shuffle({x})", "del {x}[:1]"],
    *["heapq.heappush({x}, {i})", "for row in ({x}, {y}): row.append({i})", "1 / (n % 3)"],
    *["[row.append({i}) for row in d.values()]", "add = {x}.append\nadd({i})", "{x}[2]"],
    *["if n % 2: {v} = {x}", "(n := {i})", "[n := k for k in {x}]", "setattr(box, 'held', {x})"],
    *["it = (k + LIMIT for k in range(100))", "it = map(g, [{x}] * 50)", "math.tau = {i}"],
    *["globals()['n'] = {i}", "exec('LIMIT = {i}')", "string.digits = '{i}'", "f = lambda: n"],
    *["f = functools.partial(g, {x})", "getattr({x}, 'append')({i})", "list.append({x}, {i})"],
    *["d = collections.defaultdict(list)", "b.setdefault('k', []).append({i})", "b, d = d, b"],
    *["text.extra = {i}", "{v} = sorted({x})", "{v} = max({x}, {y}, key=len)", "a, c = c, a"],
    "def f(): return len({x}) + LIMIT",
    "def f():\n    global n\n    n += 1\n    return n",
    "def f():\n    global {v}\n    {v} = [{i}]\n    return 1",
    "def f(seen=[]):\n    seen.append(1)\n    return len(seen)",
    "def f():\n    f.calls = getattr(f, 'calls', 0) + 1\n    return f.calls",
    "def f():\n    rows = [{x}]\n    rows[0].append({i})\n    return 1",
    "def f():\n    rows = {{}}\n    rows['k'] = {x}\n    rows['k'].append({i})\n    return 1",
    "def f():\n    import random\n    return random.randrange(9)",
    "def g(x):\n    x.append(LIMIT)\n    return len(x)",
    "def g(x):\n    x = list(x)\n    x.append(1)\n    return len(x)",
    "def g(x):\n    x += [1]\n    return 1",
    "def g(x): return box.put(x) or 0",
    "@functools.cache\ndef f(): return n",
    "def make():\n    seen = []\n    return lambda: seen.append(1) or len(seen)\nf = make()",
    "def make():\n    k = 0\n    def up():\n        nonlocal k\n        k += 1\n        return k\n"
    "    return up\nf = make()",
    "def count():\n    while True: yield len({x})\nit = count()",
]
ANSWERS = ["{x}", "n", "LIMIT", "f()", "g({x})", "next(it)", "math.tau", "random.random()", "d"]


def drawn(draw, templates):
    x, y = draw.choice(LISTS), draw.choice(LISTS)
    return draw.choice(templates).format(x=x, y=y, v=draw.choice("ac"), i=draw.randrange(9))


def outcome(statements):
    """The answer's value and the student's errors, when these statements are run as cells."""
    variables, errors, stopped = {}, {}, None
    kept = math.tau, string.digits, random.getstate()
    try:
        for statement in statements:
            if statement.cell is not stopped:
                try:
                    exec(statement.source, variables)
                except Exception as error:
                    stopped = statement.cell
                    errors |= {statement.cell.number: repr(error)} if statement.own else {}
        try:
            return repr(variables["answer"]()), errors
        except Exception as error:
            return repr(error), errors
    finally:
        math.tau, string.digits = kept[:2]
        random.setstate(kept[2])


def test_what_is_left_out_of_a_tangled_lesson_changes_no_answer_and_no_error():
    left_out = 0
    for seed in range(600 * WIDTH):
        draw = random.Random(seed)
        sources = [drawn(draw, STATEMENTS) for _ in range(draw.randint(2, 9))]
        sources.insert(draw.randint(0, len(sources)), f"answer = lambda: {drawn(draw, ANSWERS)}")
        prelude = re.split(r"\n(?! )", PRELUDE)
        cells = [Cell(n, "code", text, "") for n, text in enumerate(prelude + sources, 1)]
        lessons = [c for c in cells if c.source in prelude or draw.random() < 0.8]
        statements = statements_of(cells, lessons)
        steps = needed(Dependencies(statements), {"e1": "answer"})
        assert outcome(steps) == outcome(statements), "\n---\n".join([str(seed), *sources])
        hopeful = needed(Dependencies(statements), {"e1": "answer"}, lesson={*sources[::2]})
        assert outcome(hopeful)[0] == outcome(statements)[0], seed
        left_out += len(statements) - len(steps)
    assert left_out > 3000 * WIDTH


SLOW_LESSON = [
    "from graders import check",
    "import collections, time\nlog = collections.deque()",
    "def fill(log):\n    log.append(time.monotonic())\n    time.sleep(0.07)",
    "fill(log)",
    "value = ...",
    "check('when', value)",
]


def probe(name, **options):
    """An exercise that any data passes, and whose result shows the data."""
    exercise = Exercise(name, name, "value", hints=[""], written="said", **options)

    @exercise.rule()
    def anything(answer, draw):
        """Anything goes."""

    return exercise


@pytest.mark.skipif(sys.platform != "linux", reason="only a fork can start from shared results")
def test_a_slow_statement_is_shared_only_while_nothing_of_the_students_comes_before_it(launcher):
    def cells(sources):
        return [Cell(number, "code", text, "") for number, text in enumerate(sources, 1)]

    def rows(above="", answer=""):
        answer += "\nvalue = {'said': repr(list(log))}"
        sources = [*SLOW_LESSON[:3], above, SLOW_LESSON[3], answer, SLOW_LESSON[5]]
        scorecard = grader.grade(cells(sources), 0).scorecard
        return scorecard.results[0].written, [problem.cell for problem in scorecard.problems]

    grader = Grader("ch01", [probe("when")], cells(SLOW_LESSON), Limits(), launcher)
    first, shared = rows(), rows()
    assert first != shared == rows() == rows("print(log)") == rows("other = [1]")
    assert rows(answer="log.append('mine')")[0].endswith("'mine']")
    assert rows() == shared
    assert rows("log.append(0)")[0].startswith("[0, ")
    assert rows("log[0]")[1] == [4]
    assert rows("def fill(log): log.append(1)")[0] == "[1]"
    assert rows("time.monotonic = lambda: 2")[0] == "[2]"


def test_a_file_that_a_left_out_statement_wrote_is_found(launcher):
    sources = [
        "from bootcamp.adversarial import RunStore",
        "RunStore('runs.sqlite')",
        "import os\nvalue = {'said': str('runs.sqlite' in os.listdir())}",
    ]
    cells = [Cell(number, "code", text, "") for number, text in enumerate(sources, 1)]
    grader = Grader("ch01", [probe("when")], cells[:2], Limits(), launcher)
    assert grader.grade(cells, 0).scorecard.results[0].written == "True"


def test_beside_standalone_answers_none_of_the_students_other_code_runs(launcher, tmp_path):
    mark = tmp_path / "ran"
    sources = [
        "from graders import check\nfrom math import *",
        f"value = {{'said': 'carried', 'runs': '{'x, ' * 10**5}'}}\nopen({str(mark)!r}, 'w')",
        "check('when', value)",
    ]
    cells = [Cell(number, "code", text, "") for number, text in enumerate(sources, 1)]
    grader = Grader("ch01", [probe("when", standalone=True)], (), Limits(), launcher)
    assert grader.grade(cells, 0).scorecard.results[0].written == "carried"
    assert not mark.exists()


ORACLE = """
import contextlib, io, json, random, sys
from graders import live
from graders.course.chapters import find_chapter
from graders.rules.judge import judge, settle
from graders.rules.local import LocalSource

name, cells = json.load(sys.stdin)
exercises = {e.id: e for e in find_chapter(name).exercises()}
checked, errors, variables = {}, [], {"__name__": "__main__"}
def judged(id, answer): return judge(exercises[id], LocalSource(answer), 0)
live.hand_over = lambda id, answer: checked.update({id: judged(id, answer)})
random.seed(0)
with contextlib.redirect_stdout(io.StringIO()):
    for number, source in cells:
        try:
            exec(source, variables)
        except Exception:
            errors.append(number)
    at_the_end = lambda e: lambda: judged(e.id, variables.get(e.variable, ...))
    results = {id: settle(checked.get(id), at_the_end(e)).status for id, e in exercises.items()}
print(json.dumps([results, errors]))
"""
SCRATCH = [
    *["print({0})", "len({0})", "{0} = None", "del {0}", "{0}.clear()", "mine = {0}\nmine.pop()"],
    *["list({0})[3]", "import random\nrandom.seed(2)", "1 / 0", "def oops(:", "{0}.nonesuch"],
    *["globals().pop('{0}')", "def {0}(*given): return 0"],
]


def edited(chapter, document, draw):
    """A notebook with random specimens and edits, and the ids of the cells that were changed."""
    cells, changed = document["cells"], set()
    specimens = {e.id: read_specimens(chapter, e) for e in chapter.exercises()}
    for cell in cells:
        if choices := specimens.get(cell["id"]):
            right = [specimen for specimen in choices if not specimen.breaks]
            cell["source"] = draw.choice(draw.choice([right, right, choices])).source
            changed.add(cell["id"])
    for number in range(draw.randint(1, 4)):
        at = draw.choice([n for n, cell in enumerate(cells) if cell["cell_type"] == "code"][2:])
        source = "".join(cells[at]["source"])
        names = re.findall(r"^(?:def )?(\w+)(?: = |\()", source, re.MULTILINE)
        how = draw.choice(["scratch", "scratch", "edit", "delete", "repeat"])
        if how == "scratch":
            name = draw.choice([name for name in names if name != "check"] or ["nonesuch"])
            cells.insert(at + 1, {**code(draw.choice(SCRATCH).format(name)), "id": f"new{number}"})
            changed.add(f"new{number}")
        elif how == "edit":
            cells[at] = {**cells[at], "source": source + "\npass"}
            changed.add(cells[at]["id"])
        elif how == "delete":
            del cells[at]
        else:
            cells.insert(at, dict(cells[at]))
    return document, changed


@pytest.fixture(scope="module")
def collector():
    worker = Worker(confined=sys.platform == "linux")
    yield worker
    worker.close()


@pytest.mark.parametrize("name", CHAPTER_IDS if WIDTH > 1 else ["ch08", "ch09", "ch10"])
def test_check_and_collect_agree_with_a_run_from_the_top(run, collector, name):
    chapter = COURSE.chapter(name)
    for seed in range(3 * WIDTH):
        draw = random.Random(f"{name}/{seed}")
        old = seed % 3 == 2 and name in released.CHAPTER_IDS
        document = released.lesson(name) if old else lesson(name)
        document, changed = edited(chapter, document, draw)
        cells = parse_notebook(as_bytes(document), Limits()).cells
        sources = [(cell.number, cell.source) for cell in cells if cell.kind == "code"]
        oracle = [sys.executable, "-c", ORACLE]
        printed = subprocess.check_output(oracle, input=json.dumps([name, sources]).encode())
        expected, errors = json.loads(printed)

        checked = run(document, chapter=chapter)
        collected = collector.grade(chapter, as_bytes(document), secret_seed=0).scorecard
        assert collected.to_json() == checked.to_json(), seed
        passed = {id for id, status in statuses(checked).items() if status == "passed"}
        from_the_top = {id for id, status in expected.items() if status == "passed"}
        assert passed >= from_the_top, seed
        # Only an unchecked answer that a later cell spoiled may do better here.
        checks = "".join(source for _, source in sources)
        assert all(f'check("{id}"' not in checks for id in passed - from_the_top) or errors, seed
        heard = {problem.cell for problem in checked.problems}
        assert heard <= set(errors), seed
        assert heard >= {number for number in errors if cells[number - 1].id in changed}, seed
