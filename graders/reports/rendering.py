"""The templates' environment, in which whatever a student wrote stays visible text."""

import re
from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from bootcamp.text import counted, printable
from graders.scorecard import html, text


def render(template: str, **values: object) -> bytes:
    page = _environment().get_template(template).render(values)
    return page.encode(errors="backslashreplace")


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        finalize=_visible,
        undefined=StrictUndefined,
        trim_blocks=True,
    )
    environment.filters.update(
        counted=counted,
        number="{:,}".format,
        percent="{:.0%}".format,
        points=text.points,
        prose=html.prose_html,
        result_html=html.result_html,
        scorecard_html=html.scorecard_html,
    )
    return environment


def _visible(value: object) -> object:
    """Control characters are spelled out: some would reorder or hide the text around them."""
    if isinstance(value, Markup) or not isinstance(value, str) or value.isprintable():
        return value
    return re.sub(r"[^\n\t]+", lambda line: printable(line[0]), value)
