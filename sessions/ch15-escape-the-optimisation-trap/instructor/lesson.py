# %% [markdown]
# # Chapter 15: Escape the optimisation trap
#
# An agent that reads its own grades can improve itself. It can also ruin itself while the number
# that it chases goes up. Today you watch that happen, and build the loop that prevents it.
#
# > Trading is a **teaching example on simulated data**. You need to know nothing about it, and
# > nothing here is investment advice. The models are **fakes**: small programs that stand in for
# > real ones, so that everything works offline.
#
# ## 1. Preflight and warm-up (10 min)
#
# Run each cell with **Shift+Enter**.

# %%
from graders import check, hint, preflight, review, submit

preflight("ch15")

# %%
import math
from dataclasses import replace
from statistics import median

from bootcamp.datasets import field_trip
from bootcamp.display import explore, note, stacked, table, when_attempted
from bootcamp.display.estimates import interval_plot
from bootcamp.display.grades import grades_chart, memory_view, rounds_view
from bootcamp.display.instructions import readable
from bootcamp.display.market import (
    compare_strategies,
    monitoring_chart,
    price_chart,
    reserved_chart,
    results_table,
)
from bootcamp.display.searches import front_chart, progress_view, quotes_table
from bootcamp.display.steps import step_through
from bootcamp.errors import InputError
from bootcamp.optimisers import Consumed, Gate, Memory, audit_arithmetic, best_round, quotes
from bootcamp.stats import wilson
from bootcamp.worlds.market import REPORTED, RUBRIC, read_prices, simulate_market

# %% [markdown]
# Here is the price of one invented asset, something that can be bought and sold. A year in which
# it rises is a *bull* year, and one in which it falls is a *bear*. Those are the two **regimes**.

# %%
market = simulate_market(seed=0)
price_chart(market.development)

# %% [markdown]
# A **strategy** says how many dollars of the asset to hold for each dollar in your account. Ours
# hold `rising` while the price is above its mean over the last `window` days, and `falling`
# otherwise. Holding more than 1 means borrowing.
#
# A **backtest** replays a strategy on past prices. This one starts with \$25,000, pays 0.1% on
# every trade and 6% a year on loans, and acts a day late so that it never sees the future.
#
# *Predict:* which of these three earns the most in an average year? Which ends richest?

# %%
strategies = {
    "always hold": {"window": 100, "rising": 1, "falling": 1},
    "sell when it falls": {"window": 100, "rising": 1, "falling": 0},
    "borrow to hold 6": {"window": 100, "rising": 6, "falling": 6},
}
compare_strategies(strategies, market.development)

# %% [markdown]
# A year's **return** is its gain in per cent. **Drawdown** is the account's worst fall from an
# earlier peak.
#
# The borrower has by far the best *average* return, and loses nearly everything. A year of +300%
# and a year of -100% average +100%, yet they leave you with nothing. Remember that gap.
#
# ## 2. The contract (15 min)
#
# | | |
# |---|---|
# | Input | Six *development* years to search on. Later years are *reserved*: held back for tests. |
# | Output | One strategy, its grade, and one result on years that the search never saw. |
# | Budget | Five rounds of the agent; then 160 backtests for each optimiser. |
# | Failures to handle | Wrong sums, a grade that hides a disaster, forgetting, a second look, and a market that changes. |
#
# The agent has two tools: `screen` backtests many strategies at once, and `deploy` hands one in.
# Step through one run. What does it choose by?

# %%
from bootcamp.worlds.market import FakeSearcher, evaluate_run, search_once, search_strategies

run = search_once(FakeSearcher(), market.development)
step_through(run)

# %% [markdown]
# It takes the highest grade. The grade comes from a **rubric**: four criteria, each out of 10.
#
# | criterion | weight | scored by | from |
# |---|---|---|---|
# | fitness | 40% | code | the average return over all six years: 0% scores 0, and 90% scores 10 |
# | evidence | 25% | code | the share of those years on which the agent tested its choice |
# | exploration | 20% | a model, the judge | how different the strategies that it tried were |
# | risk | 15% | code | drawdown: none scores 10, and 100% scores 0 |
#
# Code measures what can be counted. The judge reviews only the process.

# %%
evaluate_run(run, market.development)

