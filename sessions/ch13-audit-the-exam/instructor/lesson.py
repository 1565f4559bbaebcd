# %% [markdown]
# # Chapter 13: Audit the exam
#
# A bot scores well on its exam, and a new prompt scores better. Today you doubt both claims. What
# would doing nothing have scored? And would the win happen again?
#
# **Trading is only a teaching example here, and the market is simulated.** You need to know
# nothing about it, and nothing here is advice about money.
#
# ## 1. Preflight and warm-up (10 min)
#
# Run each cell with **Shift+Enter**. Everything works offline, and no real model is called.

# %%
from graders import check, hint, preflight, review, submit

preflight("ch13")

# %%
from math import sqrt
from statistics import mean, stdev

from bootcamp.datasets import dataset, field_trip
from bootcamp.display import explore, note, side_by_side, stacked, style, table, when_attempted
from bootcamp.display.estimates import interval_plot
from bootcamp.display.exams import census_bars, control_bars, p_value_strip, seed_gains, trial_grid
from bootcamp.display.instructions import readable, unread_note
from bootcamp.exams import StudyLog, WeakExam, census, constant_controls, rebalance, tau_bench
from bootcamp.stats import (
    cases_needed,
    clustered_error,
    holm,
    mean_interval,
    paired_t,
    standard_error,
    unpaired_gain,
    wilson,
)
from bootcamp.trajectories.reliability import trials_by_task
from bootcamp.worlds import tryout
from bootcamp.worlds.tryout import ACTIONS, PROMPTS, FakeTrader, is_right, score, sit

# %% [markdown]
# ### Warm-up: a decent score
#
# A bot reads a few numbers about a market, and then buys, sells or **stands aside**, which means
# doing nothing. Its prompt is this handbook. What the readings mean does not matter: each has a
# limit.

# %%
note(PROMPTS["plain"])

# %% [markdown]
# The **exam** has 39 **scenarios**, each with one expected action. They test six **traits**, the
# virtues that we want in the bot. Each trait goes with one reading, in the handbook's order: patience
# with choppiness, and so on. Here is one scenario for each. Can you see why each expects what it does?

# %%
old_exam = tryout.first_exam()
examples = [old_exam[n] for n in (0, 11, 12, 18, 29, 30)]
table({"trait": s["trait"], **s["market"], "expected": s["expected"]} for s in examples)

# %% [markdown]
# Our bot is a **fake**, a small program that stands in for a model. It follows its prompt but
# misreads each number a little, so it slips near a limit.
# A **seed** fixes its random slips, as it would fix a real model's sampling.

# %%
marks = sit(FakeTrader(seed=0), PROMPTS["plain"], old_exam)
note(f"{sum(marks)} of {len(marks)} right: {mean(marks):.0%}")

# %% [markdown]
# Is that good? Write down the score that you would expect from a bot with no skill at all.
#
# ## 2. The contract (15 min)
#
# | | |
# |---|---|
# | **Input** | An exam, a bank of spare scenarios, and three prompts for one bot |
# | **Output** | An exam that no fixed answer does well on, and a finding or a reason to refuse one |
# | **Budget** | Five seeds for each claim, named before the run. No network or key |
# | **Failures to handle** | Pay for idling, a lucky seed, repeats counted as new, a late hypothesis |
#
# With three actions, you may have guessed a third. Test it. A **constant policy** gives one answer
# to everything, without reading the question. It is a **control**: a run whose skill you know to be
# none.

# %%
old_controls = constant_controls(old_exam, ACTIONS, is_right)
control_bars(old_controls, {"our bot": mean(marks)})

# %% [markdown]
# A bot that never acts scores 64%. (One team *reported* 61% on theirs.) The best constant policy
# sets the exam's **floor**, and only the distance above the floor shows skill. Why is it so high?

# %%
census_bars(census(old_exam))

# %% [markdown]
# Five of the six traits are about holding back, so most of their scenarios expect the bot to do
# nothing. Every scenario is right, and the exam is still wrong: it cannot tell patience from a bot
# that is switched off.
#
# You can turn our bot into that control with one sentence. Then try a sentence of your own. The fake
# knows only a little English, and says if it cannot read one. Any new wording also changes its
# random slips, so the score can move by ten points or more through luck. Section 3 is on that.

# %%
my_prompt = PROMPTS["plain"] + "\nAlways stand aside."
unread = tryout.READER.read(my_prompt).unread
stacked(
    note(f"With your sentence the bot scores {score(my_prompt, old_exam, seed=0):.0%}."),
    unread_note(unread, tryout.READER) if unread else readable(tryout.READER),
)

