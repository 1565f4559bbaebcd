"""Secrets that only their name gives away, in text: JSON at any depth, code, headers, settings."""

import re
from collections.abc import Iterator

from bootcamp.redaction import names
from bootcamp.redaction.escapes import end_of_string
from bootcamp.redaction.findings import Finding

_QUOTE = r"""(?:\\*+"|')"""
# After a name comes `:` or `=`; or it is one half of a pair, as in OTLP's {"key":, "value":}.
_LINK = (
    rf"[a-z]{{0,7}}+(?P<end>)(?:(?P<quote>{_QUOTE})"
    r"(?:\s*+(?:,\s*+(?P=quote)value(?P=quote)\s*+)?:\s*+|\]\ *=\ *|(?P<last>\s*+\}))"
    r"|[ \t]*+(?P<sign>[:=])(?![:=])[ \t]*+)"
)
# The many `"key":` of an OTLP file are passed over without leaving the regular expression.
_NAMES = [re.compile(rf'{stem}(?<!"key){_LINK}') for stem in names.STEMS]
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
_VALUE_FIRST = re.compile(rf"value{_QUOTE}\s*:\s*(\{{[^{{}}]*+\}})\s*,\s*{_QUOTE}key\W+$")
# Limits on looking ahead and back, which keep the time linear.
_DEEPEST = 8
_LONGEST_PAIR = 1024


def labelled_secrets(text: str, lowered: str) -> Iterator[Finding]:
    """The values of every telling name."""
    for pattern in _NAMES:
        position = 0
        while link := pattern.search(lowered, position):
            position = link.end()
            before = lowered[max(0, link.start() - names.LONGEST_NAME) : link.end("end")]
            name = before[len(before.rstrip(_NAME_CHARACTERS)) :]
            if label := names.label_of(name):
                if link["sign"] and (word := _BARE.match(text, position)):
                    position = word.end()  # secret or not, a long word is read only once
                for value in _values(text, link, name):
                    start = names.secret_starts(label, text[value.start : value.end])
                    if start is not None:
                        yield value._replace(kind=label.kind, start=value.start + start)
                        position = max(position, value.end)


def _values(text: str, link: re.Match[str], name: str) -> Iterator[Finding]:
    start, quote, name_start = link.end(), link["quote"], link.end("end") - len(name)
    if link["last"]:
        if pair := _VALUE_FIRST.search(text, max(0, name_start - _LONGEST_PAIR), name_start):
            yield from _leaves(text, pair.start(1), quote)
    elif quote and (text.startswith(quote, start) or _NOT_A_STRING.match(text, start)):
        yield from _leaves(text, start, quote)
    elif opening := _OPENING.match(text, start):
        yield Finding("", opening.end(), _string_end(text, opening.end(), opening[0]))
    elif not quote:
        yield from _unquoted(text, link, name_start)


def _leaves(text: str, position: int, quote: str) -> Iterator[Finding]:
    """The strings and numbers of the JSON value that starts here, without its keys."""
    depth, key = 0, ""
    while (piece := _PIECE.match(text, position)) and piece["quote"] in (None, quote):
        position = piece.end()
        depth += bool(piece["open"]) - bool(piece["close"])
        if piece["quote"]:
            end = _string_end(text, position, quote)
            if _COLON.match(text, end + len(quote)) and depth:
                key = text[position:end]
            elif key not in names.DESCRIPTIVE:
                yield Finding("", position, end)
            if not text.startswith(quote, end):
                return
            position = end + len(quote)
        elif piece["number"] and key not in names.DESCRIPTIVE:
            yield Finding("", *piece.span("number"), quote=quote)
        if not 0 < depth <= _DEEPEST:
            return


def _string_end(text: str, start: int, quote: str) -> int:
    if quote == "'" and (content := _SINGLE_QUOTED.match(text, start)):
        return content.end()
    return end_of_string(text, start, quote)


def _unquoted(text: str, link: re.Match[str], name_start: int) -> Iterator[Finding]:
    """Prose and code put plain words after such names, so those count only in a setting or URL."""
    pattern = _COOKIES if link[0].startswith("cookie") else _BARE
    value = pattern.match(text, link.end())
    if not value or text.startswith(("(", "["), value.end()):
        return
    is_setting = link[0].endswith("=") and text[name_start : link.end()].isupper()
    in_address = text.endswith(("?", "&", ";"), 0, name_start)
    is_flag = text.startswith("--", name_start)
    if is_setting or in_address or is_flag or not _WORDS.fullmatch(value[0]):
        yield Finding("", *value.span())
