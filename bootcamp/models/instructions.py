"""How a fake reads its prompt: it obeys a sentence, or reports that it could not read it.

    RETRY = Topic(
        "retry",
        example="If a call fails, try it again.",
        says="retry, try again, repeat call|request",
        denies="give up",
        when="if call|tool? fail|error",
        about="call, tool, failed",
    )
    reading = Reader([RETRY], given=STOCK_PROMPT).read(prompt)
    reading.wants("retry")  # True, False, or None if nothing was said
    reading.unread  # belongs in the reply: simulated_reply(..., unread=reading.unread)

A sentence is read only when every word of it is accounted for. One unknown word could reverse
it, so the fake then reports the sentence and follows none of it.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache, partial
from itertools import combinations, pairwise, product
from typing import NamedTuple

from bootcamp.models import english

_JOINT = re.compile(r"(?:,|\b(?:and|but|or|nor|then)\b| )*(?:,|\b(?:and|but|or|nor|then)\b)")
_SLOTS = {"#": r"(-?\d*\.?\d+) ", "_": r"(\S+) "}
_LONGEST_SENTENCE = 400


@dataclass(frozen=True)
class Topic:
    """One thing that a fake can be told to do, or not to do.

    `says` lists, with commas, the phrases that ask for it, and `denies` those that ask for the
    opposite. Negation is the reader's job, so list "retry" but not "never retry". `when` lists
    conditions that may come with a phrase, and `about` nouns and adjectives that change nothing.
    A `sweeping` topic decides every case, so mere leave is reported: "you may refuse" is no order
    to refuse everything. A topic that is not `reversible` has no opposite that the fake could
    follow, so its negation is reported: "do not retry twice" could mean 0, 1 or 3 retries.

    In a phrase, `a|b` is either word, `a?` an optional word, `#` a number and `_` any one word.
    Endings, filler words and the synonyms in `english` are ignored, in phrases and prompts alike.
    """

    name: str
    example: str
    says: str
    denies: str = ""
    when: str = ""
    about: str = ""
    sweeping: bool = False
    reversible: bool = True

    @cached_property
    def _phrases(self) -> list[tuple[str, list[list[str]], bool]]:
        """Each phrase, the choices for each word that it requires, and if it asks or denies."""
        return [
            (phrase, _required(phrase), wanted)
            for listed, wanted in ((self.says, True), (self.denies, False))
            for phrase in _phrases_in(listed)
        ]

    def match(self, words: Sequence[str]) -> tuple[bool, tuple[str, ...]] | None:
        """Whether these words ask for the topic or for its opposite, and their slots' values."""
        text = "".join(f"{word} " for word in words)
        for phrase, required, wanted in self._phrases:
            # Compiling every phrase would take half a second, and few have their words here.
            possible = all(any(choice in text for choice in choices) for choices in required)
            if possible and (found := _compiled(phrase, self.when, self.about).fullmatch(text)):
                return wanted, tuple(filter(None, found.groups()))
        return None


def each_with(beginnings: str, endings: str) -> str:
    """Every phrase of one list followed by every phrase of another, as a list for a `Topic`."""
    return ",".join(map(" ".join, product(_phrases_in(beginnings), _phrases_in(endings))))


class Instruction(NamedTuple):
    """What one clause asked for. `values` holds the words in its phrase's `#` and `_` slots."""

    topic: str
    wanted: bool
    values: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Reading:
    """What a prompt asked for, in order, and the sentences that could not be read."""

    instructions: tuple[Instruction, ...]
    unread: tuple[str, ...]

    def last(self, *topics: str) -> Instruction | None:
        """The latest instruction on any of these topics, which overrides the earlier ones."""
        return next((each for each in reversed(self.instructions) if each.topic in topics), None)

    def wants(self, topic: str) -> bool | None:
        """Whether the prompt asks for this or forbids it. None if it says nothing about it."""
        return said.wanted if (said := self.last(topic)) else None


