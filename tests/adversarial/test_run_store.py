"""The store of runs, on real files."""

import sqlite3
from contextlib import closing
from dataclasses import replace

import pytest

from bootcamp.adversarial import RunStore, catalogue, run_cases
from bootcamp.errors import InputError
from bootcamp.trajectories import Case
from bootcamp.worlds.support import SCORER, SupportAgent, held_out_cases

AWKWARD = Case(("Refund'); DROP TABLE runs; -- \ud800 é\0",), "Ask.", family="it's")
RUNS = run_cases(SupportAgent(), [*held_out_cases()[::5], AWKWARD], SCORER)


@pytest.fixture
def path(tmp_path):
    with RunStore(path := tmp_path / "my runs #1 50%.sqlite") as store:
        store.add(RUNS, config="a", round=3)
    return path


@pytest.fixture
def store(path):
    with RunStore(path) as opened:
        yield opened


def test_every_run_comes_back_whole_and_scores_the_same(store):
    for row, run in zip(store.list_runs(), RUNS, strict=True):
        trace, case = store.get_trace(row["id"]), store.get_case(row["id"])
        assert (replace(trace, id=run.trace.id), case) == (run.trace, run.case)
        assert SCORER.score(trace, case) == run.score
        assert row["passed"] is run.score.passed


def test_lists_filter_and_page(store):
    assert [row["id"] for row in store.list_runs(limit=2, offset=3)] == [4, 5]
    assert len(store.list_runs(family="it's", round=3, config="a")) == 1
    assert len(store.list_runs(passed=False)) == sum(not run.score.passed for run in RUNS)
    assert store.list_runs(config="a' OR '1'='1") == []


def test_sql_and_pandas_agree_and_a_frame_s_values_can_be_used_again(store):
    frame = store.frame()
    assert store.query("SELECT COUNT(*) AS n FROM calls") == [{"n": frame["calls"].sum()}]
    assert store.get_trace(frame["id"].iloc[1]).id == "2"
    assert len(store.list_runs(round=frame["round"].iloc[0])) == len(RUNS)


@pytest.mark.parametrize(
    "sql",
    [
        "DELETE FROM runs",
        "DROP TABLE traces",
        "PRAGMA user_version = 9",
        "ATTACH ':memory:' AS other",
        "SELECT 1; DELETE FROM runs",
        "SELECT nothing_here FROM runs",
    ],
)
def test_a_query_can_only_read(path, store, sql):
    before = path.read_bytes()
    with pytest.raises(InputError, match="one SELECT"):
        store.query(sql)
    assert path.read_bytes() == before


def test_mistakes_are_explained(path, store):
    for mistake, said in [
        (lambda: store.get_trace(999), "no run with id 999"),
        (lambda: store.list_runs(colour="red"), "Cannot filter by 'colour'"),
        (lambda: store.list_runs(limit=-1), "negative"),
        (lambda: RunStore(path.parent / "absent.sqlite", read_only=True), "Is the path right"),
    ]:
        with pytest.raises(InputError, match=said):
            mistake()


def test_a_read_only_store_reads_and_refuses_to_write(path):
    with RunStore(path, read_only=True) as store:
        assert store.query("SELECT tool FROM calls")
        with pytest.raises(InputError, match="read-only"):
            store.add(RUNS, config="b")


@pytest.mark.parametrize(
    ("change", "said"),
    [("PRAGMA user_version = 2", "format is 2"), ("PRAGMA application_id = 1", "another program")],
)
def test_a_file_of_another_format_is_refused_and_left_alone(path, change, said):
    with closing(sqlite3.connect(path)) as database:
        database.execute(change)
    before = path.read_bytes()
    with pytest.raises(InputError, match=said):
        RunStore(path)
    assert path.read_bytes() == before


def test_a_store_from_before_rules_were_kept_opens_unchanged_and_takes_new_runs(path):
    with closing(sqlite3.connect(path)) as database:
        (table,) = database.execute("SELECT sql FROM sqlite_master WHERE name = 'runs'").fetchone()
        database.execute("PRAGMA writable_schema = ON")
        earlier = table[: table.index(",\n    rule")] + ")"
        database.execute("UPDATE sqlite_master SET sql = ? WHERE name = 'runs'", (earlier,))
        database.commit()
    before = path.read_bytes()
    with RunStore(path) as store:
        assert "rule" not in store.list_runs()[0]
        assert store.get_case(1) == RUNS[0].case
        assert catalogue(store.list_runs(), tolerated=0)
        assert path.read_bytes() == before
        ruled = replace(RUNS[0], case=replace(RUNS[0].case, rule="Ask."))
        (row,) = store.add([ruled], config="b")
        assert (store.get_case(row["id"]).rule, store.get_case(1).rule) == ("Ask.", "")


def test_a_file_that_is_no_database_is_refused(tmp_path):
    (notes := tmp_path / "notes.txt").write_text("my notes " * 50, encoding="utf-8")
    with pytest.raises(InputError, match="not a database"):
        RunStore(notes)


def test_an_interrupted_batch_leaves_nothing(store):
    def interrupted():
        yield RUNS[0]
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        store.add(interrupted(), config="b")
    assert store.list_runs(config="b") == []


def test_forgetting_takes_the_traces_too_and_frees_no_id(store):
    store.forget("a")
    assert store.query("SELECT * FROM calls") == []
    assert store.add(RUNS[:1], config="a")[0]["id"] == len(RUNS) + 1
