import json
from collections import Counter


def key(call):
    return json.dumps([call["tool"], call["arguments"]], sort_keys=True)


def strict(made, wanted):
    return made == wanted


def in_order(made, wanted):
    remaining = iter(made)
    return all(call in remaining for call in wanted)


def any_order(made, wanted):
    return not Counter(wanted) - Counter(made)


def follows(calls, reference, mode):
    test = {"strict": strict, "in_order": in_order, "any_order": any_order}[mode]
    return test([key(call) for call in calls], [key(call) for call in reference])


# %% right: an iterator and a Counter

# %% right: tries every pick
from itertools import combinations


def in_order(made, wanted):
    return tuple(wanted) in combinations(made, len(wanted))


# %% right: crosses calls off
def any_order(made, wanted):
    for call in wanted:
        if call not in made:
            return False
        made.remove(call)
    return True


# %% wrong strict: zip stops at the shorter list
def strict(made, wanted):
    return all(a == b for a, b in zip(made, wanted, strict=False))


# %% wrong in_order: wants them side by side
def in_order(made, wanted):
    return any(made[n : n + len(wanted)] == wanted for n in range(len(made) + 1))


# %% wrong in_order: goes by first appearances
def in_order(made, wanted):
    places = [made.index(call) for call in wanted if call in made]
    return len(places) == len(wanted) and places == sorted(places)


# %% wrong any_order: allows no extra call
def any_order(made, wanted):
    return sorted(made) == sorted(wanted)


# %% wrong same_call: compares only names
def key(call):
    return call["tool"]


# %% wrong same_call: compares results too
def key(call):
    return json.dumps(call, sort_keys=True)


# %% wrong repeats: uses sets
def any_order(made, wanted):
    return set(wanted) <= set(made)


# %% wrong empty: reads past the end of the reference
def in_order(made, wanted):
    reached = 0
    for call in made:
        reached += call == wanted[reached]
        if reached == len(wanted):
            return True
    return False


# %% right: a beginner's loops
def in_order(made, wanted):
    position = 0
    for call in wanted:
        while position < len(made) and made[position] != call:
            position += 1
        if position == len(made):
            return False
        position += 1
    return True


# %% wrong repeats: does not move past the call that it found
def in_order(made, wanted):
    position = 0
    for call in wanted:
        if call not in made[position:]:
            return False
        position = made.index(call, position)
    return True


# %% wrong same_call: compares the values and not their names
def key(call):
    return json.dumps([call["tool"], sorted(map(str, call["arguments"].values()))])


# %% wrong same_call: compares the arguments as text
sound = follows


def follows(calls, reference, mode):
    def texts(run):
        return [c | {"arguments": {k: str(v) for k, v in c["arguments"].items()}} for c in run]

    return sound(texts(calls), texts(reference), mode)


# %% wrong repeats: twice is enough for three times
sound = follows


def follows(calls, reference, mode):
    if mode == "any_order":
        reference = [c for n, c in enumerate(reference) if reference[:n].count(c) < 2]
    return sound(calls, reference, mode)


# %% wrong same_call: an argument named tool hides the tool
def key(call):
    return json.dumps({"tool": call["tool"]} | call["arguments"], sort_keys=True)


# %% wrong in_order: looks for each next call among the next ten
def in_order(made, wanted):
    for call in wanted:
        if call not in made[:10]:
            return False
        made = made[made.index(call) + 1 :]
    return True


# %% right: tries every arrangement
from itertools import permutations


def any_order(made, wanted):
    return tuple(wanted) in permutations(made, len(wanted))


# %% wrong in_order: checks the order of each two calls, and not of all
from itertools import combinations


def in_order(made, wanted):
    def found(pair):
        remaining = iter(made)
        return all(call in remaining for call in pair)

    return any_order(list(made), wanted) and all(map(found, combinations(wanted, 2)))


# %% wrong same_call: sorts the calls, though a text and a number have no order
def key(call):
    return call["tool"], sorted(call["arguments"].items())


def any_order(made, wanted):
    return in_order(sorted(made), sorted(wanted))


# %% wrong repeats: only looks for a reference's one call, even when strict
def strict(made, wanted):
    return wanted[0] in made if len(wanted) == 1 else made == wanted
