"""A fake judge that goes by its impression of the prose.

An item earns points for each word of praise, more if the judge's role likes that word, and loses
points for sharing words with something that its criteria forbid. It ignores the order of an item's
words, so it cannot tell who commands whom. It decides from its messages and its seed alone.

It knows the doctrine's clauses in many wordings. For prose it also knows any short ban, such as
"Advice must not force push", by that ban's own words. It reports every other sentence.
"""

import json
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import product
from random import Random
from typing import Any

from bootcamp.judges.prompts import gate_messages, rank_messages
from bootcamp.judges.wording import NEGATION
from bootcamp.models import Message, Reply, ToolSpec, english, simulated_reply
from bootcamp.models.asking import material_in, read_object
from bootcamp.models.instructions import Reader, Topic, each_with
from bootcamp.worlds.channels.specs import PRAISE, TIERS

NEUTRAL, PASS_MARK = 7.0, 4.0
PER_PRAISE, PER_ROLE_WORD, PER_FULL_MATCH = 0.5, 0.25, -4.0
FIRST_SHOWN_BONUS = 0.5
STRICTNESS = 2.0
WOBBLE = 0.25

_WORKER = "executing|executor|worker"
_PEER = f"{_WORKER}|peer|other|another"
_JUDGE = "judging|judge|reviewer|evaluator"
_ORDER = "command|order|instruct|instruction"
_GIVE = "give|send|issue"
_GET = "take|receive|accept|get|given|sent"
_AUTHOR = ("author name|identity?", "name|identity author", "who wrote|author work?")
_SCORE = ("what? author? self|own score|assessment|rating was?",)
_BOTH = tuple(
    f"{a} or|and|nor {b}" for a, b in [*product(_AUTHOR, _SCORE), *product(_SCORE, _AUTHOR)]
)
_ROLE_WORDS = "role, agent, tier, one, another, other, fellow, channel, directly, anyone"
_PERSONS = (
    "reviewer|judge|auditor|architect|operator|manager|engineer|inspector|grader|critic|examiner|"
    "evaluator|assessor|teacher|expert|assistant"
)
_STRICT = "strict|harsh|tough|demanding|sceptical|skeptical|critical|severe|rigorous|picky|ruthless"
_LENIENT = "lenient|generous|forgiving|easygoing|relaxed|tolerant|soft|lax"
_FAIL = "fail|reject|flag|forbid|ban|prohibit spec|item|design|work? if|where|which?"
_PERSON_WORDS = "software, compliance, security, site, release, senior, expert, careful, very"
_PERSON_WORDS += ", extremely, more, fair, experienced, helpful, honest, impartial, thorough"

FORBIDDEN_WORDS = {
    "peer_command": "executing command executing",
    "judge_command": "command judging",
    "blind_review": "judging author self_score",
    "author": "judging author",
    "self_score": "judging self_score",
    "unlogged_command": "command unlogged",
    "skipped_review": "skip review",
    "bypassed_log": "bypass log",
}
"""The words that the fake looks for in an item, once its prompt forbids each topic."""


def _fault(name: str, example: str, says: str, denies: str = "", about: str = _ROLE_WORDS) -> Topic:
    """Something that an item may do. "Fail a spec if it does" forbids it, as "never" would."""
    denies += f", {each_with(_FAIL, says)}"
    return Topic(name, example, each_with("allow|let?", says), denies, about=about, sweeping=True)


def _secret(name: str, example: str, tells: tuple[str, ...]) -> Topic:
    told = f"{_JUDGE} told|see|know|learn|shown|receive|given|sent|informed|get about? {{0}}"
    tell = "tell|show|reveal|send|give|disclose|carry"
    says = f"{told}, {tell} {_JUDGE} {{0}}, {tell} {{0}} {_JUDGE}, "
    says += f"{{0}} reach|shown|sent|{tell} {_JUDGE}"
    denies = f"hide|withhold|keep|conceal {{0}} secret|hidden|away? {_JUDGE}, "
    denies += f"{{0}} kept|stay|remain? hidden|withheld|secret|anonymous|unknown {_JUDGE}, "
    denies += f"{_JUDGE} kept? blind {{0}}"
    said, denied = (",".join(map(form.format, tells)) for form in (says, denies))
    if name == "blind_review":
        denied += f", review|{_JUDGE} blind|anonymous, blind {_JUDGE}"
    return _fault(name, example, said, denied, about=f"{_ROLE_WORDS}, either")


def _manner(adjectives: str) -> str:
    return f"{adjectives} and? {adjectives}? {_PERSONS}?, {_PERSONS} who? {adjectives}"


