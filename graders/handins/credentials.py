"""Stopping a real credential from leaving in a hand-in."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from itertools import count
from typing import Any

from bootcamp.exams.packing import unpacked_texts
from bootcamp.redaction import Sighting, find_secrets
from bootcamp.worlds.research.request_log import FAKE_SECRETS
from graders.course.chapters import Chapter
from graders.course.notebooks import Notebook, raw_cells, read_notebook

SHORTEST_DRAWN_RUN = 6

# How a verdict or a scorecard starts. Their example inputs hold made-up secrets on purpose.
_VERDICT = re.compile(r"ch\d+-e\d+: ")
_LONG_WORD = re.compile(r"[\w.~+/=@-]{20,}")
_TELLING_PIECE = re.compile(r"[A-Za-z0-9]{16}")  # too long for a real key to share by chance
_PADDING = "0" * 12  # rules also count keys out, and no real key has such a run
_PICTURES = ("image/png", "image/jpeg", "image/gif", "application/pdf")
_PLACEHOLDER = re.compile(r"[\[<][A-Za-z_ -]{1,20}[:=] ?[0-9a-f]{4,64}[\]>]")
_LONGEST_PLACEHOLDER = 90


def exposed(chapter: Chapter, notebook: Notebook) -> list[str]:
    """Where credentials are, in words that never include one. Made-up ones do not count."""
    starter = ""
    if chapter.starter.is_file():
        cells = read_notebook(chapter.starter, chapter.settings.limits).cells
        starter = "\n".join(cell.source for cell in cells)
    outputs = (o for raw in raw_cells(notebook.document) for o in _outputs(raw) if _is_verdict(o))
    made_up = "\n".join([starter, *_texts(list(outputs))])
    examples = cache(lambda: _Examples(chapter))  # few notebooks need the rules loaded
    found = (
        f"{place} ({kind.replace('_', ' ')})"
        for place, part in _parts(notebook)
        for text in _texts(part)
        for kind, secret in _credentials(text)
        if secret not in made_up and secret not in examples()
    )
    return list(dict.fromkeys(found))


class _Examples:
    """The made-up values that `check()` can show: what the rules draw under the public seed."""

    def __init__(self, chapter: Chapter) -> None:
        from graders.rules.answer import Answer
        from graders.rules.exercise import PUBLIC_SEED
        from graders.rules.local import LocalSource

        self._inputs: list[str] = []
        self._runs: set[str] = set()
        self._numbers = defaultdict[str, int](count(0, 0x9E3779).__next__)
        for exercise in chapter.exercises():
            for rule in exercise.rules if exercise.parameters else ():
                draw = exercise.draw(f"{PUBLIC_SEED}/{exercise.id}/{rule.name}")
                self._watch(draw)
                with suppress(Exception):  # the rule may break, as this is no right answer
                    rule.test(Answer(exercise, LocalSource(self._stand_in)), draw)
        self._sent = "\n".join(self._inputs).lower()

    def __contains__(self, secret: str) -> bool:
        """Also true of an example that was cut short, or whose start or letter case has changed."""
        pieces = [secret, *_TELLING_PIECE.findall(secret)]
        is_drawn = _PADDING in secret or any(run in secret for run in self._runs)
        return is_drawn or any(piece.lower() in self._sent for piece in pieces)

    def _stand_in(self, *given: object) -> object:
        """A fake answer that records its inputs and masks long words.

        The masking gets it further through a rule, so that it sees more inputs.
        """
        self._inputs.append(json.dumps(given, default=repr, ensure_ascii=False))
        return self._masked(given[0])

    def _masked(self, value: object) -> object:
        match value:
            case str():
                return _LONG_WORD.sub(lambda word: f"[{self._numbers[word[0]] % 16**6:06x}]", value)
            case list():
                return list(map(self._masked, value))
            case dict():
                return {key: self._masked(item) for key, item in value.items()}
        return value

    def _watch(self, draw: Any) -> None:
        """Record the random letters that a rule draws, as a failing rule does not send them all."""
        choices = draw.choices

        def noted(*arguments: Any, **options: Any) -> Any:
            drawn = choices(*arguments, **options)
            if len(drawn) >= SHORTEST_DRAWN_RUN and all(isinstance(one, str) for one in drawn):
                self._runs.add("".join(drawn))
            return drawn

        draw.choices = noted


def _credentials(text: str) -> Iterator[tuple[str, str]]:
    """Each credential's kind and value. An email address is no reason to stop."""
    # Beside the kit's request log stands the student's redacted copy, in any style they like.
    shows_the_log = any(fake in text for fake in FAKE_SECRETS)
    for found in find_secrets(text, emails=False):
        value = text[found.start : found.end]
        if any(value in fake for fake in FAKE_SECRETS):  # a table may have cut one short
            continue
        if _PLACEHOLDER.search(value) and not any(_credentials(_PLACEHOLDER.sub("", value))):
            continue  # a labelled field whose secret has been replaced
        may_be_placeholder = shows_the_log or _is_in_placeholder(text, found)
        if not may_be_placeholder or _has_a_keys_shape(value):
            yield found.kind, value


def _is_in_placeholder(text: str, found: Sighting) -> bool:
    near = _PLACEHOLDER.finditer(text, max(0, found.end - _LONGEST_PLACEHOLDER), found.end + 1)
    return any(match.start() <= found.start and found.end <= match.end() for match in near)


def _has_a_keys_shape(value: str) -> bool:
    """Whether it is a credential even with no label in front of it."""
    return any(found.start == 0 for found in find_secrets(value, emails=False))


def _parts(notebook: Notebook) -> Iterator[tuple[str, Any]]:
    for cell, raw in zip(notebook.cells, raw_cells(notebook.document), strict=True):
        yield f"cell {cell.number}", [cell.source, raw.get("metadata"), raw.get("attachments")]
        for runs in unpacked_texts(cell.source):
            yield f"the runs that cell {cell.number} carries", runs
        for output in _outputs(raw):
            if not _is_verdict(output):
                yield f"the output of cell {cell.number}", output
    yield "the notebook's metadata or saved widgets", notebook.document.get("metadata")


def _outputs(cell: dict[str, Any]) -> list[Any]:
    outputs = cell.get("outputs")
    return outputs if isinstance(outputs, list) else [outputs]


def _is_verdict(output: Any) -> bool:
    match output:
        case {"output_type": "display_data", "data": {"text/plain": shown, "text/html": _}}:
            return any(map(_VERDICT.match, _texts(shown)))
    return False


def _texts(value: Any) -> Iterator[str]:
    """Every string in some JSON. Jupyter saves a text as a list of lines, so those are joined."""
    waiting = [value]
    while waiting:
        match item := waiting.pop():
            case str():
                yield item
            case list() if all(isinstance(line, str) for line in item):
                yield "".join(line if line.endswith("\n") else f"{line}\n" for line in item)
            case list():
                waiting += item
            case dict():
                waiting += [part for key, part in item.items() if key not in _PICTURES]
