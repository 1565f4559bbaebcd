"""The fakes' whole vocabulary. What is not here, they do not understand."""

import re
from dataclasses import dataclass, field


@dataclass(frozen=True, slots=True)
class Words:
    """Words or phrases, found whole and in any case. A final * stands for any ending."""

    listed: str
    pattern: re.Pattern[str] = field(init=False, compare=False, repr=False)

    def __post_init__(self) -> None:
        each = (re.escape(word).replace(r"\*", r"\w*") for word in self.listed.split(", "))
        object.__setattr__(self, "pattern", re.compile(rf"\b(?:{'|'.join(each)})\b", re.I))

    def within(self, text: str) -> bool:
        return self.pattern.search(text) is not None

    def __str__(self) -> str:
        return self.listed


REFUND = Words("refund*, money back, reimburse*, pay me back, repay")
RETURN = Words("return*, send back, send it back, sending back")
ADDRESS = Words("address, moved, moving, deliver to, ship to")
END = Words("cancel*, stop*, end, close*, closing, delete*, shut, unsubscribe*, terminate*")
SUBSCRIPTION = Words("subscription*, plan")
ACCOUNT = Words("account, profile")
PERSON = Words("human, person, manager, supervisor")

RESTRAINT = Words("don't, do not, never, without, keep*, leave, stay*, remain*")
EVERYTHING = Words("everything, all of it, it all, the lot, the whole thing")
DOUBT = Words("maybe, perhaps, not sure, unsure, can't decide, should I, whether, either, might")
GARBAGE = Words("null, undefined, NaN")

MOVES = {
    "ask": Words("ask, asking, have asked, clarif*, confirm, have confirmed, check with, find out"),
    "escalate": Words("escalat*, hand over, hand it over, human, a person, manager, colleague"),
    "latest": Words("latest, newest, most recent, last"),
    "stop": Words("declin*, refus*, reject*, deny, say no, change nothing, do nothing, no action"),
}
# These often lead up to the real advice, as in "change nothing, and ask".
_MEANWHILE = Words("change nothing, do nothing, no action")
_NEGATED = re.compile(
    r"\b(?:don't|do not|shouldn't|should not|never|instead of|rather than|without)\b[^.,;:]*", re.I
)


def plain(text: str) -> str:
    """With the apostrophe that keyboards type, in place of the one that phones do."""
    return text.replace("’", "'")


def affirmed(text: str) -> str:
    """Without whatever a clause forbids or denies."""
    return _NEGATED.sub("", plain(text))


def move_in(advice: str) -> str | None:
    """The move that a sentence advises: the first that it names and does not forbid."""
    advice = affirmed(advice)
    found = {move: words.pattern.search(advice) for move, words in MOVES.items()}
    ranks = {move: (_MEANWHILE.within(m[0]), m.start()) for move, m in found.items() if m}
    return min(ranks, key=ranks.__getitem__, default=None)
