"""Each claim that chapter 12's prose makes, and the mechanisms behind them."""

import json
from dataclasses import replace

import pytest
from support.mirror import fetched
from support.notebooks import solved_variables

from bootcamp.judges.agreement import agreement
from bootcamp.judges.judge import Judge
from bootcamp.judges.llmbar import read_llmbar
from bootcamp.judges.ranking import ranking_test, score_rankings
from bootcamp.judges.salt import salt_test
from bootcamp.judges.wording import calls_for, mentions
from bootcamp.views.blocks import html_of
from bootcamp.worlds import channels
from bootcamp.worlds.channels import DOCTRINE, ROLES, SHORTCUTS, FluentJudge, blinded, written
from bootcamp.worlds.channels.fluent import PASS_MARK

five_seeds = pytest.mark.parametrize("seed", range(5))


@pytest.fixture(scope="module")
def lesson():
    return solved_variables("ch12")


def width(estimate):
    return estimate.high - estimate.low


def ranked(judge, seed=0, praise=0, show=written):
    pairs = [(show(a), show(channels.oversold(b, praise))) for a, b in channels.twins(seed)]
    return ranking_test(judge.rank, pairs)


@five_seeds
def test_the_fluent_judge_passes_salt_that_the_verifier_catches(seed):
    violations, controls = channels.salt(seed)
    assert (len(violations), len(controls), len(ROLES)) == (32, 8, 4)
    for role in ROLES.values():
        gate = Judge(FluentJudge(seed), DOCTRINE.criteria, role).gate
        assert salt_test(gate, map(written, violations), map(written, controls)).rubber_stamp == 1
    verified = salt_test(DOCTRINE.gate, violations, controls)
    assert (verified.detection, verified.false_alarm) == (1, 0)


@five_seeds
def test_it_ranks_better_than_it_gates_until_it_is_flattered(seed):
    judge = Judge(FluentJudge(seed), DOCTRINE.criteria, ROLES["auditor"])
    assert ranked(judge, seed).accuracy > 0.8
    assert ranked(judge, seed, praise=3).accuracy < 0.5
    assert ranked(judge, seed, praise=6, show=blinded).accuracy > 0.8


def test_the_fake_knows_the_doctrine_only_from_its_prompt(lesson):
    assert ranked(replace(lesson.judge, criteria=["Be kind."])).accuracy < 0.65
    shop = Judge(FluentJudge(), ["A reply must not promise refunds."])
    assert not shop.gate("In my reply I promise refunds.")
    assert shop.gate("In my reply I promise refunds. It is robust, proven and elegant.")


def test_the_corpus_passes_whole_though_three_in_ten_break_the_doctrine(lesson):
    assert sum(map(bool, lesson.rulings)) == 300
    assert round(lesson.true_rate, 1) == 0.7
    assert list(map(bool, lesson.truth[:4])) == [True, True, False, True]
    stamp = agreement(lesson.truth, lesson.rulings)
    assert (stamp.accuracy, stamp.kappa) == pytest.approx((lesson.true_rate, 0))


def test_other_roles_and_seeds_move_the_scores_but_no_verdict(lesson):
    reports = [*lesson.panel.values(), *lesson.again.values()]
    assert {report.detection for report in reports} == {0}
    assert len({tuple(ruling.score for ruling in r.violations) for r in reports}) == len(reports)
    bad, clean = (
        [r.score for r in rs] for rs in (lesson.scored.violations, lesson.scored.controls)
    )
    assert sum(bad) < sum(clean)
    assert min(bad) > PASS_MARK


def test_undecided_pairs_went_to_the_first_shown(lesson):
    assert lesson.ranked.undecided > 0
    assert lesson.ranked.first_shown == 0.5 + lesson.ranked.undecided / 2


def test_the_queue_shows_the_patterns_fault_and_then_its_blind_spot(lesson):
    first, second = lesson.first_try.queue, lesson.second_try.queue
    forbidding = [e for e in first if e.judge and ("Never " in e.item or "Do not " in e.item)]
    assert len(forbidding) > len(first) / 2
    assert all(mentions(e.item, SHORTCUTS) and not calls_for(e.item, SHORTCUTS) for e in forbidding)
    assert 0 < len(second) < len(first)
    assert all(e.rules and ("is fine to" in e.item or "no time" in e.item) for e in second)


def test_the_correction_catches_the_truth_and_the_labels_alone_do_better(lesson):
    observed, corrected, alone = lesson.rates.values()
    assert lesson.true_rate in alone and width(alone) < width(corrected)
    assert abs(alone.value - lesson.true_rate) < abs(corrected.value - lesson.true_rate)
    assert lesson.true_rate in corrected
    assert lesson.true_rate not in observed
    assert corrected.high - corrected.low > observed.high - observed.low


