"""The eval engine's own cost for each case, beside Inspect AI's and pydantic-evals'.

    python benchmarks/evals.py [CASES]

The agent is async and answers at once, so all the time is the engine's. Each program warms up, and
then times a small run and a larger one. The difference leaves out the cost of starting.

It then runs the manual's CI gate and pydantic-evals' equivalent, and counts the lines of each.
"""

import os
import re
import shlex
import statistics
import sys
import tempfile
from pathlib import Path

from peers import CHECKOUT, OURS, Command, compile_ours, environment

FEW, ROUNDS = 10, 3

AGENT = """
async def answer(question):
    return f"It is {question.split()[-1]}."
"""
TRACED_AGENT = """
from opentelemetry import trace
from opentelemetry.sdk.trace import TracerProvider

trace.set_tracer_provider(TracerProvider())
tracer = trace.get_tracer("agent")

async def answer(question):
    run = {"gen_ai.operation.name": "invoke_agent"}
    with tracer.start_as_current_span("invoke_agent", attributes=run):
        for tool in ("find", "refund"):
            marks = {"gen_ai.operation.name": "execute_tool", "gen_ai.tool.name": tool}
            tracer.start_span(f"execute_tool {tool}", attributes=marks).end()
    return f"It is {question.split()[-1]}."
"""
TIMING = """
import os, time

def timed(count):
    def now():
        return time.perf_counter(), time.process_time() + sum(os.times()[2:4])
    before = now()
    assert run([(f"Say word{{n}}", f"word{{n}}") for n in range(count)]) == count
    return [end - start for start, end in zip(before, now())]

timed({few})
for _ in range({rounds}):
    print("cost", *(more - few for few, more in zip(timed({few}), timed({few} + {cases}))))
"""
RUN_EVALS = """
from agent import answer
from bootcamp.evals import Case, run_evals

def run(pairs):
    cases = [Case(word, question, expected=word, checks=CHECKS) for question, word in pairs]
    return run_evals(answer, cases).passed
"""
COMMAND = """
import json, subprocess

def run(pairs):
    with open("cases.csv", "w") as file:
        file.writelines(f"{q},{word}\\n" for q, word in [("question", "expected"), *pairs])
    command = "bootcamp eval --agent agent:answer --cases cases.csv --json"
    return json.loads(subprocess.check_output(command.split()))["passed"]
"""
PYDANTIC_EVALS = """
from agent import answer
from pydantic_evals import Case, Dataset
from pydantic_evals.evaluators import Contains, ToolCorrectness

def run(pairs):
    cases = [Case(name=w, inputs=q, evaluators=[Contains(w), *CHECKS]) for q, w in pairs]
    report = Dataset(name="words", cases=cases).evaluate_sync(answer, progress=False)
    return sum(all(a.value for a in case.assertions.values()) for case in report.cases)
"""
INSPECT = """
from agent import answer
from inspect_ai import Task, eval
from inspect_ai.dataset import Sample
from inspect_ai.model import ModelOutput
from inspect_ai.scorer import includes
from inspect_ai.solver import solver

@solver
def ask():
    async def solve(state, generate):
        state.output = ModelOutput.from_content("agent", await answer(state.input_text))
        return state
    return solve

def run(pairs):
    task = Task([Sample(q, target=word) for q, word in pairs], solver=ask(), scorer=includes())
    [log] = eval(task, model="none", display="none")
    return round(log.results.scores[0].metrics["accuracy"].value * len(pairs))
"""
THEIR_GATE = """
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.trace import set_tracer_provider
from pydantic_evals import Case, Dataset
from pydantic_evals.evaluators import Contains, MaxToolCalls, ToolCorrectness
from shop import agent
set_tracer_provider(TracerProvider())
async def task(question): return (await agent.run(question)).output
where = Case(inputs="Where is order 7?", evaluators=[Contains("shipped"), \
ToolCorrectness(["find_order"])])
refund = Case(inputs="Refund order 7.", evaluators=[ToolCorrectness(["refund"], True), \
MaxToolCalls(2)])
report = Dataset(name="shop", cases=[where, refund]).evaluate_sync(task, max_concurrency=1)
report.print()
assert not report.failures and report.averages().assertions == 1
"""
THEIR_COMMANDS = """
uv add pydantic-evals opentelemetry-sdk "pydantic-ai-slim[openai]"
uv run python gate.py
"""


