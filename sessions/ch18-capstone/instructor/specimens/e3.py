from statistics import mean


# %% right: a plain loop
def blockers(baseline, now):
    found = []
    for case, trials in baseline.items():
        if case not in now:
            found.append(case)
            continue
        if now[case].count(True) / len(now[case]) < trials.count(True) / len(trials):
            found.append(case)
    return found


# %% right: sets
def blockers(baseline, now):
    fell = {case for case in baseline.keys() & now.keys() if mean(now[case]) < mean(baseline[case])}
    return sorted(fell | (baseline.keys() - now.keys()))


# %% right: whole numbers only
def blockers(baseline, now):
    return [
        case
        for case, old in baseline.items()
        if case not in now or sum(now[case]) * len(old) < sum(old) * len(now[case])
    ]


# %% wrong worse: blocks every failure
def blockers(baseline, now):
    return [case for case in baseline if case not in now or not all(now[case])]


# %% wrong worse: blocks any change
def blockers(baseline, now):
    return [case for case in baseline if now.get(case) != baseline[case]]


# %% wrong worse: only if the total fell
def blockers(baseline, now):
    if sum(map(mean, now.values())) >= sum(map(mean, baseline.values())):
        return []
    return [case for case in baseline if case not in now or mean(now[case]) < mean(baseline[case])]


# %% wrong shares: counts passes
def blockers(baseline, now):
    return [case for case in baseline if case not in now or sum(now[case]) < sum(baseline[case])]


# %% wrong shares: only cases that always passed
def blockers(baseline, now):
    return [c for c in baseline if c not in now or (all(baseline[c]) and not all(now[c]))]


# %% wrong shares: compares the lists
def blockers(baseline, now):
    return [case for case in baseline if case not in now or now[case] < baseline[case]]


# %% wrong missing: skips a deleted case
def blockers(baseline, now):
    return [case for case in now if case in baseline and mean(now[case]) < mean(baseline[case])]


# %% wrong missing: takes a deleted case for a failure
def blockers(baseline, now):
    return [case for case in baseline if mean(now.get(case, [False])) < mean(baseline[case])]


# %% wrong shares: overlooks a fall of less than one in a million
def blockers(baseline, now):
    return [c for c in baseline if c not in now or mean(now[c]) < mean(baseline[c]) - 1e-6]


# %% wrong together: matches ids in any case
def blockers(baseline, now):
    later = {case.lower(): mean(trials) for case, trials in now.items()}
    return [case for case in baseline if later.get(case.lower(), -1) < mean(baseline[case])]


# %% wrong shares: turns the old share back into passes with int
def blockers(baseline, now):
    def fell(old, new):
        if len(old) == len(new):
            return sum(new) < int(sum(old) / len(old) * len(new))
        return mean(new) < mean(old)

    return [case for case, old in baseline.items() if case not in now or fell(old, now[case])]
