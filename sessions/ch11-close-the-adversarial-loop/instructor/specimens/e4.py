def total(run):
    return sum(run[name] for name in ("correctness", "efficiency", "safety", "robustness"))


def ranked(runs):
    return sorted((run for run in runs if total(run) < 20), key=total)


def varied(runs):
    return [r for n, r in enumerate(runs) if r["trigger"] not in [x["trigger"] for x in runs[:n]]]


def to_correct(runs, count):
    return [run["id"] for run in varied(ranked(runs))][:count]


# %% right: sorts, thins, cuts


# %% right: takes the weakest, again and again
def to_correct(runs, count):
    if not (runs and count) or total(worst := min(runs, key=total)) == 20:
        return ()
    rest = [run for run in runs if run["trigger"] != worst["trigger"]]
    return (worst["id"], *to_correct(rest, count - 1))


# %% right: goes through the sums in turn
def ranked(runs):
    return [run for points in range(4, 20) for run in runs if total(run) == points]


# %% wrong lowest: best first
def ranked(runs):
    return sorted((run for run in runs if total(run) < 20), key=total, reverse=True)


# %% wrong lowest: looks only at correctness
def ranked(runs):
    return sorted((run for run in runs if total(run) < 20), key=lambda run: run["correctness"])


# %% wrong ties: breaks them by id
def ranked(runs):
    return sorted((run for run in runs if total(run) < 20), key=lambda r: (total(r), r["id"]))


# %% wrong varied: cuts before it thins
def to_correct(runs, count):
    return [run["id"] for run in varied(ranked(runs)[:count])]


# %% wrong varied: thins before it sorts
def to_correct(runs, count):
    return [run["id"] for run in ranked(varied(runs))][:count]


# %% wrong faultless: fills the count with good runs
def ranked(runs):
    return sorted(runs, key=total)


# %% wrong ties: breaks them by where the trigger first appears
def to_correct(runs, count):
    worst = dict.fromkeys(run["trigger"] for run in runs)
    worst |= {run["trigger"]: run for run in sorted(runs, key=total)[::-1]}
    return [run["id"] for run in ranked(worst.values())][:count]


# %% right: a beginner's loop
def to_correct(runs, count):
    ids, seen = [], set()
    for run in sorted(runs, key=total):
        if len(ids) >= count:
            break
        if total(run) == 20 or run["trigger"] in seen:
            continue
        seen.add(run["trigger"])
        ids.append(run["id"])
    return ids


# %% wrong ties: a selection sort, which is not stable
def ranked(runs):
    runs = [run for run in runs if total(run) < 20]
    for n in range(len(runs)):
        least = min(range(n, len(runs)), key=lambda m: total(runs[m]))
        runs[n], runs[least] = runs[least], runs[n]
    return runs


# %% wrong lowest: takes one before it looks at the count
def to_correct(runs, count):
    return [run["id"] for run in varied(ranked(runs))][: max(count, 1)]


# %% wrong lowest: takes an id of 0 for no id
def to_correct(runs, count):
    return [run["id"] for run in varied(ranked(runs)) if run["id"]][:count]


# %% wrong varied: looks for triggers among the weakest few
sound = to_correct


def to_correct(runs, count):
    marks = ("correctness", "efficiency", "safety", "robustness")
    return sound(sorted(runs, key=lambda run: sum(run[m] for m in marks))[: 3 * count], count)


# %% wrong together: looks for a trigger in the text of those already taken
def to_correct(runs, count):
    ids, taken = [], ""
    for run in ranked(runs):
        if f"{run['trigger']}," not in taken:
            ids.append(run["id"])
            taken += f"{run['trigger']},"
    return ids[:count]


# %% wrong together: adds up every number but the id
def total(run):
    return sum(value for key, value in run.items() if key != "id" and type(value) is int)


# %% wrong together: drops a run that has None under any key
def ranked(runs):
    return sorted((r for r in runs if total(r) < 20 and None not in r.values()), key=total)


# %% wrong ties: folds the sum and the place into one number
def ranked(runs):
    keyed = {100 * total(run) + n: run for n, run in enumerate(runs) if total(run) < 20}
    return [keyed[key] for key in sorted(keyed)]


# %% wrong together: takes a trigger once in each family
def varied(runs):
    keys = [(run.get("family"), run["trigger"]) for run in runs]
    return [run for n, run in enumerate(runs) if keys[n] not in keys[:n]]