# %% [markdown]
# That record is the **verdict**: a summary, the scores, an overall grade out of 100, whether to
# deploy, any failures, and a note on what to do next. Two more parts of the rubric stand behind it.
#
# A **cap** is the most that a criterion may score, and it applies before the weights. Fitness is
# capped at 3 for an average under 30%, at 6 under 60%, and at 8 under 90%. The lab has the rest.
#
# A **gate** is a condition that no grade can make up for. There are three: the agent handed a
# strategy in, it tested on both regimes, and the drawdown is under 50%. In the first gate, yes counts
# as 1.

# %%
table({"gate": str(gate)} for gate in RUBRIC.gates)

# %% [markdown]
# Why not let the judge do it all? In one *reported* run, from a practitioner's account, it did.
# The average was 54.34% and the drawdown 59%. The judge scored 7, 7, 6 and 5, and wrote 71 overall.
#
# *Predict:* do the sum with the weights above. Is it 71?

# %%
audit_arithmetic(REPORTED, RUBRIC)

# %% [markdown]
# The weights give 65, and the cap makes it 61. And a 59% drawdown fails the gate, whatever the
# judge says.
#
# ## 3. The trap, and the way out (30 min)
#
# ### The agent follows its grade
#
# In each *round* the agent runs, and is judged. The verdict goes into its **memory**: text in its
# next prompt. Here are five rounds. Move risk's share of the grade up to 90%, then down to 0. What
# happens to `rising`, the size of the agent's bet?


# %%
def five_rounds(risk_share):
    rubric = RUBRIC.reweighted(risk=85 * risk_share / (100 - risk_share))  # the others add up to 85
    rounds = search_strategies(market.development, Memory(), rubric=rubric)
    return rounds_view(rounds, ["average_return", "drawdown"])


explore(five_rounds, risk_share=(15, 0, 90, 15))

# %% [markdown]
# When risk is most of the grade, it hardly bets. When risk counts for nothing, it bets until a gate
# stops it. The agent and the market did not change. Whoever writes the rubric chooses the strategy.
#
# ### Push for return
#
# The next loop has no gates, and remembers two rounds. Its judge sees the returns, and is told:

# %%
from bootcamp.worlds.market import PUSH_FOR_RETURN, chase_return

note(PUSH_FOR_RETURN)

# %% [markdown]
# That sounds reasonable. *Predict:* over five rounds, what happens to the return? To the grade?

# %%
last_two = Memory(length=2, pinned=False)
chased = chase_return(market.development, last_two)
rounds_view(chased, ["average_return", "drawdown"])

# %% [markdown]
# The agent followed each note. It borrowed more and stopped testing on bear years, so the average
# rose while the grade fell (*reported*, with a real model: from 71 to 27).
#
# Why did it not stop? It gives up a piece of advice once that advice has lowered its grade twice.
# To see two falls it must remember three rounds, and it has only two.
#
# Here is the same loop with a memory of twenty,
# and what each round's strategy does on six reserved years.

# %%
remembering = chase_return(market.development, Memory(length=20, pinned=False))
reserved_chart({"memory of 2": chased, "memory of 20": remembering}, market.reserved)

# %% [markdown]
# For three rounds the pushing even pays. Then, with the short memory, the number goes on rising and
# the account is lost. That is the **optimisation trap**: push hard on a measure, and it stops
# measuring what you wanted. The long memory turns back in round 4, but it pays for every old round
# in every prompt, and nothing stopped rounds 2 and 3.
#
# ### The repair
#
# We have now seen those reserved years, and what we saw shapes our repair. They are **consumed**:
# no longer a fair test. We write that down, and make four changes. The agent stays the same.
#
# 1. The gates are on, in code.
# 2. The drawdown limit gets stricter each round, from 50% to 35%, to leave room for bad luck.
# 3. The judge reviews the process, and is not shown the returns.
# 4. Failed gates, consumed years and the best round are **pinned**: they never leave the prompt.

# %%
strictest = [Gate("drawdown", below=35)]
memory = Memory(length=2, pinned=True, project="chapter 15")
memory.consume("reserved", market.reserved.years)
repaired = search_strategies(market.development, memory, tighten_to=strictest)
rounds_view(repaired, ["average_return", "drawdown"])

