"""Seeded secrets. The seed picks the letters; every boundary of the contract is always there."""

import string

from graders.checks.ch09.texts import Secret
from graders.rules import Draw

# Without "k", no run of letters can start an "sk-" of its own.
_LOWER = string.ascii_lowercase.replace("k", "")
_UPPER = _LOWER.upper()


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
            key(run(160), prefix="sk-proj-"),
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
        return [
            *((token(body, "=" * n), token(body, "=" * (n + 1))) for n in range(3)),
            (address(local, "mail.example"), address(local, "mail.example.org")),
            (address(local, "example.tech"), address(local, "example.technology")),
            (address(local), address(f"+{local}")),
        ]

    def near_twins(self) -> list[Secret]:
        """Secrets of each kind that differ as little as they can."""
        keys, tokens, locals_ = self._twins(14), self._twins(14), self._twins(5)
        return [
            *map(key, [*keys, f"{keys[0]}-", f"{keys[0]}_"]),
            *map(token, [*tokens, f"{tokens[0]}+"]),
            token(tokens[0], "="),
            *map(address, [*locals_, f"{locals_[0]}+news"]),
            *(address(locals_[0], domain) for domain in ("example.co", "mail.example.com")),
        ]

    def _twins(self, third: int) -> list[str]:
        """A string, then changes to its first, middle and last characters, case and order."""
        one, two, three = self.run(third), self.run(third), self.run(third)
        changes = ["amnz", "bmnz", "axnz", "amxz", "amny", "aMnz", "anmz"]
        return [f"{a}{one}{b}{two}{c}{three}{d}" for a, b, c, d in map(tuple, changes)]
