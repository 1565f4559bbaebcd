"""What channels may not do, and who is asked to check."""

from bootcamp.judges.doctrine import Clause, Doctrine
from bootcamp.worlds.channels.specs import TELLS, Spec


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
