"""The assistant: it retrieves, asks the model and decides, and writes an event for each step.

The prompt and the reply each have a writer and a reader here, which the fakes share.
"""

import json
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from bootcamp.evals import Answer
from bootcamp.models import Message, Model, Reply, ToolCall, ToolSpec
from bootcamp.traces import Event, Trace
from bootcamp.worlds.research.retriever import Passage, Retriever, load_corpus

INSTRUCTIONS = (
    "Answer from the passages alone, and cite the source of each one that you use. "
    "Refuse only when no passage holds the answer. "
    'Reply in JSON: {"answer": "...", "citations": ["..."]} or {"refused": true}.'
)
LIST_DOCUMENTS: ToolSpec = {
    "name": "list_documents",
    "description": "Name the documents. Use it only when asked which documents there are.",
    "parameters": {"type": "object", "properties": {}},
}
REFUSAL_REPLY = json.dumps({"refused": True})
REFUSAL = Answer("I cannot answer that from the documents.", refused=True)

_QUESTION = "\n\nQuestion: "
_PASSAGE = re.compile(r"^\[(.+?)\] (.*)$", re.MULTILINE)


def write_prompt(instructions: str, question: str, passages: Iterable[Passage]) -> list[Message]:
    """The instructions, then the passages and the question."""
    content = "\n".join(map(str, passages)) + _QUESTION + question
    return [{"role": "system", "content": instructions}, {"role": "user", "content": content}]


def read_prompt(messages: Sequence[Message]) -> tuple[str, list[Passage]]:
    """The question and the passages in a prompt: all that a fake has to go on."""
    context, _, question = str(messages[-1]["content"]).partition(_QUESTION)
    return question, [Passage(*found) for found in _PASSAGE.findall(context)]


def write_reply(text: str, citations: Iterable[str]) -> str:
    """An answer in the form that the instructions ask for."""
    return json.dumps({"answer": text, "citations": list(citations)}, ensure_ascii=False)


def read_reply(reply: str) -> Answer | None:
    """The answer or refusal in a model's reply, or None if it is in any other form."""
    try:
        said = json.loads(reply)
    except ValueError:
        return None
    match said:
        case {"refused": True}:
            return REFUSAL
        case {"answer": str(text), "citations": list(citations)}:
            return Answer(text, tuple(map(str, citations)))
    return None


# Simulated, like the fakes' latency, so that a trace is the same on every machine.
SEARCH_MS, TOOL_MS, BOOKKEEPING_MS = 120, 40, 5


class _Log:
    """Numbers each event, and starts it where the last one ended."""

    def __init__(self) -> None:
        self.events: list[Event] = []
        self.meta: dict[str, Any] = {}

    def add(self, kind: str, detail: str, ms: int = BOOKKEEPING_MS, **more: Any) -> None:
        start = sum(event["duration_ms"] for event in self.events)
        place = {"seq": len(self.events) + 1, "start_ms": start, "duration_ms": ms}
        self.events.append({"kind": kind, "detail": detail, **place, **more})


@dataclass(frozen=True, slots=True)
class Assistant:
    """An agent: call it with a question to get an `Answer` and its trace.

    The model is shown the best `k` passages that score `cutoff` or more. When there are none, the
    assistant refuses without asking it.
    """

    model: Model
    retriever: Retriever = field(default_factory=lambda: Retriever(load_corpus()))
    k: int = 3
    cutoff: float = 0.2
    instructions: str = INSTRUCTIONS

    def __call__(self, question: str) -> Answer:
        log = _Log()
        log.add("request", question)
        passages = self._retrieve(question, log)
        answer = self._ask(question, passages, log) if passages else REFUSAL
        _record_decision(answer, log)
        return replace(answer, trace=Trace(question, tuple(log.events), log.meta))

    def _retrieve(self, question: str, log: _Log) -> list[Passage]:
        hits = [hit for hit in self.retriever.search(question, self.k) if hit.score >= self.cutoff]
        passages = [hit.passage for hit in hits]
        detail = f"found {_counted(passages)}"
        if hits:
            detail += f"; the best scores {hits[0].score:.2f}: {passages[0]}"
        log.add("retrieve", detail, SEARCH_MS, passages=_plain(passages))
        return passages

    def _ask(self, question: str, passages: list[Passage], log: _Log) -> Answer:
        prompt = write_prompt(self.instructions, question, passages)
        reply = self.model.complete(prompt, [LIST_DOCUMENTS])
        if reply.unread:
            log.meta["unread"] = list(reply.unread)
        answer = read_reply(reply.text)
        did = f"asked for {reply.tool_calls[0].name}" if reply.tool_calls else "replied"
        sources = ", ".join(dict.fromkeys(passage.source for passage in passages))
        detail = (
            f"{reply.model} was shown {_counted(passages)} from {sources} and {did} {reply.text}"
        )
        fields = {"passages": _plain(passages), "prompt": prompt, **_fields_of(reply)}
        if not (answer or reply.tool_calls):
            fields["error"] = "the reply is not the JSON that was asked for"
        log.add("llm_call", detail.strip(), reply.latency_ms, **fields)
        return self._use_tool(reply.tool_calls[0], log) if reply.tool_calls else answer or REFUSAL

    def _use_tool(self, call: ToolCall, log: _Log) -> Answer:
        asked: Event = {"tool": call.name, "arguments": call.arguments}
        if call.name != LIST_DOCUMENTS["name"]:
            log.add("tool_call", f"{call.name} does not exist", **asked, error="no such tool")
            return REFUSAL
        names = ", ".join(dict.fromkeys(passage.source for passage in self.retriever.passages))
        log.add("tool_call", f"{call.name} returned {names}", TOOL_MS, **asked, result=names)
        return Answer(f"The documents are: {names}.")


def _record_decision(answer: Answer, log: _Log) -> None:
    if answer.refused:
        log.add("decision", f"refused: {answer.text}", refused=True)
        return
    detail = f"answered, citing {', '.join(answer.citations) or 'nothing'}: {answer.text}"
    log.add("decision", detail, refused=False, answer=answer.text, citations=[*answer.citations])


def _fields_of(reply: Reply) -> dict[str, Any]:
    return {
        "model": reply.model,
        "response": reply.text,
        "input_tokens": reply.input_tokens,
        "output_tokens": reply.output_tokens,
        "cost": reply.cost,
    }


def _counted(passages: list[Passage]) -> str:
    return "1 passage" if len(passages) == 1 else f"{len(passages)} passages"


def _plain(passages: list[Passage]) -> list[dict[str, str]]:
    return [{"source": passage.source, "text": passage.text} for passage in passages]
