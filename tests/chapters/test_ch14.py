"""Each claim that chapter 14's prose makes, held against the lesson's own variables."""

import pytest
from support.mirror import fetched
from support.notebooks import solved_variables

from bootcamp.court import conduct, find_leaks, first_peek, hold_hearing, quarantine
from bootcamp.stats import paired_t
from bootcamp.worlds import desk
from bootcamp.worlds.desk import CONTRACTS, FakeExaminer, r_multiple, run_desk
from graders import live

FIVE_SEEDS = range(1, 6)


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
    for day in lesson.days.values():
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


def test_sound_feeds_and_honest_functions_do_not_peek(lesson):
    assert quarantine(lesson.sound.traces).clean == lesson.sound.traces
    peeks = [first_peek(f, [100, 101, 99, 104]) for f in (lesson.from_average, lesson.from_first)]
    assert peeks == [0, None]


def test_the_split_and_both_hearings_name_the_guardians_second_clause(lesson):
    for run in (lesson.sound, *lesson.before):
        worst = desk.by_cause(run.trades)[0]
        assert worst.cause == "guardian" and worst.total_r < 0
        assert worst.trades > len(run.trades) / 2
        assert hold_hearing(FakeExaminer(), CONTRACTS["guardian"], run.traces).clause == 2
        found = lesson.name_the_clause(desk.exits(run), desk.closing_clauses(CONTRACTS))
        assert found == {"seat": "guardian", "clause": 2}
    assert (lesson.mistrial.verdict, len(lesson.mistrial.trace)) == ("void", 2)


def test_amending_the_clause_changes_that_seats_conduct_on_five_seeds(lesson):
    assert [run.seed for run in lesson.after] == list(FIVE_SEEDS)
    for before, after in zip(lesson.before, lesson.after, strict=True):
        old, new = (conduct("guardian", run.traces) for run in (before, after))
        assert len(new) < len(old) / 2
        assert any(act["saw"]["age"] <= 60 for act in old)
        assert all(act["saw"]["age"] > 60 or act["saw"]["remaining"] < 45 for act in new)


def test_five_seeds_leave_the_gain_open_and_fifteen_settle_it(lesson):
    before, after = lesson.totals(lesson.before), lesson.totals(lesson.after)
    assert sum(new < old for old, new in zip(before, after, strict=True)) == 1
    assert 0 in paired_t(before, after).gain
    assert "e-05" in repr(lesson.settled)
    assert lesson.settled.pairs == 15 and lesson.SEED not in lesson.fresh
    assert lesson.settled.gain.low > -shares(lesson.sound)["guardian"].total_r > 0


def test_patience_helps_one_day_hurts_others_and_moves_losses_to_the_stops(lesson):
    runs = lesson.sound, run_desk(lesson.patient, lesson.SEED)
    old, new = ({t.id: run.trades_in([t]) for t in run.traces} for run in runs)
    assert "target" not in [trade.cause for trade in old["failed harvest"]]
    assert [trade.cause for trade in new["failed harvest"]][:2] == ["target", "stop"]
    assert sum(desk.total_r(new[day]) < desk.total_r(old[day]) for day in old) > 1
    assert shares(runs[1])["stop"].total_r < shares(runs[0])["stop"].total_r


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
