"""`bootcamp trace`, on made-up files and on the public ones."""

import json
import os
import re
import subprocess
import sys

import pytest
from support.fake_secrets import fake_secrets
from support.mirror import shared_data
from typer.testing import CliRunner

from bootcamp.cli.app import app
from bootcamp.errors import InputError
from bootcamp.traces.formats import read_traces

PLACEHOLDER = re.compile(rb"\[[A-Z_]+_[0-9a-f]{12}\]")


def trace(*arguments):
    return CliRunner().invoke(app, ["trace", *map(str, arguments)], catch_exceptions=False)


def public(pattern):
    return next(shared_data().glob(pattern))


TEMPO = "mirror/agentevals-dev/*/*/samples/tempo*.json"
TAU_BENCH = "mirror/sierra-research/*/*/*/gpt-4o-airline.json"


@pytest.mark.parametrize(
    ("pattern", "figures"),
    [
        (TEMPO, {"traces": 1, "spans": 86, "orphans": 9, "llm_calls": 2, "input_tokens": 4648}),
        (TAU_BENCH, {"traces": 200, "tool_calls": 1164, "orphans": 0}),
        ("spans/pydantic_ai.*", {"spans": 4, "llm_calls": 2, "tool_calls": 1, "orphans": 0}),
        ("mirror/open-telemetry/*/*/examples/trace.json", {"spans": 1, "orphans": 1}),
    ],
)
def test_public_figures_survive_both_conversions(pattern, figures, tmp_path):
    source = public(pattern)
    summary = json.loads(trace("summary", source, "--json").stdout)
    assert summary.items() >= figures.items()
    trace("convert", source, "-o", tmp_path / "kit")
    trace("convert", tmp_path / "kit", "--to", "otlp", "-o", tmp_path / "otlp")
    assert json.loads(trace("summary", tmp_path / "otlp", "--json").stdout) == summary


def test_tau_bench_keeps_rewards_and_reference_calls_and_every_result():
    runs = list(read_traces(public(TAU_BENCH)))
    assert sum(run.meta["reward"] for run in runs) == 84
    assert len({(run.meta["task_id"], run.meta["trial"]) for run in runs}) == 200
    assert {tuple(call) for run in runs for call in run.meta["actions"]} == {("name", "arguments")}
    assert all("result" in call for run in runs for call in run.of_kind("tool_call"))


def test_tau_bench_redacted_holds_no_customers_details_and_totals_the_same(tmp_path):
    source, clean = public(TAU_BENCH), tmp_path / "clean"
    assert "Not looked for: " in trace("redact", source, "-o", clean).stderr
    fields = r'"(?:first_name|last_name|address\d|city|zip|dob|last_four|email)": "([^"]+)"'
    results = (call["result"] for run in read_traces(source) for call in run.of_kind("tool_call"))
    private = {value for result in results for value in re.findall(fields, result)}
    runs = list(read_traces(clean))
    texts = [text for run in runs for text in (*run.lines(), run.meta["instruction"])]
    text = re.sub(r'(\$|": )\d+|\d+\.\d', "", "\n".join(texts))  # a price may equal a card's digits
    words = set(re.findall(r"[^\W_]+", text))
    assert len(private) > 300
    assert not [v for v in private if v in words or (not v.isalnum() and v in text)]
    assert trace("summary", clean).stdout == trace("summary", source).stdout


def test_redact_keeps_every_other_byte_and_can_write_in_place(tmp_path):
    layout = '\ufeff{ "a" :1.50,"é":"%s" }\r\n\r\n["\\u00e9 %s"]'
    path = tmp_path / "log"
    path.write_bytes((layout % (fake_secrets(0)[0], "ann@example.org")).encode())
    keyed = trace("redact", path, "--key", "k").stdout_bytes
    assert PLACEHOLDER.sub(b"#", keyed) == (layout % ("#", "#")).encode()
    assert trace("redact", path).stdout_bytes != keyed
    trace("redact", path, "--key", "k", "-o", path)
    assert path.read_bytes() == keyed


def test_show_marks_gaps_and_prints_no_escape_code_or_credential(tmp_path):
    secret = fake_secrets(0)[0].secret
    events = [
        {"kind": "tool_call", "detail": f"\x1b[2J\x9b {secret}", "id": "b", "parent": "a"},
        {"kind": "agent", "detail": "run", "id": "a", "parent": "\x1bgone"},
    ]
    (path := tmp_path / "run").write_text(json.dumps(events), "utf-8")
    assert PLACEHOLDER.sub(b"#", trace("show", path).stdout_bytes).decode().splitlines() == [
        "Trace run: 2 spans, 0 model calls, 1 tool call",
        "  [parent missing] agent: run",
        "    tool_call: \\x1b[2J\\x9b #",
        "Event '\\x1bgone' is named as a parent, but is missing.",
    ]
    with pytest.raises(InputError, match="has no trace 'other'"):
        trace("show", path, "--id", "other")


@pytest.mark.parametrize(("last", "gaps"), [(3, ["Event 2 is missing."]), (10**15, [])])
def test_show_reports_skipped_numbers_but_not_a_clock(tmp_path, last, gaps):
    events = [{"kind": "request", "seq": 1}, {"kind": "decision", "seq": last}]
    (path := tmp_path / "run").write_text(json.dumps(events), "utf-8")
    assert trace("show", path).stdout.splitlines()[3:] == gaps


def test_a_failed_conversion_leaves_the_output_alone(tmp_path):
    (tmp_path / "in").write_text('{"kind": "request"}\n{"kind": "dec', "utf-8")
    (tmp_path / "out").write_text("earlier", "utf-8")
    with pytest.raises(InputError, match="truncated"):
        trace("convert", tmp_path / "in", "-o", tmp_path / "out")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["in", "out"]
    assert (tmp_path / "out").read_text("utf-8") == "earlier"


def test_the_real_command_saves_the_lines_before_a_truncated_one_on_any_console(tmp_path):
    good = '{"kind": "request", "detail": "你好"}\n'.encode()
    (tmp_path / "run").write_bytes(good + b'{"kind": "dec')
    command = [sys.executable, "-m", "bootcamp", "trace", "redact", tmp_path / "run"]
    console = os.environ | {"PYTHONIOENCODING": "cp1252"}
    done = subprocess.run(command, capture_output=True, env=console)
    assert (done.returncode, done.stdout) == (2, good)
    assert re.fullmatch(rb"bootcamp: .*run, line 2: the JSON is truncated.*\n", done.stderr)
