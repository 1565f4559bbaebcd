"""ch08-e3: find the first step that went wrong."""

from collections.abc import Iterator
from itertools import combinations
from typing import Any

from bootcamp.agents.inspection import first_wrong_step
from bootcamp.traces import Event
from graders.checks.ch08.draws import ARGUMENTS, retried_calls
from graders.checks.ch08.steps import FILLER, Steps
from graders.rules import Answer, Contract, Exercise

Example = tuple[tuple[list[Event], int], int | None]


class Failures(Steps):
    """Healthy tool calls take under a second, and every limit is longer."""

    def limit(self) -> int:
        return self.randrange(1000, 20_001, 500)

    def errored(self) -> Event:
        return self.tool_call(result=None, error=self.choice(["refused", "HTTP 503", "no route"]))

    def timed_out(self, limit: int, over: int = 0) -> Event:
        return self.tool_call(result=[], duration_ms=limit + over)

    def failures(self) -> Iterator[tuple[Event, int]]:
        """A failed call of each sort, with its limit."""
        yield self.errored(), self.limit()
        limit = self.limit()
        yield self.timed_out(limit), limit

    def retry(self, call: Event, **changes: Any) -> Event:
        """The same request again, working this time."""
        return self.tool_call(**{"tool": call["tool"], "arguments": call["arguments"], **changes})

    def placed(self, events: list[Event], limit: int, wrong: int | None) -> Iterator[Example]:
        """These steps alone, and then late in a longer run."""
        for before in ([], [{"kind": "request"}, *self.calls(self.randint(2, 4))]):
            yield ([*before, *events], limit), None if wrong is None else len(before) + wrong


wrong_step = Exercise(
    id="ch08-e3",
    title="Find the first step that went wrong",
    variable="first_wrong_step",
    parameters=["events", "limit_ms"],
    forbids=[first_wrong_step],
    draw=Failures,
    hints=[
        "Write a helper first that says whether one tool call failed. You need it twice.",
        "For a failed call at `position`, the candidates for its retry are "
        "`events[position + 1:]`. Not all of them are tool calls.",
    ],
)


@wrong_step.rule()
def healthy(answer: Answer, draw: Failures) -> None:
    """With no failed tool call the answer is None, even if a result is empty or a model slow."""
    limit = draw.limit()
    fine = [
        [],
        [draw.tool_call(result=[])],
        [draw.tool_call(result=None)],
        [draw.tool_call(duration_ms=limit - 1) for _ in range(2)],
        [draw.tool_call(duration_ms=limit - 0.5)],
        [draw.tool_call(duration_ms=0)],
        [draw.tool_call(result={"error": "none"})],
        [draw.model_call(duration_ms=2 * limit)],
        [draw.model_call(error="overloaded")],
        *([draw.errored() | {"kind": kind}] for kind in ("tool_result", "api_call")),
        draw.run(9),
    ]
    answer.expect(
        (((events, limit), None) for events in fine),
        why="No tool call failed. A quick, empty result is an answer: there was nothing to find.",
        hint="Do you judge only tool calls, and only by their error and their duration?",
    )


@wrong_step.rule(needs=healthy)
def errored(answer: Answer, draw: Failures) -> None:
    """A tool call with an error is found, by its position in the whole run."""
    answer.expect(
        (
            example
            for call in (draw.errored(), draw.errored() | {"result": [1], "duration_ms": 0})
            for after in (
                [],
                [draw.model_call(), draw.tool_call(tool="page_owner"), {"kind": "decision"}],
            )
            for example in draw.placed([call, *after], draw.limit(), 0)
        ),
        why="Whatever the agent said after this step, it said without the facts that it asked for.",
        hint="Positions start at 0, and steps of every kind count.",
    )


@wrong_step.rule(needs=errored)
def silent(answer: Answer, draw: Failures) -> None:
    """A tool call that took `limit_ms` or longer failed, whatever it returned."""
    cases: list[Example] = []
    for limit in (1000, draw.limit(), 30_000):
        late = draw.tool_call(duration_ms=limit + draw.randint(1, 50))
        gave_none = draw.timed_out(limit) | {"result": None}
        said_so = gave_none | {"error": "timed out"}
        for call in (draw.timed_out(limit), draw.timed_out(limit, 1), late, gave_none, said_so):
            cases += draw.placed([call], limit, 0)
    answer.expect(
        cases,
        why="A wrapper can hide a time-out's error, but it cannot hide the wait.",
        hint="Do you use the limit that you are given? Does exactly the limit count?",
    )


