def error_rates(labelled):
    on_good = [passed for good, passed in labelled if good]
    on_bad = [not passed for good, passed in labelled if not good]
    return sum(on_good) / len(on_good), sum(on_bad) / len(on_bad)


def formula(observed, tpr, tnr):
    return (observed + tnr - 1) / (tpr + tnr - 1)


def clip(rate):
    return min(1, max(0, rate))


def is_useless(tpr, tnr):
    return tpr + tnr <= 1


def corrected_rate(labelled, verdicts):
    tpr, tnr = error_rates(labelled)
    return None if is_useless(tpr, tnr) else clip(formula(sum(verdicts) / len(verdicts), tpr, tnr))


# %% right: the formula as given

# %% right: NumPy, by the false-positive rate
import numpy as np


def corrected_rate(labelled, verdicts):
    good, passed = np.array(labelled).T
    low, high = passed[~good].mean(), passed[good].mean()
    return np.clip((np.mean(verdicts) - low) / (high - low), 0, 1) if high > low else None


# %% right: counts the pairs, and rounds
def error_rates(labelled):
    tp, fn, fp, tn = (labelled.count((a, b)) for a in (True, False) for b in (True, False))
    return tp / (tp + fn), tn / (tn + fp)


def clip(rate):
    return round(sorted([0, rate, 1])[1], 3)


# %% wrong perfect: the rate among the labels
def corrected_rate(labelled, verdicts):
    return sum(good for good, _ in labelled) / len(labelled)


# %% wrong corrected: no correction
def formula(observed, tpr, tnr):
    return observed


# %% wrong corrected: TPR and TNR swapped
def formula(observed, tpr, tnr):
    return (observed + tpr - 1) / (tpr + tnr - 1)


# %% wrong corrected: shares of the verdicts, not of the labels
def error_rates(labelled):
    passes = [good for good, passed in labelled if passed]
    fails = [not good for good, passed in labelled if not passed]
    return sum(passes) / len(passes), sum(fails) / len(fails)


# %% wrong clipped: only at the top
def clip(rate):
    return min(1, rate)


# %% wrong useless: guards only against dividing by zero
def is_useless(tpr, tnr):
    return tpr + tnr == 1


# %% wrong useless: divides by zero
def is_useless(tpr, tnr):
    return tpr + tnr < 1


# %% right: rounds to two places
def clip(rate):
    return round(min(1, max(0, rate)), 2)


# %% wrong corrected: calls a weak judge useless
def is_useless(tpr, tnr):
    return tpr + tnr <= 1.01


# %% wrong corrected: rounds the two rates to three places
def formula(observed, tpr, tnr):
    tpr, tnr = round(tpr, 3), round(tnr, 3)
    return (observed + tnr - 1) / (tpr + tnr - 1)


# %% wrong useless: returns early when every verdict is the same
def corrected_rate(labelled, verdicts):
    tpr, tnr = error_rates(labelled)
    if len(set(verdicts)) == 1:
        return float(verdicts[0])
    return None if is_useless(tpr, tnr) else clip(formula(sum(verdicts) / len(verdicts), tpr, tnr))


# %% wrong together: takes a rate far above 1 for a useless judge
def clip(rate):
    return None if rate > 2 else min(1, max(0, rate))


# %% wrong corrected: keeps the denominator away from zero
def formula(observed, tpr, tnr):
    return (observed + tnr - 1) / max(0.001, tpr + tnr - 1)


# %% wrong corrected: reads only the first hundred labels
def corrected_rate(labelled, verdicts):
    tpr, tnr = error_rates(labelled[:100])
    return None if is_useless(tpr, tnr) else clip(formula(sum(verdicts) / len(verdicts), tpr, tnr))


# %% wrong corrected: rounds the denominator to four places
def formula(observed, tpr, tnr):
    return (observed + tnr - 1) / round(tpr + tnr - 1, 4)


# %% wrong corrected: takes the nearest simple fraction for the observed rate
from fractions import Fraction


def formula(observed, tpr, tnr):
    return (Fraction(observed).limit_denominator(100) + tnr - 1) / (tpr + tnr - 1)
