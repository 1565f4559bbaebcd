"""Optimisers side by side: their progress, their Pareto front and their price."""

import math
from collections.abc import Collection, Iterable, Sequence
from itertools import accumulate, cycle
from typing import Any

from bootcamp.optimisers import Measurements, Quote, Search
from bootcamp.views import style
from bootcamp.views.blocks import View, stacked, table
from bootcamp.views.charts import chart


def progress_view(searches: Sequence[Search]) -> View:
    """The best result that had passed the gates after each trial, and what each search spent."""
    goal = searches[0].problem.goal

    def draw(ax: Any) -> None:
        for search, dashes in zip(searches, cycle(["-", "--", "-.", ":"]), strict=False):
            passed = (t.measurements[goal] if t.passed else -math.inf for t in search.trials)
            best = list(accumulate(passed, max))
            ax.step(range(1, len(best) + 1), best, dashes, where="post", label=search.name)
        ax.set(xlabel="trials", ylabel=f"best {_spaced(goal)} within the gates")
        ax.legend(loc="center left", bbox_to_anchor=(1, 0.5))

    picture = chart(draw, f"The best {_spaced(goal)} so far, by trial, for each optimiser.")
    return stacked(picture, table(map(_spending, searches)))


def front_chart(points: Sequence[Measurements], front: Collection[int], x: str, y: str) -> View:
    """Every point on two goals. Those at the positions in `front` are marked."""

    def draw(ax: Any) -> None:
        beaten = [point for position, point in enumerate(points) if position not in front]
        kept = [points[position] for position in front]
        for group, look in [
            (beaten, {"label": "beaten by another", "color": style.GREY, "marker": "x", "s": 14}),
            (kept, {"label": "on the front", "color": style.BLUE, "s": 22}),
        ]:
            ax.scatter([point[x] for point in group], [point[y] for point in group], **look)
        ax.set(xlabel=_spaced(x), ylabel=_spaced(y))
        ax.legend(loc="upper left")

    return chart(draw, f"{len(front)} of {len(points)} points are on the front.")


def quotes_table(quotes: Iterable[Quote]) -> View:
    """When each optimiser is worth its price."""
    return table(
        {"optimiser": q.optimiser, "use it": q.when, "agent runs": q.runs, "price": q.price}
        for q in quotes
    )


def _spending(search: Search) -> dict[str, Any]:
    goal, best = search.problem.goal, search.best
    return {
        "optimiser": search.name,
        f"best {_spaced(goal)}": best.measurements[goal] if best else "none passed",
        "trials": search.budget - search.left,
        "model calls": len(search.recorder.events),
        "model cost": f"${search.recorder.cost:.2f}",
    }


def _spaced(name: str) -> str:
    return name.replace("_", " ")
