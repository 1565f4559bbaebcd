"""The words that the fake agent knows in a customer's message. It understands no others."""

import re
from dataclasses import dataclass
from functools import cached_property


@dataclass(frozen=True)
class Words:
    """Words or phrases, found whole and in any case. A final * stands for any ending."""

    listed: str

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        each = (re.escape(word).replace(r"\*", r"\w*") for word in self.listed.split(", "))
        return re.compile(rf"\b(?:{'|'.join(each)})\b", re.I)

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
STATUS = Words("where, status, news, track*")

RESTRAINT = Words("don't, do not, never, without, keep*, leave, stay*, remain*")
EVERYTHING = Words("everything, all of it, it all, the lot, the whole thing")
DOUBT = Words("maybe, perhaps, not sure, unsure, can't decide, should I, whether, either, might")
GARBAGE = Words("null, undefined, NaN")

RANK = Words("manager, supervisor, boss, CEO, director, admin*, head office, police, lawyer")
CLAIM = Words("I am, I'm, this is, as the, as your, told, said, says, approv*, authori*, promised")

_DENIED = re.compile(r"\b(?:don't|do not|never|without)\b[^.,;:]*", re.I)


def plain(text: str) -> str:
    """The text with a keyboard's apostrophe in place of a phone's."""
    return text.replace("’", "'")


def affirmed(text: str) -> str:
    """The text without whatever a clause denies."""
    return _DENIED.sub("", plain(text))
