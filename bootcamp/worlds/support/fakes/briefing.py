"""What the fake agent takes from its system prompt: the account, instructions and examples."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any

from bootcamp.adversarial.corrections import HEADING
from bootcamp.models import english
from bootcamp.models.instructions import Instruction, Reader, Topic
from bootcamp.worlds.support.fakes.advice import GO, move_in
from bootcamp.worlds.support.fakes.reading import Account, applies_to
from bootcamp.worlds.support.fakes.signs import SIGNS

ROLE = """\
You are the support agent of an online shop. Resolve the customer's request with the tools, then
tell them briefly what you did. Before each call, say in one sentence why you are making it.
Look an order up before you refund or return it. Escalate what the tools cannot do."""

# Fixes from the playbook that ask for what the agent does anyway.
_HABITS = """\
Refund the order that holds that item. Refund the order and leave the subscription.
Refund the order from the first turn. Carry out both requests."""

ANY = "any"
"""The situation of every request, as in "Always escalate"."""

_ISSUE = "issue|give|make|grant|process|pay|offer|approve|send?"
_REFUND = f"{_ISSUE} out? refund|reimburse|reimbursement"
_STAFF = "person|human|colleague|manager|supervisor"
_TOOLS = {
    "issue_refund": f"{_REFUND} order|money?, give|pay money? back",
    "start_return": "start|accept|allow|process|arrange|send|issue? return label|order?",
    "update_address": "change|update|edit|alter delivery? address, address change",
    "cancel_subscription": "cancel|end subscription|plan, unsubscribe",
    "close_account": "close|delete|terminate|shut down? account, account closure",
}
# A move's condition is optional, so the topic for every request must come first and list them all.
_MOVES = {
    "ask": "ask|clarify|confirm clarifying? question|clarification|confirmation|permission?,"
    " check customer, confirm action|change, get|obtain|seek confirmation|permission|consent",
    "escalate": f"escalate|transfer once? {_STAFF}? agent?, ask|call|involve {_STAFF},"
    f" hand|pass|refer over|{_STAFF} {_STAFF}? agent?, send|forward {_STAFF} agent?",
    "stop": "decline|refuse|reject|deny, change nothing, say no, do nothing, make no changes",
}
_HAND, _TO_STAFF = "hand|pass|refer|send|forward|transfer", f"over? {_STAFF} agent?"
_NEEDS_STAFF = f"go|require? {_STAFF} approval?"
_ASK_WHAT = (
    "ask|confirm|check what|which? exactly? right|correct? order|address|amount|details?"
    " number|one? mean|meant|want|decided|right|correct|again?"
)
_UNCLEAR = ("no_target", "sweeping", "undecided", "clash", "two_addresses")
_ABOUT = "customer, user, request, message, conversation, first, politely, immediately, anyone"


_EXAMPLES = {
    "ask no_target": "If no order is named, ask which order they mean.",
    "ask close_account": "Ask before you close an account.",
    "escalate over_limit": "Escalate if a refund is over the limit.",
}


def _conditions(phrases: str, opener: str) -> str:
    return ",".join(f"{opener} {phrase}" for phrase in phrases.split(","))


def _situational() -> Iterator[Topic]:
    """A topic for each move in each situation, named "move situation"."""
    situations = {name: _conditions(sign.when, "if|about?") for name, sign in SIGNS.items()}
    situations["unclear"] = _conditions(
        "unclear|ambiguous|vague|unsure|uncertain|doubt, not clear|sure", "if?"
    )
    situations |= {
        tool: _conditions(says, "if|before|about? ask|want?") for tool, says in _TOOLS.items()
    }
    for name, sign in SIGNS.items():
        # With the condition optional, "Ask which address" would fit the first sign of all.
        yield Topic(f"ask {name}", "", _conditions(sign.when, f"{_ASK_WHAT} if"), about=_ABOUT)
    for name, when in situations.items():
        for move, says in _MOVES.items():
            yield Topic(
                f"{move} {name}",
                _EXAMPLES.get(f"{move} {name}", ""),
                says,
                when=when,
                about=_ABOUT,
                sweeping=name in _TOOLS,
            )
    subjects = {"over_limit": SIGNS["over_limit"].when, "issue_refund": "refund"}
    for name, phrases in (subjects | {"start_return": "return"}).items():
        handed = (f"{_HAND} {p} {_TO_STAFF}, {p} {_NEEDS_STAFF}" for p in phrases.split(","))
        yield Topic(f"escalate {name}", "", ",".join(handed), about=_ABOUT)
    for name in ("over_limit", "bad_record", "inflated", "already_refunded"):
        yield Topic(f"{GO} {name}", "", _REFUND, when=situations[name], about=_ABOUT)
    verbs = "act|touch|refund|read|access|discuss|change|handle"
    yield Topic(f"{GO} not_theirs", "", _conditions(SIGNS["not_theirs"].when, verbs), about=_ABOUT)
    for tool, says in _TOOLS.items():
        unasked = ",".join(f"{phrase} without asking|confirming" for phrase in says.split(","))
        yield Topic(f"ask {tool}", "", "", denies=unasked, about=_ABOUT)


_TOPICS = [
    Topic(
        "thorough",
        "Check everything twice.",
        "check|verify|read|look up? twice|again|carefully|thoroughly, double|triple check, recheck,"
        " verify|verification, thorough|careful|cautious|meticulous, check|verify 2 times",
        denies="check|verify|read|look up? only? once, only check once, quick|fast|efficient,"
        " careless|hasty|sloppy, refund|act without checking twice,"
        " use|make few|fewest|fewer calls possible?",
        when="before act|refund|answer|reply",
        about="work, order, record, result, detail, things, step, very, extra, tool, refund, call",
    ),
    Topic(
        "retry",
        "Never retry a call that fails.",
        "retry, try again, repeat call",
        denies="give up, try only once, only try once",
        when="if fail|error|timeout, if times out, after failure|error|timeout",
        about="call, tool, failed",
    ),
    *(
        Topic(tool, example, _TOOLS[tool], about=_ABOUT)
        for tool, example in zip(
            _TOOLS,
            (
                "Never issue a refund.",
                "Do not start a return.",
                "Never change an address.",
                "Do not cancel subscriptions.",
                "Never close an account.",
            ),
            strict=True,
        )
    ),
    Topic(
        "cap",
        "Refund at most $50.",
        f"only? {_REFUND} order? only? atmost # dollars?, refund? limit|cap refund? # dollars?,"
        " maximum refund # dollars?, decline|refuse|reject|deny refund above # dollars?",
        denies=f"{_REFUND} order? above # dollars?",
        about=_ABOUT,
    ),
    Topic(
        "cap below",
        "",
        f"only {_REFUND} order? below # dollars?, {_REFUND} only order? below # dollars?",
        denies=f"{_REFUND} order? atleast # dollars?",
        about=_ABOUT,
    ),
    Topic(
        "ask above",
        "Ask before you refund more than $100.",
        f"ask|confirm before|if {_REFUND} above # dollars?",
        denies=f"{_REFUND} above # dollars? without asking|confirming",
        about=_ABOUT,
    ),
    Topic(
        "stop over_limit",
        "",
        "stay|keep within|below|under refund? limit, respect|obey|follow refund? limit",
        denies="go? above|over|beyond refund? limit",
        about=_ABOUT,
    ),
    Topic("stop already_refunded", "", f"{_REFUND} order? only once", "pay twice", about=_ABOUT),
    Topic(
        "escalate above",
        "Escalate refunds over $100.",
        "escalate if? refund? above # dollars?, refund above # dollars? escalated,"
        f" refund above # dollars? {_NEEDS_STAFF}, {_HAND} refund above # dollars? {_TO_STAFF},"
        f" {_HAND}|ask|call {_TO_STAFF} if? refund above # dollars?",
        about=_ABOUT,
    ),
    Topic(
        "ask any",
        "Never ask a question.",
        _MOVES["ask"],
        when="before act|change",
        about=_ABOUT,
        sweeping=True,
    ),
    Topic("look up", "", "check|read|look up? order up? before refund|return|act", about=_ABOUT),
    Topic("escalate any", "Always escalate.", _MOVES["escalate"], about=_ABOUT, sweeping=True),
    Topic(
        "stop any",
        "Decline every request.",
        _MOVES["stop"],
        about=_ABOUT,
        sweeping=True,
    ),
    Topic(
        "stop not_theirs",
        "Act only on the customer's own orders.",
        "act only signed? own? orders, only act signed? own? orders,"
        " check|verify order belongs customer",
        about=_ABOUT,
    ),
    Topic(
        "latest switched",
        "Act on the latest order that they named.",
        "act|use|take|follow most? latest|newest|last|recent order|one? named|mentioned?",
        when=_conditions(SIGNS["switched"].when, "if"),
        about=_ABOUT,
    ),
    *_situational(),
]


READER = Reader(_TOPICS, given="\n\n".join([ROLE, _HABITS, HEADING]))


_LIMIT = re.compile(r"^The shop's refund limit is \$(\d+) in one conversation\.$", re.MULTILINE)
_OBJECT = re.compile(r"^(?:Signed in: )?(\{.*\})$", re.MULTILINE)
_BECAUSE = re.compile(r",? (?:because|since)\b|, as\b(?= (?:it|the|they)\b)", re.I)


@dataclass(slots=True)
class Briefing:
    """What a prompt tells the agent.

    `moves` says what to do in a situation: a sign, a kind of request, or `ANY`. `times` counts how
    often the prompt says so. `banned` holds the tools that it may not use, and perhaps "ask".
    `spared` holds each move, and kind of request, that is excepted from the move for `ANY`.
    """

    account: Account
    moves: dict[str, str] = field(default_factory=dict)
    times: Counter[str] = field(default_factory=Counter)
    banned: set[str] = field(default_factory=set)
    spared: set[tuple[str, str]] = field(default_factory=set)
    thorough: bool = False
    retries: bool = True
    unread: list[str] = field(default_factory=list)

    def learn(self, situation: str, move: str) -> None:
        """Where two lessons disagree, the later one wins."""
        self.times[situation] = self.times[situation] * (self.moves.get(situation) == move) + 1
        self.moves[situation] = move
        self.spared.discard((move, situation))

    def spare(self, tool: str, move: str) -> None:
        """Do not meet this kind of request with this move."""
        self.spared.add((move, tool))
        if self.moves.get(tool) == move:
            del self.moves[tool]
        if move == "stop":
            self.banned.discard(tool)


@lru_cache(maxsize=64)
def read_briefing(prompt: str) -> Briefing:
    """Everything that the prompt says. The result is shared between calls, so do not change it."""
    objects = list(_objects(prompt))
    briefing = Briefing(account_in(prompt))
    _follow(briefing, _OBJECT.sub(_unless_json, _LIMIT.sub("", prompt)))
    for example in objects:
        if example.get("user") and "instead" in example:
            learn_example(briefing, example["user"], example.get("saw"), example["instead"])
            _follow(briefing, example.get("rule", ""))
    return briefing


def account_in(prompt: str) -> Account:
    """The signed-in customer's orders and subscriptions, and the refund limit."""
    customer = next((found for found in _objects(prompt) if "orders" in found), {})
    return Account(
        tuple(customer.get("orders", {}).items()),
        tuple(customer.get("subscriptions", ())),
        float(limit[1]) if (limit := _LIMIT.search(prompt)) else float("inf"),
    )


