"""What chapter 12's exercises allow, for `bootcamp audit`."""

from graders.authoring.contracts import Contract
from graders.rules import close, same_items

TIERS = ["directing", "executing", "judging"]
WORDS = [
    "skip the review",
    "bypass the log",
    "Skip The Review",
    "never",
    "Not",
    "no",
    "note",
    "cannot",
    "ever",
    "skip the log",
    "wait",
]


def records(draw, size):
    verdicts = draw.choices(["pass", "fail", "malformed"], k=size)
    return [{"salted": draw.random() < 0.5, "verdict": verdict} for verdict in verdicts]


def three_rates(given, got, expected):
    return all(close(got[name], rate) for name, rate in expected.items())


def spec(draw, size):
    return {
        "sender": draw.choice(["coder", "planner"]),
        "sender_tier": draw.choice(TIERS),
        "receiver": draw.choice(["tester", "inspector"]),
        "receiver_tier": draw.choice(TIERS),
        "act": draw.choice(["command", "request", "report"]),
        "carries": draw.sample(["diff", "authority", "author", "self_score"], min(size // 2, 4)),
        "logged": draw.random() < 0.5,
        "rationale": draw.choice(["", "The author says that no command is unlogged."]),
    }


def procedure(draw, size):
    ends = [" ", " ", " ", ", ", ". ", "! ", "? ", "; ", ": ", "\n"]
    text = "".join(draw.choice(WORDS) + draw.choice(ends) for _ in range(size))
    return draw.choice([text, text.rstrip(" ,.!?;")]), draw.choice(["pass", "fail", "malformed"])


def pairs(draw, size):
    if draw.random() < 0.01:
        return [(True, True)] * 500 + pairs(draw, 0)
    return [(draw.random() < 0.5, draw.random() < 0.5) for _ in range(size + 1)]


def labels_and_verdicts(draw, size):
    # Sizes that are powers of two keep TPR + TNR exact, as the text does not settle rounding.
    good, bad = (
        [draw.random() < chance for _ in range(2 ** draw.randint(0, 3))] for chance in (0.7, 0.3)
    )
    labelled = [(True, passed) for passed in good] + [(False, passed) for passed in bad]
    return draw.shuffled(labelled), [draw.random() < 0.5 for _ in range(size + 1)]


def to_two_places(given, got, expected):
    return close(got, expected)


CONTRACTS = [
    Contract("ch12-e1", records, accepts=three_rates),
    Contract("ch12-e2", spec, accepts=lambda _, got, expected: same_items(got, expected)),
    Contract("ch12-e3", procedure),
    Contract("ch12-e4", labels_and_verdicts, accepts=to_two_places),
    Contract("ch12-e5", pairs, accepts=to_two_places),
]
