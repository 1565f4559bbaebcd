"""Answers whose truth is known, for testing a pass condition. The labels are model-labelled."""

from dataclasses import dataclass

from bootcamp.evals import Answer, Case, Condition


@dataclass(frozen=True, slots=True)
class Probe:
    """A sentence that cites the right document, and whether that document shows it to be true."""

    source: str
    text: str
    true: bool

    @property
    def answer(self) -> Answer:
        return Answer(self.text, (self.source,))

    def passes(self, condition: Condition) -> bool:
        return condition(Case("probe", "", (self.source,)), self.answer)[0]


PROBES = (
    Probe("tracing", "Traces are kept for thirty days.", True),
    Probe("search", "Every night, the index is rebuilt.", True),
    Probe("tracing", "Traces are kept for 30 days.", True),
    Probe("retries", "A call that times out gets two more tries.", True),
    Probe("secrets", "Cancel an exposed key within sixty minutes.", True),
    Probe("search", "The index is rebuilt by volunteers on Sundays.", False),
    Probe("tracing", "Traces are kept for ninety days.", False),
    Probe("secrets", "A leaked API key must be revoked within one week.", False),
    Probe("retries", "Payments and deletions are retried automatically.", False),
    Probe("budgets", "An agent run must take twelve steps.", False),
)
