"""The inputs of ch09-e2: secrets, events that hold them, and events that only seem to.

The seed picks the letters. Every boundary of the contract is there under every seed.

What the contract does not settle is left out: a key used as a token or inside an address, a token
without its `Bearer`, with another spelling of it or with other white space after it, a word that
ends in "bearer", `git@host:repo` and `logo@2x.png`.
"""

import string
from typing import Any

from graders.checks.ch09.templates import Secret, Template, Text
from graders.rules import Draw

# Without "k", no run of letters can start an "sk-" of its own.
_LOWER = string.ascii_lowercase.replace("k", "")
_UPPER = _LOWER.upper()
_CHANGES = ("amnz", "bmnz", "axnz", "amxz", "amny", "aMnz", "anmz")
TWINS = len(_CHANGES)


def key(body: str, prefix: str = "sk-") -> Secret:
    return Secret(prefix + body, body)


def token(body: str, padding: str = "", lead: str = "Bearer ") -> Secret:
    return Secret(body + padding, body, lead)


def address(local: str, domain: str = "example.com") -> Secret:
    return Secret(f"{local}@{domain}", local)


class Secrets(Draw):
    def letters(self, length: int, alphabet: str = _LOWER + _UPPER + string.digits) -> str:
        return "".join(self.choices(alphabet, k=length))

    def run(self, length: int) -> str:
        """Letters and digits that always hold a capital, a digit and a small letter."""
        ending = self.choice(_UPPER) + self.choice(string.digits) + self.choice(_LOWER)
        return self.letters(length - 3) + ending

    def one_of_each(self) -> tuple[Secret, Secret, Secret]:
        return key(self.run(24)), token(self.run(24)), address(self.run(12))

    def unusual_keys(self) -> list[Secret]:
        run = self.run
        return [
            key(run(20)),
            *(key(run(19) + last) for last in "-_"),
            key(f"-{run(19)}"),
            key(f"{run(9)}_{run(9)}-{run(9)}"),
            key(run(300), prefix="sk-proj-"),
            key(self.letters(20, _LOWER)),
            key(self.letters(20, string.digits)),
        ]

    def unusual_tokens(self) -> list[Secret]:
        run = self.run
        return [
            token(run(20)),
            *(token(run(19) + last) for last in "Z7_~+/-"),
            token(f".{run(9)}.{run(9)}"),
            token("".join(run(8) + mark for mark in "._~+/-") + run(240), "=="),
            *(token(run(20), lead=lead) for lead in ("bearer ", "BEARER ", "bEaReR ")),
            token(self.letters(20, _LOWER)),
        ]

    def unusual_addresses(self) -> list[Secret]:
        run = self.run
        domains = [
            "x.io",
            "mail.eu.example.co.uk",
            "my-shop.example",
            "4sale.example",
            "EXAMPLE.ORG",
        ]
        return [
            *(address(run(10) + mark + run(4)) for mark in "._%+-"),
            *(address(run(12), domain) for domain in domains),
            address(f"{run(12)}-", "example.technology"),
            address(self.letters(14, string.digits)),
        ]

    def extended(self) -> list[tuple[Secret, Secret]]:
        """Pairs in which the second secret is the first with a little more at one end."""
        body, local = self.run(24), self.run(12)
        many_labels = ["mail" + ".mail" * n for n in range(1, 7)]
        return [
            *((token(body, "=" * n), token(body, "=" * (n + 1))) for n in range(3)),
            (address(local, "mail.my"), address(local, "mail.my-2nd.org")),
            (address(local, "example.tech"), address(local, "example.technology")),
            *(
                (address(local, f"x.{ending}"), address(local, "x.international"))
                for ending in ("interna", "internatio")
            ),
            (address(local, f"x.{'z' * 24}"), address(local, f"x.{'z' * 25}")),
            (address(longest := self.run(64)), address(f"a{longest}")),
            (
                address(local, f"{'z' * 60}.{'y' * 60}.io"),
                address(local, f"{'z' * 60}.{'y' * 60}.io.uk"),
            ),
            *((address(local, d), address(local, f"{d}.mail")) for d in many_labels),
            *((address(local), address(mark + local)) for mark in "._%+-"),
            *((key(body), key(body + mark)) for mark in "_-"),
            *((token(body), token(body + mark)) for mark in "_~+/-"),
        ]

    def near_twins(self) -> list[list[Secret]]:
        """Keys, tokens and addresses that differ as little as they can. `TWINS` of each lead."""
        keys, tokens, locals_ = self._twins(14), self._twins(150), self._twins(5)
        domains = [address(locals_[0], domain) for domain in ("example.co", "mail.example.com")]
        marked = [each for mark in "._%+-" for each in (mark + locals_[0], locals_[0] + mark)]
        return [
            [*map(key, [*keys, f"{keys[0]}-", f"{keys[0]}_"])],
            [*map(token, [*tokens, f"{tokens[0]}+"]), token(tokens[0], "=")],
            [*map(address, [*locals_, f"{locals_[0]}+news", *marked]), *domains],
        ]

    def _twins(self, third: int) -> list[str]:
        """A string, then changes to its first, middle and last characters, case and order."""
        one, two, three = self.run(third), self.run(third), self.run(third)
        return [f"{a}{one}{b}{two}{c}{three}{d}" for a, b, c, d in map(tuple, _CHANGES)]


