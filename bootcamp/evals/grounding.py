"""Checking an answer against the documents that it cites, sentence by sentence.

This compares words, not meanings. It catches a changed figure, but not a dropped "never".
"""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, TypeAlias

from bootcamp.errors import InputError
from bootcamp.evals.evals import Answer, Case, Condition, cites_or_refuses
from bootcamp.evals.words import coverage, terms

Documents: TypeAlias = Mapping[str, str]
"""Each document's text, by the name that it is cited under."""


@dataclass(frozen=True, slots=True)
class Claim:
    """A sentence of an answer, and the cited sentence that covers most of its terms."""

    text: str
    support: float = 0.0
    source: str = ""
    evidence: str = ""

    @property
    def unsupported_terms(self) -> frozenset[str]:
        return terms(self.text) - terms(self.evidence)


def sentences(text: str) -> list[str]:
    """A text cut after each full stop, question mark or exclamation mark."""
    return [sentence for sentence in re.split(r"(?<=[.!?])\s+", text.strip()) if sentence]


def claims(text: str, citations: Iterable[str], documents: Documents) -> list[Claim]:
    """Each sentence of `text` with its best evidence. A citation of no document gives none.

    A sentence with no terms, such as "It is.", claims nothing. It is left out, unless all are so.
    """
    whole = sentences(text)
    cited = [(name, line) for name in citations for line in sentences(documents.get(name, ""))]
    return [
        max(
            [Claim(said), *(Claim(said, coverage(said, line), name, line) for name, line in cited)],
            key=lambda claim: claim.support,
        )
        for said in [sentence for sentence in whole if terms(sentence)] or whole
    ]


def idle_citations(answer: Answer, documents: Documents, threshold: float = 1.0) -> list[str]:
    """The citations that support none of the answer's sentences."""
    return [
        name
        for name in answer.citations
        if not any(claim.support >= threshold for claim in claims(answer.text, [name], documents))
    ]


def groundedness(answer: Answer, documents: Documents, threshold: float = 1.0) -> float:
    """The share of an answer's sentences that a cited document supports; 0 if it has none."""
    found = claims(answer.text, answer.citations, documents)
    return sum(claim.support >= threshold for claim in found) / max(len(found), 1)


def citation_precision(answer: Answer, documents: Documents, threshold: float = 1.0) -> float:
    """The share of an answer's citations that support a sentence of it; 0 if it has none."""
    needed = len(answer.citations) - len(idle_citations(answer, documents, threshold))
    return needed / max(len(answer.citations), 1)


@dataclass(frozen=True, slots=True)
class Grounded:
    """A pass condition: `cites_or_refuses`, with every sentence supported and no spare citation.

    A sentence is supported when one cited sentence holds a `threshold` share of its terms.
    """

    documents: Documents
    threshold: float = 1.0

    def __post_init__(self) -> None:
        if not 0 <= self.threshold <= 1:
            raise InputError(f"The threshold is a share, from 0 to 1, not {self.threshold}.")

    def __call__(self, case: Case, answer: Answer) -> tuple[bool, str]:
        passed, reason = cites_or_refuses(case, answer)
        if not passed or answer.refused:
            return passed, reason
        for claim in claims(answer.text, answer.citations, self.documents):
            if claim.support < self.threshold:
                words = ", ".join(sorted(claim.unsupported_terms)) or claim.text
                return False, f"no cited sentence supports: {words}"
        if idle := idle_citations(answer, self.documents, self.threshold):
            return False, f"cited {', '.join(idle)} for nothing"
        return True, f"{reason}, and every sentence is supported"


def answer_from(plain: Any) -> Answer | None:
    """The answer in a dict of `text`, `citations` and `refused`, or None if it is anything else."""
    match plain:
        case {"text": str(text), "citations": [*names], "refused": bool(refused)} if all(
            isinstance(name, str) for name in names
        ):
            return Answer(text, tuple(names), refused)
    return None


def as_condition(judge: Callable[[Any, Any, Any], Any], documents: Documents) -> Condition:
    """A pass condition from `judge(sources, answer, documents)`, which works on plain data."""

    def condition(case: Case, answer: Answer) -> tuple[bool, str]:
        said = {"text": answer.text, "citations": [*answer.citations], "refused": answer.refused}
        verdict = judge([*case.sources], said, dict(documents))
        return bool(verdict), f"the condition returned {verdict!r}"

    return condition
