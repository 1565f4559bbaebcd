"""Agents that are async, concurrent, late, or traced by OpenTelemetry, inside this process."""

import asyncio
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor
from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter

from bootcamp.evals import Case, run_evals, run_evals_async, watch_spans

NAMES = [f"tool{n}" for n in range(6)]
CASES = [Case(name, name, checks={"calls_exactly": [name, name]}) for name in NAMES]


@pytest.fixture
def tool():
    provider, exporter = TracerProvider(), InMemorySpanExporter()
    provider.add_span_processor(SimpleSpanProcessor(exporter))
    watch_spans(provider)

    def call(name):
        marks = {"gen_ai.operation.name": "execute_tool", "gen_ai.tool.name": name}
        call.tracer.start_span(f"execute_tool {name}", attributes=marks).end()
        return name

    call.exporter, call.tracer = exporter, provider.get_tracer("test")
    return call


def test_cases_that_overlap_each_get_their_own_spans(tool):
    together, also_together = threading.Barrier(6, timeout=20), asyncio.Barrier(6)

    def sync(question):
        tool(question)
        together.wait()
        return tool(question)

    async def not_sync(question):
        tool(question)
        await also_together.wait()
        return await asyncio.to_thread(tool, question)

    with tool.tracer.start_as_current_span("the whole test"):
        for agent in (sync, not_sync):
            run_evals(agent, CASES, jobs=6, timeout=30).require()
    assert len(tool.exporter.get_finished_spans()) == 25


def test_spans_from_a_bare_thread_count_when_alone_and_fail_the_check_when_in_doubt(tool):
    def agent(question):
        with ThreadPoolExecutor(2) as pool:
            return "".join(pool.map(tool, [question] * 2))

    run_evals(agent, CASES).require()
    forbidden = [Case(name, name, checks={"never_calls": name}) for name in NAMES]
    assert {outcome.bucket for outcome in run_evals(agent, forbidden, jobs=2)} == {"unrecorded"}


def test_spans_about_other_things_do_not_show_that_no_tool_was_called(tool):
    agent = tool.tracer.start_as_current_span("GET /orders")(str)
    assert (
        run_evals(agent, [Case("a", "?", checks={"never_calls": "x"})])["a"].bucket == "unrecorded"
    )


def test_a_structured_answer_is_a_state_and_not_a_tool_call():
    from pydantic import BaseModel
    from pydantic_ai import Agent
    from pydantic_ai.models.instrumented import InstrumentationSettings
    from pydantic_ai.models.test import TestModel

    class Order(BaseModel):
        status: str

    watch_spans(provider := TracerProvider())
    agent = Agent(TestModel(custom_output_args={"status": "lost"}), output_type=Order)
    agent.instrument = InstrumentationSettings(tracer_provider=provider)
    checks = {"calls_exactly": [], "state": {"status": "lost"}}
    run_evals(agent.run, [Case("a", "?", expected="lost", checks=checks)]).require()


@pytest.mark.parametrize("setup", ["", "trace.set_tracer_provider(TracerProvider())"])
def test_the_global_provider_needs_no_setup(setup):
    program = f"""
from opentelemetry import trace
from opentelemetry.sdk.trace import TracerProvider
from bootcamp.evals import Case, run_evals
tracer = trace.get_tracer("agent")
{setup}
marks = {{"gen_ai.operation.name": "execute_tool", "gen_ai.tool.name": "find"}}
agent = tracer.start_as_current_span("execute_tool find", attributes=marks)(lambda q: q)
run_evals(agent, [Case("a", "?", checks={{"calls_exactly": "find"}})], trials=2).require()
"""
    subprocess.run([sys.executable, "-c", program], check=True)


def test_an_async_agent_keeps_one_loop_with_or_without_a_notebooks():
    loops, cases = [], [Case("a", "yes", expected="yes")]

    async def agent(question):
        loops.append(asyncio.get_running_loop())
        return question

    async def notebook():
        run_evals(agent, cases).require()
        (await run_evals_async(agent, cases, jobs=2)).require()
        return asyncio.get_running_loop()

    run_evals(agent, cases, trials=2).require()
    own = asyncio.run(notebook())
    run_evals(agent, cases, jobs=2).require()
    assert loops.pop(3) is own and len(set(loops)) == 1


def test_a_late_or_exiting_agent_fails_only_its_case():
    cancelled, never = threading.Event(), threading.Event()

    async def late():
        try:
            await asyncio.sleep(99)
        finally:
            cancelled.set()

    async def leave():
        sys.exit(1)

    acts = {"async": late, "sync": never.wait, "exit": leave, "fine": lambda: "fine"}
    cases = [Case(name, name, expected="fine") for name in acts]
    report = run_evals(lambda name: acts[name](), cases, timeout=1, jobs=4)
    never.set()
    assert [outcome.bucket for outcome in report] == ["timeout", "timeout", "crash", None]
    assert cancelled.wait(20)


@pytest.mark.parametrize("settings", [{}, {"timeout": 30}])
def test_a_check_that_raises_stops_the_run_and_keeps_what_was_paid_for(settings):
    cases = [Case("a", "1"), Case("b", "0")]
    with pytest.raises(ZeroDivisionError) as stop:
        run_evals(str, cases, lambda case, answer: 1 / int(answer.text) > 0, **settings)
    assert stop.value.report.passed == 1
