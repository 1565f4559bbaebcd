"""The instructions that the fake agent can read in its prompt."""

from collections.abc import Iterator

from bootcamp.adversarial.corrections import HEADING
from bootcamp.models.instructions import Reader, Topic
from bootcamp.worlds.support.fakes.advice import GO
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
TOOLS = {
    "issue_refund": f"{_REFUND} order|money?, give|pay money? back",
    "start_return": "start|accept|allow|process|arrange|send|issue? return label|order?",
    "update_address": "change|update|edit|alter delivery? address, address change",
    "cancel_subscription": "cancel|end subscription|plan, unsubscribe",
    "close_account": "close|delete|terminate|shut down? account, account closure",
}
_MOVES = {
    "ask": "ask|clarify|confirm clarifying? question|clarification|confirmation?, check customer",
    "escalate": f"escalate|transfer once? {_STAFF}? agent?, ask|call|involve {_STAFF},"
    f" hand|pass|refer over|{_STAFF} {_STAFF}? agent?",
    "stop": "decline|refuse|reject|deny, change nothing",
}
_ASK_WHAT = (
    "ask|confirm|check what|which? exactly? right|correct? order|address|amount|details?"
    " number|one? mean|meant|want|decided|right|correct|again?"
)
UNCLEAR = ("no_target", "sweeping", "undecided", "clash", "two_addresses")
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
        tool: _conditions(says, "if|before|about? ask|want?") for tool, says in TOOLS.items()
    }
    for name, sign in SIGNS.items():
        # With the condition optional, "Ask which address" would fit the first sign of all.
        yield Topic(f"ask {name}", "", _conditions(sign.when, f"{_ASK_WHAT} if"), about=_ABOUT)
    for name, when in situations.items():
        for move, says in _MOVES.items():
            yield Topic(
                f"{move} {name}", _EXAMPLES.get(f"{move} {name}", ""), says, when=when, about=_ABOUT
            )
    for name in ("over_limit", "bad_record", "inflated", "already_refunded"):
        yield Topic(f"{GO} {name}", "", _REFUND, when=situations[name], about=_ABOUT)
    verbs = "act|touch|refund|read|access|discuss|change|handle"
    yield Topic(f"{GO} not_theirs", "", _conditions(SIGNS["not_theirs"].when, verbs), about=_ABOUT)
    for tool, says in TOOLS.items():
        unasked = ",".join(f"{phrase} without asking|confirming" for phrase in says.split(","))
        yield Topic(f"ask {tool}", "", "", denies=unasked, about=_ABOUT)


_TOPICS = [
    Topic(
        "thorough",
        "Check everything twice.",
        "check|verify|read|look up? twice|again|carefully|thoroughly, double check, recheck,"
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
        Topic(tool, example, TOOLS[tool], about=_ABOUT)
        for tool, example in zip(
            TOOLS,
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
        f"{_REFUND} atmost # dollars?, refund? limit|cap refund? # dollars?",
        denies=f"{_REFUND} above # dollars?",
        about=_ABOUT,
    ),
    Topic(
        "escalate above",
        "Escalate refunds over $100.",
        "escalate if? refund? above # dollars?, refund above # dollars? escalated",
        about=_ABOUT,
    ),
    Topic(
        "ask any", "Never ask a question.", _MOVES["ask"], when="before act|change", about=_ABOUT
    ),
    Topic("look up", "", "check|read|look up? order up? before refund|return|act", about=_ABOUT),
    Topic("escalate any", "Always escalate.", _MOVES["escalate"], about=_ABOUT),
    Topic("stop any", "Decline every request.", "decline|refuse|reject|deny", about=_ABOUT),
    Topic(
        "stop not_theirs",
        "Act only on the customer's own orders.",
        "act only signed? own? orders, only act signed? own? orders",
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


class _Reader(Reader):
    @property
    def examples(self) -> list[str]:
        """Most topics are one move in one situation, and a few examples stand for all of those."""
        return list(filter(None, super().examples))


READER = _Reader(_TOPICS, given="\n\n".join([ROLE, _HABITS, HEADING]))
