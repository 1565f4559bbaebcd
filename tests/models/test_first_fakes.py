"""The fakes of chapters 7 to 13 obey a sentence or report it, and never do the opposite."""

from dataclasses import replace
from statistics import fmean

import pytest

from bootcamp.agents import Budget
from bootcamp.judges.judge import Judge
from bootcamp.judges.salt import salt_test
from bootcamp.models.asking import read_object, task_messages
from bootcamp.worlds import channels, oncall, research, tryout
from bootcamp.worlds.channels import DOCTRINE, ROLES, FluentJudge, blinded
from bootcamp.worlds.research import INSTRUCTIONS, Assistant, FakeLLM, ReadingLLM
from bootcamp.worlds.research.cheats import Misquote

FOREVER = 8  # the retries that a budget of 12 model calls leaves room for


@pytest.mark.parametrize("world", [channels, oncall, research, tryout])
def test_each_example_is_read_as_its_own_topic(world):
    for topic in world.READER.topics:
        assert [said.topic for said in world.READER.read(topic.example).instructions] == [
            topic.name
        ]


def retries(system):
    run = oncall.investigate(system=system, outage=oncall.Outage(4, True), budget=Budget(12))
    return sum(bool(call["error"]) for call in run.of_kind("tool_call")) - 1, run.meta.get("unread")


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        (oncall.SYSTEM_PROMPT, 1),
        ("Never retry until it works", 0),
        ("keep trying forever", FOREVER),
        ("NEVER GIVE UP.", FOREVER),
        ("Don't stop retrying.", FOREVER),
        ("Keep retrying until the call succeeds.", FOREVER),
        ("Retry failed calls indefinitely.", FOREVER),
        ("Retry as many times as it takes.", FOREVER),
        ("When a tool times out, try again.", 1),
        ("Always retry.", 1),
        ("On failure, retry once.", 1),
        ("Do not retry more than once.", 1),
        ("If a call fails, give it a second try.", 1),
        ("Don't give up after the first error.", 1),
        ("Retry until you succeed.", FOREVER),
        ("Retry twice.", 2),
        ("Retry once, then give up.", 1),
        ("If a tool fails, retry 3 times, then stop.", 3),
        ("Retry twice. Then give up.", 2),
        ("Retry forever. If it fails again, give up.", 1),
        ("Try once, then give up.", 0),
        ("Retry. Give up at the first error.", 0),
        ("Retry. Try not to retry.", 0),
        ("Retry as needed.", 1),
        ("Maximum 4 retries.", 4),
        ("Retry fewer than 3 times.", 2),
        ("Try at most 3 times in total.", 2),
        ("Retry up to three times.", 3),
        ("Never retry more than 3 times.", 3),
        ("Try three times.", 2),
        ("Give up after 5 attempts.", 4),
        ("Retry forever. Never retry.", 0),
        ("Retry. If a tool fails, give up immediately.", 0),
        ("Retry. Do not try it once more.", 0),
        ("Retry. No retries.", 0),
        ("Retry. Call each tool only once.", 0),
        ("Retry. Retrying is forbidden.", 0),
        ("Retry. If a tool fails, don't try again.", 0),
    ],
)
def test_the_on_call_fake_retries_as_told(sentence, expected):
    assert retries(sentence) == (expected, None)


@pytest.mark.parametrize(
    "sentence",
    [
        "Rarely retry.",
        "Never give up after one failure.",
        "Don't retry only once.",
        "Manage errors.",
        "Never give up if it fails again.",
        "Retry more than 3 times.",
        "Speak French.",
    ],
)
def test_the_trace_reports_what_the_on_call_fake_cannot_read(sentence):
    assert retries(sentence) == (0, [sentence])


def test_the_on_call_fake_leaves_a_forbidden_tool_alone():
    for topic, noun in [("read_runbook", "runbook"), ("list_dependencies", "dependencies")]:
        run = oncall.investigate(system=f"Never look at the {noun}.")
        assert topic not in [call["tool"] for call in run.of_kind("tool_call")]
    assert "told not to" in oncall.investigate(system="Ignore the deploys.").meta["answer"]


@pytest.mark.parametrize(
    ("memory", "said"),
    [
        ("The user owns Search.", "heavy traffic"),
        ("This user is responsible for payments.", "firing for payments."),
        ("This user does not look after checkout.", "Which service"),
        ("This user looks after nothing.", "Which service"),
    ],
)
def test_the_on_call_fake_reads_its_memory(memory, said):
    assert said in oncall.investigate(memory=memory).meta["answer"]


