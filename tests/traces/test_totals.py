"""A call counts once, however it is wrapped."""

import pytest

from bootcamp.errors import InputError
from bootcamp.traces.totals import Totals, totals


def span(kind, id, parent=None, tokens=None, **fields):
    return {"kind": kind, "id": id, "parent": parent, "input_tokens": tokens, **fields}


@pytest.mark.parametrize(
    ("events", "calls", "tokens"),
    [
        pytest.param(
            [
                span("agent", 1, None, 7),
                span("llm_call", 2, 1, 7),
                span("span", 3, 2),
                span("llm_call", 4, 3, 7),
            ],
            1,
            7,
            id="wrappers repeat the count",
        ),
        pytest.param(
            [span("llm_call", 1, None, 7), span("llm_call", 2, 1)],
            1,
            7,
            id="only the wrapper knows",
        ),
        pytest.param(
            [span("llm_call", 1, None, 5), span("llm_call", 2, 1, 2), span("llm_call", 3, 1, 3)],
            2,
            5,
            id="a retry inside a wrapper",
        ),
        pytest.param(
            [span("llm_call", 1, None, 7), span("tool_call", 2, 1), span("llm_call", 3, 2, 4)],
            2,
            11,
            id="a tool below a call asks a model",
        ),
        pytest.param([span("agent", 1, None, 9)], 0, 9, id="only the agent knows"),
        pytest.param(
            [{"kind": "llm_call", "input_tokens": 2}] * 2, 2, 4, id="equal events without ids"
        ),
    ],
)
def test_model_calls_in_any_order(events, calls, tokens):
    for ordered in (events, events[::-1]):
        assert (totals(ordered).llm_calls, totals(ordered).input_tokens) == (calls, tokens)


def test_a_tool_wraps_only_itself():
    tools = ["search", "search", "fetch"]
    events = [span("tool_call", n + 1, n or None, tool=tool) for n, tool in enumerate(tools)]
    assert totals(events).tool_calls == 2


def test_totals_add_up():
    one = totals([span("llm_call", 1, "lost", 3, cost=0.1, error="timed out")])
    assert one + one + one == Totals(3, 3, 3, 3, 0, 9, 0, 0.3, 3)


def test_a_long_stream_of_events_without_ids():
    stream = ({"kind": "llm_call", "input_tokens": 2} for _ in range(10_001))
    assert totals(stream) == Totals(traces=1, spans=10_001, llm_calls=10_001, input_tokens=20_002)


def test_depth_is_no_limit_but_a_cycle_is_refused():
    chain = [span("llm_call", n, n - 1, 1) for n in range(5000)]
    assert (totals(chain).llm_calls, totals(chain).input_tokens) == (1, 1)
    with pytest.raises(InputError, match=r"cycle of parents: -1 -> 4999 -> 4998 -> 4997 -> \.\.\."):
        totals([span("agent", -1, 4999), *chain])
