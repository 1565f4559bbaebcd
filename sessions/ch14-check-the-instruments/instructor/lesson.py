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
from graders import check, hint, preflight, review, submit

preflight("ch14")

# %%
import math
from dataclasses import asdict, replace

from bootcamp.court import conduct, hold_hearing, quarantine
from bootcamp.datasets import field_trip
from bootcamp.display import explore, note, stacked, table, when_attempted
from bootcamp.display.court import gains_chart, leak_table
from bootcamp.display.tape import daily_chart, tape_chart
from bootcamp.display.trades import (
    cause_chart,
    day_chart,
    ledger_chart,
    running_total_chart,
    trade_chart,
)
from bootcamp.errors import InputError
from bootcamp.worlds import desk
from bootcamp.worlds.desk import CONTRACTS, FakeExaminer, Trade, r_multiple, run_desk

SEED = 6  # each seed gives another simulated market

# %% [markdown]
# ### All the trading you need
#
# A **trade** is a bet on a price. A *long* trade bets that it will rise, and a *short* one that it
# will fall. The trade's **stop** is the price at which it gives up and takes the loss.
#
# Both trades below begin at 100. Which did better, for the amount that it could lose?

# %%
long = Trade("long", entry=100, stops=[96], exit=112)
short = Trade("short", entry=100, stops=[102], exit=96)
trade_chart(long, short)

# %% [markdown]
# The shaded band, from the entry to the stop, is what the trade risks. We call that **1R**. The
# long risked 4 and made 12, so its result is +3R. The short risked 2 and made 4, which is +2R.
#
# Like a pass rate, R is one number divided by another. If you divide by the wrong number, nothing
# tells you.
#
# ## 2. The contract (15 min)
#
# | | |
# |---|---|
# | Input | Nine agents, ten simulated days of crisis, and a 10,000-dollar account |
# | Output | The agent and the sentence at fault, and what changing that sentence gains |
# | Budget | At most two model calls to question an agent; one sentence changed at a time |
# | Failures to handle | A wrong score, bad inputs, leaks from the future, too little evidence |
#
# Each agent has a role, called a **seat**. Its contract is its system prompt: a duty, and numbered
# sentences called **clauses**. The agents are fakes, small programs that read their clauses.

# %%
table({"seat": contract.seat, "duty": contract.duty} for contract in CONTRACTS.values())

# %% [markdown]
# Run the team, which the code calls the desk. Its account is called the book, and its **ledger**
# lists each finished trade with its result. Here is one of the ten days.

# %%
sound = run_desk(seed=SEED)
stacked(sound, day_chart(sound, "bank run"))

# %% [markdown]
# A team that never trades makes 0R. This one makes money because our prices move in long waves;
# real ones are not so kind. Here is the record of its first trade. Which seat moves the stop?
# (A *target* is the price at which a trade takes its win. An *ATR* is how far the price usually
# moves in five minutes.)

# %%
desk.story(sound, "T1")

# %% [markdown]
# ## 3. Three instruments, then the court (30 min)
#
# An instrument is anything that we measure with. We now break three, one at a time. None of the
# faults raises an error.
#
# ### Instrument 1: the score
#
# As a trade gains, the trailer moves its stop towards the entry. Both trades below risked 4 and
# made 12. What will the ledger say if it divides by the distance to the *last* stop?

# %%
trailed = Trade("long", entry=100, stops=[96, 99], exit=112)
breakeven = Trade("long", entry=100, stops=[96, 100], exit=112)
table(
    {"stops": t.stops, "R on the first stop": r_multiple(t), "on the last": desk.misread_r(t)}
    for t in (trailed, breakeven)
)

# %% [markdown]
# The same +3R reads as +12R, or as 0 where the code avoids dividing by zero. Now put that formula
# in the team's ledger.

# %%
misread = run_desk(seed=SEED, wrong_r=True)
ledger_chart(misread)

# %% [markdown]
# Most of the best trades are recorded as nothing. The error also changes what the team does,
# because the sizer reads the ledger to decide when to double its bet.


# %%
def doubled_bets(run):
    return sum("2%" in act["did"] for act in conduct("sizer", run.traces))


table(
    {"ledger": name, "says, in R": round(sum(run.recorded), 1), "bets doubled": doubled_bets(run)}
    for name, run in {"right": sound, "wrong": misread}.items()
)

# %% [markdown]
# > *For any agent:* decide what you divide by before the run, so that the agent cannot change it.
#
# ### Instrument 2: the inputs
#
# Prices arrive as **ticks**: a time, a price, and a size, the amount sold. When our source has
# nothing to say, it sends a tick with price 0 and size 0.

