"""A right answer keeps its mark, or the scorecard names the cause. It is never a silent 0."""

import os
import sys
from contextlib import closing

import pytest
from support.mishaps import CHECK, IMPORT, WINDOWS, right_answer
from support.notebooks import (
    as_bytes,
    bootcamp,
    chapter_with,
    code,
    lesson,
    notebook,
    position,
    save,
    statuses,
)

from graders.course.notebooks import parse_notebook
from graders.runner.launchers import CannotStart
from graders.runner.proof import prove_runner
from graders.runner.worker import Worker

CRASH = "import os; os._exit(1)"
SLOW = "import time\nuntil = time.process_time() + 12\nwhile time.process_time() < until: pass"
WRONG = "def redact(event): return event"
BRIEF = 1 if WINDOWS else 0.05  # a kernel that is not forked must import the kit within a cell
QUICK = chapter_with(cell_seconds=BRIEF, notebook_seconds=6 * BRIEF)


def e2(scorecard):
    return scorecard.results[1]


def starter_with(*sources, above="ch09-e2"):
    document = lesson(solved=False)
    at = position(document, above)
    document["cells"][at:at] = map(code, sources)
    return document


@pytest.fixture(scope="module")
def collect():
    if sys.platform != "linux":
        pytest.skip("confinement needs Linux")
    with closing(Worker(confined=True)) as worker:
        yield (
            lambda document, name="ch09": (
                worker.grade(chapter_with(name), as_bytes(document), 5).scorecard
            )
        )


def test_a_check_of_the_untouched_stub_does_not_undo_the_students_own(run, collect):
    document = starter_with(right_answer().replace("redact", "mine"), 'check("ch09-e2", mine)')
    assert e2(run(document)).status == e2(collect(document)).status == "passed"


@pytest.mark.parametrize(("answer", "status"), [(right_answer(), "passed"), (WRONG, "failed")])
def test_an_answer_above_the_stub_counts(run, collect, answer, status):
    document = starter_with(answer)
    assert e2(run(document)).status == e2(collect(document)).status == status


@pytest.mark.parametrize("bad", [[CRASH] * 6, [CRASH] * 30, [SLOW] * 12], ids=len)
def test_many_bad_cells_above_the_answers_cost_nothing(run, bad):
    document = lesson()
    document["cells"][3:3] = map(code, bad)
    scorecard = run(document, chapter=QUICK if SLOW in bad else None)
    assert set(statuses(scorecard).values()) == {"passed"}, scorecard
    assert scorecard.problems[-1].kind == "not_run"


@pytest.mark.parametrize("needed", [f"def crash():\n    {CRASH}\nn = crash()", "n = 1 / 0"])
@pytest.mark.parametrize("times", [1, 7])
def test_an_answer_that_neither_run_gets_through_is_in_doubt(run, needed, times):
    above = [*[CRASH] * 7, *[needed] * times]
    scorecard = run(notebook(IMPORT, *above, "redact = [n][0]", CHECK))
    assert e2(scorecard).status == "failed"
    assert "restarted" in e2(scorecard).doubt
    assert times > 1 or scorecard.results[0].status == "not_attempted"


def test_many_crashes_below_an_unchecked_answer_cost_nothing(run, collect):
    document = notebook(right_answer(), *[CRASH] * 7)
    assert e2(run(document)).score == e2(collect(document)).score == 1


@pytest.mark.parametrize(
    "cells",
    [[*[CRASH] * 7, WRONG], [*[f"{CRASH}; redact = None"] * 14, right_answer()]],
    ids=["wrong by itself", "never reached"],
)
def test_an_answer_that_a_notebook_never_reached_and_does_not_pass_is_in_doubt(collect, cells):
    result = e2(collect(notebook(IMPORT, *cells, CHECK)))
    assert result.score is None
    assert "restarted more than" in result.doubt


def test_what_was_judged_before_a_notebook_gave_out_is_not_in_doubt(run):
    scorecard = run(notebook(IMPORT, WRONG, CHECK, *[CRASH] * 8))
    assert (e2(scorecard).status, scorecard.score) == ("failed", 0)


def test_a_stray_colab_import_costs_no_answer_that_needs_the_rest_of_its_cell(run, collect):
    document = lesson("ch10")
    imports = next(c for c in document["cells"] if "import comb" in "".join(c["source"]))
    imports["source"].insert(0, "from google.colab import drive\n")
    for scorecard in run(document, chapter=chapter_with("ch10")), collect(document, "ch10"):
        assert set(statuses(scorecard).values()) == {"passed"}
        assert "google" in scorecard.problems[0].message


def test_code_that_an_error_keeps_from_running_spoils_nothing(run):
    assert e2(run(notebook(IMPORT, f"{right_answer()}\nassert False\n{WRONG}", CHECK))).score == 1


def test_a_log_file_outside_the_folder_costs_nothing_or_holds_the_mark(run, collect, tmp_path):
    opening = f"log = open({str(tmp_path / 'log.txt')!r}, 'a')\n{right_answer()}"
    unused = notebook(IMPORT, opening, CHECK)
    assert e2(run(unused)).score == e2(collect(unused)).score == 1
    logging = "quiet = redact\ndef redact(event):\n    print(file=log)\n    return quiet(event)"
    used = notebook(IMPORT, opening, logging, CHECK)
    assert (e2(run(used)).score, e2(collect(used)).score) == (1, None)


def test_two_chapters_in_one_notebook_both_earn_their_marks(collect):
    both = lesson("ch09")
    both["cells"] += lesson("ch10")["cells"]
    assert parse_notebook(as_bytes(both), QUICK.settings.limits).chapters() == ["ch09", "ch10"]
    for name in ("ch09", "ch10"):
        assert set(statuses(collect(both, name)).values()) == {"passed"}