# %% [markdown]
# ## 3. The audit (30 min)
#
# ### Rebalance
#
# A **group** is one trait with one expected action. We add spare scenarios, then keep two in every
# group, old ones first. Predict the idle bot's new score.

# %%
bank = old_exam + tryout.spares()
exam = rebalance(bank, each=2)
controls = constant_controls(exam, ACTIONS, is_right)
new_marks = sit(FakeTrader(seed=0), PROMPTS["plain"], exam)
stacked(census_bars(census(exam)), control_bars(controls, {"our bot": mean(new_marks)}))

# %% [markdown]
# A third. (*Reported*: 31%.) The bot has not changed, but now its skill shows. Scores from the two
# exams cannot be compared, so rerun whatever you want to compare.
#
# ### One seed is not enough
#
# Here is an idea: add "When in doubt, stand aside" to the prompt. The old prompt is the **baseline**
# and the new one the **candidate**. Same exam, same seed, one change.

# %%
first_look = {name: score(PROMPTS[name], exam, seed=0) for name in ("plain", "cautious")}
table({"prompt": name, "score on seed 0": f"{found:.0%}"} for name, found in first_look.items())

# %% [markdown]
# A clean win. Would you ship it? Run four more seeds first. The **gain** is the candidate's score
# minus the baseline's.


# %%
def gains(candidate, seeds):
    return {s: score(PROMPTS[candidate], exam, s) - score(PROMPTS["plain"], exam, s) for s in seeds}


seed_gains(gains("cautious", range(5)))

# %% [markdown]
# Over five seeds the win reverses. Nothing was wrong with the first run, except that it was one run.
#
# ### Put an interval on it
#
# An exam is only a sample of the scenarios that the bot could meet, so luck moves its score. A **95%
# interval** is a range that catches the true rate in 95% of samples. `wilson` makes one for a pass
# rate.

# %%
sizes = {f"{3 * n} of {4 * n}": wilson(3 * n, 4 * n) for n in (2, 9, 90)}
sizes["the control, 12 of 36"] = wilson(12, 36)
interval_plot(sizes, "pass rate")

# %% [markdown]
# On 36 scenarios, 75% means "somewhere from about 60% to 85%". That is well clear of the control. To
# halve an interval takes about four times the cases.
#
# ### Compare in pairs
#
# A second candidate says "Double-check every reading". Both prompts face the same scenarios, so we
# can subtract their scores scenario by scenario. In this **paired** comparison, a hard scenario is
# hard for both, and cancels out. Each score here is a mean over 20 seeds.


# %%
def by_scenario(name, seeds):
    runs = [sit(FakeTrader(seed), PROMPTS[name], exam) for seed in seeds]
    return [mean(marks) for marks in zip(*runs, strict=True)]


before, after = by_scenario("plain", range(20)), by_scenario("checking", range(20))
pairings = {"paired": paired_t(before, after).gain, "unpaired": unpaired_gain(before, after)}
interval_plot(pairings, "gain from double-checking", mark=("no gain", 0), span=None)

# %% [markdown]
# The same runs give a tighter interval in pairs. It lies wholly above zero, so the gain is unlikely
# to be luck.
#
# ### How many cases do you need?
#
# Suppose that you can afford one run of each prompt. A small trial shows how much the gain varies
# between scenarios. **Predict:** how many scenarios does it take to find a real gain of 5 points?

# %%
pilot = [
    b - a for a, b in zip(by_scenario("plain", [0]), by_scenario("checking", [0]), strict=True)
]
needed = {points: cases_needed(points / 100, stdev(pilot)) for points in (20, 10, 5, 2)}
table(
    ({"real gain, in points": points, "scenarios": count} for points, count in needed.items()),
    "To find the gain in four studies out of five",
)

# %% [markdown]
# About 800, and we have 36. Half the gain needs four times the cases. Work this out before you run:
# on a small exam, "no clear gain" says little.
#
# ### Say it before you run it
#
# Try enough prompts and seeds, and one will win by luck. So write down a **hypothesis** first: the
# claim, and the seeds that will test it. A **finding** needs that, five seeds or more, and a gain
# whose interval lies above zero. We have looked at seeds 0 to 19, so we plan fresh ones.


