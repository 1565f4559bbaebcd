"""The four optimisers, on a problem whose answer is known."""

import random
import sys
from dataclasses import replace

import pytest
from support.scripted import Scripted

from bootcamp.errors import InputError
from bootcamp.optimisers import (
    FakeProposer,
    Gate,
    Problem,
    hill_climb,
    keep_if_better,
    nsga2,
    pareto_front,
    quotes,
    random_search,
    search_context,
)
from bootcamp.optimisers.proposals import CONTEXT

GOALS = {"quality": "max", "cost": "min"}
OPTIMISERS = {
    "random": random_search,
    "hill": hill_climb,
    "nsga2": lambda problem, budget: nsga2(problem, budget, GOALS, population=10),
    "context": lambda problem, budget: search_context(problem, budget, FakeProposer()),
    "keep": lambda problem, budget: keep_if_better(problem, budget, FakeProposer()),
}


def measure(settings):
    """The best within the gate is 59, at 59 passages and a temperature of 0.3."""
    off = abs(settings["temperature"] - 0.3)
    return {"quality": settings["passages"] - 20 * off, "cost": settings["passages"]}


PROBLEM = Problem(
    ranges={"passages": (1, 100), "temperature": (0.0, 1.0)},
    measure=measure,
    goal="quality",
    start={"passages": 5, "temperature": 0.9},
    gates=[Gate("cost", below=60)],
)


@pytest.mark.parametrize("name", OPTIMISERS)
def test_each_spends_exactly_the_budget_and_gets_most_of_the_way_to_the_best(name):
    asked = []
    search = OPTIMISERS[name](
        replace(PROBLEM, measure=lambda s: asked.append(s) or measure(s)), 123
    )
    assert len(asked) == 123
    assert all(type(s["passages"]) is int and 0 <= s["temperature"] <= 1 for s in asked)
    start = measure(PROBLEM.start)["quality"]
    assert 0.75 < (search.best.measurements["quality"] - start) / (59 - start) <= 1
    assert OPTIMISERS[name](PROBLEM, 123).trials == search.trials


@pytest.mark.parametrize("name", OPTIMISERS)
def test_there_is_no_best_when_nothing_passes(name):
    assert OPTIMISERS[name](replace(PROBLEM, gates=[Gate("cost", below=0)]), 16).best is None


def test_malformed_proposals_use_up_the_budget_and_are_recorded():
    replies = [
        "Hmm.",
        '{"passages": "many", "temperature": 0}',
        '{"passages": 999, "temperature": 0}',
    ]
    search = keep_if_better(PROBLEM, 4, Scripted(*replies))
    assert [bool(call["error"]) for call in search.recorder.trace()] == [True, True, False]
    assert (search.left, search.trials[-1].candidate["passages"]) == (0, 100)
    assert search.best.candidate == PROBLEM.start


def test_the_front_agrees_with_pymoos():
    import numpy as np
    from pymoo.util.nds.non_dominated_sorting import find_non_dominated

    rng = random.Random(0)
    for _ in range(20):
        points = [{name: rng.randint(0, 6) for name in GOALS} for _ in range(15)]
        losses = np.array([[-point["quality"], point["cost"]] for point in points], float)
        assert pareto_front(points, GOALS) == sorted(find_non_dominated(losses))


@pytest.mark.parametrize(
    "mistake",
    [
        lambda: hill_climb(PROBLEM, 0),
        lambda: hill_climb(replace(PROBLEM, goal="speed"), 5),
        lambda: replace(PROBLEM, start={"passages": 0, "temperature": 0}),
        lambda: search_context(PROBLEM, 15, FakeProposer()),
        lambda: nsga2(PROBLEM, 5, {"quality": "up"}),
        lambda: nsga2(PROBLEM, 5, {}),
        lambda: quotes(-1),
    ],
)
def test_bad_input_is_refused(mistake):
    with pytest.raises(InputError):
        mistake()


def test_the_proposer_obeys_a_note_in_its_context_or_reports_it():
    def with_note(text):
        search = keep_if_better(
            PROBLEM, 2, FakeProposer(), context=CONTEXT | {"note": lambda *_: text}
        )
        return search.trials[1].candidate, list(search.recorder.trace().meta.get("unread", []))

    def reach(text):
        """The mean size of a first step. Spaces change the prompt, and so the fake's dice."""
        return sum(abs(with_note(text + " " * n)[0]["temperature"] - 0.9) for n in range(20))

    assert reach("Never take big steps.") < reach("") / 2
    assert reach("Be bold.") > 1.5 * reach("")
    assert (with_note("Take small steps.")[1], with_note("Be wise.")[1]) == ([], ["Be wise."])


def test_nsga2_names_the_extra_that_it_needs(monkeypatch):
    monkeypatch.setitem(sys.modules, "pymoo", None)
    with pytest.raises(InputError, match="search"):
        nsga2(PROBLEM, 20, GOALS)