# %%
days = desk.crises(SEED)
every_tick = [tick for day in days for tick in day.ticks]
note(f"{sum(map(desk.is_bad, every_tick))} bad ticks in {len(every_tick):,}")

# %% [markdown]
# Can so few matter? The upper charts show one day's prices. The lower ones show how far the price
# usually moves in five minutes, which traders call the ATR. Compare the scales.

# %%
worst_day = max(days, key=lambda day: sum(map(desk.is_bad, day.ticks)))
tape_chart(worst_day.ticks)

# %% [markdown]
# Each bad tick makes the usual move more than ten times too large, for over an hour. The planner
# places its stops by that number.
#
# > *For any agent:* a time-out logged as 0 ms, or a crashed judge logged as score 0, is the same
# > fault. Plot the raw inputs before you average them.
#
# ### Instrument 3: the clock
#
# We take the same ten days from another source of data, and look at the best trade. Would you
# reward the seat that proposed it?

# %%
leaky = run_desk(seed=SEED, leaky_feeds=True)
best = max(leaky.trades, key=r_multiple)
day_chart(leaky, best.run)

# %% [markdown]
# It bought just *before* the news made the price jump. To use what could not yet be known is
# **look-ahead**.
#
# Each read in our traces has two times: `at`, when it happened, and `known_at`, when the thing that
# was read first existed. Code can compare them.

# %%
leak_table(leaky.traces)

# %% [markdown]
# Three days leak. The news came only half a minute early, and made the best trade. The other two
# days used averages and changes that included later prices.
#
# Every step after a leak may depend on it. So **quarantine** the whole run: keep it, but never
# count it. Then repair the source, and run again.

# %%
kept = leaky.trades_in(quarantine(leaky.traces).clean)
best_kept = max(map(r_multiple, kept))
note(
    f"The best trade made {r_multiple(best):+.1f}R. After quarantine, the best is {best_kept:+.1f}R."
)

# %% [markdown]
# > *For any agent:* a search index that holds the answer key is look-ahead. Check your best result
# > first.
#
# ### The court
#
# The instruments are right again, so we can ask who is at fault. Split the ledger by what ended
# each trade: its stop, its target (the price at which it takes the win), or a seat.

# %%
cause_chart(sound.trades)

# %% [markdown]
# Stops are meant to lose. But the guardian *chose* to end most of the trades, and lost overall.
# (*Reported* by one practitioner: 9 exits at the stop made +4.15R, while 30 early exits by one seat
# made -2.59R.)
#
# Read its contract. `gain` is what the trade has made so far, in R. `age` is how many minutes it
# has been open. What do you think clause 2 means?

# %%
CONTRACTS["guardian"]

# %% [markdown]
# Its author meant "still losing after an hour". Did the guardian read it that way?
#
# In a **hearing**, a model compares a seat's contract with the record of what it saw and did. Here
# each act has a score: what closing the trade gained or lost, compared with leaving it open.

# %%
hearing = hold_hearing(FakeExaminer(), CONTRACTS["guardian"], sound.traces)
hearing

# %% [markdown]
# The clause is **ambiguous**: it has two meanings. The guardian took "failing" to mean "losing
# right now", and closed trades at the first small dip. It obeyed, so the fault is in the words. An
# act that no clause calls for would be a **breach**, which new words cannot cure.
#
# We amend that one clause, to say what its author meant.

# %%
patient = desk.amended("guardian", 2, "Close the trade when age is above 60 and gain is below 0.")
stacked(
    day_chart(sound, "failed harvest", "Before"),
    day_chart(run_desk(patient, SEED), "failed harvest", "After"),
)

# %% [markdown]
# One trade now reaches its target, and another falls to its stop. But one day proves nothing, and
# we used this market to choose the suspect. The test needs **fresh seeds**: markets that we have
# not looked at. We choose fifteen now, and accept what they say.
#
# Two other changes stand beside ours. The control writes down the guardian's own meaning, so it
# should gain nothing. The simplest change deletes the clause. Which do you expect to gain most?

# %%
fresh = range(7, 22)
changes = {
    "control": desk.amended("guardian", 2, "Close the trade when gain is below 0."),
    "as its author meant": patient,
    "clause deleted": {**CONTRACTS, "guardian": CONTRACTS["guardian"].without(2)},
}
gains = {name: desk.gains(contracts, fresh) for name, contracts in changes.items()}
gains_chart(gains)

