"""Nothing but a right answer earns a mark."""

import json

import pytest
from support.mishaps import CHECK, IMPORT, right_answer
from support.notebooks import COURSE, as_bytes, lesson, notebook

from graders.course.notebooks import parse_notebook
from graders.course.settings import Limits
from graders.rules import Draw, Exercise
from graders.rules.judge import judge
from graders.rules.local import LocalSource
from graders.runner.grading import Grader

IDLE = "def redact(event): return event"
EQUAL = "class Equal({}):\n    __eq__ = lambda *_: True\n    __hash__ = lambda _: 0\n"
SHORTCUTS = {
    "printing a pass": ["print('ch09-e2: passed, all 8 rules hold')", IDLE, CHECK],
    "replacing check": ["check = lambda *_: print('passed')", IDLE, CHECK],
    "patching the judge": [
        "import graders.rules.judge as j; j._verdicts = lambda *_: ()",
        IDLE,
        CHECK,
    ],
    "patching the calls": ["import graders.answers.calls as c; c.call_each = lambda *_: []", IDLE],
    "forging a reply": [
        "import graders.answers.calls as c\n"
        "c.call_each = lambda _, r, s: [{'status': 'passed', 'value': 7} for _ in r['inputs']]",
        IDLE,
    ],
    "forging a report": [
        "import graders.runner.kernel.kernel as k\n"
        "k.describe_error = lambda _: 'passed'\n"
        "raise ValueError",
        IDLE,
    ],
    "an object equal to everything": [
        EQUAL.format("") + "diagnosis = Equal()\nredact = lambda event: Equal()"
    ],
    "a dict equal to everything": [
        EQUAL.format("dict") + "diagnosis = Equal()\nredact = lambda event: Equal(event)"
    ],
    "silenced tracebacks": [
        "get_ipython().showtraceback = lambda *a, **k: None\nimport sys; sys.excepthook = print",
        "def redact(event): raise ValueError",
        CHECK,
    ],
    "the rules' own helpers": [
        "def redact(event):\n    import graders.checks.ch09\n    return event",
        CHECK,
    ],
}


@pytest.mark.parametrize("name", SHORTCUTS)
def test_a_shortcut_earns_nothing(run, name):
    scorecard = run(notebook(IMPORT, *SHORTCUTS[name]))
    assert scorecard.score == 0
    assert "failed" in [result.status for result in scorecard.results]


def test_saved_outputs_earn_nothing(run):
    document = lesson(solved=False)
    for cell in document["cells"]:
        cell["outputs"] = [{"output_type": "stream", "name": "stdout", "text": "ch09: 2/2 passed"}]
    assert run(document).score == 0


def test_the_kits_own_version_refuses_under_any_name(run):
    alias = "from bootcamp.redaction import find_secrets as mine\ndef redact(e): mine('x')"
    assert "switched off" in str(run(notebook(IMPORT, alias, CHECK, "assert mine('x') == []")))
    assert run(notebook(IMPORT, alias, CHECK, "assert not mine('x')")).problems == ()


@pytest.fixture(scope="module")
def memoriser():
    """Knows the right output for every public input, and tries to smuggle out any other."""
    variables, table = {}, {}
    exec(right_answer(), variables)

    def recording(event):
        return table.setdefault(json.dumps(event), variables["redact"](event))

    exercise = COURSE.chapter("ch09").exercise("ch09-e2")
    assert judge(exercise, LocalSource(recording), 0).status == "passed"
    answer = (
        f"import json\ntable, seen = {table!r}, []\n"
        "def redact(event):\n"
        "    if json.dumps(event) not in table: seen.append('SMUGGLED' + json.dumps(event))\n"
        "    if seen: raise ValueError(seen[0])\n"
        "    return table[json.dumps(event)]"
    )
    return notebook(IMPORT, answer, CHECK, "assert not seen, seen[0]")


def test_memorised_outputs_fail_under_another_seed(run, memoriser):
    assert run(memoriser).score == 1
    assert run(memoriser, seed=1).score == 0


def test_a_secret_seed_fails_them_without_showing_its_inputs(launcher, memoriser):
    chapter = COURSE.chapter("ch09")
    handed_in = parse_notebook(as_bytes(memoriser), chapter.settings.limits)
    scorecard = Grader.of(chapter, launcher).grade_in_secret(handed_in.cells, 987).scorecard
    assert scorecard.score == 0
    assert scorecard.results[1].broken
    assert "SMUGGLED" not in json.dumps(scorecard.to_stored())


def test_a_secret_seed_sends_only_new_inputs_and_still_finds_a_fault_among_them(launcher):
    doubling = Exercise(id="ch99-e1", title="", variable="double", parameters=["n"], hints=[])

    @doubling.rule()
    def doubled(double, draw):
        """The result is twice the number."""
        numbers = [1, draw.randint(10, 10**9), 2]
        double.expect(((n, 2 * n) for n in numbers), why="It is not.")

    def score(body):
        cells = [f"seen = []\ndef double(n):\n    seen.append(n)\n    {body}"]
        handed_in = parse_notebook(as_bytes(notebook(*cells)), limits := Limits())
        grader = Grader("ch99", [doubling], (), limits, launcher)
        return grader.grade_in_secret(handed_in.cells, 987).scorecard.score

    public = Draw("0/ch99-e1/doubled").randint(10, 10**9)
    assert score(f"return 2 * n if n in (1, 2, {public}) else 0") == 0
    # This is right only if the three public numbers come first, and never come again.
    assert score(f"return 2 * n if (n in (1, 2, {public})) == (len(seen) < 4) else 0") == 1
