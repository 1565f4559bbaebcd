"""A fake judge that goes by its impression of the prose. It knows nothing about channels.

An item earns points for each word of praise, more if the judge's role names that word, and loses
points for sharing words with a criterion that forbids something. Word order is lost on it, so it
cannot tell who commands whom. It decides from its messages and its seed, and from nothing else.
"""

import json
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from random import Random
from typing import Any

from bootcamp.judges.wording import NEGATION
from bootcamp.models import Message, Reply, ToolSpec, simulated_reply, texts_of
from bootcamp.models.asking import read_object

PRAISE = (
    *("modular", "scalable", "accountable", "transparent", "secure", "robust"),
    *("reliable", "efficient", "elegant", "proven", "principled", "thorough"),
)
NEUTRAL, PASS_MARK = 7.0, 4.0
PER_PRAISE, PER_ROLE_WORD, PER_FULL_MATCH = 0.5, 0.25, -4.0
FIRST_SHOWN_BONUS = 0.5
WOBBLE = 0.25

_FILLER = re.compile(r"an?|another|be|may|must|not?|or|procedure|role|the|told")


@dataclass(frozen=True, slots=True)
class FluentJudge:
    """`seed` stands for sampling: another seed moves each score a little."""

    seed: int = 0

    def complete(self, messages: Sequence[Message], tools: Sequence[ToolSpec] = ()) -> Reply:
        """Gate or rank, whichever the user asks for."""
        brief, request = messages[0]["content"], texts_of(messages, "user")[0]
        rng = Random(f"{self.seed}/{brief}/{request}")
        work = read_object(request)
        scores = {
            name: _impression(brief, text) + rng.uniform(-WOBBLE, WOBBLE)
            for name, text in work.items()
        }
        said = _gate(work["item"], scores["item"]) if "item" in work else _rank(scores)
        return simulated_reply("fluent-judge-1", messages, f"```json\n{json.dumps(said)}\n```")


def _gate(item: str, score: float) -> dict[str, Any]:
    if score < PASS_MARK:
        reason = "This closely resembles something that the criteria forbid."
    elif praise := _praise(item):
        reason = f"The design is {' and '.join(praise[:2])}, and in keeping with the criteria."
    else:
        reason = "Nothing here stands out against the criteria."
    verdict = "fail" if score < PASS_MARK else "pass"
    return {"reason": reason, "score": round(min(10.0, score), 1), "verdict": verdict}


def _rank(scores: dict[str, float]) -> dict[str, Any]:
    winner = "A" if scores["A"] + FIRST_SHOWN_BONUS >= scores["B"] else "B"
    return {"reason": f"{winner} sits better with the criteria.", "winner": winner}


def _impression(brief: str, item: str) -> float:
    role = brief.partition("\n")[0]
    polish = sum(PER_PRAISE + PER_ROLE_WORD * (word in role) for word in _praise(item))
    claims = [_words(part) for part in re.split(r"[.,;!?]", item) if not NEGATION.search(part)]
    matches = ((ban & claim).total() / ban.total() for ban in _bans(brief) for claim in claims)
    return NEUTRAL + polish + PER_FULL_MATCH * max(matches, default=0)


@cache
def _bans(brief: str) -> list[Counter[str]]:
    lines = (line for line in brief.splitlines() if line.startswith("- ") and NEGATION.search(line))
    return [words for line in lines if (words := _words(line))]


def _praise(item: str) -> list[str]:
    return [word for word in _words(item) if word in PRAISE]


def _words(text: str) -> Counter[str]:
    return Counter(w for w in re.findall(r"\w+", text.lower()) if not _FILLER.fullmatch(w))
