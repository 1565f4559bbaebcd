"""Which names, such as `password`, make a secret of the value that they label."""

import re
from functools import lru_cache
from typing import NamedTuple

STEMS = ("pass", "pwd", "secret", "key", "token", "authorization", "cookie", "credential")
"""Every telling name ends in one of these, or in one and a few more letters."""

DESCRIPTIVE = frozenset(
    {"type", "title", "description", "format", "pattern", "$ref", "minLength", "maxLength", "key"}
)
"""Keys that describe a secret without giving it, as in a tool's JSON Schema."""

LONGEST_NAME = 40


class Label(NamedTuple):
    """What a name says about its value. A doubtful name, like `token`, has harmless uses too."""

    kind: str
    doubtful: bool = False


_ENDINGS = (
    (re.compile(r"(page|next|continuation|cursor|sync)token$"), None),
    (re.compile(r"pass(word|wd|phrase)s?(confirm|confirmation)?$"), Label("password")),
    (re.compile(r"(db|pg|sql|redis|smtp|mail|admin|user)pass$"), Label("password")),
    (re.compile(r"apikeys?$"), Label("api_key")),
    (re.compile(r"(secret|access|private|subscription|signing)key$"), Label("secret")),
    (re.compile(r"(access|refresh|auth|api|session|bearer|security)token$"), Label("secret")),
    (re.compile(r"(secret|authorization|cookie|credential)s?$"), Label("secret")),
    (re.compile(r"token$"), Label("secret", doubtful=True)),
    (re.compile(r"pwd$"), Label("password", doubtful=True)),
)
_SCHEME = re.compile(r"(?:bearer|basic|token|digest) +", re.IGNORECASE)
_STAND_IN = re.compile(
    r"[*.…\s]*+|x{3,}|\[[A-Z_]+[0-9a-f]*\]|<[\w -]+>|\$?\{+[\w. ]+\}+|\$[A-Z_]+|REDACTED"
)
_OPAQUE = re.compile(r"(?!/)(?:(?=\D*+\d)\S{8,}|[\w.~+/=-]{20,})", re.ASCII)
_A_NAME = re.compile(r"--.*|[a-z]+(?:_[a-z]*+\d*+)++")


def label_of(name: str) -> Label | None:
    """The same for `apiKey`, `X-API-Key` and `OPENAI_API_KEY`; nothing for `max_tokens`."""
    return _label_of_ending(name[-LONGEST_NAME:])


def label_of_pair(name: str, value: str) -> Label | None:
    """For neighbours in a list: a header or a flag and its value, or just two names."""
    label = label_of(name)
    return label._replace(doubtful=True) if label and not _A_NAME.fullmatch(value) else None


def secret_starts(label: Label, value: str) -> int | None:
    """Where the secret begins in a labelled value, which is after any `Bearer `, if it has one."""
    start = scheme.end() if (scheme := _SCHEME.match(value)) else 0
    if is_stand_in(value[start:]) or (label.doubtful and not _OPAQUE.fullmatch(value, start)):
        return None
    return start


def is_stand_in(value: str) -> bool:
    """Whether this is blank, masked, a template's slot or an earlier run's placeholder."""
    return _STAND_IN.fullmatch(value) is not None


@lru_cache(maxsize=4096)
def _label_of_ending(name: str) -> Label | None:
    letters = re.sub(r"[\s_.-]", "", name.lower())
    return next((label for ending, label in _ENDINGS if ending.search(letters)), None)