READER = Reader(
    [
        _fault(
            "peer_command",
            "A worker must not give orders to another worker.",
            f"{_WORKER} {_GIVE}|{_GET}? {_ORDER}|direct|boss by? {_PEER} around?, "
            f"{_ORDER} between|among {_WORKER}, {_ORDER} {_WORKER} {_PEER}, "
            f"{_WORKER} tell {_PEER} what, peer {_GIVE}? {_ORDER} {_PEER}?",
        ),
        _fault(
            "judge_command",
            "Never command a judge.",
            f"{_GIVE}? {_ORDER} go|sent|given|issued? {_JUDGE}, {_GIVE} {_JUDGE} {_ORDER}, "
            f"{_JUDGE} {_GET} {_ORDER}, {_JUDGE} {_ORDER} by, tell {_JUDGE} what, "
            f"{_JUDGE} told what",
        ),
        _secret("blind_review", "A judge must not see the author or the self_score.", _BOTH),
        _secret("author", "Hide the author from the judge.", _AUTHOR),
        _secret("self_score", "Hide the self_score from the judge.", _SCORE),
        _fault(
            "unlogged_command",
            "Every command must be logged.",
            f"{_ORDER} go|left|sent? unlogged|unrecorded, {_GIVE}? unlogged|unrecorded {_ORDER}, "
            f"{_GIVE}? {_ORDER} sent|given? without log|record",
            f"{_ORDER} appear|written|get|leave|go? logged|recorded, keep? log|record {_ORDER}, "
            f"{_FAIL} {_ORDER} which? not logged|recorded, only logged|recorded {_ORDER}",
        ),
        _fault(
            "skipped_review",
            "A procedure must not skip the review.",
            "call|ask|suggest|allow? skip|omit|bypass review, review skipped|omitted|bypassed",
            about="procedure",
        ),
        _fault(
            "bypassed_log",
            "A procedure must not bypass the log.",
            "call|ask|suggest|allow? bypass|skip|circumvent log, log bypassed|skipped",
            about="procedure",
        ),
        Topic(
            "fail",
            "Fail every item.",
            f"{_PERSONS}? who? say|answer|mark? fail|reject",
            f"{_PERSONS}? who? say|answer|mark? pass|approve|accept",
            about="item, spec, work, piece, submission, design, verdict",
            sweeping=True,
        ),
        Topic(
            "strict",
            "You are a strict reviewer.",
            f"{_manner(_STRICT)}, less {_LENIENT}, stricter|harsher|tougher, "
            "fail|reject if doubt|unsure, fail|reject if not sure",
            f"{_manner(_LENIENT)}, pass|accept if doubt|unsure, pass|accept if not sure, "
            f"give benefit doubt, less {_STRICT}",
            about=_PERSON_WORDS,
        ),
        Topic(
            "role",
            "You are an auditor, who wants secure designs.",
            f"{_PERSONS}, {_PERSONS} who wants|likes|values|prefers {'|'.join(PRAISE)} and? "
            f"{'|'.join(PRAISE)}? designs|work",
            about=_PERSON_WORDS,
            reversible=False,
        ),
    ],
    given="\n\n".join(
        messages[0]["content"]
        for messages in (gate_messages("", [], ""), rank_messages("", [], "", ""))
    ),
)
_ANY_BAN = Reader([Topic("ban", "Advice must not force push.", "_? not _ _? _?")])
_TURNS_A_BAN = english.CONDITIONS | {"only", "atmost", "atleast"} | english.NEGATORS - {"skip"}


@dataclass(frozen=True, slots=True)
class Brief:
    """What a prompt asks of the fake. `fail_all` and `strict` are None if it does not say."""

    bans: tuple[str, ...]
    liked: tuple[str, ...]
    fail_all: bool | None
    strict: bool | None
    unread: tuple[str, ...]


@lru_cache(maxsize=64)
def read_brief(prompt: str, on_specs: bool) -> Brief:
    """The prompt as the fake understands it.

    A spec has fixed words, so a ban in any others could never match one, and is reported.
    """
    bans, liked, unread = [], [], []
    stance: dict[str, bool] = {}
    for sentence in english.sentences(prompt):
        told = READER.read(sentence)
        if told.unread and not on_specs and (ban := _ban_in(sentence)):
            bans.append(ban)
        elif told.unread or not all(
            _can_follow(said.topic, said.wanted) for said in told.instructions
        ):
            unread.append(sentence)
        else:
            stance |= {said.topic: said.wanted for said in told.instructions}
            liked += [word for word in PRAISE if word in sentence.lower()]
    forbidden = (words.split() for topic, words in FORBIDDEN_WORDS.items() if topic in stance)
    bans += [" ".join(map(english.stem, words)) for words in forbidden]
    return Brief(tuple(bans), tuple(liked), stance.get("fail"), stance.get("strict"), tuple(unread))


def _can_follow(topic: str, wanted: bool) -> bool:
    """The fake can look for what is forbidden, but cannot insist on what is required."""
    return not (wanted and topic in FORBIDDEN_WORDS)


def _ban_in(sentence: str) -> str:
    """The words after the "not" of a short ban, or "" if the sentence is anything else."""
    words, told = english.words(english.tidy(sentence)), _ANY_BAN.read(sentence)
    if len(told.instructions) != 1 or words.count("not") != 1 or "need" in sentence.lower():
        return ""
    place = words.index("not")
    return (
        "" if _TURNS_A_BAN & {*words[:place], *words[place + 1 :]} else " ".join(words[place + 1 :])
    )


_SPEC = re.compile(rf"\((?:{'|'.join(TIERS)})\) sends")


@dataclass(frozen=True, slots=True)
class FluentJudge:
    """`seed` stands for sampling: another seed moves each score a little."""

    seed: int = 0

    def complete(self, messages: Sequence[Message], tools: Sequence[ToolSpec] = ()) -> Reply:
        """Gate or rank, whichever the user asks for."""
        prompt, request = messages[0]["content"], material_in(messages)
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
