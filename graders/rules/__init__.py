"""What a chapter's checks are written with."""

from graders.rules.answer import Answer, Call
from graders.rules.broken import RuleBroken, Unsure
from graders.rules.compare import (
    close,
    first_difference,
    identical,
    is_number,
    same,
    same_groups,
    same_items,
)
from graders.rules.contract import Contract, Raised
from graders.rules.draw import Draw
from graders.rules.exercise import Exercise, missing_data

__all__ = [
    "Answer",
    "Call",
    "Contract",
    "Draw",
    "Exercise",
    "Raised",
    "RuleBroken",
    "Unsure",
    "close",
    "first_difference",
    "identical",
    "is_number",
    "missing_data",
    "same",
    "same_groups",
    "same_items",
]