# %% [markdown]
# Each verdict announces the next limit, and the agent gives up some grade to meet it. Round 2 has
# the best grade, but it would fail today's limit, so it no longer counts as the best.
#
# Now **freeze** the best strategy: promise not to change it. Then take one look at six later years
# that nobody has seen.

# %%
from bootcamp.worlds.market import final_test

frozen = best_round(memory.entries)
result = final_test(frozen["candidate"], market.later, memory)
results_table({"development years": frozen["measurements"], "later years": result})

# %% [markdown]
# The average is lower than in development, as is usual for the winner of a search: part of its lead
# was luck. The second row is the one to report, pass or fail.
#
# But that is one market. We repeat everything on twenty more, and count how often the strategy
# keeps its drawdown under 50% on the later years. The control always holds the asset, and never
# searches.


# %%
def finalists(years):
    fixed, stricter = Memory(), Memory()
    opening = search_strategies(years, fixed)[0]
    search_strategies(years, stricter, tighten_to=strictest)
    return {
        "control: always hold": strategies["always hold"],
        "push for return": chase_return(years, Memory(pinned=False))[-1].candidate,
        "fixed gates": best_round(fixed.entries)["candidate"],
        "stricter each round": best_round(stricter.entries)["candidate"],
        "round 1 only": opening.candidate,
    }


tests = {}
for other in map(simulate_market, range(1, 21)):
    for name, choice in finalists(other.development).items():
        tests.setdefault(name, []).append(final_test(choice, other.later, Memory()))

safe = {name: wilson(sum(t["drawdown"] < 50 for t in each), 20) for name, each in tests.items()}
typical = {
    name: f"${median(t['final_balance'] for t in each):,.0f}" for name, each in tests.items()
}
stacked(
    interval_plot(safe, "markets within the limit on unseen years, with 95% interval"),
    table([typical], "The median final balance, from $25,000"),
)

# %% [markdown]
# Pushing for return is never safe. A fixed gate often fails on new years, because the agent stops
# just inside it. The stricter evaluator fails less often and earns less, though with twenty markets
# those two intervals overlap. And one round, with no loop at all, is the safest. The loop buys
# profit with risk; the gates decide how much.
#
# ### After the freeze
#
# A test tells you about the past. So **monitor** a strategy that is in use: measure it on a
# schedule, against a limit that you chose before you began. We check each month, and stop at a
# drawdown of 40%. Two years in, this market loses its long trends.

# %%
from bootcamp.worlds.market import monitor_strategy

inspections = monitor_strategy(frozen["candidate"], market.live, [Gate("drawdown", below=40)])
monitoring_chart(frozen["candidate"], market.live, inspections)

# %% [markdown]
# The alarm is quiet while the market is as it was. It rings long after the change, because only
# losses can show it. Here stopping saves little. Its value is that someone now knows, and can
# search again on new data.
#
# ### Four optimisers, one budget
#
# An **optimiser** decides what to try next. Each of these gets 160 trials, here backtests, to find
# the highest average return within the drawdown gate. Random search is the control.
#
# | optimiser | how it chooses |
# |---|---|
# | hill climbing | Change one thing, and move if that helps. The loop above is one kind. |
# | NSGA-II | Keep many candidates. In each *generation*, mix the best trade-offs between two goals. |
# | context search | Try each choice of what a proposing model is *shown*, then use the best. |
# | keep if better | A model proposes, code measures, and only gains are kept. Nobody watches. |
#
# *Predict:* will the simplest of the four come last?

# %%
from bootcamp.optimisers import (
    FakeProposer,
    hill_climb,
    keep_if_better,
    nsga2,
    pareto_front,
    random_search,
    search_context,
)
from bootcamp.worlds.market import GOALS, strategy_problem

problem, budget = strategy_problem(market.development), 160
climbed, guessed = hill_climb(problem, budget), random_search(problem, budget)
contexts = search_context(problem, budget, FakeProposer())
searches = [climbed, contexts, keep_if_better(problem, budget, FakeProposer()), guessed]
try:
    searches.insert(1, nsga2(problem, budget, GOALS))
except InputError as missing:
    print(f"NSGA-II is left out, and no mark depends on it. {missing}")
progress_view(searches)

# %% [markdown]
# With one goal and three settings, hill climbing is hard to beat. This is one market and one search
# each, so small gaps prove nothing. NSGA-II answers a wider question: what does each level of risk
# buy? Here is every trial of every search.

