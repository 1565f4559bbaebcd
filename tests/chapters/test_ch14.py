"""Each claim that chapter 14's prose makes, held against the lesson's own variables."""

import re

import pytest
from support.mirror import fetched
from support.notebooks import COURSE, solved_variables

from bootcamp.court import conduct, find_leaks, hold_hearing, quarantine
from bootcamp.stats import mean_interval, paired_t
from bootcamp.worlds import desk
from bootcamp.worlds.desk import CONTRACTS, FakeExaminer, r_multiple, run_desk
from graders import live

FIVE_SEEDS = range(1, 6)
LESSON = COURSE.chapter("ch14").lesson.read_text(encoding="utf-8")


@pytest.fixture(scope="module")
def lesson():
    return solved_variables("ch14")


def shares(campaign):
    return {share.cause: share for share in desk.by_cause(campaign.trades)}


def test_the_commented_hint_lines_work_once_uncommented(lesson):
    assert lesson.hint is live.hint


def test_the_worked_examples_are_exact(lesson):
    assert (r_multiple(lesson.long), r_multiple(lesson.short)) == (3, 2)
    assert (r_multiple(lesson.trailed), desk.misread_r(lesson.trailed)) == (3, 12)
    assert (r_multiple(lesson.breakeven), desk.misread_r(lesson.breakeven)) == (3, 0)
    assert lesson.result_in_r({"side": "short", "entry": 50, "stops": [52, 51], "exit": 45}) == 2.5
    bars = [{"high": 12, "low": 10, "close": 11}, {"high": 16, "low": 15, "close": 15}]
    assert lesson.latest_atr(bars, 2) == 3.5


def test_nine_seats_trade_ten_crises_at_a_profit(lesson):
    assert (len(CONTRACTS), len(lesson.sound.traces)) == (9, 10)
    assert lesson.sound.book > 10_000
    assert "trailer: Move the stop" in str(desk.story(lesson.sound, "T1"))


def test_the_misread_ledger_erases_most_wins_and_changes_the_sizers_bets(lesson):
    pairs = zip(lesson.misread.trades, lesson.misread.recorded, strict=True)
    wins = [(round(r_multiple(t), 9), round(r, 9)) for t, r in pairs if t.cause == "target"]
    assert (3, 12) in wins
    assert sum(recorded == 0 for _, recorded in wins) > len(wins) / 2
    assert lesson.doubled_bets(lesson.misread) < lesson.doubled_bets(lesson.sound)


def test_each_of_22_bad_ticks_wrecks_a_low_and_14_candles_of_atr(lesson):
    assert (sum(map(desk.is_bad, lesson.every_tick)), len(lesson.every_tick)) == (22, 4822)
    for day in lesson.days:
        dirty, clean = (desk.candles(ticks) for ticks in (day.ticks, desk.clean_ticks(day.ticks)))
        wrecked = [n for n, bar in enumerate(dirty) if bar.low == 0]
        assert len(wrecked) == sum(map(desk.is_bad, day.ticks))
        averages = zip(*map(desk.average_true_range, (dirty, clean)), strict=True)
        for n, (bad, good) in enumerate(averages):
            if good is not None:
                assert bad > 10 * good if any(0 <= n - w < 14 for w in wrecked) else bad == good


@pytest.mark.parametrize("seed", [*FIVE_SEEDS, 6])
def test_three_leaks_are_quarantined_and_the_smallest_made_the_best_trade(seed):
    leaky = run_desk(seed=seed, leaky_feeds=True)
    found = quarantine(leaky.traces)
    leaks = [leak for trace in found.touched for leak in find_leaks(trace)]
    assert (len(found.touched), len(found.clean)) == (3, 7)
    assert {leak.source for leak in leaks} == {"news", "momentum", "stretch"}
    best = max(leaky.trades, key=r_multiple)
    (news,) = (leak for leak in leaks if leak.source == "news")
    opening = desk.story(leaky, best.id)[0]
    assert (news.run, news.at, news.early) == (best.run, opening["at"], 0.5)
    assert opening["detail"] == "reporter: Propose a buy"


def test_sound_feeds_do_not_peek(lesson):
    assert quarantine(lesson.sound.traces).clean == lesson.sound.traces


@pytest.mark.parametrize("seed", [*FIVE_SEEDS, 6])
def test_the_split_and_both_hearings_name_the_guardians_ambiguous_clause(lesson, seed):
    run = run_desk(seed=seed)
    worst = desk.by_cause(run.trades)[0]
    assert worst.cause == "guardian" and worst.total_r < 0
    assert worst.trades > len(run.trades) / 2
    hearing = hold_hearing(FakeExaminer(), CONTRACTS["guardian"], run.traces)
    assert hearing.clause == 2
    assert hearing.meanings == ("gain is below 0", "age is above 60 and gain is below 0")
    found = lesson.name_the_clause(desk.exits(run), desk.closing_clauses(CONTRACTS))
    assert found == {"seat": "guardian", "clause": 2}