class Reader:
    """Reads prompts for one fake. The first topic that fits a clause takes it.

    `given` holds sentences that the fake follows by construction, such as its reply's format.
    Take data, such as lines of JSON, out of a prompt first, or it is reported as unread.
    """

    def __init__(self, topics: Iterable[Topic], given: str = "") -> None:
        self.topics = tuple(topics)
        self._sweeping = {topic.name for topic in self.topics if topic.sweeping}
        self._given = {english.tidy(sentence) for sentence in english.sentences(given)}
        self.read = lru_cache(maxsize=256)(partial(self.read_if, can_follow=lambda _: True))
        self._sentence = lru_cache(maxsize=1024)(self._read_sentence)

    @property
    def examples(self) -> list[str]:
        """One sentence on each topic, to show a student what the fake can read."""
        return [topic.example for topic in self.topics if topic.example]

    def read_if(self, prompt: str, can_follow: Callable[[Instruction], bool]) -> Reading:
        """Like `read`, but a sentence with an instruction that the fake cannot follow is unread."""
        read = ((sentence, self._sentence(sentence)) for sentence in english.sentences(prompt))
        found = [(text, said if all(map(can_follow, said or ())) else None) for text, said in read]
        return Reading(
            tuple(instruction for _, said in found for instruction in said or ()),
            tuple(dict.fromkeys(sentence for sentence, said in found if said is None)),
        )

    def _read_sentence(self, sentence: str) -> list[Instruction] | None:
        text = english.tidy(sentence)
        if text in self._given:
            return []
        if len(text) > _LONGEST_SENTENCE or english.is_unsure(text):
            return None
        said = [self._clauses(part) for part in text.split(";") if english.words(part)]
        found = [each for part in said for each in part or ()]
        sweeping = [each for each in found if each.topic in self._sweeping]
        if sweeping and english.only_permits(text):
            return None
        if len({each.topic for each in sweeping if each.wanted}) > 1:
            return None  # in "buy and hold", both cannot decide every case
        return found if said and all(said) else None

    def _clauses(self, text: str) -> list[Instruction] | None:
        """The text as one clause, or else as several with commas, "and" or "or" between them."""
        if whole := self._clause(text):
            return [whole]
        opening, comma, orders = text.partition(",")
        condition = english.words(opening)
        if comma and english.CONDITIONS & {*condition[:1]}:
            return self._listed(orders, condition) or self._side_by_side(text)
        return self._listed(text, []) or self._side_by_side(text)

    def _side_by_side(self, text: str) -> list[Instruction] | None:
        """Clauses with conditions, where it is plain which clause each condition belongs to."""
        parts = re.split(r"\b(?:and|but)\b", text)
        words = [english.words(part) for part in parts]
        conditional = [bool(english.CONDITIONS & {*each}) for each in words]
        if len(parts) < 2 or not any(conditional) or _ban_may_spread(text):
            return None
        apart = all(part.rstrip().endswith(",") for part in parts[:-1])
        if not all(conditional) and (not apart or english.CONDITIONS & {*words[0][:1]}):
            return None
        said = [self._clause(part.strip(", ")) for part in parts]
        return [each for each in said if each] if all(said) else None

    def _listed(self, text: str, condition: list[str]) -> list[Instruction] | None:
        """Several orders, all under the condition that opened the sentence, if one did."""
        parts = [english.words(part) for part in _JOINT.split(text)]
        first, *rest = [words for words in parts if words] or [[]]
        if not rest or any(english.CONDITIONS & {*words} for words in (first, *rest)):
            return None  # a condition might cover one of the clauses, or all
        bans = [word for word in first if word in english.NEGATORS]
        if re.search(r"\bn?or\b", text):
            if not bans or re.search(r"\b(?:and|but|then)\b", text):
                return None
            rest = [words if english.NEGATORS & {*words} else bans + words for words in rest]
        elif _ban_may_spread(text):
            return None
        said = [self._match(words + condition) for words in (first, *rest)]
        return [each for each in said if each] if all(said) else None

    def _clause(self, text: str) -> Instruction | None:
        before, comma, after = english.with_synonyms(text).partition(",")
        words, opening = english.words(text), english.words(before)
        if not words:
            return None
        if words[0] in english.CONDITIONS:
            cuts = [len(opening)] if comma else range(2, len(words))
            # Without a comma, a "not" at the cut belongs to the order: "if it fails do not retry".
            turned = (words[cut:] + words[:cut] for cut in cuts)
            return next(filter(None, map(self._match, turned)), None)
        if comma and opening and english.words(after) and english.NEGATORS & {*words}:
            return None  # in "retry, do not stop" the "not" covers one side only
        return self._match(words)

    def _match(self, words: list[str]) -> Instruction | None:
        for kept, reversed_ in _without_negators(words):
            for topic in self.topics:
                if (topic.reversible or not reversed_) and (found := topic.match(kept)):
                    return Instruction(topic.name, found[0] != reversed_, found[1])
        return None


def _without_negators(words: list[str]) -> Iterator[tuple[list[str], bool]]:
    """Each way to take negators out of the main clause, and whether that reverses its meaning.

    The words as they stand come first, since a phrase such as "skip the review" has one in it.
    """
    end = next((n for n, word in enumerate(words) if word in english.CONDITIONS), len(words))
    places = [n for n in range(end) if english.negates(words[:end], n)]
    for count in range(3):
        for dropped in combinations(places, count):
            if [words[n] for n in dropped] != ["not", "not"]:  # "don't never" is no yes
                yield [word for n, word in enumerate(words) if n not in dropped], count == 1


def _ban_may_spread(text: str) -> bool:
    """Whether a "not" might cover the next clause too, as in "never retry and escalate"."""
    clauses = [part for part in re.split(r"(?<!,) and\b(?! always)", text) if english.words(part)]
    banned = [bool(english.NEGATORS & {*english.words(part)}) for part in clauses]
    listed = text.count(",") > 1 and banned[:1] == [True]
    return listed or any(ban and not later for ban, later in pairwise(banned))


def _phrases_in(listed: str) -> list[str]:
    return [phrase for phrase in listed.split(",") if phrase.strip()]


@cache
def _compiled(phrase: str, when: str, about: str) -> re.Pattern[str]:
    spare = "|".join(map(re.escape, english.words(about.replace(",", " "))))
    gap = f"(?:(?:{spare}) )*" if spare else ""
    conditions = "|".join(_pattern(condition, gap) for condition in _phrases_in(when))
    return re.compile(f"{gap}{_pattern(phrase, gap)}(?:{conditions})?")


def _pattern(phrase: str, gap: str) -> str:
    """A phrase as a regular expression over words that each end in a space."""
    pattern = ""
    for choices, optional in _parts(phrase):
        either = "|".join(_SLOTS.get(choice) or re.escape(choice) for choice in choices)
        pattern += f"(?:(?:{either}){gap}){'?' * optional}" if any(choices) else ""
    return pattern


def _required(phrase: str) -> list[list[str]]:
    parts = _parts(phrase)
    return [each for each, optional in parts if not optional and _SLOTS.keys().isdisjoint(each)]


def _parts(phrase: str) -> list[tuple[list[str], bool]]:
    """The choices for each part of a phrase, and whether the part is optional."""
    parts = english.with_synonyms(phrase.lower()).split()
    return [(_choices(part.removesuffix("?")), part.endswith("?")) for part in parts]


@cache
def _choices(part: str) -> list[str]:
    return [
        choice if choice in _SLOTS else "".join(f"{word} " for word in english.words(choice))
        for choice in part.split("|")
    ]
