"""Specimens: right and wrong answers, kept in one file per exercise, that prove its rules."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from bootcamp.errors import InputError
from graders.course.chapters import Chapter
from graders.rules import Exercise

_HEADING = re.compile(r"(?:right|wrong (?P<rule>\w+)): *(?P<name>\S.*)")


@dataclass(frozen=True, slots=True)
class Specimen:
    """`source` could stand in the answer's cell. `breaks` is None for a right answer."""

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
