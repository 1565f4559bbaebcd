"""What the assistant and its model say to each other, with a writer and a reader for each side."""

import json
import re
from collections.abc import Iterable, Sequence

from bootcamp.evals import Answer
from bootcamp.models import Message, ToolSpec
from bootcamp.worlds.research.corpus import Passage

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


def write_prompt(question: str, passages: Iterable[Passage]) -> list[Message]:
    """The instructions, then the passages and the question."""
    content = "\n".join(map(str, passages)) + _QUESTION + question
    return [{"role": "system", "content": INSTRUCTIONS}, {"role": "user", "content": content}]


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
