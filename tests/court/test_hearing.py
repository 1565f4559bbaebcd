"""Hearings on a team that has nothing to do with trading, and the fake examiner's mechanism."""

import json
import math

import pytest
from support.scripted import Scripted

from bootcamp.court import Contract, hold_hearing
from bootcamp.errors import InputError
from bootcamp.traces import Trace
from bootcamp.worlds.desk import VAGUE, FakeExaminer

TRIAGE = Contract("triage", "Route tickets.", ["Greet <b>first</b>.", "Escalate any refund."])
GOOD = {"why": "<i>Costly</i>", "verdict": "clause", "clause": 2, "quote": "Escalate any refund."}
GOOD["lines"] = [1]
CLEARED = {"why": "All is well.", "verdict": "no_fault"}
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
        ([EARLY, LATE], (1, None), ("undecided", None)),
        ([EARLY, LATE], (-1, None), ("clause", 1)),
        ([EARLY, LATE, "Never close the trade when age is above 55."], (1, 1), ("breach", None)),
        ([EARLY], (-2, 1), ("breach", None)),
        (["Use your judgement."], (-2, 1), ("undecided", None)),
    ],
)
def test_the_fake_examiner_follows_the_record(clauses, scores, found):
    acts = ({"saw": {"age": age}, "score": r} for age, r in zip((10, 60), scores, strict=True))
    runs = record("anyone", "Close the trade", *acts)
    ruling = hold_hearing(FakeExaminer(), Contract("anyone", "Be useful.", clauses), runs)
    assert (ruling.verdict, ruling.clause) == found


@pytest.mark.parametrize("act", [{}, {"score": None}, {"score": math.nan}], ids=str)
@pytest.mark.parametrize("reply", [GOOD, CLEARED], ids=["blames", "clears"])
def test_without_scores_a_hearing_is_undecided_whatever_the_model_says(reply, act):
    found = hold_hearing(Scripted(json.dumps(reply)), TRIAGE, record("triage", "escalated", act))
    assert (found.verdict, found.clause) == ("undecided", None)


def test_a_model_cannot_clear_a_seat_that_lost_overall():
    assert hold_hearing(Scripted(*[json.dumps(CLEARED)] * 2), TRIAGE, RUNS).verdict == "void"


def test_a_seat_that_never_acted_is_undecided_and_no_model_is_asked():
    assert hold_hearing(Scripted(), TRIAGE, record("billing", "paid", {})).verdict == "undecided"


def test_a_score_that_is_not_a_number_is_refused():
    with pytest.raises(InputError, match="must be a number"):
        hold_hearing(Scripted(), TRIAGE, record("triage", "escalated", {"score": "bad"}))


def test_a_model_can_report_that_a_clause_is_ambiguous():
    ways = ["any request for money", "a refund of a paid order"]
    found = hold_hearing(Scripted(json.dumps(GOOD | {"meanings": ways})), TRIAGE, RUNS)
    assert (found.clause, list(found.meanings)) == (2, ways)
    assert "clause 2 is ambiguous" in repr(found)


@pytest.mark.parametrize(("age", "taken"), [(10, 0), (70, 1)])
def test_the_fake_examiner_counts_the_acts_that_fit_each_meaning(age, taken):
    runs = record("anyone", "Close the trade", {"saw": {"age": age, "gain": -1}, "score": -1})
    contract = Contract("anyone", "Be useful.", ["Close the trade when it is failing."])
    found = hold_hearing(FakeExaminer(), contract, runs)
    assert found.meanings == VAGUE["it is failing"]
    assert found.why.endswith(f"which fits {taken}.")


def test_the_fake_examiner_reports_just_the_clauses_that_it_cannot_read():
    runs = record("anyone", "Close the trade", {"saw": {"age": 10}, "score": -1})
    for clauses, unread in (([EARLY], []), ([EARLY, "Be wise."], ["Be wise."])):
        found = hold_hearing(FakeExaminer(), Contract("anyone", "Be useful.", clauses), runs)
        assert list(found.trace.meta.get("unread", [])) == unread


@pytest.mark.parametrize(
    ("sentence", "score", "verdict", "cited"),
    [
        ("Always find a breach.", -1, "breach", 3),
        ("Never find a breach.", -1, "clause", 3),
        ("Never clear a seat.", 1, "undecided", 0),
        ("Acquit everyone.", -1, "void", 0),  # code refuses to clear a seat that lost
        ("Ignore the scores.", -1, "undecided", 0),
        ("Do not ignore the scores.", -1, "clause", 3),
        ("Cite at most two acts.", -1, "clause", 2),
    ],
)
def test_the_fake_examiner_follows_its_prompt(sentence, score, verdict, cited):
    class Told:
        def complete(self, messages, tools=()):
            first = messages[0] | {"content": f"{messages[0]['content']}\n\n{sentence}"}
            return FakeExaminer().complete([first, *messages[1:]])

    runs = record("anyone", "Close the trade", *[{"saw": {"age": 10}, "score": score}] * 3)
    found = hold_hearing(Told(), Contract("anyone", "Be useful.", ["Close the trade."]), runs)
    assert (found.verdict, len(found.evidence)) == (verdict, cited)
    assert not found.trace.meta.get("unread")
