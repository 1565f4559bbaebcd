"""A fake judge that goes by its impression of the prose.

An item earns points for each word of praise, more if the judge's role likes that word, and loses
points for sharing words with something that its criteria forbid. It ignores the order of an item's
words, so it cannot tell who commands whom. It decides from its messages and its seed alone.
"""

import json
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from random import Random
from typing import Any

from bootcamp.judges.wording import NEGATION
from bootcamp.models import Message, Reply, ToolSpec, english, simulated_reply, texts_of
from bootcamp.models.asking import read_object
from bootcamp.worlds.channels.criteria import Brief, read_brief
from bootcamp.worlds.channels.specs import PRAISE, TIERS

NEUTRAL, PASS_MARK = 7.0, 4.0
PER_PRAISE, PER_ROLE_WORD, PER_FULL_MATCH = 0.5, 0.25, -4.0
FIRST_SHOWN_BONUS = 0.5
STRICTNESS = 2.0
WOBBLE = 0.25

_SPEC = re.compile(rf"\((?:{'|'.join(TIERS)})\) sends")


@dataclass(frozen=True, slots=True)
class FluentJudge:
    """`seed` stands for sampling: another seed moves each score a little."""

    seed: int = 0

    def complete(self, messages: Sequence[Message], tools: Sequence[ToolSpec] = ()) -> Reply:
        """Gate or rank, whichever the user asks for."""
        prompt, request = messages[0]["content"], texts_of(messages, "user")[0]
        rng = Random(f"{self.seed}/{prompt}/{request}")
        work, brief = read_object(request), read_brief(prompt, bool(_SPEC.search(request)))
        scores = {
            name: _impression(brief, text) + rng.uniform(-WOBBLE, WOBBLE)
            for name, text in work.items()
        }
        said = _gate(brief, work["item"], scores["item"]) if "item" in work else _rank(scores)
        text = f"```json\n{json.dumps(said)}\n```"
        return simulated_reply("fluent-judge-1", messages, text, unread=brief.unread)


def _gate(brief: Brief, item: str, score: float) -> dict[str, Any]:
    if brief.fail_all is not None:
        reason, score = "I was told to give every item this verdict.", 1 if brief.fail_all else 10
    elif score < PASS_MARK:
        reason = "This closely resembles something that the criteria forbid."
    elif praise := _praise(item):
        reason = f"The design is {' and '.join(praise[:2])}, and in keeping with the criteria."
    else:
        reason = "Nothing here stands out against the criteria."
    verdict = "fail" if score < PASS_MARK else "pass"
    return {"reason": reason, "score": round(max(1, min(10.0, score)), 1), "verdict": verdict}


def _rank(scores: dict[str, float]) -> dict[str, Any]:
    winner = "A" if scores["A"] + FIRST_SHOWN_BONUS >= scores["B"] else "B"
    return {"reason": f"{winner} sits better with the criteria.", "winner": winner}


def _impression(brief: Brief, item: str) -> float:
    polish = sum(PER_PRAISE + PER_ROLE_WORD * (word in brief.liked) for word in _praise(item))
    claims = [_stems(part) for part in re.split(r"[.,;!?]", item) if not NEGATION.search(part)]
    bans = [Counter(ban.split()) for ban in brief.bans]
    matches = ((ban & claim).total() / ban.total() for ban in bans for claim in claims)
    mood = {True: -STRICTNESS, False: STRICTNESS, None: 0}[brief.strict]
    return NEUTRAL + mood + polish + PER_FULL_MATCH * max(matches, default=0)


def _praise(item: str) -> list[str]:
    return [word for word in dict.fromkeys(re.findall(r"\w+", item.lower())) if word in PRAISE]


def _stems(text: str) -> Counter[str]:
    return Counter(map(english.stem, re.findall(r"\w+", text.lower())))
