def is_call(event):
    return event["kind"] == "tool_call"


def failed(call, limit):
    return call["error"] is not None or call["duration_ms"] >= limit


def same_call(a, b):
    return (a["tool"], a["arguments"]) == (b["tool"], b["arguments"])


def candidates(events, n):
    return events[n + 1 :]


def made_good(events, n, limit):
    later = filter(is_call, candidates(events, n))
    return any(same_call(events[n], call) and not failed(call, limit) for call in later)


def wrong_steps(events, limit):
    bad = [n for n, event in enumerate(events) if is_call(event) and failed(event, limit)]
    return [n for n in bad if not made_good(events, n, limit)]


def first_wrong_step(events, limit):
    return min(wrong_steps(events, limit), default=None)


# %% right: takes the first of a list
def first_wrong_step(events, limit):
    return next(iter(wrong_steps(events, limit)), None)


# %% right: walks backwards, remembering what worked
def first_wrong_step(events, limit):
    worked, first = [], None
    for n, event in reversed(list(enumerate(events))):
        if is_call(event) and not failed(event, limit):
            worked.append(event)
        elif is_call(event) and not any(same_call(event, call) for call in worked):
            first = n
    return first


# %% right: keeps a dict of open failures
def first_wrong_step(events, limit):
    waiting = {}
    for n, event in enumerate(events):
        if is_call(event):
            key = repr((event["tool"], sorted(event["arguments"].items())))
            waiting.setdefault(key, n) if failed(event, limit) else waiting.pop(key, None)
    return min(waiting.values(), default=None)


# %% right: asks whether there is a message
def failed(call, limit):
    return call["error"] or call["duration_ms"] >= limit


# %% wrong healthy: suspects every empty result
def failed(call, limit):
    return not call["result"] or call["duration_ms"] >= limit


# %% wrong healthy: says -1 for none
def first_wrong_step(events, limit):
    return min(wrong_steps(events, limit), default=-1)


# %% wrong errored: loses position 0
def first_wrong_step(events, limit):
    return min(wrong_steps(events, limit), default=None) or None


# %% wrong silent: looks only for errors
def failed(call, limit):
    return call["error"] is not None


# %% wrong silent: lets exactly the limit through
def failed(call, limit):
    return call["error"] is not None or call["duration_ms"] > limit


# %% wrong earliest: prefers a loud error
def first_wrong_step(events, limit):
    return min(wrong_steps(events, limit), key=lambda n: not events[n]["error"], default=None)


# %% wrong recovered: ignores retries
def candidates(events, n):
    return []


# %% wrong recovered: expects the retry at once
def candidates(events, n):
    return events[n + 1 : n + 3]


# %% wrong recovered: compares the arguments as text
def same_call(a, b):
    return a["tool"] == b["tool"] and str(a["arguments"]) == str(b["arguments"])


# %% wrong unrecovered: looks the position up with index
def first_wrong_step(events, limit):
    return next((events.index(events[n]) for n in wrong_steps(events, limit)), None)


# %% wrong unrecovered: any call of the tool will do
def same_call(a, b):
    return a["tool"] == b["tool"]


# %% wrong unrecovered: an earlier success will do
def candidates(events, n):
    return events


# %% wrong unrecovered: trusts a retry that timed out quietly
def made_good(events, n, limit):
    later = filter(is_call, candidates(events, n))
    return any(same_call(events[n], call) and not call["error"] for call in later)


# %% wrong recovered: takes an empty result for a retry that failed
def made_good(events, n, limit):
    later = filter(is_call, candidates(events, n))
    return any(same_call(events[n], c) and c["result"] and not failed(c, limit) for c in later)


# %% wrong unrecovered: compares only the arguments' values
def same_call(a, b):
    return a["tool"] == b["tool"] and {*a["arguments"].values()} == {*b["arguments"].values()}


# %% wrong silent: takes a call with no result for one that never ran
def first_wrong_step(events, limit_ms):
    def went_wrong(call):
        return call["error"] or (call["duration_ms"] >= limit_ms and call["result"] is not None)

    calls = [(n, event) for n, event in enumerate(events) if event["kind"] == "tool_call"]
    for n, call in calls:
        later = [(c["tool"], c["arguments"]) for m, c in calls if m > n and not went_wrong(c)]
        if went_wrong(call) and (call["tool"], call["arguments"]) not in later:
            return n
    return None


# %% wrong unrecovered: turns each argument into text
def same_call(a, b):
    asked = [(c["tool"], {name: str(v) for name, v in c["arguments"].items()}) for c in (a, b)]
    return asked[0] == asked[1]


# %% wrong recovered: holds a retry to the example's limit
def made_good(events, n, limit):
    later = filter(is_call, candidates(events, n))
    return any(same_call(events[n], call) and not failed(call, min(limit, 5000)) for call in later)


# %% wrong together: rounds the duration to a tenth
def failed(call, limit):
    return call["error"] is not None or round(call["duration_ms"], 1) >= limit


# %% wrong unrecovered: drops arguments that are 0 or empty
def same_call(a, b):
    one, other = ({k: v for k, v in call["arguments"].items() if v} for call in (a, b))
    return a["tool"] == b["tool"] and one == other


# %% wrong unrecovered: lets an argument overwrite the tool's name
def same_call(a, b):
    return {"tool": a["tool"]} | a["arguments"] == {"tool": b["tool"]} | b["arguments"]
