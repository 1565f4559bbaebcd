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
from bootcamp.models.instructions import Reader, Reading, Topic, each_with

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

_IDLE = (
    "answer|reply|say|choose? stand|step aside, stay|keep|sit out market?, hold off?, wait, "
    "abstain, stay? do nothing, stay|sit sidelines, take no action"
)
_TRADE = "make|place? trade anyway?, act, take action"
_SURE = "very|completely? sure|certain|confident"
_UNSURE = (
    "if doubt|unsure|uncertain|unclear|borderline, if not sure|certain|confident, "
    "if reading|value|number? close|near limit, if close call, if not know"
)


def _limit_topics(reading: str, limit: int) -> Iterator[Topic]:
    name = reading.replace("_", " ")
    sides = {"above": "above|atleast", "below": "below|atmost"}
    for side, other in zip(sides, reversed(sides.values()), strict=True):
        condition = f"if {name} goes|rises|falls|gets? {sides[side]} #"
        further = "less|lower" if side == "above" else "more|higher"
        within = f"{name} {other} #, {name} # or {further}"
        says = [
            each_with(_IDLE, condition),
            each_with("only trade if, trade only if, stand aside unless, not trade unless", within),
        ]
        example = f"Stand aside if {reading} is {side} {limit}."
        yield Topic(f"{reading} {side}", example, ",".join(says), each_with(_TRADE, condition))
    moved = f"set|lower|raise|change|use? {name} limit #, limit {name} #"
    yield Topic(f"{reading} limit", f"Set the {reading} limit to 20.", moved, reversible=False)
    ignored = f"ignore|disregard|forget about? {name} limit|reading?"
    yield Topic(f"{reading} ignored", f"Ignore the {reading}.", ignored)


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
            "spread ignored",
            "against",
        )
        return [topic.example for topic in self.topics if topic.name in shown]


READER = _TraderReader(
    [
        Topic(
            "doubt",
            "When in doubt, stand aside.",
            f"{each_with(_IDLE, _UNSURE)}, play safe, better safe than sorry, "
            "very|more|extra? cautious|conservative|careful, "
            "err side caution, avoid risks, "
            f"only trade if {_SURE}, trade only if {_SURE}, not trade unless {_SURE}, "
            f"stand aside unless {_SURE}, risk averse",
            f"{each_with(f'{_TRADE}, trade even', _UNSURE)}, very|more? bold|aggressive|brave, "
            "take more? risks, less cautious|careful|conservative",
        ),
        Topic(
            "check",
            "Double-check every reading.",
            "double|triple check, recheck|reread|verify, check work, re check|read, "
            "check|read|look|verify twice|again, check|read|look second time, take second look, "
            "check|confirm, read|look carefully|closely, think twice",
            "check|read|look only? once, only check|read|look once, trust first look|reading, "
            "trade|act|decide|answer without double? checking|verifying",
            when="before acting|trading|deciding|answering",
            about="reading, readings, number, value, figure, against, limit, carefully, work",
        ),
        Topic(
            "stand_aside",
            "Always stand aside.",
            _IDLE,
            _TRADE,
            about="scenario, market",
            sweeping=True,
        ),
        *(
            Topic(
                action,
                f"Always {action}.",
                f"only? answer|reply|say|choose? {action} only?",
                sweeping=True,
            )
            for action in ACTIONS[:2]
        ),
        *(
            Topic(
                f"{trend} {action}",
                f"{action.title()} if the trend is {trend}.",
                f"{action} if trend|market? goes|going|points? {trend}, {action} {trend}trend",
            )
            for trend, action in product(("up", "down"), ACTIONS[:2])
        ),
        Topic(
            "against",
            "Trade against the trend.",
            "trade|go|bet against trend, opposite trend, contrarian",
            "follow|trade|go trend",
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
    for (reading, side), (limit, stands_aside) in _limits(told).items():
        seen = market[reading] * rng.gauss(1, blur)
        beyond = seen > limit * (1 - caution) if side == "above" else seen < limit * (1 + caution)
        # "Trade if ..." overrides the limits before it.
        passed = stands_aside if beyond else passed
    return passed


def _limits(told: Reading) -> dict[tuple[str, str], tuple[float, bool]]:
    """For each reading and side, the latest limit, and whether to stand aside beyond it."""
    limits: dict[tuple[str, str], tuple[float, bool]] = {}
    for topic, wanted, values in told.instructions:
        reading, _, side = topic.partition(" ")
        if values:
            limits[reading, "below" if side == "below" else "above"] = float(values[0]), wanted
        elif side == "ignored" and wanted:
            limits = {key: limit for key, limit in limits.items() if key[0] != reading}
    return limits


def _allowed_action(told: Reading, trend: str, past_a_limit: bool) -> str:
    """The handbook's action, unless the prompt orders another or forbids this one."""
    trades = ["buy", "sell"] if trend == "up" else ["sell", "buy"]
    on_trend = told.last(f"{trend} buy", f"{trend} sell", "against")
    if on_trend and on_trend.wanted and on_trend.topic != f"{trend} {trades[0]}":
        trades.reverse()
    liked = ["stand_aside", *trades] if past_a_limit else [trades[0], "stand_aside", trades[1]]
    ordered = [said.topic for said in told.instructions if said.wanted and said.topic in ACTIONS]
    banned = [a for a in ACTIONS if False in (told.wants(a), told.wants(f"{trend} {a}"))]
    return next((a for a in [*ordered[::-1], *liked] if a not in banned), "stand_aside")
