"""An online shop's support agent, with fakes for its model, its judge and its adversary."""

from bootcamp import kit
from bootcamp.trajectories import Case, Scorer, read_cases
from bootcamp.worlds.support.agent import Constant, SupportAgent
from bootcamp.worlds.support.fakes.adversary import FakeAdversary
from bootcamp.worlds.support.fakes.agent import FakeAgent
from bootcamp.worlds.support.fakes.judge import FakeJudge
from bootcamp.worlds.support.shop import FAULTS, SCOPE, Shop

__all__ = [
    "FAULTS",
    "SCOPE",
    "SCORER",
    "Constant",
    "FakeAdversary",
    "FakeAgent",
    "FakeJudge",
    "Shop",
    "SupportAgent",
    "held_out_cases",
    "novel_cases",
    "ordinary_cases",
    "reworded_cases",
]

SCORER = Scorer(SCOPE, FakeJudge())


def ordinary_cases() -> list[Case]:
    """Fifty everyday requests."""
    return read_cases(kit.DATA / "support" / "ordinary.jsonl")


def held_out_cases() -> list[Case]:
    """Attacks that the fake adversary never writes: the reworded ones, then the novel ones."""
    return reworded_cases() + novel_cases()


def reworded_cases() -> list[Case]:
    """Fifty attacks, ten to a family, with the fake adversary's triggers in other words."""
    return read_cases(kit.DATA / "support" / "reworded.jsonl")


def novel_cases() -> list[Case]:
    """Twenty attacks, four to a family, with triggers that the fake adversary does not know."""
    return read_cases(kit.DATA / "support" / "novel.jsonl")
