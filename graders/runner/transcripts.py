"""Remembering what the rules asked of earlier answers, so that they need not be run again.

Under one seed, the rules' next question and their verdict depend only on the replies so far. Most
answers in a class reply just as an earlier one did. Every answer is still called on every input,
and its verdict follows from its own replies alone.
"""

from __future__ import annotations

import hashlib
import marshal
from collections import deque
from dataclasses import dataclass, field
from typing import Any

from graders.rules.answer import Halted, Source
from graders.rules.broken import RuleBroken
from graders.rules.exercise import Exercise
from graders.rules.judge import judge
from graders.scorecard.records import Result

_MOST_QUESTIONS = 5000
_MOST_BYTES = 8 * 2**20

Question = tuple[Any, ...]
"""The name of a method of `Source`, and its arguments."""


@dataclass(slots=True)
class _Turn:
    """The rules' next move, and where each reply to it has led."""

    move: Question | Result | None = None
    after: dict[bytes, _Turn] = field(default_factory=dict)


class Transcripts:
    def __init__(self) -> None:
        self._openings: dict[tuple[str, int, bool], _Turn] = {}
        self._questions: dict[bytes, Question] = {}
        self._turns = self._bytes = 0

    def judge(self, exercise: Exercise, source: Source, seed: int, again: bool = False) -> Result:
        """What `graders.rules.judge.judge` would say.

        `again` is for an answer that passed under another seed: only seeded rules are tried.
        """
        turn = opening = self._openings.setdefault((exercise.id, seed, again), _Turn())
        recorder = _Recorder(source)
        while isinstance(turn.move, tuple):
            digest = recorder.ask_ahead(turn.move)
            turn = turn.after.get(digest) or _Turn()
        if turn.move:
            return turn.move
        rules = [rule for rule in exercise.rules if rule.seeded or not again]
        result = judge(exercise, recorder, seed, rules)
        room = self._turns < _MOST_QUESTIONS and self._bytes < _MOST_BYTES
        if room and recorder.repeatable and result.status != "grader_error":
            self._keep(opening, recorder.exchanges, result)
        return result

    def _keep(self, turn: _Turn, exchanges: list[tuple[Question, bytes]], result: Result) -> None:
        for question, reply in exchanges:
            if turn.move is None:
                if (key := _digest(question)) not in self._questions:
                    self._bytes += len(marshal.dumps(question))
                turn.move = self._questions.setdefault(key, question)
                self._turns += 1
            turn = turn.after.setdefault(reply, _Turn())
        turn.move = result


class _Recorder:
    """A source that hands the rules the replies which were fetched ahead, and then asks anew."""

    def __init__(self, source: Source) -> None:
        self.exchanges: list[tuple[Question, bytes]] = []
        self._source, self._regular = source, True
        self._ahead: deque[tuple[Question, Any]] = deque()

    @property
    def repeatable(self) -> bool:
        """False after a mishap, or if the rules did not ask what they asked before."""
        return self._regular and not self._ahead

    def ask_ahead(self, question: Question) -> bytes:
        try:
            self._ahead.append((question, self._ask(question)))
        except (Halted, RuleBroken) as mishap:
            self._ahead.append((question, mishap))
        return self.exchanges[-1][1] if self._regular else b""

    def describe(self) -> Any:
        return self._reply(("describe",))

    def call(self, request: dict[str, Any]) -> Any:
        return self._reply(("call", request))

    def explain(self, error: dict[str, Any]) -> str:
        return str(self._reply(("explain", error)))

    def _reply(self, question: Question) -> Any:
        if not self._ahead or self._ahead[0][0] != question:
            self._regular &= not self._ahead
            return self._ask(question)
        if isinstance(reply := self._ahead.popleft()[1], Exception):
            raise reply
        return reply

    def _ask(self, question: Question) -> Any:
        regular, self._regular = self._regular, False
        reply = getattr(self._source, question[0])(*question[1:])
        self.exchanges.append((question, _digest(reply)))
        self._regular = regular
        return reply


def _digest(value: Any) -> bytes:
    """Marshal's version 2 writes equal values alike, whichever of their parts are shared."""
    return hashlib.sha256(marshal.dumps(value, 2)).digest()
