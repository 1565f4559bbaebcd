"""What chapter 9's exercises allow, for `bootcamp audit`."""

import re
import string
from functools import cache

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


def text(draw):
    def run(marks):
        letters = draw.choices(
            string.ascii_uppercase + "123456789", k=draw.choice([19, 20, 21, 40])
        )
        letters[draw.randrange(len(letters))] = draw.choice(marks)
        return "".join(letters)

    def piece():
        domain = draw.choice(["x.io", "a-b.mail.example", "host", "x.c", "4.17.21"])
        return draw.choice(
            [
                draw.choice(["", "", "ta", "_"]) + f"sk-{run('_-z')}",
                f"{draw.choice(['Bearer', 'BEARER'])} {run('._~+/-z')}{'=' * draw.randint(0, 2)}",
                f"{run('._%+-z')}@{domain}",
                "plain words",
            ]
        )

    return "".join(
        piece() + draw.choice([" ", ". ", "\r\n", "é ", '", ']) for _ in range(draw.randint(0, 2))
    )


def value(draw, size):
    if size < 2:
        return draw.choice([text(draw), text(draw), None, True, 0, 1.0, [], {}])
    inner = [value(draw, size // 2) for _ in range(draw.randint(1, 2))]
    return draw.choice([inner, dict(zip("za", inner, strict=False))])


def event(draw, size):
    return {
        name: value(draw, draw.randint(0, size))
        for name in draw.sample(["kind", "detail", "id"], min(size, 2))
    }


def is_redacted(given, got, expected=None):
    """Any placeholder will do, so this asks only that the secrets go and the rest stays."""
    if isinstance(given, dict):
        return list(got) == list(given) and all(map(is_redacted, given.values(), got.values()))
    if isinstance(given, list):
        return (
            isinstance(got, list) and len(got) == len(given) and all(map(is_redacted, given, got))
        )
    if not isinstance(given, str):
        return identical(given, got)
    private = [re.sub(r"(?i)^(sk-|bearer )|@.*|=+$", "", found) for found in SECRET.findall(given)]
    leaked = any(part[n : n + 8] in got for part in private for n in range(len(part) - 7))
    return not leaked and bool(
        re.fullmatch(".+".join(map(re.escape, SECRET.split(given))), got, re.DOTALL)
    )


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
    models = [FakeLLM(), FakeLLM(name="another"), ReadingLLM(0), ReadingLLM(1)]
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
