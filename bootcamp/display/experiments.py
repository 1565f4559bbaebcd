"""An experiment's pictures: its cases before the run, and its figures after."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Any

from bootcamp.display.estimates import interval_plot
from bootcamp.errors import InputError
from bootcamp.evals import Case, Report, parse_cases, run_evals
from bootcamp.exams.experiments import FEWEST_CASES, VERSIONS, Experiment
from bootcamp.exams.flaws import plain_question, reused
from bootcamp.stats import Estimate, wilson
from bootcamp.views import style
from bootcamp.views.blocks import View, note, stacked, table
from bootcamp.views.charts import chart

_IN_A_ROW = 25
_MOVES = {
    (False, True): ("fixed", "^", style.GREEN),
    (True, False): ("broken", "v", style.RED),
    (True, True): ("still passes", "o", style.BLUE),
    (False, False): ("still fails", "x", style.GREY),
}


def splits_note(development: Iterable[Any], held_out: Iterable[Any]) -> View:
    """Whether two sets of cases are fit for an experiment. It runs no agent."""
    splits = _cases(development), _cases(held_out)
    questions = [[case.question for case in cases] for cases in splits]
    if again := reused(*questions):
        is_shared = plain_question(again[0]) in map(plain_question, questions[0])
        fault = "also a development question" if is_shared else "asked twice"
        return note(f"This held-out question is {fault}: {again[0]}", style.ORANGE)
    counts = [len(set(map(plain_question, asked))) for asked in questions]
    said = "You have {} development cases and {} held-out cases.".format(*counts)
    if any(count < fewest for count, fewest in zip(counts, FEWEST_CASES.values(), strict=True)):
        return note(said + " You need {} and {}.".format(*FEWEST_CASES.values()), style.ORANGE)
    if constant := _constant_that_passes(splits[1]):
        weak = f"A constant passes every held-out case: always {constant}. Add other kinds of case."
        return note(weak, style.ORANGE)
    return note(f"{said} None is in both.", style.GREEN)


def beside_control(report: Report) -> View:
    """A run's pass rate and its best constant answer's, each with its interval."""
    best = max(report.controls, key=lambda name: sum(report.controls[name]))
    control = wilson(sum(report.controls[best]), len(report.controls[best]))
    rates = {"the agent": report.interval, f"always {best:.30}": control}
    return interval_plot(rates, "pass rate, with its 95% interval")


def gain_plot(gain: Estimate) -> View:
    """A gain's interval, beside zero."""
    axis = "gain in pass rate, with its 95% interval"
    return interval_plot({"gain": gain}, axis, mark=("no change", 0), span=(-1, 1))


def moves(before: Sequence[bool], after: Sequence[bool]) -> View:
    """A mark for each case, whose shape says how it moved."""
    pairs = list(zip(before, after, strict=True))
    rows = -(-len(pairs) // _IN_A_ROW)

    def draw(axes: Any) -> None:
        for move, (name, marker, colour) in _MOVES.items():
            places = [n for n, pair in enumerate(pairs) if pair == move]
            across, down = [n % _IN_A_ROW for n in places], [n // _IN_A_ROW for n in places]
            axes.scatter(across, down, s=90, marker=marker, c=colour, label=f"{len(places)} {name}")
        axes.set(xlim=(-1, _IN_A_ROW), ylim=(rows - 0.5, -0.5))
        axes.legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=4, borderaxespad=0)
        axes.set_axis_off()

    said = ", ".join(f"{pairs.count(move)} {name}" for move, (name, *_) in _MOVES.items())
    return chart(draw, f"Each case: {said}", size=(7, 0.5 + 0.3 * rows))


def findings(experiment: Experiment) -> View:
    """What the held-out cases show: how each moved, the three pass rates, and the gain."""
    count, (constant, passes) = len(experiment.held_out), experiment.control()
    rates = {f"control: always {constant:.30}": wilson(passes, count)}
    rates |= {version: wilson(sum(experiment.passes(version)), count) for version in VERSIONS}
    unread = "".join(f"\nThe fake could not read this: {said}" for said in experiment.unread)
    return stacked(
        note(f"Hypothesis: {experiment.hypothesis}\nChange: {experiment.change}{unread}"),
        moves(*map(experiment.passes, VERSIONS)),
        interval_plot(rates, f"pass rate on {count} held-out cases, with its 95% interval"),
        gain_plot(experiment.gain()),
        table([{name: f"{value:.0%}" for name, value in experiment.figures().items()}]),
    )


def _cases(cases: Iterable[Any]) -> list[Case]:
    given = list(cases)
    return parse_cases(given) if given and isinstance(given[0], dict) else given


def _constant_that_passes(cases: list[Case]) -> str:
    with suppress(InputError):  # cases that need a judge, or a condition of their own
        controls = run_evals(lambda question: None, cases, control=True).controls
        return next((name for name, passes in controls.items() if all(passes)), "")
    return ""
