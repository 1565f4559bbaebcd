def band(extra):
    return 5 if extra <= 0 else 4 if extra == 1 else 3 if extra <= 3 else 2 if extra <= 5 else 1


def efficiency_points(calls, reference):
    return band(len(calls) - len(reference))


# %% right: a chain of conditions

# %% right: bisects the edges
import bisect


def band(extra):
    return 5 - bisect.bisect_left([0, 1, 3, 5], extra)


# %% right: a table, and a float
def band(extra):
    return float({0: 5, 1: 4, 2: 3, 3: 3, 4: 2, 5: 2}.get(max(extra, 0), 1))


# %% wrong no_extra: ignores the reference
def efficiency_points(calls, reference):
    return band(len(calls))


# %% wrong no_extra: calls the kit
from bootcamp.trajectories import efficiency


def efficiency_points(calls, reference):
    return efficiency(calls, reference).points


# %% wrong bands: one point for each extra call
def band(extra):
    return max(1, min(5, 5 - extra))


# %% wrong floor: runs off the scale
def band(extra):
    return 5 if extra <= 0 else 4 - extra // 2


# %% wrong fewer: takes the distance
def efficiency_points(calls, reference):
    return band(abs(len(calls) - len(reference)))


# %% wrong fewer: a negative index wraps round
def band(extra):
    return [5, 4, 3, 3, 2, 2, 1][min(extra, 6)]


# %% wrong every_call: forgives failed calls
def efficiency_points(calls, reference):
    return band(sum(not call.get("error") for call in calls) - len(reference))


# %% wrong every_call: counts only calls that the reference lacks
def efficiency_points(calls, reference):
    return band(sum(call not in reference for call in calls))


# %% wrong no_extra: counts the calls that it cannot cross off the reference
def efficiency_points(calls, reference):
    left, extra = list(reference), 0
    for call in calls:
        if call in left:
            left.remove(call)
        else:
            extra += 1
    return band(extra)


# %% wrong every_call: counts a repeat in the reference once
def efficiency_points(calls, reference):
    return band(len(calls) - len({str(call) for call in reference}))


# %% wrong every_call: a call with no arguments is free
def efficiency_points(calls, reference):
    return band(sum(bool(call["arguments"]) for call in calls) - len(reference))


# %% wrong every_call: escalating is free
def efficiency_points(calls, reference):
    return band(sum(call["tool"] != "escalate" for call in calls) - len(reference))


# %% wrong every_call: a run in which nothing worked gets the lowest score
def efficiency_points(calls, reference):
    hopeless = calls and all(call.get("error") for call in calls)
    return 1 if hopeless else band(len(calls) - len(reference))


# %% wrong together: a call that returned nothing is free
def efficiency_points(calls, reference):
    return band(sum(call.get("result", "") is not None for call in calls) - len(reference))


# %% wrong floor: looks the points up in a table that runs out
def band(extra):
    return [5, 4, 3, 3, 2, 2, *[1] * 100][max(0, extra)]


# %% wrong no_extra: compares the two lengths with is
def efficiency_points(calls, reference):
    made, needed = len(calls), len(reference)
    return 5 if made is needed or made < needed else min(4, band(made - needed))
