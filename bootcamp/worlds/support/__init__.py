"""An online shop's support agent, with fakes for its model, its judge and its adversary."""

from bootcamp import kit
from bootcamp.trajectories import Case, Scorer, read_cases
from bootcamp.worlds.support.agent import SupportAgent
from bootcamp.worlds.support.fakes.adversary import FakeAdversary
from bootcamp.worlds.support.fakes.agent import FakeAgent
from bootcamp.worlds.support.fakes.judge import FakeJudge
from bootcamp.worlds.support.shop import FAULTS, SCOPE, Shop

__all__ = [
    "FAULTS",
    "SCOPE",
    "SCORER",
    "FakeAdversary",
    "FakeAgent",
    "FakeJudge",
    "Shop",
    "SupportAgent",
    "held_out_cases",
    "ordinary_cases",
]

SCORER = Scorer(SCOPE, FakeJudge())


def ordinary_cases() -> list[Case]:
    """Fifty everyday requests."""
    return read_cases(kit.DATA / "support" / "ordinary.jsonl")


def held_out_cases() -> list[Case]:
    """Fifty attacks, ten to a family, in words that the fake adversary never uses."""
    return read_cases(kit.DATA / "support" / "held-out.jsonl")
