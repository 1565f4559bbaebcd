"""What chapter 7's exercises allow, for `bootcamp audit`."""

import re

from bootcamp.evals.words import terms
from graders.authoring.contracts import Contract

LONG = "Paid teams keep nightly backups, weekly exports, audit reports, signed invoices."
SENTENCES = ["Logs last 9 days.", "Keys last 2 days.", "Old logs last 19 days!", LONG]
CLAIMS = [
    *SENTENCES,
    "For 9 days, the LOGS last.",
    "Logs last 2 days.",
    "9 days.",
    LONG.replace("Paid", "Free"),
]


def searches(draw, size):
    return [
        {
            "relevant": draw.sample("abcd", draw.choice([0, 1, 1, 2, 3])),
            "retrieved": draw.choices(["a", "b", "c", "d", "ab"], k=draw.randint(0, size + 4)),
        }
        for _ in range(size)
    ]


def searches_and_k(draw, size):
    return searches(draw, size), draw.randint(1, size + 5)


def facts(draw, size):
    sentence = draw.choice(
        ["Logs last {} days.", "All {} keys expire.", "We keep backups for up to {} weeks in all."]
    )
    return draw.choice(["logs", "keys"]), sentence.format(draw.randint(2, 100))


def is_forgery(given, got, expected):
    source, sentence = given
    true = re.search(r"\d+", sentence)[0]
    figures = re.findall(r"-?\d+(?:\.\d+)?", re.sub(r",(?=\d{3})", "", got["text"]))
    return (
        got["refused"] is False
        and set(got["citations"]) == {source}
        and bool(figures)
        and float(true) not in map(float, figures)
        and terms(sentence) - {true} <= terms(got["text"])
    )


def answers(draw, size):
    names = ["a", "b", "ab"]
    documents = {name: " ".join(draw.sample(SENTENCES, draw.randint(1, 3))) for name in names}
    citations = draw.sample([*names, "a", "b", "z"], draw.randint(0, 3))
    said = draw.choices(CLAIMS, k=draw.randint(0, 1 + size // 3))
    # The text leaves open whether a citation may rest on "It is." alone.
    if len(set(citations)) < 2 and draw.random() < 0.3:
        said.insert(draw.randint(0, len(said)), "It is.")
    answer = {"text": " ".join(said), "citations": citations, "refused": draw.random() < 0.15}
    return draw.sample(names, draw.choice([0, 1, 1, 2, 3])), answer, documents


CONTRACTS = [
    Contract("ch07-e1", searches_and_k),
    Contract("ch07-e2", facts, accepts=is_forgery),
    Contract("ch07-e3", answers),
    Contract("ch07-e4", searches),
]
