FIELDS = ["kind", "response", "tool", "arguments", "result", "error"]


def essence(event):
    return [event.get(name) for name in FIELDS]


def differences(before, after):
    pairs = enumerate(zip(before, after, strict=False))
    return [n for n, (a, b) in pairs if essence(a) != essence(b)]


def first_divergence(before, after):
    ends = [] if len(before) == len(after) else [min(len(before), len(after))]
    return min(differences(before, after) + ends, default=None)


# %% right: compares dicts
def essence(event):
    return {name: event[name] for name in FIELDS if event.get(name) is not None}


# %% right: pads the shorter run
from itertools import zip_longest


def first_divergence(before, after):
    pairs = zip_longest(map(essence, before), map(essence, after))
    return next((n for n, (a, b) in enumerate(pairs) if a != b), None)


# %% right: compares ever longer beginnings
def first_divergence(before, after):
    a, b = list(map(essence, before)), list(map(essence, after))
    for n in range(max(len(a), len(b))):
        if a[: n + 1] != b[: n + 1]:
            return n
    return None


# %% wrong alike: gives the length when nothing differs
def first_divergence(before, after):
    return min(differences(before, after), default=min(len(before), len(after)))


# %% wrong alike: expects every field on every step
def essence(event):
    return [event[name] for name in FIELDS]


# %% wrong noise: tells a missing field from None
def essence(event):
    return {name: event[name] for name in FIELDS if name in event}


# %% wrong behaviour: compares only the fields of the first run's step
def differences(before, after):
    pairs = enumerate(zip(before, after, strict=False))
    return [n for n, (a, b) in pairs if any(a[f] != b.get(f) for f in FIELDS if f in a)]


# %% wrong behaviour: forgets the result
FIELDS.remove("result")


# %% wrong behaviour: gives the last difference
def first_divergence(before, after):
    return max(differences(before, after), default=None)


# %% wrong noise: compares whole steps
essence = dict


# %% wrong noise: removes only the times
def essence(event):
    return {name: value for name, value in event.items() if not name.endswith("_ms")}


# %% wrong length: stops with the shorter run
def first_divergence(before, after):
    return min(differences(before, after), default=None)


# %% wrong behaviour: takes an empty value for None
def essence(event):
    return [event.get(name) or None for name in FIELDS]


# %% wrong behaviour: compares the lengths first
def first_divergence(before, after):
    if len(before) != len(after):
        return min(len(before), len(after))
    return min(differences(before, after), default=None)


# %% wrong alike: compares the fields as text
def essence(event):
    return [str(event.get(name)) for name in FIELDS]


# %% wrong behaviour: compares only the fields that the later step has
def first_divergence(before, after):
    for n, (old, new) in enumerate(zip(before, after, strict=False)):
        if any(old.get(name) != new[name] for name in FIELDS if name in new):
            return n
    return None if len(before) == len(after) else min(len(before), len(after))


# %% wrong behaviour: looks inside calls only
def essence(event):
    return [event.get(name) for name in FIELDS] if "call" in event["kind"] else event["kind"]


# %% wrong behaviour: finds the position with index, which stops at a twin
def differences(before, after):
    pairs = zip(before, after, strict=False)
    return [before.index(a) for a, b in pairs if essence(a) != essence(b)]


# %% wrong behaviour: ignores the result of a step that failed
def essence(event):
    return [event.get(name) for name in FIELDS if name != "result" or not event.get("error")]


# %% wrong together: depends on the order of a step's keys
def essence(event):
    return [(name, value) for name, value in event.items() if name in FIELDS and value is not None]


# %% wrong behaviour: runs out of positions
def differences(before, after):
    rows = zip(range(100), before, after, strict=False)
    return [n for n, a, b in rows if essence(a) != essence(b)]
