"""Specimens: answers whose verdicts are known, used to test an exercise's rules.

An author writes right and wrong ones, in one file for each exercise. Constant and garbled answers
are made here, for every exercise alike.
"""

import copy
import random
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from bootcamp.errors import InputError
from graders.answers import plain
from graders.course.chapters import Chapter
from graders.rules import Exercise

CONSTANTS: tuple[Any, ...] = (None, True, False, 0, "", [], {})
_STRAYS: tuple[Any, ...] = (*CONSTANTS, "x", -1, 10**400, float("nan"), [[]], {1}, {1: 2}, (None,))
_HEADING = re.compile(r"(?:right|wrong (?P<rule>\w+)): *(?P<name>\S.*)")


@dataclass(frozen=True, slots=True)
class Specimen:
    """One answer, as the text of its cell. `breaks` is the rule that it should fail, if any."""

    name: str
    breaks: str | None
    source: str

    def answer(self, exercise: Exercise) -> Any:
        """A fresh copy of the answer, with no state left from an earlier judging."""
        variables: dict[str, Any] = {"__name__": "__main__"}
        which = f"The specimen '{self.name}' of {exercise.id}"
        try:
            exec(compile(self.source, f"<specimen: {self.name}>", "exec"), variables)
        except SyntaxError as error:
            line = (error.text or "").strip()
            raise InputError(f"{which} has a syntax error, {error.msg}, in: {line}") from error
        except Exception as error:
            raise InputError(f"{which} raised {error!r} as it was defined.") from error
        if exercise.variable not in variables:
            raise InputError(f"{which} does not define `{exercise.variable}`.")
        return variables[exercise.variable]


def specimens_file(chapter: Chapter, exercise: Exercise) -> Path:
    return chapter.specimens / f"{exercise.id.partition('-')[2]}.py"


def read_specimens(chapter: Chapter, exercise: Exercise) -> list[Specimen]:
    """Each `# %%` section of `specimens/e2.py`, with the text above the first put before it."""
    path = specimens_file(chapter, exercise)
    if not path.is_file():
        return []
    shared, *sections = re.split(r"^# %% *", path.read_text(encoding="utf-8"), flags=re.MULTILINE)
    specimens = []
    for section in sections:
        heading, _, body = section.partition("\n")
        if not (match := _HEADING.fullmatch(heading)):
            raise InputError(
                f"{path}: '# %% {heading}' should read 'right: name' or 'wrong RULE: name'."
            )
        rules = [rule.name for rule in exercise.rules]
        if match["rule"] and match["rule"] not in rules:
            raise InputError(
                f"{path}: '# %% {heading}' names no rule of {exercise.id}. "
                f"Its rules are: {', '.join(rules) or 'none'}."
            )
        specimens.append(Specimen(match["name"], match["rule"], shared + body))
    return specimens


def constant_answers(exercise: Exercise) -> Iterator[tuple[str, Any]]:
    """Answers that do no work, such as always returning 0, each with a name."""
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
    # An answer that is seldom garbled gets past the first rules, and so tests the later ones.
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
