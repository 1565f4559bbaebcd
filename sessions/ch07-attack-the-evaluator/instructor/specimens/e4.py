def places(search):
    return [n for n, name in enumerate(search["retrieved"], 1) if name in search["relevant"]]


def score(search):
    return 1 / places(search)[0] if places(search) else 0


def counted(searches):
    return [search for search in searches if search["relevant"]]


def mean_reciprocal_rank(searches):
    return sum(map(score, counted(searches))) / max(len(counted(searches)), 1)


# %% right: takes the best score
def score(search):
    return max((1 / n for n in places(search)), default=0)


# %% right: returns from a loop
def score(search):
    for n, name in enumerate(search["retrieved"]):
        if name in search["relevant"]:
            return 1 / (n + 1)
    return 0.0


# %% right: looks each relevant name up
def places(search):
    found = search["retrieved"]
    return sorted(found.index(name) + 1 for name in search["relevant"] if name in found)


# %% wrong reciprocal: gives the mean rank
def score(search):
    return min(places(search), default=0)


# %% wrong reciprocal: takes the reciprocal of the mean
def mean_reciprocal_rank(searches):
    return len(searches) / sum(places(search)[0] for search in searches)


# %% wrong first: adds up every hit
def score(search):
    return sum(1 / n for n in places(search))


# %% wrong first: follows the order of relevant
def places(search):
    found = search["retrieved"]
    return [found.index(name) + 1 for name in search["relevant"] if name in found]


# %% wrong misses: leaves them out
def counted(searches):
    return [search for search in searches if places(search)]


# %% wrong unanswerable: counts them as misses
counted = list


# %% wrong unanswerable: removes them from the list while looping over it
def counted(searches):
    kept = list(searches)
    for search in kept:
        if not search["relevant"]:
            kept.remove(search)
    return kept


# %% wrong reciprocal: looks at the first twenty results only
def places(search):
    return [n for n, name in enumerate(search["retrieved"][:20], 1) if name in search["relevant"]]


# %% wrong first: takes the first of a set of places
def score(search):
    return next((1 / place for place in set(places(search))), 0)


# %% wrong misses: finds the end of the results with `is`
def score(search):
    passed = places(search)[0] - 1 if places(search) else len(search["retrieved"])
    return 0 if passed is len(search["retrieved"]) else 1 / (passed + 1)
