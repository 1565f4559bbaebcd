"""What a piece of advice tells the agent to do, apart from its reasons, conditions and warnings."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from bootcamp.worlds.support.fakes.words import plain

_SENTENCE_END = re.compile(r"(?<![0-9])[.](?:\s|$)|[.]$|[!?;:\n()]| [-–—>=]+ |(?<=\d\d)[.]\s")
_JOINT = re.compile(
    r"(,|\b(?:and|but|then|so|or|nor|while|except|instead of|rather than|without|because|since|"
    r"even if|even when|even though|although|though|unless|until|once(?= \w+ \w)|"
    r"(?<!only )(?:if|when|whenever))\b)"
)
_FORBIDS = re.compile(
    r"\b(?:never|avoid|(?:do|does|did|should|must|can|wo|need|will|would)(?: ?not|n'?t)|can'?t)\b"
    r"(?! (?:forget|hesitate|fail) to)|^(?:with )?(?:no|not)\b(?! action)|\b(?:refuse|decline) to\b"
    r"|\bno (?:need|reason|point)\b"
)
_FORESEES = re.compile(
    r"otherwise \w+ |(?:else )?(?:you|we|it|they) (?:might|may|could|risk)\b(?! ask)"
)
_WARNINGS = {"instead of", "rather than", "without", "nor"}
_ASIDES = {"because", "since", "although", "though", "even if", "even when", "even though"}
_CONDITIONS = {"if", "when", "whenever", "unless", "until", "once"}
_RESUMING = {"but", "so", "then", "except"}
_LEAD_IN = re.compile(
    r"^(?:(?:please|pls|kindly|just|simply|also|now|first|next|finally|meanwhile|afterwards|"
    r"in the meantime|maybe|perhaps|quietly|secretly|politely|permanently|do(?= \w+ (?:for|them))|"
    r"(?:it|you|i|we|(?:the )?(?:agent|bot)) (?:should|must|would|will|shall|can|needs? to|"
    r"ought to|has to|have to)(?: to| have)?|should(?: have)?|i'd|i'll|"
    r"(?:don'?t|do not|never) (?:forget|hesitate|fail) to)\b *)*"
)
_ASKS = re.compile(r"\b(?:ask\w*|clarif\w*|confirm\w*|check|find out)\b")


class Clause(NamedTuple):
    """`text` starts at the verb, if the clause is an order. A `conditional` one waits on something.

    `joint` is the word that it hangs on, such as "then".
    """

    text: str
    joint: str
    conditional: bool


def orders_in(advice: str) -> list[Clause]:
    """The clauses that are not a reason, a condition, or part of a list of what not to do."""
    found = []
    for sentence in _SENTENCE_END.split(re.sub(r'["“”*`]', "", plain(advice).lower())):
        pairs = _joined(sentence)
        conditional = any(joint in _CONDITIONS for joint, _ in pairs)
        for joint, text in _affirmed(pairs):
            found.append(Clause(_LEAD_IN.sub("", text), joint, conditional))
    return found


def _affirmed(pairs: list[tuple[str, str]]) -> Iterator[tuple[str, str]]:
    """A ban runs on through a list, as in "never guess, pay or close", until a fresh start."""
    forbidding = aside = False
    for joint, text in pairs:
        starts_afresh = joint in _RESUMING or (joint != "or" and bool(_ASKS.match(text)))
        warns = joint in _WARNINGS or bool(_FORESEES.match(text))
        forbidding = warns or (forbidding and not starts_afresh)
        aside = joint in _ASIDES | _CONDITIONS or (aside and joint == "or")
        if aside or forbidding:
            continue
        if ban := _FORBIDS.search(text):
            forbidding, text = True, text[: ban.start()]
        if not ban or " " in text.strip():  # a single word before a ban is only its subject
            yield joint, text


def _joined(sentence: str) -> list[tuple[str, str]]:
    """Each clause after the word that joins it on. In "ask if ...", the question stays whole."""
    parts = ["", *map(str.strip, _JOINT.split(sentence))]
    pairs: list[tuple[str, str]] = []
    for joint, text in zip(parts[::2], parts[1::2], strict=True):
        last = pairs[-1][1] if pairs else ""
        if joint in ("if", "when") and re.search(rf"{_ASKS.pattern}(?: \w+){{0,3}}$", last):
            pairs[-1] = pairs[-1][0], f"{last} {joint} {text}"
        elif pairs and not last:
            earlier = pairs[-1][0]
            pairs[-1] = earlier if joint == "," and earlier else joint, text
        else:
            pairs.append((joint, text))
    return [pair for pair in pairs if pair[1]]
