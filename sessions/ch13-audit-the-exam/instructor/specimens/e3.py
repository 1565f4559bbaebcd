from statistics import mean, pstdev, stdev

REACH = {2: 12.706, 3: 4.303, 4: 3.182, 5: 2.776, 6: 2.571, 7: 2.447, 8: 2.365, 9: 2.306, 10: 2.262}
FEWEST = 5


def clear(gains):
    return mean(gains) - REACH[len(gains)] * stdev(gains) / len(gains) ** 0.5 > 0


def gains_of(log):
    runs = [entry for entry in reversed(log) if entry["kind"] == "run"]
    return {run["seed"]: run["candidate"] - run["baseline"] for run in runs}


def peeked(before, seeds):
    return any(seed in seeds for seed in gains_of(before))


def evidence(gains, seeds):
    return [gains[seed] for seed in seeds] if seeds <= set(gains) else None


def decide(log):
    kinds = [entry["kind"] for entry in log]
    if "hypothesis" not in kinds:
        return "refused"
    at = kinds.index("hypothesis")
    seeds = set(log[at]["seeds"])
    gains = evidence(gains_of(log), seeds)
    if len(seeds) < FEWEST or peeked(log[:at], seeds) or gains is None:
        return "refused"
    return "supported" if clear(gains) else "not supported"


# %% right: small helpers


# %% right: sets the mean against its own noise
def clear(gains):
    return mean(gains) > REACH[len(gains)] * pstdev(gains) / (len(gains) - 1) ** 0.5


# %% right: finds each planned seed's first entry
def decide(log):
    for at, plan in enumerate(log):
        if "seeds" in plan and len(set(plan["seeds"])) >= 5:
            order = [entry.get("seed") for entry in log]
            firsts = [order.index(seed) if seed in order else -1 for seed in set(plan["seeds"])]
            if min(firsts) > at:
                gains = [log[n]["candidate"] - log[n]["baseline"] for n in firsts]
                return "supported" if clear(gains) else "not supported"
    return "refused"


# %% wrong clear_gain: always uses the reach for five seeds
REACH = dict.fromkeys(REACH, 2.776)


# %% wrong noise: any positive mean will do
def clear(gains):
    return mean(gains) > 0


# %% wrong noise: the normal curve's reach
REACH = dict.fromkeys(REACH, 1.96)


# %% wrong noise: a clear loss counts too
def clear(gains):
    return abs(mean(gains)) > REACH[len(gains)] * stdev(gains) / len(gains) ** 0.5


# %% wrong five_seeds: three are enough
FEWEST = 3


# %% wrong planned_first: does not look at the order
def peeked(before, seeds):
    return False


# %% wrong complete: any five of the planned runs will do
def evidence(gains, seeds):
    found = [gains[seed] for seed in seeds if seed in gains]
    return found if len(found) >= 5 else None


# %% wrong planned_only: counts every run
def evidence(gains, seeds):
    return list(gains.values()) if seeds <= set(gains) else None


# %% wrong planned_only: forbids exploring
def peeked(before, seeds):
    return bool(before)


# %% wrong first_run: the last run wins
def gains_of(log):
    return {run["seed"]: run["candidate"] - run["baseline"] for run in log if run["kind"] == "run"}


# %% wrong noise: a low end of exactly zero will do
def clear(gains):
    return mean(gains) - REACH[len(gains)] * stdev(gains) / len(gains) ** 0.5 >= 0


# %% wrong first_run: a seed that is planned twice counts twice
once_each = decide


def decide(log):
    if once_each(log) == "refused":
        return "refused"
    (planned,) = (entry["seeds"] for entry in log if entry["kind"] == "hypothesis")
    return "supported" if clear([gains_of(log)[seed] for seed in planned]) else "not supported"


# %% wrong planned_only: expects the planned runs right after the plan
whole_log = decide


def decide(log):
    at = next((n for n, entry in enumerate(log) if entry["kind"] == "hypothesis"), None)
    return whole_log(log if at is None else log[: at + 11])


# %% wrong planned_only: takes the plan for a range of seeds
def evidence(gains, seeds):
    if seeds and seeds <= set(gains):
        return [gain for seed, gain in gains.items() if min(seeds) <= seed <= max(seeds)]


# %% right: does not trust gains that are all equal, as the kit's log does not
any_gains = clear


def clear(gains):
    return len(set(gains)) > 1 and any_gains(gains)


# %% wrong clear_gain: takes a score of 0 for a missing run
def gains_of(log):
    runs = [entry for entry in reversed(log) if entry.get("candidate")]
    return {run["seed"]: run["candidate"] - run["baseline"] for run in runs}


# %% wrong noise: a win on every seed will do
by_interval = clear


def clear(gains):
    return min(gains) > 0 or by_interval(gains)


# %% right: insists on a list of at most ten seeds, and on scores from 0 to 1
trusting = decide


def decide(log):
    for entry in log:
        assert len(entry.get("seeds", [])) <= 10
        assert all(0 <= entry.get(side, 0) <= 1 for side in ("baseline", "candidate"))
    return trusting(log)


# %% wrong planned_only: reads only the first hundred entries
def gains_of(log):
    runs = [entry for entry in reversed(log[:100]) if entry["kind"] == "run"]
    return {run["seed"]: run["candidate"] - run["baseline"] for run in runs}
