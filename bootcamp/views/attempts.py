"""Showing a student's function at work, when that function may be unwritten or wrong."""

import io
import sys
import traceback
from collections.abc import Callable
from contextlib import redirect_stderr, redirect_stdout
from typing import Any

from bootcamp.views import style
from bootcamp.views.blocks import View, note, stacked

PRINTED_SHOWN = 2_000
PRINTED_BEFORE_STOPPING = 2_000_000
"""In characters. So much printing means a loop that never ends."""
NOT_DRAWN = "Your answer could not be shown at work."


class _EndlessPrinting(BaseException):
    """Not an `Exception`, so that a loop which catches those still stops."""


class _CappedOutput(io.StringIO):
    def write(self, text: str) -> int:
        if self.tell() > PRINTED_BEFORE_STOPPING:
            raise _EndlessPrinting
        return super().write(text)


def when_attempted(show: Callable[[], Any]) -> Any:
    """What `show` makes from a student's function, or a note that says why it cannot be shown.

    No error becomes a traceback, and only the start of what the function prints is kept.
    """
    printed = _CappedOutput()
    try:
        with redirect_stdout(printed), redirect_stderr(printed):
            thing = show()
    except (Exception, _EndlessPrinting) as error:
        return advice_on(error)
    finally:
        sys.stdout.write(_start_of(printed.getvalue()))
    if not hasattr(thing, "_repr_html_"):
        return thing
    view = thing if isinstance(thing, View) else stacked(thing)
    # A picture is drawn later, when it is shown, and a wrong answer can break it then.
    return View(
        lambda: _or_advice(view.html, lambda advice: advice.html()),
        lambda: _or_advice(view.text, lambda advice: advice.text()),
    )


def advice_on(error: BaseException) -> View:
    """A note on an error that came from a student's function, or from what it returned."""
    if isinstance(error, NotImplementedError):
        return note("Write your answer above, then run this cell again to see it work.", style.GREY)
    if isinstance(error, _EndlessPrinting):
        cause = "It printed without end, so it was stopped. Does each of its loops finish?"
    else:
        cause = _cause(error)
    return note(f"{NOT_DRAWN} {cause}\nRun its check, below, to see what is wrong.", style.ORANGE)


def _cause(error: BaseException) -> str:
    said = f"{type(error).__name__}: {error}"[:300]
    frames = list(traceback.walk_tb(error.__traceback__))
    frame, line = frames[-1]
    if frame.f_globals.get("__name__") != "__main__" or frame.f_code.co_name.startswith("<"):
        return f"It may have returned the wrong kind of value ({said})."
    return f"{frame.f_code.co_name}() stopped at line {line} of its cell with {said}"


def _or_advice(draw: Callable[[], str], draw_advice: Callable[[View], str]) -> str:
    try:
        return draw()
    except Exception as error:
        return draw_advice(advice_on(error))


def _start_of(printed: str) -> str:
    if len(printed) <= PRINTED_SHOWN:
        return printed
    return f"{printed[:PRINTED_SHOWN]}\n... and {len(printed) - PRINTED_SHOWN:,} more characters\n"
