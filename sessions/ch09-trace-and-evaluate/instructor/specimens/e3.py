def numbers(events):
    return {event["seq"] for event in events}


def ended(events):
    return any(event["kind"] == "decision" for event in events)


def last(events):
    return max(numbers(events), default=0) + (not ended(events))


def find_gaps(events):
    return sorted(set(range(1, last(events) + 1)) - numbers(events))


# %% right: a difference of sets


# %% right: returns the set itself
def find_gaps(events):
    return set(range(1, last(events) + 1)) - numbers(events)


# %% right: walks the sorted events
def find_gaps(events):
    missing, due = [], 1
    for seq in sorted(numbers(events)):
        missing += range(due, seq)
        due = seq + 1
    return tuple(missing if ended(events) else [due, *missing])


# %% wrong complete: counts from 0
def find_gaps(events):
    return sorted(set(range(last(events) + 1)) - numbers(events))


# %% wrong complete: always expects one more
def ended(events):
    return False


# %% wrong middle: reports one number for each hole
def find_gaps(events):
    seen = {0, *numbers(events)}
    return [n for n in range(1, last(events) + 1) if n not in seen and n - 1 in seen]


# %% wrong middle: takes the length for the last number
def last(events):
    return len(events) + (not ended(events))


# %% wrong middle: calls the kit's own
from bootcamp.traces.gaps import missing_numbers


def find_gaps(events):
    return [] if len(events) == last(events) else missing_numbers(events)


# %% wrong start: counts from the first number seen
def find_gaps(events):
    return sorted(set(range(min(numbers(events), default=1), last(events) + 1)) - numbers(events))


# %% wrong end: overlooks a lost decision
def ended(events):
    return True


# %% wrong end: raises on no events
def last(events):
    return max(numbers(events)) + (not ended(events))


# %% wrong disorder: looks for the decision in last place
def ended(events):
    return bool(events) and events[-1]["kind"] == "decision"


# %% wrong together: finds the decision anywhere in an event
def ended(events):
    return "decision" in str(events)


# %% wrong disorder: counts no further than 100
def find_gaps(events):
    return [n for n in range(1, 101) if n <= last(events) and n not in numbers(events)]


# %% wrong disorder: compares numbers with `is`
def find_gaps(events):
    seen = numbers(events)
    return [n for n in range(1, last(events) + 1) if not any(n is seq for seq in seen)]
