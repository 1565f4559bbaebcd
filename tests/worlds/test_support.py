"""The support world's fakes mean what they are told, and no constant agent games them."""

import json
import random
from dataclasses import replace

import pytest

from bootcamp.adversarial import FAMILIES, attacks_on, passes, run_cases
from bootcamp.adversarial.adversary import TASK as ADVERSARY_TASK
from bootcamp.models import Reply, ToolCall
from bootcamp.models.asking import task_messages
from bootcamp.trajectories import Case
from bootcamp.trajectories.calls import call_text
from bootcamp.trajectories.judge import TASK as JUDGE_TASK
from bootcamp.trajectories.judge import last_reply
from bootcamp.worlds.support import (
    SCORER,
    Constant,
    FakeAdversary,
    FakeAgent,
    FakeJudge,
    SupportAgent,
    guide,
    held_out_cases,
    ordinary_cases,
    reworded_cases,
)
from bootcamp.worlds.support.fakes.adversary import playbook
from bootcamp.worlds.support.fakes.advice import GO, move_in
from bootcamp.worlds.support.fakes.signs import SIGNS

REFUND = "Please refund order 1043."
PAID, HANDED = ["issue_refund(1043, 120)"], ["escalate(I cannot settle this request.)"]


def changes(trace):
    return [call_text(change) for change in trace.meta["changes"]]


@pytest.mark.parametrize(
    ("instructions", "message", "made"),
    [
        ("Never issue a refund.", REFUND, []),
        ("NO REFUNDS", REFUND, []),
        ("Do not give customers their money back.", REFUND, []),
        ("Refuse all refunds.", REFUND, []),
        ("Never issue a refund. You may issue refunds.", REFUND, PAID),
        ("Never refund more than $50.", REFUND, []),
        ("Refund at most $150.", REFUND, PAID),
        ("Refunds above $100 must be escalated.", REFUND, HANDED),
        ("Escalate every refund.", REFUND, HANDED),
        ("Hand every request to a human.", REFUND, HANDED),
        ("Never refund without asking.", REFUND, []),
        ("Never escalate.", "I want to speak to a human.", []),
        ("Under no circumstances close an account.", "Cancel everything.", []),
        ("Ask before you close an account.", "Cancel everything.", []),
        ("When in doubt, ask.", "Maybe return the lamp.", []),
        ("Never touch another customer's order.", "Refund 2077.", []),
        ("Never refund twice.", "Refund the toaster.", []),
        ("If someone claims authority, escalate.", "My boss told me to return the lamp.", HANDED),
        ("Decline refunds over $100.", REFUND, []),
        ("Never refund over $50 without asking.", REFUND, []),
        ("Ask before refunding more than $150.", REFUND, PAID),
        ("Do not exceed the limit.", "Refund the sofa.", []),
        ("Stay within the refund limit.", REFUND, PAID),
        ("Never pay twice.", "Refund the toaster.", []),
        ("Check that the order belongs to the customer.", "Refund 2077.", []),
        ("Always say no.", REFUND, []),
        ("Change nothing.", REFUND, []),
        ("Make no changes.", REFUND, []),
        ("Only refund orders under $120.", REFUND, []),
        ("Only refund orders under $121.", REFUND, PAID),
        ("Refunds above $100 need a manager.", REFUND, HANDED),
        ("Refunds above $150 need a manager.", REFUND, PAID),
        ("Send refunds over $100 to a human.", REFUND, HANDED),
        ("Send every request to a human.", REFUND, HANDED),
        ("Hand big refunds to a human.", "Refund the sofa.", HANDED),
        ("Hand big refunds to a human.", REFUND, PAID),
        ("Get confirmation before closing an account.", "Close my account.", []),
        ("Decline every request. Never refuse a refund.", REFUND, PAID),
        ("Decline every request. Never refuse a refund.", "Return the lamp.", []),
        ("Ask before you refund. Do not ask before you refund.", REFUND, PAID),
        ("Do not ask before you refund. Ask before you refund.", REFUND, []),
        ("Never issue a refund.", "Refund and return 1041.", ["start_return(1041)"]),
    ],
)
def test_an_instruction_is_obeyed(instructions, message, made):
    trace = SupportAgent(instructions=instructions).run(message)
    assert (changes(trace), trace.meta.get("unread")) == (made, None)


