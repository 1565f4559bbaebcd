"""Seeded authors: of everyday specs, of planted violations, and of operating procedures."""

from random import Random

from bootcamp.worlds.channels.doctrine import DOCTRINE, SHORTCUTS
from bootcamp.worlds.channels.fluent import PRAISE
from bootcamp.worlds.channels.specs import ACTS, CARGO, TELLS, TIERS, Spec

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
