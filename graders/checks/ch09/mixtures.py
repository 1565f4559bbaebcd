"""The contract of ch09-e2: events that mix secrets, their twins and their lookalikes.

What `events` leaves out as unsettled is left out here too. So are secrets that touch each other.
"""

import re
import string
from itertools import permutations
from typing import Any

from graders.checks.ch09.events import Secrets, address, key, token
from graders.checks.ch09.templates import (
    LEAK_LENGTH,
    Reading,
    Secret,
    Text,
    any_bearer,
    fill,
    is_partly_replaced,
    string_at,
    survival,
    texts_in,
)
from graders.rules import Call, RuleBroken, first_difference, identical

_SECRET = re.compile(
    r"(?<![\w-])(?P<key>sk-[\w-]{20,})"
    r"|(?P<lead>(?i:bearer) )(?P<token>[\w.~+/-]{19,}[\w~+/-]=*)"
    r"|(?<![\w.%+-])(?P<local>[\w.%+-]+)@[A-Za-z0-9.-]+\.[A-Za-z]{2,}",
    re.ASCII,
)
_LEADS = ("Bearer ", "Bearer ", "bearer ", "BEARER ", "BeareR ")
_LABELS = ("x", "7", "163", "mail", "my-shop", "xn--caf-dma", "Example", "4sale", "a" * 30)
_ENDINGS = ("io", "com", "UK", "Org", "museum", "travelersinsurance", "z" * 30)
_GAPS = (
    *(mark for mark in string.punctuation if mark not in "._~+/=%@-"),
    *(" ", " ", " ", " ", "  ", "\n", "\n", "\r\n", "\t", "\x00", "\x1b[0m ", "\u00a0", "\u200b"),
    *("é", "Ü", "٣", "７", "谢", "—", "…", "🔑", " e\u0301", ", ", "'s ", "\\n ", "\\1 ", " %s "),
)
# Beside one kind of secret these are context, though they may be part of another kind.
_BEFORE = {
    "key": ("key=", "v1/", "v1.", "+", "~", "%"),
    "token": ("auth=", "/", ".", "Authorization: ", "Bearer "),
    "address": ("to=", "/", "~", "mailto:", "https://a.io/?u="),
}
_AFTER = {
    "key": (".", ".txt", "/v1", "=", "==", "+", "~", "%20"),
    "token": (".", "..", "%20", "%"),
    "address": (".", "...", "/inbox", "=", "~", "+", "%20", "_"),
}
_FIELDS: tuple[str, ...] = (
    "kind",
    "detail",
    "id",
    "seq",
    "ts",
    "timestamp",
    "tool",
    "model",
    "name",
    "type",
    "url",
)
_FIELDS += ("error", "result", "arguments", "token", "password", "email", "_raw", "Z", "", "7")
_OTHERS: tuple[Any, ...] = (None, True, False, 0, 1, -7, 0.0, 1.0, 1e-9, 2**70, [], {}, [[]], "")
_OTHERS += (" ", "None", "1.50", '{"b":1,  "a":[]}', [2, 1, 1], [None, 0, ""], {"a": None})
_LOOKALIKES = (
    *("sk-{short}", "sk-{short}.{name}", "sk-{short}+{name}", "sk-{short}٣", "sk-{name}.{long}"),
    *("task-{long}", "9sk-{long}", "_sk-{long}", "-sk-{long}", "Sk-{long}", "sk{long}"),
    *("sk_{long}", "sk- {long}", "pk-{long}", "ghp_{long}", "{long}{long}==", "token={long}"),
    *("Bearer {short}", "Bearer {short}.", "Bearer {short}=", "Bearer {short}%{name}"),
    *("Bearer {name}={long}", "Bearer{long}", "Bearer: {long}", "Bearer={long}"),
    *("Bearer {name} {long}", "Bearer {short}٣", "Basic {long}", "Token {long}", "the Bearer's"),
    *("@{name}.com", "{name}@host", "{name}@host.", "{name}@host.c", "{name}@host.42", "{name}@"),
    *("{name}@host,com", "{name}@host/docs.md", "{name} @host.com", "{name}@ host.com"),
    *("{name}@@host.com", "{name}é@host.com", "{name}@é.com", "{name}@host.рф", "{name}@a_b.com"),
    *("{name}@1.2.3", "{name}%40host.com", "{name}!@host.com", "{name}/@host.com", "www.host.com"),
    *("[email:3f9a1c0b]", "4111 1111 1111 1111", "10.0.0.12", "42", "password: {name}"),
)


