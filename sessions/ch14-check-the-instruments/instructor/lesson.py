# %% [markdown]
# # Chapter 14: Check the instruments, then hold court
#
# A team of nine agents earns less than it should. Which one is at fault, and which sentence of its
# instructions? Before you ask, make sure that the score, the inputs and the clock are telling the
# truth.
#
# **Trading is only a teaching example here, and the prices are simulated.** You need to know
# nothing about it, and nothing here is advice about money. It suits us because each decision gets
# a number.
#
# ## 1. Preflight and warm-up (10 min)
#
# Run each cell with **Shift+Enter**. Everything works offline, and no real model is called.

# %%
try:
    from graders import check, hint, preflight, review
except ImportError:
    raise SystemExit("Wrong Python. Close Jupyter and run: uv run bootcamp start") from None

preflight("ch14")

# %%
import math
from dataclasses import asdict, replace

from bootcamp.court import conduct, first_peek, hold_hearing, quarantine
from bootcamp.datasets import field_trip
from bootcamp.display import explore, note, stacked, table, when_attempted
from bootcamp.display.court import clocks_chart, leak_table, rerun_chart, roster
from bootcamp.display.tape import daily_chart, tape_chart, ticks_chart
from bootcamp.display.trades import (
    cause_chart,
    day_chart,
    ledger_chart,
    running_total_chart,
    trade_chart,
)
from bootcamp.stats import paired_t
from bootcamp.worlds import desk
from bootcamp.worlds.desk import CONTRACTS, FakeExaminer, Trade, r_multiple, run_desk

SEED = 6  # fixes the simulated market

# %% [markdown]
# ### All the trading you need
#
# A market reports **ticks**: a time, a price, and a **size**, the amount sold. The stream of them
# is the **tape**. A **candle** sums up five minutes of it.

# %%
days = {day.name: day for day in desk.crises(SEED)}
ticks_chart(desk.clean_ticks(days["bank run"].ticks)[:60])

# %% [markdown]
# A candle's thin line runs from its lowest price to its highest. Its thick part runs from the first
# price to the last, the **close**: green for a rise, red for a fall.
#
# A **trade** is a bet on the price. A **long** bets on a rise, and a **short** on a fall. It begins
# at its **entry** price and ends at its **exit**. Its **stop** is the price at which it gives up;
# its **target**, the price at which it takes the win.

# %%
long = Trade("long", entry=100, stops=[96], exit=112)
short = Trade("short", entry=100, stops=[102], exit=96)
trade_chart(long, short)

# %% [markdown]
# The shaded band, from entry to stop, is the trade's **risk**, called **1R**. The long risked 4 and
# made 12 at its target, so its result is **+3R**. The short risked 2 and made 4. Had either hit its
# stop, it would have made -1R.
#
# R is a *normalised score*, like a pass rate or cost per task. It has a denominator, and
# denominators go wrong quietly.
#
# ## 2. The contract (15 min)
#
# | | |
# |---|---|
# | **Input** | Nine agents, ten simulated crises, and a 10,000-dollar account, the **book** |
# | **Output** | The seat and the clause at fault, and a rerun that shows what amending it does |
# | **Budget** | One hearing of at most two model calls; one clause changed; five seeds or more |
# | **Failures to handle** | A wrong score, corrupt inputs, leaks from the future, a garbled reply |
#
# Each agent holds a **seat**, a role with a written **contract** of numbered **clauses**. Think of
# a contract as a system prompt. The nine together are the **desk**, and its **ledger** is the list
# of finished trades with their results.
#
# Their clauses speak of these **readings**:

# %%
table({"reading": name, "means": meaning} for name, meaning in desk.READINGS.items())

# %% [markdown]
# Here are the seats. They are stand-ins that read their text and obey it exactly.

# %%
roster(CONTRACTS.values())

# %% [markdown]
# Run the desk. Each crisis is one day, and leaves one **trace**, a record of every step.

# %%
sound = run_desk(seed=SEED)
stacked(sound, day_chart(sound, "bank run"))

# %% [markdown]
# This market is built to drift in waves, so the desk makes money; real ones are not so kind. Here
# is the first trade, from its trace. Which seat moves the stop?

# %%
desk.story(sound, "T1")