def cost(programs, agent, program, cases):
    """The median milliseconds a case, by the clock and in CPU time."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "agent.py").write_text(agent, encoding="utf-8")
        timing = TIMING.format(few=FEW, cases=cases, rounds=ROUNDS)
        Path(folder, "main.py").write_text(program + timing, encoding="utf-8")
        printed = Command(programs, ["python", "main.py"], Path(folder)).run()
    rounds = re.findall(r"^cost (\S+) (\S+)$", printed, re.MULTILINE)
    return [1000 * statistics.median(float(one[n]) for one in rounds) / cases for n in (0, 1)]


def gate_lines(programs, files, commands):
    """How many lines a gate takes, once it has passed a good agent and failed a bad one."""
    sys.path.append(str(CHECKOUT / "tests"))
    from support.endpoint import calls, endpoint, says

    with tempfile.TemporaryDirectory() as folder:
        for name, text in files.items():
            Path(folder, name).write_text(text, encoding="utf-8")
        gate = Command(programs, shlex.split(commands.splitlines()[-1])[2:], Path(folder))
        for tool, exit_code in (("find_order", 0), ("refund", 1)):
            first, second = (calls(name, '{"order": 7}') for name in (tool, "refund"))
            with endpoint(first, says("It has shipped."), second, says("Done.")) as server:
                os.environ.update(OPENAI_BASE_URL=server.url, OPENAI_API_KEY="unused")
                gate.run(exits=[exit_code])
    return sum(bool(line) for text in [*files.values(), commands] for line in text.splitlines())


def main(cases=500):
    compile_ours()
    inspect = environment("inspect-ai", "inspect-ai")
    needs = "pydantic-evals", "pydantic-ai-slim[openai]", "opentelemetry-sdk"
    pydantic = environment("pydantic-evals", *needs)
    our_calls = 'CHECKS = {"calls": ["find", "refund"]}'
    their_calls = 'CHECKS = [ToolCorrectness(["find", "refund"])]'
    rows = {
        "run_evals": (OURS, AGENT, RUN_EVALS + "CHECKS = {}"),
        "bootcamp eval (saved, redacted, with the control)": (OURS, AGENT, COMMAND),
        "pydantic-evals": (pydantic, AGENT, PYDANTIC_EVALS + "CHECKS = []"),
        "Inspect AI (saved)": (inspect, AGENT, INSPECT),
        "run_evals, three spans a case": (OURS, TRACED_AGENT, RUN_EVALS + our_calls),
        "pydantic-evals, three spans a case": (
            pydantic,
            TRACED_AGENT,
            PYDANTIC_EVALS + their_calls,
        ),
    }
    print(f"| Engine, {cases} cases | ms a case | CPU ms a case |\n|---|---|---|")
    for name, row in rows.items():
        print("| {} | {:.3f} | {:.3f} |".format(name, *cost(*row, cases)), flush=True)

    page = (CHECKOUT / "docs" / "your-own-agent.md").read_text(encoding="utf-8")
    agent, our_cases, commands = re.findall(r"^```\w+\n(.*?)^```", page, re.M | re.S)[4:7]
    ours = gate_lines(OURS, {"shop.py": agent, "shop.jsonl": our_cases}, commands)
    theirs = gate_lines(pydantic, {"shop.py": agent, "gate.py": THEIR_GATE}, THEIR_COMMANDS)
    print(f"\nLines from install to a CI gate, the agent's included: {ours} here, {theirs} there.")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
