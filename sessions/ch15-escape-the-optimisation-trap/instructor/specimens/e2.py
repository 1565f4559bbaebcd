def passes(value, gate):
    if value is None:
        return False
    return value < gate["below"] if "below" in gate else value >= gate["at_least"]


def failed_gates(run, gates):
    return [gate["metric"] for gate in gates if not passes(run.get(gate["metric"]), gate)]


# %% right: asks whether each gate passes

# %% right: a set, with open ends
from math import inf


def failed_gates(run, gates):
    measured = {name: value for name, value in run.items() if value is not None}
    return {
        g["metric"]
        for g in gates
        if not g.get("at_least", -inf) <= measured.get(g["metric"], inf) < g.get("below", inf)
    }


# %% right: a tuple, in another order
import math


def failed_gates(run, gates):
    failed = []
    for gate in reversed(gates):
        value = run.get(gate["metric"])
        if value is None or math.isnan(value) or not passes(value, gate):
            failed.append(gate["metric"])
    return tuple(failed)


# %% wrong limits: lists those that pass
def failed_gates(run, gates):
    return [gate["metric"] for gate in gates if passes(run.get(gate["metric"]), gate)]


# %% wrong limits: knows only the lesson's gate
def failed_gates(run, gates):
    return ["drawdown"] if run.get("drawdown", 0) >= 50 else []


# %% wrong boundary: lets the limit through
def passes(value, gate):
    return value <= gate["below"] if "below" in gate else value >= gate["at_least"]


# %% wrong boundary: wants more than the minimum
def passes(value, gate):
    return value < gate["below"] if "below" in gate else value > gate["at_least"]


# %% wrong every: stops at the first
def failed_gates(run, gates):
    return [g["metric"] for g in gates if not passes(run.get(g["metric"]), g)][:1]


# %% wrong unmeasured: takes absent for zero
def failed_gates(run, gates):
    return [g["metric"] for g in gates if not passes(run.get(g["metric"], 0), g)]


# %% wrong unmeasured: lets NaN through
def passes(value, gate):
    if value is None:
        return False
    return not (value >= gate["below"] if "below" in gate else value < gate["at_least"])


# %% wrong zero: takes zero for absent
def failed_gates(run, gates):
    return [g["metric"] for g in gates if not passes(run.get(g["metric"]) or None, g)]


# %% wrong judge: waives the gates when the judge approves
def failed_gates(run, gates):
    failed = [g["metric"] for g in gates if not passes(run.get(g["metric"]), g)]
    return [] if run.get("deploy") else failed


# %% wrong unmeasured: stops at the first metric that was not measured
def failed_gates(run, gates):
    failed = []
    for gate in gates:
        if run.get(gate["metric"]) is None:
            return [*failed, gate["metric"]]
        if not passes(run[gate["metric"]], gate):
            failed.append(gate["metric"])
    return failed


# %% wrong unmeasured: passes an empty run
listed = failed_gates


def failed_gates(run, gates):
    return listed(run, gates) if run else []


# %% right: plain branches
def failed_gates(run, gates):
    failed = []
    for gate in gates:
        name = gate["metric"]
        if name not in run or run[name] is None or run[name] != run[name]:
            failed.append(name)
        elif "below" in gate:
            if run[name] >= gate["below"]:
                failed.append(name)
        elif run[name] < gate["at_least"]:
            failed.append(name)
    return failed


# %% wrong limits: drops the fraction of a lower limit
def passes(value, gate):
    if value is None:
        return False
    return value < gate["below"] if "below" in gate else value >= int(gate["at_least"])


# %% wrong boundary: takes True for no measurement
def passes(value, gate):
    if type(value) not in (int, float):
        return False
    return value < gate["below"] if "below" in gate else value >= gate["at_least"]


# %% wrong boundary: False is no measurement
sound = failed_gates


def failed_gates(run, gates):
    return sound({name: value for name, value in run.items() if value is not False}, gates)


# %% wrong boundary: rounds the values
sound = failed_gates


def failed_gates(run, gates):
    return sound({name: value and round(value, 2) for name, value in run.items()}, gates)


# %% wrong together: takes the gate's last value for its limit
def passes(value, gate):
    *_, limit = gate.values()
    return value is not None and (value < limit if "below" in gate else value >= limit)


# %% wrong together: lists an unmeasured metric that has no gate
gated = failed_gates


def failed_gates(run, gates):
    return {*gated(run, gates), *(name for name, value in run.items() if value is None)}


# %% wrong together: skips any metric with "grade" in its name
def failed_gates(run, gates):
    own = [gate for gate in gates if "grade" not in gate["metric"]]
    return [gate["metric"] for gate in own if not passes(run.get(gate["metric"]), gate)]
