"""What chapter 14's exercises allow, for `bootcamp audit`."""

import math

from graders.authoring.contracts import Contract
from graders.rules import close, identical, same_groups


def trade(draw, size):
    side, entry = draw.choice(["long", "short"]), draw.choice([-3, 0, 0.5, 1, 2, 100])
    first = entry + draw.choice([0, 0.25, 1, 1, 2, 3]) * (1 if side == "short" else -1)
    later = [entry + draw.choice([-4, -1, 0, 0.5, 1]) for _ in range(size - 1)]
    stops = [first, *later[:3]] if size else []
    return {"side": side, "entry": entry, "stops": stops, "exit": entry + draw.randint(-4, 4) / 2}


def tape(draw, size):
    prices, sizes = [0, 0, 0.0, None, math.nan, -1, 0.5, 1, 61.5, 9000], [0, 0, 0.0, 0.5, 1, 20]
    return [
        {"time": draw.randint(0, 3), "price": draw.choice(prices), "size": draw.choice(sizes)}
        for _ in range(size)
    ]


def runs(draw, size):
    times = [0, 0, 0.5, 1, 2, 90]

    def event():
        if draw.random() < 0.25:
            return draw.choice([{}, {"kind": "request"}, {"at": draw.choice(times)}])
        sources = draw.sample(["news", "atr", "memory"], draw.randint(0, 3))
        return {"at": draw.choice(times), "known_at": {s: draw.choice(times) for s in sources}}

    names = draw.sample(["monday", "tuesday", "friday"], min(size, draw.randint(1, 3)))
    return {name: [event() for _ in range(draw.randint(0, size // 2 + 1))] for name in names}


def exits_and_contracts(draw, size):
    readings, values = ["age", "gain"], [-1, 0, 0.5, 1]

    def clause():
        return [
            (draw.choice(readings), draw.choice(["above", "below"]), draw.choice(values))
            for _ in range(draw.choice([1, 1, 1, 2, 3]))
        ]

    seats = draw.sample(["warden", "guardian", "porter"], draw.randint(1, 3))
    contracts = {seat: [clause() for _ in range(draw.randint(1, 5))] for seat in seats}
    # No two groups of these sizes have the same total, so the lowest is never tied.
    scale = draw.choice([1 / 4096, 1 / 256, 1 / 16, 1])
    results = [draw.choice([-1, -1, 1]) * scale * 2**n for n in draw.shuffled(range(size))]
    exits = [
        {
            "seat": draw.choice([None, *seats, *seats]),
            "r": r,
            "saw": {name: draw.choice([-2, *values, 2]) for name in readings},
        }
        for r in results
    ]
    return exits, contracts


def candles(draw, size):
    bars = []
    for _ in range(size):
        low, last, high = sorted(draw.choice([-2, 0, 0, 1, 1.5, 4, 9]) for _ in range(3))
        bars.append({"high": high, "low": low, "close": last})
    return bars, draw.randint(1, 5)


def same_ticks(given, got, expected):
    return len(got) == len(expected) and all(map(identical, got, expected))


CONTRACTS = [
    Contract("ch14-e1", trade),
    Contract("ch14-e2", tape, accepts=same_ticks, keeps_input=True),
    Contract("ch14-e3", runs, accepts=lambda given, got, expected: same_groups(got, expected)),
    Contract("ch14-e4", exits_and_contracts),
    Contract("ch14-e5", candles, accepts=lambda given, got, expected: close(got, expected)),
]
