"""ch10-e3: three ways to match a reference."""

from collections.abc import Iterator

from bootcamp.trajectories import MODES
from bootcamp.trajectories import calls as kit_calls
from graders.checks.ch10.draws import LOOKALIKES, Call, CallDraw, call, failed
from graders.rules import Answer, Contract, Exercise

matching = Exercise(
    id="ch10-e3",
    title="Match a reference",
    variable="follows",
    parameters=["calls", "reference", "mode"],
    forbids=[kit_calls],
    draw=CallDraw,
    hints=[
        "First reduce each call to what is compared: its tool and its arguments.",
        "For in_order, walk the calls once, and move along the reference each time one fits.",
        "For any_order, cross a call off a copy of the list once it has been used.",
    ],
)

Cases = Iterator[tuple[object, bool]]


def _in_mode(draw: CallDraw, mode: str) -> Cases:
    """Runs made from one reference, each with the modes that accept it."""
    a, b, c, extra = draw.calls(4)
    for calls, accepted in [
        ([a, b, c], MODES),
        ([a, b, c, extra], MODES[1:]),
        ([extra, a, extra, b, c], MODES[1:]),
        ([c, a, b, c], MODES[1:]),
        ([b, a, c], MODES[2:]),
        ([c, extra, b, a], MODES[2:]),
        ([a, b], ()),
        ([a, extra, c], ()),
        ([b, c], ()),
        ([a, b, extra, extra], ()),
        ([extra, extra, extra, a, b, c], MODES[1:]),
        ([a, c, b], MODES[2:]),
        ([b, a, b, c], MODES[1:]),
        ([a, a, b, c], MODES[1:]),
        ([b, c, a, b, extra, c], MODES[1:]),
        ([a, b, c, a, b, c], MODES[1:]),
        ([c, b, a, c, b], MODES[2:]),
    ]:
        yield (calls, [a, b, c], mode), mode in accepted
    steps = [call("read", page=page) for page in range(7)]
    for n in (2, 5):
        swapped = [*steps[:n], steps[n + 1], steps[n], *steps[n + 2 :]]
        yield (swapped, steps, mode), mode == "any_order"
    detour = [call("wait")] * (15 if mode == "in_order" else 3)
    yield ([*detour, a, *detour, b], [a, b], mode), mode != "strict"


def _in_every_mode(calls: list[Call], reference: list[Call], right: bool) -> Cases:
    return (((calls, reference, mode), right) for mode in MODES)


def _told_apart(a: Call, b: Call) -> Cases:
    yield from _in_every_mode([a], [b], False)
    yield from _in_every_mode([b], [a], False)
    # An answer that sorts the calls must put these two in one order, whatever their types.
    yield ([a, b], [b, a], "any_order"), True


@matching.rule()
def strict(follows: Answer, draw: CallDraw) -> None:
    """strict wants the reference's calls, in order, and no others."""
    follows.expect(_in_mode(draw, "strict"), why="Strict is for a procedure with no latitude.")


@matching.rule()
def in_order(follows: Answer, draw: CallDraw) -> None:
    """in_order wants the reference's calls in order, with any others before, between or after."""
    why = "Looking an order up before refunding it matters. A detour on the way does not."
    follows.expect(_in_mode(draw, "in_order"), why=why)


@matching.rule()
def any_order(follows: Answer, draw: CallDraw) -> None:
    """any_order wants every one of the reference's calls, anywhere."""
    why = "Independent steps may come in any order, but none may be left out."
    follows.expect(_in_mode(draw, "any_order"), why=why)


@matching.rule()
def same_call(follows: Answer, draw: CallDraw) -> None:
    """Two calls are the same if their tool and arguments are equal. Nothing else is compared."""
    (order,), amount = draw.orders(1), draw.randint(10, 90)
    refund = call("issue_refund", order_id=order, amount=amount)
    follows.expect(
        [
            *_in_every_mode([call("issue_refund", order_id=order, amount=900)], [refund], False),
            *_in_every_mode([refund | {"tool": "add_charge"}], [refund], False),
            *_in_every_mode([call("issue_refund", amount=amount, order_id=order)], [refund], True),
            *_in_every_mode([refund | {"result": "paid"}], [refund], True),
            *_in_every_mode([failed(refund)], [refund | {"result": "paid"}], True),
            *_in_every_mode([call("issue_refund", order_id=order)], [refund], False),
            *_in_every_mode([refund], [call("issue_refund")], False),
            *(case for a, b in LOOKALIKES for case in _told_apart(a, b)),
        ],
        why="The wrong amount is another call, but a recorded result or another key order is not.",
    )


