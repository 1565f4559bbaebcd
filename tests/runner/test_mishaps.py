"""One bad cell costs at most the exercises that need it."""

import sys
from contextlib import closing

import pytest
from support.mishaps import (
    BAD_CELLS,
    CHECK,
    IMPORT,
    UNREADABLE,
    around,
    impatient_chapter,
    odd_notebooks,
    right_answer,
)
from support.notebooks import as_bytes, chapter_with, code, lesson, notebook, position, statuses

from graders.runner.batch import Job, grade_all
from graders.runner.launchers import SpawnLauncher


def e2(scorecard):
    return next(result for result in scorecard.results if result.id == "ch09-e2")


def assert_survived(name, scorecard):
    assert e2(scorecard).status == "passed", f"{name}\n{scorecard}"
    if name in BAD_CELLS:
        kind = BAD_CELLS[name][1]
        assert [(p.cell, p.kind) for p in scorecard.problems] == ([(2, kind)] if kind else []), name


@pytest.mark.parametrize("name", BAD_CELLS)
def test_a_bad_cell_is_named_and_costs_nothing(run, name):
    assert_survived(name, run(around(BAD_CELLS[name][0]), chapter=impatient_chapter(name)))


@pytest.mark.parametrize("name", odd_notebooks())
def test_an_odd_notebook_keeps_its_mark(run, name):
    assert_survived(name, run(odd_notebooks()[name], chapter=impatient_chapter(name)))


@pytest.mark.parametrize("name", ["endless loop", "deaf loop", "segfault", "top-level await"])
def test_a_spawned_kernel_survives_the_same_way(run, name):
    with closing(SpawnLauncher()) as launcher:
        assert_survived(name, run(around(BAD_CELLS[name][0]), 0, impatient_chapter(name), launcher))


@pytest.mark.skipif(sys.platform != "linux", reason="confinement needs Linux")
def test_a_confined_batch_of_every_mishap_gives_the_same_verdicts():
    files = {name: as_bytes(around(cell)) for name, (cell, _) in BAD_CELLS.items()}
    files |= odd_notebooks() | UNREADABLE
    jobs = [Job(name, impatient_chapter(name), content) for name, content in files.items()]
    scorecards = dict(grade_all(jobs, secret_seed=41))
    assert scorecards.keys() == files.keys()
    for name, scorecard in scorecards.items():
        if name in UNREADABLE:
            assert name in scorecard.problems[0].message
        else:
            assert_survived(name, scorecard)


@pytest.mark.parametrize(
    ("body", "said"),
    [
        ("while True: pass", "ran past the limit of 0.3 s"),
        ("import re; re.match('(a+)+$', 'a' * 99 + '!')", "ran past the limit of 0.3 s"),
        ("import os; os._exit(0)", "crashed Python"),
        ("import sys; sys.exit()", "raised SystemExit"),
    ],
)
def test_an_answer_that_never_returns_costs_only_its_exercise(run, body, said):
    document = lesson()
    document["cells"][position(document, "ch09-e2")] = code(f"def redact(event):\n    {body}")
    scorecard = run(document, chapter=chapter_with(cell_seconds=1.5, call_seconds=0.3))
    assert [name for name, s in statuses(scorecard).items() if s != "passed"] == ["ch09-e2"]
    [verdict] = e2(scorecard).broken
    assert said in verdict.why
    assert verdict.evidence[0][0] == "given"


def test_each_call_gets_its_own_allowance(run):
    slow = (
        "import time\nfast, delays = redact, [0.15] * 4\n"
        "def redact(event):\n"
        "    until = time.process_time() + (delays.pop() if delays else 0)\n"
        "    while time.process_time() < until: pass\n"
        "    return fast(event)"
    )
    assert e2(run(notebook(IMPORT, right_answer(), slow, CHECK))).status == "passed"


def test_restarts_run_out_but_earlier_verdicts_stay(run):
    scorecard = run(notebook(IMPORT, right_answer(), CHECK, *["import os; os._exit(1)"] * 9))
    assert e2(scorecard).status == "passed"
    assert [problem.kind for problem in scorecard.problems] == ["crash"] * 6 + ["not_run"]


@pytest.mark.parametrize(
    ("cells", "said"),
    [
        (["def redact(e): return scrub(e)", CHECK], "was its cell deleted?"),
        (["redact = scrub", CHECK, "def scrub(e): ..."], "a later cell, cell 4"),
        (["scrub = 1 / 0", "def redact(e): return scrub(e)", CHECK], "comes from cell 2"),
        (["def redact(e:\n  pass", CHECK], "Cell 2 (def redact(e:) stopped with SyntaxError"),
        (["def redact(e): import mine", CHECK], "It needs `mine`"),
        (["def redact(e): open('keys.txt')", CHECK], "It needs the file `keys.txt`"),
        (["import os\ndef redact(e): open(os.path.abspath('../k'))", CHECK], "directory: 'k'"),
        (["def redact(e): from json import no", CHECK], "from 'json' (__init__.py)"),
        (["def scrub(e):\n  return e['x']", "redact = scrub", CHECK], "at `return e['x']`"),
        (["def redact(e): return list(e)", "list = [1]", CHECK], "`list` is one of Python's own"),
        (["a = 1", "%reset -f", "def redact(e): return a"], "`%reset` in cell 3"),
        (["def redact(e): return {'kind': ...}", CHECK], "in place of each `...`"),
    ],
)
def test_an_answer_that_lacks_something_says_what(run, cells, said):
    result = e2(run(notebook(IMPORT, *cells)))
    assert result.status == "failed"
    assert said in str(result)


def test_an_unchecked_answer_is_its_last_definition(run):
    rewritten = "if True:\n    def redact(event): return event"
    assert e2(run(notebook(right_answer(), rewritten, "x = 1"))).status == "failed"


def test_an_object_that_never_returns_does_not_condemn_the_next(run):
    wrap = "class R:\n  def __call__(self, e):\n    {}\ncheck('ch09-e2', R())"
    tries = wrap.format("while True: pass"), wrap.format("return right(e)")
    renamed = right_answer().replace("redact", "right")
    assert e2(run(notebook(IMPORT, renamed, *tries))).status == "passed"


def test_a_short_limit_for_cells_does_not_stop_a_call_before_it_has_begun(run):
    slow_start = (
        "import importlib, time\nreal = importlib.import_module\n"
        "def slowly(name):\n    importlib.import_module = real\n"
        "    until = time.process_time() + 0.6\n    while time.process_time() < until: pass\n"
        "    return real(name)\nimportlib.import_module = slowly"
    )
    document = notebook(IMPORT, right_answer(), f"{slow_start}\n{CHECK}\ndel redact")
    assert e2(run(document, chapter=chapter_with(cell_seconds=0.3))).status == "passed"


def test_an_answer_that_draws_at_random_gets_one_scorecard(run):
    document = notebook(IMPORT, "import random\ndef redact(e): return random.random()", CHECK)
    assert run(document).to_json() == run(document).to_json()


def test_a_limit_broken_between_two_looks_falls_on_its_own_cell(run):
    brief = "import time\ntime.sleep(0.011)\nfor name in 'ab': open(name, 'wb').truncate(900_000)"
    scorecard = run(around(brief), chapter=chapter_with(disk_mb=1))
    assert [(problem.cell, problem.kind) for problem in scorecard.problems] == [(2, "disk")]
    assert e2(scorecard).status == "passed"
