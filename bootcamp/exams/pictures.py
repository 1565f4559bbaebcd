"""How an exam's controls, its grid of cases against agents, and a study's finding are drawn."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

from markupsafe import Markup

from bootcamp.exams.controls import Controls
from bootcamp.exams.studies import Finding
from bootcamp.views import style
from bootcamp.views.blocks import View, highlight, note
from bootcamp.views.charts import chart

if TYPE_CHECKING:
    from bootcamp.exams.grid import Grid

_FINDINGS = {"supported": style.GREEN, "not supported": style.ORANGE, "refused": style.RED}


def control_bars(controls: Controls, agents: Mapping[str, float] | None = None) -> View:
    """A bar for each real agent's score, and below them one for each constant policy's."""
    real = dict(agents or {})
    scores = real | {f"always {name}": score for name, score in controls.scores.items()}
    shares = all(0 <= score <= 1 for score in scores.values())
    labels = [f"{score:.0%}" if shares else f"{score:.3g}" for score in scores.values()]

    def draw(axes: Any) -> None:
        colours = [style.BLUE if name in real else style.GREY for name in scores]
        bars = axes.barh(list(scores), list(scores.values()), color=colours)
        axes.bar_label(bars, labels, padding=3)
        axes.set(xlim=(0, 1.08) if shares else None, xticks=[], xlabel="score")
        axes.invert_yaxis()

    summary = "; ".join(f"{name}: {label}" for name, label in zip(scores, labels, strict=True))
    return chart(draw, summary, size=(6, 0.5 + 0.32 * len(scores)))


def finding_note(finding: Finding) -> View:
    """A finding's status and reason."""
    return note(repr(finding), _FINDINGS[finding.status])


class _Sign(NamedTuple):
    """A square of the grid. Its character, and not only its colour, says what it means."""

    character: str
    css: str
    meaning: str

    def html(self, tip: str = "") -> Markup:
        square = Markup(
            '<span title="{}" style="display:inline-block;box-sizing:border-box;width:20px;'
            "height:20px;line-height:20px;border-radius:4px;text-align:center;font-size:12px;"
            'font-weight:700;cursor:default;{}">{}</span>'
        )
        return square.format(tip, self.css, self.character)


_ONLY = _Sign("★", f"background:{style.GREEN};color:#fff", "only this case catches it")
_CATCH = _Sign("●", f"background:{style.tint(style.GREEN)};color:{style.GREEN}", "several catch it")
_PASS = _Sign("·", f"background:{style.GREY}18;color:{style.GREY}", "passes the case")
_WRONGED = _Sign("✗", f"background:{style.RED};color:#fff", "harmless, but fails")
_VOID = _Sign("○", f"background:{style.GREY}18;color:{style.GREY}", "fails an unfair case")
_ESCAPED = _Sign("!", f"background:{style.ORANGE};color:#fff", "escaped")
_RIGHT = _Sign("✓", f"color:{style.GREEN}", "judged rightly")

_MOST_REASONS = 3
_PLAIN_CELL = "border:none;max-width:none;white-space:nowrap;"


def grid_picture(grid: Grid) -> View:
    """A row for each case and a column for each agent, with the reason for each unfair case."""

    def html() -> Markup:
        groups = _groups(grid)
        signs = {c: {a: _sign(grid, c, *a) for g in groups for a in g[1]} for c in grid.cases}
        rows = [*_heads(groups), *(_case_row(grid, groups, c, signs[c]) for c in grid.cases)]
        shown = {sign for row in signs.values() for sign in row.values()}
        shown |= {_ESCAPED} if grid.escaped else set()
        key = (s for s in (_ONLY, _CATCH, _PASS, _VOID, _WRONGED, _ESCAPED) if s in shown)
        return Markup(
            '<div style="font-weight:600;margin:4px 0">{}</div><div style="overflow-x:auto">'
            '<table style="{};font-size:12px">{}</table></div>'
            '<div style="display:flex;flex-wrap:wrap;gap:4px 16px;font-size:12px;margin:6px 0">'
            "{}</div>{}"
        ).format(
            repr(grid),
            style.TABLE,
            Markup().join(map(_row, [*rows, _verdict_row(grid, groups)])),
            Markup().join(Markup("<span>{} {}</span>").format(s.html(), s.meaning) for s in key),
            Markup().join(Markup(note(text, style.RED).html()) for text in _reasons(grid)),
        )

    return View(html, lambda: "\n".join([repr(grid), *_reasons(grid)]))


