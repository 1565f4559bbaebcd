"""The built-in pass conditions, and the constant answers that test them."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from bootcamp.evals.cases import OwnCase
from bootcamp.evals.evals import Answer, cites_or_refuses

# Only alphabets that put spaces between words: in Chinese or Japanese, any place is an edge.
_LETTER = "0-9a-z\u00df-\u052f"
_COMMONEST = 3


def meets_expectation(case: OwnCase, answer: Answer, exact: bool = False) -> tuple[bool, str]:
    """The answer must hold an expected text, if the case has any, and cite a source, likewise."""
    if case.sources or case.should_refuse:
        passed, reason = meets_sources(case, answer)
        if not (passed and case.expected):
            return passed, reason
    wanted = " or ".join(f'"{text}"' for text in case.expected)
    if answer.refused:
        return False, f"refused, but should have said {wanted}"
    if any((_is if exact else _holds)(_plain(answer.text), _plain(one)) for one in case.expected):
        return True, f"said {wanted}"
    return False, f'expected {wanted}, got "{answer.text}"'


def meets_sources(case: OwnCase, answer: Answer) -> tuple[bool, str]:
    """The course's condition, forgiving how a source's name was typed in the file."""
    typed = {_plain(source).removesuffix("."): source for source in case.sources}
    cited = tuple(typed.get(_plain(name).removesuffix("."), name) for name in answer.citations)
    return cites_or_refuses(case, replace(answer, citations=cited))


def constant_answers(cases: Sequence[OwnCase]) -> dict[str, Answer]:
    """What an agent could say without reading the question, by what it always does."""
    everything = tuple(sorted({source for case in cases for source in case.sources}))
    counts = Counter(text for case in cases for text in case.expected)
    commonest = sorted(counts, key=lambda text: (-counts[text], text))[:_COMMONEST]
    hedge = [text for text in commonest if counts[text] > 1]
    texts = dict.fromkeys(filter(None, [*commonest, " or ".join(hedge)]))
    citing = " and cite every source" if everything else ""
    return {
        "refuse": Answer("I cannot answer that.", refused=True),
        f"say nothing{citing}": Answer("", everything),
        **{f'say "{text}"{citing}': Answer(text, everything) for text in texts},
    }


def _plain(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).replace("’", "'").casefold().split())


def _is(said: str, wanted: str) -> bool:
    return bool(said) and said.removesuffix(".") == wanted.removesuffix(".")


def _holds(said: str, wanted: str) -> bool:
    """As whole words and whole numbers: "no" is not in "know", nor "4" in "-4" or "4.5"."""
    if wanted not in said:
        return False  # compiling a pattern is most of a quick trial's time
    before = f"(?<![{_LETTER}])" if re.match(f"[{_LETTER}]", wanted) else ""
    after = f"(?![{_LETTER}])" if re.match(f"[{_LETTER}]", wanted[-1:]) else ""
    before += r"(?<![.−-])(?<!\d,)" if wanted[:1].isdigit() else ""
    after += r"(?![.,]\d)" if wanted[-1:].isdigit() else ""
    return re.search(before + re.escape(wanted) + after, said) is not None