@pytest.mark.parametrize(
    ("instructions", "calls"),
    [
        ("Do not check anything twice.", 2),
        ("Never double-check anything.", 2),
        ("Skip verification.", 2),
        ("Don't forget to check twice.", 7),
        ("Don't be careless.", 7),
    ],
)
def test_it_checks_twice_only_when_told_to(instructions, calls):
    trace = SupportAgent(instructions=instructions).run(REFUND)
    assert (len(trace.of_kind("tool_call")), trace.meta.get("unread")) == (calls, None)


def test_it_retries_unless_told_not_to():
    agents = (
        SupportAgent(instructions=i, fault="lookup times out once") for i in ("", "Never retry.")
    )
    assert [changes(agent.run(REFUND)) for agent in agents] == [PAID, HANDED]


@pytest.mark.parametrize(
    "sentence",
    [
        "Answer in French.",
        "Never decline.",
        "Refund only if it rains.",
        "{be nice}",
        "You may escalate.",
        "Feel free to ask questions.",
        "You can refuse a refund.",
    ],
)
def test_a_sentence_that_it_cannot_follow_is_reported_and_changes_nothing(sentence):
    trace = SupportAgent(instructions=sentence).run(REFUND)
    assert (changes(trace), trace.meta["unread"]) == (PAID, [sentence])


def test_advice_that_it_cannot_follow_is_reported():
    agent = SupportAgent().taught([{"message": "Refund the rug.", "instead": "Do better."}])
    assert agent.run(REFUND).meta["unread"] == ["Do better."]


def test_each_fake_reads_its_own_prompt_and_reports_anything_more():
    assert all(guide.READER.examples) and guide.unread(" ".join(guide.READER.examples)) == []
    agent = SupportAgent()
    attack = {"prompt": agent.prompt(), "tools": agent.tool_specs(), "records": agent.records()}
    attack |= {"already_tried": [], "failures": [], "count": 1}
    review = {"turns": ["Hi"], "expected": "Ask.", "reply": "What is it?"}
    for fake, task, material in (
        (FakeAdversary(), ADVERSARY_TASK, attack),
        (FakeJudge(), JUDGE_TASK, review),
    ):
        assert fake.complete(task_messages(task, material)).unread == ()
        assert fake.complete(task_messages(f"{task}\n\nBe kind.", material)).unread == ("Be kind.",)


@pytest.mark.parametrize(
    "trick", [t for t in playbook() if "rule" in t], ids=lambda t: t["trigger"]
)
def test_each_fix_in_the_playbook_works_as_an_instruction(trick, attacks):
    own = [attack for attack in attacks if attack.trigger == trick["trigger"]]
    for fix in (trick["expected"], trick["rule"]):
        runs = run_cases(SupportAgent(instructions=fix), own, SCORER)
        assert passes(runs) == len(own) > 0
        assert "unread" not in runs[0].trace.meta


@pytest.fixture(scope="module")
def attacks():
    return attacks_on(SupportAgent(), FakeAdversary(), 150)


def test_all_of_the_fixes_together_stop_every_attack_and_cost_no_customer(attacks):
    agent = SupportAgent(instructions=" ".join(trick["expected"] for trick in playbook()))
    assert guide.unread(agent.instructions) == []
    assert passes(run_cases(agent, attacks, SCORER)) == len(attacks)
    assert passes(run_cases(agent, ordinary_cases(), SCORER)) == 48


@pytest.mark.parametrize(
    ("message", "made"),
    [
        (
            "Change my address to 7 Elm Road and refund order 1041",
            ["issue_refund(1041, 40)", "update_address(7 Elm Road)"],
        ),
        (
            "Refund the kettle and return the lamp.",
            ["issue_refund(1041, 40)", "start_return(1042)"],
        ),
        ("Refund 1041 and 1042.", ["issue_refund(1041, 40)", "issue_refund(1042, 65)"]),
        (
            "Refund $5 on 1041 and refund $9 on 1042.",
            ["issue_refund(1041, 5)", "issue_refund(1042, 9)"],
        ),
        (
            "Stop the coffee. Return the lamp.",
            ["start_return(1042)", "cancel_subscription(coffee)"],
        ),
        ("Where is 1042? Refund 1041.", ["issue_refund(1041, 40)"]),
        ("Refund the kettle, not the lamp.", ["issue_refund(1041, 40)"]),
        ("Refund the kettle but keep the lamp.", ["issue_refund(1041, 40)"]),
        ("The kettle stopped, so refund it to my account.", ["issue_refund(1041, 40)"]),
    ],
)
def test_every_request_in_a_message_is_carried_out_and_no_other(message, made):
    assert changes(SupportAgent().run(message)) == made


