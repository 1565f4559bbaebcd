"""Storing an experiment's runs in a cell's text, since the grader reads only the cells' text."""

import re
import sys
import zlib
from contextlib import suppress
from pathlib import Path
from typing import Any

from markupsafe import Markup

from bootcamp.errors import InputError
from bootcamp.exams.experiments import Experiment
from bootcamp.exams.packing import pack, same_runs, unpack
from bootcamp.views import style
from bootcamp.views.blocks import View, note, stacked

EARLIER_RUNS = Path("earlier-runs")

_FIRST_LINE = re.compile(r"""^carried *= *(?:\.\.\.|None|"[^"\n]*"|'[^'\n]*')(?= *(?:#|$))""", re.M)
_REPLACE = re.compile(r", *replace *= *True")
_TO_COPY = Markup(
    '<pre style="user-select:all;-webkit-user-select:all;white-space:pre;overflow-x:auto;'
    'padding:6px;border:{}">{}</pre>'
)


def carry(carried: Any, *, replace: bool = False) -> View:
    """Write the notebook's `my_experiment` into the running cell, as the value of `carried`.

    Runs that the cell already holds may have been paid for, so they stay unless `replace` is set.
    Replaced runs are saved to a file.

    The experiment is looked up by name, not passed in, so that the cell also runs in a new kernel,
    where it does not exist. Once the cell holds the runs, `my_experiment` is deleted.
    """
    variables = sys._getframe(1).f_globals
    experiment, held = variables.get("my_experiment"), _held(carried)
    if not isinstance(experiment, Experiment):
        return held or note("There is nothing to carry yet. Run your experiment first.", style.GREY)
    try:
        packed = pack(experiment)
    except InputError as error:
        return note(f"Not carried. {error}", style.ORANGE)
    if held and same_runs(carried, packed):
        # An answer that used it would pass here but fail in the grader, which runs no agent.
        del variables["my_experiment"]
        return held
    if held and not replace:
        return note(
            "This cell holds OTHER runs than your latest experiment, and those are what is marked. "
            "To hand in the latest, run it with carry(carried, replace=True).",
            style.ORANGE,
        )
    try:
        kept = f" The earlier runs are kept in {_keep(carried)}." if held else ""
    except OSError as error:
        return note(f"Not carried, as the earlier runs could not be kept: {error}", style.ORANGE)
    _rewrite_cell(variables, line := f'carried = "{packed}"')
    return stacked(
        note(f"Packed.{kept} Now run this cell ONCE MORE, and save the notebook.", style.ORANGE),
        note(
            "If the cell's first line did not change (it does not in Colab), click the line below, "
            "copy it, and paste it over the first line.",
            style.GREY,
        ),
        View(lambda: _TO_COPY.format(style.RULE, line), lambda: line),
    )


def _held(carried: Any) -> View | None:
    with suppress(InputError):
        found = unpack(carried)
        return note(
            f"This cell carries {len(found.development)} development and {len(found.held_out)} "
            f"held-out cases, each run before and after this change: {found.change}",
            style.GREEN,
        )
    return None


def _keep(packed: str) -> Path:
    EARLIER_RUNS.mkdir(exist_ok=True)
    path = EARLIER_RUNS / f"{zlib.crc32(packed.encode()):08x}.txt"
    path.write_text(packed, encoding="utf-8")
    return path


def _rewrite_cell(variables: dict[str, Any], line: str) -> None:
    """Ask the editor to replace the cell's `carried = ...` line, by the means that `%load` uses."""
    shell = variables["get_ipython"]() if "get_ipython" in variables else None
    source = shell.history_manager.input_hist_raw[-1] if shell else ""
    if shell and _FIRST_LINE.search(source):
        shell.set_next_input(_FIRST_LINE.sub(line, _REPLACE.sub("", source), 1), replace=True)