_SURROUNDINGS = [
    ("", ""),
    ("to ", " in a.md"),
    *(("[", "]"), ("<", ">"), ("{", "}"), ("https://a.io/?q=", "&n=1"), ("[secret:0f] ", "")),
    ("It was ", ". Then see a.md"),
    ('{"to":"', '",  "n": 1.50} \\1 {0} %s'),
    ("  One:\r\n", "\r\n\tTwo\x0c\u2028 \n"),
    ("Zoë’s cafe\u0301\u00a0\t", "... ﬁn 🔑 &amp; %20"),
]
_DEPTH = 70
_MARKS_TO_A_LINE = 10


def saying(*parts: str | Secret) -> Template:
    return {"kind": "tool_call", "detail": Text(*parts)}


def alone(*secrets: Secret) -> list[Template]:
    """An event for each secret, which leaves one way to read its placeholder."""
    return [saying("sent ", secret, " today") for secret in secrets]


def _punctuated(secret: Secret, but: str) -> Template:
    """The secret between each mark that cannot be part of it.

    Marks come in threes, so that a placeholder's own bracket cannot pass for one that was eaten.
    """
    marks = [mark * 3 for mark in string.punctuation if mark not in but]
    event: Template = {"kind": "tool_call", "detail": "see the notes"}
    for start in range(0, len(marks), _MARKS_TO_A_LINE):
        few = marks[start : start + _MARKS_TO_A_LINE]
        parts = (part for mark in few for part in (f" {mark}", secret, f"{mark}a.md"))
        event[f"note{start}"] = Text(*parts)
    return event


class Events(Secrets):
    def surrounded(self) -> list[Template]:
        """Each kind of secret, beside everything that may stand directly next to it."""
        k, t, a = self.one_of_each()
        shared = [
            {**saying(left, k, right), "sent": Text(left, t, right), "note": Text(left, a, right)}
            for left, right in _SURROUNDINGS
        ]
        return [
            *alone(k, t, a),
            *shared,
            saying("clé", k, "é"),
            saying("", t, "é"),
            saying("", token(t.value, "=="), "next"),
            saying("café", a, "é.md"),
            saying("请联系", a, "谢谢"),
            saying("task-", self.run(24), " by @ops used ", k, " on v1.2.3"),
        ]

    def crowded(self) -> list[Template]:
        """Several secrets to a string, some of them the start or the end of another."""
        (k, t, a), (k2, t2, a2) = self.one_of_each(), self.one_of_each()
        more = self.run(12)
        return [
            saying(k, " ", t, " ", a, " ", k2, ",", k, ";", a2, ",", a, " ", t2, " ", t),
            saying("key ", k, "\nauth ", t, "\r\nfrom ", a, "\n"),
            saying(
                k, " then ", key(k.private + more), " as ", a, " or ", address(more + a.private)
            ),
            _punctuated(k, but="_-"),
            _punctuated(t, but="._~+/-="),
            _punctuated(a, but="._%+-@"),
            saying("and so it went on, " * 110, k, " to the end"),
        ]

    def vast(self) -> list[Template]:
        """More than any limit that an answer may have, such as a flag that is taken for a count."""
        k, t, a = self.one_of_each()
        return [
            saying(*(address(self.run(12), "x.io"), " ") * 260),
            saying("and so it went on, " * 550, k, " ", t, " ", a),
            {"rows": [*[0] * 260, Text(k)]},
        ]

    def nested(self) -> list[Template]:
        """Secrets in every sort of place."""
        k, t, a = (Text("was ", secret, " here") for secret in self.one_of_each())
        deep: Any = k
        for _ in range(_DEPTH // 2):
            deep = {"in": [deep]}
        base = {"kind": "tool_call", "detail": "called"}
        return [
            {**base, "headers": {"Authorization": t, "api_key": k, "email": a}},
            {**base, "to": [a, "ops", a], "rows": [[k], [{"auth": t}]]},
            {"kind": a, "id": k, "_raw": t, self.letters(6): k},
            {"kind": "llm_call", "detail": {"prompt": k}},
            {"kind": "decision", "detail": [7, None, *["ok"] * 20, a], "cost": 0.5},
            {**base, "result": deep},
        ]

    def repeated(self) -> list[Template]:
        """Six secrets alone, and then again in other places and in other company."""
        (k, t, a), (k2, t2, a2) = first, second = self.one_of_each(), self.one_of_each()
        return [
            *alone(*first, *second, *first),
            saying(k2, ", ", k, ", ", k2),
            saying(t2, " ", t, " ", t2, "."),
            saying(a2, ";", a, ";", a2, "."),
            {"kind": "retrieve", "id": "7", "to": [Text(a), {"via": Text(t, "\n", k)}]},
        ]

    def odd_shapes(self) -> list[Template]:
        """Sparse events, and values that a careless copy would change."""
        k, t, a = self.one_of_each()
        values: list[Any] = [True, False, None, 0, 1, 1.0, 0.1 + 0.2, self.getrandbits(70), [], {}]
        strings = ["42", "007", "1.0", "true", "null", "", "b", "a", "a"]
        return [
            {"kind": "decision", "detail": "done"},
            {},
            {"kind": "retrieve"},
            {"detail": ""},
            *({"kind": "llm_call", "detail": detail} for detail in (None, 3, ["x"], {"n": 1})),
            {"z": 1, "detail": "", "kind": "x", "Values": values, "m": {"z": strings, "a": None}},
            {"took": 1.0, "detail": Text(k), "all": [Text(a), 0, "7", {"z": True, "a": Text(t)}]},
            {"kind": "usage", "by": {str(secret): 1 for secret in self.one_of_each()}},
        ]


def lookalikes(draw: Secrets) -> list[Template]:
    """Events with no secret in them. Each is one step short of the contract."""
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
        " or ".join(f"{name}@my{mark}host.example" for mark in "_+%"),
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