@pytest.mark.parametrize("keeps_its_id", [True, False])
def test_an_answer_in_a_markdown_cell_is_named(run, keeps_its_id):
    document = lesson()
    cell = document["cells"][at := position(document, "ch09-e2")]
    cell |= {"cell_type": "markdown", "id": cell["id"] if keeps_its_id else "new"}
    assert f"Cell {at + 1} is a Markdown cell" in e2(run(document)).broken[0].why


@pytest.mark.parametrize(
    "cell",
    [
        "from mine import redact",
        "from mine import *",
        "%run mine.py",
        'import mine\ncheck("ch09-e2", mine.redact)',
    ],
)
def test_an_answer_loaded_from_another_file_is_named(run, cell):
    why = e2(run(starter_with(cell))).broken[0].why
    assert "mine" in why
    assert "Keep all of your code in" in why


def test_an_answer_that_only_lies_beside_the_notebook_is_named(tmp_path):
    (tmp_path / "mine.py").write_text(right_answer(), encoding="utf-8")
    path = save(lesson(solved=False), tmp_path / "n.ipynb")
    assert "`redact` is defined in mine.py" in bootcamp("check", "9", "--notebook", path).stdout


def changed_library(tmp_path, monkeypatch, patch):
    """Every Python that starts from now on runs the patch first."""
    (tmp_path / "sitecustomize.py").write_text(patch, encoding="utf-8")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)


def test_the_runner_proves_itself():
    assert prove_runner() is None


def test_a_runner_that_cannot_run_anything_stops_the_command(tmp_path, monkeypatch):
    patch = "import sys, zlib\nif 'runner.kernel' in str(sys.orig_argv): del zlib.crc32"
    changed_library(tmp_path, monkeypatch, patch)
    with pytest.raises(CannotStart, match=r"does not work here.*crc32"):
        prove_runner()
    with closing(Worker(confined=False)) as worker, pytest.raises(CannotStart):
        worker.grade(chapter_with(), as_bytes(lesson()), 1)
    done = bootcamp("check", "9", "--notebook", save(lesson(), tmp_path / "n.ipynb"))
    assert (done.returncode, done.stdout) == (2, "")


@pytest.mark.parametrize("gone", ["InteractiveShell.instance", "InteractiveShell.run_line_magic"])
def test_a_change_in_ipython_is_our_fault_and_only_where_it_is_needed(tmp_path, monkeypatch, gone):
    patch = f"from IPython.core.interactiveshell import InteractiveShell\n{gone} = None"
    changed_library(tmp_path, monkeypatch, patch)
    magic = notebook(IMPORT, "%time x = 1", right_answer(), CHECK)
    with closing(Worker(confined=False)) as worker:
        assert worker.grade(chapter_with(), as_bytes(magic), 1).scorecard.grader_failed
        assert worker.grade(chapter_with(), as_bytes(lesson()), 1).scorecard.passed


def test_a_change_in_the_graders_own_libraries_is_our_fault(monkeypatch):
    slow = notebook(IMPORT, "import time; time.sleep(0.1)", right_answer(), CHECK)
    with closing(Worker(confined=False)) as worker:
        assert worker.grade(chapter_with(), as_bytes(lesson()), 1).scorecard.passed
        with monkeypatch.context() as patch:
            patch.delattr("psutil.Process.status")
            scorecard = worker.grade(chapter_with(), as_bytes(slow), 1).scorecard
    assert scorecard.grader_failed
    assert scorecard.score is None


JUPYTER_HABITS = {
    "an earlier result": ["6 * 7", "assert _ == 42 and Out[2] == 42"],
    "captured printing": [
        "import io, sys\nsys.stdout = kept = io.StringIO()\nprint(1)\nassert kept.getvalue()"
    ],
    "magics without a percent sign": ["pwd", "ls", "cd ."],
    "an indented cell": ["    x = 1\n    y = x", "assert y == 1"],
    "pasted prompts": [">>> x = 1\n>>> y = x", "assert y == 1"],
    "a module written by a cell": ["%%writefile tool.py\nN = 3", "import tool\nassert tool.N"],
    "a timed definition": ["%%time\ndef f(): return 2", "assert f() == 2"],
    "a shell command's output": ["said = !echo hi", "assert said[0].strip() == 'hi'"],
    "display": ["display(1)\nfrom IPython.display import HTML, display\ndisplay(HTML('a'))"],
    "a task": ["import asyncio\ntask = asyncio.create_task(asyncio.sleep(0))", "await task"],
    "future annotations": ["from __future__ import annotations", "def f(x: Later): pass"],
    "a function's source": [
        "import inspect\ndef f(): pass\nassert 'def f' in inspect.getsource(f)"
    ],
    "pickling": ["import pickle\nclass A: pass\npickle.loads(pickle.dumps(A()))"],
    "a decorator, and lines joined": [
        "import functools\n@functools.cache\ndef é(): pass\né(); é()"
    ],
    "more code than is analysed": ["x = [" + "1," * 150_000 + "]"],
    "code too deep to analyse": ["x = " + "+".join("1" * 600)],
}


@pytest.mark.parametrize("name", JUPYTER_HABITS)
def test_what_works_in_jupyter_works_here(run, name):
    scorecard = run(notebook(IMPORT, *JUPYTER_HABITS[name], right_answer(), CHECK))
    assert (scorecard.problems, e2(scorecard).status) == ((), "passed")


@pytest.mark.parametrize("cell", ["%%capture\n1 / 0", "%time 1 / 0", "%%time\nx = 1\n1 / 0"])
def test_an_error_inside_a_magic_is_heard(run, cell):
    [problem] = run(notebook(IMPORT, cell, right_answer(), CHECK)).problems
    assert "ZeroDivisionError" in problem.message
