"""ch07-e1: hit rate at k."""

from functools import partial
from itertools import product

from bootcamp.evals import retrieval
from bootcamp.evals.retrieval import SearchResult
from graders.checks.ch07.draws import searches_and_k
from graders.rules import Answer, Contract, Draw, Exercise, same

NAMES = ("billing", "budgets", "keys", "logs", "releases", "retries", "search", "tracing")
MANY = 260
"""More than a byte can count, and past 256 `is` tells equal numbers apart."""

unrounded = partial(same, tolerance=1e-7)


class Searches(Draw):
    def search(self, *places: int, length: int = 0) -> SearchResult:
        """One relevant document, which comes back at each of `places`, counted from 1."""
        wanted, *others = self.shuffled(NAMES)
        count = length or max(places, default=2)
        others += [f"d{n}" for n in range(count)]
        retrieved = [wanted if n in places else others[n - 1] for n in range(1, count + 1)]
        return {"relevant": [wanted], "retrieved": retrieved}

    def with_choices(self, *places: int) -> SearchResult:
        """Three relevant documents. Those that come back, at `places`, do so last-listed first."""
        search = self.search(length=max(places) + 1)
        relevant = [f"{search['relevant'][0]}-{part}" for part in "abc"]
        for place, name in zip(places, reversed(relevant), strict=False):
            search["retrieved"][place - 1] = name
        return search | {"relevant": relevant}

    def one_of_three(self, place: int) -> list[SearchResult]:
        """Three searches with three relevant documents. In each, another one comes back."""
        search = self.search(place)
        (wanted,) = search["relevant"]
        names = [wanted, "FAQ", "glossary"]
        return [search | {"relevant": names[n:] + names[:n]} for n in range(3)]

    def last_of_many(self, place: int) -> SearchResult:
        """A hit at `place`, on the last of many relevant documents."""
        search = self.search(place)
        return search | {"relevant": [*(f"r{n}" for n in range(30)), *search["relevant"]]}

    def many(self) -> list[SearchResult]:
        """`MANY` hits in first place, and then one miss."""
        hit: SearchResult = {"relevant": ["a"], "retrieved": ["a"]}
        return [*[hit] * MANY, self.search()]

    def near_miss(self) -> SearchResult:
        """A miss whose results have names that hold the relevant one, or are a part of it."""
        name = self.choice(NAMES)
        return {"relevant": [name], "retrieved": [f"{name}-old", name[:-1]]}

    def crowded(self, place: int) -> SearchResult:
        """A hit at `place`, behind repeats of one wrong document."""
        search = self.search(place)
        first, *_, last = search["retrieved"]
        return search | {"retrieved": [first] * (place - 1) + [last]}

    def unanswerable(self) -> SearchResult:
        return self.search() | {"relevant": []}

    def fruitless(self) -> SearchResult:
        return self.search() | {"retrieved": []}

    def triples(self) -> list[list[SearchResult]]:
        """Every row of three that holds an unanswerable search, beside hits and misses."""
        none = self.unanswerable()
        rows = product([none, self.search(1), self.search()], repeat=3)
        return [list(row) for row in rows if none in row]


hits = Exercise(
    id="ch07-e1",
    title="Hit rate at k",
    variable="hit_rate",
    parameters=["searches", "k"],
    forbids=[retrieval],
    draw=Searches,
    hints=[
        "Decide one search first: hit or miss? A slice gives you its first `k` results.",
        "Keep two counts: the searches that can be answered, and the hits among them.",
    ],
)


