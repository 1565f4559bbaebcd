def rounds_in(entries):
    return [entry for entry in entries if entry["kind"] == "round"]


def latest(entries, length):
    return rounds_in(entries)[-length:] if length else []


def champion(entries):
    fit = [entry for entry in rounds_in(entries) if entry["deploy"]]
    return max(fit, key=lambda entry: entry["grade"], default=None)


def pinned(entry):
    return entry["kind"] == "consumed" or entry["failed_gates"]


def remember(entries, length):
    kept = [*latest(entries, length), champion(entries)]
    return [entry for entry in entries if entry in kept or pinned(entry)]


# %% right: small helpers


# %% right: walks backwards
def remember(entries, length):
    kept = []
    for entry in reversed(entries):
        if pinned(entry) or length > 0 or entry is champion(entries):
            kept.insert(0, dict(entry))
        length -= entry["kind"] == "round"
    return kept


# %% right: a set of positions
def remember(entries, length):
    rounds = [n for n, entry in enumerate(entries) if entry["kind"] == "round"]
    ranked = sorted((-entries[n]["grade"], n) for n in rounds if entries[n]["deploy"])
    keep = {n for n, entry in enumerate(entries) if pinned(entry)}
    keep |= {*rounds[::-1][:length], *(n for _, n in ranked[:1])}
    return tuple(entries[n] for n in sorted(keep))


# %% wrong order: joins the lists
def remember(entries, length):
    best = [entry for entry in entries if entry is champion(entries)]
    return [entry for entry in entries if pinned(entry)] + best + latest(entries, length)


# %% wrong recent: counts periods as rounds
def latest(entries, length):
    return entries[-length:] if length else []


# %% wrong recent: slices from a negative start
def latest(entries, length):
    rounds = rounds_in(entries)
    return rounds[len(rounds) - length :]


# %% wrong failures: pins only periods
def pinned(entry):
    return entry["kind"] == "consumed"


# %% wrong consumed: pins only failures
def pinned(entry):
    return entry.get("failed_gates")


# %% wrong best: takes the highest grade of all
def champion(entries):
    return max(rounds_in(entries), key=lambda entry: entry["grade"], default=None)


# %% wrong best: takes the last of equals
def champion(entries):
    fit = [entry for entry in rounds_in(entries) if entry["deploy"]]
    return max(reversed(fit), key=lambda entry: entry["grade"], default=None)


# %% wrong brief: slices from minus zero
def latest(entries, length):
    return rounds_in(entries)[-length:]


# %% wrong brief: keeps everything
def remember(entries, length):
    return list(entries)


# %% wrong pure: deletes from the record
choose = remember


def remember(entries, length):
    entries[:] = choose(entries, length)
    return entries


# %% wrong best: starts its search from a grade of 0
def champion(entries):
    best, top = None, 0
    for entry in rounds_in(entries):
        if entry["deploy"] and entry["grade"] > top:
            best, top = entry, entry["grade"]
    return best


# %% wrong brief: pins every round that may not be deployed
def pinned(entry):
    return entry["kind"] == "consumed" or not entry["deploy"]


# %% wrong best: compares the grades as text
def champion(entries):
    fit = [entry for entry in rounds_in(entries) if entry["deploy"]]
    return max(fit, key=lambda entry: str(entry["grade"]), default=None)


# %% wrong together: rounds the grades
def champion(entries):
    fit = [entry for entry in rounds_in(entries) if entry["deploy"]]
    return max(fit, key=lambda entry: round(entry["grade"], 2), default=None)


# %% wrong together: looks up the best grade among all the rounds
def champion(entries):
    top = max((entry["grade"] for entry in rounds_in(entries) if entry["deploy"]), default=None)
    return next((entry for entry in rounds_in(entries) if entry["grade"] == top), None)


# %% wrong best: looks back only a hundred rounds
def champion(entries):
    fit = [entry for entry in rounds_in(entries)[-100:] if entry["deploy"]]
    return max(fit, key=lambda entry: entry["grade"], default=None)
