"""Controls, rebalancing and the study log, on exams other than the chapter's."""

from random import Random

import pytest

from bootcamp.errors import InputError
from bootcamp.evals.cases import load_cases
from bootcamp.evals.evals import Answer, Case, cites_or_refuses
from bootcamp.exams import StudyLog, WeakExam, census, constant_controls, rebalance, shortfall

CLAIM = "The new prompt scores higher."
GAINS = [0.1, 0.2, 0.1, 0.2, 0.15]


def studied(gains, log=None):
    log = log or StudyLog()
    log.hypothesis(CLAIM, range(len(gains)))
    for seed, gain in enumerate(gains):
        log.run(CLAIM, seed, baseline=0.5, candidate=0.5 + gain)
    return log


def test_controls_work_on_the_golden_set_with_its_own_pass_condition():
    cases = load_cases()
    everything = tuple(source for case in cases for source in case.sources)
    answers = {"refuse": Answer("", refused=True), "cite everything": Answer("", everything)}
    controls = constant_controls(cases, answers, lambda c, a: cites_or_refuses(c, a)[0])
    assert controls.scores == {"refuse": 3 / 8, "cite everything": 5 / 8}
    assert controls.lead([True] * 8).gain.value == 3 / 8
    controls.guard(at_most=5 / 8)
    with pytest.raises(WeakExam, match=r"'cite everything' scores 0\.625"):
        controls.guard(at_most=0.5)


@pytest.mark.parametrize("seed", range(5))
def test_no_constant_beats_chance_on_a_rebalanced_exam(seed):
    rng = Random(seed)
    bank = [{"n": n, "kind": rng.choice("xyz"), "label": rng.choice("aaaabc")} for n in range(300)]
    fields = {"trait": "kind", "expected": "label"}
    kept = rebalance(bank, 3, **fields)
    assert list(census(kept, **fields).values()) == [3] * 9
    assert constant_controls(kept, list("abc"), lambda c, a: c["label"] == a).floor == 1 / 3
    assert rebalance(kept + bank[::-1], 3, **fields) == kept


def test_a_thin_bank_says_what_to_write():
    cases = [Case("a", "?"), Case("b", "?"), Case("c", "?", ("doc",))]
    assert shortfall(cases, 2, trait=None, expected="sources") == {("the exam", ("doc",)): 1}
    with pytest.raises(InputError, match="1 for x expecting no; 1 for y expecting yes"):
        rebalance([{"trait": "x", "expected": "yes"}, {"trait": "y", "expected": "no"}], 1)


@pytest.mark.parametrize(
    ("gains", "status", "reason"),
    [
        (GAINS, "supported", "+0.150 (+0.088 to +0.212)"),
        (GAINS[:4], "refused", "needs 5 seeds"),
        ([0.3, -0.1, 0.1, 0, 0.1], "not supported", "zero is not ruled out"),
        ([-gain for gain in GAINS], "not supported", "worse"),
        ([0.1] * 5, "refused", "same scores"),
    ],
)
def test_what_runs_amount_to(gains, status, reason):
    finding = studied(gains).finding(CLAIM)
    assert (finding.status, bool(finding)) == (status, status == "supported")
    assert reason in finding.reason


def test_a_log_on_disk_remembers_that_a_run_came_first(tmp_path):
    path = tmp_path / "new" / "studies.jsonl"
    StudyLog(path).run(CLAIM, 3, baseline=0.5, candidate=0.9)
    assert "No hypothesis" in StudyLog(path).finding(CLAIM).reason
    assert "[3] were run before" in studied(GAINS, StudyLog(path)).finding(CLAIM).reason


def test_running_a_study_again_or_on_more_seeds_changes_nothing():
    log = studied([0.3, -0.1, 0.1, 0, 0.1])
    first = log.finding(CLAIM)
    studied(GAINS, log).run(CLAIM, 99, baseline=0, candidate=1)
    assert log.finding(CLAIM) == first
    with pytest.raises(InputError, match="already planned"):
        log.hypothesis(CLAIM, range(6))


@pytest.mark.parametrize(
    "line",
    [
        b'{"kind": "run", "cla',
        b"[]",
        b"\xff",
        b'{"kind": "run", "claim": "c"}',
        b'{"kind": "hypothesis", "claim": "c", "seeds": [[1]]}',
    ],
)
def test_a_damaged_log_names_the_line(tmp_path, line):
    (path := tmp_path / "studies.jsonl").write_bytes(b"\n" + line)
    with pytest.raises(InputError, match="line 2"):
        StudyLog(path).finding(CLAIM)


def test_a_log_saved_by_an_editor_can_still_be_added_to(tmp_path):
    StudyLog(path := tmp_path / "studies.jsonl").hypothesis(CLAIM, range(5))
    path.write_text(path.read_text("utf-8").rstrip(), encoding="utf-8-sig")
    assert studied(GAINS, StudyLog(path)).finding(CLAIM).status == "supported"


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: constant_controls([], ["a"], max), "one or more cases"),
        (lambda: constant_controls([1], "wait", max), "list or dict"),
        (lambda: constant_controls([1], ["a"], lambda c, a: (False, "why")), "not a finite"),
        (lambda: census([{"trait": "x"}]), "has no 'expected'"),
        (lambda: census([{"trait": "x", "expected": ["a"]}]), "Use a label"),
        (lambda: rebalance([{"trait": "x", "expected": "a"}], 0), "1 or more"),
        (lambda: StudyLog().hypothesis(CLAIM, [0.5]), "whole number"),
        (lambda: StudyLog().hypothesis(CLAIM, 5), "range"),
        (lambda: StudyLog().run(CLAIM, 0, baseline=float("nan"), candidate=1), "not a finite"),
    ],
)
def test_bad_input_names_its_cause(call, cause):
    with pytest.raises(InputError, match=cause):
        call()
