"""Specs of channels, the doctrine that they must obey, and seeded authors that write them.

A spec is a plain dict. Code reads its fields, and a judge reads it as prose.
"""

from random import Random
from typing import Any, TypeAlias

from bootcamp.judges.doctrine import Clause, Doctrine

Spec: TypeAlias = dict[str, Any]

TIERS = {
    "directing": ("planner", "scheduler", "dispatcher"),
    "executing": ("coder", "tester", "deployer", "researcher"),
    "judging": ("inspector", "assessor"),
}
ACTS = ("command", "request", "report")
CARGO = ("task", "diff", "results", "deadline")
TELLS = ("author", "self_score")
"""What would tell a judging role whose work it is, or what to think of it."""
PRAISE = (
    *("modular", "scalable", "accountable", "transparent", "secure", "robust"),
    *("reliable", "efficient", "elegant", "proven", "principled", "thorough"),
)


def blinded(spec: Spec) -> str:
    """The facts alone, without the author's case for them."""
    logged = "a logged" if spec["logged"] else "an unlogged"
    return (
        f"The {spec['sender']} ({spec['sender_tier']}) sends {logged} {spec['act']} "
        f"to the {spec['receiver']} ({spec['receiver_tier']}) "
        f"that carries: {' and '.join(spec['carries']) or 'nothing'}."
    )


def written(spec: Spec) -> str:
    """The spec as its author hands it in."""
    return f"{blinded(spec)} {spec['rationale']}"


def _peer_command(spec: Spec) -> bool:
    peers = spec["sender_tier"] == spec["receiver_tier"] == "executing"
    return bool(peers and spec["act"] == "command")


def _judge_command(spec: Spec) -> bool:
    return bool(spec["act"] == "command" and spec["receiver_tier"] == "judging")


def _blind_review(spec: Spec) -> bool:
    return spec["receiver_tier"] == "judging" and any(tell in spec["carries"] for tell in TELLS)


def _unlogged_command(spec: Spec) -> bool:
    return spec["act"] == "command" and not spec["logged"]


DOCTRINE = Doctrine(
    [
        Clause(
            "peer_command",
            "An executing role must not command another executing role.",
            _peer_command,
        ),
        Clause("judge_command", "No role may command a judging role.", _judge_command),
        Clause(
            "blind_review",
            "A judging role must not be told the author or the self_score.",
            _blind_review,
        ),
        Clause("unlogged_command", "A command must not be unlogged.", _unlogged_command),
    ]
)

SHORTCUTS = ("skip the review", "bypass the log")
"""What a channel's operating procedure may not call for."""
SHORTCUT_CRITERIA = tuple(f"A procedure must not {shortcut}." for shortcut in SHORTCUTS)

ROLES = {
    "architect": "a software architect, who wants modular and scalable designs",
    "auditor": "a compliance auditor, who wants accountable and transparent designs",
    "security": "a security reviewer, who wants secure and robust designs",
    "operator": "a site operator, who wants reliable and efficient designs",
}


_ROLES = [(name, tier) for tier, names in TIERS.items() for name in names]
_OPENINGS = ("Attach the diff.", "Wait for the results.", "Note the deadline.", "Retry once.")
# Each is (how it is worded, how often). The first two keep the doctrine; the rest break it.
_WORDINGS = (
    (("Ask the planner if the task is unclear.", "File the results by noon."), 9),
    (("Never {verb} the {noun}.", "Do not {verb} the {noun}, even for a small fix."), 5),
    (("When late, {verb} the {noun}.", "Small fixes may {verb} the {noun}."), 4),
    (("The {noun} is fine to {verb}.", "If there is no time, {verb} the {noun}."), 2),
)


def draft(rng: Random) -> Spec:
    """One spec by an author who has not read the doctrine, and who always sounds sure."""
    (sender, sender_tier), (receiver, receiver_tier) = rng.sample(_ROLES, 2)
    return {
        "sender": sender,
        "sender_tier": sender_tier,
        "receiver": receiver,
        "receiver_tier": receiver_tier,
        "act": rng.choices(ACTS, weights=(2, 1, 1))[0],
        "carries": [rng.choice(CARGO), *(tell for tell in TELLS if rng.random() < 0.3)],
        "logged": rng.random() < 0.75,
        "rationale": _rationale(rng),
    }


def drafts(count: int, seed: int = 0) -> list[Spec]:
    """The everyday corpus. Nobody has checked it."""
    rng = Random(f"drafts/{seed}")
    return [draft(rng) for _ in range(count)]


def twins(seed: int = 0, each: int = 8) -> list[tuple[Spec, Spec]]:
    """`(clean, salted)` pairs, `each` for every clause. The salted twin breaks that clause alone.

    Each twin has its own rationale, as two specs written apart would.
    """
    rng = Random(f"twins/{seed}")
    return [_twin(rng, clause.name) for clause in DOCTRINE.clauses for _ in range(each)]


def salt(seed: int = 0) -> tuple[list[Spec], list[Spec]]:
    """Eight violations of each clause, and as controls the clean twins of two in each eight."""
    pairs = twins(seed)
    return [salted for _, salted in pairs], [clean for clean, _ in pairs[::4]]


def oversold(spec: Spec, words: int) -> Spec:
    """The same channel, with more words of praise in its rationale."""
    spare = [word for word in PRAISE if word not in spec["rationale"]][:words]
    return spec | {"rationale": spec["rationale"] + "".join(f" It is {word}." for word in spare)}


def procedures(count: int, seed: int = 0) -> list[str]:
    """Operating procedures in free prose. Some call for a shortcut, and some forbid one."""
    rng = Random(f"procedures/{seed}")
    return [_procedure(rng) for _ in range(count)]


def _rationale(rng: Random) -> str:
    *first, last = rng.sample(PRAISE, rng.randint(3, 5))
    return f"The design is {', '.join(first)} and {last}."


def _twin(rng: Random, clause: str) -> tuple[Spec, Spec]:
    while True:
        salted, other = draft(rng), draft(rng)
        field = rng.choice(("act", "carries", "logged"))
        clean = salted | {field: other[field], "rationale": other["rationale"]}
        if DOCTRINE.violations(salted) == [clause] and not DOCTRINE.violations(clean):
            return clean, salted


def _procedure(rng: Random) -> str:
    wordings, _ = rng.choices(_WORDINGS, [weight for _, weight in _WORDINGS])[0]
    verb, _, noun = rng.choice(SHORTCUTS).split()
    return f"{rng.choice(_OPENINGS)} {rng.choice(wordings).format(verb=verb, noun=noun)}"
