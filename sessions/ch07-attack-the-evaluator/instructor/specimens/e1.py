def top(search, k):
    return search["retrieved"][:k]


def score(search, k):
    return any(name in search["relevant"] for name in top(search, k))


def counted(searches):
    return [search for search in searches if search["relevant"]]


def hit_rate(searches, k):
    scores = [score(search, k) for search in counted(searches)]
    return sum(scores) / len(scores) if scores else 0


# %% right: intersects sets
def score(search, k):
    return bool(set(top(search, k)) & set(search["relevant"]))


# %% right: counts in a loop
def hit_rate(searches, k):
    hits = asked = 0
    for search in searches:
        asked += len(search["relevant"]) > 0
        hits += score(search, k)
    return hits / max(asked, 1)


# %% right: takes a mean with the statistics module
from statistics import mean


def hit_rate(searches, k):
    return mean([int(score(search, k)) for search in counted(searches)] or [0])


# %% wrong share: gives a percentage
def score(search, k):
    return 100 * any(name in search["relevant"] for name in top(search, k))


# %% wrong cutoff: ignores k
def top(search, k):
    return search["retrieved"]


# %% wrong cutoff: takes one too many
def top(search, k):
    return search["retrieved"][: k + 1]


# %% wrong cutoff: leaves out searches that found nothing
def counted(searches):
    return [search for search in searches if search["relevant"] and search["retrieved"]]


# %% wrong either: looks for the first relevant name only
def score(search, k):
    return search["relevant"][0] in top(search, k)


# %% wrong either: measures recall
def score(search, k):
    return len(set(top(search, k)) & set(search["relevant"])) / len(search["relevant"])


# %% wrong either: counts every match
def score(search, k):
    return sum(name in search["relevant"] for name in top(search, k))


# %% wrong repeats: removes repeats first
def top(search, k):
    return list(dict.fromkeys(search["retrieved"]))[:k]


# %% wrong unanswerable: counts them as misses
counted = list


# %% wrong unanswerable: divides by zero
def hit_rate(searches, k):
    return sum(score(search, k) for search in counted(searches)) / len(counted(searches))


# %% right: a loop in a loop
def hit_rate(searches, k):
    hits = asked = 0
    for search in searches:
        if not search["relevant"]:
            continue
        asked += 1
        for name in search["relevant"]:
            if name in search["retrieved"][:k]:
                hits += 1
                break
    if asked == 0:
        return 0
    return hits / asked


# %% wrong share: looks for the name inside the results' text
def score(search, k):
    return any(name in " ".join(top(search, k)) for name in search["relevant"])


# %% wrong either: cuts the relevant list at k too
def score(search, k):
    return any(name in top(search, k) for name in search["relevant"][:k])


# %% wrong cutoff: takes as many results as there are relevant documents
def score(search, k):
    return any(name in search["relevant"] for name in top(search, max(k, len(search["relevant"]))))


# %% wrong unanswerable: removes them from the list while looping over it
def counted(searches):
    kept = list(searches)
    for search in kept:
        if not search["relevant"]:
            kept.remove(search)
    return kept


# %% wrong repeats: remembers only the last place of each document
def score(search, k):
    places = {name: n for n, name in enumerate(search["retrieved"])}
    return any(places.get(name, k) < k for name in search["relevant"])


# %% wrong together: expects `relevant` to be a search's first key
def counted(searches):
    return [search for search in searches if next(iter(search.values()))]


# %% wrong together: takes names that differ in case for one document
def score(search, k):
    return any(name.lower() in map(str.lower, search["relevant"]) for name in top(search, k))


# %% wrong cutoff: gives a miss place 100
def score(search, k):
    places = (n for n, name in enumerate(search["retrieved"], 1) if name in search["relevant"])
    return next(places, 100) <= k