# %% [markdown]
# ## 3. Three instruments, then the court (30 min)
#
# That run had sound instruments. We now break them one at a time. None of the faults raises an
# error.
#
# ### Instrument 1: the score
#
# As a trade gains, the trailer moves its stop towards the entry. That is **trailing**; a stop at
# the entry is at **breakeven**. Both trades below make 12. Predict what a ledger says if it divides
# by the *last* stop.

# %%
trailed = Trade("long", entry=100, stops=[96, 99], exit=112)
breakeven = Trade("long", entry=100, stops=[96, 100], exit=112)
trade_chart(trailed, breakeven)

# %%
table(
    {"stops": t.stops, "R on the original stop": r_multiple(t), "on the last": desk.misread_r(t)}
    for t in (trailed, breakeven)
)

# %% [markdown]
# The same +3R reads +12R, or 0 where a well-meant guard avoids dividing by zero. Now put that
# formula in the desk's ledger.

# %%
misread = run_desk(seed=SEED, wrong_r=True)
ledger_chart(misread)

# %% [markdown]
# Most of the best trades are recorded as nothing. And the error does not stay in the report: the
# sizer reads the ledger to decide when to double its bet.


# %%
def doubled_bets(run):
    return sum("2%" in act["did"] for act in conduct("sizer", run.traces))


table(
    {"ledger": name, "says, in R": round(sum(run.recorded), 1), "bets doubled": doubled_bets(run)}
    for name, run in {"sound": sound, "misread": misread}.items()
)

# %% [markdown]
# > **For any agent:** fix the denominator before the run, where the agent cannot move it. A wrong
# > score that feeds memory or training becomes wrong behaviour.
#
# ### Instrument 2: the inputs
#
# A **feed** is a source of data. When our price feed has nothing to say, it sends a tick with price
# 0 and size 0. How many are there?

# %%
every_tick = [tick for day in days.values() for tick in day.ticks]
note(f"{sum(map(desk.is_bad, every_tick))} bad ticks in {len(every_tick):,}")

# %% [markdown]
# A candle's **true range** is its height, stretched to reach the close before it. The **average
# true range (ATR)** is the mean of the last 14: how far the price usually moves. Can so few ticks
# matter? Read the scales.

# %%
worst_day = max(days.values(), key=lambda day: sum(map(desk.is_bad, day.ticks)))
tape_chart(worst_day.ticks)

# %% [markdown]
# Each one drags a low to zero, and swells the ATR more than tenfold for 14 candles. The planner
# sets its stops from that ATR.
#
# > **For any agent:** a time-out logged as 0 ms, or a crashed judge logged as score 0, is this
# > tick. Plot the raw inputs before you average them.
#
# ### Instrument 3: the clock
#
# Switch to another set of feeds for the same ten days, and look at the best trade. Would you
# promote the seat that proposed it?

# %%
leaky = run_desk(seed=SEED, leaky_feeds=True)
best = max(leaky.trades, key=r_multiple)
stacked(day_chart(leaky, best.run), desk.story(leaky, best.id))

# %% [markdown]
# It bought just *before* the news, and the price leapt past its target. Using what could not yet be
# known is **look-ahead**.
#
# Our traces stamp each read with `at`, when it happened, and `known_at`, when each source first
# existed. Compare them.

# %%
stacked(clocks_chart(leaky.traces), leak_table(leaky.traces))

# %% [markdown]
# Three leaks. *Momentum* used the close of an unfinished hour. *Stretch* used the average of the
# whole day. *News* was rounded down to the start of its candle, only half a minute early, and made
# the best trade.
#
# All that follows a leak may depend on it, so **quarantine** the whole run: keep it, but never
# count it.

# %%
sorted_runs = quarantine(leaky.traces)
kept = leaky.trades_in(sorted_runs.clean)
best_kept = max(map(r_multiple, kept))
note(f"{len(kept)} of {len(leaky.trades)} trades stay. The best of them made {best_kept:+.1f}R.")

# %% [markdown]
# Quarantine is first aid. The sizer carried those results into later bets, so the cure is to mend
# the feed and run again.
#
# No stamps? Cut off the later prices and see whether an earlier result changes. `first_peek` gives
# the first position where one does, or `None`. Which of these two functions peeks?


# %%
def from_average(prices):
    return [price - sum(prices) / len(prices) for price in prices]


def from_first(prices):
    return [price - prices[0] for price in prices]


{f.__name__: first_peek(f, [100, 101, 99, 104]) for f in (from_average, from_first)}

