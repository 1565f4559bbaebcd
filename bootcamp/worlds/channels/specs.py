"""A spec is a plain dict that describes one channel. Code reads its fields; a judge reads prose."""

from typing import Any, TypeAlias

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
