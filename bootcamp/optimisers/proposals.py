"""Optimisers in which a model proposes each trial, and a fake that stands in for that model."""

import json
import random
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import combinations
from typing import Any, TypeAlias

from bootcamp.errors import InputError
from bootcamp.models import Message, Model, Reply, ToolSpec, english, simulated_reply, texts_of
from bootcamp.models.asking import MalformedReply, object_schema, read_object
from bootcamp.models.instructions import Reader, Reading, Topic
from bootcamp.models.interface import complete_json
from bootcamp.optimisers.gates import Gate
from bootcamp.optimisers.searches import Problem, Search, Trial, best_of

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
    """Find which pieces of `context` help the model most, and then search with those.

    Half of the budget is shared among all subsets of the pieces, and the rest goes to the best
    subset. On a tie, the smallest wins. The result's `notes` has a row for each subset.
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
    """Ask for this many trials. An unusable reply counts as one, so that the search always ends."""
    schema = object_schema(**{name: {"type": "number"} for name in search.problem.ranges})
    for _ in range(steps):
        messages = _prompt(search.problem, history, context)
        reply = complete_json(model, messages, schema)
        try:
            if reply.cut_short:
                raise MalformedReply("the reply was cut short")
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


_GATE = re.compile(r"(\w+) must be (?:at least ([-+.\de]+))?(?: and )?(?:below ([-+.\de]+))?")
# The usual size of a change, as a share of a setting's range.
NUDGE = 0.06
_STEPS = "step|change|move|jump|nudge"
READER = Reader(
    [
        Topic(
            "small",
            "Take small steps.",
            f"take|make|use|try|prefer? small|smaller|tiny {_STEPS}, more? careful|cautious, "
            "stay close|near best",
        ),
        Topic(
            "large",
            "Take large steps.",
            f"take|make|use|try|prefer? big|bigger|large|larger|bold {_STEPS}, bold|bolder, "
            "explore more? widely?",
        ),
        Topic(
            "guess", "Guess at random.", "guess|choose|pick random|randomly, ignore best|history"
        ),
        Topic(
            "only",
            "Change only the window.",
            "change|vary|adjust|tune only _, only change|vary|adjust|tune _",
            reversible=False,
        ),
        Topic(
            "change",
            "Never change the window.",
            "change|vary|adjust|touch|tune _",
            denies="keep|hold|leave _ fixed|unchanged|alone|same",
        ),
    ],
    given=PROMPT,
)


def gates_in(sentences: Iterable[str]) -> list[Gate]:
    """The limits that sentences such as "drawdown must be below 50" state."""
    return [
        Gate(metric, float(low) if low else None, float(high) if high else None)
        for metric, low, high in _GATE.findall("\n".join(sentences))
        if low or high
    ]


def preferred(rows: Sequence[Mapping[str, Any]], goal: str, gates: Sequence[Gate]) -> int:
    """The position of the highest `goal`, among the rows that come closest to meeting the gates."""

    def merit(position: int) -> tuple[float, Any]:
        known = [gate for gate in gates if gate.metric in rows[position]]
        return -sum(gate.shortfall(rows[position]) for gate in known), rows[position][goal]

    return max(range(len(rows)), key=merit)


class FakeProposer:
    """Nudges the best experiment that it is shown, and guesses when it is shown none.

    Like a model at temperature 0, it gives the same reply to the same prompt. It reads any other
    piece of context as instructions.
    """

    reader = READER

    def __init__(self, seed: int = 0) -> None:
        self.seed = seed

    def complete(self, messages: Sequence[Message], tools: Sequence[ToolSpec] = ()) -> Reply:
        text = messages[-1]["content"]
        task, rng = json.loads(text), random.Random(f"{self.seed} {text}")
        ranges = task["ranges"]
        known = {english.stem(name.lower()) for name in ranges}
        told = READER.read_if(_prose(messages, task), lambda said: known.issuperset(said.values))
        size = told.last("small", "large")
        nudge = NUDGE * ((3 if size.wanted == (size.topic == "large") else 1 / 3) if size else 1)
        seen = [*([task["best"]] if "best" in task else []), *task.get("recent", [])]
        if seen:
            rows = [trial["measurements"] for trial in seen]
            base = seen[preferred(rows, task["goal"], gates_in(task.get("gates", [])))]["settings"]
        if seen and not told.wants("guess"):
            moves = {
                name: rng.gauss(0, nudge * (high - low)) for name, (low, high) in ranges.items()
            }
            settings = {name: base[name] + moves[name] for name in ranges}
        else:
            settings = {name: rng.uniform(low, high) for name, (low, high) in ranges.items()}
        proposal = {name: float(f"{value:.3g}") for name, value in settings.items()}
        if seen:
            proposal |= {name: base[name] for name in ranges if _is_held(name, told)}
        return simulated_reply(
            "fake-proposer-1", messages, json.dumps(proposal), unread=told.unread
        )


def _is_held(setting: str, told: Reading) -> bool:
    """Whether the last instruction about this setting says to keep the best experiment's value."""
    held = False
    for said in told.instructions:
        named = said.values == (english.stem(setting.lower()),)
        if said.topic == "only":
            held = not named
        elif named:
            held = not said.wanted
    return held


def _prose(messages: Sequence[Message], task: Mapping[str, Any]) -> str:
    """The system prompt, and each piece of context that the fake does not take as data."""
    pieces = [value for name, value in task.items() if name not in {"goal", "ranges", *CONTEXT}]
    items = [item for piece in pieces for item in (piece if isinstance(piece, list) else [piece])]
    items += [gate for gate in task.get("gates", []) if not gates_in([gate])]
    return "\n\n".join(map(str, [*texts_of(messages, "system"), *items]))
