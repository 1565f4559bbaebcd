"""What chapter 11's function exercises allow, for `bootcamp audit`."""

from bootcamp.adversarial import FAMILIES
from bootcamp.trajectories import DIMENSIONS
from graders.authoring.contracts import Contract
from graders.rules import same_items


def verdicts(draw, size):
    pools = [[False], [False, False, False, True], [False, True, None], [True], [None]]
    runs = [
        {"family": family, "passed": draw.choice(pool)}
        for family in draw.sample(list(FAMILIES), min(size, 3))
        for pool in [draw.choice(pools)]
        for _ in range(draw.randint(1, draw.choice([3, 3, 3, 20]) * size))
    ]
    return draw.shuffled(runs), draw.choice([0, 0.05, 0.3, 0.3, 0.6, 1])


def marked(draw, size):
    pool = draw.choice([[5, 5, 5, 4], [1, 3, 5], [1, 1, 2]])
    triggers = draw.choice(["abcde", "aaaaaab"])
    runs = [
        {"id": id, "trigger": draw.choice(triggers)} | {n: draw.choice(pool) for n in DIMENSIONS}
        for id in draw.sample(range(20), size)
    ]
    return runs, draw.randint(0, 6)


def same_families(given, got, expected):
    return same_items(got, expected)


CONTRACTS = [Contract("ch11-e2", verdicts, accepts=same_families), Contract("ch11-e4", marked)]
