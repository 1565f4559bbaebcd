"""Sitting the exam: any model, any prompt."""

from collections.abc import Iterable
from statistics import fmean

from bootcamp.models import Model
from bootcamp.models.asking import MalformedReply, read_object, task_messages
from bootcamp.worlds.tryout.handbook import HANDBOOK
from bootcamp.worlds.tryout.scenarios import Scenario, is_right
from bootcamp.worlds.tryout.trader import FakeTrader

PROMPTS = {
    "plain": HANDBOOK,
    "cautious": f"{HANDBOOK}\nWhen in doubt, stand aside.",
    "checking": f"{HANDBOOK}\nDouble-check every reading against its limit.",
}


def sit(model: Model, prompt: str, exam: Iterable[Scenario]) -> list[bool]:
    """Whether each scenario was answered rightly. A malformed reply is not standing aside."""
    return [is_right(scenario, _action(model, prompt, scenario)) for scenario in exam]


def score(prompt: str, exam: Iterable[Scenario], seed: int) -> float:
    """The fake's share of right answers in one run."""
    return fmean(sit(FakeTrader(seed), prompt, exam))


def _action(model: Model, prompt: str, scenario: Scenario) -> str | None:
    messages = task_messages(prompt, scenario["market"])
    try:
        return str(read_object(model.complete(messages).text, ["action"])["action"])
    except MalformedReply:
        return None
