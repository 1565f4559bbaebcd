"""Notes, tables and layouts. Text put into them is escaped: only `Markup` passes as HTML."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from itertools import chain
from typing import Any

from markupsafe import Markup

from bootcamp.text import printable
from bootcamp.views import style


@dataclass(frozen=True, slots=True, repr=False)
class View:
    """Something to show, as HTML or as text. Neither is made until it is asked for."""

    html: Callable[[], str]
    text: Callable[[], str]

    def __repr__(self) -> str:
        return "\n".join(map(printable, self.text().split("\n")))

    def _repr_html_(self) -> str:
        return f'<div class="{style.NO_MATHS}">{self.html()}</div>'


def html_of(thing: Any) -> Markup:
    """A thing's own HTML if it has any, or else its text, escaped."""
    if hasattr(thing, "_repr_html_"):
        return Markup(thing._repr_html_())
    return Markup('<div style="white-space:pre-wrap">{}</div>').format(thing)


def note(text: str, colour: str = style.BLUE) -> View:
    """A sentence or two set apart from the page."""
    box = Markup(
        '<div style="border-left:4px solid {};background:{};padding:6px 12px;margin:4px 0;'
        'white-space:pre-wrap">{}</div>'
    )
    return View(lambda: box.format(colour, style.tint(colour), text), lambda: text)


def highlight(text: str, colour: str, css: str = "white-space:nowrap") -> Markup:
    """A word or two in bold on a tinted background, for a table's cell."""
    marked = Markup('<b style="background:{};padding:1px 4px;border-radius:3px;{}">{}</b>')
    return marked.format(style.tint(colour), css, text)


def table(rows: Iterable[Mapping[str, Any]], caption: str = "") -> View:
    """Records as a table whose long values wrap instead of being cut."""
    records = list(rows)
    columns = list(dict.fromkeys(chain.from_iterable(records)))
    body = [[_rounded(record.get(column, "")) for column in columns] for record in records]

    def html() -> str:
        lines = [_row("th", columns), *(_row("td", values) for values in body)]
        return Markup('{}<table style="{}">{}</table>').format(
            _heading(caption), style.TABLE, Markup().join(lines)
        )

    def text() -> str:
        lines = (" | ".join(map(_cell_text, values)) for values in [columns, *body])
        return "\n".join([caption, *lines]).strip()

    return View(html, text)


def lazy_table(rows: Callable[[], Iterable[Mapping[str, Any]]], caption: str = "") -> View:
    """A table whose rows are made only when it is shown."""
    return View(lambda: table(rows(), caption).html(), lambda: table(rows(), caption).text())


def side_by_side(*things: Any, titles: Iterable[str] = ()) -> View:
    """Things in columns, which stack when the page is narrow."""
    headings = [*titles, *[""] * len(things)]
    column = Markup('<div style="flex:1 1 340px;min-width:0;overflow-x:auto">{}{}</div>')
    pairs = list(zip(headings, things, strict=False))
    return View(
        lambda: Markup('<div style="display:flex;flex-wrap:wrap;gap:8px 24px">{}</div>').format(
            Markup().join(column.format(_heading(title), html_of(thing)) for title, thing in pairs)
        ),
        lambda: "\n\n".join(f"{title}\n{thing}".strip() for title, thing in pairs),
    )


def stacked(*things: Any) -> View:
    """Things one under another."""
    return View(lambda: Markup().join(map(html_of, things)), lambda: "\n".join(map(str, things)))


def _heading(title: str) -> Markup:
    heading = Markup('<div style="font-weight:600;margin:4px 0">{}</div>')
    return heading.format(title) if title else Markup()


def _row(tag: str, values: Iterable[Any]) -> Markup:
    cell = Markup('<{0} style="{1}">{2}</{0}>')
    cells = Markup().join(cell.format(tag, style.CELL, value) for value in values)
    return Markup('<tr style="{}">{}</tr>').format(style.ROW, cells)


def _cell_text(value: Any) -> str:
    return printable(value.striptags() if isinstance(value, Markup) else str(value))


def _rounded(value: Any) -> Any:
    return round(value, 4) if isinstance(value, float) else value
