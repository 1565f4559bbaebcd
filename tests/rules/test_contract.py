"""The rule that a contract adds, on an exercise that has nothing to do with agents."""

from graders.rules import Contract, Exercise, RuleBroken
from graders.rules.judge import judge
from graders.rules.local import LocalSource
from graders.runner.transcripts import Transcripts


def numbers(draw, size):
    return draw.choices(range(-3, 9), k=size + 1)


def largest_with(**options):
    exercise = Exercise(
        id="ch99-e1", title="", variable="largest", parameters=["numbers"], hints=[]
    )

    @exercise.rule()
    def plain(largest, draw):
        """The largest comes back."""
        largest.expect([([1, top := draw.randint(9, 10**6), 2], top)], why="It is not.")

    exercise.set_contract(Contract(numbers, **options))
    return exercise


def judged(answer, seed=0, **options):
    return judge(largest_with(**options), LocalSource(answer), seed)


def starts_from_zero(numbers):
    return max(0, *numbers)


def test_a_slip_that_no_rule_tries_fails_on_a_small_input_that_no_seed_changes():
    results = [judged(starts_from_zero, seed, reference=max) for seed in range(3)]
    (verdict,) = results[0].broken
    (_, given), got, (_, expected) = verdict.evidence
    assert (verdict.rule, given, got) == ("together", f"[{expected}]", ("got", "0"))
    assert results[0] == results[1] == results[2]
    assert judged(max, reference=max).status == "passed"


def test_a_contract_that_cannot_tell_a_right_result_adds_no_rule():
    assert [verdict.rule for verdict in judged(starts_from_zero).verdicts] == ["plain"]


def test_a_long_input_defeats_an_answer_that_looks_only_so_far():
    assert judged(lambda numbers: max(numbers[:20]), reference=max, count=2000).status == "failed"


def test_a_requirement_gives_its_own_reason():
    def in_the_list(given, got):
        if got not in given:
            raise RuleBroken(got=got, why="That is not in the list.")

    (verdict,) = judged(starts_from_zero, require=in_the_list).broken
    assert (verdict.why, verdict.evidence[0][0]) == ("That is not in the list.", "given")


def test_changing_the_input_is_wrong_only_where_the_contract_says_so():
    def sorts_it(numbers):
        numbers.sort()
        return numbers[-1]

    assert judged(sorts_it, reference=max).status == "passed"
    assert "changed the input" in str(judged(sorts_it, reference=max, keeps_input=True))


def test_an_error_that_is_a_result_must_come_when_the_references_does():
    def positive(numbers):
        assert max(numbers) > 0
        return max(numbers)

    options = {"reference": positive, "may_raise": ["AssertionError"]}
    assert judged(positive, **options).status == "passed"
    assert "expected  (AssertionError)" in str(judged(max, **options))


def test_the_sample_is_not_sent_again_under_a_second_seed():
    calls = []
    source = LocalSource(lambda numbers: calls.append(numbers) or max(numbers))
    result = Transcripts().judge(largest_with(reference=max), source, 7, again=True)
    assert (result.status, len(calls)) == ("passed", 1)
