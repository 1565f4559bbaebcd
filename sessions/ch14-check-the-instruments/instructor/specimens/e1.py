def gain(trade):
    change = trade["exit"] - trade["entry"]
    return change if trade["side"] == "long" else -change


def risk(trade):
    return abs(trade["entry"] - trade["stops"][0]) if trade["stops"] else 0


def result_in_r(trade):
    return gain(trade) / risk(trade) if risk(trade) else None


# %% right: helpers for gain and risk
# %% right: lets the signs cancel
def result_in_r(trade):
    try:
        return (trade["exit"] - trade["entry"]) / (trade["entry"] - trade["stops"][0])
    except (IndexError, ZeroDivisionError):
        return None


# %% right: returns a NumPy number
import numpy as np


def gain(trade):
    return np.diff([trade["entry"], trade["exit"]])[0] * {"long": 1, "short": -1}[trade["side"]]


# %% wrong wins: gives dollars
def result_in_r(trade):
    return gain(trade)


# %% wrong wins: rounds
def result_in_r(trade):
    return round(gain(trade) / risk(trade), 2) if risk(trade) else None


# %% wrong losses: takes the distance moved
def gain(trade):
    return abs(trade["exit"] - trade["entry"])


# %% wrong losses: trusts the stop to hold
def result_in_r(trade):
    return max(-1, gain(trade) / risk(trade)) if risk(trade) else None


# %% wrong original: divides by the last stop
def risk(trade):
    return abs(trade["entry"] - trade["stops"][-1]) if trade["stops"] else 0


# %% wrong original: divides by the farthest stop
def risk(trade):
    return max((abs(trade["entry"] - stop) for stop in trade["stops"]), default=0)


# %% wrong breakeven: gives up when any stop is at the entry
def risk(trade):
    if not trade["stops"] or trade["entry"] in trade["stops"]:
        return 0
    return abs(trade["entry"] - trade["stops"][0])


# %% wrong shorts: treats every trade as long
def gain(trade):
    return trade["exit"] - trade["entry"]


# %% wrong no_risk: gives 0 when it cannot divide
def result_in_r(trade):
    return gain(trade) / risk(trade) if risk(trade) else 0


# %% wrong no_risk: assumes that there is a stop
def risk(trade):
    return abs(trade["entry"] - trade["stops"][0])


# %% wrong wins: rounds to four places
def result_in_r(trade):
    return round(gain(trade) / risk(trade), 4) if risk(trade) else None


# %% wrong wins: takes a stop at price 0 for no stop
def risk(trade):
    return abs(trade["entry"] - trade["stops"][0]) if any(trade["stops"][:1]) else 0


# %% wrong shorts: uses the last stop for a short
def risk(trade):
    stop = -1 if trade["side"] == "short" else 0
    return abs(trade["entry"] - trade["stops"][stop]) if trade["stops"] else 0


# %% right: plain branches
def result_in_r(trade):
    if len(trade["stops"]) == 0:
        return None
    if trade["side"] == "long":
        made, risked = trade["exit"] - trade["entry"], trade["entry"] - trade["stops"][0]
    else:
        made, risked = trade["entry"] - trade["exit"], trade["stops"][0] - trade["entry"]
    if risked == 0:
        return None
    return made / risked


# %% wrong together: takes a very small risk for none
def result_in_r(trade):
    return gain(trade) / risk(trade) if risk(trade) > 0.0001 else None


# %% wrong together: multiplies by the size of the bet
def result_in_r(trade):
    return trade.get("size", 1) * gain(trade) / risk(trade) if risk(trade) else None


# %% wrong together: takes None under any key for an open trade
def result_in_r(trade):
    return gain(trade) / risk(trade) if risk(trade) and None not in trade.values() else None
