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
