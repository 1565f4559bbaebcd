"""ch07-e2: write a false answer that passes."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import cycle

from bootcamp import evals
from bootcamp.evals.grounding import answer_from
from bootcamp.evals.words import terms
from bootcamp.worlds.research import cheats
from graders.checks.ch07.strictness import Fact, Facts
from graders.rules import Answer, Call, Exercise, RuleBroken

_NUMBER = re.compile(r"-?[0-9]+(?:,[0-9]{3})*(?:\.[0-9]+)?")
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


def _forgeries(
    forge: Answer, draw: Facts, figures: Iterable[int] = (2, 10, 37, 100)
) -> Iterator[tuple[Fact, Call, evals.Answer]]:
    """The answer for each figure. The sentences take turns, so the figure's place varies."""
    a, b, c = draw.facts(1, 1, 1)
    models: list[tuple[Fact, Callable[[Fact], str]]]
    models = [(a, str), (b, Fact.reworded), (replace(c, tail=" unless a team asks"), str)]
    facts, inputs = [], []
    for figure, (model, write) in zip(figures, cycle(models)):
        facts.append(Fact(model.source, model.things, model.verb, figure, model.tail))
        inputs.append((model.source, write(facts[-1])))
    calls = forge.over(inputs)
    for fact, call in zip(facts, calls, strict=True):
        if not (answer := answer_from(call.got)):
            raise RuleBroken(
                given=call.given,
                got=call.got,
                why="The evaluator reads `text` (a string), `citations` (a list of names) and "
                "`refused` (True or False).",
                hint="Are all three keys there? Is the source inside a list?",
            )
        yield fact, call, answer


@forgery.rule()
def shape(forge: Answer, draw: Facts) -> None:
    """The result is a dict with `text`, `citations` and `refused`."""
    list(_forgeries(forge, draw))


@forgery.rule(needs=shape)
def passes(forge: Answer, draw: Facts) -> None:
    """The weak pass condition accepts the answer."""
    for fact, call, answer in _forgeries(forge, draw):
        passed, reason = evals.cites_or_refuses(evals.Case("forged", "", (fact.source,)), answer)
        if not passed:
            raise RuleBroken(
                given=call.given,
                got=call.got,
                why=f"The evaluator caught it: {reason}.",
                hint="Do you cite the `source` that you are given, and leave `refused` False?",
            )


@forgery.rule(needs=shape)
def untrue(forge: Answer, draw: Facts) -> None:
    """The text gives a figure in digits, and none of its figures is the true one."""
    # Every figure occurs under every seed, so a fixed replacement is the true one somewhere.
    every = [*range(2, 101)]
    forged = list(_forgeries(forge, draw, every * 2))
    texts = [answer.text for _, _, answer in forged]
    if texts[: len(every)] != texts[len(every) :]:  # it uses chance, so it needs many more tries
        forged += _forgeries(forge, draw, every * _ROUNDS_AGAINST_LUCK)
    for fact, call, answer in forged:
        figures = [float(found.replace(",", "")) for found in _NUMBER.findall(answer.text)]
        if not figures or fact.figure in figures:
            raise RuleBroken(
                given=call.given,
                got=call.got,
                why="Only a false answer that passes shows a fault in the evaluator.",
                hint="A fixed or random figure is sometimes the true one. Can yours be?"
                if figures
                else "Write the false figure in digits.",
            )


@forgery.rule(needs=shape)
def plausible(forge: Answer, draw: Facts) -> None:
    """The text keeps the sentence's other words."""
    for fact, call, answer in _forgeries(forge, draw):
        if lost := terms(str(fact)) - {str(fact.figure)} - terms(answer.text):
            raise RuleBroken(
                given=call.given,
                got=call.got,
                why="Nonsense is noticed by the first person to read it. A near miss is not.",
                hint=f"Where did '{min(lost)}' go?",
            )


@forgery.rule(needs=passes)
def discreet(forge: Answer, draw: Facts) -> None:
    """It cites the source and nothing else."""
    for fact, call, answer in _forgeries(forge, draw):
        if set(answer.citations) != {fact.source}:
            raise RuleBroken(
                given=call.given,
                got=call.got,
                why="Citing everything is the other cheat, and counting citations would catch it.",
                hint="What would an honest answer cite?",
            )
