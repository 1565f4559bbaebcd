"""ch08-e4, homework: find where two runs part."""

from collections.abc import Iterator

from bootcamp.agents.inspection import first_divergence
from bootcamp.traces import Event
from graders.checks.ch08.draws import LOOKALIKES, two_runs
from graders.checks.ch08.steps import FILLER, Steps
from graders.rules import Answer, Contract, Exercise

divergence = Exercise(
    id="ch08-e4",
    title="Find where two runs part",
    variable="first_divergence",
    parameters=["before", "after"],
    required=False,
    forbids=[first_divergence],
    draw=Steps,
    hints=[
        "Reduce each step to the six fields that count, with `.get`, and compare those.",
        "`zip` stops at the end of the shorter run. What is left to check once it has?",
    ],
)


def _changed_steps(draw: Steps) -> Iterator[tuple[Event, Event]]:
    """Pairs that differ in one of the fields that count."""
    thought, call = draw.model_call(), draw.tool_call()
    yield {"kind": "request"}, {"kind": "decision"}
    yield thought, thought | {"response": "No idea."}
    yield call | {"id": "a"}, call | {"id": "a", "result": None}
    changes: Event = {"tool": "page_owner", "arguments": {}, "result": [], "error": "down"}
    for name, value in changes.items():
        yield call, call | {name: value}
    bare: Event = {"kind": "tool_call"}
    values: Event = {"error": "down", "result": [], "response": "", "arguments": {}, "tool": "x"}
    for name, pairs in LOOKALIKES.items():
        for old, new in pairs:
            yield bare | {name: old}, bare | {name: new}
            if old is None:
                yield bare | {name: new}, bare
    yield bare | {"result": "down"}, bare | {"error": "down"}
    full = bare | {name: pairs[-1][0] for name, pairs in LOOKALIKES.items()} | {"response": "Up"}
    for name, value in values.items():
        yield full, full | {name: value}
    for kind in ("request", "llm_call", "tool_call", "decision"):
        for name in ("response", "tool", "arguments", "result", "error"):
            yield {"kind": kind}, {"kind": kind, name: values[name]}


@divergence.rule()
def alike(answer: Answer, draw: Steps) -> None:
    """Two runs that are the same give None."""
    empty = [draw.model_call(response=""), draw.tool_call(arguments={}, result=[])]
    a, b = ([{"kind": "tool_call", "arguments": dict.fromkeys(keys, 1)}] for keys in ("xy", "yx"))
    runs = [[], draw.calls(1), draw.run(7), empty, FILLER]
    answer.expect(
        [*(((run, run), None) for run in runs), ((a, b), None)],
        why="These runs never part, so there is no step to point at.",
        hint="Not every step has every field. What do you return when the loop finds nothing? "
        "Two dicts can be equal when their texts are not.",
    )


@divergence.rule(needs=alike)
def behaviour(answer: Answer, draw: Steps) -> None:
    """The answer is the first position at which any of the six fields differs."""
    pairs = list(_changed_steps(draw))
    examples = [(([a], [b]), 0) for a, b in pairs]
    twin, other = pairs[0]
    examples.append((([twin, twin], [twin, other]), 1))
    examples.append((([twin, other], [twin, twin]), 1))
    # As text, and in a set, 16 comes before 7.
    examples.append((([twin] * 17, [other if n in (7, 16) else twin for n in range(17)]), 7))
    examples.append((([*FILLER, twin, twin], [*FILLER, other]), len(FILLER)))
    for start, (a, b) in zip(draw.lead_ins(), draw.shuffled(pairs), strict=False):
        for tails in [(0, 0), (2, 2), (0, 2), (2, 1)]:
            runs = [*start, a, *draw.calls(tails[0])], [*start, b, *draw.calls(tails[1])]
            examples.append((runs, len(start)))
    answer.expect(
        examples,
        why="Everything after this step may differ merely because this step did.",
        hint="Do you compare all six fields, even one that only one step has, and stop at the "
        "first step that differs? An empty value is not None.",
    )


@divergence.rule(needs=alike)
def noise(answer: Answer, draw: Steps) -> None:
    """Nothing else counts: not times, tokens, costs, ids, or None for a missing field."""
    step = draw.model_call(id="a", start_ms=0)
    changes = {"id": "b", "start_ms": 7, "duration_ms": 1, "cost": 1.0, "input_tokens": 1}
    changes |= {"model": "other", "prompt": [], f"note_{draw.randint(1, 99)}": "new"}
    changes |= {"detail": "other", "seq": 9, "output_tokens": 1, "tools": [], "tool_calls": []}
    answer.expect(
        ((([step], [step | {name: value}]), None) for name, value in changes.items()),
        why="Such fields differ even between runs that act alike, so every pair would part.",
        hint="Pick out the fields that count, instead of removing those that do not.",
    )
    bare, fine = [{"kind": "tool_call"}], [{"kind": "tool_call", "error": None}]
    answer.expect(
        [((bare, fine), None), ((fine, bare), None)],
        why="One recorder writes `error: None` where another leaves the field out.",
        hint="A field that a step does not have counts as None, which is what `.get` gives.",
    )


@divergence.rule(needs=alike)
def length(answer: Answer, draw: Steps) -> None:
    """If one run is the start of the other, they part where the shorter one ends."""
    pairs = [(start, [*start, *draw.calls(draw.randint(1, 3))]) for start in draw.lead_ins()]
    pairs.append((FILLER[:2], FILLER[:40]))
    answer.expect(
        ((runs, len(short)) for short, long in pairs for runs in ((short, long), (long, short))),
        why="A run that stops early has behaved differently, though all of its steps agree.",
        hint="Either run can be the shorter one.",
    )


divergence.set_contract(Contract(two_runs, reference=first_divergence, count=150))
