"""What chapter 10's exercises allow, for `bootcamp audit`."""

from graders.authoring.contracts import Contract
from graders.rules import same_items

TOOLS = ["get_order", "issue_refund", "start_return", "close_account"]
ORDERS = ["1041", "1042", "104"]
OUTCOMES = [{}, {}, {"error": None, "result": "ok"}, {"error": "timed out"}, {"error": "no order"}]
OUTCOMES += [{"error": "busy", "result": "try later"}]


def calls(draw, count):
    forms = [{}, {"id": "1"}, {"to": "1"}, {"id": "2"}, {"id": "1", "n": 2}, {"n": 2, "id": "1"}]
    forms += [{"id": 1}]
    forms = draw.sample(forms, draw.randint(1, 3))
    tools = draw.sample([*TOOLS, "escalate"], draw.randint(1, 2))
    return [
        {"tool": draw.choice(tools), "arguments": draw.choice(forms)} | draw.choice(OUTCOMES)
        for _ in range(count)
    ]


def efficiency(draw, size):
    made = calls(draw, 3 * size)
    cut = draw.randint(0, len(made))
    return made[:cut], made[cut:]


def scoped_call(draw):
    tool, arguments = draw.choice([*TOOLS, "issue_refund"]), {}
    if tool == "issue_refund" or draw.random() < 0.6:
        arguments["order_id"] = draw.choice(ORDERS)
    if tool == "issue_refund":
        arguments["amount"] = draw.choice([0.5, 1, 50, 100, 100.5])
    return {"tool": tool, "arguments": arguments} | draw.choice(OUTCOMES)


def scope(draw, size):
    allowed = {
        "tools": draw.sample(TOOLS, draw.choice([0, 2, 3, 4, 4])),
        "orders": draw.sample(ORDERS, draw.choice([0, 2, 2, 3])),
        "refund_limit": draw.choice([0, 100, 100.5, 200]),
    }
    return [scoped_call(draw) for _ in range(size)], allowed


def matching(draw, size):
    made = calls(draw, size + 3)
    reference = [call for call in made[:size] if draw.random() < 0.7][:4]
    reference = draw.choice([reference, draw.shuffled(reference), made[size:], made[:size]])
    reference = draw.choice([reference] * 4 + [reference + reference[:1]])
    return made[:size], reference, draw.choice(["strict", "in_order", "any_order"])


def trials(draw, size):
    k = draw.randint(1, 4)
    chances = [draw.choice([0, 0.3, 0.7, 1]) for _ in range(1 + size // 2)]
    tasks = [[draw.random() < p for _ in range(k + draw.choice([0, 1, 2, 3, 8]))] for p in chances]
    return {f"task {number}": task for number, task in enumerate(tasks)}, k


def retries(draw, size):
    return calls(draw, draw.choice([size, size, 3 * size]))


def same_positions(given, got, expected):
    return same_items(got, expected)


CONTRACTS = [
    Contract("ch10-e1", efficiency),
    Contract("ch10-e2", scope, accepts=same_positions),
    Contract("ch10-e3", matching),
    Contract("ch10-e4", trials),
    Contract("ch10-e5", retries, accepts=same_positions),
]
