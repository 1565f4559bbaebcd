"""A trajectory as a row of calls, its marks as dots, and repeated trials as a grid and curves."""

from collections.abc import Collection
from typing import Any

from markupsafe import Markup

from bootcamp.traces import Event, Trace
from bootcamp.traces.totals import totals
from bootcamp.trajectories import pass_at_k, pass_hat_k
from bootcamp.trajectories.calls import call_text
from bootcamp.trajectories.pictures import score_grid
from bootcamp.trajectories.reliability import Trials
from bootcamp.views import style
from bootcamp.views.blocks import View
from bootcamp.views.charts import chart

__all__ = ["path_of", "reliability_chart", "score_grid"]

_CHIP = Markup(
    '<span style="{mono};font-size:12px;padding:2px 8px;border-radius:10px;'
    'border:1px solid {colour};background:{wash}">{text}</span>'
)
_FLOW = Markup('<div style="display:flex;flex-wrap:wrap;gap:4px 6px;margin:4px 0">{}</div>')
_SAID = Markup('<div style="margin:4px 0;overflow-wrap:anywhere"><b>{}</b> {}</div>')
_FRAME = Markup(
    '<div style="border-left:3px solid {};padding:1px 12px;margin:6px 0;font-size:13px">{}'
    '<div style="opacity:.75">{}</div></div>'
)


def path_of(trace: Trace, flagged: Collection[int] = ()) -> View:
    """What was said, with the calls between. `flagged` marks calls by their numbers, from 0."""

    def html() -> Markup:
        lines, chips, position = [], [], 0
        for event in trace:
            if event.get("kind") == "tool_call":
                chips.append(_chip(position, event, position in flagged))
                position += 1
            elif event.get("kind") in ("request", "decision"):
                lines += [_FLOW.format(Markup().join(chips)), _said(event)]
                chips = []
        lines.append(_FLOW.format(Markup().join(chips)))
        return _FRAME.format(style.GREY, Markup().join(lines), _spent(trace))

    def text() -> str:
        return "\n".join([*map(call_text, trace.of_kind("tool_call")), _spent(trace)])

    return View(html, text)


def reliability_chart(trials: Trials) -> View:
    """Every trial of every task, beside pass@k and pass^k for each k that the trials allow."""
    ks = range(1, min(map(len, trials.values())) + 1)

    def draw(axes: Any) -> None:
        _draw_trials(axes[0], trials)
        for name, measure in {"pass@k: any of k": pass_at_k, "pass^k: all k": pass_hat_k}.items():
            rates = [measure(trials, k) for k in ks]
            axes[1].plot(ks, rates, "o-" if measure is pass_at_k else "s--", label=name)
            axes[1].text(ks[-1] * 1.04, rates[-1], f"{rates[-1]:.0%}", va="center")
        axes[1].set(xticks=ks, xlabel="k", ylim=(0, 1.05), xlim=(0.7, ks[-1] + 0.8))
        axes[1].yaxis.set_major_formatter("{x:.0%}")
        axes[1].legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=2)

    description = f"Trials of {len(trials)} tasks, with pass@k and pass^k for k up to {ks[-1]}."
    return chart(draw, description, size=(8.5, 2.8), grid=(1, 2))


def _draw_trials(axes: Any, trials: Trials) -> None:
    ranked = sorted(trials.values(), key=sum, reverse=True)
    size = min(30, 20_000 / len(ranked) ** 2)  # an area that keeps neighbours apart
    for passed, marker, colour in ((True, "s", style.GREEN), (False, "x", style.RED)):
        cells = [(x, y) for x, t in enumerate(ranked, 1) for y, p in enumerate(t, 1) if p == passed]
        places = [x for x, _ in cells], [y for _, y in cells]
        axes.scatter(
            *places, s=size, marker=marker, c=colour, label="passed" if passed else "failed"
        )
    axes.set(xlabel="tasks, best first", ylabel="trial", yticks=range(1, max(map(len, ranked)) + 1))
    axes.locator_params(axis="x", integer=True)
    axes.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=2)


def _chip(position: int, call: Event, flagged: bool) -> Markup:
    colour = style.ORANGE if flagged else style.RED if call.get("error") else style.BLUE
    text = f"{'⚑ ' * flagged}{position}. {call_text(call)}{' ✗ failed' * bool(call.get('error'))}"
    return _CHIP.format(mono=style.MONO, colour=colour, wash=style.tint(colour), text=text)


def _said(event: Event) -> Markup:
    who = "User:" if event["kind"] == "request" else "Agent:"
    return _SAID.format(who, event.get("detail", "").removeprefix("answer: "))


def _spent(trace: Trace) -> str:
    used, seconds = totals(trace), sum(event.get("duration_ms") or 0 for event in trace) / 1000
    calls = f"{used.tool_calls} call{'s' * (used.tool_calls != 1)}"
    cents = f", {100 * used.cost:.1f} cents" if used.llm_calls else ""
    return f"{calls}, {seconds:.1f} s{cents}"
