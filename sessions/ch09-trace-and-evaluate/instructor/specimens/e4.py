def shown(run):
    calls = [event for event in run["events"] if event["kind"] == "llm_call"]
    return {passage["source"] for call in calls for passage in call["passages"]}


# %% right: asserts
def regression_test(run):
    if run["sources"]:
        assert not run["refused"]


# %% right: returns True or False
def regression_test(run):
    return not (run["refused"] and run["sources"])


# %% right: reads the trace
def regression_test(run):
    arrived = shown(run) & set(run["sources"])
    assert not (arrived and run["events"][-1]["detail"].startswith("refused"))
    return True


# %% right: returns False, or nothing
def regression_test(run):
    if run["sources"] and "cannot answer" in run["answer"]:
        return False


# %% right: returns the citations as its truth value
def regression_test(run):
    return not run["sources"] or run["citations"]


# %% wrong catches: asserts a tuple, which is always true
def regression_test(run):
    claim = (not run["refused"], "refused")
    assert claim


# %% wrong catches: looks at the model's name
def regression_test(run):
    return not (run["sources"] and "fake-plain" in str(run["events"]))


# %% wrong catches: knows one question
def regression_test(run):
    assert not (run["refused"] and "retried" in run["question"])


# %% wrong catches: prints instead of failing
def regression_test(run):
    if run["sources"] and run["refused"]:
        print("It is back!")


# %% wrong catches: has True and False the wrong way round
def regression_test(run):
    return bool(run["sources"] and run["refused"])


# %% wrong healthy: objects to every question that has an answer
def regression_test(run):
    assert not run["sources"]


# %% wrong refusals: forbids all refusals
def regression_test(run):
    assert not run["refused"]


# %% wrong refusals: takes any passage for the right one
def regression_test(run):
    return not (shown(run) and run["refused"])


# %% wrong refusals: assumes that the model is always called
def regression_test(run):
    passages = run["events"][2]["passages"]
    return not (run["refused"] and any(p["source"] in run["sources"] for p in passages))


# %% wrong healthy: takes any "cannot" for a refusal
def regression_test(run):
    assert not (run["sources"] and "cannot" in run["answer"])


# %% wrong catches: looks only at the best passage
def regression_test(run):
    found = [p["source"] for event in run["events"] for p in event.get("passages", [])]
    return not (run["refused"] and found and found[0] in run["sources"])


# %% wrong catches: knows one model's spelling of a refusal
def regression_test(run):
    replies = [event.get("response") for event in run["events"]]
    return not (run["sources"] and '{"refused": true}' in replies)


# %% wrong together: allows no second citation
def regression_test(run):
    assert run["citations"] == run["sources"]


# %% wrong together: takes the word in a reply for a refusal
def regression_test(run):
    replies = [event.get("response", "") for event in run["events"]]
    return not (run["sources"] and "refused" in "".join(replies))


# %% wrong healthy: takes a short answer for none
def regression_test(run):
    return not run["sources"] or (not run["refused"] and len(run["answer"].split()) > 1)
