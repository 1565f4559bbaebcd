import math


def absent(price):
    return price is None or math.isnan(price)


def placeholder(tick):
    return tick["price"] == 0 and tick["size"] == 0


def good(ticks):
    return [tick for tick in ticks if not absent(tick["price"]) and not placeholder(tick)]


def clean_tape(ticks):
    return good(ticks)


# %% right: a comprehension
# %% right: copies each tick into a tuple
def clean_tape(ticks):
    return tuple(
        dict(t)
        for t in ticks
        if t["price"] is not None and t["price"] == t["price"] and (t["price"] or t["size"])
    )


# %% right: deletes from a copy, backwards
def clean_tape(ticks):
    kept = list(ticks)
    for position in reversed(range(len(kept))):
        if absent(kept[position]["price"]) or placeholder(kept[position]):
            del kept[position]
    return kept


# %% wrong placeholders: removes while it loops
def clean_tape(ticks):
    kept = list(ticks)
    for tick in kept:
        if absent(tick["price"]) or placeholder(tick):
            kept.remove(tick)
    return kept


# %% wrong placeholders: fills in a made-up price
def clean_tape(ticks):
    return [tick | {"price": 50} if placeholder(tick) else tick for tick in ticks]


# %% wrong missing: lets NaN through
def absent(price):
    return price is None


# %% wrong missing: raises on None
def absent(price):
    return math.isnan(price)


# %% wrong negative: keeps only prices above zero
def placeholder(tick):
    return tick["price"] <= 0


# %% wrong one_zero: drops on either zero
def placeholder(tick):
    return tick["price"] == 0 or tick["size"] == 0


# %% wrong one_zero: takes a zero price for a missing one
def absent(price):
    return not price or math.isnan(price)


# %% wrong jumps: drops what is far from the median
import statistics


def clean_tape(ticks):
    kept = good(ticks)
    middle = statistics.median(tick["price"] for tick in kept) if kept else 0
    return [tick for tick in kept if abs(tick["price"] - middle) < 15]


# %% wrong order: sorts by time
def clean_tape(ticks):
    return sorted(good(ticks), key=lambda tick: tick["time"])


# %% wrong order: keeps one tick for each time
def clean_tape(ticks):
    return list({tick["time"]: tick for tick in good(ticks)}.values())


# %% wrong pure: cleans in place
def clean_tape(ticks):
    ticks[:] = good(ticks)
    return ticks


# %% wrong placeholders: drops a placeholder only if its price is a float
def placeholder(tick):
    return isinstance(tick["price"], float) and tick["price"] == tick["size"] == 0


# %% wrong placeholders: tests whether price and size are equal
def placeholder(tick):
    return tick["price"] == tick["size"]


# %% wrong one_zero: takes a price under 1 for zero
def placeholder(tick):
    return int(tick["price"]) == tick["size"] == 0


# %% right: a loop that skips
def clean_tape(ticks):
    kept = []
    for tick in ticks:
        if tick["price"] is None:
            continue
        if math.isnan(tick["price"]):
            continue
        if tick["price"] == 0 and tick["size"] == 0:
            continue
        kept.append(tick)
    return kept


# %% wrong together: rounds the price before it looks for zero
def placeholder(tick):
    return round(tick["price"], 6) == 0 and tick["size"] == 0


# %% wrong together: takes a huge price for a missing one
def absent(price):
    return price is None or not abs(price) < 1e9


# %% wrong order: drops a tick that has None under any key
def clean_tape(ticks):
    return [tick for tick in good(ticks) if None not in tick.values()]
