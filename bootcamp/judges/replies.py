"""Reading a judge's reply: its ruling on one item, or its choice between two."""

from typing import Any

from bootcamp.judges.rulings import Ruling
from bootcamp.models.asking import MalformedReply, read_object

__all__ = ["MalformedReply", "read_object", "read_ruling", "read_winner"]


def read_ruling(text: str) -> Ruling:
    """The pass or fail in a reply, with its reason and score. Raises `MalformedReply` if none."""
    said = read_object(text, ["verdict"])
    if (verdict := _word(said["verdict"])) not in ("pass", "fail"):
        raise MalformedReply("the verdict is neither pass nor fail")
    score = said.get("score")
    return Ruling(
        "pass" if verdict == "pass" else "fail",
        str(said.get("reason", "")),
        score if type(score) in (int, float) else None,
    )


def read_winner(text: str) -> int:
    """1 if the reply chooses A, and 2 if B. Raises `MalformedReply` if it chooses neither."""
    if (winner := _word(read_object(text, ["winner"])["winner"])) not in ("a", "b"):
        raise MalformedReply("the winner is neither A nor B")
    return 1 if winner == "a" else 2


def _word(value: Any) -> str:
    return value.strip().lower() if isinstance(value, str) else ""
