"""ch08-e1: find the steps with missing fields."""

from collections.abc import Iterable, Iterator

from bootcamp.agents.inspection import MAY_BE_NONE, REQUIRED_FIELDS, missing_fields
from bootcamp.traces import Event
from graders.checks.ch08.draws import patchy_steps
from graders.checks.ch08.steps import FILLER, Steps
from graders.rules import Answer, Contract, Exercise, same_groups

fields = Exercise(
    id="ch08-e1",
    title="Find the steps with missing fields",
    variable="missing_fields",
    parameters=["events"],
    forbids=[missing_fields],
    draw=Steps,
    hints=[
        "`enumerate(events)` gives each step with its position. `REQUIRED_FIELDS.get(kind, [])` "
        "gives what that step must have.",
        '`not event.get("cost")` is also true of a cost of 0. Ask two questions instead: is the '
        "key there, and is its value `None`?",
    ],
)


def _each_field(draw: Steps) -> Iterator[tuple[Event, str]]:
    for make in (draw.tool_call, draw.model_call):
        for name in REQUIRED_FIELDS[make()["kind"]]:
            yield make(), name


def _without(event: Event, names: Iterable[str]) -> Event:
    return {key: value for key, value in event.items() if key not in names}


@fields.rule()
def complete(answer: Answer, draw: Steps) -> None:
    """Complete calls are left out, so a run of them gives {}."""
    runs = [[], [draw.tool_call()], [draw.model_call()], [draw.tool_call(result=None)]]
    answer.expect(
        ((run, {}) for run in [*runs, [draw.tool_call(error="down")], draw.calls(6)]),
        why="Nothing is missing here, and false alarms teach people to ignore the report.",
        hint="Which two fields may hold None? Is a step with nothing missing left out?",
    )


@fields.rule(needs=complete)
def absent(answer: Answer, draw: Steps) -> None:
    """A required key that is not there is reported, under its step's position."""
    cases = []
    for event, name in _each_field(draw):
        for before in ([], draw.calls(draw.randint(1, 5))):
            cases.append(([*before, _without(event, [name])], {len(before): [name]}))
    answer.expect(
        cases,
        equal=same_groups,
        why="What the recorder never wrote down cannot be recovered later.",
        hint="Is each position a number, counted from 0? And `error: None` says that nothing went "
        "wrong, but what does no `error` key at all say?",
    )


@fields.rule(needs=absent)
def null(answer: Answer, draw: Steps) -> None:
    """None counts as missing, except in `result` and `error`."""
    answer.expect(
        (
            ([event | {name: None}], {} if name in MAY_BE_NONE else {0: [name]})
            for event, name in _each_field(draw)
        ),
        equal=same_groups,
        why="A key that holds None passes a test for the key, and still tells the reader nothing.",
        hint="Do you look at the value as well as the key?",
    )


@fields.rule(needs=complete)
def empty(answer: Answer, draw: Steps) -> None:
    """0, "", [] and {} are recorded values, not missing ones."""
    answer.expect(
        (
            ([event | {name: type(event[name])()}], {})
            for event, name in _each_field(draw)
            if event[name] is not None
        ),
        why="A cached call really costs 0, and a model that calls a tool may really say nothing.",
        hint="What does `if not value` make of 0?",
    )


@fields.rule(needs=absent)
def every(answer: Answer, draw: Steps) -> None:
    """Every missing field of every step is reported, once."""
    cases = []
    for count in (1, 2, 5, 8):
        calls = draw.calls(count)
        lost = [draw.sample(REQUIRED_FIELDS[call["kind"]], draw.randint(2, 4)) for call in calls]
        cases.append((list(map(_without, calls, lost)), dict(enumerate(lost))))
    # A failed call owes the same fields, and a recorder's own numbers are not positions.
    failed = [draw.tool_call(error="down", seq=7), draw.model_call(error="down", seq=3)]
    failed = [_without(failed[0], ["result"]), _without(failed[1], ["cost"]) | {"response": None}]
    cases.append((failed, {0: ["result"], 1: ["response", "cost"]}))
    cases += [([{"kind": kind}], {0: list(names)}) for kind, names in REQUIRED_FIELDS.items()]
    # No value of another field, empty or an error, excuses a missing one.
    for event, name in _each_field(draw):
        hollow = {key: type(value)() for key, value in event.items() if key != "kind"}
        for changes in (hollow, {"error": "down"}):
            lacking = _without(event | changes, [name])
            run = [lacking] if name in MAY_BE_NONE else [lacking, lacking | {name: None}]
            cases.append((run, {position: [name] for position in range(len(run))}))
    late = {len(FILLER) + n: ["result"] for n in range(30)}
    cases.append(([*FILLER, *[failed[0]] * len(late)], late))
    twin = _without(draw.tool_call(), ["result"])
    answer.expect(
        [*cases, ([twin, twin], {0: ["result"], 1: ["result"]})],
        equal=same_groups,
        why="Whoever mends the recorder needs the whole list, or has to come back for each field.",
        hint="Does anything stop early or overwrite? `events.index` finds only the first of twins.",
    )


@fields.rule(needs=absent)
def kinds(answer: Answer, draw: Steps) -> None:
    """Steps of other kinds need no fields, but still take up a position."""
    cases: list[tuple[list[Event], dict[int, list[str]]]] = []
    for kind in (
        "request",
        "decision",
        "retrieve",
        "api_call",
        "tool",
        "mcp_tool_call",
        "llm_call_start",
        f"note_{draw.randint(1, 99)}",
    ):
        gappy = _without(draw.tool_call(), ["result"])
        cases += [([{"kind": kind}], {}), ([{"kind": kind}, gappy], {1: ["result"]})]
    turns = [{"kind": "request"}, gappy, {"kind": "decision"}] * 2
    cases.append((turns, {1: ["result"], 4: ["result"]}))
    for call in (draw.tool_call(), draw.model_call()):
        cases.append(([call | {"kind": "decision", "duration_ms": None}], {}))
    cases.append(([draw.model_call(tool="list_alerts"), draw.tool_call(model=None)], {}))
    answer.expect(
        cases,
        equal=same_groups,
        why="A real trace has many kinds of step, and a position must lead to the right one.",
        hint="What happens when a kind is not in REQUIRED_FIELDS? Do you filter before you count? "
        "Only `kind` says what a step is.",
    )


fields.set_contract(Contract(patchy_steps, reference=missing_fields, equal=same_groups, count=100))
