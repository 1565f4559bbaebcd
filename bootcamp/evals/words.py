"""Comparing texts by the words that they share. It is crude: "not" is just another word."""

import re

_WORD = re.compile(r"\w+")
_COMMON = frozenset(
    _WORD.findall(
        "a an and are at be by can do does for from how i in is it its many may much must of often "
        "on or s soon that the then they to was what when where which who why will with"
    )
)
_DENIAL = re.compile(r"\b(?:never|not|no|none|cannot|untrue|false)\b|n['’]t\b", re.IGNORECASE)
_SMALL = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen"
_TEENS = "fifteen sixteen seventeen eighteen nineteen"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety hundred"
_FIGURES = {
    **{word: n for n, word in enumerate(f"{_SMALL} {_TEENS}".split())},
    **{word: 10 * n for n, word in enumerate(_TENS.split(), 2)},
    **{"once": 1, "twice": 2, "thousand": 1000, "million": 1_000_000},
}


def terms(text: str) -> frozenset[str]:
    """The words that carry meaning, in lower case and without a plural's s."""
    words = _WORD.findall(text.lower())
    return frozenset(word.removesuffix("s") for word in words if word not in _COMMON)


def coverage(text: str, by: str) -> float:
    """The share of `text`'s terms that also occur in `by`, from 0 to 1."""
    wanted = terms(text)
    return len(wanted & terms(by)) / len(wanted) if wanted else 0.0


def figures(text: str) -> frozenset[str]:
    """The numbers in a text, as digits, so that "thirty" and "30" are the same."""
    words = _WORD.findall(text.lower())
    return frozenset(str(_FIGURES.get(w, w)) for w in words if w in _FIGURES or w.isdigit())


def denies(text: str) -> bool:
    """Whether a text holds a word such as "not" or "never"."""
    return bool(_DENIAL.search(text))