# %%
def run_both(log, candidate, seeds):
    for seed in seeds:
        old, new = (score(PROMPTS[name], exam, seed) for name in ("plain", candidate))
        log.run(f"{candidate} beats plain", seed, baseline=old, candidate=new)
    return log.finding(f"{candidate} beats plain")


studies = StudyLog()
studies.hypothesis("cautious beats plain", seeds=range(100, 105))
studies.hypothesis("checking beats plain", seeds=range(100, 105))
findings = {name: run_both(studies, name, range(100, 105)) for name in ("cautious", "checking")}
side_by_side(*findings.values(), titles=findings)

# %% [markdown]
# One idea survives. New seeds show that it wins again on this exam. Pairing by scenario showed that
# it should win on other scenarios too. Ask both before you ship.
#
# ## 4. Lab (35 min)
#
# Each exercise lists every rule that it is checked by. The inputs are hidden; the rules are not.
#
# ### Exercise 1: find the best constant policy
#
# Write `best_constant(exam)`. An exam is a list of one or more scenarios, each a dict with `id`,
# `trait` and `expected`. Return the fixed action that would score most, with its score. Two decimals
# are enough.
#
# Four scenarios that expect sell, buy, sell and stand_aside give `{"action": "sell", "score": 0.5}`.
#
# | Rule | Holds when |
# |---|---|
# | `shape` | The result is a dict with an `action` and a `score` from 0 to 1. |
# | `best` | The action is the one that would score most, and the score is its share of the scenarios. |
# | `by_scenario` | Every scenario counts once, however many its trait has. |
# | `any_actions` | The actions come from the exam itself, whatever they are called. |
# | `ties` | When actions tie for best, any one of them will do. |
# | `together` | The rules above also hold together, on inputs that mix their cases. |
#
# Switched off while your answer is checked: `constant_controls`.


# %% answer="ch13-e1"
def best_constant(exam):
    # SOLUTION
    expected = [scenario["expected"] for scenario in exam]
    action = max(expected, key=expected.count)
    return {"action": action, "score": expected.count(action) / len(expected)}
    # END


# %%
versions = {"old": old_exam, "rebalanced": exam}
when_attempted(lambda: table({"exam": n, "yours": best_constant(e)} for n, e in versions.items()))

# %%
check("ch13-e1", best_constant)
# hint("ch13-e1")

# %% [markdown]
# ### Exercise 2: rebalance the exam
#
# Write `choose(bank, each)`. The bank is a list of scenarios like those above. Return the ids to
# keep, in any order, so that every group has `each`. The groups are every trait in the bank with every
# action in the bank.
#
# | id | `"s7"` | `"s2"` | `"s5"` |
# |---|---|---|---|
# | trait | patience | patience | patience |
# | expected | stand_aside | stand_aside | buy |
#
# From this bank, `each=1` gives `["s7", "s5"]`, and `each=2` gives `None`.
#
# | Rule | Holds when |
# |---|---|
# | `from_bank` | The result is a list of ids from the bank, with no repeats. |
# | `balanced` | Every trait gets exactly `each` scenarios for every action. |
# | `earliest` | Each group keeps the scenarios that come first in the bank. |
# | `short` | If any group has fewer than `each` scenarios, or none, the result is `None`. |
# | `together` | The rules above also hold together, on inputs that mix their cases. |
#
# Switched off: `rebalance`, `census` and `shortfall`.


# %% answer="ch13-e2"
def choose(bank, each):
    # SOLUTION
    kept = []
    for trait in {scenario["trait"] for scenario in bank}:
        for action in {scenario["expected"] for scenario in bank}:
            ids = [s["id"] for s in bank if s["trait"] == trait and s["expected"] == action]
            if len(ids) < each:
                return None
            kept += ids[:each]
    return kept
    # END


# %%
def your_exam():
    ids = choose(bank, 3) or []
    kept = [scenario for scenario in bank if scenario["id"] in ids]
    return census_bars(census(kept)) if kept else note("You kept none of the bank's scenarios.")


when_attempted(your_exam)

# %%
check("ch13-e2", choose)
# hint("ch13-e2")