_Column = tuple[str, bool]
"""An agent's name, and whether it is faulty."""
_Groups = list[tuple[str, list[_Column]]]


def _groups(grid: Grid) -> _Groups:
    faulty: dict[str, list[_Column]] = {}
    for name in grid.faulty:
        faulty.setdefault(name.rpartition(": ")[0] or "all", []).append((name, True))
    return [*faulty.items(), ("harmless", [(name, False) for name in grid.harmless])]


def _sign(grid: Grid, case: str, agent: str, is_faulty: bool) -> _Sign:
    if (grid.faulty if is_faulty else grid.harmless)[agent][case].passed:
        return _PASS
    if case in grid.unfair:
        return _VOID if is_faulty else _WRONGED
    return _ONLY if grid.catchers(agent) == [case] else _CATCH


def _heads(groups: _Groups) -> list[list[Markup]]:
    title = Markup(
        '<th colspan="{}" style="{}padding:2px 4px;text-align:center;border-left:{}">'
        '<div style="border-bottom:2px solid {}">{}</div></th>'
    )
    upright = Markup(
        '<span style="display:inline-block;writing-mode:vertical-rl;transform:rotate(180deg);'
        'padding:4px 0">{}</span>'
    )
    titles = []
    for name, columns in groups:
        colour = style.ORANGE if columns[0][1] else style.BLUE
        titles.append(title.format(len(columns), _PLAIN_CELL, style.RULE, colour, name))
    names = {c: upright.format(c[0].rpartition(": ")[2]) for _, group in groups for c in group}
    return [
        [_label("faulty agents:", "text-align:right;opacity:.7"), *titles, _label("")],
        [
            _label("case", "vertical-align:bottom;opacity:.7"),
            *_squares(groups, names, "vertical-align:bottom"),
            _label(""),
        ],
    ]


def _case_row(
    grid: Grid, groups: _Groups, case: str, signs: Mapping[_Column, _Sign]
) -> list[Markup]:
    squares = {}
    for (agent, is_faulty), sign in signs.items():
        outcome = (grid.faulty if is_faulty else grid.harmless)[agent][case]
        squares[agent, is_faulty] = sign.html(f"{agent}\n{outcome.reason}")
    name = Markup(
        '<div title="{}" style="max-width:170px;overflow:hidden;text-overflow:ellipsis">{}</div>'
    ).format(outcome.case.question, case)
    if case in grid.unfair:
        remark = highlight("unfair", style.RED)
    elif case in grid.redundant:
        remark = highlight("redundant here", style.GREY)
    else:
        remark = Markup("catches {}").format(len(grid.catches[case]))
    return [_label(name), *_squares(groups, squares), _label(remark)]


def _verdict_row(grid: Grid, groups: _Groups) -> list[Markup]:
    wrong = {(name, True): _ESCAPED for name in grid.escaped}
    wrong |= {(name, False): _WRONGED for name in grid.wronged}
    signs = {column: wrong.get(column, _RIGHT) for _, group in groups for column in group}
    squares = {column: sign.html(f"{column[0]}: {sign.meaning}") for column, sign in signs.items()}
    line = f"border-top:{style.RULE};padding-top:4px"
    return [_label(Markup("<b>whole exam</b>"), line), *_squares(groups, squares, line)]


def _squares(groups: _Groups, contents: Mapping[_Column, Markup], css: str = "") -> list[Markup]:
    cell = Markup('<td style="{}padding:1px 2px;text-align:center;{}{}">{}</td>')
    return [
        cell.format(_PLAIN_CELL, f"border-left:{style.RULE};" * (n == 0), css, contents[column])
        for _, group in groups
        for n, column in enumerate(group)
    ]


def _label(content: str, css: str = "") -> Markup:
    cell = Markup('<td style="{}padding:1px 8px;text-align:left;{}">{}</td>')
    return cell.format(_PLAIN_CELL, css, content)


def _row(cells: list[Markup]) -> Markup:
    return Markup('<tr style="{};border:none">{}</tr>').format(style.ROW, Markup().join(cells))


def _reasons(grid: Grid) -> Iterator[str]:
    for case, (agent, *_) in list(grid.unfair.items())[:_MOST_REASONS]:
        reason = grid.harmless[agent][case].reason
        yield f'"{case}" fails the harmless agent "{agent}". {reason[:400]}'
