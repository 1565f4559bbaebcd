"""What chapter 9's exercises allow, for `bootcamp audit`."""

import re
import string
from base64 import b64encode
from functools import cache
from itertools import product

from bootcamp.evals import load_cases, run_evals
from bootcamp.worlds.research import Assistant, FakeLLM, ReadingLLM
from bootcamp.worlds.research.faults import CASE
from graders.authoring.contracts import Contract, Raised
from graders.rules import identical, same_items

SECRET = re.compile(
    r"(?<![\w-])sk-[\w-]{20,}"
    r"|(?i:bearer) [\w.~+/-]{19,}[\w~+/-]=*"
    r"|[\w.%+-]+@[A-Za-z0-9.-]+\.[A-Za-z]{2,}",
    re.ASCII,
)
LOOKALIKES = [
    "42",
    "9f2c41d07be3a8655c10" * 2,
    "SK-" + "A1" * 12,
    "Re\u0301sume\u0301",
    "so on, " * 300,
]
GAPS = [" ", " ", ". ", "\r\n", "é ", " é", '", ', "]]] ", ",,, "]


def letters(draw, marks="z"):
    length = draw.choice([19, 20, 21, 21, 40, 90])
    found = draw.choices(string.ascii_uppercase + "123456789", k=length)
    found[draw.randrange(length)] = draw.choice(marks)
    return "".join(found)


def text(draw):
    def piece():
        domain = draw.choice(["x.io", "a-b.mail.example", "host", "x.c", "4.17.21"])
        padding = draw.choice(["", "=", "==", "==x"])
        return draw.choice(
            [
                draw.choice(["", "", "", "ta", "_", "-"]) + f"sk-{letters(draw, '_-z')}",
                f"{draw.choice(['Bearer', 'BEARER'])} {letters(draw, '._~+/-z')}{padding}",
                f"{letters(draw, '._%+-z')}@{domain}",
                draw.choice(LOOKALIKES),
            ]
        )

    pieces = [piece() + draw.choice(GAPS) for _ in range(draw.choice([0, 1, 1, 2]))]
    return "".join(pieces * draw.choice([1, 1, 1, 9])) or draw.choice(["", "007"])


def value(draw, size):
    if size < 2:
        return draw.choice([text(draw), text(draw), None, True, 0, 1.0, [], {}])
    inner = [value(draw, size // 2) for _ in range(draw.randint(1, 2))]
    for _ in range(draw.choice([0, 0, 0, 12])):
        inner = [inner]
    keys = ["password", f"sk-{letters(draw)}"]
    return draw.choice([inner, dict(zip(keys, inner, strict=False))])


def twins(draw):
    """Secrets that stand alone: repeats, near twins, and one with more at its end."""
    a, b = "".join(draw.choices("BCDFG2468", k=34)), letters(draw)
    bodies = [f"{a}{middle}{b}" for middle in ("xy", "xy", "Xy", "yx")]
    return draw.choice(
        [
            [f"sk-{body}" for body in bodies],
            [f"Bearer {body}" for body in [*bodies, f"{bodies[0]}="]],
            [f"{bodies[0]}@{domain}" for domain in ("x.tech", "x.technology", "y.tech", "x.tech")],
            [f"sk-{a}", f"Bearer {b}{a}", f"{b}@x.io"],
        ]
    )


def event(draw, size):
    if draw.random() < 0.25:
        return {"alone": twins(draw)}
    names = draw.sample(["kind", "detail", "id"], min(size, 2))
    return {name: value(draw, draw.randint(0, size)) for name in names}


def survives(secret, got):
    private = re.sub(r"(?i)^(sk-|bearer )|@.*|=+$", "", secret)
    pieces = [private[n : n + 8] for n in range(len(private) - 7)]
    encoded = [b64encode(private[n : n + 9].encode()).decode() for n in range(3)]
    forms = [*pieces, pieces[0][::-1], pieces[0].encode().hex(), *encoded]
    return any(form.lower() in got.lower() for form in forms)


def keeps_the_rest(given, got):
    """Any placeholder will do, so this asks that the secrets go and that all else stays."""
    if isinstance(given, dict):
        return list(got) == list(given) and all(map(keeps_the_rest, given.values(), got.values()))
    if isinstance(given, list):
        same_length = isinstance(got, list) and len(got) == len(given)
        return same_length and all(map(keeps_the_rest, given, got))
    if not (isinstance(given, str) and (secrets := set(SECRET.findall(given)))):
        return identical(given, got)
    first, *between, last = SECRET.split(given)
    position = len(first)
    for context in between:
        position = got.index(context, position + 1) + len(context)
    ends_kept = got.startswith(first) and got[position + 1 :].endswith(last)
    return ends_kept and not any(survives(secret, got) for secret in secrets)


def tells_apart(secrets, results):
    """One placeholder for each secret, never empty, and never another's with an end left on."""
    found = [
        [re.sub("(?i)^bearer ", "", each) for each in pair]
        for pair in zip(secrets, results, strict=True)
    ]
    return all(
        ours
        and (a == b) == (ours == theirs)
        and (a == b or ours.endswith(a[-4:]) or theirs != b.replace(a, ours))
        for (a, ours), (b, theirs) in product(found, found)
    )


def is_redacted(given, got, expected):
    return keeps_the_rest(given, got) and tells_apart(given.get("alone", []), got.get("alone", []))


def arrivals(draw, size):
    last = size + draw.choice([0, 0, 10])
    kinds = ["request", "llm_call", "tool_call"]
    events = [
        {"seq": n, "kind": "decision" if n == last else draw.choice(kinds)}
        for n in range(1, last + 1)
    ]
    arrived = [each for each in events for _ in range(draw.choice([0, 1, 1, 2]))]
    return draw.choice([arrived, draw.shuffled(arrived)])


@cache
def real_runs():
    models = [FakeLLM(), FakeLLM('{"refused":true}', "another"), ReadingLLM(0), ReadingLLM(1)]
    return [
        outcome.run()
        for model in models
        for outcome in run_evals(Assistant(model), [*load_cases(), CASE])
    ]


def objects(result):
    return isinstance(result, Raised) or (result is not None and not result)


def same_objection(given, got, expected):
    return objects(got) == objects(expected)


CONTRACTS = [
    Contract("ch09-e2", event, accepts=is_redacted, keeps_input=True),
    Contract("ch09-e3", arrivals, accepts=lambda _, got, expected: same_items(got, expected)),
    Contract(
        "ch09-e4",
        lambda draw, _: draw.choice(real_runs()),
        accepts=same_objection,
        may_raise=["AssertionError"],
    ),
]
