"""ch10-e3: three ways to match a reference."""

from collections.abc import Iterator

from bootcamp.trajectories import MODES
from bootcamp.trajectories import calls as kit_calls
from graders.checks.ch10.draws import Call, CallDraw, call, failed, lookalikes
from graders.rules import Answer, Exercise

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
    ]:
        yield (calls, [a, b, c], mode), mode in accepted


def _in_every_mode(calls: list[Call], reference: list[Call], right: bool) -> Cases:
    return (((calls, reference, mode), right) for mode in MODES)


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
            *_in_every_mode(
                [call("get_order", id=order)], [call("get_order", order_id=order)], False
            ),
            *(case for a, b in lookalikes() for case in _in_every_mode([a], [b], False)),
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
            *_in_every_mode([failed(a), a], [a, a], True),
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
