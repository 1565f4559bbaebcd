"""The limit on size, cycles of parents, and calls whose results come late."""

import json

import pytest
from typer.testing import CliRunner

from bootcamp.cli.app import app
from bootcamp.errors import InputError
from bootcamp.traces import records
from bootcamp.traces.formats import read_traces, reading


def saved(path, values):
    path.write_text("".join(json.dumps(value) + "\n" for value in values), "utf-8")
    return path


def test_a_cycle_is_named_from_its_first_span(tmp_path):
    links = {"root": None, "below": "y", "x": "y", "y": "x"}
    path = saved(tmp_path / "run", ({"kind": "a", "id": k, "parent": v} for k, v in links.items()))
    for command in ("summary", "show", "convert"):
        with pytest.raises(InputError, match=r"line 1: trace 'run' .* 'x' -> 'y' -> 'x'\."):
            CliRunner().invoke(app, ["trace", command, str(path)], catch_exceptions=False)


def test_the_limit_is_on_one_trace_and_not_on_a_file_of_many(tmp_path, monkeypatch):
    for module in (reading, records):
        monkeypatch.setattr(module, "LARGEST", 1000)
    header, event = {"bootcamp_trace": 1, "id": "a"}, {"kind": "request", "detail": "x" * 80}
    assert len(list(read_traces(saved(tmp_path / "many", [header, event] * 50)))) == 50
    (tmp_path / "laid out").write_text(json.dumps([event] * 50, indent=1), "utf-8")
    saved(tmp_path / "one", [event] * 50)
    saved(tmp_path / "line", [[event] * 50])
    for name in ("one", "line", "laid out"):
        with pytest.raises(InputError, match="too large"):
            list(read_traces(tmp_path / name))


def test_parallel_calls_on_separate_lines_wait_for_their_results(tmp_path):
    asked = {"role": "assistant", "tool_calls": [{"id": id, "name": id} for id in "abc"]}
    answers = [{"role": "tool", "tool_call_id": id, "content": id * 2} for id in "ca"]
    (trace,) = read_traces(saved(tmp_path / "chat", [asked, *answers]))
    assert [call.get("result") for call in trace.of_kind("tool_call")] == ["aa", None, "cc"]
