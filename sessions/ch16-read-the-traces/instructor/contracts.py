"""Every input that chapter 16's exercises allow, from the lesson's text."""

from itertools import combinations

from graders.authoring.contracts import Contract
from graders.rules import same_items

TEXTS = ["", "yes", "Yes, do.", "Oh YES!", "no", "yesterday", "blue eyes", "go ahead", "a\nyes"]
TEXTS += ["**yes**"]
TOOLS = ["cancel_a", "modify_b", "return_c", "exchange_d", "get_order", "think", "get_return_fee"]


def runs_and_budget(draw, size):
    runs = [
        {
            "id": f"task-{number}",
            "passed": draw.random() < 0.25,
            "kind": draw.choice(["cancel", "modify", "return", "exchange"]),
            "steps": draw.choice([1, 2, 2, 3, 5, 9, 30]),
        }
        for number in draw.sample(range(30), size)
    ]
    return runs, draw.choice([0, 1, 2, 3, 4, 5, 6, 8, 11, 15, 40, 300])


def is_a_good_sample(given, got, expected):
    runs, budget = given
    failed = {run["id"]: run for run in runs if not run["passed"]}
    if not isinstance(got, list | tuple | set) or any(name not in list(failed) for name in got):
        return False

    def cost(names):
        return sum(failed[name]["steps"] for name in names)

    def kinds(names):
        return len({failed[name]["kind"] for name in names})

    better = combinations(failed, kinds(got) + 1)
    return (
        len(set(got)) == len(got)
        and cost(got) <= budget
        and not any(kinds(other) > kinds(got) and cost(other) <= budget for other in better)
        and all(cost([*got, name]) > budget for name in failed if name not in got)
    )


def steps(draw, size):
    found, first = [], draw.choice([1, 1, 2, 17])
    for number in range(first, first + size * draw.choice([1, 1, 1, 3])):
        role = draw.choice(["user", "user", "agent", "agent", "agent", "tool", "system"])
        names = draw.choices(TOOLS, k=draw.choice([0, 1, 1, 2, 3])) if role == "agent" else []
        calls = [{"name": name, "arguments": {}} for name in names]
        found.append({"step": number, "role": role, "text": draw.choice(TEXTS), "calls": calls})
    return found


CONTRACTS = [
    Contract("ch16-e1", runs_and_budget, accepts=is_a_good_sample),
    Contract("ch16-e2", steps, accepts=lambda given, got, expected: same_items(got, expected)),
]
