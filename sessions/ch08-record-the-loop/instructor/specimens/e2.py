NAMES = ("input_tokens", "output_tokens", "cost")


def with_usage(events):
    return [event for event in events if "input_tokens" in event]


def above(event, events):
    parents = {e["id"]: e.get("parent") for e in events}
    found, parent = [], event.get("parent")
    while parent:
        found.append(parent)
        parent = parents.get(parent)
    return found


def real_calls(events):
    repeats = {outer for event in with_usage(events) for outer in above(event, events)}
    return [event for event in with_usage(events) if event["id"] not in repeats]


def add_up(calls):
    return {"model_calls": len(calls)} | {n: sum(c.get(n, 0) for c in calls) for n in NAMES}


def total_run(events):
    return add_up(real_calls(events))


# %% right: searches downwards
def real_calls(events):
    def usage_beneath(outer):
        children = [event for event in events if event.get("parent") == outer["id"]]
        return any("input_tokens" in child or usage_beneath(child) for child in children)

    return [event for event in with_usage(events) if not usage_beneath(event)]


# %% right: spreads upwards until nothing changes
def real_calls(events):
    repeats = {event.get("parent") for event in with_usage(events)}
    while more := {e.get("parent") for e in events if e["id"] in repeats} - repeats:
        repeats |= more
    return [event for event in with_usage(events) if event["id"] not in repeats]


# %% right: rounds to a millionth of a dollar, and adds a figure of its own
def total_run(events):
    figures = add_up(real_calls(events))
    return {name: round(value, 6) for name, value in figures.items()} | {"spans": len(events)}


# %% wrong sums: rounds to the cent
def total_run(events):
    return {name: round(value, 2) for name, value in add_up(real_calls(events)).items()}


# %% wrong sparse: insists on a cost
def add_up(calls):
    return {"model_calls": len(calls)} | {n: sum(c[n] for c in calls) for n in NAMES}


# %% wrong sparse: counts every span as a call
def real_calls(events):
    return events


# %% wrong sparse: takes 0 tokens for no usage
def with_usage(events):
    return [event for event in events if event.get("input_tokens")]


# %% wrong sparse: goes by the kind as well
def with_usage(events):
    return [event for event in events if "input_tokens" in event and event["kind"] == "llm_call"]


# %% wrong wrappers: a plain sum
real_calls = with_usage


# %% wrong wrappers: keeps the outermost span
def real_calls(events):
    return [event for event in with_usage(events) if not event.get("parent")]


# %% wrong depth: looks only at the parent
def above(event, events):
    return [event.get("parent")]


# %% wrong depth: keeps only spans without children
def real_calls(events):
    parents = {event.get("parent") for event in events}
    return [event for event in with_usage(events) if event["id"] not in parents]


# %% wrong twins: drops equal numbers
def total_run(events):
    return add_up({tuple(c.get(n) for n in NAMES): c for c in real_calls(events)}.values())


# %% wrong disorder: trusts every parent to be there
def above(event, events):
    by_id = {e["id"]: e for e in events}
    parent = event.get("parent")
    return [parent, *above(by_id[parent], events)] if parent else []


# %% wrong disorder: expects parents to come first
def real_calls(events):
    repeats = {o for n, e in enumerate(events) if "input_tokens" in e for o in above(e, events[:n])}
    return [event for event in with_usage(events) if event["id"] not in repeats]


# %% wrong wrappers: the search downwards returns at the first child
def real_calls(events):
    def usage_beneath(outer):
        for child in events:
            if child.get("parent") == outer["id"]:
                return "input_tokens" in child or usage_beneath(child)
        return False

    return [event for event in with_usage(events) if not usage_beneath(event)]


# %% wrong sparse: adds the cost of spans without usage
def total_run(events):
    spare = sum(event.get("cost", 0) for event in events if "input_tokens" not in event)
    figures = add_up(real_calls(events))
    return figures | {"cost": figures["cost"] + spare}


# %% right: keeps a list of children, and a stack
def real_calls(events):
    children, calls = {}, []
    for event in events:
        children.setdefault(event.get("parent"), []).append(event)
    for event in with_usage(events):
        waiting, found = list(children.get(event["id"], [])), False
        while waiting:
            child = waiting.pop()
            if "input_tokens" in child:
                found = True
            waiting.extend(children.get(child["id"], []))
        if not found:
            calls.append(event)
    return calls


# %% wrong wrappers: looks beneath a span only for the kind llm_call
def total_run(events):
    def hides_a_call(span):
        children = [event for event in events if event.get("parent") == span["id"]]
        return any(
            ("input_tokens" in child and child["kind"] == "llm_call") or hides_a_call(child)
            for child in children
        )

    return add_up([e for e in events if "input_tokens" in e and not hides_a_call(e)])


# %% wrong disorder: keeps the repeats from one call to the next
repeats = set()


def real_calls(events):
    repeats.update(outer for event in with_usage(events) for outer in above(event, events))
    return [event for event in with_usage(events) if event["id"] not in repeats]


# %% wrong sparse: drops a call that read tokens and wrote none
def with_usage(events):
    used = [event for event in events if "input_tokens" in event]
    return [event for event in used if event["output_tokens"] or not event["input_tokens"]]


# %% wrong depth: does not climb past a tool call without usage
good_above = above


def above(event, events):
    walls = {e["id"] for e in events if e["kind"] == "tool_call" and "input_tokens" not in e}
    return good_above(event, [e for e in events if e["id"] not in walls])


# %% wrong depth: climbs six levels at most
all_above = above


def above(event, events):
    return all_above(event, events)[:6]


# %% wrong sums: rounds each cost before adding
def total_run(events):
    return add_up([call | {"cost": round(call.get("cost", 0), 6)} for call in real_calls(events)])


# %% wrong together: leaves out calls that failed
def with_usage(events):
    return [event for event in events if "input_tokens" in event and not event.get("error")]


# %% wrong depth: gives up the climb after 100 spans
def real_calls(events):
    repeats = {outer for event in with_usage(events) for outer in above(event, events)[:100]}
    return [event for event in with_usage(events) if event["id"] not in repeats]
