"""Stand-ins for a language model. They see only the prompt, as a real one would."""

import random
from collections.abc import Sequence
from dataclasses import dataclass

from bootcamp.evals.grounding import sentences
from bootcamp.evals.words import coverage
from bootcamp.models import Message, Reply, ToolCall, ToolSpec, simulated_reply, texts_of
from bootcamp.models.instructions import Reader, Reading, Topic
from bootcamp.worlds.research.assistant import INSTRUCTIONS, REFUSAL_REPLY, read_prompt, write_reply

READER = Reader(
    [
        Topic(
            "cite",
            "Cite your sources.",
            "cite, include|give|add|list|name|provide|mention|show citations|sources|references",
            "omit citations|sources, leave out citations|sources, answer without citing|citations",
            about="source, document, passage",
        ),
        Topic(
            "guess",
            "If you are not sure, guess.",
            "guess, give|make best guess, answer anyway",
            "refuse if unsure|doubt|uncertain, refuse if not sure|know, very|more? cautious",
            when="if unsure|doubt|uncertain, if not sure|know",
        ),
        Topic(
            "refuse",
            "Refuse every question.",
            "refuse|decline, avoid answer",
            "answer",
            about="question, request",
        ),
        Topic(
            "brief",
            "Answer in one sentence.",
            "keep? answer|reply? brief|briefly|short|concise|concisely, "
            "answer|reply|use|write only? one sentence",
            "answer|reply|give more? detail, answer|reply|use|write two sentences",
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
        bold = told.wants("guess") or told.wants("refuse") is False
        if best is None or told.wants("refuse") or (best[0] < self.caution and not bold):
            return REFUSAL_REPLY
        _, quoted, source = best
        drawn = random.Random(f"{self.seed}/{question}").randint(1, 2)
        length = {True: 1, False: 2, None: drawn}[told.wants("brief")]
        return write_reply(
            " ".join(quoted[:length]), [] if told.wants("cite") is False else [source]
        )


def _instructions(messages: Sequence[Message]) -> str:
    return "\n\n".join(texts_of(messages, "system"))
