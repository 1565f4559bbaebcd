"""Words that have nothing to do with a shop's support desk, such as "penguin" and "ballet"."""

import re
from functools import cache
from pathlib import Path

_LIST = Path(__file__).with_name("foreign_words.txt")


def foreign_words(text: str) -> list[str]:
    """The listed words in a text, in order, with any of the usual endings."""
    return [word for word in re.findall(r"[a-z]+", text.lower()) if _forms(word) & _listed()]


def _forms(word: str) -> set[str]:
    return {word, word.removesuffix("s"), word.removesuffix("es"), re.sub("ies$", "y", word)}


@cache
def _listed() -> set[str]:
    return set(re.sub("#.*", "", _LIST.read_text(encoding="utf-8")).split())