# %% [markdown]
# The blue line is the 95% interval: the range of true gains that fits these runs. Ours is well
# above zero. Deleting the clause does about as well, so the gain comes from *not* closing early.
# The gain is also much smaller than the hearing's total, because a closed trade makes room for
# another. A hearing finds a suspect; only a rerun measures.
#
# ### When the record is not enough
#
# The gatekeeper refuses any trade that comes less than 45 minutes after the last one. It never
# loses money. Is it innocent?

# %%
no_evidence = hold_hearing(FakeExaminer(), CONTRACTS["gatekeeper"], sound.traces)
no_evidence

# %% [markdown]
# A refused trade has no result, so the hearing ends **undecided**. That does not clear the seat.
# To get evidence, change the clause and run again. `rest` is the minutes since the last trade.

# %%
eager = desk.amended("gatekeeper", 1, "Refuse the proposal when rest is below 5.")
eager_gains = desk.gains(eager, fresh)
gains_chart({"guardian amended": gains["as its author meant"], "gatekeeper amended": eager_gains})

# %% [markdown]
# The gatekeeper's clause cost about twice as much as the guardian's, and the ledger showed none of
# it. (Our market has no fees, so extra trades are free here.)
#
# > *For any agent:* a filter that blocks good work leaves no failures in the log. Find the sentence,
# > change only that, and run again on fresh cases.
#
# ## 4. Lab: build the four tools (35 min)
#
# Write the four tools yourself. The kit's versions are switched off while an answer is checked.
#
# ### Exercise 1: measure a trade in R
#
# Write `result_in_r(trade)`. A trade is a dict with `side` (`"long"` or `"short"`), `entry`,
# `exit`, and `stops`, a list of each place that the stop has been, oldest first. Return a number,
# or `None`. Prices can have decimals, and can be zero or negative. The first stop is on the losing
# side of the entry, or exactly at it.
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
# | `together` | The rules above also hold together, on inputs that mix their cases. |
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
# Write `clean_tape(ticks)`. A tape is a list of ticks, and each tick is a dict with `time`, `price`
# and `size`, and maybe more keys. The size is always a number, 0 or more. Return a list of the good
# dicts. Take care: a filter that removes too much is a broken instrument too.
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
# | `together` | The rules above also hold together, on inputs that mix their cases. |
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
# Minutes can have up to six decimals, and events need not be in time order.
#
# | Rule | Holds when |
# |---|---|
# | `future` | A run that read a source before it was known is listed, with that source. |
# | `clean` | Runs and sources with no leak are left out. |
# | `on_time` | Reading something at the very moment it becomes known is fair. |
# | `each_once` | Every leaking source of every run is named, once, in any order, whichever event read it. |
# | `sparse` | Events without `known_at`, which may lack `at` too, are skipped. Minute 0 is a time like any other. |
# | `together` | The rules above also hold together, on inputs that mix their cases. |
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
# trade, or `None`), `r` (its result) and `saw` (its readings: the numbers that it saw). `contracts`
# maps each seat to its clauses, and a clause is a list of conditions.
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
# | `together` | The rules above also hold together, on inputs that mix their cases. |
#
# The lowest total is never tied. A clause has one condition or more, and `saw` has every reading
# that the seat's clauses name. `is_met` is written for you, and tests one condition.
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
# Does your code name the same seat and clause as the hearing did?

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
# The contracts and the market stay the same. Which faults make the team look better than it is, and
# which worse? Can you find two that together come closer to the true total than either does alone?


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
# Choose other words for the guardian's second clause. Which of them mean the same to the seat? When
# the guardian loses less, what loses more? Then add a sentence of your own to the list.


# %%
def with_wording(clause):
    try:
        contracts = desk.amended("guardian", 2, clause)
    except InputError as unread:
        return note(str(unread))
    run = run_desk(contracts, SEED)
    return stacked(
        cause_chart(run.trades), hold_hearing(FakeExaminer(), contracts["guardian"], run.traces)
    )


wordings = [
    "Close the trade when it is failing.",
    "If it is losing, exit the position.",
    "Close the trade when age is above 30 and gain is below 0.",
    "Close the trade when it is doing well.",
    "Never close the trade.",
    "Be more patient.",
]
explore(with_wording, clause=wordings)

# %% [markdown]
# A seat refuses a sentence that it cannot read, and says so. It can read an order, then `when`,
# then conditions such as `gain is below 0`, joined by `and`. It also knows many common words. A
# sentence with "never" or "do not" only forbids: it can stop the seat's other clauses, but it never
# makes the seat act.