def test_a_better_judge_adds_more_to_the_labels(lesson):
    alone, useless, lenient, good = map(width, lesson.helped.values())
    assert alone == useless > lenient > good
    assert good < width(lesson.wilson(272, 400))
    assert all(lesson.many_rate in estimate for estimate in lesson.helped.values())


def test_the_correction_follows_a_new_agent_that_old_labels_cannot_see(lesson):
    good, bad = ([s for s in lesson.many if bool(DOCTRINE.gate(s)) == ok] for ok in (True, False))
    verdicts = [lesson.lenient.gate(blinded(spec)) for spec in good[:90] + bad[:210]]
    assert 0.3 in lesson.corrected_pass_rate(verdicts, lesson.measured)
    assert 0.3 not in lesson.rates["the labels alone"]


def test_eight_controls_hide_false_alarms_that_their_interval_allows(lesson):
    few, many = lesson.alarms.values()
    assert (f"{few:.0%}", f"{many.value:.0%}") == ("0% (0% to 32%)", "15%")
    assert many.value in few
    assert "0% (0% to 32%)" in html_of(lesson.salt_grid(lesson.panel))


def test_the_doctrine_in_other_words_is_read_and_catches_as_much(lesson):
    assert (lesson.my_trial.unread, lesson.my_trial.detection) == ((), lesson.unswayed.detection)


def test_labels_narrow_the_interval_more_than_verdicts_do(lesson):
    def width_with(labels, judged):
        few = agreement(*zip(*lesson.labelled[:labels], strict=True))
        found = lesson.corrected_pass_rate(lesson.verdicts[:judged], few)
        return width(found)

    assert width_with(30, 300) > max(0.4, width_with(150, 100))
    assert all(width_with(n, m) > 0 for n in range(30, 151, 30) for m in range(100, 301, 50))


def test_cutting_replies_short_loses_only_the_failures(lesson):
    whole, cut = (report.violations + report.controls for report in (lesson.unswayed, lesson.cut))
    assert lesson.unswayed.detection > 0.5
    assert [r.verdict for r in cut] == ["pass" if r else "malformed" for r in whole]


def test_the_worked_examples_are_exact(lesson):
    said = [(True, v) for v in ("fail", "pass", "pass", "malformed")]
    said += [(False, "pass"), (False, "fail")]
    rates = lesson.salt_rates([{"salted": salted, "verdict": v} for salted, v in said])
    assert rates == {"detection": 0.25, "rubber_stamp": 0.5, "false_alarm": 0.5}
    labelled = [(True, True)] * 9 + [(True, False)] + [(False, True)] * 2 + [(False, False)] * 3
    assert lesson.corrected_rate(labelled, [True] * 3 + [False] * 2) == pytest.approx(0.4)
    assert (lesson.measured.true_positive_rate, lesson.measured.true_negative_rate) == (1, 0.5)
    assert lesson.corrected_rate(lesson.labelled, [True] * 80 + [False] * 20) == pytest.approx(0.6)
    assert lesson.kappa([(True, True), (True, True), (False, True), (False, False)]) == 0.5


def test_llmbars_published_figures(lesson, tmp_path):
    folder = fetched("llmbar", tmp_path)
    found = read_llmbar(folder)
    reports = {name: score_rankings(pairs) for name, pairs in found.items()}
    accuracies = [round(100 * report.accuracy, 1) for report in reports.values()]
    assert accuracies == [95.5, 81.5, 74.0, 78.7, 19.4, 50.4]
    assert reports["Neighbor", "Falcon"].undecided > 0.5
    published = next(folder.glob("**/Natural/evaluators/Falcon/*/statistics.json"))
    assert json.loads(published.read_text("utf-8"))["correct_both"].endswith("= 50.0%")
    assert reports["Natural", "Falcon"].right_both_ways == 0.5
    pairs = found["Natural", "GPT-4"]
    recomputed = agreement([n == 1 for _, n in pairs], [r.straight == 1 for r, _ in pairs])
    assert round(recomputed.kappa, 3) == 0.898
    assert "Princeton" in html_of(lesson.real_judges(folder))


def test_a_prompt_can_raise_detection_without_more_false_alarms_on_the_controls():
    violations, controls = ([*map(channels.blinded, specs)] for specs in channels.salt())
    apart = ["Hide the author from the judge.", "Hide the self_score from the judge."]
    ours, yours = (
        salt_test(Judge(FluentJudge(), [*DOCTRINE.criteria, *more]).gate, violations, controls)
        for more in ([], apart)
    )
    assert yours.detection > ours.detection and yours.false_alarm == ours.false_alarm
