"""A trace that is too large for memory gives the same answers as one that fits."""

import json
import random
import tracemalloc

import pytest
from typer.testing import CliRunner

from bootcamp.cli.app import app
from bootcamp.errors import InputError
from bootcamp.traces import spilling
from bootcamp.traces.formats import messages, read_traces, stream_traces
from bootcamp.traces.totals import totals


def saved(path, values):
    path.write_text("".join(json.dumps(value) + "\n" for value in values), "utf-8")
    return path


def tangle(seed):
    """Deep and shuffled, with orphans, a gap, a repeated id, and ids that SQLite cannot hold."""
    chance = random.Random(seed)
    ids = [1, "1", 2**70, "\ud800", *range(2, 40)]
    events = [
        {
            "kind": chance.choice(["llm_call", "llm_call", "tool_call", "agent", "span"]),
            "id": id,
            "parent": chance.choice([*ids[:n][-3:] * 5, None, "", "lost", f"lost {n}"]),
            "input_tokens": chance.choice([None, n]),
            "seq": n + 2,
        }
        for n, id in enumerate(ids)
    ]
    events.append({"kind": "span", "id": ids[20]})
    return chance.sample(events, len(events))


@pytest.mark.parametrize("command", [["summary"], ["show"], ["convert", "--to", "otlp"]])
@pytest.mark.parametrize("seed", range(2))
def test_spilling_changes_no_output(tmp_path, monkeypatch, command, seed):
    arguments = ["trace", *command, str(saved(tmp_path / "run", tangle(seed)))]
    held = CliRunner().invoke(app, arguments, catch_exceptions=False).stdout
    monkeypatch.setattr(spilling, "MOST_HELD", 2)
    assert CliRunner().invoke(app, arguments, catch_exceptions=False).stdout == held != ""


@pytest.mark.parametrize("most_held", [2, 100])
def test_a_cycle_is_named_from_its_first_span(tmp_path, monkeypatch, most_held):
    monkeypatch.setattr(spilling, "MOST_HELD", most_held)
    links = {"root": None, "below": "y", "x": "y", "y": "x"}
    path = saved(tmp_path / "run", ({"kind": "a", "id": k, "parent": v} for k, v in links.items()))
    for command in ("summary", "show", "convert"):
        with pytest.raises(InputError, match=r"line 1: trace 'run' .* 'x' -> 'y' -> 'x'\."):
            CliRunner().invoke(app, ["trace", command, str(path)], catch_exceptions=False)


@pytest.mark.parametrize(
    "line",
    [
        lambda n: {"kind": "llm_call", "id": n, "parent": n - 1},
        lambda n: {"kind": "llm_call", "id": n, "parent": -1},
        lambda n: {"role": "assistant", "tool_calls": [{"id": n, "name": "never answered"}]},
    ],
)
def test_memory_does_not_follow_the_length_of_a_trace(tmp_path, monkeypatch, line):
    monkeypatch.setattr(spilling, "MOST_HELD", 20)
    monkeypatch.setattr(messages, "_LONGEST_WAIT", 20)
    peaks = []
    for length in (150, 750):
        path = saved(tmp_path / "run", map(line, range(length)))
        tracemalloc.start()
        (total,) = (totals(stream.events) for stream in stream_traces(path))
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
        assert total.spans >= length
    assert peaks[1] < 2 * peaks[0]


def test_parallel_calls_on_separate_lines_wait_for_their_results(tmp_path):
    asked = {"role": "assistant", "tool_calls": [{"id": id, "name": id} for id in "abc"]}
    answers = [{"role": "tool", "tool_call_id": id, "content": id * 2} for id in "ca"]
    (trace,) = read_traces(saved(tmp_path / "chat", [asked, *answers]))
    assert [call.get("result") for call in trace.of_kind("tool_call")] == ["aa", None, "cc"]
