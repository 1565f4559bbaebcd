"""Which of tau-bench's airline tasks reward doing nothing.

tau-bench is by Yao, Shinn, Razavi and Narasimhan (Sierra), under the MIT licence.
"""

from pathlib import Path

from bootcamp.traces import Trace
from bootcamp.traces.formats import read_traces

_WRITES = ("book_", "cancel_", "update_", "send_")


def airline_runs(folder: Path) -> list[Trace]:
    """GPT-4o's trials, from the fetched `tau-bench` set."""
    return list(read_traces(folder / "historical_trajectories" / "gpt-4o-airline.json"))


def expects_nothing(run: Trace) -> bool:
    """Whether the run's task asks for no change to the database and no particular output."""
    writes = any(action["name"].startswith(_WRITES) for action in run.meta["actions"])
    return not writes and not run.meta["outputs"]
