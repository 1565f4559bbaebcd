"""Reading cases from a JSON Lines file."""

import json
from collections import Counter
from pathlib import Path

from bootcamp import kit
from bootcamp.errors import InputError
from bootcamp.evals.evals import Case

GOLDEN = kit.DATA / "evals" / "golden.jsonl"
_EXAMPLE = '{"id": "hours", "question": "When do you open?", "sources": ["shop"]}'


def load_cases(path: str | Path = GOLDEN) -> list[Case]:
    """One case from each line that is not blank. Without a path, the kit's golden set."""
    try:
        lines = Path(path).read_text(encoding="utf-8-sig").split("\n")
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None
    cases = [_case(line, f"{path}, line {n}") for n, line in enumerate(lines, 1) if line.strip()]
    if not cases:
        raise InputError(f"{path} holds no cases. Each line should look like {_EXAMPLE}.")
    if repeated := [name for name, count in Counter(c.id for c in cases).items() if count > 1]:
        raise InputError(f"{path} uses the id {repeated[0]!r} more than once.")
    return cases


def _case(line: str, place: str) -> Case:
    try:
        record = json.loads(line)
    except ValueError as error:
        raise InputError(f"{place} is not JSON: {error}.") from None
    match record:
        case {"id": str(name), "question": str(question), "sources": list(sources)} if all(
            isinstance(source, str) for source in sources
        ):
            return Case(name, question, tuple(sources))
    raise InputError(f"{place} should look like {_EXAMPLE}.")