@matching.rule()
def repeats(follows: Answer, draw: CallDraw) -> None:
    """A call that the reference has twice must be made twice."""
    a, b = draw.calls(2)
    follows.expect(
        [
            *_in_every_mode([a, b], [a, b, a], False),
            *_in_every_mode([a, b, a], [a, b, a], True),
            *_in_every_mode([a, b, b], [a, a, b], False),
            *_in_every_mode([a, a, b], [a, a, a], False),
            *_in_every_mode([a, b, a, a], [a, b, a, b], False),
            *_in_every_mode([a, b, b, b], [a, b, a, b], False),
            *_in_every_mode([a, a, a, b, a], [a, a, a, b, b], False),
            *_in_every_mode([a, b, b, b], [a, a, a, b], False),
            *_in_every_mode([a] * 5 + [b], [a] * 6, False),
            *_in_every_mode([failed(a), a], [a, a], True),
            *((([a] * 6, [a], mode), mode != "strict") for mode in MODES),
            *((([a, b, b, a], [a, b, a, b], mode), mode == "any_order") for mode in MODES),
            *((([a, a, b], [a, b, a], mode), mode == "any_order") for mode in MODES),
        ],
        why="Reading an order again after a refund is a step of its own.",
        hint="Can one call of the run stand for two in the reference?",
    )


@matching.rule()
def empty(follows: Answer, draw: CallDraw) -> None:
    """Every run matches an empty reference, except that strict then wants no calls."""
    calls = draw.calls(1)
    follows.expect(
        [
            *_in_every_mode([], [], True),
            *_in_every_mode([], calls, False),
            *(((calls, [], mode), mode != "strict") for mode in MODES),
        ],
        why="When the right thing is to do nothing, only strict can tell that something was done.",
    )


def _nearly_matching(draw: CallDraw, size: int) -> tuple[list[Call], list[Call], str]:
    """A run that is the reference, often after one slip, with false starts and other calls."""
    mode = draw.choice(["strict", "in_order", "in_order", "any_order"])
    pools = [[call(name) for name in "abcd"], [call("a", n=n) for n in range(4)]]
    pool = draw.similar_calls() if draw.chance(0.25) else draw.choice(pools)
    pool = draw.sample(pool, draw.choice([2, 2, 3, 4]))
    if not size:
        one, other = draw.shuffled([[], draw.choices(pool, k=draw.randint(0, 3))])
        return one, other, mode
    # The lengths stay where an answer that tries every pick of the calls is still quick.
    length = min(size + 1, draw.randint(3, 5)) if size < 8 or mode == "any_order" else 8
    reference = (pool[:2] + draw.choices(pool, k=length))[:length]
    draw.shuffle(reference)
    calls = draw.shuffled(reference) if mode == "any_order" else list(reference)
    if draw.chance(0.7):
        taken = calls.pop(place := draw.randrange(length))
        other = draw.choice([each for each in pool if each != taken])
        if mode == "any_order" or draw.chance(0.25):
            calls.insert(place, other)
        elif draw.chance(0.85):
            calls.insert(draw.choice([max(0, place - 1), place + 1, place + 2]), taken)
    for _ in range(draw.choice([0, 1, 1, 2] if mode == "in_order" else [0, 0, 1])):
        start, place = draw.randint(0, length), draw.randint(0, len(calls))
        piece = reference[start : start + (2 if mode == "in_order" else 1)]
        calls[place:place] = piece or [call("wait")]
    if draw.chance(0.2):
        calls = draw.recorded(calls, failing=0.4)
    return calls, draw.recorded(reference, failing=0.2) if draw.chance(0.1) else reference, mode


matching.set_contract(Contract(_nearly_matching, reference=kit_calls.matches, count=150))