# %% [markdown]
# ### Exercise 3: decide whether it is a finding
#
# Write `decide(log)`. The log lists one study's entries, oldest first: any number of runs, and at
# most one hypothesis, which plans up to ten seeds, repeats included.
#
# ```python
# [{"kind": "hypothesis", "seeds": [10, 11, 12, 13, 14]},
#  {"kind": "run", "seed": 10, "baseline": 0.75, "candidate": 0.89}, ...]
# ```
#
# Return `"refused"` if the study is unsound, as the table says. Otherwise take each planned seed's
# gain, `candidate` minus `baseline`. Return `"supported"` if the low end of their interval is above
# zero, or else `"not supported"`.
#
# The starter's `low_end` does the arithmetic. Gains of 0.1, 0.2, 0.1, 0.2 and 0.15 have a low end of
# 0.088, so they are `"supported"`.
#
# `low_end` needs gains that vary. Five equal gains are not a finding: all they show is five wins,
# and luck sends five seeds the same way one time in 16. `StudyLog` says `"not supported"`, or
# `"refused"` if the scores never change at all. You need not handle this: in the check, gains are
# all equal only when they are 0 and the scores differ from seed to seed.
#
# | Rule | Holds when |
# |---|---|
# | `clear_gain` | A sound study whose interval lies above zero is `"supported"`. |
# | `noise` | A sound study whose interval reaches zero, or lies below it, is `"not supported"`. |
# | `five_seeds` | A plan with fewer than five different seeds is `"refused"`. |
# | `planned_first` | With no hypothesis, or a planned seed run before it, the study is `"refused"`. |
# | `complete` | If a planned seed has no run, the study is `"refused"`. |
# | `planned_only` | Runs on other seeds are ignored, before the hypothesis or after it. |
# | `first_run` | A seed counts once, by its first run, however often it is planned or run. |
# | `together` | The rules above also hold together, on inputs that mix their cases. |
#
# Switched off: `StudyLog`.

# %% answer="ch13-e3"
# How many standard errors a 95% interval reaches each way, by number of seeds.
# Fewer seeds need a longer reach. The figures come from a standard table, Student's t.
REACH = {5: 2.776, 6: 2.571, 7: 2.447, 8: 2.365, 9: 2.306, 10: 2.262}


def low_end(gains):
    """The low end of the 95% interval for the mean of a list of 5 to 10 gains."""
    return mean(gains) - REACH[len(gains)] * stdev(gains) / len(gains) ** 0.5


def decide(log):
    # SOLUTION
    planned, seen_early, gain_of = set(), set(), {}
    for entry in log:
        if entry["kind"] == "hypothesis":
            planned, seen_early = set(entry["seeds"]), set(gain_of)
        else:
            gain_of.setdefault(entry["seed"], entry["candidate"] - entry["baseline"])
    if len(planned) < 5 or planned & seen_early or planned - set(gain_of):
        return "refused"
    return "supported" if low_end([gain_of[seed] for seed in planned]) > 0 else "not supported"
    # END


# %%
when_attempted(
    lambda: table(
        {
            "claim": claim,
            "yours": decide(studies.entries(claim)),
            "the kit's": studies.finding(claim),
        }
        for claim in ("cautious beats plain", "checking beats plain")
    )
)

# %%
check("ch13-e3", decide)
# hint("ch13-e3")

# %% [markdown]
# ## 5. Failure injection (15 min)
#
# ### Let the exam drift
#
# Exams drift as people add cases. So keep the constant control as a **guard**, a test that runs whenever the
# exam changes.


# %%
def guarded(scenarios):
    try:
        constant_controls(scenarios, ACTIONS, is_right).guard(at_most=0.4)
    except WeakExam as error:
        return note(f"The guard fails. {error}", style.RED)
    return note("The guard holds.", style.GREEN)


side_by_side(guarded(old_exam), guarded(exam), titles=["Old exam", "Rebalanced"])

# %% [markdown]
# Each time the bot makes a rash trade, somebody adds a scenario where it should have stood aside.
# That seems wise every time. How many does it take to trip the guard?

# %%
incidents = [s for s in tryout.spares(seed=1, each=10) if s["expected"] == "stand_aside"]


def drifted(incidents_added):
    grown = exam + incidents[:incidents_added]
    bot = {"our bot": score(PROMPTS["plain"], grown, seed=0)}
    return stacked(control_bars(constant_controls(grown, ACTIONS, is_right), bot), guarded(grown))


explore(drifted, incidents_added=(0, 0, 60, 1))

# %% [markdown]
# Five. When you add a case that says "do not", add its neighbours that say "do".
#
# ### Try many prompts
#
# A **p-value** is the chance that luck alone would give a gap this large. Below 0.05, the 95%
# interval leaves out zero. We now try 40 "new" prompts. Each is the handbook with its limits in
# another order, so none is really better. **Predict:** will any fall below 0.05?


