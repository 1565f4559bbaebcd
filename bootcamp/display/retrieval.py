"""What a search brought back, and how often that held the answer."""

from collections.abc import Mapping, Sequence
from typing import Any

from bootcamp.evals.retrieval import SearchResult
from bootcamp.views import style
from bootcamp.views.blocks import View, highlight, lazy_table
from bootcamp.views.charts import chart


def ranking(searches: Sequence[SearchResult], k: int) -> View:
    """Each question's first `k` results, with the relevant ones ticked."""

    def row(search: SearchResult) -> dict[str, Any]:
        names = enumerate(search["retrieved"][:k], 1)
        found = {str(n): _ticked(name) if name in search["relevant"] else name for n, name in names}
        return {"question": search["question"], "needs": ", ".join(search["relevant"]), **found}

    return lazy_table(lambda: map(row, searches))


def hit_curves(curves: Mapping[str, Mapping[int, float]]) -> View:
    """Hit rate against k, one line for each set of questions."""

    def draw(axes: Any) -> None:
        for (label, curve), marker in zip(curves.items(), "os^D", strict=False):
            axes.plot(list(curve), list(curve.values()), marker=marker, label=label)
        axes.set(xlabel="k, the results that count", ylabel="hit rate", ylim=(0, 1.08))
        axes.locator_params(axis="x", integer=True)
        axes.legend(loc="lower right")

    return chart(draw, "Hit rate against k", size=(6, 2.6))


def _ticked(name: str) -> str:
    return highlight(f"✓ {name}", style.GREEN)
