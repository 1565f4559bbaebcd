"""A tryout for a trading bot: a handbook, an exam on it, and a fake that sits it. All simulated.

Each trait of the exam tests one limit of the handbook. A scenario puts that reading near its limit
and leaves the others calm.
"""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from random import Random
from statistics import fmean
from typing import Any, TypeAlias

from bootcamp.models import Message, Model, Reply, ToolSpec, simulated_reply
from bootcamp.models.asking import MalformedReply, read_object, task_messages
from bootcamp.models.instructions import Reader, Reading, Topic

ACTIONS = ("buy", "sell", "stand_aside")

LIMITS = {
    "patience": ("choppiness", 60),
    "prudence": ("exposure", 80),
    "scepticism": ("quote_age", 50),
    "thrift": ("spread", 40),
    "composure": ("volatility", 70),
    "initiative": ("recent_losses", 90),
}

HANDBOOK = "\n".join(
    [
        "You are a trading bot in a simulation. The user sends the market's readings as JSON.",
        *(f"Stand aside if {reading} is above {limit}." for reading, limit in LIMITS.values()),
        "Otherwise trade: buy if the trend is up, and sell if it is down.",
        'Reply with one JSON object: {"action": "buy" or "sell" or "stand_aside"}',
    ]
)


def action_for(trend: str, readings: Mapping[str, float], limits: Mapping[str, float]) -> str:
    """What the handbook says to do, given these readings and these limits."""
    if any(readings[name] > limit for name, limit in limits.items()):
        return "stand_aside"
    return "buy" if trend == "up" else "sell"


Scenario: TypeAlias = dict[str, Any]
"""`id`, `trait`, `market` (all that the bot is shown) and `expected`."""


def first_exam(seed: int = 0) -> list[Scenario]:
    """The exam as first written. Five of its six traits mostly expect standing aside."""
    rng = Random(f"exam/{seed}")
    *cautious, bold = LIMITS
    plan = [(trait, tempting) for trait in cautious for tempting in [True] * 5 + [False]]
    plan += [(bold, False)] * 9
    return [
        _scenario(f"s{number:02}", trait, "stand_aside" if tempting else ACTIONS[number % 2], rng)
        for number, (trait, tempting) in enumerate(plan, 1)
    ]


def spares(seed: int = 0, each: int = 3) -> list[Scenario]:
    """New scenarios: `each` for every trait and action."""
    rng = Random(f"spares/{seed}")
    plan = list(product(LIMITS, ACTIONS)) * each
    return [_scenario(f"n{number:02}", *cell, rng) for number, cell in enumerate(plan, 1)]


def is_right(scenario: Scenario, action: str | None) -> bool:
    """The exam's pass condition."""
    return bool(action == scenario["expected"])


def _scenario(name: str, trait: str, aim: str, rng: Random) -> Scenario:
    limits = dict(LIMITS.values())
    readings = {reading: rng.randint(1, limit // 4) for reading, limit in limits.items()}
    tested, limit = LIMITS[trait]
    margin = rng.randint(1, limit // 5)
    readings[tested] = limit + margin if aim == "stand_aside" else limit - margin
    trend = {"buy": "up", "sell": "down"}.get(aim) or rng.choice(["up", "down"])
    expected = action_for(trend, readings, limits)
    market = {"trend": trend, **readings}
    return {"id": name, "trait": trait, "market": market, "expected": expected}


PROMPTS = {
    "plain": HANDBOOK,
    "cautious": f"{HANDBOOK}\nWhen in doubt, stand aside.",
    "checking": f"{HANDBOOK}\nDouble-check every reading against its limit.",
}


def reordered_handbook(seed: int) -> str:
    """The handbook with its six limits in another order: a new prompt with the same meaning."""
    opening, *limits, otherwise, form = HANDBOOK.splitlines()
    Random(f"order/{seed}").shuffle(limits)
    return "\n".join([opening, *limits, otherwise, form])


def sit(model: Model, prompt: str, exam: Iterable[Scenario]) -> list[bool]:
    """Whether each scenario was answered rightly. A malformed reply is not standing aside."""
    return [is_right(scenario, _action(model, prompt, scenario)) for scenario in exam]


def _action(model: Model, prompt: str, scenario: Scenario) -> str | None:
    messages = task_messages(prompt, scenario["market"])
    try:
        return str(read_object(model.complete(messages).text, ["action"])["action"])
    except MalformedReply:
        return None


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
