from math import comb
from statistics import fmean


def any_of(task, k):
    return 1 - comb(task.count(False), k) / comb(len(task), k)


def all_of(task, k):
    return comb(sum(task), k) / comb(len(task), k)


def pass_rates(trials, k):
    return tuple(fmean(rate(task, k) for task in trials.values()) for rate in (any_of, all_of))


# %% right: counts picks with comb

# %% right: lists every pick
from itertools import combinations


def pass_rates(trials, k):
    tasks = [list(combinations(task, k)) for task in trials.values()]
    return [fmean(fmean(map(test, picks)) for picks in tasks) for test in (any, all)]


# %% right: draws one trial after another
import numpy as np


def all_of(task, k):
    return np.prod([max(0, sum(task) - n) / (len(task) - n) for n in range(k)])


# %% wrong one_trial: gives percentages
def pass_rates(trials, k):
    return [100 * fmean(rate(task, k) for task in trials.values()) for rate in (any_of, all_of)]


# %% wrong any_of_k: looks at the first k trials
def any_of(task, k):
    return float(any(task[:k]))


# %% wrong any_of_k: swaps the two
any_of, all_of = all_of, any_of


# %% wrong all_of_k: raises the rate to the power k
def all_of(task, k):
    return fmean(task) ** k


# %% wrong per_task: pools the trials
def pass_rates(trials, k):
    pooled = [trial for task in trials.values() for trial in task]
    return any_of(pooled, k), all_of(pooled, k)


# %% wrong extremes: leaves out tasks that never pass
def pass_rates(trials, k):
    tasks = [task for task in trials.values() if any(task)]
    return [fmean(rate(task, k) for task in tasks) for rate in (any_of, all_of)]


# %% wrong one_trial: rounds to two places
def pass_rates(trials, k):
    return [round(fmean(rate(task, k) for task in trials.values()), 2) for rate in (any_of, all_of)]


# %% right: a beginner's loop, with the easy cases apart
def pass_rates(trials, k):
    firsts, seconds = [], []
    for task in trials.values():
        n, c = len(task), sum(task)
        firsts.append(1.0 if n - c < k else 1 - comb(n - c, k) / comb(n, k))
        seconds.append(0.0 if c < k else comb(c, k) / comb(n, k))
    return sum(firsts) / len(firsts), sum(seconds) / len(seconds)


# %% wrong per_task: counts equal tasks once
def pass_rates(trials, k):
    tasks = {tuple(task) for task in trials.values()}
    return [fmean(rate(task, k) for task in tasks) for rate in (any_of, all_of)]


# %% wrong one_trial: rounds to six places
sound = pass_rates


def pass_rates(trials, k):
    return tuple(round(rate, 6) for rate in sound(trials, k))


# %% wrong extremes: reads only the lesson's eight trials
sound = pass_rates


def pass_rates(trials, k):
    return sound({task: results[:8] for task, results in trials.items()}, k)


# %% wrong together: calls a nearly sure task sure
def any_of(task, k):
    missed = comb(task.count(False), k) / comb(len(task), k)
    return 1 if missed < 0.005 else 1 - missed


# %% wrong extremes: divides factorials as floats
from math import factorial


def comb(n, k):
    return float(factorial(n)) / factorial(k) / factorial(n - k) if k <= n else 0


# %% wrong extremes: works the passes back out from the pass rate
def all_of(task, k):
    return comb(int(fmean(task) * len(task)), k) / comb(len(task), k)
