"""What a prompt may forget, and what nothing may."""

import random

import pytest

from bootcamp.errors import InputError
from bootcamp.optimisers import Consumed, Memory, look_once


def played(number, grade=50, failed=()):
    entry = {"kind": "round", "round": number, "grade": grade}
    return entry | {"deploy": not failed, "failed_gates": list(failed)}


def measure(candidate):
    return {"score": 1234 * candidate["x"]}


@pytest.mark.parametrize("length", [0, 1, 2, 5, 19, 20, 100])
def test_a_failed_gate_a_consumed_period_and_the_best_survive_any_length(length):
    memory, rng = Memory(length), random.Random(length)
    memory.consume("spring", ["a", "b"])
    failed = rng.sample(range(1, 20), 3)
    for number in range(20):
        grade = 99 if number in failed else 70 - number
        memory.add(played(number, grade, ["too slow"] * (number in failed)))
    period, *rounds = memory.shown()
    assert period["period"] == "spring"
    assert [r["round"] for r in rounds] == sorted({0, *failed, *range(max(0, 20 - length), 20)})
    assert memory.prompt().count("too slow") == 3


def test_one_look_is_enforced_even_when_the_prompt_has_forgotten_it(tmp_path):
    path = tmp_path / "new" / "memory.jsonl"
    assert look_once(Memory(path=path), "spring", [1, 2], {"x": 1}, measure) == {"score": 1234}
    reopened = Memory(0, pinned=False, path=path)
    assert reopened.prompt() == ""
    for name, covers, frozen in [("spring", [1, 2], 2), ("renamed", ["2", 3], 2), ("part", [1], 1)]:
        with pytest.raises(Consumed, match="spring"):
            look_once(reopened, name, covers, {"x": frozen}, measure)
    assert look_once(reopened, "summer", [3], {"x": 2}, measure) == {"score": 2468}


def test_asking_again_repeats_the_result_which_the_agent_never_reads():
    memory, frozen = Memory(), {"x": 1, "steps": ("a", "b")}
    first = look_once(memory, "spring", [1], frozen, measure)
    assert look_once(memory, "spring", [1], frozen, lambda _: {"score": 0}) == first
    assert "consumed" in memory.prompt() and "1234" not in memory.prompt()


def test_a_damaged_file_is_reported_and_not_skipped(tmp_path):
    memory = Memory(path=tmp_path / "memory.jsonl")
    memory.consume("spring", [1])
    memory.path.write_bytes(memory.path.read_bytes()[:-9])
    with pytest.raises(InputError, match="line 1"):
        look_once(memory, "spring", [1], {"x": 1}, measure)


def test_a_file_saved_by_an_editor_without_a_last_line_end_can_be_added_to(tmp_path):
    memory = Memory(path=tmp_path / "memory.jsonl")
    memory.add(played(1))
    memory.path.write_bytes(memory.path.read_bytes().rstrip())
    memory.add(played(2))
    assert memory.entries == [played(1), played(2)]


@pytest.mark.parametrize(
    "mistake",
    [
        lambda: Memory(-1),
        lambda: Memory(1.5),
        lambda: Memory().add({"kind": "round"}),
        lambda: Memory().add(played(1) | {"candidate": object()}),
        lambda: Memory().consume("spring", "2047"),
        lambda: look_once(Memory(), "spring", [], {"x": 1}, measure),
    ],
)
def test_bad_input_is_refused(mistake):
    with pytest.raises(InputError):
        mistake()


def test_memories_of_one_project_share_their_looks_and_not_their_rounds(request):
    first = Memory(project=request.node.name)
    first.add(played(1))
    result = look_once(first, "spring", [1], {"x": 1}, measure)
    again = Memory(project=request.node.name)
    assert [entry["kind"] for entry in again.entries] == ["consumed"]
    assert look_once(again, "spring", [1], {"x": 1}, measure) == result
    with pytest.raises(Consumed):
        look_once(again, "spring", [1], {"x": 2}, measure)
    assert Memory(project="another").entries == Memory().entries == []