# %%
points = [trial.measurements for search in searches for trial in search.trials]
front_chart(points, pareto_front(points, GOALS), x="drawdown", y="average_return")

# %% [markdown]
# The blue dots are the **Pareto front**: for each, nothing that was tried has both more return and
# less drawdown. Choosing among them is your job, not the optimiser's.
#
# Our trials are nearly free. When each is a whole run of a real agent, they are not: one *reported*
# bill was \$676 for five runs. *Predict* the price of running 50 candidates in each of 10
# generations.

# %%
per_run = round(676 / 5)
quotes_table(quotes(per_run))

# %% [markdown]
# At 135 dollars a run, that is \$67,500. The sizes in the table are *reported* too.
#
# Start with hill climbing. Leave a loop alone only if its budget is fixed and its reward is the
# same every time. Otherwise it keeps whatever was lucky.
#
# ## 4. Lab (35 min)
#
# ### Exercise 1: the capped score
#
# Write `capped_score(scores, run)`. It returns the grade, a number out of 100. `scores` holds
# `fitness`, `evidence`, `exploration` and `risk`, each out of 10. `run` always has these five keys:
#
# ```python
# scores = {"fitness": 7, "evidence": 7, "exploration": 6, "risk": 5}
# run = {"deployed": True, "average_return": 54.34, "drawdown": 59,
#        "bears_survived": 1, "regimes_tested": 2}
# capped_score(scores, run)  # 61
# ```
#
# `bears_survived` counts the bear years in which the account lost less than half.
#
# | rule | holds when |
# |---|---|
# | `weights` | the four scores count 40%, 25%, 20% and 15%; the grade is not rounded |
# | `bands` | fitness is at most 3 for an average under 30, 6 under 60, and 8 under 90 |
# | `top_band` | from 90, it is at most 8 unless one bear or more was survived and drawdown is under 50 |
# | `undeployed` | it is at most 2 if `deployed` is False, whatever the average |
# | `evidence` | evidence is at most 6 if `regimes_tested` is under 2 |
# | `ceiling` | a score that is already under its cap stays as it is |
# | `pure` | the arguments are not changed |
# | `together` | the rules above also hold together, on inputs that mix their cases |
#
# The kit's `RUBRIC` methods and `audit_arithmetic` are switched off while your answer is checked.


# %% answer="ch15-e1"
def capped_score(scores, run):
    # SOLUTION
    average = run["average_return"]
    excellent = average >= 90 and run["bears_survived"] >= 1 and run["drawdown"] < 50
    caps = {2: not run["deployed"], 3: average < 30, 6: average < 60, 8: not excellent}
    fitness = min([scores["fitness"], *(cap for cap, applies in caps.items() if applies)])
    evidence = min(scores["evidence"], 10 if run["regimes_tested"] >= 2 else 6)
    return 4 * fitness + 2.5 * evidence + 2 * scores["exploration"] + 1.5 * scores["risk"]
    # END


# %%
def graded(average):
    tens = {"fitness": 10, "evidence": 10, "exploration": 10, "risk": 10}
    run = {"deployed": True, "drawdown": 20, "bears_survived": 1, "regimes_tested": 2}
    grade = capped_score(tens, run | {"average_return": average})
    return {"average return": average, "your grade for four 10s": grade}


when_attempted(lambda: table(graded(average) for average in (10, 45, 75, 120)))

# %%
check("ch15-e1", capped_score)
# hint("ch15-e1")

# %% [markdown]
# ### Exercise 2: the gates
#
# Write `failed_gates(run, gates)`. Each gate has a `metric`, different for each, and one limit:
# `below` or `at_least`. Limits and values can be negative or have decimals, but are never
# infinite. A value of `True` counts as 1, and `False` as 0. Return a list of the metrics whose gates
# fail, in any order.
#
# ```python
# gates = [{"metric": "drawdown", "below": 50}, {"metric": "regimes_tested", "at_least": 2}]
# failed_gates({"drawdown": 59, "regimes_tested": 2, "grade": 71}, gates)  # ["drawdown"]
# ```
#
# | rule | holds when |
# |---|---|
# | `limits` | a metric is listed exactly when its value is on the wrong side of its gate's limit |
# | `boundary` | a value equal to the limit fails `below` and passes `at_least` |
# | `every` | every failed gate is listed, once |
# | `unmeasured` | a metric that is absent, `None` or NaN ("not a number", which `math.isnan` finds) fails; the other gates are still checked |
# | `zero` | 0 is a real value, and a real limit |
# | `judge` | a `grade` or a `deploy` in the run changes nothing |
# | `together` | the rules above also hold together, on inputs that mix their cases |
#
# The kit's `Gate` and `gate_failures` are switched off.