@hits.rule()
def share(answer: Answer, draw: Searches) -> None:
    """The result is hits divided by searches, from 0 to 1, unrounded."""
    hit, miss = draw.search(1), draw.near_miss()
    cases = [(([hit, hit, miss], 3), 2 / 3), (([miss, hit, miss], 3), 1 / 3)]
    for found, missed in [(1, 0), (0, 1), (1, 2), (draw.randint(2, 6), draw.randint(2, 6))]:
        searches = [draw.search(1) for _ in range(found)] + [draw.search() for _ in range(missed)]
        cases.append(((draw.shuffled(searches), 3), found / (found + missed)))
    answer.expect(
        [*cases, ((draw.many(), 3), MANY / (MANY + 1))],
        why="A share can be compared between sets of questions of different sizes.",
        hint="One hit in three searches is 1 / 3: not 1, 33 or 0.33.",
    )


@hits.rule(needs=share)
def cutoff(answer: Answer, draw: Searches) -> None:
    """Only the first k results count, and there may be fewer than k."""
    cases = [
        (([draw.search(place, length=6)], k), float(place <= k))
        for k in range(1, 6)
        for place in (1, k, k + 1)
    ]
    cases += [(([draw.search(12)], k), float(k > 11)) for k in (11, 12, 50)]
    cases.append((([draw.search(MANY), draw.search(MANY + 1), draw.search()], MANY), 1 / 3))
    cases += [(([draw.with_choices(2)], 1), 0.0), (([draw.search()], 10**6), 0.0)]
    cases.append((([draw.search(1), draw.search(3), draw.fruitless()], 3), 2 / 3))
    answer.expect(
        [*cases, (([draw.search(2)], 5), 1.0), (([draw.search(1), draw.fruitless()], 2), 0.5)],
        why="The model is shown only the first k. A search that finds nothing is a miss.",
        hint="Is result number k inside your slice, and number k + 1 outside it?",
    )


@hits.rule(needs=share)
def either(answer: Answer, draw: Searches) -> None:
    """Any one relevant document makes a hit, and several still make only one."""
    found = [draw.with_choices(1), draw.with_choices(1, 2), draw.search(1, 2, 3)]
    found.append(draw.last_of_many(2))
    tries = [(search, 3) for search in found + draw.one_of_three(2)]
    tries += [(search, 1) for search in draw.one_of_three(1)]
    answer.expect(
        ((([search, draw.search()], k), 0.5) for search, k in tries),
        why="Hit rate asks whether the answer could be found at all, not how many times.",
        hint="Do you try every name in `relevant`? Can one search add more, or less, than 1?",
    )


@hits.rule(needs=(cutoff, either))
def repeats(answer: Answer, draw: Searches) -> None:
    """A document that comes back twice takes up two places."""
    answer.expect(
        ((([draw.crowded(k + late)], k), 1.0 - late) for k in (2, 3, 4) for late in (0, 1)),
        why="Each result is a passage, and two passages of one document both fill the prompt.",
        hint="Do you remove repeats before you take the first k?",
    )
    answer.expect(
        [(([draw.search(1, 3)], 1), 1.0), (([draw.search(2, 4, 5)], 3), 1.0)],
        why="A document that is among the first k is a hit, wherever else it comes back.",
        hint="Does a document's later place overwrite its earlier one?",
    )


@hits.rule(needs=share)
def unanswerable(answer: Answer, draw: Searches) -> None:
    """Searches with no relevant document are left out. If none remain, the result is 0."""
    none = draw.unanswerable()
    answer.expect(
        [
            (([], 3), 0.0),
            (([none], 3), 0.0),
            (([draw.search(1), none], 3), 1.0),
            (([none, draw.search(), draw.search(1)], 3), 0.5),
            (([draw.search(), none, draw.search(1), none | {"retrieved": []}], 3), 0.5),
            *(((row, 3), retrieval.hit_rate(row, 3)) for row in draw.triples()),
        ],
        why="No retriever can find what is not there, so such a question says nothing about it.",
        hint="What do you divide by, and can that be 0? Do you remove items from a list while you "
        "loop over it?",
    )


hits.set_contract(
    Contract(searches_and_k, reference=retrieval.hit_rate, equal=unrounded, count=120)
)
