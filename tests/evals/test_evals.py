import json
import subprocess
import sys

import pytest

from bootcamp.errors import InputError
from bootcamp.evals import Answer, Case, cites_or_refuses, load_cases, run_evals

ANSWERABLE, UNANSWERABLE = CASES = [Case("a", "When?", ("x", "y")), Case("b", "Who?")]
REFUSAL = Answer("No.", refused=True)


@pytest.mark.parametrize(
    ("case", "answer", "verdict"),
    [
        (ANSWERABLE, Answer("Now.", ("z", "y")), (True, "cited y")),
        (ANSWERABLE, Answer("Now.", ("z",)), (False, "cited z, not x or y")),
        (ANSWERABLE, Answer("Now."), (False, "cited nothing, not x or y")),
        (ANSWERABLE, Answer("", ("x",), True), (False, "refused, but should have cited x or y")),
        (UNANSWERABLE, REFUSAL, (True, "refused, as it should")),
        (UNANSWERABLE, Answer("Me."), (False, "answered, but should have refused")),
    ],
)
def test_the_pass_condition_gives_its_reason(case, answer, verdict):
    assert cites_or_refuses(case, answer) == verdict


def test_any_callable_is_an_agent_and_the_condition_can_be_replaced():
    report = run_evals(str.upper, CASES, lambda case, answer: (answer.text == "WHO?", "compared"))
    assert [outcome.passed for outcome in report] == [False, True]
    assert report.to_frame()["answer"].tolist() == ["WHEN?", "WHO?"]


@pytest.mark.parametrize(
    ("fault", "reason"), [(lambda: 1 / 0, "ZeroDivisionError"), (lambda: None, "NoneType")]
)
def test_a_faulty_agent_fails_only_that_case(fault, reason):
    report = run_evals(lambda question: fault() if question == "When?" else REFUSAL, CASES)
    assert reason in report["a"].reason
    assert (report.passed, len(report["a"].trace)) == (1, 0)


def test_a_comparison_pairs_cases_in_any_order():
    before = run_evals(lambda _: REFUSAL, CASES)
    comparison = before.compare(run_evals(lambda _: Answer("Now.", ("x",)), CASES[::-1]))
    assert (comparison.fixed, comparison.broken) == (["a"], ["b"])
    assert str(comparison).endswith("From 1/2 to 1/2: 1 fixed, 1 broken")
    with pytest.raises(InputError, match="These differ: b"):
        before.compare(run_evals(lambda _: REFUSAL, CASES[:1]))


def test_an_agents_text_stays_text():
    report = run_evals(lambda _: Answer("", ("<script>\x1b[2J",)), CASES)
    for shown in (report, report.compare(report)):
        assert "&lt;script&gt;" in shown._repr_html_()
        assert "\\x1b[2J" in str(shown)


def test_cases_load_from_a_file_saved_on_windows(tmp_path):
    line = '{"id": "é", "question": "When?", "sources": ["x"]}'
    (path := tmp_path / "cases.jsonl").write_bytes(f"{line}\r\n\r\n".encode("utf-8-sig"))
    assert load_cases(path) == [Case("é", "When?", ("x",))]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "holds no cases"),
        (b"\n{", "line 2 is not JSON"),
        (b'{"id": "a", "question": "?", "sources": [{}]}', "line 1: the sources must be text"),
        (b'{"id": "a", "question": "?"}', "'a' has no sources"),
        (b'{"id": "a", "question": "?", "sources": []}\n' * 2, "'a' more than once"),
        (b"\xff\xfe{", "not UTF-8"),
    ],
)
def test_a_bad_file_of_cases_names_its_fault(tmp_path, content, message):
    (path := tmp_path / "cases.jsonl").write_bytes(content)
    with pytest.raises(InputError, match=message):
        load_cases(path)


def evaluate(*options):
    command = [sys.executable, "-m", "bootcamp", "eval", *options]
    return subprocess.run(command, capture_output=True, encoding="utf-8")


def test_the_command_runs_the_plain_fake_and_gates_on_its_rate():
    ran = evaluate("--fail-under", "0.5")
    assert (ran.returncode, ran.stdout.splitlines()[-1]) == (1, "3/8 passed")


def test_the_command_prints_json_and_passes_at_exactly_the_rate():
    ran = evaluate("--fake", "reading", "--json", "--fail-under", "1")
    report = json.loads(ran.stdout)
    assert (ran.returncode, report["passed"], len(report["cases"])) == (0, 8, 8)


def test_the_command_refuses_a_percentage():
    ran = evaluate("--fail-under", "80")
    assert (ran.returncode, ran.stdout) == (2, "")
    assert "from 0 to 1" in ran.stderr
