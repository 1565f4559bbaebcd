"""Fake secrets from a seed. A committed one would trip a host's push protection."""

import string
from random import Random
from typing import NamedTuple

ALNUM = string.ascii_letters + string.digits
URL_SAFE = ALNUM + "_-"
BASE64 = ALNUM + "+/"


class Fake(NamedTuple):
    """A secret, and the text that it needs on each side in order to be one."""

    kind: str
    secret: str
    before: str = ""
    after: str = ""

    def __str__(self) -> str:
        return self.before + self.secret + self.after


def fake_secrets(seed: int) -> list[Fake]:
    """One of every format that the redactor knows by its shape."""
    draw = Random(seed)

    def some(count: int, alphabet: str = ALNUM) -> str:
        return "".join(draw.choices(alphabet, k=count))

    def pem(label: str) -> str:
        body = "\n".join(some(64, BASE64) for _ in range(4))
        return f"-----BEGIN {label}PRIVATE KEY-----\n{body}\n-----END {label}PRIVATE KEY-----"

    jwt = f"eyJ{some(30, URL_SAFE)}.eyJ{some(200, URL_SAFE)}.{some(240, URL_SAFE)}"
    key_prefixes = ("", "proj-", "svcacct-", "admin-", "ant-api03-")
    hook = f"T{some(8).upper()}/B{some(8).upper()}/{some(24)}"
    return [
        *(Fake("api_key", f"sk-{prefix}{some(48, URL_SAFE)}") for prefix in key_prefixes),
        *(Fake("github_token", f"gh{letter}_{some(36)}") for letter in "pousr"),
        Fake("github_token", f"ghs_{some(6, string.digits)}_{jwt}"),
        Fake("github_token", f"github_pat_{some(22)}_{some(59)}"),
        *(Fake("aws_key", prefix + some(16).upper()) for prefix in ("AKIA", "ASIA")),
        Fake("aws_key", f"ABSK{some(126, BASE64)}=="),
        Fake("google_key", f"AIza{some(35, URL_SAFE)}"),
        *(
            Fake("slack_token", f"{prefix}-{some(12, string.digits)}-{some(24)}")
            for prefix in ("xoxb", "xoxp", "xapp-1")
        ),
        Fake("slack_webhook", hook, before="https://hooks.slack.com/services/"),
        Fake("huggingface_token", f"hf_{some(34, string.ascii_letters)}"),
        Fake("jwt", jwt),
        *(Fake("private_key", pem(label)) for label in ("", "RSA ", "OPENSSH ")),
        Fake("password", f"{some(6)}@!{some(6)}", "postgres://app:", "@db.example.com/shop"),
        Fake("password", some(12), "redis://:", "@localhost:6379"),
        Fake("bearer_token", f"{some(30, BASE64 + '._~-')}x==", before="BEARER "),
        Fake("email", f"{some(8)}.{some(5)}+x@mail.example.org"),
    ]
