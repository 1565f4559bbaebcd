def looks(entries):
    return [entry for entry in entries if entry["kind"] == "consumed"]


def spoils(entry, period):
    return set(entry["covers"]) & set(period["covers"])


def first_unseen(entries, periods):
    for period in periods:
        if not any(spoils(entry, period) for entry in looks(entries)):
            return period["period"]


# %% right: compares each pair


# %% right: one set of years
def first_unseen(entries, periods):
    seen = {year for entry in entries for year in entry.get("covers", [])}
    return next((p["period"] for p in periods if seen.isdisjoint(p["covers"])), None)


# %% right: strikes periods out
def first_unseen(entries, periods):
    for entry in looks(entries):
        periods = [period for period in periods if not spoils(entry, period)]
    return periods[0]["period"] if periods else None


# %% wrong first: checks only the latest look
def looks(entries):
    return [entry for entry in entries if entry["kind"] == "consumed"][-1:]


# %% wrong first: counts the looks
def first_unseen(entries, periods):
    return periods[len(looks(entries))]["period"]


# %% wrong overlap: compares names
def spoils(entry, period):
    return entry["period"] == period["period"]


# %% wrong overlap: needs every year to match
def spoils(entry, period):
    return entry["covers"] == period["covers"]


# %% wrong rounds: reads only recent entries
def looks(entries):
    return [entry for entry in entries[-3:] if entry["kind"] == "consumed"]


# %% wrong exhausted: falls back on the last period
strict = first_unseen


def first_unseen(entries, periods):
    return strict(entries, periods) or (periods[-1]["period"] if periods else None)


# %% wrong overlap: treats the years as a span with no gaps
def spoils(entry, period):
    return min(entry["covers"]) <= max(period["covers"]) and min(period["covers"]) <= max(
        entry["covers"]
    )


# %% wrong first: takes the earliest years
unsorted = first_unseen


def first_unseen(entries, periods):
    return unsorted(entries, sorted(periods, key=lambda period: period["covers"]))


# %% wrong together: looks for a year in the text of the list
def spoils(entry, period):
    return any(str(year) in str(entry["covers"]) for year in period["covers"])


# %% wrong overlap: reads only the first three years of a look
def spoils(entry, period):
    return set(entry["covers"][:3]) & set(period["covers"])


# %% wrong rounds: reads only the first hundred entries
def looks(entries):
    return [entry for entry in entries[:100] if entry["kind"] == "consumed"]
