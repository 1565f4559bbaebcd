"""The rules' machinery, on an exercise that has nothing to do with agents."""

import statistics

from graders.rules import Exercise, RuleBroken, Unsure
from graders.rules.judge import judge
from graders.rules.local import LocalSource
from graders.scorecard.records import Scorecard

middle = Exercise(
    id="ch99-e1",
    title="Median",
    variable="median",
    parameters=["numbers"],
    forbids=[statistics.median],
    hints=[],
)


@middle.rule()
def odd(median, draw):
    """The middle of an odd count."""
    median.expect([([9, 1, 5, 7, 3], 5), ([3, 1, 2], 2)], why="Half are above.", hint="Sorted?")


@middle.rule(needs=odd)
def even(median, draw):
    """The mean of the middle two."""
    for call in median.over([[1, 2]]):
        call.got.real  # noqa: B018 (a careless rule)


def judged(answer):
    return judge(middle, LocalSource(answer), 0)


def test_a_failure_shows_the_smallest_input_and_holds_back_what_needs_it():
    assert str(judged(lambda numbers: numbers[0])) == (
        "ch99-e1: 0 of 2 rules hold, 1 not tried yet\n\n"
        "FAILED odd: The middle of an odd count.\n"
        "  given     [3, 1, 2]\n"
        "  got       3\n"
        "  expected  2\n"
        "  Half are above.\n"
        "  Hint: Sorted?"
    )


def test_a_forbidden_function_refuses_only_during_the_calls():
    assert "switched off" in str(judged(statistics.median))
    assert statistics.median([1, 2, 3]) == 2


def test_a_rule_that_crashes_gives_no_score():
    result = judged(lambda numbers: sorted(numbers)[len(numbers) // 2] if len(numbers) > 2 else "")
    assert (result.status, result.score) == ("grader_error", None)
    assert Scorecard("ch99", (result,)).to_json()["score"] is None


def test_stop_names_the_input():
    def stuck(numbers):
        if len(numbers) == 3:
            raise KeyboardInterrupt

    [verdict] = judged(stuck).broken
    assert verdict.evidence == (("given", "[3, 1, 2]"),)
    assert "You stopped" in verdict.why


def test_an_answers_text_stays_text_in_html():
    html = judged(lambda numbers: "<script>alert(1)</script>")._repr_html_()
    assert "<script>" not in html
    assert "&lt;script&gt;" in html


def test_a_scorecard_is_stored_whole():
    scorecard = Scorecard("ch99", (judged(lambda numbers: 0),))
    assert Scorecard.from_stored(scorecard.to_stored()) == scorecard


def test_a_rule_that_is_unsure_holds_the_mark_unless_another_breaks():
    motto = Exercise(id="ch99-e2", title="Motto", variable="motto", hints=[])

    @motto.rule()
    def kind(text, draw):
        """It is kind."""
        if "?" in text:
            raise Unsure(got=text, why="This may be sarcasm.")

    @motto.rule(needs=kind)
    def short(text, draw):
        """It is short."""
        if len(text) > 10:
            raise RuleBroken(why="It is long.")

    sure, unsure, long = (judge(motto, LocalSource(t), 0) for t in ("Hi", "Oh?", "Oh, do you?"))
    assert (sure.score, unsure.score, long.score) == (1, None, 0)
    assert unsure.doubt == 'The rule `kind` could not judge "Oh?" (This may be sarcasm.)'
    assert "to be reviewed" in str(unsure)
