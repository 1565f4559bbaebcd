"""Seeded facts, each with one figure, and small libraries of documents made from them."""

from dataclasses import dataclass, replace

from graders.checks.ch07.searches import NAMES
from graders.rules import Draw

THINGS = ("invoices", "backups", "drafts", "tickets", "exports", "sessions", "reports", "alerts")
VERBS = ("deleted", "archived", "reviewed", "locked", "renewed", "copied", "signed", "merged")
SMALL_PRINT = (
    ", unless a platform owner grants written exemption during some open security incident "
    "affecting paying customers across several regions worldwide"
)


@dataclass(frozen=True, slots=True)
class Fact:
    """A sentence from the document called `source`."""

    source: str
    things: str
    verb: str
    figure: int
    tail: str = ""

    def __str__(self) -> str:
        return f"{self.things.title()} are {self.verb} after {self.figure} days{self.tail}."

    def reworded(self) -> str:
        """The same terms, in another order and with other common words."""
        return f"After {self.figure} DAYS, the {self.things} will be {self.verb}!"

    def shortened(self) -> str:
        return f"{self.figure} days."

    def but(self, figure: int) -> "Fact":
        return replace(self, figure=figure)


class Facts(Draw):
    def facts(self, *sizes: int) -> list[Fact]:
        """The sentences of documents of these sizes. No two share a thing, verb or figure."""
        names = self.sample(NAMES, len(sizes))
        sources = [name for name, size in zip(names, sizes, strict=True) for _ in range(size)]
        figures = self.sample(range(11, 100), len(sources))
        return list(map(Fact, sources, self.shuffled(THINGS), self.shuffled(VERBS), figures))


def library(*facts: Fact) -> dict[str, str]:
    """The documents that these facts are the sentences of."""
    names = dict.fromkeys(fact.source for fact in facts)
    return {name: " ".join(str(f) for f in facts if f.source == name) for name in names}
