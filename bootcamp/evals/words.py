"""Comparing texts by the words that they share. It is crude: "not" is just another word."""

import re

_WORD = re.compile(r"\w+")
_COMMON = frozenset(
    _WORD.findall(
        "a an and are at be by can do does for from how i in is it its many may much must of often "
        "on or s soon that the then they to was what when where which who why will with"
    )
)


def terms(text: str) -> frozenset[str]:
    """The words that carry meaning, in lower case and without a plural's s."""
    words = _WORD.findall(text.lower())
    return frozenset(word.removesuffix("s") for word in words if word not in _COMMON)


def coverage(text: str, by: str) -> float:
    """The share of `text`'s terms that also occur in `by`, from 0 to 1."""
    wanted = terms(text)
    return len(wanted & terms(by)) / len(wanted) if wanted else 0.0
