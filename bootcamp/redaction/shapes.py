"""Secrets that can be told by their own shape.

Stored fingerprints depend on these patterns, so a new kind of key goes in `keys`.

Every pattern opens with fixed text, which `re` finds many times faster than a choice or a class,
and only then looks behind it. No pattern reads a stretch of text more than a few times, and none
takes in a double quote, so a replacement cannot break JSON.
"""

import re
import string
from collections.abc import Iterator

from bootcamp.redaction.findings import Sighting, compiled

_ALNUM = "A-Za-z0-9"
_WORD = _ALNUM + "_-"
_BASE64 = _ALNUM + "+/"


def _token(prefix: str, rest: str, not_after: str = _ALNUM) -> tuple[str, str]:
    """Some fixed text that the token holds, and its pattern."""
    after_a_code = rf"(?<=[\[;]\dm{prefix})|(?<=[\[;]\d\dm{prefix})"
    fixed = max(re.split(r"\[\w+\]", prefix), key=len)
    return fixed, rf"{prefix}(?:(?<![{not_after}]{prefix})|{after_a_code}){rest}"


# After a hyphen, `sk-` is more often part of a name, so what follows must look random.
_UNLESS_A_NAME = rf"(?:(?<![_-]sk-)|(?=(?:[{_ALNUM}]{{0,15}}+[_-]){{0,12}}+[{_ALNUM}]{{16}}))"
# A near miss is matched too, so that the search goes on from its end.
_JWT = rf"[{_WORD}]{{8,}}+(?:\.[{_WORD}]{{2,}}+(?:\.[{_WORD}]+){{1,3}}|(?P<miss>))"
_TOKENS = (
    ("api_key", _token("sk-", rf"{_UNLESS_A_NAME}[{_WORD}]{{20,}}")),
    ("api_key", _token("sk_", rf"(?:live|test)_[{_ALNUM}]{{20,}}")),
    ("github_token", _token("gh[pour]_", rf"[{_ALNUM}]{{30,}}")),
    ("github_token", _token("ghs_", rf"[.{_WORD}]{{29,}}[{_WORD}]")),
    ("github_token", _token("github_pat_", rf"[{_ALNUM}_]{{30,}}")),
    ("aws_key", _token("A[KS]IA", rf"[A-Z0-9]{{16}}(?![{_ALNUM}])")),
    ("aws_key", _token("ABSK", rf"[{_BASE64}]{{30,}}=*", not_after=_BASE64)),
    ("google_key", _token("AIza", rf"[{_WORD}]{{35,}}")),
    ("slack_token", _token("xox[abeprs]-", rf"(?=\d)[{_WORD}]{{18,}}")),
    ("slack_token", _token("xapp-", rf"(?=\d)[{_WORD}]{{18,}}")),
    ("huggingface_token", _token("hf_", rf"[{_ALNUM}]{{30,}}")),
    ("jwt", _token("eyJ", _JWT)),
)
_BLOB_LENGTH = 256
_BLOB = re.compile(rf"(?:[{_BASE64}]*+|[{_WORD}]*+)")

# Searched for in the lower-cased text. The group is the secret; what leads up to it stays.
_INTRODUCED = (
    ("bearer_token", re.compile(r"bearer(?: ++|%20)([a-z0-9._~+/-]{19,}[a-z0-9_~+/-]=*)")),
    ("slack_webhook", re.compile(r"hooks\.slack\.com/[a-z]{1,12}/([a-z0-9/_-]{20,})")),
    ("password", re.compile(r'://[^\s"/:?#\[]*+:(?!\d+[?#,])([^\s"/]+)@(?=[a-z0-9\[])')),
    (
        "password",
        re.compile(r"""curl [^\n"]{0,200}?(?<= )(?:-u|--user) '?[\w.@-]++:([^\s"'\\]++)"""),
    ),
)

_PEM_LABEL = r"[A-Z0-9 +]{1,21}PRIVATE[ +]KEY(?:[ +]BLOCK)?-----"  # a web form has + for a space
_PEM_HEADER = re.compile(rf"-----BEGIN{_PEM_LABEL}")
_PEM_REST = re.compile(rf'(?:[^"-]++|-(?!----))*+-----END{_PEM_LABEL}')
_PEM_LINE = re.compile(rf"""[\s"',\\]{{1,80}}+([{_BASE64}]{{16,}}=*|[{_BASE64}]+=+)""")

# Only Latin letters, since Chinese and Japanese put no space between a word and an address.
_ACCENTED = "".join(filter(str.isalpha, map(chr, range(0xC0, 0x180))))
_DOMAIN = rf"(?:[{_ALNUM}{_ACCENTED}-]{{1,63}}+\.){{1,12}}[A-Za-z]{{2,}}"
_AT_DOMAINS = (
    re.compile(rf"@(?!\dx\.(?:png|jpe?g|webp)){_DOMAIN}"),
    re.compile(f"%(?:25){{0,3}}40{_DOMAIN}"),
)
_LOCAL_PART = string.ascii_letters + string.digits + "._%+-" + _ACCENTED


def credentials(text: str, lowered: str) -> Iterator[Sighting]:
    """Keys and tokens, the more specific kinds first."""
    for kind, (fixed, shape) in _TOKENS:
        for match in compiled(shape).finditer(text) if fixed in text else ():
            if match.lastgroup != "miss" and not _is_in_blob(text, match.start()):
                yield Sighting(kind, *match.span())
    for kind, pattern in _INTRODUCED:
        for match in pattern.finditer(lowered):
            yield Sighting(kind, *match.span(1))
    for header in _PEM_HEADER.finditer(text):
        yield from _private_key(text, header)


def email_addresses(text: str) -> Iterator[Sighting]:
    """Email addresses, found from the `@` outwards, since most words are not one."""
    for pattern in _AT_DOMAINS if "@" in text or "%" in text else ():
        floor = 0
        for domain in pattern.finditer(text):
            at = domain.start()
            start = floor + len(text[floor:at].rstrip(_LOCAL_PART))
            if start < at and text.endswith(
                ("o'", "O'", "d'", "D'"), floor, start
            ):  # as in O'Brien
                start = floor + len(text[floor : start - 1].rstrip(_LOCAL_PART))
            if start < at and text[start:at] != "git":
                yield Sighting("email", start, domain.end())
            floor = domain.end()


def _is_in_blob(text: str, start: int) -> bool:
    """Whether a long run of base64, such as an image, has spelled a key's prefix by chance."""
    before = text[max(0, start - _BLOB_LENGTH) : start]
    is_long = len(before) == _BLOB_LENGTH and _BLOB.fullmatch(before) is not None
    return is_long and before != before.lower() and before != before.upper()


def _private_key(text: str, header: re.Match[str]) -> Iterator[Sighting]:
    """The whole block; or line by line where it is cut short or spread over several strings."""
    if rest := _PEM_REST.match(text, header.end()):
        yield Sighting("private_key", header.start(), rest.end())
        return
    position = header.end()
    while line := _PEM_LINE.match(text, position):
        yield Sighting("private_key", *line.span(1))
        position = line.end()
