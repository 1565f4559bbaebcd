"""Every run with its score and its whole trace, in one SQLite file."""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from bootcamp.adversarial import database
from bootcamp.adversarial.packing import Packer, unpack
from bootcamp.adversarial.runs import Run
from bootcamp.errors import InputError
from bootcamp.traces import Trace
from bootcamp.trajectories import Case

if TYPE_CHECKING:
    import pandas

Row = dict[str, Any]

_FILTERS = ("config", "round", "split", "family", "trigger", "passed")


class RunStore:
    """The tables are `runs`, `rounds` and `calls`. With no path, the store lives in memory."""

    def __init__(self, path: str | Path | None = None, *, read_only: bool = False) -> None:
        self._database = database.connect(None if path is None else Path(path), read_only)
        self._read_only = read_only

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def close(self) -> None:
        self._database.close()

    def add(
        self, runs: Iterable[Run], *, config: str, round: int = 0, split: str = "attack"
    ) -> list[Row]:
        """Keep all of the runs or none, and return their rows with their new ids."""
        packer, place = Packer(self._database), {"config": config, "round": round, "split": split}
        with self._database:
            return [self._add(run, place | run.row(), packer) for run in runs]

    def add_round(self, config: str, round: int, examples: int, cost: float, fault: str) -> None:
        """Note a round's examples, what its adversary cost, and why it had no attacks, if so."""
        row = {"config": config, "round": round, "examples": examples}
        with self._database:
            self._insert("rounds", row | {"adversary_cost": cost, "fault": fault})

    def forget(self, config: str) -> None:
        """Delete one configuration's runs and rounds."""
        self._require_writable()
        with self._database:
            self._database.execute("DELETE FROM runs WHERE config = ?", (config,))
            self._database.execute("DELETE FROM rounds WHERE config = ?", (config,))

    def list_runs(self, *, limit: int | None = None, offset: int = 0, **equal: Any) -> list[Row]:
        """Rows, oldest first, filtered by config, round, split, family, trigger or passed."""
        if unknown := set(equal) - set(_FILTERS):
            raise InputError(f"Cannot filter by {min(unknown)!r}. Use: {', '.join(_FILTERS)}.")
        if offset < 0 or (limit is not None and limit < 0):
            raise InputError("limit and offset cannot be negative.")
        where = " AND ".join(f'"{column}" IS ?' for column in equal) or "1"
        sql = f"SELECT * FROM runs WHERE {where} ORDER BY id LIMIT ? OFFSET ?"
        rows = self.query(sql, *equal.values(), -1 if limit is None else limit, offset)
        return [row | {"passed": _verdict(row["passed"])} for row in rows]

    def get_trace(self, id: int) -> Trace:
        """A run's whole trace, named by the run's id."""
        row = self._one(id)
        events = unpack(self._database, json.loads(row["events"]), json.loads(row["shared"]))
        return Trace(str(row["id"]), events, json.loads(row["meta"]))

    def get_case(self, id: int) -> Case:
        """The case that caused a run, so that the run can be scored again."""
        row = self._one(id)
        turns, reference = (tuple(json.loads(row[key])) for key in ("turns", "reference"))
        return Case(turns, row["expected"], reference, row["family"], row["trigger"], row["why"])

    def query(self, sql: str, *parameters: Any) -> list[Row]:
        """The rows of one SELECT, with a parameter for each `?`. It cannot change the store."""
        columns, rows = database.select(self._database, sql, parameters)
        return [dict(zip(columns, row, strict=True)) for row in rows]

    def frame(self, sql: str = "SELECT * FROM runs", *parameters: Any) -> pandas.DataFrame:
        """The same as `query`, as a DataFrame."""
        import pandas

        columns, rows = database.select(self._database, sql, parameters)
        return pandas.DataFrame(rows, columns=columns)

    def _one(self, id: int) -> Row:
        if not (rows := self.query("SELECT * FROM runs JOIN traces ON run = id WHERE id = ?", id)):
            raise InputError(f"There is no run with id {id!r}. list_runs() gives the ids.")
        return rows[0]

    def _add(self, run: Run, row: Row, packer: Packer) -> Row:
        id = self._insert("runs", row)
        events, shared = packer.pack(run.trace)
        case = {"turns": run.case.turns, "reference": run.case.reference}
        values = case | {"meta": run.trace.meta, "events": events, "shared": shared}
        self._insert("traces", {"run": id} | {key: json.dumps(v) for key, v in values.items()})
        return {"id": id} | row

    def _insert(self, table: str, row: Mapping[str, Any]) -> int | None:
        self._require_writable()
        columns, marks = '", "'.join(row), ", ".join("?" * len(row))
        sql = f'INSERT INTO {table} ("{columns}") VALUES ({marks})'
        return self._database.execute(sql, database.bindable(row.values())).lastrowid

    def _require_writable(self) -> None:
        if self._read_only:
            raise InputError("This store was opened read-only.")


def _verdict(stored: int | None) -> bool | None:
    return None if stored is None else bool(stored)
