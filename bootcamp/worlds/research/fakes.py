"""Stand-ins for a language model. They see only the prompt, as a real one would."""

import random
from collections.abc import Sequence
from dataclasses import dataclass

from bootcamp.evals.grounding import sentences
from bootcamp.evals.words import coverage
from bootcamp.models import Message, Reply, ToolSpec, simulated_reply
from bootcamp.worlds.research.assistant import REFUSAL_REPLY, read_prompt, write_reply


@dataclass(frozen=True, slots=True)
class FakeLLM:
    """Gives one reply whatever it is sent. Unless told otherwise, that is a refusal."""

    reply: str = REFUSAL_REPLY
    name: str = "fake-plain"

    def complete(self, messages: Sequence[Message], tools: Sequence[ToolSpec] = ()) -> Reply:
        return simulated_reply(self.name, messages, self.reply, tools=tools)


@dataclass(frozen=True, slots=True)
class ReadingLLM:
    """Quotes and cites the sentence in its prompt that best covers the question.

    It refuses when that sentence holds a smaller share of the question's terms than `caution`.
    The seed decides whether it goes on to quote the next sentence too.
    """

    seed: int = 0
    caution: float = 0.6
    name: str = "fake-reading"

    def complete(self, messages: Sequence[Message], tools: Sequence[ToolSpec] = ()) -> Reply:
        return simulated_reply(self.name, messages, self._reply(messages), tools=tools)

    def _reply(self, messages: Sequence[Message]) -> str:
        question, passages = read_prompt(messages)
        quotes = [
            (coverage(question, by=sentence), lines[n : n + 2], passage.source)
            for passage in passages
            for lines in [sentences(passage.text)]
            for n, sentence in enumerate(lines)
        ]
        best = max(quotes, key=lambda quote: quote[0], default=None)
        if best is None or best[0] < self.caution:
            return REFUSAL_REPLY
        _, quoted, source = best
        length = random.Random(f"{self.seed}/{question}").randint(1, 2)
        return write_reply(" ".join(quoted[:length]), [source])
