"""A judge's rulings as tiles and tables, and its scores and rankings as charts."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from markupsafe import Markup

from bootcamp.judges.agreement import Agreement
from bootcamp.judges.ranking import RankingReport
from bootcamp.judges.rulings import Ruling
from bootcamp.judges.salt import SaltReport
from bootcamp.judges.signals import Triage
from bootcamp.views import style
from bootcamp.views.blocks import View, side_by_side, stacked, table
from bootcamp.views.charts import INK, chart, split_bars

_LOOKS = {"pass": ("✓", style.BLUE), "fail": ("✗", style.ORANGE), "malformed": ("?", style.GREY)}
_TILE = Markup(
    '<span title="{}" style="width:15px;height:15px;font:11px/15px sans-serif;text-align:center;'
    'border-radius:2px;color:#000;background:{}">{}</span>'
)
_TILES = Markup('<div style="display:flex;flex-wrap:wrap;gap:2px;max-width:{}px">{}</div>')
_KEY = "✓ passed   ✗ failed   ? malformed. Point at a tile for the reason."


def verdict_wall(**rulings: Sequence[Ruling]) -> View:
    """One tile for each ruling, and one block of tiles for each judge."""
    titles = [f"{name}: {sum(map(bool, r))} of {len(r)} pass" for name, r in rulings.items()]
    walls = [_tiles(found, across=20) for found in rulings.values()]
    return stacked(side_by_side(*walls, titles=titles), _KEY)


def salt_grid(reports: Mapping[str, SaltReport]) -> View:
    """Each judge's rulings on the violations and on the controls, with its three rates."""

    def rows() -> Iterable[dict[str, Any]]:
        for name, report in reports.items():
            yield {
                "": name,
                "violations (should be ✗)": _tiles(report.violations, across=16).html(),
                "controls (should be ✓)": _tiles(report.controls, across=8).html(),
                "detection": f"{report.detection:.0%}",
                "rubber stamp": f"{report.rubber_stamp:.0%}",
                "false alarm": f"{report.false_alarm:.0%}",
            }

    return View(
        lambda: stacked(table(rows()), _KEY).html(),
        lambda: "\n".join(f"{name}: {report}" for name, report in reports.items()),
    )


def score_strips(report: SaltReport, pass_mark: float) -> View:
    """The score behind each ruling, for violations and for controls, against the pass mark."""

    def draw(axes: Any) -> None:
        groups = [(report.violations, "x", style.ORANGE), (report.controls, "o", style.BLUE)]
        for row, (rulings, marker, colour) in enumerate(groups):
            scores = [ruling.score for ruling in rulings if ruling.score is not None]
            heights = [row + (n % 5 - 2) * 0.1 for n in range(len(scores))]
            axes.scatter(scores, heights, marker=marker, color=colour, s=22)
        axes.axvline(pass_mark, color=INK, linestyle="--", linewidth=1, label="pass mark")
        axes.set_yticks([0, 1], ["violations", "clean"])
        axes.set(xlim=(1, 10.2), ylim=(-0.5, 1.5), xlabel="the judge's score")
        axes.legend(loc="upper left")

    return chart(draw, "The judge's scores for violations and for clean items", size=(7, 2))


def ranking_bars(reports: Mapping[str, RankingReport]) -> View:
    """For each judge, the pairs that it got right in both orders, in one, and in neither."""
    parts = {
        "right both ways": [report.right_both_ways for report in reports.values()],
        "undecided": [report.undecided for report in reports.values()],
        "wrong both ways": [report.wrong_both_ways for report in reports.values()],
    }

    def draw(axes: Any) -> None:
        names = [f"{name}\naccuracy {report.accuracy:.1%}" for name, report in reports.items()]
        colours = (style.BLUE, style.GREY, style.ORANGE)
        split_bars(axes, names, parts, lambda s: f"{s:.0%}" if s > 0.04 else "", colours)
        axes.set(xlim=(0, 1), xticks=[], xlabel="share of pairs")

    summary = " ".join(f"{name}: {report}" for name, report in reports.items())
    return chart(draw, summary, size=(7, 0.8 + 0.45 * len(reports)))


def signal_square(triage: Triage[Any]) -> View:
    """How many items each pair of signals got, and what became of them."""
    rows: dict[str, dict[str, str]] = {}
    for rules in ("pass", "fail"):
        rows[rules] = {"": f"rules say {rules}"}
        for judge in dict.fromkeys(["pass", "fail", *(e.judge.verdict for e in triage.entries)]):
            count = sum(
                (e.rules.verdict, e.judge.verdict) == (rules, judge) for e in triage.entries
            )
            rows[rules][f"judge: {judge}"] = f"{count} → {rules if rules == judge else 'review'}"
    return table(rows.values(), repr(triage))


def agreement_square(found: Agreement) -> View:
    """The four counts, under the rates that they give."""
    counts = {
        "labelled good": (found.good_passed, found.good_failed),
        "labelled bad": (found.bad_passed, found.bad_failed),
    }
    rows = [{"": name, "judge passed": a, "judge did not": b} for name, (a, b) in counts.items()]
    return table(rows, repr(found))


def _tiles(rulings: Sequence[Ruling], across: int) -> View:
    def html() -> str:
        tiles = (_TILE.format(r.reason, *reversed(_LOOKS[r.verdict])) for r in rulings)
        return _TILES.format(17 * across, Markup().join(tiles))

    return View(html, lambda: "".join(_LOOKS[ruling.verdict][0] for ruling in rulings))
