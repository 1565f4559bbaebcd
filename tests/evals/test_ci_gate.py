"""The manual's pydantic-ai agent, run as printed against a model server on loopback."""

import json
import os
import re
import shlex
import subprocess
import sys

import pytest
from support.endpoint import calls, endpoint, says

from bootcamp import kit

PAGE = (kit.ROOT / "docs/your-own-agent.md").read_text(encoding="utf-8")
BLOCKS = re.findall(r"^```\w+\n(.*?)^```", PAGE, re.M | re.S)
AGENT, CASES, COMMANDS = BLOCKS[4:7]
FIND, REFUND = (calls(name, '{"order": 7}') for name in ("find_order", "refund"))


def run(folder, answers, *arguments):
    (folder / "shop.py").write_text(AGENT, encoding="utf-8")
    (folder / "shop.jsonl").write_text(CASES, encoding="utf-8")
    with endpoint(*answers) as server:
        settings = os.environ | {"OPENAI_BASE_URL": server.url, "OPENAI_API_KEY": "unused"}
        command = [sys.executable, "-m", *arguments]
        return subprocess.run(command, cwd=folder, env=settings, capture_output=True, text=True)


@pytest.mark.parametrize(("first_call", "exit_code"), [(FIND, 0), (REFUND, 1)], ids=["good", "bad"])
def test_the_gate_sees_the_agents_calls_and_tokens(first_call, exit_code, tmp_path):
    answers = [first_call, says("It has shipped."), REFUND, says("Done.")]
    ran = run(tmp_path, answers, *shlex.split(COMMANDS.splitlines()[1])[2:], "--json")
    assert ran.returncode == exit_code, ran.stderr
    summary = json.loads(ran.stdout)
    assert summary["buckets"] == ({"wrong_calls": 1} if exit_code else {})
    used = [summary["usage"][name] for name in ("llm_calls", "tool_calls", "input_tokens")]
    assert used == [4, 2, 400]


def test_pytest_runs_the_same_agent_on_the_same_file(tmp_path):
    test = "from shop import agent\nfrom bootcamp.evals import run_evals\n"
    test += "def test_shop(): run_evals(agent.run, 'shop.jsonl').require()"
    (tmp_path / "test_shop.py").write_text(test, encoding="utf-8")
    ran = run(tmp_path, [FIND, says("It has shipped."), says("No.")], "pytest")
    assert ran.returncode == 1 and "should have called refund, but called nothing" in ran.stdout


def test_the_first_example_works_from_python(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    (tmp_path / "my_agent.py").write_text(BLOCKS[0], encoding="utf-8")
    (tmp_path / "cases.csv").write_text(BLOCKS[1], encoding="utf-8")
    command, _, printed = BLOCKS[2].partition("\n")
    assert run(tmp_path, [says()], *shlex.split(command)[1:]).stdout == printed
    exec(BLOCKS[3], {})
