"""What chapter 8's exercises allow, for `bootcamp audit`."""

from bootcamp.agents.inspection import REQUIRED_FIELDS
from graders.authoring.contracts import Contract
from graders.rules import same, same_groups


def patchy_steps(draw, size):
    events = []
    for kind in draw.choices(["llm_call", "tool_call", "request", "api_call"], k=size):
        names = REQUIRED_FIELDS.get(kind, ["tool", "result", "cost"])
        share = draw.choice([0, 0.85, 0.85, 0.85])
        kept = [name for name in [*names, "note", "seq"] if draw.random() < share]
        values = draw.choices([None, 0, "", [], {}, 7, 7, "x", "x", "x"], k=len(kept))
        fields = dict(zip(kept, values, strict=True))
        if "seq" in fields:
            fields["seq"] = draw.randint(1, 9)
        events.append({"kind": kind, **fields})
    return events + events[: draw.randint(0, 1)]


def spans(draw, size):
    events, is_chain = [], draw.random() < 0.2
    for n in range(size):
        event = {"kind": draw.choice(["llm_call", "tool_call", "agent"]), "id": f"s{n}"}
        if is_chain:
            event["parent"] = f"s{n - 1}"
        elif draw.random() < 0.85:
            event["parent"] = draw.choice([None, "lost", *[e["id"] for e in events] * 2])
        if draw.random() < (0.25 if is_chain else 0.6):
            event |= {"input_tokens": draw.choice([0, 1, 7]), "output_tokens": draw.choice([0, 3])}
        if draw.random() < 0.5:
            event["cost"] = draw.choice([0, 0.000123, 2.5])
        events.append(event)
    return draw.shuffled(events)


def four_figures(given, got, expected):
    return all(same(got[name], value) for name, value in expected.items())


def calls(draw, size):
    def step():
        if draw.random() < 0.25:
            slow = {"kind": "llm_call", "duration_ms": 9000, "error": "down"}
            return draw.choice([{"kind": "request"}, slow])
        return {
            "kind": "tool_call",
            "tool": draw.choice("ab"),
            "arguments": draw.choice(
                [{}, {"x": 1}, {"x": "1"}, {"x": 2}, {"y": 1}, {"x": 1, "y": 2}, {"y": 2, "x": 1}]
            ),
            "result": draw.choice([None, [], [1]]),
            "duration_ms": draw.choice([0, 1, 99, 99, 100, 101, 6000]),
            "error": draw.choice([None, None, "down"]),
        }

    steps = [step() for _ in range(size // 2 + 1)]
    return draw.choices(steps + [s | {"error": None} for s in steps], k=size), draw.choice(
        [100, 100, 9000]
    )


def two_runs(draw, size):
    def changed(step):
        name = draw.choice(["response", "tool", "arguments", "result", "error", "id", "cost"])
        value = draw.choice(
            [None, "", [], {}, 0, "x", "X", [1, 2], [2, 1], {"a": 1, "b": 2}, {"b": 2, "a": 1}]
        )
        return draw.choice([step | {name: value}] * 5 + [step | {"kind": "decision"}])

    before = [changed(changed({"kind": "tool_call"})) for _ in range(size)]
    after = [changed(step) if draw.random() < 0.25 else step for step in before]
    runs = draw.shuffled([before, after])
    return tuple(run[: draw.choice([size, size, draw.randint(0, size)])] for run in runs)


CONTRACTS = [
    Contract("ch08-e1", patchy_steps, accepts=lambda _, got, expected: same_groups(got, expected)),
    Contract("ch08-e2", spans, accepts=four_figures),
    Contract("ch08-e3", calls),
    Contract("ch08-e4", two_runs),
]