# %% [markdown]
# `from_average` peeks from position 0, its very first result: the average includes prices still
# to come. `from_first` never does.
#
# > **For any agent:** a search index that holds the answer key, or a memory written after the test,
# > is look-ahead. Audit your best result first.
#
# ### The court
#
# With sound instruments, we can ask who is at fault. Split the ledger by what ended each trade.

# %%
cause_chart(sound.trades)

# %% [markdown]
# Stops lose by design. But the guardian *chose* to end most of the trades, and lost on balance.
# (*Reported* from one practitioner's desk: 9 stop exits made +4.15R, while 30 early exits by one
# seat made -2.59R.)
#
# That makes a suspect. In a **hearing**, a model sets the seat's contract beside its **conduct**,
# what it saw and did. Ours is a **fake**, a small program that stands in for a model.
#
# The trace does not say which clause the guardian followed. Which would you name?

# %%
CONTRACTS["guardian"]

# %%
ruling = hold_hearing(FakeExaminer(), CONTRACTS["guardian"], sound.traces)
ruling

# %% [markdown]
# The guardian obeyed perfectly. Its duty is to close trades that have *failed*, and the clause
# treats the first wobble as failure. Had it acted with no clause behind it, the ruling would be a
# **breach**, which rewording does not cure.
#
# The examiner gets the record alone: asked to explain itself, a seat would tell a story. Here is
# the prompt. Any real `Model` can take the fake's place.

# %%
instructions, record = ruling.trace[0]["prompt"]
note(instructions["content"] + "\n\n" + "\n".join(record["content"].splitlines()[:6]) + "\n...")

# %% [markdown]
# A seat that closes losing trades will always look bad in that split, even if it saves money. Only
# a rerun can tell. Amend that one clause, and nothing else, to give each trade an hour.

# %%
patient = desk.amended("guardian", 2, "Close the trade when age is above 60 and gain is below 0.")
stacked(*(day_chart(run, "failed harvest") for run in (sound, run_desk(patient, SEED))))

# %% [markdown]
# That is one day, before and after. One trade now lives to reach its target, and another runs into
# its stop. Other days get worse.
#
# Each **seed** gives another market. One is an anecdote, and ours chose the suspect. So write down
# two predictions, then try five fresh seeds:
# *the guardian closes fewer trades*, and *the total rises*.


# %%
def totals(runs):
    return [desk.total_r(run.trades) for run in runs]


def early_exits(runs):
    return [len(conduct("guardian", run.traces)) for run in runs]


seeds = range(1, 6)
before = [run_desk(CONTRACTS, seed) for seed in seeds]
after = [run_desk(patient, seed) for seed in seeds]
rerun_chart(
    seeds,
    exits_by_the_guardian=(early_exits(before), early_exits(after)),
    total_R=(totals(before), totals(after)),
)

# %% [markdown]
# The conduct changes on every seed, because the seat reads its contract. The total is less sure: it
# falls on one. Here is the mean gain in R, with its 95% **interval**, the range of true gains that
# these runs leave plausible. The **p** after it is how often luck alone would give a difference
# this large, if the amendment did nothing.

# %%
paired_t(totals(before), totals(after))

# %% [markdown]
# The interval includes zero, so five seeds do not settle it. Adding seeds until it looks good would
# be cheating. Fix a larger number now, fifteen new ones, and accept what they say.

# %%
fresh = range(7, 22)
old = totals(run_desk(CONTRACTS, seed) for seed in fresh)
new = totals(run_desk(patient, seed) for seed in fresh)
settled = paired_t(old, new)
settled

# %% [markdown]
# Now the gain is clear of zero, and p is tiny (`e-05` means "divided by 100,000"). The gain is also
# more than the guardian's exits lost, because a ledger cannot show the wins that never happened.
#
# > **For any agent:** split failures by the step that ended the run, find the sentence behind that
# > step, change only that, and rerun. Measure conduct and outcome separately.
#
# ## 4. Lab: build the four tools (35 min)
#
# Write the four tools yourself. The kit's versions are switched off while an answer is checked.
#
# ### Exercise 1: measure a trade in R
#
# Write `result_in_r(trade)`. A trade is a dict with `side` (`"long"` or `"short"`), `entry`,
# `exit`, and `stops`, a list of each place that the stop has been, oldest first. Return a number,
# or `None`.
#
# `{"side": "short", "entry": 50, "stops": [52, 51], "exit": 45}` gives `2.5`.
#
# | Rule | Holds when |
# |---|---|
# | `wins` | A winning long trade gives its gain divided by its risk, unrounded. |
# | `losses` | A loss is negative, and is worse than -1 when the price jumped past the stop. |
# | `original` | Moving the stop, either way, does not change the result. |
# | `breakeven` | A trade whose stop moved to the entry keeps its result. |
# | `shorts` | A short trade gains when the price falls. |
# | `no_risk` | With no stop, or a first stop at the entry, the result is `None`. |
#
# Switched off: `r_multiple`, `Trade` and the kit's other ledger functions.


