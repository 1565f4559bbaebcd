"""Credentials that only a name such as `password` gives away: in JSON, code, headers, settings."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from bootcamp.redaction.findings import Sighting, compiled, end_of_string, is_stand_in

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


@lru_cache(maxsize=4096)
def _label_of_ending(name: str) -> Label | None:
    letters = re.sub(r"[\s_.-]", "", name.lower())
    return next((label for ending, label in _ENDINGS if ending.search(letters)), None)


_QUOTE = r"""(?:\\*+"|')"""
# After a name comes `:` or `=`; or it is one half of a pair, as in OTLP's {"key":, "value":}.
_TYPE_FIELD = r"(?:(?P=quote)type(?P=quote):\s*+(?P=quote)\w++(?P=quote),\s*+)?"  # Jaeger's
_LINK = (
    rf"[a-z]{{0,7}}(?:[_-]?confirm(?:ation)?)?(?P<end>)(?:(?P<quote>{_QUOTE})"
    rf"(?:\s*+(?:,\s*+{_TYPE_FIELD}(?P=quote)value(?P=quote)\s*+)?:\s*+|\]\ *=\ *|(?P<last>\s*+\}})"
    r"|(?P<pair>,\s*+b?(?P=quote)))"
    r"|(?:\*\*|:\ str)?[ \t]*+(?P<sign>[:=])(?![:=])(?:\*\*(?=\ ))?[ \t]*+"
    r"|(?P<element>>)(?=[^<\"\n]{1,200}+</))(?:b(?='))?"
)
# The many `"key":` of an OTLP file are passed over without leaving the regular expression.
_NAMES = {stem: rf'{stem}(?<!"key){_LINK}' for stem in STEMS}
_FLAG = re.compile(rf"--([a-z-]{{3,{LONGEST_NAME}}}+) ++(?![-$])")
_NAME_CHARACTERS = "abcdefghijklmnopqrstuvwxyz0123456789_.-"
_PIECE = re.compile(
    rf"[\s,:]*+(?:(?P<quote>{_QUOTE})|(?P<number>-?\d[\d.eE+-]*+(?!\w))|(?P<open>[\[{{])|(?P<close>[\]}}])"
    r"|true|false|null|True|False|None)"
)
_COLON = re.compile(r"\s*+:")
_OPENING = re.compile(rf"""{_QUOTE}(?![\s,:)}}\]]|\\*+"|$)""")  # not the end of a JSON string
_SINGLE_QUOTED = re.compile(r"""[^'\s,:}\]]*+(?=')|(?:[^'"\\\n]++|\\++(?!"))*+""")
_BARE = re.compile(r"""(?i:(?:bearer|basic|token) +)?[^\s"'`\\&;,()<>\[\]{}]++""")
_COOKIES = re.compile(r"""[\w.-]++=[^\s"'\\;(\[]++(?:; ?[^\s"'\\;(\[]++){0,50}""")
_WORDS = re.compile(r"[A-Za-z_.*-]+|[\d.]{1,5}|\w{1,3}")
_NOT_A_STRING = re.compile(r"[\[{\d-]")
_VALUE_FIRST = re.compile(
    rf"value(?P<q>{_QUOTE})\s*:\s*(?P<value>\{{[^{{}}]*+\}}|(?P=q)(?:(?!(?P=q)\s*[,}}]).)*+(?P=q))"
    r"\s*,\s*(?P=q)(?:key|name)\W+$"
)
_PAIR_OPENS = re.compile(rf"[\[(]\s*+b?{_QUOTE}$")
_ITEM_ENDS = re.compile(rf"{_QUOTE}\s*+[\]),]")
_PAIR_CLOSES = re.compile(rf"{_QUOTE}\s*+[\])]")
# Limits on looking ahead and back, which keep the time linear.
_DEEPEST = 8
_LONGEST_PAIR = 1024
_LONGEST_INDENT = 80


def labelled_secrets(text: str, lowered: str) -> Iterator[Sighting]:
    """The values of every telling name."""
    yield from _flags(text, lowered)
    for stem in filter(lowered.__contains__, STEMS):
        pattern, position = compiled(_NAMES[stem]), 0
        while link := pattern.search(lowered, position):
            position = link.end()
            before = lowered[max(0, link.start() - LONGEST_NAME) : link.end("end")]
            name = before[len(before.rstrip(_NAME_CHARACTERS)) :]
            if label := label_of(name):
                if link["pair"]:
                    yield from _second_of_pair(text, link, name)
                    continue
                if link["sign"] and (word := _BARE.match(text, position)):
                    position = word.end()  # secret or not, a long word is read only once
                for secret in _secrets(text, label, _values(text, link, name)):
                    yield secret
                    position = max(position, secret.end)


def _secrets(text: str, label: Label, values: Iterable[Sighting]) -> Iterator[Sighting]:
    for value in values:
        start = secret_starts(label, text[value.start : value.end])
        if start is not None:
            yield value._replace(kind=label.kind, start=value.start + start)


def _flags(text: str, lowered: str) -> Iterator[Sighting]:
    """As in `--password VALUE`. A plain word there is more often prose about the flag."""
    for flag in _FLAG.finditer(lowered):
        if label := label_of(flag[1]):
            if opening := _OPENING.match(text, flag.end()):
                yield from _secrets(text, label, [_quoted(text, opening)])
            elif (word := _BARE.match(text, flag.end())) and not _WORDS.fullmatch(word[0]):
                yield from _secrets(text, label, [Sighting("", *word.span())])


def _second_of_pair(text: str, link: re.Match[str], name: str) -> Iterator[Sighting]:
    name_start = link.end("end") - len(name)
    is_flag = name.startswith("--")
    if is_flag or _PAIR_OPENS.search(text, max(0, name_start - _LONGEST_INDENT), name_start):
        start, end = link.end(), _string_end(text, link.end(), link["quote"])
        label = label_of_pair(name, text[start:end])
        if label and (_ITEM_ENDS if is_flag else _PAIR_CLOSES).match(text, end):
            yield from _secrets(text, label, [Sighting("", start, end)])


def _quoted(text: str, opening: re.Match[str]) -> Sighting:
    return Sighting("", opening.end(), _string_end(text, opening.end(), opening[0]))


def _values(text: str, link: re.Match[str], name: str) -> Iterator[Sighting]:
    start, quote, name_start = link.end(), link["quote"], link.end("end") - len(name)
    if link["last"]:
        if pair := _VALUE_FIRST.search(text, max(0, name_start - _LONGEST_PAIR), name_start):
            yield from _leaves(text, pair.start("value"), quote)
    elif link["element"]:
        if text.endswith("<", 0, name_start):
            yield Sighting(
                "", start, len(text[start : text.index("<", start)].rstrip("\\")) + start
            )
    elif quote and (text.startswith(quote, start) or _NOT_A_STRING.match(text, start)):
        yield from _leaves(text, start, quote)
    elif opening := _OPENING.match(text, start):
        yield _quoted(text, opening)
    elif not quote:
        yield from _unquoted(text, link, name_start)


def _leaves(text: str, position: int, quote: str) -> Iterator[Sighting]:
    """The strings and numbers of the JSON value that starts here, without its keys."""
    depth, key = 0, ""
    while (piece := _PIECE.match(text, position)) and piece["quote"] in (None, quote):
        position = piece.end()
        depth += bool(piece["open"]) - bool(piece["close"])
        if piece["quote"]:
            end = _string_end(text, position, quote)
            if _COLON.match(text, end + len(quote)) and depth:
                key = text[position:end]
            elif key not in DESCRIPTIVE:
                yield Sighting("", position, end)
            if not text.startswith(quote, end):
                return
            position = end + len(quote)
        elif piece["number"] and key not in DESCRIPTIVE:
            yield Sighting("", *piece.span("number"), quote=quote)
        if not 0 < depth <= _DEEPEST:
            return


def _string_end(text: str, start: int, quote: str) -> int:
    if quote == "'" and (content := _SINGLE_QUOTED.match(text, start)):
        return content.end()
    return end_of_string(text, start, quote)


def _unquoted(text: str, link: re.Match[str], name_start: int) -> Iterator[Sighting]:
    """Prose and code put plain words after such names, so those count only in a setting or URL."""
    pattern = _COOKIES if link[0].startswith("cookie") else _BARE
    value = pattern.match(text, link.end())
    if not value or text.startswith(("(", "["), value.end()):
        return
    is_setting = link[0].endswith("=") and text[name_start : link.end()].isupper()
    in_address = text.endswith(("?", "&", ";"), 0, name_start)
    is_flag = text.startswith("--", name_start)
    if is_setting or in_address or is_flag or not _WORDS.fullmatch(value[0]):
        yield Sighting("", *value.span())
