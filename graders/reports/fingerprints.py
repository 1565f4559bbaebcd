"""Code reduced to what survives renaming, new comments and a new layout.

A regular expression reads the code, since Python's parser would refuse code with syntax errors. No
input may make that expression recurse or backtrack.
"""

import builtins
import keyword
import re
from collections.abc import Collection, Iterator
from functools import lru_cache

TOKENS_IN_A_FINGERPRINT = 5

_BUILT_IN_CALLS = (f"{name}(" for name in dir(builtins) if name.islower())
_FIXED_WORDS = frozenset([*keyword.kwlist, *_BUILT_IN_CALLS])
_FIELD = re.compile(r"\{[^{}]*+\}")
_TOKEN = re.compile(
    r"""(?: [\s,:;)\]}\\]++                       # layout, and what a formatter adds or removes
          | \#.*+ | import\b.*+
          | "{3} (?:[^"\\]++ | \\[\s\S]? | "(?!""))*+ "{0,3}                # docstrings
          | '{3} (?:[^'\\]++ | \\[\s\S]? | '(?!''))*+ '{0,3}
        )*+
        ( \.?\w++ (?!["']) \(?
        | \w*+ (?: "(?:[^"\\\n]++ | \\.)*+"? | '(?:[^'\\\n]++ | \\.)*+'? )
        | [-+*/<>=!]++ | \S | \Z )""",
    re.VERBOSE,
)


def fingerprints(source: str) -> list[int]:
    """A hash of each run of five tokens, in order. Hashes are comparable only in one process."""
    tokens: list[str] = []
    quotes = ""
    for line in source.split("\n"):
        found, quotes = _read_line(quotes, line)
        tokens += found
    runs = zip(*(tokens[start:] for start in range(TOKENS_IN_A_FINGERPRINT)), strict=False)
    return list(map(hash, runs))


def highlighted(source: str, shared: Collection[int]) -> Iterator[tuple[str, bool]]:
    """The whole source in pieces, each with whether these fingerprints cover it."""
    done = 0
    for start, end in _stretches(source, shared):
        yield source[done:start], False
        yield source[start:end], True
        done = end
    yield source[done:], False


def _stretches(source: str, shared: Collection[int]) -> list[list[int]]:
    spans = [match.span(1) for match in _TOKEN.finditer(source) if match[1]]
    stretches: list[list[int]] = []
    for first, fingerprint in enumerate(fingerprints(source)):
        if fingerprint in shared:
            start, end = spans[first][0], spans[first + TOKENS_IN_A_FINGERPRINT - 1][1]
            if not stretches or start > stretches[-1][1]:
                stretches.append([start, end])
            stretches[-1][1] = end
    return stretches


@lru_cache(maxsize=2**16)
def _read_line(quotes: str, line: str) -> tuple[tuple[str, ...], str]:
    """A line's tokens, and the quotes of any docstring that is still open at its end.

    `quotes` are those of a docstring that is open at its start.
    A class writes the same lines again and again, so each is read once.
    """
    tokens = _tokens(text := f"{quotes}\n{line}\n")
    if '"""' not in text and "'''" not in text:
        return tokens, ""
    # A `$` after the line is a token only once the docstring is closed.
    return tokens, next(end for end in ("", '"""', "'''") if _tokens(f"{text}{end}$") != tokens)


def _tokens(text: str) -> tuple[str, ...]:
    return tuple(map(_plain, filter(None, _TOKEN.findall(text))))


@lru_cache(maxsize=2**16)
def _plain(token: str) -> str:
    """A token without what its writer was free to choose: a name, or the kind of quote."""
    prefix, quote, text = token.replace("'", '"').partition('"')
    if quote:
        return quote + (_FIELD.sub("", text) if "f" in prefix.lower() else text)
    if token in _FIXED_WORDS or not token[0].isidentifier():
        return token
    return "name(" if token.endswith("(") else "name"
