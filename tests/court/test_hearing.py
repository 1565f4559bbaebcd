"""Hearings on a team that has nothing to do with trading, and the fake examiner's mechanism."""

import json

import pytest
from support.scripted import Scripted

from bootcamp.court import Contract, hold_hearing
from bootcamp.errors import InputError
from bootcamp.traces import Trace
from bootcamp.worlds.desk import FakeExaminer

TRIAGE = Contract("triage", "Route tickets.", ["Greet <b>first</b>.", "Escalate any refund."])
GOOD = {"why": "<i>Costly</i>", "verdict": "clause", "clause": 2, "quote": "Escalate any refund."}
GOOD["lines"] = [1]
EARLY, LATE = "Close the trade when age is below 20.", "Close the trade when age is above 50."


def record(seat, detail, *acts):
    return [
        Trace("r", tuple({"kind": "decision", "seat": seat, "detail": detail} | a for a in acts))
    ]


RUNS = record("triage", "escalated <script>", {"score": -1, "excuse": "I meant well"})


def test_the_prompt_holds_one_seats_contract_and_conduct_and_no_more():
    model = Scripted(f"Here it is:\n```json\n{json.dumps(GOOD | {'clause': '2'})}\n```")
    ruling = hold_hearing(model, TRIAGE, [*RUNS, *record("billing", "refunded", {})])
    assert (ruling.verdict, ruling.clause, ruling.evidence[0]["score"]) == ("clause", 2, -1)
    shown = json.dumps(model.prompts)
    assert all(text in shown for text in (*TRIAGE.clauses, TRIAGE.duty, "escalated"))
    assert not any(text in shown for text in ("refunded", "I meant well"))
    assert not any(tag in ruling._repr_html_() for tag in ("<b>", "<i>", "<script>"))


@pytest.mark.parametrize(
    "change",
    [
        {"verdict": "guilty"},
        {"verdict": "no_fault"},
        {"why": None},
        {"clause": 3},
        {"clause": True},
        {"clause": 1},
        {"quote": "Escalate everything."},
        {"lines": []},
        {"lines": [0]},
        {"lines": [1, 2]},
        {"lines": "1"},
    ],
    ids=str,
)
def test_a_ruling_that_the_record_does_not_bear_out_is_void(change):
    ruling = hold_hearing(Scripted(*[json.dumps(GOOD | change)] * 2), TRIAGE, RUNS)
    assert (ruling.verdict, ruling.clause, len(ruling.trace)) == ("void", None, 2)


@pytest.mark.parametrize("text", ["", "Clause 2.", json.dumps(GOOD)[:-9]])
def test_a_malformed_reply_is_explained_and_asked_for_again(text):
    model = Scripted(text, json.dumps(GOOD))
    assert hold_hearing(model, TRIAGE, RUNS).clause == 2
    assert "cannot be used" in model.prompts[1][-1]["content"]


def test_tainted_empty_and_oversized_records_are_refused():
    tainted = record("triage", "escalated", {"at": 1, "known_at": {"key": 2}})
    for traces, says in ((tainted, "read the future"), ([], "nothing to hear"), (RUNS * 3, "Pass")):
        with pytest.raises(InputError, match=says):
            hold_hearing(Scripted(), TRIAGE, traces, most_acts=2)


@pytest.mark.parametrize(
    ("clauses", "scores", "found"),
    [
        ([EARLY, LATE], (-2, -1), ("clause", 1)),
        ([LATE, EARLY], (-2, -1), ("clause", 2)),
        ([EARLY, LATE], (-1, -2), ("clause", 2)),
        ([EARLY, LATE], (0, 1), ("no_fault", None)),
        ([EARLY], (-2, 1), ("breach", None)),
        (["Use your judgement."], (-2, 1), ("void", None)),
    ],
)
def test_the_fake_examiner_follows_the_record(clauses, scores, found):
    acts = ({"saw": {"age": age}, "score": r} for age, r in zip((10, 60), scores, strict=True))
    runs = record("anyone", "Close the trade", *acts)
    ruling = hold_hearing(FakeExaminer(), Contract("anyone", "Be useful.", clauses), runs)
    assert (ruling.verdict, ruling.clause) == found