def mixture(draw: Secrets, size: int) -> dict[str, Any]:
    """An event in which each secret is the only one in some string, which shows its placeholder."""
    secrets = [each for _ in range(1 + size // 5 % 2) for each in _twins(draw)] if size else []
    values: list[Any] = [_line(draw, [each]) for each in secrets]
    values += [_line(draw, draw.choices(secrets, k=min(size, 12)))] if size > 1 else []
    values += [_lookalike(draw) for _ in range(min(size, 3))]
    values += draw.choices(_OTHERS, k=min(size, 3))
    draw.shuffle(values)
    for _ in range(draw.randint(0, min(size, 6))):
        start = draw.randrange(len(values))
        inner = values[start : (end := start + draw.randint(1, 3))]
        values[start:end] = [inner if draw.chance(0.5) else _record(draw, inner)]
    return _record(draw, values)


def _record(draw: Secrets, values: list[Any]) -> dict[str, Any]:
    names = draw.sample(_FIELDS, len(values))
    if names and draw.chance(0.1):
        names[0] = draw.choice(["ops@example.com", f"sk-{'Q7' * 10}", f"Bearer {'Q7' * 10}"])
    return dict(zip(names, values, strict=True))


def _body(draw: Secrets, marks: str, length: int) -> str:
    """Letters and digits, often with marks, and most often with those at an end."""
    few = draw.choice([string.digits, "ABCDEFGHXYZ", "abcdefghxyz", "", "", "", ""])
    found = list(draw.letters(length, few) if few else draw.letters(length))
    for _ in range(draw.randint(0, 3)):
        place = draw.choice([0, length - 1, draw.randrange(length), draw.randrange(length)])
        found[place : place + 2] = (draw.choice(marks) * draw.randint(1, 2))[: length - place]
    return "".join(found).ljust(length, "0")


def _nearly(draw: Secrets, body: str, marks: str) -> str:
    """The same but for one character, or the order of two."""
    n = draw.choice([0, len(body) - 1, draw.randrange(len(body))])
    head, one, tail = body[:n], body[n], body[n + 1 :]
    mark = draw.choice(marks)
    changes = [one.swapcase() + tail, mark + tail, mark + one + tail, one + mark + tail]
    return head + draw.choice([*changes, f"q{tail}", tail[:1] + one + tail[1:]])


def _twins(draw: Secrets) -> list[tuple[str, Secret]]:
    """A secret, and mostly a second that is hardly different, each after the name of its kind."""
    kind = draw.choice(["key", "token", "address", "address"])
    length = draw.choice([20, 20, 20, 21, 32, 70, 140])
    if kind == "key":
        body = _body(draw, "_-", length)
        pair = [key(body), key(_nearly(draw, body, "_-"))]
    elif kind == "token":
        body, lead = _body(draw, "._~+/-", length), draw.choice(_LEADS)
        bodies = [re.sub(r"\.$", "~", each) for each in (body, _nearly(draw, body, "._~+/-"))]
        padding = "=" * draw.choice([0, 0, 0, 1, 2, 5])
        pair = [token(each, padding, lead) for each in bodies]
        if draw.chance(0.3):
            pair[1] = token(bodies[0], f"{padding}=", lead)
    else:
        local = _body(draw, "._%+-", draw.choice([1, 2, 5, 8, 9, 12, 20, 70]))
        labels = draw.choices(_LABELS, k=draw.choice([1, 1, 2, 3, 6]))
        domain = ".".join([*labels, draw.choice(_ENDINGS)])
        others = [domain.swapcase(), f"www.{domain}", f"{domain}.net"]
        others += [f"{domain}q"] if domain[-4:].isalpha() else []
        other = address(_nearly(draw, local, "._%+-"), domain)
        if draw.chance(0.5):
            other = address(local, draw.choice(others))
        pair = [address(local, domain), other]
    return [(kind, secret) for secret in pair[: draw.choice([1, 2, 2, 2])]]


def _line(draw: Secrets, secrets: list[tuple[str, Secret]]) -> str:
    pieces = []
    for kind, secret in secrets:
        before = draw.choice(_BEFORE[kind]) if draw.chance(0.3) else ""
        after = draw.choice(_AFTER[kind]) if draw.chance(0.3) else ""
        pieces.append(f"{before}{secret}{after}")
    if draw.chance(0.4):
        pieces.insert(draw.randint(0, len(pieces)), _lookalike(draw))
    line = pieces[0] + "".join(draw.choice(_GAPS) + piece for piece in pieces[1:])
    left, right = (draw.choice(_GAPS) if draw.chance(0.5) else "" for _ in range(2))
    return left + line + right


def _lookalike(draw: Secrets) -> str:
    """Text that is one step short of a secret."""
    shape = draw.choice(_LOOKALIKES)
    return shape.format(short=draw.letters(19), long=draw.letters(24), name=draw.letters(5))


def require_redacted(event: dict[str, Any], got: Any) -> None:
    """Any placeholders will do. Once they are known, there is only one right result."""
    template, call = _template(event), Call(event, got, "", event)
    alone: dict[str, Reading] = {}
    for at, text in texts_in(template):
        if len(text.secrets) == 1 and text.secrets[0].value not in alone:
            reading = Reading(call, at, text, string_at(got, at) or "")
            _require_hidden(alone.setdefault(text.secrets[0].value, reading))
    for one, other in permutations(alone.values(), 2):
        if one.placeholder == other.placeholder:
            why = f"{other.text.secrets[0].value} is another secret, and has the same placeholder."
            raise one.broken(why, "Does every character of the secret count?")
        if is_partly_replaced(one, other):
            why = "Only part of this secret was replaced: one end of it was left standing."
            raise other.broken(why, "Where does this secret start, and where does it end?")

    def expected(at: Any, text: Text) -> str:
        found = string_at(got, at) or ""
        right = text.written(lambda secret: alone[secret.value].stand_in)
        return found if any_bearer(found) == any_bearer(right) else right

    if not identical(got, right := fill(template, expected)):
        raise RuleBroken(
            got=got,
            expected=right,
            at=first_difference(got, right),
            why="Each secret should give way to its one placeholder, and all else should stay.",
            hint="By the table of three, what is secret in this value, and what is not?",
        )


def _require_hidden(reading: Reading) -> None:
    (secret,), hint = reading.text.secrets, "Compare your patterns with the table of three."
    if not reading.text.keeps_context(reading.redacted):
        raise reading.broken(f"Something changed that is no part of {secret.value}.", hint)
    if reading.redacted == reading.text.written() or not reading.placeholder:
        raise reading.broken(f"{secret.value} did not give way to a placeholder.", hint)
    if len(secret.private) >= LEAK_LENGTH and (how := survival(secret, reading.stand_in.lower())):
        raise reading.broken(f"All or part of {secret.value} is still there, {how}.", hint)


def _template(value: Any) -> Any:
    """The value with a `Text` for each string that holds secrets."""
    if isinstance(value, dict):
        return {name: _template(item) for name, item in value.items()}
    if isinstance(value, list):
        return list(map(_template, value))
    parts: list[str | Secret] = []
    position = 0
    for found in _SECRET.finditer(value) if isinstance(value, str) else ():
        whole = found["token"] or found[0]
        secret = Secret(whole, found["local"] or whole, found["lead"] or "")
        parts += [value[position : found.start()], secret]
        position = found.end()
    return Text(*parts, value[position:]) if parts else value
