def gains(a, b):
    return a["average_return"] - b["average_return"], b["drawdown"] - a["drawdown"]


def beats(a, b):
    return min(gains(a, b)) >= 0 and max(gains(a, b)) > 0


def best_trade_offs(strategies):
    return [s["name"] for s in strategies if not any(beats(other, s) for other in strategies)]


# %% right: compares every pair


# %% right: sweeps from the safest
def best_trade_offs(strategies):
    names, last = set(), None
    for s in sorted(strategies, key=lambda s: (s["drawdown"], -s["average_return"])):
        if last is None or gains(s, last)[0] > 0 or gains(s, last) == (0, 0):
            names.add(s["name"])
            last = s
    return names


# %% right: removes the losers
from itertools import permutations


def best_trade_offs(strategies):
    losers = {b["name"] for a, b in permutations(strategies, 2) if beats(a, b)}
    return tuple(sorted({s["name"] for s in strategies} - losers))


# %% wrong unbeaten: keeps the highest return
def best_trade_offs(strategies):
    return [s["name"] for s in sorted(strategies, key=lambda s: s["average_return"])[-1:]]


# %% wrong unbeaten: prefers a deep drawdown
def gains(a, b):
    return a["average_return"] - b["average_return"], a["drawdown"] - b["drawdown"]


# %% wrong unbeaten: sweeps from a return of zero
def best_trade_offs(strategies):
    names, highest = [], 0
    for s in sorted(strategies, key=lambda s: s["drawdown"]):
        if s["average_return"] > highest:
            names.append(s["name"])
            highest = s["average_return"]
    return names


# %% wrong beaten: looks only at earlier ones
def best_trade_offs(strategies):
    numbered = enumerate(strategies)
    return [s["name"] for n, s in numbered if not any(beats(o, s) for o in strategies[:n])]


# %% wrong level: must be better on both
def beats(a, b):
    return min(gains(a, b)) > 0


# %% wrong twins: equal is enough
def beats(a, b):
    return a is not b and min(gains(a, b)) >= 0


# %% wrong twins: lets a twin stop the comparing
def best_trade_offs(strategies):
    def has_twin(s):
        return any(o is not s and gains(o, s) == (0, 0) for o in strategies)

    return [
        s["name"] for s in strategies if has_twin(s) or not any(beats(o, s) for o in strategies)
    ]


# %% wrong unbeaten: rounds the drawdown
sound = best_trade_offs


def best_trade_offs(strategies):
    return sound([each | {"drawdown": round(each["drawdown"], 2)} for each in strategies])


# %% wrong together: skips a rival whose name is part of its own
def beats(a, b):
    return a["name"] not in b["name"] and min(gains(a, b)) >= 0 and max(gains(a, b)) > 0


# %% wrong together: wants a clear lead on one goal
def beats(a, b):
    return min(gains(a, b)) >= 0 and max(gains(a, b)) > 0.01


# %% wrong beaten: takes the same two numbers, either way round, for twins
def beats(a, b):
    ours, theirs = ({each["average_return"], each["drawdown"]} for each in (a, b))
    return min(gains(a, b)) >= 0 and ours != theirs