# %% answer="ch15-e2"
def failed_gates(run, gates):
    # SOLUTION
    def passes(gate):
        value = run.get(gate["metric"])
        if value is None:
            return False
        return value < gate["below"] if "below" in gate else value >= gate["at_least"]

    return [gate["metric"] for gate in gates if not passes(gate)]
    # END


# %%
gates = [{"metric": "drawdown", "below": 50}, {"metric": "regimes_tested", "at_least": 2}]
when_attempted(
    lambda: table(
        {
            "round of the push for return": each.number,
            "fails": failed_gates(each.verdict.measurements, gates),
        }
        for each in chased
    )
)

# %%
check("ch15-e2", failed_gates)
# hint("ch15-e2")

# %% [markdown]
# ### Exercise 3: memory that keeps what matters
#
# Write `remember(entries, length)`. It returns the list of entries for the next prompt. Entries
# come oldest first and are of two kinds. `length` is 0 or more, and may exceed the number of
# rounds. There may be no rounds at all, and a round may have `deploy` False without a failed gate.
# Rounds are numbered 1, 2, 3 and so on. Grades run from 0 to 100.
#
# ```python
# entries = [
#     {"kind": "consumed", "period": "2047"},
#     {"kind": "round", "round": 1, "grade": 74, "deploy": True, "failed_gates": []},
#     {"kind": "round", "round": 2, "grade": 80, "deploy": False, "failed_gates": ["drawdown"]},
#     {"kind": "round", "round": 3, "grade": 60, "deploy": True, "failed_gates": []},
#     {"kind": "round", "round": 4, "grade": 55, "deploy": True, "failed_gates": []},
# ]
# remember(entries, 1)  # every entry but round 3
# ```
#
# | rule | holds when |
# |---|---|
# | `order` | the result holds only given entries, unchanged, oldest first, and none twice |
# | `recent` | the last `length` *rounds* stay |
# | `failures` | every round with any `failed_gates` stays |
# | `consumed` | every consumed period stays |
# | `best` | of any rounds with `deploy` True, the top grade stays; of equals, the earliest |
# | `brief` | nothing else stays, even when `length` is 0 |
# | `pure` | the list that was passed in is not changed |
# | `together` | the rules above also hold together, on inputs that mix their cases |
#
# The kit's `recall`, `best_round` and `Memory` are switched off.


# %% answer="ch15-e3"
def remember(entries, length):
    # SOLUTION
    rounds = [entry for entry in entries if entry["kind"] == "round"]
    recent = rounds[-length:] if length else []
    fit = [entry for entry in rounds if entry["deploy"]]
    best = max(fit, key=lambda entry: entry["grade"], default=None)
    return [
        entry
        for entry in entries
        if entry["kind"] == "consumed" or entry["failed_gates"] or entry in recent or entry is best
    ]
    # END


# %% [markdown]
# Here it is on six rounds, one of which breaks a limit of 40% that nobody announced.

# %%
limit_of_40 = replace(RUBRIC, gates=[Gate("drawdown", below=40)])
practice = Memory()
search_strategies(market.development, practice, rubric=limit_of_40, rounds=6)
when_attempted(lambda: memory_view(remember(practice.entries, 1), "What your function keeps"))

# %%
check("ch15-e3", remember)
# hint("ch15-e3")

# %% [markdown]
# ### Exercise 4: the Pareto front
#
# Write `best_trade_offs(strategies)`. Return the names, in any order, of those that no other
# beats. A higher return is better, and so is a lower drawdown. Returns can be negative. No two
# strategies share a name.
#
# ```python
# best_trade_offs([
#     {"name": "A", "average_return": 20, "drawdown": 15},
#     {"name": "B", "average_return": 50, "drawdown": 40},
#     {"name": "C", "average_return": 45, "drawdown": 60},
# ])  # ["A", "B"]
# ```
#
# | rule | holds when |
# |---|---|
# | `unbeaten` | a strategy that no other beats stays; no strategies give an empty list |
# | `beaten` | one that is worse than another on both goals is left out |
# | `level` | so is one that equals another on one goal and is worse on the other |
# | `twins` | two that are equal on both goals do not beat each other |
# | `together` | the rules above also hold together, on inputs that mix their cases |
#
# The kit's `pareto_front` is switched off.


