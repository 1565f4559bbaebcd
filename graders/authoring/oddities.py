"""Answers that no one should be paid for, and that no rule should crash on."""

import copy
import random
from collections.abc import Iterator
from typing import Any

from graders.answers import plain
from graders.rules import Exercise

CONSTANTS: tuple[Any, ...] = (None, True, False, 0, "", [], {})
_STRAYS: tuple[Any, ...] = (*CONSTANTS, "x", -1, 10**400, float("nan"), [[]], {1}, {1: 2}, (None,))


def constant_answers(exercise: Exercise) -> Iterator[tuple[str, Any]]:
    """Do-nothing answers, by name."""
    for value in CONSTANTS:
        yield repr(value), value
        if exercise.parameters:
            yield f"always {value!r}", lambda *_, value=value: value
    if exercise.parameters:
        yield "the input itself", lambda *arguments: arguments[0]


def garbled(exercise: Exercise, solution: Any, rng: random.Random) -> Any:
    """The solution, with one part of what it gives replaced by something of another shape."""
    if not exercise.parameters:
        return _garble(plain.loads(plain.dumps(solution)), rng)
    # Rare slips get past the first rules, and so reach the later ones.
    rate = rng.choice([1, 0.1, 0.02])

    def answer(*arguments: Any) -> Any:
        result = plain.loads(plain.dumps(solution(*arguments)))
        return _garble(result, rng) if rng.random() < rate else result

    return answer


def _garble(value: Any, rng: random.Random) -> Any:
    if not (isinstance(value, dict | list) and value and rng.random() < 0.75):
        return copy.deepcopy(rng.choice(_STRAYS))
    place = rng.choice(list(value)) if isinstance(value, dict) else rng.randrange(len(value))
    if rng.random() < 0.2:
        del value[place]
    else:
        value[place] = _garble(value[place], rng)
    return value
