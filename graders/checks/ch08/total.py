"""ch08-e2: total a run, counting each model call once."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import permutations
from typing import Any

from bootcamp.traces import Event
from bootcamp.traces.totals import calls, totals
from graders.checks.ch08.draws import spans
from graders.checks.ch08.steps import Steps
from graders.rules import Answer, Contract, Exercise, same

SUMMED = ("input_tokens", "output_tokens", "cost")
COST_TOLERANCE = 1e-7


@dataclass(frozen=True, slots=True)
class Spans:
    """Spans, outermost first, and the real model calls among them."""

    events: list[Event]
    calls: list[Event]

    def __add__(self, other: "Spans") -> "Spans":
        return Spans(self.events + other.events, self.calls + other.calls)

    def usage(self) -> Event:
        return {name: round(sum(call.get(name, 0) for call in self.calls), 6) for name in SUMMED}

    def case(self) -> tuple[list[Event], Event]:
        return self.events, {"model_calls": len(self.calls), **self.usage()}


NOTHING = Spans([], [])


class Trees(Steps):
    """Trees of spans, built from the real calls outwards so that the totals are known."""

    def span(self, kind: str, **fields: Any) -> Event:
        return {"kind": kind, "id": f"{self.getrandbits(40):010x}", **fields}

    def call(self, kind: str = "llm_call", **fields: Any) -> Spans:
        event = self.span(kind, **(fields or self.usage()))
        return Spans([event], [event])

    def several(self, count: int) -> Spans:
        return sum((self.call() for _ in range(count)), NOTHING)

    def around(self, inner: Spans, kind: str = "llm_call", repeats: bool = True) -> Spans:
        """A new span over all of `inner`, which repeats its usage or stays quiet."""
        outer = self.span(kind, **(inner.usage() if repeats else {}))
        nested = [event | {"parent": event.get("parent", outer["id"])} for event in inner.events]
        return Spans([outer, *nested], inner.calls)

    def quiet(self, **fields: Any) -> Spans:
        return Spans([self.span("tool_call", **fields)], [])

    def among_quiet(self, inner: Spans) -> list[Spans]:
        """Wrappers with three children: `inner` first, second or last, and two without usage."""
        rows = [[inner if n == place else self.quiet() for n in range(3)] for place in range(3)]
        return [self.around(sum(row, NOTHING)) for row in rows]

    def tangle(self) -> Spans:
        hidden = self.around(self.around(self.call(), "span", repeats=False))
        inner = hidden + self.around(self.around(self.call())) + self.several(self.randint(1, 3))
        return self.around(inner, "agent")


total = Exercise(
    id="ch08-e2",
    title="Total a run",
    variable="total_run",
    parameters=["events"],
    forbids=[totals],
    draw=Trees,
    hints=[
        "Work out first which spans must be left out. Adding up the rest is the easy half.",
        "Going down the tree is hard, but going up is easy: a dict from each `id` to its `parent` "
        "lets you climb from any span to the top.",
        "Every span that you pass while climbing from a span with usage has usage beneath it.",
    ],
)


def _same_totals(got: Any, expected: Event) -> bool:
    return isinstance(got, dict) and all(
        same(got.get(name), value, COST_TOLERANCE if name == "cost" else 0)
        for name, value in expected.items()
    )


def _expect(answer: Answer, runs: Iterable[Spans], why: str, hint: str) -> None:
    answer.expect((run.case() for run in runs), equal=_same_totals, why=why, hint=hint)


@total.rule()
def sums(answer: Answer, draw: Trees) -> None:
    """With no nesting, all four figures are plain sums, and 0 for an empty run."""
    # Their sum has six decimals, but each has seven.
    cheap = [draw.call(input_tokens=n, output_tokens=n, cost=0.0000014) for n in range(1, 6)]
    # Their sum is too much for 32 bits, as a whole number or as a float.
    vast = [draw.call(input_tokens=110_000_001 + n, output_tokens=n, cost=n) for n in range(1, 22)]
    _expect(
        answer,
        [*map(draw.several, (0, 1, 2, 3, 9)), sum(cheap, NOTHING), sum(vast, NOTHING)],
        why="These are the figures that a bill is checked against.",
        hint="Are all four keys there, spelled as in the task? Leave the cost unrounded.",
    )


@total.rule(needs=sums)
def sparse(answer: Answer, draw: Trees) -> None:
    """A call needs usage, though it may be 0. It needs no particular kind, and no `cost`."""
    tool = draw.quiet()
    unpriced = draw.call(input_tokens=draw.randint(100, 999), output_tokens=draw.randint(5, 99))
    _expect(
        answer,
        [
            tool,
            unpriced,
            draw.around(draw.call(), repeats=False),
            tool + unpriced + draw.call(),
            draw.quiet(cost=0.5) + draw.call() + unpriced,
        ],
        why="Most spans of a real trace have no tokens, and few traces carry prices.",
        hint="Which key says that a span reports usage? What if `cost` is not there?",
    )
    cached = draw.call(input_tokens=0, output_tokens=draw.randint(5, 99), cost=0)
    _expect(
        answer,
        [
            cached,
            draw.call(input_tokens=0, output_tokens=0),
            draw.call(input_tokens=draw.randint(100, 999), output_tokens=0),
            draw.call(input_tokens=0, output_tokens=7, cost=0.000105),
            *map(draw.call, ("span", "agent", "tool_call")),
        ],
        why="A cached prompt can count as 0 tokens, and each framework has its own kinds of span.",
        hint="Do you ask only whether `input_tokens` is there, and not for its value or the kind?",
    )


@total.rule(needs=sums)
def wrappers(answer: Answer, draw: Trees) -> None:
    """A span with usage directly beneath it is left out, whatever its kind."""
    runs = [draw.around(draw.call()), draw.around(draw.around(draw.call()))]
    runs += [draw.around(draw.several(count), "agent") for count in (2, 5)]
    runs.append(sum(runs, draw.call()))
    runs += draw.among_quiet(draw.call())
    runs += [draw.around(draw.call(kind)) for kind in ("span", "tool_call")]
    # A wrapper's own figures need not match those beneath it, and either may be 0.
    nothing = {"input_tokens": 0, "output_tokens": 0}
    for inner, outer in [
        (nothing, draw.usage()),
        (draw.usage(), nothing),
        (draw.usage(), draw.usage()),
    ]:
        wrapped = draw.around(draw.call(**inner), "tool_call")
        runs.append(Spans([wrapped.events[0] | outer, *wrapped.events[1:]], wrapped.calls))
    _expect(
        answer,
        runs,
        why="The outer span only repeats what its calls used. The provider billed them once.",
        hint="An agent's span repeats the sum of several calls, so equal numbers are no guide.",
    )


@total.rule(needs=(sparse, wrappers))
def depth(answer: Answer, draw: Trees) -> None:
    """Beneath means at any depth, and only spans with usage make another a repeat."""
    runs, buried = [], draw.call()
    for levels, kind in enumerate(["span", "tool_call", "agent", "llm_call"] * 26, 1):
        buried = draw.around(buried, kind, repeats=False)
        if levels in (1, 2, 3, 4, 12, 104):
            runs.append(draw.around(buried))
    busy = draw.around(draw.quiet(), "span", repeats=False)
    for row in permutations([busy, draw.around(draw.call(), "span", repeats=False)]):
        runs.append(draw.around(sum(row, NOTHING)))
    runs += draw.among_quiet(draw.around(draw.call(), "span", repeats=False))
    runs.append(draw.around(draw.around(draw.call(input_tokens=0, output_tokens=1), repeats=False)))
    call = draw.call()
    for kind in ("span", "llm_call"):
        beneath = Spans([draw.span(kind, parent=call.events[0]["id"])], [])
        runs += [call + beneath, draw.around(call + beneath), draw.around(beneath + call)]
    _expect(
        answer,
        [*runs, draw.tangle()],
        why="Quiet spans, such as an HTTP request, sit both above and below real calls.",
        hint="Do you climb past a parent that has no usage? Do you climb only from spans with it?",
    )


@total.rule(needs=wrappers)
def twins(answer: Answer, draw: Trees) -> None:
    """Separate calls with the same numbers all count."""
    usage = draw.usage()
    pair = draw.call(**usage) + draw.call(**usage)
    wrapped = draw.around(draw.call(**usage)) + draw.around(draw.call(**usage))
    _expect(
        answer,
        [pair, wrapped, draw.around(pair, "agent")],
        why="A retry sends the same prompt again, and is billed again.",
        hint="What tells a repeat from a retry: its numbers, or its place in the tree?",
    )


@total.rule(needs=(depth, twins))
def disorder(answer: Answer, draw: Trees) -> None:
    """Spans come in any order, and a `parent` may be None or name a span that is not there."""
    chain = draw.around(draw.around(draw.call(), repeats=False))
    runs = [Spans(list(order), chain.calls) for order in permutations(chain.events)]
    orphans = [draw.call(parent="lost", **draw.usage()) for _ in range(2)]
    runs.append(sum(orphans, NOTHING) + chain)
    for tree in (draw.call(), draw.around(draw.call()), draw.tangle()):
        for parent in (None, "lost"):
            events = [tree.events[0] | {"parent": parent}, *tree.events[1:]]
            runs += [Spans(order, tree.calls) for order in (events[::-1], draw.shuffled(events))]
    _expect(
        answer,
        runs,
        why="Exporters write a span when it ends, so children come first, and some never arrive.",
        hint="Do you read every span before you climb? Where does a climb to a lost parent stop?",
    )
    wrapped = draw.around(draw.call())
    _expect(
        answer,
        [wrapped, Spans(wrapped.events[:1], wrapped.events[:1])],
        why="This span's child never arrived. In an earlier run, a span with its id had one.",
        hint="Does your function keep anything from call to call?",
    )


def _kits_totals(events: list[Event]) -> Event:
    """The kit tells a call by its kind, and this exercise by its usage."""
    marked = [
        event | {"kind": "llm_call" if "input_tokens" in event else "span", "tool": None}
        for event in events
    ]
    return Spans(events, calls(marked, "llm_call")).case()[1]


total.set_contract(Contract(spans, reference=_kits_totals, equal=_same_totals, count=100))