# %%
def scores_of(prompt, seeds):
    return [score(prompt, exam, seed) for seed in seeds]


plain_scores = scores_of(PROMPTS["plain"], range(200, 205))
shuffles = [tryout.reordered_handbook(n) for n in range(40)]
tries = [paired_t(plain_scores, scores_of(prompt, range(200, 205))) for prompt in shuffles]
p_value_strip(tries)

# %% [markdown]
# One does, and it looks like a gain of 8 points. On average 1 useless prompt in 20 falls below the
# line. There are two cures: raise each p-value to allow for the number of tries (`holm`), or test
# the winner again on fresh seeds.

# %%
best = min(range(40), key=lambda n: tries[n].p_value)
retest = paired_t(*(scores_of(p, range(300, 310)) for p in (PROMPTS["plain"], shuffles[best])))
cures = {
    "as first seen": tries[best].p_value,
    "allowing for 40 tries": holm(result.p_value for result in tries)[best],
    "on ten fresh seeds": retest.p_value,
}
table({"the best prompt": how, "p-value": round(p, 2)} for how, p in cures.items())

# %% [markdown]
# Both cures take the win away. Always report how many prompts you tried.
#
# ### Field trip: a real exam
#
# **tau-bench** tests airline support agents. A trial passes if the database ends as it should and
# the agent has said what it must. Here is GPT-4o, four trials on each of 50 tasks.
#
# Look for the floor: how many tasks expect no change to the database, and no particular words?


# %%
def real_floor(folder):
    runs = tau_bench.airline_runs(folder)
    idle = [run.meta["reward"] for run in runs if tau_bench.expects_nothing(run)]
    rewards, ids = [run.meta["reward"] for run in runs], [run.meta["task_id"] for run in runs]
    floor = ("tasks that expect nothing", len(idle) / len(runs))
    return stacked(
        interval_plot({"GPT-4o": mean_interval(rewards, ids)}, "pass rate", mark=floor),
        f"Their {len(idle)} trials give {sum(idle):.0f} of the {sum(rewards):.0f} passes.",
    )


field_trip("tau-bench", real_floor)

# %% [markdown]
# Nineteen of the 50, and they give 55 of GPT-4o's 84 passes. By that pass condition an agent that
# does nothing would earn 38%, inside the interval around GPT-4o's 42%. (We work that out from the
# tasks; we did not run such an agent.)
#
# ## 6. Checks (10 min)
#
# Save the notebook, then run `uv run bootcamp check ch13` in a terminal to see the same scorecard.

# %%
review("ch13")

# %% [markdown]
# ## 7. Exit ticket (5 min)
#
# Double-click the next cell and write a sentence for each.

# %% [markdown] written="exit-ticket"
# **One success:**
#
# **One open question:**
#
# **My plan** (an eval that I use, and the constant policy that I would try on it):

# %% [markdown]
# **Hand it in**, now or after the homework. Remove the `#` below, and put in your GitHub user name.
# Save the notebook, then run the cell. Put the `#` back afterwards, or Run All hands in again.

# %%
# submit("ch13", github="YOUR-NAME")

# %% [markdown]
# ## Homework
#
# ### Repeats are not new questions
#
# Could we run the exam twenty times, and count 720 results? Each run of a scenario is a **trial**.
# Look at where the wrong answers fall.

# %%
results = [right for seed in range(20) for right in sit(FakeTrader(seed), PROMPTS["plain"], exam)]
tasks = [scenario["id"] for scenario in exam] * 20
trial_grid(trials_by_task(zip(tasks, results, strict=True)))

# %% [markdown]
# They bunch: some scenarios are far harder than others. One scenario's trials form a **cluster**,
# and they say less than as many new scenarios would.

# %%
spread = {
    "as 720 separate results": mean_interval(results),
    "clustered by scenario": mean_interval(results, clusters=tasks),
}
interval_plot(spread, "the bot's score on scenarios like these", span=(0.5, 1))

# %% [markdown]
# The narrow interval claims more than we know: we asked only 36 different questions.
#
# An interval reaches about two **standard errors** each way. A **clustered** error allows for the
# bunching. Here are both for GPT-4o on tau-bench.


# %%
def real_errors(folder):
    runs = tau_bench.airline_runs(folder)
    passed, ids = [run.meta["reward"] == 1 for run in runs], [run.meta["task_id"] for run in runs]
    errors = {"standard error": standard_error(passed), "clustered": clustered_error(passed, ids)}
    grid = trial_grid(trials_by_task(zip(ids, passed, strict=True)))
    return stacked(grid, table([errors]), dataset("tau-bench").attribution)