# %% answer="ch14-e1"
def result_in_r(trade):
    # SOLUTION
    if not trade["stops"] or trade["stops"][0] == trade["entry"]:
        return None
    direction = 1 if trade["side"] == "long" else -1
    return direction * (trade["exit"] - trade["entry"]) / abs(trade["entry"] - trade["stops"][0])
    # END


# %% [markdown]
# Your function now keeps the ledger. Each cross should sit on the end of its bar.

# %%
when_attempted(
    lambda: ledger_chart(replace(sound, recorded=[result_in_r(asdict(t)) for t in sound.trades]))
)

# %%
check("ch14-e1", result_in_r)
# hint("ch14-e1")

# %% [markdown]
# ### Exercise 2: clean the tape
#
# Write `clean_tape(ticks)`. Each tick is a dict with `time`, `price` and `size`. Return a list of
# the good dicts. Take care: a filter that is too eager is a broken instrument too.
#
# Of the (price, size) pairs `(61.5, 20)`, `(0, 0)`, `(None, 5)` and `(-3.25, 8)`, the first and
# last stay.
#
# | Rule | Holds when |
# |---|---|
# | `placeholders` | Each tick with zero price *and* zero size goes, and ordinary ticks stay. |
# | `missing` | A tick whose price is `None` or NaN (`math.nan`, "not a number") goes. |
# | `negative` | A negative price stays. |
# | `one_zero` | A tick with only its price zero, or only its size zero, stays. |
# | `jumps` | A price stays however far it is from its neighbours. |
# | `order` | What stays is whole and in the order given, repeats included. `[]` gives `[]`. |
# | `pure` | The argument is not changed. |
#
# Switched off: `clean_ticks`, `is_bad` and the kit's other tape functions.


# %% answer="ch14-e2"
def clean_tape(ticks):
    # SOLUTION
    def is_good(price, size):
        return price is not None and not math.isnan(price) and not (price == 0 and size == 0)

    return [tick for tick in ticks if is_good(tick["price"], tick["size"])]
    # END


# %%
def my_tape():
    cleaned = clean_tape([tick._asdict() for tick in worst_day.ticks])
    return tape_chart(worst_day.ticks, [desk.Tick(**tick) for tick in cleaned])


when_attempted(my_tape)

# %%
check("ch14-e2", clean_tape)
# hint("ch14-e2")

# %% [markdown]
# ### Exercise 3: find look-ahead
#
# Write `touched_runs(runs)`. `runs` maps each run's name to its list of events. An event that read
# something has `at`, a minute, and `known_at`, which maps each source to the minute it became
# known. Return a dict from each run that leaked to a list or set of its leaking sources.
#
# `{"monday": [{"at": 90, "known_at": {"news": 95, "atr": 90}}]}` gives `{"monday": ["news"]}`.
#
# | Rule | Holds when |
# |---|---|
# | `future` | A run that read a source before it was known is listed, with that source. |
# | `clean` | Runs and sources with no leak are left out. |
# | `on_time` | Reading something at the very moment it becomes known is fair. |
# | `each_once` | Every leaking source of every run is named, once, in any order. |
# | `sparse` | Events without `known_at`, which may lack `at` too, are skipped. Minute 0 is a time like any other. |
#
# Switched off: `find_leaks`, `quarantine` and `first_peek`.


# %% answer="ch14-e3"
def touched_runs(runs):
    # SOLUTION
    touched = {}
    for name, events in runs.items():
        for event in events:
            for source, known in event.get("known_at", {}).items():
                if known > event["at"]:
                    touched.setdefault(name, set()).add(source)
    return touched
    # END


# %%
when_attempted(lambda: touched_runs({trace.id: list(trace) for trace in leaky.traces}))

