"""Five assistants with one fault each, so that every bucket has a real trace to show."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from bootcamp.evals import Answer, Case, Outcome, run_evals
from bootcamp.models import Message, Reply, ToolCall, ToolSpec
from bootcamp.worlds.research.assistant import Assistant, read_reply, write_reply
from bootcamp.worlds.research.fakes import ReadingLLM, stubborn_reply
from bootcamp.worlds.research.retriever import Retriever, load_corpus

CASE = Case("first-users", "What percent of users get a release first?", ("releases",))


@dataclass(frozen=True, slots=True)
class _ToolHappyLLM:
    """Calls the first tool that it is offered, whatever that is for."""

    def complete(self, messages: Sequence[Message], tools: Sequence[ToolSpec] = ()) -> Reply:
        calls = [ToolCall(tool["name"], {}) for tool in tools[:1]]
        return stubborn_reply("fake-faulty", messages, "", tools, calls)


@dataclass(frozen=True, slots=True)
class _SlippingLLM:
    """Finds the answer as `ReadingLLM` does, then slips as it writes the reply."""

    slip: Callable[[Answer], str]

    def complete(self, messages: Sequence[Message], tools: Sequence[ToolSpec] = ()) -> Reply:
        text = ReadingLLM().complete(messages[-1:]).text
        if (answer := read_reply(text)) and not answer.refused:
            text = self.slip(answer)
        return stubborn_reply("fake-faulty", messages, text, tools)


def failed_examples() -> dict[str, Outcome]:
    """One question, failed in five ways. The keys are the buckets."""
    passages = load_corpus()
    index = Retriever(passages)
    stale_index = Retriever(passage for passage in passages if passage.source not in CASE.sources)
    assistants = {
        "retrieval": Assistant(ReadingLLM(), stale_index),
        "tool_selection": Assistant(_ToolHappyLLM(), index),
        "instruction_following": Assistant(_SlippingLLM(_without_citations), index),
        "formatting": Assistant(_SlippingLLM(_in_prose), index),
        "unsupported_claim": Assistant(_SlippingLLM(_made_up), index),
    }
    return {
        bucket: run_evals(assistant, [CASE])[CASE.id] for bucket, assistant in assistants.items()
    }


def _without_citations(answer: Answer) -> str:
    return write_reply(answer.text, [])


def _in_prose(answer: Answer) -> str:
    return f"Sure! {answer.text} (Source: {answer.citations[0]})"


def _made_up(_answer: Answer) -> str:
    return write_reply("Most companies settle on about half.", ["industry-survey"])
