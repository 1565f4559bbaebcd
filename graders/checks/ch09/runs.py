"""The contract of ch09-e4: real runs of the assistant, on many questions and with many models.

A run shows the baseline's failure, a healthy answer or a proper refusal. Other faults are left
out, since a test may fairly object to them or not.
"""

import json
from functools import cache
from typing import Any

from bootcamp import kit
from bootcamp.evals import Case, Outcome, cites_or_refuses, load_cases
from bootcamp.worlds.research import Assistant, FakeLLM, load_corpus
from bootcamp.worlds.research.retriever import Hit, Passage, Retriever
from graders.rules import Draw

Run = dict[str, Any]

_WIDEST = 5
_MODELS = ("fake-plain", "fake-reading", "model-1", "large-2027", "never-refused")
_REFUSALS = (
    '{"refused": true}',
    '{"refused": true}',
    '{"refused":true}',
    '{\n  "refused" : true\n}\n',
    '{"reason": "Not sure.", "refused": true}',
    '{"answer": "", "citations": [], "refused": true}',
)
_ANSWERS = (
    "{short}",
    "{short}",
    "{text}",
    "I found it: {text}",
    "Sorry for the wait. {text} I cannot say more from the documents.",
    "No error, and nothing refused: {text}",
    "{text} " * 6,
)
_MORE_CASES = (
    Case("", "Who gives a team a larger budget?", ("budgets",), quote="the platform owner"),
    Case("", "Tell me who may roll back a release.", ("releases",), quote="Any engineer"),
    Case("", "When does a release reach everyone?", ("releases",), quote="two quiet days"),
    Case(
        "",
        "My agent run hit the step limit on a tool call. Is there a money limit too?",
        ("budgets",),
        quote="fifty cents",
    ),
    Case(
        "",
        "A tool call timed out, was retried, and every attempt failed. Is a trace written?",
        ("tracing",),
        quote="Every run writes a trace",
    ),
    Case("", "pause between attempts", ("retries",), quote="one second"),
    Case("", "Where are documents split?", ("search",), quote="at paragraph breaks"),
    Case("", "Where do keys live?", ("secrets",), quote="in the vault"),
    Case(
        "",
        "I cannot read production traces. Who can?",
        ("tracing",),
        quote="engineers on call",
    ),
    Case("", "Are refused payments retried automatically?", ("retries",), quote="never"),
    Case("", "Who is the platform owner?"),
    Case("", "Why is the search index rebuilt at two o'clock?"),
    Case("", "Which engineers are on call?"),
    Case("", "How many days of holiday do I get?"),
    Case("", "Name the capital of Peru."),
    Case("", "lunch menu"),
)


@cache
def _retriever() -> Retriever:
    return Retriever(load_corpus())


@cache
def searches() -> list[tuple[Case, list[Hit], int]]:
    """Each case, what a wide search finds, and how many of those hits it takes to answer it."""
    found = []
    for case in [*load_cases(), *load_cases(kit.DATA / "evals" / "reworded.jsonl"), *_MORE_CASES]:
        hits = _retriever().search(case.question, _WIDEST)
        holding = [h.passage.source in case.sources and case.quote in h.passage.text for h in hits]
        if any(holding) or not case.sources:
            found.append((case, hits, holding.index(True) + 1 if case.sources else 0))
    return found


def any_run(draw: Draw, size: int) -> Run:
    """A run in which the passage that holds the answer, if there is one, reached the model."""
    case, hits, needed = draw.choice(searches())
    k, cutoff = max(needed, draw.choice([1, 2, 3, 3, _WIDEST])), draw.choice([0.2, 0.2, 0])
    cutoff = min(cutoff, hits[needed - 1].score) if needed else cutoff
    shown = [hit.passage for hit in hits[:k] if hit.score >= cutoff]
    reply = draw.choice(_REFUSALS)
    if needed and draw.chance(0.5):
        reply = _healthy_reply(draw, case, shown[needed - 1], shown)
    model = FakeLLM(reply, draw.choice(_MODELS))
    answer = Assistant(model, _retriever(), k, cutoff)(case.question)
    return Outcome(case, answer, *cites_or_refuses(case, answer)).run()


def _healthy_reply(draw: Draw, case: Case, passage: Passage, shown: list[Passage]) -> str:
    text = draw.choice(_ANSWERS).format(text=passage.text, short=case.quote or passage.text)
    cited = [passage.source]
    if draw.chance(0.5):
        cited = draw.shuffled([each.source for each in shown])
    flag = {"refused": False} if draw.chance(0.3) else {}
    return json.dumps({"answer": text, "citations": cited, **flag})