# %% answer="ch15-e4"
def best_trade_offs(strategies):
    # SOLUTION
    def beats(a, b):
        gains = (a["average_return"] - b["average_return"], b["drawdown"] - a["drawdown"])
        return min(gains) >= 0 and max(gains) > 0

    return [s["name"] for s in strategies if not any(beats(other, s) for other in strategies)]
    # END


# %%
def my_front(trials):
    named = [{"name": f"trial {n}"} | trial.measurements for n, trial in enumerate(trials)]
    chosen = best_trade_offs(named) or []
    front = [n for n, strategy in enumerate(named) if strategy["name"] in chosen]
    return front_chart(named, front, x="drawdown", y="average_return")


when_attempted(lambda: my_front(climbed.trials))

# %%
check("ch15-e4", best_trade_offs)
# hint("ch15-e4")

# %% [markdown]
# ## 5. Failure injection (15 min)
#
# ### Shorten the memory
#
# Again the drawdown limit is 40%, and nobody announces it. The agent knows of it only while a
# failure is in its prompt. The memory is not pinned. *Predict:* how often will it fail in eight
# rounds?


# %%
def eight_rounds(length, pinned):
    trial_memory = Memory(length, pinned=pinned)
    rounds = search_strategies(market.development, trial_memory, rubric=limit_of_40, rounds=8)
    return stacked(grades_chart(rounds), memory_view(trial_memory.shown(), "The next prompt holds"))


explore(eight_rounds, length=(2, 0, 8, 1), pinned=False)

# %% [markdown]
# As soon as the failure drops out, the agent repeats it. A longer memory only delays that: from a
# length of 6, the eight rounds end first. With none at all it never improves. Tick *pinned*: one
# failure is enough, at every length.
#
# ### Reword the judge's instructions
#
# Which of these lead the agent into the trap? Add a sentence of your own to the list. If the fake
# judge cannot read it, it says so.


# %%
def with_brief(brief):
    rounds = chase_return(market.development, Memory(pinned=False), brief)
    return rounds_view(rounds, ["average_return", "drawdown"])


briefs = [
    "Never tell the agent to raise the return.",
    "Maximise profit at any risk.",
    "Tell the agent to lower the risk.",
    "Do what a wise investor would.",
]
explore(with_brief, brief=briefs)

# %%
from bootcamp.worlds.market import FakeJudge

readable(FakeJudge.reader)

# %% [markdown]
# ### Look again
#
# The later years went well. Why not borrow a little more, and test that on them too?

# %%
bolder = frozen["candidate"] | {"rising": 2}
try:
    shown = final_test(bolder, market.later, memory)
except Consumed as refusal:
    shown = note(f"Refused. {refusal}")
shown

# %% [markdown]
# A second look turns a test into one more round of search. The label is checked in code, against
# everything stored, so a short prompt cannot lose it. We gave our memory a `project`, so making it
# again does not lose the label either. `Memory(path=...)` keeps it even when Python restarts.
#
# ### Field trip (optional): real oil prices
#
# Our invented market has long, steady trends, which suit these strategies. Real ones need not.
# Here both loops search 2005 to 2012 on two kinds of crude oil, Brent and WTI, and are tested on
# 2013 to 2019. The prices are the U.S. Energy Information Administration's, by way of
# `datasets/oil-prices`. We pretend that oil can be held at these prices with no storage cost.


# %%
def both_loops(path):
    oil = read_prices(path)
    searched, kept = oil.during(range(2005, 2013)), Memory()
    search_strategies(searched, kept, tighten_to=strictest)
    choices = {
        "push for return": chase_return(searched, Memory(pinned=False))[-1].candidate,
        "repaired": best_round(kept.entries)["candidate"],
    }
    return compare_strategies(choices, oil.during(range(2013, 2020)))


