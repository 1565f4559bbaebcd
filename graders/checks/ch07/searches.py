"""Seeded searches, built around the places where the relevant document turns up."""

from bootcamp.evals.retrieval import Search
from graders.rules import Draw

NAMES = ("billing", "budgets", "keys", "logs", "releases", "retries", "search", "tracing")


class Searches(Draw):
    def search(self, *places: int, length: int = 0) -> Search:
        """One relevant document, which comes back at each of `places`, counted from 1."""
        wanted, *others = self.shuffled(NAMES)
        count = length or max(places, default=2)
        retrieved = [wanted if n in places else others[n - 1] for n in range(1, count + 1)]
        return {"relevant": [wanted], "retrieved": retrieved}

    def with_choices(self, *places: int) -> Search:
        """Three relevant documents. Those that come back, at `places`, do so last-listed first."""
        search = self.search(length=max(places) + 1)
        relevant = [f"{search['relevant'][0]}-{part}" for part in "abc"]
        for place, name in zip(places, reversed(relevant), strict=False):
            search["retrieved"][place - 1] = name
        return search | {"relevant": relevant}

    def crowded(self, place: int) -> Search:
        """A hit at `place`, behind repeats of one wrong document."""
        search = self.search(place)
        first, *_, last = search["retrieved"]
        return search | {"retrieved": [first] * (place - 1) + [last]}

    def unanswerable(self) -> Search:
        return self.search() | {"relevant": []}

    def fruitless(self) -> Search:
        return self.search() | {"retrieved": []}
