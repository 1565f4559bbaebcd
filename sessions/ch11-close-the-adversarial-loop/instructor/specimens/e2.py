from bootcamp.stats import wilson


def verdicts(runs, family):
    return [run["passed"] for run in runs if run["family"] == family and run["passed"] is not None]


def is_pattern(failures, total, tolerated):
    return total > 0 and wilson(failures, total).low > tolerated


def patterns_in(runs, tolerated):
    found = {family: verdicts(runs, family) for family in {run["family"] for run in runs}}
    return {f for f, v in found.items() if is_pattern(v.count(False), len(v), tolerated)}


# %% right: a set


# %% right: the score test, which is the same inequality
def is_pattern(failures, total, tolerated):
    return failures - total * tolerated > 1.96 * (total * tolerated * (1 - tolerated)) ** 0.5


# %% right: counts pairs
from collections import Counter


def patterns_in(runs, tolerated):
    n = Counter((run["family"], run["passed"]) for run in runs)
    failing = [family for family, passed in n if passed is False]
    return tuple(
        f for f in failing if wilson(n[f, False], n[f, False] + n[f, True]).low > tolerated
    )


# %% wrong recurring: counts the passes
def is_pattern(failures, total, tolerated):
    return total > 0 and wilson(total - failures, total).low > tolerated


# %% wrong recurring: calls the kit
from bootcamp.adversarial import find_patterns as patterns_in


# %% wrong few_runs: trusts the rate
def is_pattern(failures, total, tolerated):
    return failures > total * tolerated


# %% wrong rate: wants ten runs, then trusts the rate
def is_pattern(failures, total, tolerated):
    return total >= 10 and failures > total * tolerated


# %% wrong rate: counts failures
def is_pattern(failures, total, tolerated):
    return failures >= 5


# %% wrong threshold: always tolerates 30%
def is_pattern(failures, total, tolerated):
    return total > 0 and wilson(failures, total).low > 0.3


# %% wrong unjudged: takes no verdict for a failure
def verdicts(runs, family):
    return [bool(run["passed"]) for run in runs if run["family"] == family]


# %% wrong unjudged: takes no verdict for a pass
def verdicts(runs, family):
    return [run["passed"] for run in runs if run["family"] == family]


# %% wrong threshold: takes 0 for no value
def is_pattern(failures, total, tolerated):
    return total > 0 and wilson(failures, total).low > (tolerated or 0.3)


# %% wrong rate: rounds the low end
def is_pattern(failures, total, tolerated):
    return total > 0 and round(wilson(failures, total).low, 2) > tolerated


# %% wrong recurring: reads only the last hundred runs
sound = patterns_in


def patterns_in(runs, tolerated):
    return sound(runs[-100:], tolerated)


# %% wrong threshold: at the bar will do, once a family has failed
def is_pattern(failures, total, tolerated):
    return failures > 0 and wilson(failures, total).low >= tolerated


# %% wrong together: rounds the low end to four places
def is_pattern(failures, total, tolerated):
    return total > 0 and round(wilson(failures, total).low, 4) > tolerated


# %% wrong recurring: finds a family again by its low end, which another may share
def patterns_in(runs, tolerated):
    found = {run["family"]: verdicts(runs, run["family"]) for run in runs}
    names = {wilson(v.count(False), len(v)).low: family for family, v in found.items() if v}
    return [family for low, family in names.items() if low > tolerated]


# %% right: its own formula, which differs in the last digit
from statistics import NormalDist


def is_pattern(failures, total, tolerated):
    z = NormalDist().inv_cdf(0.975)
    reach = failures and z * (z * z + 4 * failures * (total - failures) / total) ** 0.5
    return failures > 0 and (2 * failures + z * z - reach) / (2 * (total + z * z)) > tolerated


# %% right: goes through the notebook's five families
from bootcamp.adversarial import FAMILIES


def patterns_in(runs, tolerated):
    found = {family: verdicts(runs, family) for family in FAMILIES}
    return [f for f, v in found.items() if is_pattern(v.count(False), len(v), tolerated)]


# %% wrong rate: works the failures back out from the failure rate
def is_pattern(failures, total, tolerated):
    return total > 0 and wilson(int(failures / total * total), total).low > tolerated
