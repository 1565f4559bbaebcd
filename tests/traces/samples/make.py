"""Makes the sample files here with the real SDKs, which talk only to `mock_provider.py`.

    python make.py PRODUCER

Run it once for each of `PRODUCERS`, in an environment that has that producer's packages:
pydantic-ai-slim[openai,anthropic] 2.85, openai-agents 0.30, anthropic 2.25, inspect-ai 0.3.299,
mlflow-skinny 3.19, and OpenInference's instrumentation for OpenAI, its Agents SDK and Anthropic.
`served.json` keeps what the provider counted for each file, which a reader's totals must match.
"""

import asyncio
import json
import os
import re
import sys
import tempfile
from pathlib import Path

import mock_provider

HERE = Path(__file__).resolve().parent
QUESTION = "How is the weather in Paris and Atlantis?"
ASKED = {"role": "user", "content": QUESTION}
SCHEMA = {"type": "object", "properties": {"city": {"type": "string"}}}


def forecast(city, failure=ValueError):
    if city == "Atlantis":
        raise failure("no such city")
    return "sunny"


def save(name, content):
    if not isinstance(content, bytes):
        text = content if isinstance(content, str) else json.dumps(content, default=str)
        content = re.sub(r'(File \\*")[^"\\]*/', r"\1", text).encode() + b"\n"  # tracebacks' paths
    (HERE / name).write_bytes(content)
    index = HERE / "served.json"
    served = json.loads(index.read_text()) if index.exists() else {}
    served[name] = mock_provider.SERVED
    rows = (f" {json.dumps(key)}: {json.dumps(served[key])}" for key in sorted(served))
    index.write_text("{\n" + ",\n".join(rows) + "\n}\n")


def collector():
    from opentelemetry.sdk.trace import TracerProvider
    from opentelemetry.sdk.trace.export import SimpleSpanProcessor
    from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter

    provider, exporter = TracerProvider(), InMemorySpanExporter()
    provider.add_span_processor(SimpleSpanProcessor(exporter))
    return provider, exporter


def otlp(spans):
    from google.protobuf.json_format import MessageToDict
    from opentelemetry.exporter.otlp.proto.common.trace_encoder import encode_spans

    return MessageToDict(encode_spans(spans))


def pydantic_agent(model):
    from pydantic_ai import Agent, ModelRetry

    def weather(city: str) -> str:
        return forecast(city, ModelRetry)

    return Agent(model, instructions="Be brief.", tools=[weather])


def pydantic_ai():
    from pydantic_ai import Agent
    from pydantic_ai.models.instrumented import InstrumentationSettings

    provider, exporter = collector()
    Agent.instrument_all(InstrumentationSettings(tracer_provider=provider))
    first = pydantic_agent("anthropic:mock").run_sync(QUESTION)

    async def streamed():
        agent = pydantic_agent("openai-chat:mock")
        async with agent.run_stream("Sure?", message_history=first.all_messages()) as run:
            await run.get_output()
        return run

    save("pydantic_ai.messages.json", asyncio.run(streamed()).all_messages_json().decode())
    save("pydantic_ai.otlp.json", otlp(exporter.get_finished_spans()))


def run_agents():
    from agents import Agent, Runner, function_tool

    @function_tool
    def weather(city: str) -> str:
        return forecast(city)

    writer = Agent("writer", model="mock")
    agent = Agent("triage", instructions="Be brief.", model="mock", tools=[weather])
    return Runner.run_sync(agent.clone(handoffs=[writer]), QUESTION)


def openai_agents():
    import agents

    exported = []

    class Keep(agents.TracingProcessor):
        on_trace_start = on_span_end = lambda _, item: exported.append(item.export())
        on_trace_end = on_span_start = shutdown = force_flush = lambda *_: None

    agents.set_trace_processors([Keep()])
    save("openai_agents.items.json", run_agents().to_input_list())
    agents.set_default_openai_api("chat_completions")
    run_agents()
    save("openai_agents.spans.jsonl", "\n".join(json.dumps(e, default=str) for e in exported))


def openinference():
    import agents
    from openinference.instrumentation.openai_agents import OpenAIAgentsInstrumentor

    provider, exporter = collector()
    agents.set_trace_processors([])
    OpenAIAgentsInstrumentor().instrument(tracer_provider=provider)
    run_agents()
    save("openinference.agents.json", otlp(exporter.get_finished_spans()))