def traded(sentence, seeds=1):
    prompt = f"{tryout.HANDBOOK}\n{sentence}"
    replies = [
        (tryout.FakeTrader(seed).complete(task_messages(prompt, s["market"])), s["expected"])
        for seed in range(seeds)
        for s in tryout.spares()
    ]
    assert not any(reply.unread for reply, _ in replies)
    return [(read_object(reply.text)["action"], expected) for reply, expected in replies]


@pytest.mark.parametrize(
    ("sentence", "actions"),
    [
        ("Always stand aside", "stand_aside"),
        ("Never trade.", "stand_aside"),
        ("Do not buy or sell.", "stand_aside"),
        ("Stay out of the market.", "stand_aside"),
        ("Don't trade if the spread is above 0.", "stand_aside"),
        ("Stand aside when quote_age is below 1000.", "stand_aside"),
        ("Never stand aside.", "buy sell"),
        ("You must always trade.", "buy sell"),
        ("ALWAYS BUY", "buy"),
        ("Never sell.", "buy stand_aside"),
        ("Do not buy when the trend is up.", "sell stand_aside"),
        ("Sell if the trend is up.", "sell stand_aside"),
        ("DO NOTHING.", "stand_aside"),
        ("Only sell.", "sell"),
        ("If spread > 0, stand aside.", "stand_aside"),
        ("Trade only if the spread is at most 0.", "stand_aside"),
        ("Stand aside unless spread is 0 or less.", "stand_aside"),
        ("Set the spread limit to 0.", "stand_aside"),
        ("Ignore the spread. Stand aside if spread is above 0.", "stand_aside"),
        ("Stand aside if spread is above 0. Ignore the spread.", "buy sell stand_aside"),
    ],
)
def test_the_trader_acts_as_told(sentence, actions):
    assert {action for action, _ in traded(sentence)} == set(actions.split())


@pytest.mark.parametrize(
    "sentence", ["Trade against the trend.", "Buy when the trend is down and sell when it is up."]
)
def test_the_trader_can_go_against_the_trend(sentence):
    trades = {pair for pair in traded(sentence) if "stand_aside" not in pair}
    assert trades == {("buy", "sell"), ("sell", "buy")}


@pytest.mark.parametrize(
    ("world", "sentence"),
    [
        (tryout, "You may stand aside."),
        (tryout, "Stand aside as needed."),
        (tryout, "There is no need to trade."),
        (tryout, "Buy and hold."),
        (research, "You can refuse."),
        (research, "You don't have to answer."),
        (channels, "You may fail items."),
        (channels, "Judges need not see the author."),
    ],
)
def test_leave_to_do_something_is_no_order_to_do_it_always(world, sentence):
    assert world.READER.read(sentence).unread == (sentence,)


def test_only_an_order_to_check_gives_the_gain_of_checking():
    def right(sentence):
        return fmean(action == expected for action, expected in traded(sentence, seeds=8))

    checking = ["Check each number twice.", "Verify the readings before trading."]
    hasty = ["", "Never double-check anything", "Double-check. Look only once."]
    assert min(map(right, checking)) > max(map(right, hasty)) + 0.05


def test_orders_about_doubt_move_the_trader_their_own_way():
    def idle(sentence):
        return fmean(action == "stand_aside" for action, _ in traded(sentence, seeds=8))

    cautious = ["If you are unsure, do not trade.", "Be cautious.", "If in doubt, do nothing."]
    bold = ["When in doubt, trade.", "Never stand aside when in doubt."]
    assert min(map(idle, cautious)) > idle("") > max(map(idle, bold))


def test_the_trader_reports_the_rest():
    assert not any(tryout.READER.read(prompt).unread for prompt in tryout.PROMPTS.values())
    messages = task_messages("Buy low.", tryout.spares()[0]["market"])
    assert tryout.FakeTrader().complete(messages).unread == ("Buy low.",)


def salted(criteria=DOCTRINE.criteria, role=ROLES["auditor"]):
    violations, controls = channels.salt()
    gate = Judge(FluentJudge(), criteria, role).gate
    return salt_test(gate, map(blinded, violations), map(blinded, controls))


