"""Rendering templates, so that whatever a student wrote stays visible text."""

import re
from functools import cache

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from bootcamp.text import counted, printable
from graders.marks.text import short_mark
from graders.scorecard import html, text

_FENCED = re.compile(r"(^```.*?^```)", re.MULTILINE | re.DOTALL)
_EMPHASIS = [
    (re.compile(r"^#{1,6} +(.+)$", re.MULTILINE), r"<b>\1</b>"),
    (re.compile(r"\*\*([^*<\n]+)\*\*"), r"<b>\1</b>"),
    (re.compile(r"`([^`<\n]+)`"), r"<code>\1</code>"),
    (re.compile(r"^(?:\|.*\n?)+", re.MULTILINE), r"<code class=rows>\g<0></code>"),
]


def render(package: str, template: str, **values: object) -> Markup:
    """Render a template from `package`'s `templates` folder, or else from this package's."""
    return Markup(_environment(package).get_template(template).render(values))


def written_html(written: str) -> Markup:
    """A written answer, with its headings, bold text, code and tables picked out.

    No other Markdown is drawn: it could hold links and pictures, or hide some of the text.
    """
    parts = _FENCED.split(str(escape(_visible(written))))
    for pattern, tags in _EMPHASIS:
        parts[::2] = [pattern.sub(tags, prose) for prose in parts[::2]]
    parts[1::2] = [f"<code>{code}</code>" for code in parts[1::2]]
    return Markup("".join(parts))


@cache
def _environment(package: str) -> Environment:
    environment = Environment(
        loader=ChoiceLoader([PackageLoader(package), PackageLoader(__package__)]),
        autoescape=True,
        finalize=_visible,
        undefined=StrictUndefined,
        trim_blocks=True,
        auto_reload=False,
    )
    environment.globals = {"signs": {status: sign for status, (sign, _) in html.SIGNS.items()}}
    environment.filters.update(
        counted=counted,
        figure="{:g}".format,
        number="{:,}".format,
        percent="{:.0%}".format,
        points=text.points,
        prose=html.prose_html,
        result_html=html.result_html,
        short_mark=short_mark,
        status_words=text.status_words,
        written=written_html,
    )
    return environment


def _visible(value: object) -> object:
    """Control characters are spelled out: some would reorder or hide the text around them."""
    if type(value) is not str or value.replace("\n", "").isprintable():
        return value
    return re.sub(r"[^\n\t]+", lambda line: printable(line[0]), value.replace("\r\n", "\n"))
