def candidates(runs):
    return sorted([run for run in runs if not run["passed"]], key=lambda run: run["steps"])


def fits(run, left):
    return run["steps"] <= left


def take(runs, budget, passes=(True, False)):
    taken = []
    for only_new_kinds in passes:
        for run in candidates(runs):
            if run in taken or not fits(run, budget - sum(other["steps"] for other in taken)):
                continue
            if not only_new_kinds or run["kind"] not in [other["kind"] for other in taken]:
                taken.append(run)
    return taken


def choose(runs, budget):
    return [run["id"] for run in take(runs, budget)]


# %% right: two passes over the shortest first


# %% right: the shortest of each kind in a dict, then the rest as they come
def choose(runs, budget):
    shortest = {}
    for run in runs:
        if run["passed"]:
            continue
        if run["kind"] not in shortest or run["steps"] < shortest[run["kind"]]["steps"]:
            shortest[run["kind"]] = run
    ids = []
    used = 0
    for run in sorted(shortest.values(), key=lambda run: run["steps"]) + runs:
        if not run["passed"] and run["id"] not in ids and used + run["steps"] <= budget:
            ids.append(run["id"])
            used += run["steps"]
    return ids


# %% right: fills with the longest, and returns a set
def choose(runs, budget):
    taken = take(runs, budget, passes=[True])
    for run in reversed(candidates(runs)):
        if run not in taken and sum(other["steps"] for other in [*taken, run]) <= budget:
            taken.append(run)
    return {run["id"] for run in taken}


# %% wrong form: returns the runs themselves
def choose(runs, budget):
    return take(runs, budget)


# %% wrong form: takes a run again in the second pass
def choose(runs, budget):
    first = take(runs, budget, passes=[True])
    left = budget - sum(run["steps"] for run in first)
    return [run["id"] for run in first + take(runs, left, passes=[False])]


# %% wrong failed: reads passed runs too
def candidates(runs):
    return sorted(runs, key=lambda run: run["steps"])


# %% wrong budget: takes a run while any budget is left
def fits(run, left):
    return left > 0


# %% wrong budget: counts runs, not steps
def choose(runs, budget):
    return [run["id"] for run in candidates(runs)[:budget]]


# %% wrong variety: just the shortest runs
def choose(runs, budget):
    return [run["id"] for run in take(runs, budget, passes=[False])]


# %% wrong variety: the first of each kind, unsorted
def candidates(runs):
    return [run for run in runs if not run["passed"]]


# %% wrong variety: goes through the kinds by name
def candidates(runs):
    return sorted([r for r in runs if not r["passed"]], key=lambda r: (r["kind"], r["steps"]))


# %% wrong full: stops after one of each kind
def choose(runs, budget):
    return [run["id"] for run in take(runs, budget, passes=[True])]


# %% wrong full: an exact fit is refused
def fits(run, left):
    return run["steps"] < left


# %% wrong together: puts the rarest kinds first
def candidates(runs):
    failed = [run for run in runs if not run["passed"]]
    kinds = [run["kind"] for run in failed]
    return sorted(failed, key=lambda run: (kinds.count(run["kind"]), run["steps"]))


# %% wrong variety: knows a kind by its first word
def choose(runs, budget):
    alike = [run | {"kind": run["kind"].split()[0]} for run in runs]
    return [run["id"] for run in take(alike, budget)]


# %% wrong variety: sorts by the steps as padded text
def candidates(runs):
    return sorted([run for run in runs if not run["passed"]], key=lambda run: f"{run['steps']:03}")


# %% wrong variety: puts a kind's other runs last by adding 10,000 steps
def choose(runs, budget):
    failed = candidates(runs)
    kinds = [run["kind"] for run in failed]
    places = [run["steps"] + 10_000 * (kinds[n] in kinds[:n]) for n, run in enumerate(failed)]
    ids = []
    for _, run in sorted(zip(places, failed, strict=True), key=lambda pair: pair[0]):
        if fits(run, budget):
            ids.append(run["id"])
            budget -= run["steps"]
    return ids
