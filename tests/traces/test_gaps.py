from itertools import combinations

from bootcamp.traces.gaps import describe_gaps, missing_numbers

RUN = [{"seq": seq, "kind": "decision" if seq == 5 else "step"} for seq in range(1, 6)]


def test_every_loss_is_noticed_and_nothing_present_is_blamed():
    for lost in (lost for size in range(6) for lost in combinations(range(1, 6), size)):
        found = missing_numbers(event for event in reversed(RUN) if event["seq"] not in lost)
        assert bool(found) == bool(lost)
        assert found == list(lost[: len(found)])
        assert 5 in lost or found == list(lost)


def test_a_lost_parent_is_named_once():
    events = [{"id": "a"}, {"id": "b", "parent": "a"}, {"parent": "z"}, {"parent": "z"}]
    assert describe_gaps(events) == ["Event 'z' is named as a parent, but is missing."]


def test_a_trace_without_numbers_raises_no_alarm():
    assert describe_gaps([{"kind": "llm_call"}]) == []


def test_a_seq_that_is_a_clock_proves_no_gap():
    assert describe_gaps([{"kind": "request", "seq": 1_800_000_000_000}]) == []
