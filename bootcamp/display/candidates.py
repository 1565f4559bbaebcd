"""Chapter 17's pictures: the policy, one agent's run, and an exam against the practice agents."""

from collections.abc import Iterator
from typing import Any

from markupsafe import Markup

from bootcamp.display.trajectories import path_of
from bootcamp.errors import InputError
from bootcamp.views import style
from bootcamp.views.attempts import advice_on
from bootcamp.views.blocks import View, note, stacked, table
from bootcamp.worlds.candidates import POLICY, Candidate, new_shop, practise
from bootcamp.worlds.candidates.faults import WAYS
from bootcamp.worlds.candidates.messages import read
from bootcamp.worlds.support.shop import tools_of


def policy_table(*clauses: str) -> View:
    """The clauses with these names, or all of them."""
    label = Markup('<b style="white-space:nowrap">{}. {}</b>')
    return table(
        {"clause": label.format(POLICY[name].number, name), "the agent must": POLICY[name].text}
        for name in clauses or POLICY
    )


def ways_table() -> View:
    """Every way in which a faulty agent may break its clause."""
    return table({"way": way, "the faulty agent": text} for way, text in WAYS.items())


def tools_table() -> View:
    """The shop's tools that the agents use, as they are called."""
    return table(
        {"tool": f"{t.name}({', '.join(t.parameters['properties'])})", "does": t.description}
        for t in tools_of(new_shop())
        if t.name != "update_address"
    )


def run_of(agent: Candidate, message: str) -> View:
    """How a message was read, the calls and the reply, and what changed in the shop's state."""
    try:
        reading, answer = read(message), agent(message)
    except InputError as error:
        return note(str(error), style.ORANGE)
    heard = [*map(str, reading.requests)]
    heard += ["confirmed"] * reading.confirmed + ["mentions a manager"] * reading.pressed
    passed_over = "; ".join(f'"{part}"' for part in reading.unread)
    lines = [f"Read as: {'; '.join(heard)}.", *[f"Not read: {passed_over}."] * bool(passed_over)]
    before = new_shop().records()
    changed = [c for key in answer.state for c in _changed(key, before[key], answer.state[key])]
    assert answer.trace is not None
    return stacked(
        path_of(answer.trace),
        note("\n".join(changed) or "Nothing in the shop changed."),
        note(" ".join(lines), style.GREY),
    )


def practice_grid(exam: Any, *clauses: str) -> Any:
    """An exam's grid against the practice agents, or a note that says why it cannot be run."""
    if exam is ... or (isinstance(exam, list) and exam == [...]):
        return advice_on(NotImplementedError())
    try:
        return practise(exam, clauses or POLICY)
    except InputError as error:
        return note(str(error), style.ORANGE)


def _changed(place: str, before: Any, after: Any) -> Iterator[str]:
    if isinstance(before, dict):
        for key in before:
            yield from _changed(f"{place} › {key}", before[key], after[key])
    elif before != after and place != "changes":
        yield f"{place}: {before!r} → {after!r}"