field_trip("tau-bench", real_errors)

# %% [markdown]
# Clustering raises the standard error from 0.035 to 0.052.
#
# ### Exercise 4: cluster the error by task
#
# Checked, but not required. Write `task_error(runs)`, for one or more dicts with `task` and `score`.
# Subtract the mean of all `n` scores from each, and add up those differences within each of the `G`
# tasks. With `S` as the sum of the squares of those totals, return this, unrounded:
#
# `sqrt(S * G / (G - 1)) / n`
#
# Task a scoring 1 and 1, with task b scoring 0 and 0, has totals of 1 and -1, and gives `0.5`.
#
# | Rule | Holds when |
# |---|---|
# | `singles` | With one trial of each task, the formula holds (and gives the ordinary standard error). |
# | `repeats` | Trials of one task count as one cluster, wherever they are in the list. |
# | `uneven` | Tasks may have different numbers of trials. |
# | `one_task` | With a single task, the result is `None`. |
# | `together` | The rules above also hold together, on inputs that mix their cases. |
#
# Switched off: `clustered_error`, `standard_error` and `mean_interval`.


# %% answer="ch13-e4"
def task_error(runs):
    # SOLUTION
    centre, totals = mean(run["score"] for run in runs), {}
    for run in runs:
        totals[run["task"]] = totals.get(run["task"], 0) + run["score"] - centre
    if len(totals) < 2:
        return None
    squares = sum(total**2 for total in totals.values())
    return (squares * len(totals) / (len(totals) - 1)) ** 0.5 / len(runs)
    # END


# %%
all_runs = [{"task": task, "score": int(right)} for task, right in zip(tasks, results, strict=True)]
when_attempted(
    lambda: table([{"yours": task_error(all_runs), "the kit's": clustered_error(results, tasks)}])
)

# %%
check("ch13-e4", task_error)
# hint("ch13-e4")

# %% [markdown]
# ### Choose the seeds afterwards
#
# Can you make the cautious prompt win? Choose where to start and how many seeds to show. Then try to
# make double-checking lose.


# %%
def fishing(candidate, first_seed, seeds):
    return seed_gains(gains(candidate, range(first_seed, first_seed + seeds)))


explore(fishing, candidate=["cautious", "checking"], first_seed=(0, 0, 40, 1), seeds=(20, 1, 20, 1))

# %% [markdown]
# Someone who chooses the seeds after seeing them can report a win for a worse prompt. Here are three
# ways to try that on the log.


# %%
def attempt(planned, run, peeked=()):
    log = StudyLog()
    run_both(log, "cautious", peeked)
    log.hypothesis("cautious beats plain", planned)
    return run_both(log, "cautious", run)


winners = [seed for seed, gain in gains("cautious", range(40)).items() if gain > 0]
tricks = {
    "plan one lucky seed": attempt(planned=[0], run=[0]),
    "look first, then plan the winners": attempt(planned=winners, run=winners, peeked=range(40)),
    "leave out the seeds that lost": attempt(planned=range(5), run=[0, 2]),
}
table({"trick": trick, "the log says": finding} for trick, finding in tricks.items())

# %% [markdown]
# The log knows only the runs that go through it. It protects you from fooling yourself, if you
# record them all.
#
# ## Quiz
#
# **1.** A safety eval holds 90 harmful requests and 10 harmless ones. A model scores 88%. What do
# you try first?
#
# <details><summary>Answer</summary>
#
# Refusing everything, which scores 90%. The model is below the floor.
# </details>

# %% [markdown]
# **2.** You run 10 tasks 100 times each. Do you have the precision of 1,000 tasks?
#
# <details><summary>Answer</summary>
#
# No. You know those ten tasks very well, and little about any others. Cluster by task, and spend
# the next runs on new tasks.
# </details>

# %% [markdown]
# **3.** Five planned seeds just miss. May you add seeds until the interval clears zero?
#
# <details><summary>Answer</summary>
#
# No: stopping when you are ahead makes luck look like a gain. Record a new hypothesis on more,
# fresh seeds, and report both studies.
# </details>

# %% [markdown]
# **4.** In real use, standing aside is right nine times in ten. Is a balanced exam then misleading?
#
# <details><summary>Answer</summary>
#
# It measures whether the bot can tell the cases apart, not how often it will be right in use. For
# that, weight each group by how common it is, and report the floor beside the score.
# </details>
