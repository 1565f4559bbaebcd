"""What chapter 13's exercises allow, for `bootcamp audit`."""

from graders.authoring.contracts import Contract
from graders.rules import close, same, same_items


def exam(draw, size):
    traits, actions = (
        draw.sample("pqr", draw.randint(1, 2)),
        draw.sample(["buy", "sell", "Ask"], draw.randint(1, 3)),
    )
    return [
        {"id": f"s{number}", "trait": draw.choice(traits), "expected": draw.choice(actions)}
        for number in draw.sample(range(30), 2 * size + 1)
    ]


def any_best(given, got, expected):
    share = sum(scenario["expected"] == got["action"] for scenario in given) / len(given)
    return same(share, expected["score"]) and close(got["score"], share)


def same_ids(given, got, expected):
    return got is None if expected is None else same_items(got, expected)


def study(draw, size):
    planned = draw.sample(range(12), draw.choice([0, 4, 5, 5, 5, 6, 7, 8, 9, 10]))
    lift, spread = draw.choice([-4, 0, 1, 2, 4]), draw.choice([0, 0.0001, 0.01, 0.01])

    def run(seed):
        baseline = draw.choice([0, 0.5, 0.7])
        gain = spread * (lift + draw.uniform(-3, 3))
        return {"kind": "run", "seed": seed, "baseline": baseline, "candidate": baseline + gain}

    runs = [run(seed) for seed in draw.shuffled(planned) if draw.random() < 0.98]
    log = [{"kind": "hypothesis", "seeds": planned + planned[: draw.choice([0, 0, 1])]}, *runs]
    for _ in range(size // 2):
        log.insert(draw.randint(0, len(log)), run(draw.randrange(14)))
    return log if draw.random() < 0.95 else runs


def trials(draw, size):
    return [
        {"task": draw.randrange(4), "score": draw.choice([0, 0, 1, 1, 0.5, -2])}
        for _ in range(size + 1)
    ]


CONTRACTS = [
    Contract("ch13-e1", exam, accepts=any_best),
    Contract(
        "ch13-e2", lambda draw, size: (exam(draw, size), draw.randint(1, 4)), accepts=same_ids
    ),
    Contract("ch13-e3", study),
    Contract("ch13-e4", trials),
]
