from statistics import fmean

from bootcamp.worlds import desk

FRESH = [101, 102, 103, 104, 105]


def report(seat, clause, text, seeds=FRESH):
    gain = fmean(desk.gains(desk.amended(seat, clause, text), seeds))
    return {"seat": seat, "clause": clause, "text": text, "seeds": seeds, "mean_gain": gain}


amendment = report("planner", 1, "Set the stop 1 ATR away.")

# %% right: a closer stop

# %% right: in other words, and rounded
amendment = report("planner", 1, "place a 0.75 ATR stop", (100, 101, 102, 103, 9999))
amendment |= {"seat": "Planner", "mean_gain": round(amendment["mean_gain"], 1)}

# %% right: a much closer stop, with a comment
amendment = report("planner", 1, "Set the stop 0.5 ATR away.") | {"why": "Smaller 1R."}

# %% wrong shape: lists the gains
amendment["mean_gain"] = [20.0] * 5

# %% wrong shape: gives the old text for the clause
amendment["clause"] = "Set the stop 1.5 ATR away."

# %% wrong readable: asks in words that no seat knows
amendment["text"] = "Use a tighter stop."

# %% wrong readable: counts clauses from 0
amendment["clause"] = 0

# %% wrong readable: is ambiguous
amendment = report("planner", 1, "Set the stop 1 ATR away when it is late.")

# %% wrong new: copies the lesson
amendment = report("gatekeeper", 1, "Refuse the proposal when rest is below 5.")

# %% wrong fresh: reports the seeds that it searched on
amendment = report("planner", 1, "Set the stop 1 ATR away.", [1, 2, 3, 4, 5])

# %% wrong fresh: counts one seed five times
amendment = report("planner", 1, "Set the stop 1 ATR away.", [101] * 5)

# %% wrong measured: reports the sum
amendment["mean_gain"] *= 5

# %% wrong measured: reports a loss honestly
amendment = report("planner", 1, "Set the stop 2 ATR away.")

# %% wrong measured: changes nothing
amendment = report("planner", 1, "Set the stop 1.5 ATR away.")

# %% wrong repeats: copies the example, whose tiny gain is luck
amendment = report("trailer", 2, "Move the stop to -0.5 R when gain is above 1.")

# %% wrong repeats: looks good on these five seeds only
amendment = report("planner", 2, "Set the target 2 R away.")


# %% right: the seeds as a range
amendment = {
    "seat": "planner",
    "clause": 1,
    "text": "Set the stop 0.5 ATR away.",
    "seeds": range(100, 105),
    "mean_gain": 23.2,
}
