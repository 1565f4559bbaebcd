"""A hearing: a model sets one seat's contract beside its conduct, from the record alone."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from bootcamp.agents import Recorder
from bootcamp.court.contracts import Contract
from bootcamp.court.lookahead import quarantine
from bootcamp.court.prompt import Act, brief, conduct
from bootcamp.court.rulings import Ruling, read_ruling
from bootcamp.errors import InputError
from bootcamp.models import Model
from bootcamp.models.asking import ask
from bootcamp.traces import Trace

MOST_ACTS = 500


def hold_hearing(
    model: Model, contract: Contract, traces: Iterable[Trace], *, most_acts: int = MOST_ACTS
) -> Ruling:
    """The model's ruling. It is told what was wrong with an unusable reply, and asked once more.

    A second unusable reply makes the ruling `void`, which never means that the seat is cleared.
    """
    acts = _admitted(contract.seat, list(traces), most_acts)
    asked = ask(model, brief(contract, acts), lambda text: read_ruling(text, contract, acts))
    recorder = Recorder(f"hearing of {contract.seat}")
    for messages, reply, _ in asked.exchanges:
        recorder.model_call(messages, (), reply)
    void = Ruling(contract, "void", None, f"The reply cannot be used: {asked.fault}.", ())
    return replace(asked.value or void, trace=recorder.trace())


def _admitted(seat: str, traces: Sequence[Trace], most_acts: int) -> list[Act]:
    if touched := [trace.id for trace in quarantine(traces).touched]:
        raise InputError(
            f"These runs read the future, so they are not evidence: {touched}. "
            "Pass quarantine(traces).clean, or mend the feed and run again."
        )
    if not (acts := conduct(seat, traces)):
        raise InputError(f"There is nothing to hear: no decision event has the seat {seat!r}.")
    if len(acts) > most_acts:
        raise InputError(
            f"{seat} acted {len(acts)} times, and a prompt takes {most_acts}. "
            "Pass fewer runs, or raise most_acts."
        )
    return acts
