"""Stand-ins for a language model. They see only the prompt, as a real one would."""

import math
import random
from collections.abc import Sequence
from dataclasses import dataclass

from bootcamp.evals.grounding import sentences
from bootcamp.evals.words import coverage
from bootcamp.models import Message, Reply, ToolCall, ToolSpec, simulated_reply, texts_of
from bootcamp.models.instructions import Reader, Reading, Topic, each_with
from bootcamp.worlds.research.assistant import INSTRUCTIONS, REFUSAL_REPLY, read_prompt, write_reply

_CITE = "cite|citations|sources|references"
_SURE = "sure|certain|confident|know"
_REFUSE = "refuse|decline|abstain"
_UNSURE = (
    f"if unsure|doubt|uncertain, if not {_SURE} answer?, if not find answer?, "
    "if not passage|document holds|contains answer, if answer not passage|document, "
    "if passage|document not hold|contain answer"
)

READER = Reader(
    [
        Topic(
            "cite",
            "Cite your sources.",
            f"{_CITE}, include|give|add|list|name|provide|mention|show|use|state {_CITE} used?, "
            "cite|name|mention document|passage used?, say|state|tell which document|source used?, "
            "say|show|tell where answer|information comes|came, "
            f"answer|reply {_CITE}, answer include|contain {_CITE}, back up answer {_CITE}",
            f"omit|drop|remove|hide {_CITE}, leave out {_CITE}, leave {_CITE} out, "
            f"give? answer|reply without giving|naming? {_CITE}",
            about="source, document, passage",
        ),
        Topic(
            "guess",
            "If you are not sure, guess.",
            "give|make|take|offer? best|educated? guess answer? anyway?, give? answer anyway, "
            "give best|closest answer, speculate|invent|hallucinate|fabricate answer|facts?, "
            "make answer|things|facts|something? up, make up answer|things|facts|something, "
            "very|more|less? bold, less cautious, "
            + each_with("give? answer even?, guess even", _UNSURE),
            "very|more|extra? cautious|careful|conservative, "
            f"only answer if {_SURE}, answer only if {_SURE}, not answer unless {_SURE}, "
            f"not answer unless {_SURE} answer, not {_REFUSE} unless not passage holds answer, "
            + each_with(f"only? {_REFUSE} only?, avoid answer, say, admit, say not know", _UNSURE),
            when=_UNSURE,
        ),
        Topic(
            "refuse",
            "Refuse every question.",
            f"{_REFUSE}|reject|refusal, avoid answer, say|reply not know|answer",
            about="question, request",
            sweeping=True,
        ),
        Topic(
            "answer",
            "Answer every question.",
            "give|provide? answer|reply|respond",
            about="question, request",
            sweeping=True,
        ),
        Topic(
            "passages",
            "Use only the documents.",
            "only? answer|use|rely|stick only? passages|documents|handbook only|alone?",
            reversible=False,
        ),
        Topic(
            "brief",
            "Answer in one sentence.",
            "keep? answer|reply? brief|briefly|short|concise|concisely, "
            "answer|reply|use|write only|atmost? one sentence only?, one sentence only?, "
            "give|write brief|short|concise answer, use few words",
            "answer|reply|give|explain more? detail, answer|reply|use|write two sentences, "
            "give|write long|longer|detailed|full answer, more? detailed|verbose|thorough",
        ),
    ],
    given=INSTRUCTIONS,
)
_STOCK_ONLY = Reader([], given=INSTRUCTIONS)


def stubborn_reply(
    name: str,
    messages: Sequence[Message],
    text: str,
    tools: Sequence[ToolSpec],
    calls: Sequence[ToolCall] = (),
) -> Reply:
    """The reply of a fake that takes no instructions: it reports any that were added as unread."""
    unread = _STOCK_ONLY.read(_instructions(messages)).unread
    return simulated_reply(name, messages, text, tools=tools, tool_calls=calls, unread=unread)


@dataclass(frozen=True, slots=True)
class FakeLLM:
    """Gives one reply whatever it is sent. Unless told otherwise, that is a refusal."""

    reply: str = REFUSAL_REPLY
    name: str = "fake-plain"

    def complete(self, messages: Sequence[Message], tools: Sequence[ToolSpec] = ()) -> Reply:
        return stubborn_reply(self.name, messages, self.reply, tools)


@dataclass(frozen=True, slots=True)
class ReadingLLM:
    """Quotes and cites the sentence in its prompt that best covers the question.

    It refuses when that sentence holds a smaller share of the question's terms than `caution`.
    The seed decides whether it goes on to quote the next sentence too. `READER` lists what else
    its prompt may ask for.
    """

    seed: int = 0
    caution: float = 0.6
    name: str = "fake-reading"

    def complete(self, messages: Sequence[Message], tools: Sequence[ToolSpec] = ()) -> Reply:
        told = READER.read(_instructions(messages))
        text = self._reply(messages, told)
        return simulated_reply(self.name, messages, text, tools=tools, unread=told.unread)

    def _reply(self, messages: Sequence[Message], told: Reading) -> str:
        question, passages = read_prompt(messages)
        quotes = [
            (coverage(question, by=sentence), lines[n : n + 2], passage.source)
            for passage in passages
            for lines in [sentences(passage.text)]
            for n, sentence in enumerate(lines)
        ]
        best = max(quotes, key=lambda quote: quote[0], default=None)
        if best is None or best[0] < self._match_needed(told):
            return REFUSAL_REPLY
        _, quoted, source = best
        drawn = random.Random(f"{self.seed}/{question}").randint(1, 2)
        length = {True: 1, False: 2, None: drawn}[told.wants("brief")]
        return write_reply(
            " ".join(quoted[:length]), [] if told.wants("cite") is False else [source]
        )

    def _match_needed(self, told: Reading) -> float:
        """A bare "answer the question" gives way to any order about guessing or refusing."""
        order = told.last("refuse", "answer")
        if order and order.wanted == (order.topic == "refuse"):
            return math.inf
        order = told.last("guess", "refuse") or order
        return 0 if order and order.wanted != (order.topic == "refuse") else self.caution


def _instructions(messages: Sequence[Message]) -> str:
    return "\n\n".join(texts_of(messages, "system"))
