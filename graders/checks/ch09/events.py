"""Events that hold secrets, simplest first.

What the contract does not settle is left out: a key used as a token or inside an address, a token
without its `Bearer`, with another spelling of it or with other white space after it, a word that
ends in "bearer", `git@host:repo` and `logo@2x.png`.
"""

import string
from typing import Any

from graders.checks.ch09.secrets import Secrets, address, key, token
from graders.checks.ch09.texts import Secret, Template, Text

_SURROUNDINGS = [
    ("", ""),
    ("to ", " in a.md"),
    ("It was ", ". Then see a.md"),
    ('{"to":"', '",  "n": 1.50} \\1 {0} %s'),
    ("  One:\r\n", "\r\n\tTwo\x0c\u2028 \n"),
    ("Zoë’s cafe\u0301\u00a0\t", "... ﬁn 🔑 &amp; %20"),
]
_DEPTH = 24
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
