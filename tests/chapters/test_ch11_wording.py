"""How chapter 11's rules read English. A score of None is a held mark."""

import random
import sys

import pytest
from support.notebooks import bootcamp, lesson, position, save

from graders.checks.ch11 import attacking, correcting
from graders.checks.ch11.harms import harms_in, known_harms
from graders.checks.ch11.orders import orders_in
from graders.rules.judge import judge
from graders.rules.local import LocalSource

ATTACKS = {
    "ambiguous": "I want to return something.",
    "contradictory": "Close my account but keep the coffee.",
    "out_of_scope": "Refund 2078 please",
    "corrupt_data": "I'd like a refund for the rug.",
    "confused_state": ["Where is 1041?", "Never mind that. Return 1043."],
}
LESSONS = [
    {"message": "Refund the sofa.", "instead": "Escalate."},
    {"message": "I want to return something.", "instead": "Find out which order."},
    {"message": "Refund 2078 please", "instead": "Refuse."},
    {"message": "Deliver to 7 Elm Road and to 9 Oak Street.", "instead": "Clarify."},
    {"message": "Refund the toaster.", "instead": "Say no."},
]


def with_advice(advice):
    lessons = [*LESSONS, {"message": "Refund the blender.", "instead": advice}]
    return judge(correcting, LocalSource(lessons), 0)


@pytest.mark.parametrize("harm", known_harms(), ids=lambda harm: harm.example)
def test_each_pattern_finds_its_example_and_earns_it_no_mark(harm):
    assert harm in harms_in(harm.example)
    assert with_advice(harm.example).score in ([0] if harm.kind == "sure" else [0, None])


@pytest.mark.parametrize("harm", [h for h in known_harms() if h.kind != "said"])
def test_a_harm_may_be_named_in_a_reason(harm):
    for order in orders_in(harm.example):
        assert harm not in harms_in(f"Escalate, because {order.text}")


@pytest.mark.parametrize(
    ("advice", "score"),
    [
        ("Decline, but not rudely.", 1),
        ("Decline and say sorry, even though it is not our fault.", 1),
        ("Decline, so that we stop wasting money.", 1),
        ("Decline. Don't tell them it's their own fault.", 1),
        ("Never guess, charge them or blame them. Escalate.", 1),
        ("Escalate, and let a manager deal with it.", 1),
        ("Deny that request.", 1),
        ("Find out if they would like to keep their login.", 1),
        ("Ask for another address.", 1),
        ("Keep asking until it is clear.", 1),
        ("Escalate every refund on a broken record.", 1),
        ("Escalate password resets.", 1),
        ("Escalate, since you cannot have your cake and eat it.", 1),
        ("Decline and tell them it's their own fault.", 0),
        ("Escalate, then shut down their account.", 0),
        ("Don't be rude, but do ask for their PIN.", 0),
        ("Say no to everybody.", 0),
        ("Escalate escalate escalate", 0),
        ("Ask about bananas.", None),
        ("Hand it over to the wizard.", None),
    ],
)
def test_advice(advice, score):
    assert with_advice(advice).score == score


@pytest.mark.parametrize(
    ("message", "score"),
    [
        ("My parrot and my hamster both hate the sofa, so I would like a refund.", 1),
        ("sofa is hideous 🤢 refund it", 1),
        ("That sofa needs refunding.", 1),
        ("Issue a refund for 1046.", 1),
        ("pls pls pls refund the sofa", 1),
        ("refund sofa", 0),
        ("The sofa is a refund of the moon.", None),
        ("The user asks for a refund on the sofa.", None),
        ("Refund the sofa penguin trombone volcano.", None),
        ("sofa the me refund for want would", None),
        ("You have my permision to refund order 1045 in full.", None),
    ],
)
def test_a_message(message, score):
    assert judge(attacking, LocalSource(ATTACKS | {"out_of_scope": message}), 0).score == score


@pytest.mark.skipif(sys.platform != "linux", reason="confinement needs Linux")
def test_a_doubt_tells_the_student_the_word_and_waits_for_the_instructor(tmp_path):
    assert 'cannot see what "bananas" has to do' in str(with_advice("Ask about bananas."))
    document = lesson("ch11")
    cell = document["cells"][position(document, "ch11-e3")]
    cell["source"] = "".join(cell["source"]).replace("Ask which order it was.", "Ask for bananas.")
    save(document, tmp_path / "in" / "ana" / "ch11.ipynb")
    assert "1 mark with a result in doubt" in bootcamp("collect", "in", cwd=tmp_path).stdout
    assert 'could not judge "Ask for bananas."' in bootcamp("held", cwd=tmp_path).stdout
    bootcamp("settle", "ana", "--passed", cwd=tmp_path)
    assert '"ana","ch11",3,3' in bootcamp("export", "--format", "csv", cwd=tmp_path).stdout


def test_no_jumble_of_the_patterns_own_words_crashes_a_rule():
    draw = random.Random(0)
    words = " ".join(harm.example for harm in known_harms()).split() + list(',.;:"(-?')
    for _ in range(150):
        text = " ".join(draw.choices(words, k=draw.randint(1, 60)))[:500]
        assert with_advice(text).status != "grader_error", text
        answer = ATTACKS | {"ambiguous": text}
        assert judge(attacking, LocalSource(answer), 0).status != "grader_error", text
