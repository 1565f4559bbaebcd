"""What chapter 15's exercises allow, for `bootcamp audit`."""

import math

from graders.authoring.contracts import Contract
from graders.rules import same_items


def scores_and_run(draw, size):
    points = [0, 1, 2, 2.5, 3, 5, 6, 6.5, 7, 7.125, 8, 9, 10, 10]
    scores = {name: draw.choice(points) for name in ("fitness", "evidence", "exploration", "risk")}
    run = {
        "deployed": draw.random() < 0.8,
        "average_return": draw.choice([-95, -5, 0, 29.5, 30, 45, 59.5, 60, 89.5, 90, 90, 200]),
        "drawdown": draw.choice([0, 20, 49.5, 50, 50.5, 100]),
        "bears_survived": draw.randint(0, 2),
        "regimes_tested": draw.randint(0, 2),
    }
    return dict(draw.shuffled(list(scores.items()))), run


def run_and_gates(draw, size):
    limits = [-1, 0, 0, 0.5, 2, 50]
    metrics = draw.sample(["drawdown", "cost", "coverage", "trades", "errors"], min(size, 5))
    gates = [
        {"metric": m, draw.choice(["below", "at_least"]): draw.choice(limits)} for m in metrics
    ]
    run = {
        m: draw.choice([*limits, -3, 1.999, 99, True, False, None, math.nan])
        for m in metrics
        if draw.random() < 0.8
    }
    return run | draw.choice([{}, {}, {"grade": 99, "deploy": True}, {"deploy": False}]), gates


def entries_and_length(draw, size):
    entries, number = [], 0
    for _ in range(size):
        if draw.random() < 0.2:
            entries.append({"kind": "consumed", "period": str(2040 + len(entries))})
            continue
        number += 1
        failed = draw.choice([[], [], [], ["drawdown"], ["cost", "drawdown"]])
        entry = {"kind": "round", "round": number, "grade": draw.choice([0, 0, 1, 55, 55.5, 100])}
        entries.append(
            entry | {"deploy": not failed and draw.random() < 0.7, "failed_gates": failed}
        )
    return entries, draw.choice([0, 0, 1, 1, 2, 3, 5, 20])


def strategies(draw, size):
    return [
        {
            "name": name,
            "average_return": draw.choice([-20, -1, 0, 0.5, 1, 20]),
            "drawdown": draw.choice([0, 0.5, 1, 1.001, 15, 100]),
        }
        for name in draw.sample("ABCDEFGH", size)
    ]


def entries_and_periods(draw, size):
    def period():
        covers = draw.sample(range(2041, 2050), draw.randint(1, 3))
        return {"period": draw.choice(["amber", "birch", "cedar", "delta"]), "covers": covers}

    entries = [
        {"kind": "consumed"} | period() if draw.random() < 0.6 else {"kind": "round", "round": n}
        for n in range(draw.randint(0, size))
    ]
    offered = {each["period"]: each for each in (period() for _ in range(size))}
    return entries, list(offered.values())


def any_order(given, got, expected):
    return same_items(got, expected)


CONTRACTS = [
    Contract("ch15-e1", scores_and_run, keeps_input=True),
    Contract("ch15-e2", run_and_gates, accepts=any_order),
    Contract("ch15-e3", entries_and_length, keeps_input=True),
    Contract("ch15-e4", strategies, accepts=any_order),
    Contract("ch15-e5", entries_and_periods),
]