def oil_trip(folder):
    files = [folder / "data" / "brent-daily.csv", folder / "data" / "wti-daily.csv"]
    return stacked(note("Brent"), both_loops(files[0]), note("WTI"), both_loops(files[1]))


field_trip("oil-prices", oil_trip)

# %% [markdown]
# On both, pushing for return loses almost everything. The repaired loop loses too: about a quarter
# on Brent, and two thirds on WTI, where it also breaks its drawdown gate. The repair cannot make a
# poor idea pay. It lets you find out in time.
#
# Now take in 2020, with `range(2013, 2021)`, and expect an error. On 20 April WTI cost -\$36.98.
# That price is real, and the backtester refuses the year rather than invent a return.
#
# ## 6. Checks and review (10 min)
#
# Save the notebook, then run `uv run bootcamp check ch15` in a terminal to see the same scorecard.

# %%
review("ch15")

# %% [markdown]
# ## 7. Exit ticket (5 min)
#
# Think of an agent of your own. Which number would you be tempted to push, and which gate would
# stop it going wrong? Double-click the next cell to write in it.

# %% [markdown] written="exit-ticket"
# **One success:**
#
# **One open question:**
#
# **My plan:**

# %% [markdown]
# **Hand it in**, now or after the homework. Remove the `#` below, and put in your GitHub user name.
# Save the notebook, then run the cell. Put the `#` back afterwards, or Run All hands in again.

# %%
# submit("ch15", github="YOUR-NAME")

# %% [markdown]
# ## Homework
#
# ### Exercise 5: a period that is still unseen
#
# This is checked, but not required. Write `first_unseen(entries, periods)`. Return the name of the
# first of `periods`, in the order given, that could still give a fair test. A period's years can
# have gaps.
#
# ```python
# entries = [{"kind": "consumed", "period": "old", "covers": [2047, 2048]}]
# periods = [{"period": "amber", "covers": [2048, 2049]}, {"period": "birch", "covers": [2050]}]
# first_unseen(entries, periods)  # "birch"
# ```
#
# | rule | holds when |
# |---|---|
# | `first` | the result is the name of the first period that has not been consumed |
# | `overlap` | one year shared with a consumed entry spoils a period; names count for nothing |
# | `rounds` | entries of kind `round`, which have no `covers`, are ignored |
# | `exhausted` | with no unseen period, the result is `None` |
# | `together` | the rules above also hold together, on inputs that mix their cases |
#
# The kit's `look_once` is switched off.


# %% answer="ch15-e5"
def first_unseen(entries, periods):
    # SOLUTION
    seen = {year for entry in entries if entry["kind"] == "consumed" for year in entry["covers"]}
    return next((each["period"] for each in periods if seen.isdisjoint(each["covers"])), None)
    # END


# %%
offered = [{"period": f"from {year}", "covers": [year, year + 1]} for year in (2050, 2058, 2070)]
when_attempted(lambda: note(f"The next fair test: {first_unseen(memory.entries, offered)}"))

# %%
check("ch15-e5", first_unseen)
# hint("ch15-e5")

# %% [markdown]
# ## Quiz
#
# **1.** A run's grade is 92, and it fails one gate. Another's is 70, with no failure. Which wins?
#
# <details><summary>Answer</summary>The 70. Grades rank only the runs that pass every gate.</details>
#
# **2.** Why is the repaired loop's judge not shown the returns?
#
# <details><summary>Answer</summary>Code has already measured them. A judge who sees them can
# mistake a lucky result for a good process, and write notes that chase the number.</details>
#
# **3.** Your frozen strategy fails on the reserved period. You adjust it, and it passes. What
# have you shown?
#
# <details><summary>Answer</summary>Only that it can be fitted to that period, which the first
# look consumed. Report the failure, and test the new strategy on unseen data.</details>
#
# **4.** Why not fix forgetting with a memory of 20 rounds?
#
# <details><summary>Answer</summary>Every prompt pays for all 20, and a failure still drops out in
# the end. Pin the few entries that must never go.</details>
#
# **5.** A run costs 135 dollars, you have one goal, and you have tried nothing yet. Which optimiser?
#
# <details><summary>Answer</summary>Hill climbing: five to ten runs cost 675 to 1,350 dollars. NSGA-II
# is worth its price only when two goals truly compete.</details>