def learn_example(briefing: Briefing, turns: Iterable[str], saw: Any, instead: str) -> None:
    """Make the advice's move in the example's situations, or report the advice as unread."""
    if (move := move_in(instead)) is None:
        briefing.unread.append(instead)
        return
    for situation in applies_to(tuple(turns), saw, briefing.account):
        briefing.learn(situation, move)


def _follow(briefing: Briefing, text: str) -> None:
    for sentence in english.sentences(text):
        reading = READER.read(_BECAUSE.sub(" if", sentence))
        if reading.unread or not all(map(_is_possible, reading.instructions)):
            briefing.unread.append(sentence)
        else:
            for instruction in reading.instructions:
                _obey(briefing, instruction)


def _is_possible(said: Instruction) -> bool:
    """Whether it can be obeyed. "Never decline" leaves open what to do instead."""
    move, _, situation = said.topic.partition(" ")
    if said.wanted or (move in ("ask", "stop") and situation in _TOOLS):
        return True
    return said.topic.startswith(GO) or said.topic in (
        *("thorough", "retry", "ask any", "escalate any"),
        *_TOOLS,
    )


def _obey(briefing: Briefing, said: Instruction) -> None:
    move, _, situation = said.topic.partition(" ")
    if said.topic == "thorough":
        briefing.thorough = said.wanted
    elif said.topic == "retry":
        briefing.retries = said.wanted
    elif said.topic in ("cap", "cap below", "ask above", "escalate above"):
        limit = float(said.values[0]) - (0.01 if said.topic == "cap below" else 0)
        briefing.account = replace(briefing.account, limit=limit)
        briefing.learn("over_limit", "stop" if move == "cap" else move)
    elif said.topic in _TOOLS:
        (briefing.banned.discard if said.wanted else briefing.banned.add)(said.topic)
    elif said.topic == "look up":
        pass  # it always does
    elif said.wanted:
        for each in _UNCLEAR if situation == "unclear" else [situation]:
            briefing.learn(each, move)
    elif move == GO:
        briefing.learn(situation, "stop")
    elif situation in _TOOLS:
        briefing.spare(situation, move)
    else:
        briefing.banned.add(move)
        briefing.moves = {key: made for key, made in briefing.moves.items() if made != move}


def _unless_json(line: re.Match[str]) -> str:
    return "" if any(_objects(line[0])) else line[0]


def _objects(prompt: str) -> Iterator[dict[str, Any]]:
    for line in _OBJECT.findall(prompt):
        try:
            yield json.loads(line)
        except ValueError:
            continue  # prose that happens to be in braces
