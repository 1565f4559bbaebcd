"""Documents cut into passages, and a search for passages by the words of a question."""

import math
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from bootcamp import kit
from bootcamp.errors import InputError
from bootcamp.evals.words import terms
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


@dataclass(frozen=True, slots=True)
class Hit:
    """A passage, and how much of the question it covers, from 0 to 1."""

    passage: Passage
    score: float


class Retriever:
    """Keyword search in which a rare word counts for more than a common one."""

    def __init__(self, passages: Iterable[Passage]) -> None:
        self.passages = tuple(passages)
        self._terms = [terms(passage.text) for passage in self.passages]
        self._passages_with = Counter(term for found in self._terms for term in found)

    def search(self, question: str, k: int = 3) -> list[Hit]:
        """The best `k` passages that share any word with the question, best first."""
        rarity = {term: self._rarity(term) for term in terms(question)}
        # fsum, because a set's order changes from run to run and must not break ties.
        whole = math.fsum(rarity.values())
        hits = [
            Hit(passage, round(math.fsum(rarity[term] for term in shared) / whole, 2))
            for passage, found in zip(self.passages, self._terms, strict=True)
            if (shared := found.intersection(rarity))
        ]
        return sorted(hits, key=lambda hit: -hit.score)[:k]

    def _rarity(self, term: str) -> float:
        return math.log(1 + len(self.passages) / (1 + self._passages_with[term]))
