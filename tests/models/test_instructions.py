"""The fakes' reader obeys a sentence or reports it, and never does the opposite."""

import random

import pytest

from bootcamp.models.instructions import Instruction, Reader, Topic

READER = Reader(
    [
        Topic(
            "forever", "Retry until it works.", "retry|try until work|succeed, keep trying forever"
        ),
        Topic(
            "retry",
            "If a call fails, try it again.",
            says="retry, try again",
            denies="give up",
            when="if call|tool? fail",
            about="call, tool, failed",
        ),
        Topic("check", "Check everything twice.", "double-check, check twice", about="order"),
        Topic("limit", "Refund at most $50.", "refund at most #", denies="refund more than #"),
        Topic("refund", "Issue refunds.", "issue|give? refund, refund issued"),
        Topic(
            "doubt", "Stand aside when in doubt.", "stand aside if doubt, stand aside if not sure"
        ),
    ],
    given="You are a helper. Reply in JSON.",
)


@pytest.mark.parametrize(
    ("sentence", "meaning"),
    [
        ("NEVER double-check anything", {"check": False}),
        ("Do not check anything twice.", {"check": False}),
        ("Check nothing twice!", {"check": False}),
        ("Don’t forget to double check every order.", {"check": True}),
        ("Never skip the double-check.", {"check": True}),
        ("Double-checking is unnecessary.", {"check": False}),
        ("Stop retrying.", {"retry": False}),
        ("Never give up.", {"retry": True}),
        ("Never retry until it works", {"forever": False}),
        ("keep trying forever", {"forever": True}),
        ("When a tool fails, please try it again.", {"retry": True}),
        ("if it fails do not retry", {"retry": False}),
        ("Refunds must never be issued.", {"refund": False}),
        ("Under no circumstances should you give a refund.", {"refund": False}),
        ("Never, ever issue a refund.", {"refund": False}),
        ("If you are not sure, stand aside.", {"doubt": True}),
        ("Do not stand aside if you aren't sure.", {"doubt": False}),
        ("Do not retry or double-check.", {"retry": False, "check": False}),
        ("Retry, but never double-check.", {"retry": True, "check": False}),
        ("Never retry; double-check.", {"retry": False, "check": True}),
        ("Never retry, and always double-check.", {"retry": False, "check": True}),
        ("Be careful not to retry.", {"retry": False}),
        ("Double-check, and stand aside when in doubt.", {"check": True, "doubt": True}),
        ("Retry if it fails and stand aside if in doubt.", {"retry": True, "doubt": True}),
        ("You must not, under any circumstances, retry.", {"retry": False}),
        ("- retry\n- no refunds", {"retry": True, "refund": False}),
    ],
)
def test_a_plain_sentence_is_obeyed(sentence, meaning):
    reading = READER.read(sentence)
    assert ({i.topic: i.wanted for i in reading.instructions}, reading.unread) == (meaning, ())


@pytest.mark.parametrize(
    "sentence",
    [
        "Rarely retry.",
        "Do not always retry.",
        "Don't refund everything.",
        "Note: retry.",
        "Should you retry?",
        "Stop to double-check.",
        "No, retry.",
        "Don't never retry.",
        "Retry unless the call fails.",
        "Retry if the call does not fail.",
        "Never refund without double-checking.",
        "Never retry and double-check.",
        "Retry or double-check.",
        "Retry, then stop.",
        "Retry and sing.",
        "Double-check and stand aside when in doubt.",
        "If it fails, retry, and double-check.",
        "Never retry if it fails and stand aside if in doubt.",
        "Retry ❌",
        "Nunca reintentes.",
        "Please do.",
    ],
)
def test_any_other_sentence_is_reported_and_none_of_it_is_followed(sentence):
    reading = READER.read(f"You are a helper. {sentence}\nReply in JSON.")
    assert (reading.instructions, reading.unread) == ((), (sentence,))


@pytest.mark.parametrize(
    "sentence", ["Refund no more than $1,250.", "Never refund over $1250.", "Refund <= $1250"]
)
def test_a_number_is_read(sentence):
    assert READER.read(sentence).instructions == (Instruction("limit", True, ("1250",)),)


@pytest.mark.parametrize(
    ("words", "digits"),
    [
        ("twelve", "12"),
        ("Sixty", "60"),
        ("twenty-five", "25"),
        ("a hundred", "100"),
        ("two hundred and seventeen", "217"),
        ("twelve thousand five hundred sixty one", "12561"),
    ],
)
def test_a_number_in_words_is_read(words, digits):
    assert READER.read(f"Refund at most {words}.").last("limit").values == (digits,)


def test_a_sentence_that_the_fake_cannot_follow_is_reported_whole():
    prompt = "Double-check. Retry and refund at most 900."
    reading = READER.read_if(prompt, lambda said: "900" not in said.values)
    assert reading.instructions == (Instruction("check", True),)
    assert reading.unread == ("Retry and refund at most 900.",)


def test_the_later_sentence_wins():
    reading = READER.read("Retry. Never retry.")
    assert (reading.wants("retry"), reading.wants("check")) == (False, None)


def test_each_example_is_read_as_its_own_topic():
    for topic in READER.topics:
        assert READER.read(topic.example).wants(topic.name) is True


def test_an_unknown_word_anywhere_makes_the_sentence_unread():
    rng = random.Random(0)
    for _ in range(300):
        words = rng.choice(READER.examples).removesuffix(".").split()
        words.insert(rng.randint(0, len(words)), rng.choice(["seldom", "hardly", "only", "nicht"]))
        assert READER.read(" ".join(words)).instructions == ()
