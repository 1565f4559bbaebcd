"""Documents, cut into passages."""

import re
from dataclasses import dataclass
from pathlib import Path

from bootcamp import kit
from bootcamp.errors import InputError
from bootcamp.tables import read_text

CORPUS = kit.DATA / "corpus"


@dataclass(frozen=True, slots=True)
class Passage:
    """One paragraph, on one line. `source` is its document's name, which is what gets cited."""

    source: str
    text: str

    def __str__(self) -> str:
        return f"[{self.source}] {self.text}"


def load_corpus(folder: str | Path = CORPUS) -> list[Passage]:
    """The paragraphs of a folder's Markdown files, without headings. By default, the kit's six."""
    passages = [
        Passage(path.stem, " ".join(paragraph.split()))
        for path in sorted(Path(folder).glob("*.md"))
        for paragraph in _paragraphs(path)
    ]
    if not passages:
        raise InputError(f"{folder} holds no .md file with text in it.")
    return passages


def _paragraphs(path: Path) -> list[str]:
    body = re.sub(r"(?m)^#+ .*", "", read_text(path))
    return [paragraph for paragraph in re.split(r"\n\s*\n", body) if paragraph.strip()]
