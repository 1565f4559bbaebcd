import json
import random

import pytest

from bootcamp.errors import InputError
from bootcamp.evals import Answer, Case, load_cases
from bootcamp.evals.cases import read_cases
from bootcamp.evals.engine import Plan
from bootcamp.evals.expected import constant_answers, meets_expectation
from bootcamp.evals.summary import pass_rate

CASES = [Case("1", "Two, and two?", ("a", "b"), expected=("4",)), Case("2", "Who?")]
FIRST = '{"id": 1, "Input": "Two, and two?", "expected": 4.0, "sources": ["a", "b"]}'
SECOND = '{"id": "2", "question": "Who?", "expected": NaN, "sources": []}'


@pytest.mark.parametrize(
    "text",
    [
        f"{FIRST}\r\n\r\n{SECOND}",
        f"[\n{FIRST},\n{SECOND}\n]",
        'id,question,expected,sources\n1,"Two, and two?",4,a; b\n2,Who?,,',
        "My cases\n\nID;Prompt;Expected Answer;Sources\n1;Two, and two?;4;a|b\n;;;\n2;Who?;;N/A",
        ",id,question,expected,sources\n0,1,\"Two, and two?\",4,\"['a', 'b']\"\n1,2,Who?,,[]",
    ],
)
def test_the_same_cases_however_they_were_saved(tmp_path, text):
    (path := tmp_path / "cases").write_bytes(text.encode("utf-8-sig"))
    assert read_cases(path) == load_cases(path) == CASES


def test_a_blank_expectation_is_not_taken_for_a_refusal(tmp_path):
    (path := tmp_path / "cases.csv").write_text("question,expected\nA?,a\nB?,", encoding="utf-8")
    with pytest.raises(InputError, match="'case-2' has no expected answer"):
        Plan("m:f", read_cases(path))


@pytest.mark.parametrize(
    ("expected", "said", "contains", "exact"),
    [
        ("New York", "new  york.", True, True),
        ("Paris", "It is PARIS, I think", True, False),
        ("no", "I know", False, False),
        ("caf", "café", False, False),
        ("東京", "首都は東京です", True, False),
        ("4", "It is 4.", True, False),
        ("4", "-4, 4.5, 14, .4, 1,4 or 4,000", False, False),
        (".", "", False, False),
        ("1000", "1,000", True, True),
        ("50%", "50 %", True, True),
        ("1,000", "It costs $1000.00.", True, False),
        ("1000", "1\u202f000", True, True),
        ("1000", "1e3", True, True),
        ("5", "5.0", True, True),
        ("0.50", ".5", True, True),
        ("-5", "−5.0", True, True),
        ("1000 km", "about 1,000 km", True, False),
        ("9", "at 9:00", True, False),
        ("5", "a 5-day wait", True, False),
        ("5", "3/5, 5/8, 3 / 5, 5:30, 4:5, 5-7, -$5, 5e3, 2^5, 5½, 1.5.0 or 5.01", False, False),
        ("3/5", "It is 3/5.", True, False),
        ("2134", "02134", False, False),
        ("Python 3.10", "Python 3.1", False, False),
        ("12345678901234567890123456789012", "12345678901234567890123456789013", False, False),
    ],
)
def test_an_expected_text_counts_only_when_whole(expected, said, contains, exact):
    case = Case("a", "?", expected=(expected,))
    verdicts = [meets_expectation(case, Answer(said), way)[0] for way in (False, True)]
    assert verdicts == [contains, exact]


def test_a_number_matches_every_spelling_of_itself_and_no_other_number():
    draw = random.Random(0)
    for _ in range(500):
        number = draw.randrange(-(10 ** draw.randint(1, 9)), 10**9) / draw.choice([1, 1, 10, 100])
        forms = ["{}", "{:,}", "{:.2f}", "{:,.3f}"]
        case = Case("a", "?", expected=draw.choice(forms).format(number))
        for said in (number, number + 1, number * 10, -number):
            answer = Answer(f"I make it {draw.choice(forms).format(said)}, in all.")
            assert meets_expectation(case, answer)[0] == (said == number), (case, answer)


def test_checks_read_the_same_from_json_and_from_a_table(tmp_path):
    checks = {"calls": ["find"], "budget": {"cost": 0.5}}
    cell = json.dumps(checks).replace('"', '""')
    for text in (
        json.dumps({"question": "Q", "checks": checks}),
        f'question,Checks\nQ,"{cell}"',
        "question,checks.calls,checks.budget.cost,checks.says\nQ,['find'],0.5,",
    ):
        (path := tmp_path / "cases").write_text(text, encoding="utf-8")
        assert load_cases(path) == [Case("case-1", "Q", checks=checks)]


def test_a_case_with_both_needs_the_text_and_the_source_however_that_was_typed():
    case = Case("a", "?", ("Atlas.",), expected=("Zu\u0308rich",))
    answers = [Answer("Zürich", ("atlas",)), Answer("Zürich", ("map",)), Answer("Bern", ("atlas",))]
    assert [meets_expectation(case, answer)[0] for answer in answers] == [True, False, False]


def test_the_control_exposes_a_hedge_that_only_exact_matching_stops():
    cases = [Case(str(n), "?", expected=(word,)) for n, word in enumerate(["yes", "no"] * 2)]
    hedge = constant_answers(cases)['say "no or yes"']
    assert all(meets_expectation(case, hedge)[0] for case in cases)
    assert not any(meets_expectation(case, hedge, exact=True)[0] for case in cases)


def test_repeating_the_same_results_does_not_narrow_the_interval():
    assert f"{pass_rate([1] * 3 + [0] * 5)}" == "0.375 (0.137 to 0.694)"
    assert pass_rate([1] * 9 + [0.99]).low <= pass_rate([1] * 10).low < 0.73


def test_the_interval_covers_the_truth_when_trials_of_a_case_go_together():
    draw, covered = random.Random(0), 0
    for _ in range(200):
        chances = [draw.betavariate(0.4, 0.1) for _ in range(12)]
        covered += 0.8 in pass_rate([sum(draw.random() < p for _ in range(8)) / 8 for p in chances])
    assert covered >= 190
