def key(call):
    return call["tool"], sorted(call["arguments"].items())


def failed(call):
    return bool(call.get("error"))


def earlier(calls, n):
    return [key(call) for call in calls[:n] if failed(call)]


def failed_again(calls):
    return [n for n, call in enumerate(calls) if failed(call) and key(call) in earlier(calls, n)]


# %% right: looks back from each call


# %% right: all failures but the first of each
def failed_again(calls):
    failures = {n for n, call in enumerate(calls) if failed(call)}
    firsts = {repr(key(calls[n])): n for n in sorted(failures, reverse=True)}
    return failures - set(firsts.values())


# %% right: a key that can be hashed
def key(call):
    return call["tool"], frozenset(call["arguments"].items())


# %% wrong again: compares the error too
def key(call):
    return call


# %% wrong again: lists the first failure as well
def earlier(calls, n):
    return [key(call) for m, call in enumerate(calls) if failed(call) and m != n]


# %% wrong recovered: any earlier call will do
def earlier(calls, n):
    return [key(call) for call in calls[:n]]


# %% wrong recovered: takes None for an error
def failed(call):
    return "error" in call


# %% wrong changed: compares only names
def key(call):
    return call["tool"]


# %% wrong apart: looks one call back
def earlier(calls, n):
    return [key(call) for call in calls[:n][-1:] if failed(call)]


# %% wrong again: compares the arguments as text
def key(call):
    return call["tool"], str(call["arguments"])


# %% wrong apart: a success wipes the slate
def earlier(calls, n):
    same = [call for call in calls[:n] if key(call) == key(calls[n])]
    return [key(call) for call in same[-1:] if failed(call)]


# %% wrong changed: compares the values and not their names
def key(call):
    return call["tool"], sorted(map(str, call["arguments"].values()))


# %% wrong again: a call with a result has not failed
sound = failed_again


def failed_again(calls):
    return sound([call | {"error": None} if call.get("result") else call for call in calls])


# %% wrong apart: looks back only ten calls
sound = failed_again


def failed_again(calls):
    return [n for n in range(len(calls)) if min(n, 10) in sound(calls[max(0, n - 10) : n + 1])]


# %% wrong changed: keeps only a hash, which two calls may share
def key(call):
    return hash((call["tool"], frozenset(call["arguments"].items())))


# %% wrong together: looks for the word error in the whole call
def failed(call):
    return bool(call.get("error")) or "error" in str(call.get("result"))


# %% wrong apart: remembers only the last fifty calls
def earlier(calls, n):
    return [key(call) for call in calls[max(0, n - 50) : n] if failed(call)]