@wrong_step.rule(needs=silent)
def earliest(answer: Answer, draw: Failures) -> None:
    """Of several wrong steps, the earliest is the answer."""
    limit = draw.limit()
    loud, quiet = draw.errored(), draw.timed_out(limit)
    cases = [*draw.placed([loud, quiet], limit, 0), *draw.placed([quiet, loud], limit, 0)]
    # As text, and in a set, 16 comes before 7.
    events = [{7: loud, 16: quiet}.get(n, {"kind": "request"}) for n in range(17)]
    cases += [((events, limit), 7), (([*FILLER, quiet, loud], limit), len(FILLER))]
    answer.expect(
        cases,
        why="Later failures are often only effects of the first, which may be the quietest.",
        hint="Do you look for both sorts of failure in the same pass?",
    )


@wrong_step.rule(needs=silent)
def recovered(answer: Answer, draw: Failures) -> None:
    """A failure is passed over if the same call works later, however much later."""
    cases: list[Example] = []
    for failed, limit in draw.failures():
        retry = draw.retry(failed)
        cases += draw.placed([failed, retry], limit, None)
        cases += draw.placed([failed, failed, *draw.calls(3), retry], limit, None)
        cases += draw.placed([failed, retry, draw.errored()], limit, 2)
        cases += draw.placed([failed, retry, *(draw.tool_call() for _ in range(3))], limit, None)
        cases += draw.placed([failed, failed, failed, retry, draw.errored()], limit, 4)
        other = draw.errored() | {"tool": "page_owner"}
        bare: Event = failed | {"arguments": {}}
        cases += draw.placed([failed, other, retry], limit, 1)
        cases += draw.placed([failed, other, retry, draw.retry(other)], limit, None)
        cases += draw.placed([bare, draw.retry(bare, result=None, duration_ms=0)], limit, None)
        cases += draw.placed([failed, draw.retry(failed, result=[])], limit, None)
    failed = draw.errored()
    cases += draw.placed([failed, draw.retry(failed, duration_ms=29_999)], 30_000, None)
    for between in (FILLER, [draw.tool_call()] * 30, [failed] * 12):
        cases.append((([failed, *between, draw.retry(failed)], 5000), None))
    answer.expect(
        cases,
        why="The agent asked again and got its facts, so the cause of a bad answer lies elsewhere.",
        hint="Do you search all of the later steps? Do you go on after a recovered failure?",
    )
    failed = draw.errored()
    failed["arguments"] |= {"minutes": draw.randint(5, 60)}
    retry = draw.retry(failed, arguments=dict(reversed(failed["arguments"].items())))
    answer.expect(
        draw.placed([failed, retry], draw.limit(), None),
        why="A model may write the same arguments in another order when it asks again.",
        hint="Two dicts can be equal when their texts are not.",
    )


@wrong_step.rule(needs=(earliest, recovered))
def unrecovered(answer: Answer, draw: Failures) -> None:
    """Only a later call, with the same tool and arguments, that did not fail makes it good."""
    cases: list[Example] = []
    for failed, limit in draw.failures():
        for other in (
            draw.tool_call(tool=failed["tool"]),
            draw.retry(failed, tool="page_owner"),
            draw.retry(failed, arguments=failed["arguments"] | {"minutes": 5}),
            draw.retry(failed, arguments={"team": failed["arguments"]["service"]}),
            draw.retry(failed, arguments={}),
            draw.retry(failed, arguments={"service": failed["arguments"]["service"].upper()}),
            draw.retry(failed, arguments={"service": failed["arguments"]["service"] + "-2"}),
            draw.retry(failed, error="refused"),
            draw.retry(failed, duration_ms=limit),
        ):
            cases += draw.placed([failed, other], limit, 0)
        cases += draw.placed([draw.retry(failed), failed], limit, 1)
        mention = {"kind": "llm_call", "tool": failed["tool"]}
        cases.append((([failed | {"arguments": {}}, mention], limit), 0))
    failed, retry = draw.errored(), draw.tool_call(tool="page_owner")
    for row in ARGUMENTS:
        for one, other in combinations(row, 2):
            pair = [failed | {"tool": "page_owner", "arguments": one}, retry | {"arguments": other}]
            if one != other:
                cases.append(((pair, 5000), 0))
    # An argument may have the name of one of the call's own fields.
    pair = [call | {"arguments": {"tool": "x"}} for call in (failed, retry)]
    cases.append(((pair, 5000), 0))
    answer.expect(
        cases,
        why="The agent never got a fresh answer to this question.",
        hint="Compare the tool and its arguments. Does the retry come later, and did it work?",
    )
    failed = draw.errored()
    answer.expect(
        draw.placed([failed, draw.retry(failed), failed], draw.limit(), 2),
        why="The call was made good once, and then it failed again.",
        hint="`events.index` finds only the first of twins. `enumerate` gives each its position.",
    )


wrong_step.set_contract(Contract(retried_calls, reference=first_wrong_step, count=120))
