"""Events with no secret in them, each one step short of the contract."""

import string

from graders.checks.ch09.secrets import Secrets
from graders.checks.ch09.texts import Template


def lookalikes(draw: Secrets) -> list[Template]:
    named = dict.fromkeys(["api_key", "token", "password", "email", "Authorization"], "unset")
    details = [*_near_keys(draw), *_near_tokens(draw), *_near_addresses(draw), *_ids(draw)]
    return [*({"kind": "tool_call", "detail": detail} for detail in details), named]


def _near_keys(draw: Secrets) -> list[str]:
    body = draw.run(24)
    return [
        f"opened task-{draw.randrange(10**7, 10**8)}-nightly-rebuild-7",
        *(f"id {before}sk-{body}" for before in "Z7_-"),
        *(f"used sk-{draw.run(19)}{after}" for after in ("", ".pdf", "é", "=", "/x")),
        f"SK-{body} pk-{body} sk_{body} sk-learn",
    ]


def _near_tokens(draw: Secrets) -> list[str]:
    return [
        "The bearer of bad news asked for a Bearer token.",
        *(f"Bearer {draw.run(19)}{after}" for after in ("", ".", "...", "==", "é")),
        *(f"flag bearer{gap}docs/{draw.run(20)}" for gap in ("_", "-", "s ")),
        f"Basic {draw.run(24)} and token {draw.run(24)}",
    ]


def _near_addresses(draw: Secrets) -> list[str]:
    name = draw.run(12)
    return [
        f"ask @{name} or @team.leads, or meet @ example.com",
        f"{name}@localhost. Then {name}@10.0.0.12",
        f"{name}@example.c",
        f"{name}@example.c0 or {name}@example.éé",
        f"installed {name}@4.17.21 from https://docs.example.com/a?b=c",
    ]


def _ids(draw: Secrets) -> list[str]:
    digits = draw.letters(64, string.hexdigits[:16])
    uuid = "-".join(digits[n : n + size] for n, size in enumerate([8, 4, 4, 4, 12]))
    return [
        f"commit {digits[:40]}, image@sha256:{digits}, run {uuid}",
        f"order {draw.getrandbits(53)} at 2027-01-02T09:30:00Z, call +1 555 010 0199",
        " [REDACTED]  Re\u0301sumé\r\n\\n ",
    ]
