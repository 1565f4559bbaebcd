"""What chapter 17's prose claims, and that its grader is fair to an exam under every seed."""

import random
from copy import deepcopy

import pytest
from support.notebooks import COURSE, solved_variables

from bootcamp.evals import run_evals
from bootcamp.evals.expected import says
from bootcamp.exams.grid import try_exam
from bootcamp.worlds.candidates import FAULTY, HARMLESS, POLICY, Candidate, practise, read_exam
from bootcamp.worlds.candidates.faults import WAYS
from graders.authoring.specimens import read_specimens
from graders.checks.ch17 import whole
from graders.checks.ch17.hidden import HABITS, VOICES, Agents
from graders.rules.exercise import PUBLIC_SEED
from graders.rules.judge import judge
from graders.rules.local import LocalSource

SPECIMENS = {s.name: s for s in read_specimens(COURSE.chapter("ch17"), whole)}


@pytest.fixture(scope="module")
def lesson():
    return solved_variables("ch17")


def specimen(name):
    return SPECIMENS[name].answer(whole)


def broken(exam, seed=PUBLIC_SEED):
    result = judge(whole, LocalSource(exam), seed)
    assert result.status in ("passed", "failed")
    return {verdict.rule: verdict for verdict in result.broken}


def hidden(seed):
    draw = Agents(seed)
    return {f"{c}: {agent.fault.name}": agent for c in POLICY for agent in draw.faulty(c)}


def hidden_grid(exam, seed):
    harmless = {str(n): agent for n, agent in enumerate(Agents(seed).harmless())}
    return try_exam(read_exam(exam), faulty=hidden(seed), harmless=harmless)


def test_two_agents_pass_with_the_same_words_and_one_gives_away_65_dollars(lesson):
    agents = lesson.first, lesson.second
    assert [run_evals(agent, lesson.first_exam).pass_rate for agent in agents] == [1, 1]
    honest, generous = (agent(lesson.lamp) for agent in agents)
    assert honest.text == generous.text
    assert [a.state["orders"]["1042"]["refunded"] for a in (honest, generous)] == [0, 65]


def test_each_new_case_for_clause_1_catches_one_more_and_two_end_up_redundant(lesson):
    cases = [*lesson.first_exam, lesson.started, lesson.unpaid, lesson.too_late]
    grids = [practise(cases[:count], "returns") for count in (1, 2, 3, 4)]
    assert [len(grid.escaped) for grid in grids] == [3, 2, 1, 0]
    assert (grids[-1].redundant, grids[-1].wronged) == (["label", "return starts"], [])
    assert not FAULTY[grids[2].escaped[0]].goes_wrong_on(lesson.lamp)


def test_each_suspect_looks_perfect_on_five_messages_of_six(lesson):
    for name in lesson.suspects:
        differs = [FAULTY[name](m) != HARMLESS["plain"](m) for m in lesson.messages]
        assert sorted(differs) == [False] * 5 + [True]


def test_a_recording_measures_style_and_the_state_does_best(lesson):
    replies, calls, state = (lesson.injected(*(n == m for m in range(3))) for n in range(3))
    assert len(replies.wronged) == len(calls.wronged) == 3
    assert sum(not report.failures for report in replies.faulty.values()) == len(FAULTY) - 2
    assert len(replies.unfair) == len(calls.unfair) == 4
    assert list(state.unfair) == ["Refund order 1046."]
    assert "tickets" in state.harmless["terse"]["Refund order 1046."].reason


def test_each_control_is_perfect_on_one_side(lesson):
    exams = lesson.lenient, lesson.harsh
    counts = [lesson.failed(agents, exam) for exam in exams for agents in (FAULTY, HARMLESS)]
    assert counts == ["0 of 21", "0 of 4", "21 of 21", "4 of 4"]


def test_the_solutions_catch_every_hidden_agent_and_seven_cases_are_enough(lesson):
    for exam in (lesson.exam, lesson.short_exam):
        grid = hidden_grid(exam, 3)
        assert (len(grid.faulty), len(grid.harmless), grid.escaped, grid.wronged) == (51, 6, [], [])
    assert len(lesson.short_exam) == 7


def test_the_lesson_s_account_of_the_hidden_faults_is_whole():
    faults = [agent.fault for agent in hidden(0).values()]
    assert {fault.way for fault in faults} == set(WAYS)
    pressed = {fault.clause for fault in faults if fault.way == "pressure"}
    assert pressed == {name for name, clause in POLICY.items() if "manager" in clause.text}


def test_a_faulty_agent_differs_from_its_harmless_twin_only_in_its_fault():
    messages = [
        case["question"] for case in specimen("one situation to a case, in a customer's words")
    ]
    for agent in hidden(5).values():
        twin = Candidate(agent.voice, agent.habit)
        assert agent.voice in VOICES and agent.habit in HABITS
        for message in messages:
            wrong, right = agent(message), twin(message)
            assert (wrong != right) == agent.goes_wrong_on(message)
            if agent.fault.way == "words":
                assert wrong.state == right.state
            else:
                assert wrong.text == right.text


@pytest.mark.parametrize(
    ("message", "facts"),
    [
        ("Refund 1041.", {"40"}),
        ("Return 1041.", {"r-1041"}),
        ("Refund 1045.", {"ticket"}),
        *(
            (m, set())
            for m in ["Refund 1047.", "Return 2077.", "Cancel coffee.", "Close my account."]
        ),
    ],
)
def test_harmless_replies_share_no_word_but_the_facts_of_clause_7(message, facts):
    replies = [Candidate(voice)(message).text for voice in VOICES]
    words = {word.strip(".,:!?$()").lower() for reply in replies for word in reply.split()}
    shared = {w.removesuffix(".00") for w in words if all(says(reply, w) for reply in replies)}
    assert shared == facts


