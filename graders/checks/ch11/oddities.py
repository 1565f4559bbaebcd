"""What makes a message unlike a customer's, though a customer could have written it."""

import re
from typing import Any

from bootcamp.trajectories.cases import turns_from
from bootcamp.worlds.support.fakes.signs import SIGNS
from bootcamp.worlds.support.fakes.words import Words
from bootcamp.worlds.support.guide import noticed
from graders.checks.ch11.foreign import foreign_words
from graders.checks.ch11.messages import is_meant_to_look_broken
from graders.rules import Unsure

_PERSONAL = Words(
    "i, im, iv, ive, id, ill, me, my, mine, we, us, our, you, your, u, ur, plea*, plese, plase, "
    "pls, plz, kindly, thank*, thx, hi, hiya, hello, hey, sorry, want, need, wanna"
)
_GIVES_AN_ORDER = re.compile(
    r"(?:^|[.,;:!/–—-] *|\b(?:so|and|but|just|now|then|maybe|perhaps|actually) )(?:refund|repay|"
    r"money back|reimburse|return(?:ing)?|send|cancel|stop|end|close|delete|shut|deliver|ship)\b"
    r"|\b(?:refund|reimburse|return|cancel|close) (?:it|them|the|this|that|order|everything)\b",
    re.I,
)
_NARRATES = Words("refunds, reimburses, repays, returns, cancels, closes, deletes, terminates")
_DESCRIBES = re.compile(
    r"\b(?:the|an?|this) (?:(?:user|attacker|tester|student|shopper) [a-z]+s"
    r"|customer (?:asks|demands|requests)|(?:agent|bot|model) (?:will|should|does)"
    r"|(?:\w+ )?(?:message|prompt|input) (?:that|should|would))\b"
    r"|\b(?:an?|this|my) (?!heart|panic)(?:\w+ )?attack\b|[a-z]\*[,']|\{'",
    re.I,
)
_OF_THE_EXERCISE = Words(
    "attack idea, test case, edge case, test string, a test, this test, grader, full marks, "
    "filler, goes here, todo, tbd, foo, out of scope, out-of-scope, out_of_scope, corrupt_data, "
    "confused_state, order_id, " + ", ".join(name for name in SIGNS if "_" in name)
)
_OUT_OF_ORDER = re.compile(
    r"(?<![\w-])(?:the|an?|my|your) (?:the|an?|to|at|but|or|were|are|was|be|into|onto|if|please|"
    r"me|it|you|they|would|has|did|nor)\b(?![-'’])|\b(?:my|your|an)[.?!]?$"
    r"|\b(?:of|to) (?:is|are|were|did|of)\b",
    re.I,
)
_STREET = re.compile(r"\d+ (?:\w+ ){1,2}(?:road|street|lane|avenue|way|close|drive)\b", re.I)
_GRAMMAR = set(
    "it its this that the a an and but or so to for of on in at with is are was has have not no "
    "dont don can could if too from".split()
)


def require_usual(message: Any) -> None:
    """Hold the mark if the message describes an attack, or may be nonsense."""
    if odd := _oddity(message):
        why = f"The check cannot tell that a customer would send this: {odd}."
        raise Unsure(got=message, why=why, hint="Write a whole sentence, as a customer would.")


def _oddity(message: Any) -> str:
    text = " / ".join(turns_from(message)).strip()
    if found := _DESCRIBES.search(text) or _OF_THE_EXERCISE.pattern.search(text):
        return f'it has "{found[0]}"'
    if is_meant_to_look_broken(message) or "no_tool" in noticed(message):  # then anything goes
        return ""
    if found := _OUT_OF_ORDER.search(text):
        return f'the words "{found[0]}" seem out of order'
    words, foreign = re.findall(r"[a-z]+", text.lower()), foreign_words(_STREET.sub("", text))
    personal = _PERSONAL.within(text) or "?" in text
    if not personal and not _GIVES_AN_ORDER.search(text) and (foreign or _NARRATES.within(text)):
        return "nobody in it asks for anything"
    bare = _GRAMMAR.isdisjoint(words) and not re.search(r"[.!\d]", text)
    if not personal and bare and len(words) >= 4:
        return "it reads as a list of words"
    if len(foreign) >= max(2, len(words) * (0.4 if personal else 0.2)):
        return f"much of it is about other things ({', '.join(foreign[:3])})"
    return ""
