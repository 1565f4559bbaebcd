def early(event):
    return [name for name, known in event.get("known_at", {}).items() if known > event["at"]]


def sources(events):
    return sorted({name for event in events for name in early(event)})


def touched_runs(runs):
    return {run: sources(events) for run, events in runs.items() if sources(events)}


# %% right: sorted lists
# %% right: sets, in plain loops
def touched_runs(runs):
    found = {}
    for run, events in runs.items():
        for event in events:
            for name in early(event):
                found.setdefault(run, set()).add(name)
    return found


# %% right: tuples, in the order met
def sources(events):
    return tuple(dict.fromkeys(name for event in events for name in early(event)))


# %% wrong future: compares the wrong way round
def early(event):
    return [name for name, known in event.get("known_at", {}).items() if known < event["at"]]


# %% wrong future: forgives a minute
def early(event):
    return [name for name, known in event.get("known_at", {}).items() if known > event["at"] + 1]


# %% wrong clean: lists clean runs with nothing beside them
def touched_runs(runs):
    return {run: sources(events) for run, events in runs.items()}


# %% wrong clean: shares one set between runs
def touched_runs(runs):
    found, seen = {}, set()
    for run, events in runs.items():
        seen.update(sources(events))
        if seen:
            found[run] = set(seen)
    return found


# %% wrong on_time: counts the same moment as early
def early(event):
    return [name for name, known in event.get("known_at", {}).items() if known >= event["at"]]


# %% wrong each_once: stops at the first event that leaks
def sources(events):
    return next(filter(None, map(early, events)), [])


# %% wrong each_once: repeats a source
def sources(events):
    return [name for event in events for name in early(event)]


# %% wrong sparse: expects stamps on every event
def early(event):
    return [name for name, known in event["known_at"].items() if known > event["at"]]


# %% wrong sparse: skips minute 0
def sources(events):
    return {name for event in events if event.get("at") for name in early(event)}


# %% wrong sparse: expects every event to have a time
def early(event):
    at = event["at"]
    return [name for name, known in event.get("known_at", {}).items() if known > at]


# %% wrong each_once: lets a later event replace the list
def touched_runs(runs):
    return {run: early(event) for run, events in runs.items() for event in events if early(event)}


# %% wrong clean: keeps only the last time of each source
def sources(events):
    late = {
        name: known > event["at"]
        for event in events[-1:]
        for name, known in event.get("known_at", {}).items()
    }
    return [name for name in late if late[name]]


# %% wrong sparse: stops at the first event that read nothing
from itertools import takewhile


def sources(events):
    return {name for e in takewhile(lambda e: "known_at" in e, events) for name in early(e)}


# %% right: lists, in plain loops
def touched_runs(runs):
    found = {}
    for run in runs:
        names = []
        for event in runs[run]:
            if "known_at" not in event:
                continue
            for name in event["known_at"]:
                if event["at"] < event["known_at"][name] and name not in names:
                    names.append(name)
        if len(names) > 0:
            found[run] = names
    return found


# %% wrong each_once: a fair read clears one of several leaks
def touched_runs(runs):
    found = {name: set() for name in runs}
    for name, events in runs.items():
        for event in events:
            for source, known in event.get("known_at", {}).items():
                if known > event["at"]:
                    found[name].add(source)
                elif len(found[name]) > 1:
                    found[name].discard(source)
    return {name: sources for name, sources in found.items() if sources}


# %% wrong together: keeps one event for each minute
every_source = sources


def sources(events):
    return every_source({event["at"]: event for event in events if event.get("known_at")}.values())


# %% wrong together: puts the sources in lower case
def sources(events):
    return {name.lower() for event in events for name in early(event)}


# %% right: allows for float noise
def early(event):
    return [name for name, known in event.get("known_at", {}).items() if known > event["at"] + 1e-9]


# %% wrong each_once: reads only the first hundred events
def sources(events):
    return sorted({name for event in events[:100] for name in early(event)})


# %% wrong future: forgives a millionth of a minute
def early(event):
    return [name for name, known in event.get("known_at", {}).items() if known > event["at"] + 1e-6]


# %% wrong future: forgives more as the minutes grow
from math import isclose


def early(event):
    late = {name: known for name, known in event.get("known_at", {}).items() if known > event["at"]}
    return [name for name, known in late.items() if not isclose(known, event["at"])]
