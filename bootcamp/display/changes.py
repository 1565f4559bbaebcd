"""Two versions of some data, with what changed between them marked."""

import json
import re
from difflib import SequenceMatcher
from typing import Any

from markupsafe import Markup

from bootcamp.views import style
from bootcamp.views.blocks import View, side_by_side

# Whole words, so that a secret and its placeholder do not match on a stray letter.
_WORD = re.compile(r'[^\s",;]*[^\s",;.]|.', re.DOTALL)
_MARK = Markup('<span style="background:{};border-bottom:2px solid {}">{}</span>')
_BLOCK = Markup('<div style="{};font-size:12px;line-height:1.45">{}</div>')


def before_and_after(before: Any, after: Any) -> View:
    """Both as JSON, side by side: what went is marked on the left, what came on the right."""
    return View(
        lambda: _columns(before, after)._repr_html_(),
        lambda: f"Before\n{_json(before)}\n\nAfter\n{_json(after)}",
    )


def _columns(before: Any, after: Any) -> View:
    old, new = _WORD.findall(_json(before)), _WORD.findall(_json(after))
    edits = SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
    went = [("".join(old[start:end]), tag != "equal") for tag, start, end, _, _ in edits]
    came = [("".join(new[start:end]), tag != "equal") for tag, _, _, start, end in edits]
    columns = _marked(went, style.RED), _marked(came, style.GREEN)
    return side_by_side(*columns, titles=["Before", "After"])


def _marked(pieces: list[tuple[str, bool]], colour: str) -> View:
    marked = [
        _MARK.format(style.tint(colour), colour, text) if changed else text
        for text, changed in pieces
    ]
    return View(
        lambda: _BLOCK.format(style.MONO, Markup().join(marked)),
        lambda: "".join(text for text, _ in pieces),
    )


def _json(value: Any) -> str:
    return json.dumps(value, indent=2, ensure_ascii=False, default=repr)