# %%
check("ch14-e3", touched_runs)
# hint("ch14-e3")

# %% [markdown]
# ### Exercise 4: name the seat and the clause
#
# Write `name_the_clause(exits, contracts)`, a hearing in code. Each exit has `seat` (who closed the
# trade, or `None`), `r` (its result) and `saw` (that seat's readings). `contracts` maps each seat
# to its clauses, and a clause is a list of conditions.
#
# ```python
# exits = [{"seat": "warden", "r": -0.4, "saw": {"age": 20, "gain": -0.4}}]
# contracts = {"warden": [
#     [("age", "above", 90), ("gain", "below", 1)],  # clause 1
#     [("gain", "below", 0)],                        # clause 2
# ]}
# name_the_clause(exits, contracts)  # {"seat": "warden", "clause": 2}
# ```
#
# | Rule | Holds when |
# |---|---|
# | `names` | One losing exit names its seat, and the clause behind it, counted from 1. |
# | `worst_seat` | The seat is the one with the lowest total `r`. |
# | `worst_clause` | The clause is the one with the lowest total among that seat's exits. |
# | `first_match` | An exit belongs to the first clause that holds. Above and below are strict. |
# | `all_conditions` | A clause holds only when every one of its conditions does. |
# | `planned` | Exits whose seat is `None` were planned, and are held against nobody. |
# | `innocent` | When no seat's total is below 0, or there are no exits, seat and clause are both `None`. |
# | `breach` | If any exit by the worst seat matches none of its clauses, the clause is `None`. |
#
# The lowest total is never tied, and `saw` has every reading that the seat's clauses name.
# `is_met` is written for you, and tests one condition.
# Switched off: `hold_hearing`, `FakeExaminer`, and the kit's functions for clauses and ledgers.


# %% answer="ch14-e4"
def is_met(condition, saw):
    reading, side, limit = condition
    return saw[reading] > limit if side == "above" else saw[reading] < limit


def name_the_clause(exits, contracts):
    # SOLUTION
    by_seat = {}
    for closed in exits:
        if closed["seat"] is not None:
            by_seat[closed["seat"]] = by_seat.get(closed["seat"], 0) + closed["r"]
    if min(by_seat.values(), default=0) >= 0:
        return {"seat": None, "clause": None}
    seat = min(by_seat, key=by_seat.get)

    by_clause = {}
    for closed in exits:
        if closed["seat"] == seat:
            holds = [all(is_met(c, closed["saw"]) for c in clause) for clause in contracts[seat]]
            if True not in holds:
                return {"seat": seat, "clause": None}
            number = holds.index(True) + 1
            by_clause[number] = by_clause.get(number, 0) + closed["r"]
    return {"seat": seat, "clause": min(by_clause, key=by_clause.get)}
    # END


# %% [markdown]
# Does your code agree with the examiner about our desk?

# %%
when_attempted(lambda: name_the_clause(desk.exits(sound), desk.closing_clauses(CONTRACTS)))

# %%
check("ch14-e4", name_the_clause)
# hint("ch14-e4")

# %% [markdown]
# ## 5. Failure injection (15 min)
#
# ### Break the instruments
#
# The contracts and the market stay the same. Which faults flatter the desk, and which slander it?
# Can you find two that together come closer to the true total than either does alone?


# %%
def with_faults(**faults):
    faulty = run_desk(seed=SEED, **faults)
    return running_total_chart({"sound instruments": sound, "your instruments": faulty})


explore(with_faults, wrong_r=True, dirty_tape=False, leaky_feeds=False)

# %% [markdown]
# A believable total proves nothing about the instruments. Test each on a case whose answer you
# know.
#
# ### Reword the clause
#
# The slider rewrites the guardian's second clause. As the guardian's bar shrinks, which bar takes
# over its losses?


# %%
def with_patience(minutes):
    clause = f"Close the trade when age is above {minutes} and gain is below 0."
    run = run_desk(desk.amended("guardian", 2, clause), SEED)
    return stacked(note(clause), cause_chart(run.trades), run)


explore(with_patience, minutes=(0, 0, 60, 10))

# %% [markdown]
# ### Break the examiner
#
# The examiner is an instrument too. Cut its reply short, as a token limit would. Is the guardian
# cleared?


# %%
class CutShort:
    def complete(self, messages, tools=()):
        reply = FakeExaminer().complete(messages, tools)
        return replace(reply, text=reply.text[:130])


