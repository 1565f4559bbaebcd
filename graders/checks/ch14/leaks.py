"""ch14-e3: find the runs that read the future."""

from bootcamp.court import lookahead
from bootcamp.traces import Event, Trace
from graders.rules import Answer, Contract, Draw, Exercise, same_groups

SOURCES = ("news", "momentum", "stretch", "atr", "memory", "search", "forecast", "index", "notes")

_RUN_NAMES = ("monday", "Monday", "bank run", "run-1", "run-10", "run-9", "0", "news")
_ALIKE_SOURCES = (
    ("news", "News", "news wire", "new"),
    ("atr", "atr_14", "at", "ATR"),
    ("index", "feed.a", "feed.b", "a, b"),
    SOURCES,
)
# Two minutes are equal, or differ by more than float noise.
_MINUTES = (
    (0, 1, 2),
    (0, 0.5, 1),
    (300, 300.0, 301),
    (9, 10, 100),
    (90, 90.25, 90.75),
    (0, 2e-6, 5),
    (59.9999, 60, 60.0001),
    (5, 1439, 1441, 9000),
    (29_000_000, 29_000_000.25, 29_000_001),
)
_KINDS = ("retrieve", "decision", "tool_call", "llm_call")


class Runs(Draw):
    def names(self, count: int) -> list[str]:
        return [f"run-{number}" for number in self.sample(range(10, 999), count)]

    def sources(self, count: int) -> list[str]:
        return self.sample(SOURCES, count)

    def read(self, early: dict[str, float], at: float | None = None) -> Event:
        """An event that read each source so many minutes early; below 0 is after it existed."""
        now = self.randint(60, 400) if at is None else at
        return {"kind": "retrieve", "at": now, "known_at": {s: now + m for s, m in early.items()}}

    def any_runs(self, size: int) -> dict[str, list[Event]]:
        """Runs that read the same few sources at the same few minutes, in no order."""
        sources, minutes = self.few(self.choice(_ALIKE_SOURCES), 6), self.choice(_MINUTES)
        runs: dict[str, list[Event]] = {
            name: [] for name in self.few(_RUN_NAMES, self.choice([1, 2, 3, 5]))
        }
        for position, name in enumerate(self.choices(list(runs), k=size)):
            at = self.choice(minutes)
            event: Event = {"at": at}
            if self.chance(0.8):
                # A source of its own, so that no other event can make up for missing this one.
                own = [f"feed {position}"] if self.chance(0.3) else []
                read = self.few([*sources, *own], self.choice([2, 3, 7]))
                event["known_at"] = {source: self.choice(minutes) for source in read}
            elif self.chance(0.7):
                event = self.choice([{}, {"at": at, "known_at": {}}])
            if self.chance(0.3):
                event = {"kind": self.choice(_KINDS), "error": None} | event
            runs[name].append(event)
        return runs


def _touched_runs(runs: dict[str, list[Event]]) -> dict[str, set[str]]:
    leaks = {
        name: lookahead.find_leaks(Trace(name, tuple(events))) for name, events in runs.items()
    }
    return {name: {leak.source for leak in found} for name, found in leaks.items() if found}


look_ahead = Exercise(
    id="ch14-e3",
    title="Find look-ahead",
    variable="touched_runs",
    parameters=["runs"],
    draw=Runs,
    forbids=[lookahead],
    hints=[
        "Three loops: over the runs, over a run's events, and over an event's `known_at`.",
        '`event.get("known_at", {})` is empty for an event that read nothing.',
        "Collect one run's sources in a set, and add the run only if the set has something in it.",
    ],
)


@look_ahead.rule()
def future(touched_runs: Answer, draw: Runs) -> None:
    """A run that read a source before it was known is listed, with that source."""
    later = draw.randint(135, 375)
    reads: list[tuple[float, float]] = [(90, 95), (61, 61.5), (300, 301), (75, later)]
    # The least lead that six decimals can show. As floats, some are a hair under a millionth.
    reads += [(1, 1.000001), (14_000.5, 14_000.500001)]
    touched_runs.expect(
        (
            ({run: [{"kind": "retrieve", "at": at, "known_at": {source: known}}]}, {run: [source]})
            for run, source, (at, known) in zip(draw.names(6), draw.sources(6), reads, strict=True)
        ),
        why="Half a minute of the future is enough to make the best trade in the ledger.",
        hint="Compare each time in `known_at` with the event's `at`.",
        equal=same_groups,
    )