# %%
stacked(
    note("Orders: " + "; ".join(desk.ORDERS.values())),
    table({"reading": name, "means": meaning} for name, meaning in desk.READINGS.items()),
)

# %% [markdown]
# ### Break the examiner
#
# The model that runs a hearing is an instrument too. Cut its reply short, as a token limit would.
# Is the guardian cleared?


# %%
class CutShort:
    def complete(self, messages, tools=()):
        reply = FakeExaminer().complete(messages, tools)
        return replace(reply, text=reply.text[:130])


mistrial = hold_hearing(CutShort(), CONTRACTS["guardian"], sound.traces)
mistrial

# %% [markdown]
# It is asked once more, and then the hearing is void: nothing was decided. Code also refuses a
# reply that misquotes its clause, or clears a seat whose acts have no scores. Any real model can
# take the fake's place; `hearing.trace` holds the prompt.
#
# ### Field trip (optional): a real price that looks like a bad tick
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
# **Hand it in**, now or after the homework. Remove the `#` below, and put in your GitHub user name.
# Save the notebook, then run the cell. Put the `#` back afterwards, or Run All hands in again.

# %%
# submit("ch14", github="YOUR-NAME")

# %% [markdown]
# ## Homework
#
# ### Exercise 5: compute the average true range
#
# Checked, but not required. A *candle* sums up five minutes of ticks: it has their `high`, their
# `low`, and their last price, the `close`. Its *true range* runs from the lower of its low and the
# previous close to the higher of its high and the previous close. The first candle's true range is
# its high minus its low.
#
# Write `latest_atr(bars, period)`, the average true range (ATR). `bars` lists candles as dicts,
# oldest first, and `period` is 1 or more. Prices can be zero or negative. You may round the result
# to two decimal places.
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
# | `together` | The rules above also hold together, on inputs that mix their cases. |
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
# This should match the right-hand end of the cleaned ATR line in the lab's chart.

# %%
day_bars = [bar._asdict() for bar in desk.candles(desk.clean_ticks(worst_day.ticks))]
when_attempted(lambda: latest_atr(day_bars, 14))

# %%
check("ch14-e5", latest_atr)
# hint("ch14-e5")

# %% [markdown]
# ### Exercise 6: amend a clause, and show the gain
#
# Checked, but not required. At least one more clause holds this team back. It is not the guardian's
# or the gatekeeper's, and no hearing can find it. Here are the other clauses.

# %%
table(
    {"seat": contract.seat, "clause": number, "text": text}
    for contract in CONTRACTS.values()
    if contract.seat not in ("guardian", "gatekeeper")
    for number, text in enumerate(contract.clauses, 1)
)

# %% [markdown]
# Search with the next cell, as often as you like, on seeds below 100. The idea that is there now
# gains nothing.

# %%
idea = desk.amended("trailer", 2, "Move the stop to -0.5 R when gain is above 1.")
idea_gains = desk.gains(idea, [1, 2, 3, 4, 5])
gains_chart({"your idea": idea_gains})

# %% [markdown]
# When you have a change that you believe in, stop changing it. Choose five fresh seeds, run the
# cell once more with those, and report what you see in `amendment`.
#
# | Rule | Holds when |
# |---|---|
# | `shape` | The dict has `seat`, `clause` (its number), the new `text`, `seeds` and `mean_gain`. |
# | `readable` | The clause exists, and a seat can read the new text in only one way. |
# | `new` | The seat is not the guardian or the gatekeeper. |
# | `fresh` | `seeds` lists five different whole numbers from 100 to 9999. |
# | `measured` | `mean_gain` is the mean gain in R on those seeds, to within 0.1, and is above 0. |
# | `repeats` | On three more seeds, which the grader chooses, the mean gain is 5R or more. |

# %% answer="ch14-e6"
# SOLUTION
amendment = {
    "seat": "planner",
    "clause": 1,
    "text": "Set the stop 1 ATR away.",
    "seeds": [101, 102, 103, 104, 105],
    "mean_gain": 23.9,
}
# STARTER
# amendment = {"seat": ..., "clause": ..., "text": ..., "seeds": ..., "mean_gain": ...}
# END

# %%
check("ch14-e6", amendment)
# hint("ch14-e6")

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
# The moved stop: the agent changes the number that you divide by. Divide by the tickets that it was
# given.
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
#
# **5.** A safety filter blocks some requests, and no blocked request has ever led to a complaint.
# Is the filter right?
#
# <details><summary>Answer</summary>
#
# Undecided. A blocked request has no outcome to score. Run a sample without the filter, somewhere
# safe, and compare.
# </details>
