"""The runs that a server offers. A client names a run, and never a path."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from bootcamp.adversarial import RunStore
from bootcamp.errors import InputError
from bootcamp.traces import Trace
from bootcamp.traces.formats import read_traces, stream_traces
from bootcamp.traces.totals import totals

Row = dict[str, Any]

_SQLITE = b"SQLite format 3\0"


class Found(NamedTuple):
    """A run's trace, with its scored row if it came from a store."""

    trace: Trace
    row: Row | None = None


class Sources:
    """Stores and trace files, by file name. Each call reads afresh, so new runs appear."""

    def __init__(self, paths: Sequence[Path]) -> None:
        if twice := [name for name, n in Counter(path.name for path in paths).items() if n > 1]:
            raise InputError(f"Two sources are called {twice[0]}. Rename one.")
        self._paths = {path.name: path for path in paths}
        for name in self._paths:
            self.list_runs(name, offset=0, limit=1)  # a wrong file must fail at the start

    @property
    def names(self) -> list[str]:
        return list(self._paths)

    def list_runs(self, source: str, offset: int, limit: int, **equal: Any) -> list[Row]:
        """A page of one source's runs. Each has the name that finds it again under `run`."""
        if _is_store(path := self._path(source)):
            with RunStore(path, read_only=True) as store:
                rows = store.list_runs(limit=limit, offset=offset, **equal)
            return [{"run": f"{source}#{row.pop('id')}", **row} for row in rows]
        if equal:
            raise InputError(f"{source} is a trace file, and only a store can be filtered.")
        return list(islice(_trace_rows(path, offset), limit))

    def find(self, run: str) -> Found:
        source, _, number = run.rpartition("#")
        if not (source and number.isdecimal() and len(number) < 18 and int(number) > 0):
            raise InputError(f"{run!r:.80} is not a run's name. list_runs gives them.")
        if _is_store(path := self._path(source)):
            with RunStore(path, read_only=True) as store:
                trace = store.get_trace(int(number))
                return Found(trace, store.query("SELECT * FROM runs WHERE id = ?", int(number))[0])
        for trace in islice(read_traces(path), int(number) - 1, None):
            return Found(trace)
        raise InputError(f"{source} has fewer than {number} traces.")

    def _path(self, source: str) -> Path:
        if not self._paths:
            raise InputError("This server has no runs. Start it as `bootcamp mcp FILE...`.")
        if source not in self._paths:
            raise InputError(f"There is no source {source!r:.80}. Use one of {self.names}.")
        return self._paths[source]


def _is_store(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(len(_SQLITE)) == _SQLITE


def _trace_rows(path: Path, offset: int) -> Iterator[Row]:
    for number, stream in islice(enumerate(stream_traces(path), 1), offset, None):
        counts = asdict(totals(stream.events))
        del counts["traces"]
        yield {"run": f"{path.name}#{number}", "trace_id": stream.id, **counts}