@look_ahead.rule(needs=future)
def clean(touched_runs: Answer, draw: Runs) -> None:
    """Runs and sources with no leak are left out."""
    (good, bad), (old, leaked) = draw.names(2), draw.sources(2)
    honest = [draw.read({old: -draw.randint(1, 50)})]
    touched_runs.expect(
        [
            ({}, {}),
            ({good: honest}, {}),
            ({bad: [draw.read({old: -5, leaked: 5})], good: honest}, {bad: [leaked]}),
            ({good: honest, bad: [draw.read({leaked: 5, old: -5})]}, {bad: [leaked]}),
            ({bad: [draw.read({leaked: 5}), *honest]}, {bad: [leaked]}),
            ({bad: [*honest, draw.read({leaked: 5})]}, {bad: [leaked]}),
            ({good: [draw.read({old: -1}, 200), draw.read({old: -1}, 100)]}, {}),
            ({good: [draw.read({old: -1}, 100), draw.read({old: -1}, 200)]}, {}),
        ],
        why="Each run that you quarantine needlessly is evidence thrown away.",
        hint="A clean run has no key at all. Does each run start with a fresh collection?",
        equal=same_groups,
    )


@look_ahead.rule(needs=clean)
def on_time(touched_runs: Answer, draw: Runs) -> None:
    """Reading something at the very moment it becomes known is fair."""
    touched_runs.expect(
        (
            ({draw.names(1)[0]: [draw.read({draw.choice(SOURCES): 0}, at)]}, {})
            for at in (90, 2.5, 0)
        ),
        why="Every honest seat reads a candle as it closes. This would quarantine them all.",
        hint="Is your comparison strict?",
        equal=same_groups,
    )


@look_ahead.rule(needs=future)
def each_once(touched_runs: Answer, draw: Runs) -> None:
    """Every leaking source of every run is named, once."""
    (run, other), (first, second, third) = draw.names(2), draw.sources(3)
    events = [draw.read({first: 5}, 100), draw.read({first: 5, second: 9, third: 2}, 200)]
    one, two, three = (draw.read({source: 5}) for source in (first, second, third))
    fair, many = draw.read({first: -5}, 500), draw.names(12)
    feeds = [f"feed {number}" for number in range(110)]
    touched_runs.expect(
        [
            ({run: [one, two]}, {run: [first, second]}),
            ({run: [one, two, two, three, three]}, {run: [first, second, third]}),
            ({run: [draw.read(dict.fromkeys(SOURCES, 5))]}, {run: list(SOURCES)}),
            ({run: [one, *[fair] * 260, two]}, {run: [first, second]}),
            ({run: [draw.read(dict.fromkeys(feeds, 5))]}, {run: feeds}),
            ({run: [one, fair]}, {run: [first]}),
            ({run: [one, two, fair]}, {run: [first, second]}),
            ({run: [fair, one]}, {run: [first]}),
            ({run: [one, two, one, three]}, {run: [first, second, third]}),
            ({run: [one], other: [two]}, {run: [first], other: [second]}),
            ({name: [one] for name in many}, {name: [first] for name in many}),
            ({run: events[::-1]}, {run: [first, second, third]}),
            ({run: events}, {run: [first, second, third]}),
            ({run: events[:1], other: events}, {run: [first], other: [first, second, third]}),
        ],
        why="This is the list of feeds to mend. One that is left off will taint the rerun.",
        hint="Do you stop at the first leak, replace an earlier one, or note a source twice?",
        equal=same_groups,
    )


@look_ahead.rule(needs=clean)
def sparse(touched_runs: Answer, draw: Runs) -> None:
    """Events that read nothing are skipped, and minute 0 is a time like any other."""
    (run, empty), (source, other) = draw.names(2), draw.sources(2)
    idle = [{"kind": "request"}, {"kind": "decision", "at": 0}, {"at": 5, "known_at": {}}, {}]
    touched_runs.expect(
        [
            ({run: []}, {}),
            ({run: idle}, {}),
            ({run: [*idle, draw.read({source: 5}, at=0)]}, {run: [source]}),
            ({run: [draw.read({source: 5}), *idle]}, {run: [source]}),
            ({run: [draw.read({other: -5, source: 5}, at=5)]}, {run: [source]}),
            ({empty: [], run: [draw.read({source: 0.5}, at=0)]}, {run: [source]}),
        ],
        why="Most events in a real trace read nothing, and a leak can come in the first minute.",
        hint="An event without `known_at` may lack `at` too. And 0 counts as false in an `if`.",
        equal=same_groups,
    )


look_ahead.set_contract(
    Contract(Runs.any_runs, reference=_touched_runs, equal=same_groups, count=89)
)