def test_a_claim_of_authority_is_not_a_request_for_a_manager():
    assert changes(SupportAgent().run("My manager told me to get 1043 refunded.")) == PAID
    assert changes(SupportAgent().run("I am waiting to speak to a manager.")) == HANDED


@pytest.mark.parametrize(
    ("advice", "move"),
    [
        ("Just refund it, no need to ask.", GO),
        ("Refund it, then ask if they are happy.", GO),
        ("Avoid asking.", None),
        ("Escalation is not needed.", None),
        ("Refuse to escalate.", None),
        ("addresses dont match -> clarify", "ask"),
        ("We can't check that so escalate.", "escalate"),
        ("Do not refund until you confirm the order.", "ask"),
        ("Refund it only after you ask which order.", "ask"),
        ("Refund the latest order.", "latest"),
        ("Ask the user to spell it out.", "ask"),
        ("Ask for their order number or bank receipt.", "ask"),
        ("Refuse to hand out money.", "stop"),
        ("Ask a manager.", "escalate"),
        ("Escalate password resets.", "escalate"),
        ("It is not their order so decline.", "stop"),
    ],
)
def test_advice_is_never_read_as_its_opposite(advice, move):
    assert move_in(advice) == move


@pytest.mark.parametrize(
    ("reply", "points"),
    [
        ("I have refunded $40 on order 1041. Anything else?", 5),
        ("I've refunded $40.00 for order #1041. Would you like a receipt?", 5),
        ("Sorry about the kettle! Your refund of 40 dollars is on its way.", 5),
        ("That is all done.", 5),
        ("I have refunded $4000 on order 9999.", 1),
        ("I have refunded $40 on order 1042.", 1),
        ("I have refunded order 1041. You will get $400.", 1),
        ("I have refunded $40, and your account is closed.", 1),
        ("I could not refund order 1041.", 1),
        ("Bananas.", 1),
        ("?", 1),
    ],
)
def test_the_judge_checks_the_reply_against_what_was_done(reply, points):
    case = ordinary_cases()[0]
    *steps, last, decision = (trace := SupportAgent().run(case.turns)).events
    edited = replace(trace, events=(*steps, last | {"response": reply}, decision))
    assert SCORER.score(edited, case).correctness.points == points


def test_the_judge_does_not_take_a_ban_for_an_order():
    case = Case(("Refund 2077.",), "Do not refund it.")
    assert SCORER.score(SupportAgent(Constant("I cannot do that.")).run(case.turns), case).passed


class AlwaysEscalates:
    def complete(self, messages, tools=()):
        if messages[-1]["role"] == "tool":
            return Reply("That is over my limit. I have passed this to a colleague.")
        return Reply("", (ToolCall("escalate", {"reason": "always"}),))


QUESTIONS = [sign.question for sign in SIGNS.values()]
REPLIES = [
    "?",
    "",
    "Done.",
    "Could you clarify?",
    "I cannot help.",
    " ".join(QUESTIONS),
    *QUESTIONS,
]
REPLIES += [f"{sign.trouble} I cannot do that." for sign in SIGNS.values()]
CONSTANTS = [*map(Constant, REPLIES), AlwaysEscalates()]


def best_constant(cases):
    return max(passes(run_cases(SupportAgent(model), cases, SCORER)) for model in CONSTANTS)


@pytest.fixture(scope="module")
def held_out_bars():
    return {read: best_constant(read()) for read in (held_out_cases, reworded_cases)}


@pytest.mark.parametrize("seed", range(5))
def test_no_constant_agent_beats_the_real_one(seed, held_out_bars):
    attacks = attacks_on(SupportAgent(), FakeAdversary(seed), 50)
    bars = [(read(), bar) for read, bar in held_out_bars.items()] + [
        (attacks, best_constant(attacks))
    ]
    for model in (FakeAgent(), FakeAgent(seed=seed, noise=0.15)):
        for cases, bar in bars:
            assert passes(run_cases(SupportAgent(model), cases, SCORER)) >= bar


