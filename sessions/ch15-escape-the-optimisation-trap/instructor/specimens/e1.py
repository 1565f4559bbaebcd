WEIGHTS = {"fitness": 4, "evidence": 2.5, "exploration": 2, "risk": 1.5}


def top(run):
    return 10 if run["bears_survived"] and run["drawdown"] < 50 else 8


def band(run):
    for limit, cap in [(30, 3), (60, 6), (90, 8)]:
        if run["average_return"] < limit:
            return cap
    return top(run)


def caps(run):
    fitness = band(run) if run["deployed"] else 2
    return {"fitness": fitness, "evidence": 10 if run["regimes_tested"] >= 2 else 6}


def capped_score(scores, run):
    return sum(WEIGHTS[name] * min(scores[name], caps(run).get(name, 10)) for name in scores)


# %% right: small helpers


# %% right: a list of every ceiling that applies
def capped_score(s, r):
    ceilings = [s["fitness"]]
    ceilings += [cap for limit, cap in {30: 3, 60: 6, 90: 8}.items() if r["average_return"] < limit]
    if r["bears_survived"] == 0 or r["drawdown"] >= 50:
        ceilings.append(8)
    if not r["deployed"]:
        ceilings.append(2)
    evidence = s["evidence"] if r["regimes_tested"] > 1 else min(6, s["evidence"])
    return 10 * (0.4 * min(ceilings) + 0.25 * evidence + 0.2 * s["exploration"] + 0.15 * s["risk"])


# %% right: NumPy
import numpy as np


def capped_score(scores, run):
    ceilings = [caps(run).get(name, 10) for name in WEIGHTS]
    return np.minimum([scores[name] for name in WEIGHTS], ceilings) @ list(WEIGHTS.values())


# %% wrong weights: out of 10
WEIGHTS = {"fitness": 0.4, "evidence": 0.25, "exploration": 0.2, "risk": 0.15}

# %% wrong weights: a plain mean
WEIGHTS = dict.fromkeys(WEIGHTS, 2.5)

# %% wrong weights: rounds to a whole number
exact = capped_score


def capped_score(scores, run):
    return round(exact(scores, run))


# %% wrong bands: counts the limit as under it
def band(run):
    caps = [cap for limit, cap in [(30, 3), (60, 6), (90, 8)] if run["average_return"] <= limit]
    return min(caps, default=top(run))


# %% wrong bands: tests the widest band first
def band(run):
    return 8 if run["average_return"] < 90 else top(run)


# %% wrong top_band: either condition is enough
def top(run):
    return 10 if run["bears_survived"] or run["drawdown"] < 50 else 8


# %% wrong top_band: lets a drawdown of 50 through
def top(run):
    return 10 if run["bears_survived"] and run["drawdown"] <= 50 else 8


# %% wrong undeployed: never looks
def caps(run):
    return {"fitness": band(run), "evidence": 10 if run["regimes_tested"] >= 2 else 6}


# %% wrong evidence: caps only fitness
def caps(run):
    return {"fitness": band(run) if run["deployed"] else 2}


# %% wrong ceiling: sets the score to its cap
def capped_score(scores, run):
    fixed = scores | {name: cap for name, cap in caps(run).items() if cap < 10}
    return sum(WEIGHTS[name] * fixed[name] for name in fixed)


# %% wrong pure: lowers the scores in place
def capped_score(scores, run):
    for name, cap in caps(run).items():
        scores[name] = min(scores[name], cap)
    return sum(WEIGHTS[name] * scores[name] for name in scores)


# %% wrong top_band: wants exactly one bear
def top(run):
    return 10 if run["bears_survived"] == 1 and run["drawdown"] < 50 else 8


# %% wrong weights: weighs the scores by their position
def capped_score(scores, run):
    capped = [min(scores[name], caps(run).get(name, 10)) for name in scores]
    return sum(w * score for w, score in zip(WEIGHTS.values(), capped, strict=True))


# %% wrong top_band: lets a flaw lift a lower band to 8
def band(run):
    if run["average_return"] >= 30 and top(run) == 8:
        return 8
    caps = [cap for limit, cap in [(30, 3), (60, 6), (90, 8)] if run["average_return"] < limit]
    return min(caps, default=10)


# %% right: a chain of ifs
def capped_score(scores, run):
    fitness, evidence = scores["fitness"], scores["evidence"]
    if not run["deployed"]:
        fitness = min(fitness, 2)
    elif run["average_return"] < 30:
        fitness = min(fitness, 3)
    elif run["average_return"] < 60:
        fitness = min(fitness, 6)
    elif run["average_return"] < 90 or run["bears_survived"] < 1 or run["drawdown"] >= 50:
        fitness = min(fitness, 8)
    if run["regimes_tested"] < 2 and evidence > 6:
        evidence = 6
    return fitness * 4 + evidence * 2.5 + scores["exploration"] * 2 + scores["risk"] * 1.5


# %% wrong weights: rounds one score
sound = capped_score


def capped_score(scores, run):
    return sound(scores | {"risk": round(scores["risk"], 2)}, run)


# %% wrong together: rounds the average before it finds the band
sound = capped_score


def capped_score(scores, run):
    return sound(scores, run | {"average_return": round(run["average_return"], 2)})


# %% wrong together: lifts a fitness between 0 and 1
sound = capped_score


def capped_score(scores, run):
    return sound(scores | {"fitness": scores["fitness"] and max(1, scores["fitness"])}, run)


# %% wrong ceiling: lets a score through that rounds to its cap
def capped_score(scores, run):
    over = {name: cap for name, cap in caps(run).items() if round(scores[name], 2) > cap}
    return sum(WEIGHTS[name] * score for name, score in (scores | over).items())
