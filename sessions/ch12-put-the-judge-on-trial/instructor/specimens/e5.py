def by_chance(g, p):
    return g * p + (1 - g) * (1 - p)


def beyond(agreed, chance):
    return None if chance == 1 else (agreed - chance) / (1 - chance)


def kappa(labelled):
    g, p = (sum(column) / len(labelled) for column in zip(*labelled, strict=True))
    return beyond(sum(a == b for a, b in labelled) / len(labelled), by_chance(g, p))


# %% right: the formula as given


# %% right: from the four counts
def kappa(labelled):
    tp, fn, fp, tn = (labelled.count((a, b)) for a in (True, False) for b in (True, False))
    below = (tp + fp) * (fp + tn) + (tp + fn) * (fn + tn)
    return 2 * (tp * tn - fn * fp) / below if below else None


# %% right: from the disagreement, rounded
def beyond(agreed, chance):
    return round(1 - (1 - agreed) / (1 - chance), 3) if chance < 1 else None


# %% wrong stamp: plain accuracy
def beyond(agreed, chance):
    return agreed


# %% wrong stamp: chance is a fair coin
def by_chance(g, p):
    return 0.5


# %% wrong stamp: forgets that two fails agree
def by_chance(g, p):
    return g * p


# %% wrong value: does not rescale
def beyond(agreed, chance):
    return agreed - chance


# %% wrong value: never below zero
def beyond(agreed, chance):
    return None if chance == 1 else max(0, (agreed - chance) / (1 - chance))


# %% wrong undefined: calls it perfect
def beyond(agreed, chance):
    return 1 if chance == 1 else (agreed - chance) / (1 - chance)


# %% right: rounds to two places
def beyond(agreed, chance):
    return None if chance == 1 else round((agreed - chance) / (1 - chance), 2)


# %% wrong undefined: gives every constant judge 0
def beyond(agreed, chance):
    return 0 if chance == 1 else (agreed - chance) / (1 - chance)


# %% wrong undefined: rounds chance before it compares
def beyond(agreed, chance):
    return None if round(chance, 2) == 1 else (agreed - chance) / (1 - chance)


# %% wrong undefined: takes a chance of 0.99 for 1
def beyond(agreed, chance):
    return None if chance > 0.99 else (agreed - chance) / (1 - chance)


# %% wrong undefined: adds a little to the denominator
def beyond(agreed, chance):
    return None if chance == 1 else (agreed - chance) / (1 - chance + 0.0001)


# %% right: counts by recursion
def count(labelled, pair):
    return (labelled[0] == pair) + count(labelled[1:], pair) if labelled else 0


def kappa(labelled):
    a, b, c, d = (count(labelled, (g, p)) for g in (True, False) for p in (True, False))
    size = len(labelled)
    return beyond((a + d) / size, by_chance((a + b) / size, (a + c) / size))
