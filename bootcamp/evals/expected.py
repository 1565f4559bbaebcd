"""Whether an answer says what its case expects, and the constant answers that put this to the test.

Letter case and spacing do not count, and numbers compare as numbers.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from functools import cache, lru_cache

from bootcamp.evals.evals import Answer, Case, cites_or_refuses
from bootcamp.traces import Trace

MATCHES = ("contains", "exact")
_COMMONEST = 3
_NUMBER = re.compile(
    r"(?<![0-9a-z.])(?<![0-9],)"
    r"(?:(?:[1-9][0-9]{0,2}(?:,[0-9]{2,3}){0,9},[0-9]{3}|[1-9][0-9]*|0)(?:\.[0-9]+)?|\.[0-9]+)"
    r"(?:e[-+]?[0-9]{1,2}(?![a-z]))?(?![.,]?[0-9])"
)
_SIGN_FIRST = re.compile(r"-([$€£¥])(?=[0-9])")
_SIGNS = str.maketrans({"’": "'", "−": "-", "–": "-", "⁄": "/"})
_NO_STEPS = {"kind": "decision", "detail": "a constant answer", "input_tokens": 0, "cost": 0}


def meets_expectation(case: Case, answer: Answer, exact: bool = False) -> tuple[bool, str]:
    """The answer must say an expected text if the case has any, and cite a source likewise."""
    if case.sources or case.should_refuse:
        passed, reason = meets_sources(case, answer)
        if not (passed and case.expected):
            return passed, reason
    wanted = " or ".join(f'"{text}"' for text in expected_texts(case))
    if answer.refused:
        return False, f"refused, but should have said {wanted}"
    if any(says(answer.text, text, exact) for text in expected_texts(case)):
        return True, f"said {wanted}"
    return False, f'expected {wanted}, got "{answer.text}"'


def meets_sources(case: Case, answer: Answer) -> tuple[bool, str]:
    """`cites_or_refuses`, however the name of a source was typed."""
    if all(name in case.sources for name in answer.citations):
        return cites_or_refuses(case, answer)
    typed = {_plain(source).removesuffix("."): source for source in case.sources}
    cited = tuple(typed.get(_plain(name).removesuffix("."), name) for name in answer.citations)
    return cites_or_refuses(case, replace(answer, citations=cited))


def expected_texts(case: Case) -> tuple[str, ...]:
    """A case's expected answers, whether it was given one or several."""
    several = isinstance(case.expected, tuple | list)
    return tuple(map(str, case.expected if several else [case.expected]))


def says(said: str, wanted: str, exact: bool = False) -> bool:
    """Whether `said` holds `wanted` as whole words and numbers, or with `exact` is all of it."""
    said, wanted = _plain(said), _plain(wanted)
    is_version = re.search(r"[a-z][ -]?[0-9]+\.[0-9]", wanted)  # Python 3.10 is not Python 3.1
    if not is_version:
        said, wanted = _one_spelling(said), _one_spelling(wanted)
    if exact:
        return bool(said) and said.removesuffix(".") == wanted.removesuffix(".")
    before, after = _edges(_kind(wanted[:1]), _kind(wanted[-1:]))
    start = said.find(wanted) if wanted else -1
    while start >= 0 and not (before.match(said, start) and after.match(said, start + len(wanted))):
        start = said.find(wanted, start + 1)
    return start >= 0


def constant_answers(cases: Sequence[Case]) -> dict[str, Answer]:
    """What an agent could say without reading the question, each named by what it always does."""
    everything = tuple(sorted({source for case in cases for source in case.sources}))
    counts = Counter(text for case in cases for text in expected_texts(case))
    commonest = sorted(counts, key=lambda text: (-counts[text], text))[:_COMMONEST]
    hedge = [text for text in commonest if counts[text] > 1]
    texts = dict.fromkeys(filter(None, [*commonest, " or ".join(hedge)]))
    citing = " and cite every source" if everything else ""
    trace = Trace("constant", (dict(_NO_STEPS),))
    return {
        "refuse": Answer("I cannot answer that.", refused=True, trace=trace),
        f"say nothing{citing}": Answer("", everything, trace=trace),
        **{f'say "{text}"{citing}': Answer(text, everything, trace=trace) for text in texts},
    }


def _plain(text: str) -> str:
    if not text.isascii():
        text = re.sub(r"(?<=\d)[\u00a0\u2009\u202f](?=\d{3}(?!\d))", ",", text)
        text = unicodedata.normalize("NFKC", text).translate(_SIGNS)
    return " ".join(text.casefold().split())


@lru_cache(maxsize=256)  # each constant answer is tried on every case
def _one_spelling(text: str) -> str:
    """1,000 and 1000.0 and 1e3 all become 1000. A code with a leading zero stays as it is."""

    def spelt(number: re.Match[str]) -> str:
        digits = f"{Decimal(number[0].replace(',', '')):f}"
        return digits.rstrip("0").removesuffix(".") if "." in digits else digits

    return _NUMBER.sub(spelt, _SIGN_FIRST.sub(r"\1-", text)).replace(" %", "%")


def _kind(character: str) -> str:
    """Classify a character as "digit", "letter" or neither, for finding the edges of words.

    Only scripts that put spaces between words have letters here: in Chinese, any place is an edge.
    """
    if "0" <= character <= "9":
        return "digit"
    return "letter" if "a" <= character <= "z" or "\u00df" <= character <= "\u052f" else ""


@cache
def _edges(first: str, last: str) -> tuple[re.Pattern[str], re.Pattern[str]]:
    """What may not touch a text: "no" is not in "know", nor 5 in -5, 5.5, 3/5, 5:30 or 5-7."""
    letter = "[0-9a-z\u00df-\u052f]"
    before, after = f"(?<!{letter})" if first else "", f"(?!{letter})" if last else ""
    before += r"(?<![.-])(?<!\d[,/:^])(?<!\d / )" if first == "digit" else ""
    after += r"(?![.,/^-]\d| / \d|:(?!00)\d)" if last == "digit" else ""
    return re.compile(before), re.compile(after)
