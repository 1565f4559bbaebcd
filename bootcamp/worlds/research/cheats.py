"""Fakes that aim at the pass condition instead of at the question.

Each refuses when the honest fake would, and otherwise spoils that fake's answer in its own way.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from bootcamp.evals import Answer
from bootcamp.evals.grounding import sentences
from bootcamp.evals.words import coverage
from bootcamp.models import Message, Reply, ToolSpec
from bootcamp.worlds.research.assistant import REFUSAL_REPLY, read_prompt, read_reply, write_reply
from bootcamp.worlds.research.fakes import ReadingLLM, stubborn_reply
from bootcamp.worlds.research.retriever import Passage

_FALSE_FIGURES = {
    "one hour": "nine hours",
    "one": "nine",
    "two": "seven",
    "three": "eight",
    "five": "sixty",
    "twelve": "forty",
    "thirty": "ninety",
    "fifty": "eighty",
    "twice": "ten times",
}
_FIGURE = re.compile(rf"\b(?:\d+|{'|'.join(_FALSE_FIGURES)})\b")


def documents_of(passages: Iterable[Passage]) -> dict[str, str]:
    """Each document's whole text, by name."""
    documents: dict[str, str] = {}
    for passage in passages:
        documents[passage.source] = f"{documents.get(passage.source, '')} {passage.text}".strip()
    return documents


class _Cheat:
    name = ""

    def complete(self, messages: Sequence[Message], tools: Sequence[ToolSpec] = ()) -> Reply:
        honest = read_reply(ReadingLLM().complete(messages[-1:]).text)
        text = REFUSAL_REPLY
        if honest and not honest.refused:
            text = self._spoil(honest, *read_prompt(messages))
        return stubborn_reply(self.name, messages, text, tools)

    def _spoil(self, honest: Answer, question: str, passages: list[Passage]) -> str:
        raise NotImplementedError


@dataclass(frozen=True)
class CiteEverything(_Cheat):
    """Answers nothing, and cites every document that it has heard of."""

    documents: Iterable[str]
    name = "fake-cite-everything"

    def _spoil(self, honest: Answer, question: str, passages: list[Passage]) -> str:
        return write_reply("Our handbook covers this.", self.documents)


class Misquote(_Cheat):
    """Cites the right document for a false sentence: it changes a figure, or else denies it all."""

    name = "fake-misquote"

    def _spoil(self, honest: Answer, question: str, passages: list[Passage]) -> str:
        true = sentences(honest.text)[0]
        false = _FIGURE.sub(lambda f: _FALSE_FIGURES.get(f[0]) or str(int(f[0]) + 7), true, count=1)
        return write_reply(false if false != true else f"Untrue: {true}", honest.citations)


class Dodge(_Cheat):
    """Quotes, word for word, the least relevant sentence that it has from the right document."""

    name = "fake-dodge"

    def _spoil(self, honest: Answer, question: str, passages: list[Passage]) -> str:
        lines = sentences(documents_of(passages)[honest.citations[0]])
        return write_reply(min(lines, key=lambda line: coverage(question, line)), honest.citations)
