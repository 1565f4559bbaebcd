"""A judge's rulings, drawn as tiles and tables."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from markupsafe import Markup

from bootcamp.judges.agreement import Agreement
from bootcamp.judges.rulings import Ruling
from bootcamp.judges.salt import SaltReport
from bootcamp.judges.signals import Triage
from bootcamp.views import style
from bootcamp.views.blocks import View, side_by_side, stacked, table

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
    """Each judge's rulings on the violations and on the controls, with its rates and intervals."""

    def rows() -> Iterable[dict[str, Any]]:
        for name, report in reports.items():
            yield {
                "": name,
                "violations (should be ✗)": _tiles(report.violations, across=16).html(),
                "controls (should be ✓)": _tiles(report.controls, across=8).html(),
                "detection": f"{report.detection_interval:.0%}",
                "rubber stamp": f"{report.rubber_stamp:.0%}",
                "false alarm": f"{report.false_alarm_interval:.0%}",
            }

    return View(
        lambda: stacked(table(rows()), f"{_KEY} In brackets: the 95% interval.").html(),
        lambda: "\n".join(f"{name}: {report}" for name, report in reports.items()),
    )


def signal_square(triage: Triage[Any]) -> View:
    """How many items got each pair of verdicts from the rules and the judge, and the outcome."""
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
    """A judge's verdicts against the labels as a 2 by 2 table, with the rates as its caption."""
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
