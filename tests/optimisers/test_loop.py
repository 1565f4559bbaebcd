"""An evaluator that gets stricter, monitoring, and memories that an earlier release stored."""

import json
import shutil
from pathlib import Path

import pytest
from support.scripted import Scripted

from bootcamp.errors import InputError
from bootcamp.optimisers import (
    Attempt,
    Consumed,
    Criterion,
    Gate,
    Memory,
    Reviewer,
    Rubric,
    Scale,
    best_round,
    monitor,
    run_loop,
)
from bootcamp.traces import Trace
from bootcamp.worlds.market import final_test, search_strategies, simulate_market

RUBRIC = Rubric(
    [Criterion("quality", 1, scale=Scale("cost", 0, 10))],
    gates=[Gate("cost", below=10), Gate("cases", at_least=10)],
)
REVIEW = {"summary": "", "scores": {}, "deploy": True, "failures": [], "next_step": ""}


def loop(memory, *costs, rubric=RUBRIC, **options):
    """A round for each cost. The dearer an attempt, the higher its grade."""
    attempts = iter(Attempt(Trace("run", ()), {}, {"cost": cost, "cases": 50}) for cost in costs)
    judge = Reviewer(Scripted(*[json.dumps(REVIEW)] * len(costs)))
    return run_loop(lambda _: next(attempts), rubric, judge, memory, rounds=len(costs), **options)


def test_limits_move_in_even_steps_and_each_is_announced_a_round_before():
    final = [Gate("cost", below=4), Gate("cases", at_least=30)]
    rounds = loop(memory := Memory(), 9, 7, 3, tighten_to=final)
    middle = [Gate("cost", below=7), Gate("cases", at_least=20)]
    assert [set(each.gates) for each in rounds] == [set(RUBRIC.gates), set(middle), set(final)]
    assert [each.verdict.deploy for each in rounds] == [True, False, True]
    assert [entry["next_gates"][0]["below"] for entry in memory.entries] == [7, 4, 4]
    assert best_round(memory.entries)["round"] == 3


def test_a_loop_that_carries_on_keeps_the_limit_that_it_had_reached(tmp_path):
    path = tmp_path / "memory.jsonl"
    loop(Memory(path=path), 9, 3, tighten_to=[Gate("cost", below=4)])
    (third,) = loop(Memory(path=path), 5)
    assert third.verdict.failed_gates == ["cost must be below 4, but was 5"]


@pytest.mark.parametrize("gate", [Gate("cost", below=11), Gate("speed", below=1)])
def test_only_one_of_the_rubrics_gates_can_be_tightened_and_never_loosened(gate):
    with pytest.raises(InputError, match="stricter"):
        loop(Memory(), 1, 1, tighten_to=[gate])


def test_monitoring_stops_at_the_first_alarm_and_a_gap_is_one():
    gates = [Gate("errors", below=3)]
    weeks = iter([("one", {"errors": 2}), ("two", {"errors": 3}), ("three", {"errors": 0})])
    assert [bool(each.failed_gates) for each in monitor(weeks, gates)] == [False, True]
    assert next(weeks)[0] == "three"
    assert "not measured" in monitor({"one": {}}, gates)[0].failed_gates[0]
    with pytest.raises(InputError, match="at least one gate"):
        monitor({"one": {"errors": 9}}, [])


def test_a_memory_that_the_first_release_wrote_opens_whole_and_carries_on(tmp_path):
    path = Path(shutil.copy(Path(__file__).with_name("memory-0.1.0.jsonl"), tmp_path))
    memory, market = Memory(path=path), simulate_market(0)
    assert memory.entries == list(map(json.loads, path.read_text("utf-8").splitlines()))
    frozen = best_round(memory.entries)["candidate"]
    assert final_test(frozen, market.later, memory) == final_test(frozen, market.later, Memory())
    with pytest.raises(Consumed):
        final_test(frozen | {"rising": 1}, market.later, memory)
    (fourth,) = search_strategies(market.development, memory, rounds=1)
    assert (fourth.number, fourth.verdict.deploy) == (4, True)
