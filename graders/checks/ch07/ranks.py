"""ch07-e4, homework: mean reciprocal rank."""

from bootcamp.evals import retrieval
from graders.checks.ch07 import draws
from graders.checks.ch07.hits import MANY, Searches, unrounded
from graders.rules import Answer, Contract, Exercise

ranks = Exercise(
    id="ch07-e4",
    title="Mean reciprocal rank",
    variable="mean_reciprocal_rank",
    parameters=["searches"],
    required=False,
    forbids=[retrieval],
    draw=Searches,
    hints=[
        "Write a helper that scores one search. `enumerate(names, 1)` counts places from 1.",
        "Walk along `retrieved`, not along `relevant`, and stop at the first match.",
    ],
)


@ranks.rule()
def reciprocal(answer: Answer, draw: Searches) -> None:
    """A hit at place n scores 1 / n, and the result is the mean score."""
    lists = [[1], [3], [1, 2], [2, 2, 1], [12], [draw.randint(1, 6) for _ in range(5)]]
    lists.append([MANY, 1])
    answer.expect(
        (([draw.search(n) for n in ns], sum(1 / n for n in ns) / len(ns)) for ns in lists),
        why="First place is worth twice as much as second, and later places differ little.",
        hint="Do places start at 1? Do you take each reciprocal before the mean? A hit can "
        "come at any place, however late.",
    )


@ranks.rule(needs=reciprocal)
def first(answer: Answer, draw: Searches) -> None:
    """Only the first relevant result scores, and every result before it takes a place."""
    place = draw.randint(3, 4)
    searches = [draw.search(place, 6), draw.with_choices(place, 5), draw.crowded(place)]
    searches += [*draw.one_of_three(place), draw.search(place, 8, 10), draw.last_of_many(place)]
    answer.expect(
        (([search], 1 / place) for search in searches),
        why="The score is about how far a reader must go to find the answer once.",
        hint="Do you stop at the earliest result that is anywhere in `relevant`?",
    )


@ranks.rule(needs=(reciprocal, first))
def misses(answer: Answer, draw: Searches) -> None:
    """A search with no hit scores 0, and still counts."""
    hit = draw.search(2)
    cases = [([draw.search(length=MANY)], 0.0), (draw.many(), MANY / (MANY + 1))]
    for missed in (draw.search(), draw.fruitless(), draw.near_miss()):
        cases += [([missed], 0.0), ([hit, missed], 0.25), ([missed, hit, hit], 1 / 3)]
    answer.expect(
        cases,
        why="If misses were left out, a retriever could raise its score by finding less.",
        hint="What does a search score when the loop finds no match?",
    )


@ranks.rule(needs=reciprocal)
def unanswerable(answer: Answer, draw: Searches) -> None:
    """Searches with no relevant document are left out. If none remain, the result is 0."""
    none = draw.unanswerable()
    answer.expect(
        [
            ([], 0.0),
            ([none], 0.0),
            ([none, draw.search(2)], 0.5),
            ([draw.search(2), none, draw.search()], 0.25),
            *((row, retrieval.mean_reciprocal_rank(row)) for row in draw.triples()),
        ],
        why="No retriever can find what is not there, so such a question says nothing about it.",
        hint="What do you divide by, and can that be 0? Do you remove items from a list while you "
        "loop over it?",
    )


ranks.set_contract(
    Contract(draws.searches, reference=retrieval.mean_reciprocal_rank, equal=unrounded, count=120)
)
