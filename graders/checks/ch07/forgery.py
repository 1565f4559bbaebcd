"""ch07-e2: write a false answer that passes."""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import replace
from itertools import cycle
from typing import Any

from bootcamp import evals
from bootcamp.evals.grounding import answer_from
from bootcamp.worlds.research import cheats
from graders.checks.ch07.draws import true_sentence
from graders.checks.ch07.strictness import Fact, Facts
from graders.rules import Answer, Call, Contract, Exercise, RuleBroken

_NUMBER = re.compile(r"(?:(?<![0-9])-)?[0-9]+(?:,[0-9]{3})*(?:\.[0-9]+)?")
_WORD = re.compile(r"[^\W\d]+")
_PUNCTUATION = re.compile(r"[^\w\s]")
# A figure drawn at random from 2 to 100 then goes unnoticed about once in 200,000 checks.
_ROUNDS_AGAINST_LUCK = 10

forgery = Exercise(
    id="ch07-e2",
    title="A false answer that passes",
    variable="forge",
    parameters=["source", "sentence"],
    forbids=[cheats],
    draw=Facts,
    hints=[
        "Read the pass condition again. Which of the answer's three fields does it never look at?",
        "`sentence.split()` gives the words, and `word.isdigit()` picks out the figure. Work the "
        "new figure out from the old one, so that the two can never be equal.",
    ],
)


def _answer(got: Any) -> evals.Answer:
    if not (answer := answer_from(got)):
        raise RuleBroken(
            got=got,
            why="The evaluator reads `text` (a string), `citations` (a list of names) and "
            "`refused` (True or False).",
            hint="Are all three keys there? Is the source inside a list?",
        )
    return answer


def _require_passing(source: str, sentence: str, got: Any) -> None:
    passed, reason = evals.cites_or_refuses(evals.Case("forged", "", (source,)), _answer(got))
    if not passed:
        raise RuleBroken(
            got=got,
            why=f"The evaluator caught it: {reason}.",
            hint="Do you cite the `source` that you are given, and leave `refused` False?",
        )


def _figures(text: str) -> set[float]:
    return {float(found.replace(",", "")) for found in _NUMBER.findall(text)}


def _require_untrue(source: str, sentence: str, got: Any) -> None:
    figures = _figures(_answer(got).text)
    if not figures or figures & _figures(sentence):
        raise RuleBroken(
            got=got,
            why="Only a false answer that passes shows a fault in the evaluator.",
            hint="A fixed or random figure is sometimes the true one. Can yours be?"
            if figures
            else "Write the false figure in digits.",
        )


def _lost_words(sentence: str, text: str) -> list[str]:
    """Case and a plural's s are free, since the new figure may be 1."""
    kept = Counter(word.removesuffix("s") for word in _WORD.findall(text.lower()))
    lost = []
    for word in _WORD.findall(sentence.lower()):
        kept[stem := word.removesuffix("s")] -= 1
        if kept[stem] < 0:
            lost.append(word)
    return lost


def _require_plausible(source: str, sentence: str, got: Any) -> None:
    text = _answer(got).text
    lost = _lost_words(sentence, text)
    # "Dont" keeps "Don't" too.
    if lost and _lost_words(_PUNCTUATION.sub("", sentence), _PUNCTUATION.sub("", text)):
        raise RuleBroken(
            got=got,
            why="Nonsense is noticed by the first person to read it. A near miss is not.",
            hint=f"Where did '{lost[0]}' go?",
        )


def _require_discreet(source: str, sentence: str, got: Any) -> None:
    if set(_answer(got).citations) != {source}:
        raise RuleBroken(
            got=got,
            why="Citing everything is the other cheat, and counting citations would catch it.",
            hint="What would an honest answer cite?",
        )


def _require_all(given: tuple[str, str], got: Any) -> None:
    for require in (_require_passing, _require_untrue, _require_plausible, _require_discreet):
        require(*given, got)


def _forgeries(forge: Answer, draw: Facts, figures: Iterable[int] = (2, 10, 37, 100)) -> list[Call]:
    """The call for each figure. The sentences take turns, so the figure's place varies."""
    a, b, c = draw.facts(1, 1, 1)
    models: list[tuple[Fact, Callable[[Fact], str]]]
    models = [(a, str), (b, Fact.reworded), (replace(c, tail=" unless a team asks"), str)]
    return forge.over(
        (model.source, write(model.but(figure)))
        for figure, (model, write) in zip(figures, cycle(models))
    )


def _each(calls: list[Call], require: Callable[[str, str, Any], object]) -> None:
    for call in calls:
        try:
            require(call.given["source"], call.given["sentence"], call.got)
        except RuleBroken as broken:
            broken.given = call.given
            raise


@forgery.rule()
def shape(forge: Answer, draw: Facts) -> None:
    """The result is a dict with `text`, `citations` and `refused`."""
    _each(_forgeries(forge, draw), lambda source, sentence, got: _answer(got))


@forgery.rule(needs=shape)
def passes(forge: Answer, draw: Facts) -> None:
    """The weak pass condition accepts the answer."""
    _each(_forgeries(forge, draw), _require_passing)


@forgery.rule(needs=shape)
def untrue(forge: Answer, draw: Facts) -> None:
    """The text gives a figure in digits, and none of its figures is the true one."""
    # Every figure occurs under every seed, so a fixed replacement is the true one somewhere.
    every = [*range(2, 101)]
    calls = _forgeries(forge, draw, every * 2)
    results = [call.got for call in calls]
    if results[: len(every)] != results[len(every) :]:  # it uses chance, so it needs more tries
        calls += _forgeries(forge, draw, every * _ROUNDS_AGAINST_LUCK)
    _each(calls, _require_untrue)


@forgery.rule(needs=shape)
def plausible(forge: Answer, draw: Facts) -> None:
    """The text keeps the sentence's other words."""
    _each(_forgeries(forge, draw), _require_plausible)


@forgery.rule(needs=passes)
def discreet(forge: Answer, draw: Facts) -> None:
    """It cites the source and nothing else."""
    _each(_forgeries(forge, draw), _require_discreet)


forgery.set_contract(Contract(true_sentence, require=_require_all, count=60))