def test_a_reply_that_is_cut_short_twice_is_void(lesson):
    assert (lesson.mistrial.verdict, len(lesson.mistrial.trace)) == ("void", 2)


@pytest.mark.parametrize("seed", FIVE_SEEDS)
def test_amending_the_clause_changes_that_seats_conduct(lesson, seed):
    old, new = (conduct("guardian", run_desk(c, seed).traces) for c in (CONTRACTS, lesson.patient))
    assert len(new) < len(old) / 2
    assert any(act["saw"]["age"] <= 60 for act in old)
    assert all(act["saw"]["age"] > 60 or act["saw"]["remaining"] < 45 for act in new)


def test_on_fresh_seeds_the_control_gains_nothing_and_deleting_does_as_well(lesson):
    control, meant, deleted = lesson.gains.values()
    assert len(meant) == 15 and lesson.SEED not in lesson.fresh
    assert not any(control)
    assert mean_interval(meant).low > 0
    assert 0 in paired_t(meant, deleted).gain
    assert mean_interval(meant).high < -0.6 * sum(act["score"] for act in lesson.hearing.evidence)


def test_the_gatekeeper_is_not_cleared_and_its_clause_costs_about_twice_as_much(lesson):
    assert lesson.no_evidence.verdict == "undecided"
    assert 1.7 < sum(lesson.eager_gains) / sum(lesson.gains["as its author meant"]) < 2.3


@pytest.mark.parametrize("seed", FIVE_SEEDS)
def test_no_seat_with_a_costly_clause_is_cleared(seed):
    # This guardian's exits all win, so the ledger alone would call it the best seat.
    timid = desk.amended("guardian", 2, "Close the trade when gain is above 0.5.")
    run = run_desk(timid, seed)
    assert shares(run)["guardian"].total_r > 0
    assert hold_hearing(FakeExaminer(), timid["guardian"], run.traces).clause == 2
    for seat in ("gatekeeper", "planner"):
        assert hold_hearing(FakeExaminer(), timid[seat], run.traces).verdict == "undecided"


def test_patience_helps_one_day_and_moves_losses_to_the_stops(lesson):
    runs = lesson.sound, run_desk(lesson.patient, lesson.SEED)
    old, new = ({t.id: run.trades_in([t]) for t in run.traces} for run in runs)
    assert "target" not in [trade.cause for trade in old["failed harvest"]]
    assert [trade.cause for trade in new["failed harvest"]][:2] == ["target", "stop"]
    assert shares(runs[1])["stop"].total_r < shares(runs[0])["stop"].total_r


def test_the_before_and_after_charts_say_which_is_which(lesson):
    assert (
        "Before: failed harvest"
        in lesson.day_chart(lesson.sound, "failed harvest", "Before").html()
    )
    assert all(f'"failed harvest", "{word}")' in LESSON for word in ("Before", "After"))


def test_two_wordings_mean_the_same_and_the_last_is_reported(lesson):
    vague, losing, *others, unread = (str(lesson.with_wording(text)) for text in lesson.wordings)
    charts = [shown.splitlines()[0] for shown in (vague, losing, *others)]
    assert charts[0] == charts[1] and len(set(charts)) == 4
    assert "cannot follow 'Be more patient.'" in unread


def test_the_homeworks_first_idea_gains_nothing(lesson):
    assert 0 in mean_interval(lesson.idea_gains)


def test_an_answer_that_drops_every_tick_gets_a_sentence(lesson):
    assert "No tick is left" in lesson.tape_chart(lesson.worst_day.ticks, []).html()


def test_there_are_few_new_terms_before_the_lab():
    terms = re.findall(r"\*\*(.+?)\*\*", LESSON.partition("## 4. Lab")[0])
    assert len(terms) <= 16


def test_two_faults_can_hide_each_other(lesson):
    def error(**faults):
        return sum(run_desk(seed=lesson.SEED, **faults).recorded) - sum(lesson.sound.recorded)

    dirty, leaky = error(dirty_tape=True), error(leaky_feeds=True)
    assert dirty < 0 < leaky
    assert abs(error(dirty_tape=True, leaky_feeds=True)) < min(-dirty, leaky)


def test_cleaning_keeps_the_day_that_oil_was_negative(lesson, tmp_path):
    picture = lesson.real_oil(fetched("oil-prices", tmp_path))
    assert "-36.98 on 2020-04-20" in picture.html()
    kept, _, days = picture.text().split()[1:4]
    assert kept == days