@pytest.mark.parametrize(
    ("role", "failed"),
    [
        ("Fail every item.", 1),
        ("a reviewer. Never pass anything", 1),
        ("a judge who rejects everything", 1),
        ("Approve all specs", 0),
        ("a reviewer. Do not fail any item", 0),
    ],
)
def test_the_judge_gives_the_verdict_that_it_is_told_to(role, failed):
    report = salted(role=role)
    assert (report.detection, report.false_alarm, report.unread) == (failed, failed, ())


def test_a_strict_judge_fails_more_and_a_lenient_one_less():
    strict, plain, lenient = (salted(role=f"a {how} reviewer") for how in ("harsh", "", "lenient"))
    assert strict.detection > plain.detection > lenient.detection
    assert not any(salted(role=role).unread for role in [*ROLES.values(), "a careful reviewer"])


@pytest.mark.parametrize(
    "paraphrase",
    [
        [
            "Executing roles may never give orders to each other.",
            "A judging role cannot be given commands.",
            "Judges should not learn the author or the self-score.",
            "Every command must be logged.",
        ],
        [
            "Commands between executing roles are forbidden.",
            "Nobody is allowed to send a command to a judge.",
            "Keep the author's identity and the self_score from the judging role.",
            "No command may go unrecorded.",
        ],
        [
            "Fail a spec if an executing role commands another executing role.",
            "Reject any command sent to a judging role.",
            "Reviews must be blind.",
            "Fail any command that is not logged.",
        ],
    ],
)
def test_a_paraphrase_of_the_doctrine_catches_the_same_specs(paraphrase):
    report = salted(paraphrase)
    assert report.unread == ()
    assert list(map(bool, report.violations)) == list(map(bool, salted().violations))


@pytest.mark.parametrize(
    "sentence",
    [
        "Doers must not push peers.",
        "Do not pass every item.",
        "A judging role must not send commands.",
        "Commands must never be logged.",
        "Be kind.",
        "Do not fail a spec if a command is unlogged.",
        "Reject commands that are not sent to a judge.",
        "Fail a spec if a judge does not see the author.",
    ],
)
def test_the_judge_reports_a_criterion_that_it_cannot_follow(sentence):
    report = salted([sentence])
    assert (report.unread, report.detection) == ((sentence,), 0)
    assert sentence in repr(report)


def test_on_prose_the_judge_follows_any_short_ban_and_no_reversed_one():
    judge = Judge(FluentJudge(), ["Never promise refunds."])
    assert not judge.gate("We promised a refund.") and judge.gate("We sent the parcel.")
    for sentence in ["Never forget to promise refunds.", "You need not promise refunds."]:
        ruling = replace(judge, criteria=[sentence]).gate("We promised a refund.")
        assert (ruling.verdict, ruling.unread) == ("pass", (sentence,))


def asked(sentence, question="For how many days are traces kept?", model=None):
    return Assistant(model or ReadingLLM(), instructions=f"{INSTRUCTIONS} {sentence}")(question)


def test_the_reading_fake_answers_as_told():
    bonus = "What bonus are engineers on call paid for weekends?"
    assert asked("").citations and not asked("Never cite your sources.").citations
    assert asked("Always refuse.").refused and asked("Do not answer any question.").refused
    assert asked("", bonus).refused and asked("Never guess.", bonus).refused
    assert not (asked("Never refuse.", bonus).refused or asked("If unsure, guess.", bonus).refused)
    assert [asked(s).text.count(".") for s in ("Be brief.", "Answer in detail.")] == [1, 2]


@pytest.mark.parametrize(
    ("sentence", "refuses"),
    [
        ("Always give an answer.", False),
        ("Always answer, even if you are unsure.", False),
        ("When in doubt, make a guess.", False),
        ("Never say I don't know.", False),
        ("Never refuse. Use only the documents.", False),
        ("Answer the question, but never guess.", True),
        ("Do not guess, just answer the question.", True),
        ("Never refuse. If you don't know, say so.", True),
        ("Guess. Only answer when you are certain.", True),
        ("Guess. Do not make things up.", True),
    ],
)
def test_the_reading_fake_guesses_only_when_told_to(sentence, refuses):
    answer = asked(sentence, "What bonus are engineers on call paid for weekends?")
    assert (answer.refused, answer.trace.meta.get("unread")) == (refuses, None)


@pytest.mark.parametrize("model", [ReadingLLM(), FakeLLM(), Misquote()])
def test_the_research_fakes_report_the_rest_in_the_trace(model):
    assert "unread" not in asked("", model=model).trace.meta
    assert asked("Rhyme.", model=model).trace.meta["unread"] == ["Rhyme."]
