from math import sqrt
from statistics import fmean, stdev


def groups(runs):
    tasks = sorted({run["task"] for run in runs})
    return [[run["score"] for run in runs if run["task"] == task] for task in tasks]


def error(tasks, scores):
    squares = sum((sum(task) - len(task) * fmean(scores)) ** 2 for task in tasks)
    return sqrt(squares * len(tasks) / (len(tasks) - 1)) / len(scores)


def task_error(runs):
    tasks = groups(runs)
    return error(tasks, [run["score"] for run in runs]) if len(tasks) > 1 else None


# %% right: from each task's sum


# %% right: from the spread of the totals
def error(tasks, scores):
    totals = [sum(score - fmean(scores) for score in task) for task in tasks]
    return stdev(totals) * sqrt(len(tasks)) / len(scores)


# %% right: over every pair of runs that share a task
def task_error(runs):
    count, centre = len({run["task"] for run in runs}), fmean(run["score"] for run in runs)
    if count == 1:
        return None
    pairs = [(a["score"], b["score"]) for a in runs for b in runs if a["task"] == b["task"]]
    return sqrt(sum((a - centre) * (b - centre) for a, b in pairs) / (1 - 1 / count)) / len(runs)


# %% wrong singles: leaves out G / (G - 1)
def error(tasks, scores):
    return sqrt(sum((sum(task) - len(task) * fmean(scores)) ** 2 for task in tasks)) / len(scores)


# %% wrong singles: the standard deviation
def error(tasks, scores):
    return stdev(scores)


# %% wrong repeats: ignores the tasks
def error(tasks, scores):
    return stdev(scores) / sqrt(len(scores))


# %% wrong repeats: groups only neighbours
from itertools import groupby


def groups(runs):
    return [[run["score"] for run in same] for _, same in groupby(runs, lambda run: run["task"])]


# %% wrong uneven: the error of the task means
def error(tasks, scores):
    return stdev(map(fmean, tasks)) / sqrt(len(tasks))


# %% wrong one_task: calls it certain
def task_error(runs):
    tasks = groups(runs)
    return error(tasks, [run["score"] for run in runs]) if len(tasks) > 1 else 0


# %% wrong singles: rounds to four places
def task_error(runs):
    tasks = groups(runs)
    return round(error(tasks, [run["score"] for run in runs]), 4) if len(tasks) > 1 else None


# %% wrong repeats: drops the task whose name is 0
def task_error(runs):
    runs = [run for run in runs if run["task"]]
    tasks = groups(runs)
    return error(tasks, [run["score"] for run in runs]) if len(tasks) > 1 else None


# %% wrong together: rounds to six places
unrounded = error


def error(tasks, scores):
    return round(unrounded(tasks, scores), 6)


# %% wrong repeats: takes names that differ in case for one task
def groups(runs):
    names = [str(run["task"]).lower() for run in runs]
    return [[r["score"] for r in runs if str(r["task"]).lower() == name] for name in set(names)]


# %% wrong repeats: multiplies out the square, which can then fall below 0
def error(tasks, scores):
    centre, pairs = fmean(scores), [(sum(task), len(task)) for task in tasks]
    squares = sum(total**2 - 2 * total * n * centre + (n * centre) ** 2 for total, n in pairs)
    return sqrt(squares * len(tasks) / (len(tasks) - 1)) / len(scores)
