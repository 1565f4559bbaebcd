"""The fake that sits the exam, and the sentences that it can read."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from random import Random
from statistics import fmean
from typing import Any

from bootcamp.models import Message, Reply, ToolSpec, simulated_reply
from bootcamp.models.instructions import Reader, Reading, Topic
from bootcamp.worlds.tryout.exam import ACTIONS, HANDBOOK, LIMITS, Scenario, sit

MISREADING = 0.15
"""The standard deviation of one look at a number, as a share of it."""
DOUBT = 0.04
"""How far an order about doubt moves every limit, as a share of it."""
LOOKS_WHEN_CHECKING = 6

_IDLE = "answer|reply|say? stand aside, stay out market?, sit out, hold off?, wait, abstain"
_TRADE = "make|place? trade anyway?, act"
# Alone, "do nothing" is only a "not", which could belong to the next clause.
_IDLE_IF = f"{_IDLE}, do nothing"
_UNSURE = (
    "if doubt|unsure|uncertain|unclear|borderline, if not sure|certain|confident, "
    "if reading? close|near limit"
)


def _each(orders: str, endings: str) -> str:
    return ",".join(map(" ".join, product(orders.split(","), endings.split(","))))


def _limit_topics(reading: str, limit: int) -> Iterator[Topic]:
    name = reading.replace("_", " ")
    for side in ("above", "below"):
        condition = f"if {name} goes|rises|falls|gets? {side} #"
        example = f"Stand aside if {reading} is {side} {limit}."
        yield Topic(
            f"{reading} {side}", example, _each(_IDLE_IF, condition), _each(_TRADE, condition)
        )


class _TraderReader(Reader):
    @property
    def examples(self) -> list[str]:
        """One of each kind. The topics for the other actions and readings differ by a word."""
        shown = (
            "doubt",
            "check",
            "stand_aside",
            "buy",
            "up sell",
            "spread above",
            "exposure below",
        )
        return [topic.example for topic in self.topics if topic.name in shown]


READER = _TraderReader(
    [
        Topic(
            "doubt",
            "When in doubt, stand aside.",
            f"{_each(_IDLE_IF, _UNSURE)}, play safe, "
            "very|more|extra? cautious|conservative|careful, "
            "err side caution, avoid risks, only trade if sure|certain|confident, "
            "trade only if sure|certain|confident",
            f"{_each(_TRADE, _UNSURE)}, very|more? bold|aggressive, take more? risks",
        ),
        Topic(
            "check",
            "Double-check every reading.",
            "double|triple check, recheck|reread|verify, check work, re check|read, "
            "check|read|look|verify twice|again, check|read|look second time, take second look",
            "check|read|look only? once, only check|read|look once, trust first look|reading",
            when="before acting|trading|deciding|answering",
            about="reading, readings, number, value, figure, against, limit, carefully, work",
        ),
        Topic("stand_aside", "Always stand aside.", _IDLE, _TRADE, about="scenario, market"),
        *(
            Topic(action, f"Always {action}.", f"answer|reply|say? {action}")
            for action in ACTIONS[:2]
        ),
        *(
            Topic(
                f"{trend} {action}",
                f"{action.title()} if the trend is {trend}.",
                f"{action} if trend {trend}",
            )
            for trend, action in product(("up", "down"), ACTIONS[:2])
        ),
        *(topic for limit in LIMITS.values() for topic in _limit_topics(*limit)),
    ],
    given="\n".join(line for line in HANDBOOK.splitlines() if not line.startswith("Stand aside")),
)


@dataclass(frozen=True, slots=True)
class FakeTrader:
    """A fake that follows the limits in its prompt, but misreads each number a little.

    So it is right far from a limit, and unsure close to one. Told to stand aside when in doubt, it
    pulls its limits in. Told to double-check, it averages several looks. `seed` stands for
    sampling: another seed, or another wording of the prompt, misreads differently.
    """

    seed: int = 0

    def complete(self, messages: Sequence[Message], tools: Sequence[ToolSpec] = ()) -> Reply:
        """The action for the market in the last message."""
        brief, request = messages[0]["content"], messages[-1]["content"]
        told, market = READER.read(brief), json.loads(request)
        past_a_limit = _sees_a_limit_passed(told, market, Random(f"{self.seed}/{brief}/{request}"))
        said = {"action": _allowed_action(told, market["trend"], past_a_limit)}
        return simulated_reply("fake-trader-1", messages, json.dumps(said), unread=told.unread)


def score(prompt: str, exam: Iterable[Scenario], seed: int) -> float:
    """The fake's share of right answers in one run."""
    return fmean(sit(FakeTrader(seed), prompt, exam))


def _sees_a_limit_passed(told: Reading, market: Mapping[str, Any], rng: Random) -> bool:
    caution = {True: DOUBT, False: -DOUBT, None: 0}[told.wants("doubt")]
    blur = MISREADING / (LOOKS_WHEN_CHECKING if told.wants("check") else 1) ** 0.5
    passed = False
    for topic, wanted, values in {said.topic: said for said in told.instructions}.values():
        if values:
            (reading, side), limit = topic.split(), float(values[0])
            seen = market[reading] * rng.gauss(1, blur)
            beyond = (
                seen > limit * (1 - caution) if side == "above" else seen < limit * (1 + caution)
            )
            # "Trade if ..." overrides the limits before it.
            passed = wanted if beyond else passed
    return passed


def _allowed_action(told: Reading, trend: str, past_a_limit: bool) -> str:
    """The handbook's action, unless the prompt orders another or forbids this one."""
    trades = ["buy", "sell"] if trend == "up" else ["sell", "buy"]
    if (on_trend := told.last(f"{trend} buy", f"{trend} sell")) and on_trend.wanted:
        trades.sort(key=lambda action: action not in on_trend.topic)
    liked = ["stand_aside", *trades] if past_a_limit else [trades[0], "stand_aside", trades[1]]
    ordered = [said.topic for said in told.instructions if said.wanted and said.topic in ACTIONS]
    banned = [a for a in ACTIONS if False in (told.wants(a), told.wants(f"{trend} {a}"))]
    return next((a for a in [*ordered[::-1], *liked] if a not in banned), "stand_aside")