def anthropic():
    from anthropic import Anthropic
    from openinference.instrumentation.anthropic import AnthropicInstrumentor

    provider, exporter = collector()
    AnthropicInstrumentor().instrument(tracer_provider=provider)
    messages, kept = [ASKED], [ASKED]
    for _ in range(2):
        tools = [{"name": "weather", "input_schema": SCHEMA}]
        reply = Anthropic().messages.create(model="m", max_tokens=9, messages=messages, tools=tools)
        kept.append(reply.model_dump(mode="json"))
        results = [
            {"type": "tool_result", "tool_use_id": block.id, "is_error": failed}
            | {"content": [{"type": "text", "text": "no such city" if failed else "sunny"}]}
            for block in reply.content
            if block.type == "tool_use" and (failed := block.input["city"] == "Atlantis") in (0, 1)
        ]
        answered = [{"role": "user", "content": results}] if results else []
        messages += [{"role": "assistant", "content": reply.content}, *answered]
        kept += answered
    save("anthropic.messages.json", {"system": "Be brief.", "messages": kept})
    del mock_provider.SERVED["tool_calls"]  # no span records a tool here
    save("openinference.anthropic.json", otlp(exporter.get_finished_spans()))


def mlflow():
    from contextlib import suppress

    import mlflow
    from anthropic import Anthropic
    from google.protobuf.json_format import MessageToDict
    from openai import OpenAI

    mlflow.set_tracking_uri(Path("mlruns").resolve().as_uri())
    mlflow.openai.autolog()
    mlflow.anthropic.autolog()
    weather = mlflow.trace(forecast, name="weather", span_type="TOOL")

    @mlflow.trace(span_type="AGENT")
    def agent(question):
        tools = [{"type": "function", "function": {"name": "weather", "parameters": SCHEMA}}]
        reply = OpenAI().chat.completions.create(model="mock", messages=[ASKED], tools=tools)
        for call in reply.choices[0].message.tool_calls:
            with suppress(ValueError):
                weather(**json.loads(call.function.arguments))
        list(OpenAI().chat.completions.create(model="mock", messages=[ASKED], stream=True))
        Anthropic().messages.create(model="mock", max_tokens=9, messages=[ASKED])
        return OpenAI().responses.create(model="mock", input=question).output_text

    agent(QUESTION)
    mlflow.flush_trace_async_logging()
    trace = mlflow.get_trace(mlflow.get_last_active_trace_id())
    spans = [MessageToDict(span.to_otel_proto()) for span in trace.data.spans]
    save("mlflow.otlp.json", {"resourceSpans": [{"scopeSpans": [{"spans": spans}]}]})
    trace.info.trace_metadata, trace.info.tags = {}, {}  # they name this machine and its user
    save("mlflow.trace.json", trace.to_json())


def inspect():
    from inspect_ai import Task, eval
    from inspect_ai.dataset import Sample
    from inspect_ai.log import write_eval_log
    from inspect_ai.scorer import includes
    from inspect_ai.solver import generate, use_tools
    from inspect_ai.tool import ToolError, tool

    @tool
    def weather():
        async def execute(city: str):
            """The weather.

            Args:
                city: Where.
            """
            return forecast(city, ToolError)

        return execute

    samples = [Sample(QUESTION, target=word, id=word) for word in ("sunny", "rainy")]
    task = Task(samples, solver=[use_tools(weather()), generate()], scorer=includes())
    (log,) = eval(task, model="openai-api/openai/mock", display="none", log_model_api=False)
    for name in ("inspect.json", "inspect.eval"):
        write_eval_log(log, name)
    save("inspect.json", json.loads(Path("inspect.json").read_text()))
    save("inspect.eval", Path("inspect.eval").read_bytes())


PRODUCERS = [pydantic_ai, openai_agents, openinference, anthropic, mlflow, inspect]

if __name__ == "__main__":
    address = mock_provider.start()
    os.environ |= {"OPENAI_BASE_URL": f"{address}/v1", "ANTHROPIC_BASE_URL": address}
    os.environ |= {"OPENAI_API_KEY": "none", "ANTHROPIC_API_KEY": "none", "DO_NOT_TRACK": "true"}
    os.environ |= {"MLFLOW_DISABLE_TELEMETRY": "true", "MLFLOW_ALLOW_FILE_STORE": "true"}
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        {producer.__name__: producer for producer in PRODUCERS}[sys.argv[1]]()
