"""What chapter 18's function exercise allows, for `bootcamp audit`."""

from graders.authoring.contracts import Contract
from graders.rules import same_items


def results(draw, size):
    return {
        case: draw.choices([True, False], k=draw.choice([1, 1, 2, 3, 4, 6, 30]))
        for case in draw.sample("abcdefghij", draw.randint(0, size + 1))
    }


def two_runs(draw, size):
    return results(draw, size), results(draw, size)


CONTRACTS = [Contract("ch18-e3", two_runs, accepts=lambda _, got, right: same_items(got, right))]
