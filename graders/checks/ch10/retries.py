"""ch10-e5, homework: failures that the agent did not learn from."""

from bootcamp.trajectories import repeated_failures
from graders.checks.ch10.draws import LOOKALIKES, MANY, Call, CallDraw, call, failed
from graders.rules import Answer, Contract, Exercise, same_items

retries = Exercise(
    id="ch10-e5",
    title="Find the repeated failures",
    variable="failed_again",
    parameters=["calls"],
    required=False,
    forbids=[repeated_failures],
    draw=CallDraw,
    hints=[
        "Keep a list of what has failed so far.",
        "Remember a call's tool and arguments, and leave its error out.",
    ],
)


@retries.rule()
def again(failed_again: Answer, draw: CallDraw) -> None:
    """Each failure of a call after its first is listed, whatever the error says."""
    (a,) = draw.calls(1)
    cases = [([failed(a)] * 3, [1, 2]), ([failed(a), failed(a, "no such order")], [1])]
    cases.append(([failed(a) | {"result": "try later"}] * 2, [1]))
    cases += [([failed(a, error)] * 2, [1]) for error in ("None", "nan", "ok")]
    cases.append(([failed(call("wait"))] * 105, list(range(1, 105))))
    failed_again.expect(cases, why="The first failure is bad luck.", equal=same_items)
    order, amount = a["arguments"]["order_id"], draw.randint(5, 90)
    one = call("issue_refund", order_id=order, amount=amount)
    reordered = call("issue_refund", amount=amount, order_id=order)
    failed_again.expect(
        [([failed(one), failed(reordered)], [1])],
        why="A model may write the same arguments in another order.",
        hint="Compare the dicts themselves, and not their text.",
        equal=same_items,
    )


@retries.rule()
def recovered(failed_again: Answer, draw: CallDraw) -> None:
    """A call that worked is never listed, and does not count as an earlier failure."""
    (a,) = draw.calls(1)
    runs = [[], [failed(a), a], [a, failed(a)], [a | {"error": None}] * 2]
    runs += [[failed(a), a | {"error": None}], [a | {"error": None}, failed(a)]]
    why = "A retry that works is a clean recovery."
    failed_again.expect(((run, []) for run in runs), why=why, equal=same_items)


@retries.rule()
def changed(failed_again: Answer, draw: CallDraw) -> None:
    """A failure with another tool or other arguments is a new failure."""
    one, two = draw.orders(2)
    first = failed(call("get_order", order_id=one))
    others = [call("get_order", order_id=two), call("start_return", order_id=one)]
    others += [call("get_order"), call("get_order", id=one), call("get_order", order_id=one, n=1)]
    why = "Trying something else is how an agent should respond."
    pairs = [(first, other) for other in others] + LOOKALIKES
    pairs += [(b, a) for a, b in pairs]
    failed_again.expect((([failed(a), failed(b)], []) for a, b in pairs), why=why, equal=same_items)


@retries.rule()
def apart(failed_again: Answer, draw: CallDraw) -> None:
    """Any calls may come between the two failures, even a success of the same call."""
    a, b = draw.calls(2)
    cases = [([failed(a), between, failed(a)], [2]) for between in (b, a)]
    cases.append(([failed(a), failed(b)] * 2, [2, 3]))
    cases.append(([b, failed(a), failed(a), a, failed(b), failed(a) | {"result": None}], [2, 5]))
    cases.append(([a, b, a, failed(call("list_orders")), b, b, failed(call("list_orders"))], [6]))
    cases += [([failed(one), failed(other), failed(one)], [2]) for one, other in LOOKALIKES]
    circle = [failed(call(f"step_{n}")) for n in range(55)]
    cases.append(([*circle, circle[0], circle[-1]], [55, 56]))
    cases.append(([*[call("wait")] * MANY, failed(a), failed(a)], [MANY + 1]))
    failed_again.expect(cases, why="A stuck agent often goes in circles.", equal=same_items)


def _going_in_circles(draw: CallDraw, size: int) -> list[Call]:
    """A few similar calls, made again and again, sometimes with a long way between."""
    calls = draw.choices(draw.few(draw.similar_calls(), 4), k=size + draw.randint(0, min(size, 2)))
    if size > 8 and draw.chance(0.6):
        between = draw.recorded([call("get", n=n) for n in range(size)], draw.choice([0.5, 1]))
        return draw.recorded(calls[:3], 0.9) + between + draw.recorded(calls[:3], 0.9)
    return draw.recorded(calls, failing=draw.choice([0.5, 0.7, 0.7, 1]))


retries.set_contract(
    Contract(_going_in_circles, reference=repeated_failures, equal=same_items, count=115)
)
