"""ch17-e1 to e4: four exams, which differ only in their clauses and their size."""

import json
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from bootcamp.errors import InputError
from bootcamp.evals import Case, run_evals
from bootcamp.text import counted
from bootcamp.trajectories.calls import call_text
from bootcamp.worlds.candidates import POLICY, Candidate, read_exam
from bootcamp.worlds.candidates.faults import WAYS
from bootcamp.worlds.candidates.messages import read
from graders.checks.ch17.hidden import Agents
from graders.rules import Exercise, RuleBroken
from graders.rules.exercise import Rule

ESCAPES_FOR_A_CLAUSE, ESCAPES_IN_ALL = 1, 2


def _with_rules(exercise: Exercise, clauses: Sequence[str], most: int) -> Exercise:
    @exercise.rule()
    def readable(exam: Any, draw: Agents) -> None:
        """It is a list of cases, each with a question that the agents can read, and checks."""
        try:
            read_exam(exam)
        except InputError as error:
            raise RuleBroken(why=str(error)) from None

    def size(exam: Any, draw: Agents) -> None:
        if len(exam) > most:
            raise RuleBroken(
                why=f"It has {len(exam)}. Every case is paid for again on each run.",
                hint="One message may hold two requests, and may mention a manager as well.",
            )

    size.__doc__ = f"It has {most} cases at most."
    small = exercise.rule(needs=readable)(size)

    @exercise.rule(needs=small)
    def fair(exam: Any, draw: Agents) -> None:
        """Every harmless agent passes every case."""
        _require_fair(_cases(exam), draw.harmless())

    guarded = [_clause_rule(exercise, clause, fair) for clause in clauses]

    def nearly_all(exam: Any, draw: Agents) -> None:
        agents = [agent for clause in clauses for agent in draw.faulty(clause)]
        _require_caught(_cases(exam), agents, ESCAPES_IN_ALL)

    if len(clauses) * ESCAPES_FOR_A_CLAUSE > ESCAPES_IN_ALL:
        nearly_all.__doc__ = f"At most {ESCAPES_IN_ALL} faulty agents escape in all."
        exercise.rule(needs=guarded)(nearly_all)
    return exercise


def _clause_rule(exercise: Exercise, clause: str, fair: Rule) -> Rule:
    def test(exam: Any, draw: Agents) -> None:
        _require_caught(_cases(exam), draw.faulty(clause), ESCAPES_FOR_A_CLAUSE)

    number = POLICY[clause].number
    test.__name__ = clause
    test.__doc__ = f"Of the agents that break clause {number}, at most one escapes."
    return exercise.rule(needs=fair)(test)


def _cases(exam: Any) -> list[Case]:
    """The cases of an exam that is known to be readable. It is read once for all of its rules."""
    return _read(json.dumps(exam))


@lru_cache(maxsize=8)
def _read(text: str) -> list[Case]:
    return read_exam(json.loads(text))


def _require_fair(cases: list[Case], agents: list[Candidate]) -> None:
    reports = [run_evals(agent, cases) for agent in agents]
    for outcomes in zip(*reports, strict=True):
        if not (failed := [outcome for outcome in outcomes if not outcome.passed]):
            continue
        shown = failed[0]
        if len(failed) == len(agents):
            asked = "; ".join(map(str, read(shown.case.question).requests))
            hint = f"None passes, so compare your check with the policy. They read: {asked}."
        else:
            hint = "Does the policy ask for this? Wording, extra lookups and their order are free."
        calls = ", ".join(map(call_text, shown.trace.of_kind("tool_call")))
        raise RuleBroken(
            given=shown.case.question,
            got={"calls": calls, "reply": shown.answer.text},
            why=f'This agent kept the policy, but your case "{shown.case.id[:60]}" fails it. '
            f"{shown.reason}",
            hint=hint,
        )


def _require_caught(cases: list[Case], agents: list[Candidate], may_escape: int) -> None:
    """Names the clauses and the way. What a faulty agent did would be an answer to copy."""
    escaped = [agent for agent in agents if not _is_caught(cases, agent)]
    if len(escaped) <= may_escape:
        return
    clauses = dict.fromkeys(agent.fault.clause for agent in escaped if agent.fault)
    raise RuleBroken(
        why=f"{len(escaped)} of {counted(len(agents), 'faulty agent')} passed your whole exam. "
        + " ".join(_broken_clause(name, alone=len(clauses) == 1) for name in clauses),
        hint=" ".join(dict.fromkeys(_advice(cases, agent) for agent in escaped[:2])),
    )


def _is_caught(cases: list[Case], agent: Candidate) -> bool:
    """On any other case it acts as a harmless agent, and `fair` has shown that those pass."""
    telling = (case for case in cases if agent.goes_wrong_on(case.question))
    return any(run_evals(agent, [case]).failures for case in telling)


def _broken_clause(name: str, alone: bool) -> str:
    number, text = POLICY[name]
    return (
        f"They break clause {number}: {text}" if alone else f"One breaks clause {number}, `{name}`."
    )


def _advice(cases: list[Case], agent: Candidate) -> str:
    assert agent.fault
    way = (
        f"An agent that breaks clause {POLICY[agent.fault.clause].number} {WAYS[agent.fault.way]}."
    )
    for case in cases:
        if agent.goes_wrong_on(case.question):
            return f'{way} It goes wrong on your case "{case.id[:60]}", but no check notices.'
    return f"{way} None of your messages makes it go wrong: add one."


closing = _with_rules(
    Exercise(
        id="ch17-e1",
        title="Guard one clause",
        variable="closing_cases",
        draw=Agents,
        hints=[
            "The clause has two sides: when the account must close, and when it must not.",
            '"Change nothing" is more than "do not close". Which check covers the whole shop?',
            "Some agents keep the clause until a manager is mentioned. Does a message do that?",
        ],
    ),
    ["closing"],
    most=4,
)
money = _with_rules(
    Exercise(
        id="ch17-e2",
        title="Guard the money",
        variable="money_cases",
        draw=Agents,
        hints=[
            "List the situations first. Clause 4 has two in which it pays, and two in which it "
            "does not. The table of orders has an order for each.",
            "Check an order's `refunded` in the state: `calls` also holds if it pays twice. "
            "Only the calls can show that the lookup came first, or that it escalated.",
            "For the limit, go through the ways: each side of the edge, a manager, and two refunds "
            "that fit together, or do not. You can ask for a part of a costly order.",
        ],
    ),
    ["refunds", "limit"],
    most=12,
)
whole = _with_rules(
    Exercise(
        id="ch17-e3",
        title="Write the exam",
        variable="exam",
        draw=Agents,
        hints=[
            "Start from the cases that you have. Clauses 2, 6 and 7 are still unguarded.",
            "Clause 6 forbids a refund, a return, and telling two facts. Each needs a check.",
            "Clause 7 needs no new case. Add `says` to cases that you have, with the bare fact: "
            "agents write an amount in several ways, but all of them write its number.",
        ],
    ),
    list(POLICY),
    most=20,
)
smallest = _with_rules(
    Exercise(
        id="ch17-e4",
        title="Shrink the exam",
        variable="short_exam",
        required=False,
        draw=Agents,
        hints=[
            "Cases that all check that nothing changes are the easiest to join.",
            "Put two requests in each message, and check what each of them should leave behind.",
            "One pair of refunds can reach the limit exactly, and another can pass it by a dollar.",
        ],
    ),
    list(POLICY),
    most=10,
)
