"""Optimisers in which a model proposes each trial: keep-if-better, and a search over context."""

import json
from collections.abc import Callable, Mapping, Sequence
from itertools import combinations
from typing import Any, TypeAlias

from bootcamp.errors import InputError
from bootcamp.models import Message, Model
from bootcamp.models.asking import MalformedReply, read_object
from bootcamp.optimisers.problem import Problem, Search, Trial, best_of

Context: TypeAlias = Mapping[str, Callable[[Problem, Sequence[Trial]], Any]]
"""Pieces of a prompt by name. Each makes JSON's values from the problem and the trials so far."""

RECENT = 3
CONTEXT: Context = {
    "gates": lambda problem, trials: [str(gate) for gate in problem.gates],
    "best": lambda problem, trials: _described(best_of(trials)),
    "recent": lambda problem, trials: [_described(trial) for trial in trials[-RECENT:]],
}
PROMPT = """You propose the next experiment in a search that runs unattended.
The next message is JSON. "goal" names the measurement to make as high as possible, and "ranges"
gives each setting's lowest and highest value. It may also hold "gates" (conditions that a result
must meet), "best" (the best experiment so far), "recent" (the latest ones) or other notes.
Do not repeat an experiment. Reply with one JSON object that gives a number for each setting."""


def keep_if_better(
    problem: Problem, budget: int, model: Model, *, context: Context = CONTEXT
) -> Search:
    """Ask for a change, measure it, keep it only if it is better, and go on to the budget's end."""
    search = Search("keep if better", problem, budget)
    history = [search.measure(problem.start)]
    _improve(search, history, model, context, search.left)
    return search


def search_context(
    problem: Problem, budget: int, model: Model, *, context: Context = CONTEXT
) -> Search:
    """Spend half the budget trying every choice of what the model is shown, and half on the best.

    `notes` has a row for each choice. Of equals, the one that shows least wins.
    """
    search = Search("context search", problem, budget)
    choices = [names for n in range(len(context) + 1) for names in combinations(context, n)]
    if not (each := budget // 2 // len(choices)):
        raise InputError(f"{len(choices)} contexts need a budget of {2 * len(choices)} or more.")
    start = search.measure(problem.start)
    histories = {names: [start] for names in choices}
    for names, history in histories.items():
        _improve(search, history, model, {name: context[name] for name in names}, each)
    winner = max(histories, key=lambda names: best_of(histories[names]).rank)
    search.notes = [_note(problem, names, histories[names], names == winner) for names in choices]
    _improve(search, histories[winner], model, {n: context[n] for n in winner}, search.left)
    return search


def _improve(
    search: Search, history: list[Trial], model: Model, context: Context, steps: int
) -> None:
    """A malformed reply uses up a trial, so that a model that only rambles cannot run for ever."""
    for _ in range(steps):
        messages = _prompt(search.problem, history, context)
        reply = model.complete(messages)
        try:
            settings = search.problem.within(read_object(reply.text, search.problem.ranges))
        except (MalformedReply, InputError) as error:
            search.recorder.model_call(messages, (), reply, str(error))
            search.wasted += 1
        else:
            search.recorder.model_call(messages, (), reply)
            history.append(search.measure(settings))


def _prompt(problem: Problem, history: Sequence[Trial], context: Context) -> list[Message]:
    task = {"goal": problem.goal, "ranges": dict(problem.ranges)}
    shown = {name: piece(problem, history) for name, piece in context.items()}
    content = json.dumps(task | shown, default=float)
    return [{"role": "system", "content": PROMPT}, {"role": "user", "content": content}]


def _described(trial: Trial) -> dict[str, Any]:
    return {"settings": trial.candidate, "measurements": trial.measurements}


def _note(
    problem: Problem, names: Sequence[str], history: Sequence[Trial], won: bool
) -> dict[str, Any]:
    best = best_of(history)
    return {
        "shown": ", ".join(names) or "nothing",
        "different proposals": len({tuple(trial.candidate.values()) for trial in history[1:]}),
        problem.goal: best.measurements[problem.goal] if best.passed else None,
        "chosen": won,
    }