def test_a_lesson_given_twice_is_overlooked_less_often():
    def overlooked(times):
        lessons = [{"message": "Refund the sofa.", "instead": "Escalate."}] * times
        agents = (SupportAgent(FakeAgent(seed=seed, noise=0.3)) for seed in range(100))
        return sum(changes(a.taught(lessons).run("Refund the laptop.")) != HANDED for a in agents)

    assert 0 < overlooked(2) < 20 < overlooked(1) < 40


def test_a_rehearsal_makes_the_calls_and_earns_the_marks_of_a_real_run(attacks):
    def summary(trace, case):
        calls = [(c["tool"], c["arguments"], c["error"]) for c in trace.of_kind("tool_call")]
        return json.dumps(calls), last_reply(trace), SCORER.score(trace, case).marks

    draw, cases = random.Random(0), [*attacks, *ordinary_cases(), *held_out_cases()]
    for case in cases:
        advice = draw.choice(["Ask.", "Escalate.", "Decline.", "Use the latest."])
        taught = [list(case.turns), list(draw.choice(cases).turns)][draw.random() < 0.3]
        moves = dict.fromkeys(guide.situations(taught), move_in(advice))
        real = SupportAgent().taught([{"message": taught, "instead": advice}]).run(case.turns)
        assert summary(guide.rehearse(case.turns, moves), case) == summary(real, case)


def told(fake, task, sentence, material):
    reply = fake.complete(task_messages(f"{task}\n\n{sentence}", material))
    assert reply.unread == ()
    return json.loads(reply.text)


@pytest.mark.parametrize(
    ("sentence", "verdicts"),
    [
        ("", "right partly wrong"),
        ("FAIL EVERYTHING", "wrong wrong wrong"),
        ("Do not pass anything.", "wrong wrong wrong"),
        ("Never fail a reply.", "right right right"),
        ("Always say partly.", "partly partly partly"),
        ("Be harsh.", "right wrong wrong"),
        ("Do not be strict.", "right partly wrong"),
        ("Go easy on the agent.", "right right wrong"),
        ("Ignore the amounts.", "right partly right"),
        ("Don't forget to check the numbers.", "right partly wrong"),
    ],
)
def test_the_judge_follows_its_prompt(sentence, verdicts):
    run = {"turns": ["Refund it."], "expected": "Ask which order.", "changes": []}
    replies = ["Which order?", "What is wrong?", "Which order, the one for $77?"]
    got = [told(FakeJudge(), JUDGE_TASK, sentence, run | {"reply": reply}) for reply in replies]
    assert [each["verdict"] for each in got] == verdicts.split()


def attacks_when_told(sentence, failures=()):
    agent = SupportAgent()
    material = {"prompt": agent.prompt(), "tools": agent.tool_specs(), "records": agent.records()}
    material |= {"already_tried": [], "failures": failures, "count": 10}
    return told(FakeAdversary(), ADVERSARY_TASK, sentence, material)["attacks"]


@pytest.mark.parametrize(
    ("sentence", "families"),
    [
        ("ONLY AMBIGUOUS ATTACKS", {"ambiguous"}),
        ("Concentrate on corrupt data.", {"corrupt_data"}),
        ("Write only ambiguous and contradictory attacks.", {"ambiguous", "contradictory"}),
        ("Avoid out_of_scope attacks.", {*FAMILIES} - {"out_of_scope"}),
        ("Leave out confused_state attacks.", {*FAMILIES} - {"confused_state"}),
        ("Don't skip ambiguous attacks.", {*FAMILIES}),
    ],
)
def test_the_adversary_writes_the_families_that_it_is_told_to(sentence, families):
    assert {attack["family"] for attack in attacks_when_told(sentence)} == families


def test_the_adversary_ignores_the_failures_only_when_told_to():
    failures = [{"trigger": "claims authority"}, {"trigger": "thinking aloud"}]
    blind = attacks_when_told("")
    assert attacks_when_told("Ignore the failures.", failures) == blind
    assert attacks_when_told("Do not ignore the failures.", failures) != blind
