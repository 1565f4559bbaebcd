import json
import re
import shutil
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

from bootcamp.errors import InputError
from bootcamp.evals import Case, load_report, run_evals
from bootcamp.evals.pictures import summary_text

OBEDIENT = "own_agents:obedient"
COMMAND = [sys.executable, "-m", "bootcamp", "eval", "--agent", OBEDIENT, "--cases", "cases.csv"]


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    shutil.copy(Path(__file__).parents[1] / "support" / "own_agents.py", tmp_path)
    monkeypatch.chdir(tmp_path)


def cases(*questions):
    return [Case(question, question, expected=("yes",)) for question in questions]


def command(*options):
    return subprocess.run([*COMMAND, *options], capture_output=True, encoding="utf-8")


def eventually(condition):
    for _ in range(3000):
        if condition():
            return True
        time.sleep(0.02)
    return False


def has_ended(pid_file):
    try:
        return psutil.Process(int(Path(pid_file).read_bytes())).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_each_mishap_fails_only_its_own_case(capfd):
    questions = ["say yes", "exit", "die", "malformed", "say bob@example.com\x1b[2J", "hang pid"]
    summary = run_evals(OBEDIENT, cases(*questions), timeout=2, control=True, save="run").summary()
    buckets = [case["results"][0]["bucket"] for case in summary["cases"]]
    assert buckets == [None, "crash", "crash", "formatting", "wrong_answer", "timeout"]
    assert "SystemExit at own_agents.py:" in summary["cases"][1]["results"][0]["reason"]
    assert (summary["passed"], summary["control"]["pass_rate"]) == (1, 1)
    assert eventually(lambda: has_ended("pid"))
    shown = summary_text(summary) + Path(summary["saved"]).read_text(encoding="utf-8")
    assert "bob" not in shown and "\x1b" not in shown
    assert capfd.readouterr().out == ""


def test_a_killed_run_resumes_and_is_compared_case_by_case():
    rows = "id,question,expected\na,say yes,yes\nb,say no,yes\nc,hang pid,yes\n"
    Path("cases.csv").write_text(rows, encoding="utf-8")
    with subprocess.Popen([*COMMAND, "--save", "run.jsonl"]) as running:
        assert eventually(lambda: Path("pid").exists() and Path("pid").read_bytes())
        running.kill()
    assert eventually(lambda: has_ended("pid"))
    earlier = shutil.copy("run.jsonl", "earlier.jsonl")
    with Path("run.jsonl").open("a", encoding="utf-8") as saved:
        saved.write('{"case": "c", "fingerp')
    Path("own_agents.py").write_text("obedient = lambda q: print(q) or 'yes'", encoding="utf-8")
    options = ["--resume", "run.jsonl", "--compare", earlier, "--trials", "2", "--json"]
    ran = subprocess.run([*COMMAND, *options, "--fail-under", "0.9"], capture_output=True)
    summary = json.loads(ran.stdout)
    assert [case["pass_rate"] for case in summary["cases"]] == [1, 0.5, 1]
    assert (ran.returncode, summary["always_passed"], ran.stderr.count(b"say no")) == (1, 2, 1)
    change = summary["comparison"]
    assert (change["pairs"], change["gain"], change["better"]) == (2, 0.25, ["b"])
    assert "25.0 points ahead (p = 0.5), which could be chance" in summary_text(summary)


def test_workers_share_one_cap_and_reaching_it_is_not_the_agents_failure():
    Path("cases.csv").write_text("question,expected\nyes,yes", encoding="utf-8")
    agent = "own_agents.py:spender"
    ran = command("--agent", agent, "--trials", "9", "--jobs", "2", "--save", "run.jsonl")
    assert re.search(r"cap stopped the run, with \$1.0000.*--resume", ran.stderr)
    assert len(Path("paid").read_bytes()) <= 4
    assert "out of money" not in Path("run.jsonl").read_text(encoding="utf-8")
    with pytest.raises(InputError, match="exists"):
        run_evals(agent, "cases.csv", save="run.jsonl")
    with pytest.raises(InputError, match="other cases"):
        run_evals(agent, cases("no"), resume="run.jsonl", timeout=60)
    with pytest.raises(InputError, match="--condition contains"):
        run_evals(str, "cases.csv", "exact").since("run.jsonl")


def test_a_regression_fails_the_command_only_when_asked():
    rows = "id,question,expected\na,say yes,yes\nb,say no,yes\n"
    Path("cases.csv").write_text(rows, encoding="utf-8")
    run_evals(lambda question: "yes" if "no" in question else "", "cases.csv", save="base.jsonl")
    Path("own_agents.py").write_text("obedient = str", encoding="utf-8")
    gated = command("--compare", "base.jsonl", "--fail-if-worse", "any")
    assert (gated.returncode, gated.stderr) == (1, "These cases got worse: b.\n")
    assert command("--compare", "base.jsonl", "--fail-if-worse", "significant").returncode == 0


def test_a_run_saved_by_the_first_release_opens_resumes_and_compares():
    saved = shutil.copy(Path(__file__).with_name("run-1.jsonl"), "run.jsonl")
    old = load_report(saved)
    assert [o.bucket for o in old] == [None, "wrong_answer", "crash"] and old.usage.cost == 0.5
    rows = "france,Capital of France? Write to ann@example.com,Paris\nitaly,Capital of Italy?,Rome"
    table = f"id,question,expected\n{rows}\nperu,Capital of Peru?,Lima"
    Path("cases.csv").write_text(table, encoding="utf-8")
    change = run_evals(lambda _: "Rome", "cases.csv").since(saved)
    assert (change.fixed, change.broken) == (["italy"], ["france"])
    Path("old_agent.py").write_text("answer = lambda question: 'Lima'", encoding="utf-8")
    ran = command("--agent", "old_agent:answer", "--resume", saved, "--trials", "2", "--json")
    summary = json.loads(ran.stdout)
    assert [case["pass_rate"] for case in summary["cases"]] == [0.5, 0, 0.5]
    assert summary["usage"]["cost"] == 0.5 and "ann@" not in ran.stdout


@pytest.mark.parametrize(
    ("agent", "condition", "message"),
    [
        ("own_agents:absent", "exact", "Cannot load own_agents:absent"),
        (OBEDIENT, "own_agents:broken_condition", "returns a bool.*not 'no'"),
    ],
)
def test_a_fault_in_the_setup_stops_the_run_and_leaves_no_file(agent, condition, message):
    with pytest.raises(InputError, match=message):
        run_evals(agent, cases("say yes"), condition, save="eval-runs/run.jsonl")
    assert not list(Path("eval-runs").iterdir())
