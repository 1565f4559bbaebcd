"""The audit's search for wrong answers that the rules pass, on a chapter that `new` wrote."""

import ast
import re

import pytest
from support.new_chapter import edit
from support.notebooks import bootcamp

from graders.authoring import parallel
from graders.authoring.mutants import Program, mutants_of, needed_for, statements_of


def audited(chapter, *options):
    done = bootcamp("audit", "--seeds", 0, *options, cwd=chapter.folder)
    assert "Traceback" not in done.stderr
    return done.returncode, done.stdout + done.stderr


def without_together(chapter):
    edit(chapter.own_checks / "ch20.py", ", reference=statistics.median", "")


def test_a_new_chapter_has_no_hole_and_its_counts_add_up(chapter):
    code, said = audited(chapter, "ch20-e1", "--survivors")
    counts = re.search(
        r"clean \((\d+) mutants: (\d+) killed, 0 wrong but passed, (\d+) never", said
    )
    made, killed, alike = map(int, counts.groups())
    assert (code, made) == (0, killed + alike)
    assert killed > 100
    assert said.count("  never differs\n") == alike


def test_an_input_that_the_rules_leave_out_is_shown_as_a_hole(chapter):
    edit(chapter.own_checks / "ch20.py", "([-1], -1), ", "")
    assert audited(chapter)[0] == 0
    without_together(chapter)
    code, said = audited(chapter)
    assert code == 1
    assert "+    return abs(" in said
    assert "given     numbers = [-1]\n      got       1.0\n      expected  -1.0" in said


HUNGRY = """
# %% right: would loop, or fill the memory, after one slip
def median(numbers):
    padding, turns = [0], 0
    while turns != 3:
        padding += padding
        turns += 1
    return statistics.median_low(numbers) / 2 + statistics.median_high(numbers) / 2
"""


def test_mutants_that_loop_or_fill_the_memory_do_not_stop_the_audit(chapter):
    path = chapter.specimens / "e1.py"
    path.write_text("import statistics\n" + HUNGRY, encoding="utf-8")
    code, said = audited(chapter, "--survivors")
    assert (code, "clean" in said) == (0, True)
    assert "while True" not in said
    assert "+        padding = padding\n" in said


def test_a_mutant_that_hangs_only_beyond_the_rules_inputs_is_a_hole(chapter, monkeypatch):
    monkeypatch.setattr(parallel, "_MUTANT_CPU_SECONDS", 0.3)
    without_together(chapter)
    slow = "sum(range(10**12 * (len(numbers) > 29 and False)))\n    ordered = sorted(numbers)"
    edit(chapter.lesson, "ordered = sorted(numbers)", slow)
    (audit,) = parallel.audit_mutants([chapter])
    stuck = [fate for fate in audit.fates if "ran out of time or memory" in fate.evidence]
    assert any("+    sum(range(10 ** 12 * (len(numbers) > 29)))" in fate.change for fate in stuck)
    assert audit.count("never differs")


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("middle.set_contract", "", "declares no inputs, so nothing was mutated"),
        ("size + 1", "size", "the solution fails on an input that the contract allows"),
        ("size + 1", "seize", "could not be made: NameError"),
        ("(numbers)", "(numbers, equal=lambda *_: False)", "does not accept the solution"),
        ("(numbers)", "(numbers, equal=lambda *_: True)", "takes every wrong specimen for right"),
    ],
)
def test_a_fault_in_a_contract_is_named(chapter, old, new, said):
    without_together(chapter)
    edit(chapter.own_checks / "ch20.py", old, new)
    code, printed = audited(chapter, "--mutants", 1)
    assert code
    assert said in printed


@pytest.mark.parametrize(
    ("right", "slipped"),
    [
        ("return a < b", "return a <= b"),
        ("return a is None", "return not a"),
        ("return 1 if a else 2", "return 1 if a is not None else 2"),
        ("return a and b", "return b"),
        ("return a[:b]", "return a[:b + 1]"),
        ("return a[0]", "return a[-1]"),
        ("return a / b", "return round(a / b, 2)"),
        ("return sorted(a, key=b)", "return sorted(list(a)[::-1], key=b)"),
        ("return a == 'x' or b in a", "return a == 'x' or (b in a and a == 'x')"),
        ("a += b", "a = b"),
        ("a.setdefault(1, b)", "a[1] = b"),
        ("for c in a:\n  b(c)", "for c in list(a)[:1]:\n  b(c)"),
        ("for c in a:\n  if c: b(c)", "for c in a:\n  if c: b(c); break"),
        (
            "for c in a:\n  if c: return c\n return b",
            "for c in a:\n  if c: return c\n  return b\n return b",
        ),
    ],
)
def test_each_ordinary_slip_is_made(right, slipped):
    program, expected = (statements_of(f"def f(a, b):\n {body}") for body in (right, slipped))
    made = [mutant.rewritten for mutant in mutants_of([Program("f", tuple(program))])]
    assert expected[0] in [ast.unparse(ast.parse(text)) for text in made]
    assert len(made) == len(set(made))


def test_only_what_an_answer_depends_on_is_kept():
    source = (
        "import re\nslow = wait()\nTABLE = {}\nTABLE['a'] = 1\ndef helper(): return 1\n"
        "def helper(): return TABLE\ndef answer(slow): return helper() + slow"
    )
    kept = "\n".join(needed_for("answer", statements_of(source)))
    assert ("wait" in kept, "return 1" in kept, "TABLE['a']" in kept) == (False, False, True)