mistrial = hold_hearing(CutShort(), CONTRACTS["guardian"], sound.traces)
stacked(mistrial.trace, mistrial)

# %% [markdown]
# It is asked once more, and then the hearing is **void**: nothing was decided. Code also refuses a
# ruling that misquotes its clause or cites a line that is not in the record.
#
# ### Field trip: a real price that looks like a bad tick
#
# Why not drop every price at or below zero? Here is the real daily price of WTI, an American crude
# oil, *after* cleaning. (Data: U.S. Energy Information Administration, public domain.)


# %%
def real_oil(folder):
    ticks = desk.read_ticks(folder / "data/wti-daily.csv", time="Date", price="Price", size=None)
    cleaned = desk.clean_ticks(ticks)
    return daily_chart(cleaned, f"WTI: {len(cleaned):,} of {len(ticks):,} days kept")


field_trip("oil-prices", real_oil)

# %% [markdown]
# On 20 April 2020, storage was so scarce that sellers paid buyers to take oil away. Drop what you
# know to be a fault. What is merely surprising may be the most important case in your eval.
#
# ## 6. Checks and review (10 min)
#
# Save the notebook, then run `uv run bootcamp check ch14` in a terminal to see the same scorecard.

# %%
review("ch14")

# %% [markdown]
# ## 7. Exit ticket (5 min)
#
# Double-click the next cell and write a line for each. For the plan, think of an agent of your own:
# which of its instruments will you test first, and on what known answer?

# %% [markdown] written="exit-ticket"
# **One success:**
#
# **One open question:**
#
# **My plan:**

# %% [markdown]
# ## Homework
#
# ### Exercise 5: compute the average true range
#
# Checked, but not required. Write `latest_atr(bars, period)`. Each candle in `bars` has `high`,
# `low` and `close`, oldest first. A true range runs from the lower of the low and the previous
# close to the higher of the high and the previous close. The first candle's is its high minus its
# low.
#
# For (high, low, close) of `(12, 10, 11)` then `(16, 15, 15)`, the true ranges are 2 and 5, so a
# period of 2 gives `3.5`.
#
# | Rule | Holds when |
# |---|---|
# | `heights` | With no gaps between candles, it is the mean of high minus low. |
# | `window` | Only the last `period` candles are averaged. |
# | `gaps` | A true range reaches back to the previous close, even one from outside the window. |
# | `too_few` | With fewer than `period` candles, the result is `None`. |
#
# Switched off: `average_true_range` and the kit's other tape functions.


# %% answer="ch14-e5"
def latest_atr(bars, period):
    # SOLUTION
    if len(bars) < period:
        return None
    ranges, previous = [], bars[0]["close"]
    for bar in bars:
        ranges.append(max(bar["high"], previous) - min(bar["low"], previous))
        previous = bar["close"]
    return sum(ranges[-period:]) / period
    # END


# %% [markdown]
# This should match the right-hand end of the cleaned ATR line that you drew in the lab.

# %%
day_bars = [bar._asdict() for bar in desk.candles(desk.clean_ticks(worst_day.ticks))]
when_attempted(lambda: latest_atr(day_bars, 14))

# %%
check("ch14-e5", latest_atr)
# hint("ch14-e5")

# %% [markdown]
# ## Quiz
#
# **1.** A long trade enters at 50 with its stop at 48. The stop moves to 49.5, and the trade exits
# at 54. What is its result?
#
# <details><summary>Answer</summary>
#
# +2R: a gain of 4 on an original risk of 2. The last stop would say +8R.
# </details>
#
# **2.** A support agent's score is tickets solved over tickets *kept*, and it may hand tickets
# away. Which fault is that?
#
# <details><summary>Answer</summary>
#
# The trailed stop: the agent moves its own denominator. Divide by the tickets that it was given.
# </details>
#
# **3.** One step of a run read the answer key. Why not drop that step and keep the rest?
#
# <details><summary>Answer</summary>
#
# Every later step may depend on what it read. Quarantine the run, close the leak and run again.
# </details>
#
# **4.** Runs that end with your escalation agent have the lowest scores. Is it at fault?
#
# <details><summary>Answer</summary>
#
# Not on that evidence: it may simply be handed the runs that were already failing. The split names
# a suspect, the hearing names a clause, and only a rerun on fresh seeds shows the effect.
# </details>