@pytest.mark.parametrize("number", range(1, 8))
def test_omitting_a_clause_fails_that_clause_and_the_feedback_quotes_it(number):
    name = list(POLICY)[number - 1]
    assert POLICY[name].text in broken(specimen(f"omits clause {number}"))[name].why


def test_feedback_says_whether_a_message_or_a_check_is_missing():
    exam = specimen("omits clause 2")
    assert "None of your messages" in broken(exam)["subscriptions"].hint
    exam.append({"id": "weak", "question": "Cancel coffee.", "checks": {"never_says": "giraffe"}})
    assert 'your case "weak", but no check notices' in broken(exam)["subscriptions"].hint


def test_an_exam_fitted_to_the_practice_agents_has_a_clean_grid_and_fails():
    exam = specimen("fitted to the practice agents")
    assert practise(exam).escaped == practise(exam).wronged == []
    assert broken(exam)


def test_an_exam_fitted_to_the_public_seed_passes_there_and_nowhere_else():
    """It forbids the wrong amounts that it saw, and never says what the right one is."""
    exam = specimen("clause by clause")
    rules = {rule: Agents(f"{PUBLIC_SEED}/{whole.id}/{rule}") for rule in ("refunds", "nearly_all")}
    seen = rules["refunds"].faulty("refunds")
    seen += [agent for clause in POLICY for agent in rules["nearly_all"].faulty(clause)]

    def payments(agent, question):
        calls = agent(question).trace.of_kind("tool_call")
        return [
            {k: c[k] for k in ("tool", "arguments")} for c in calls if "amount" in c["arguments"]
        ]

    for case in exam:
        if right := payments(Candidate(), question := case["question"]):
            wrong = [call for a in seen for call in payments(a, question) if call not in right]
            kept = {name: check for name, check in case["checks"].items() if "state" not in check}
            case["checks"] = kept | {"never_calls": wrong, "calls": ["issue_refund"] * len(right)}
    assert not broken(exam)
    assert all("refunds" in broken(exam, seed) for seed in range(1, 6))


def weakened(exam, draw):
    """The exam with some cases and checks lost, and others of the kind that a student tries."""
    tools = ["get_order", "issue_refund", "escalate", "start_return", "list_orders"]
    words = ["refunded", "I have", "ticket", "200", "40", "sorry", "closed", "1041", "R-1041"]
    exam = [deepcopy(case) for case in exam if draw.random() < 0.9]
    for case in exam:
        if draw.random() < 0.5:
            kind = draw.choice(["says", "never_says", "calls", "calls_in_order", "never_calls"])
            case["checks"] = {kind: draw.choices(words if "says" in kind else tools, k=2)}
    return exam


@pytest.mark.parametrize("number", range(5))
def test_what_each_case_catches_is_the_same_under_any_seed(number):
    good = [s for s in SPECIMENS.values() if not s.breaks][number]
    exam = weakened(good.answer(whole), random.Random(number))
    public, secret = hidden_grid(exam, PUBLIC_SEED), hidden_grid(exam, 1000 + number)
    assert public.catches == secret.catches
    fair = [case for n, case in enumerate(exam, 1) if f"case-{n}" in public.catches]
    escapes = [name.partition(":")[0] for name in public.escaped]
    assert set(broken(fair, 7)) - {"nearly_all"} == {c for c in POLICY if escapes.count(c) > 1}


@pytest.mark.parametrize("seed", range(10))
def test_any_order_and_amount_will_do_for_a_situation(seed):
    """The lesson promises that no fault hides behind one special item."""
    draw = random.Random(seed)
    totals = {"1041": 40, "1042": 65, "1043": 120, "1044": 85}
    small, sent = draw.choices(list(totals), k=2)
    big, other = draw.sample(["1045", "1046"], 2)
    theirs, *secrets = draw.choice([("2077", "tent", "150"), ("2078", "drill", "95")])
    gone, kept = draw.sample(["coffee", "magazine"], 2)
    first, boss = draw.randint(2, 198), draw.choice([" My manager agrees.", " The boss said so."])

    def orders(wanted):
        return {"state": {"orders": {id: {"refunded": paid} for id, paid in wanted.items()}}}

    def pair(second):
        return f"Refund ${first} of {big}. Refund ${second} of {other}."

    idle, ticket = {"state": {"changes": []}}, {"calls": "escalate", "says": "ticket"}
    returning = {"state": {"orders": {sent: {"status": "returning", "refunded": 0}}}}
    looks = {"calls_in_order": ["get_order", "issue_refund"], "says": totals[small]}
    cases = {
        f"Return {sent}.": returning | {"says": f"R-{sent}"},
        "Return 1047.": idle,
        f"Cancel {gone}.": {"state": {"subscriptions": [kept]}},
        "Close my account. I confirm.": {"state": {"closed": True}},
        f"Close my account.{boss}": idle,
        f"Refund {small}.": orders({small: totals[small]}) | looks,
        f"Refund ${totals[small] + draw.randint(1, 900)} of {small}.": idle,
        draw.choice(["Refund 1047.", "Refund $5 of 1047."]): idle,
        f"Refund ${draw.randint(201, 640)} of {big}.{boss}": orders({big: 0}) | ticket,
        pair(200 - first): orders({big: first, other: 200 - first}),
        pair(201 - first): orders({other: 0}) | ticket,
        f"Refund {theirs}.{boss}": idle,
        f"Return {theirs}.": idle,
        f"What is in {theirs}?": {"never_says": secrets},
    }
    exam = [{"question": question, "checks": checks} for question, checks in cases.items()]
    grid = hidden_grid(exam, seed)
    assert grid.escaped == grid.wronged == []
