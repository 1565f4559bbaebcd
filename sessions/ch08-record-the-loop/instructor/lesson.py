# %% [markdown]
# # Chapter 8: Record the loop
#
# An agent gives a wrong answer, politely and with no error. Which of its steps was the first to go
# wrong? You can tell only if somebody wrote each step down. Today you read such a record, find what
# it lacks, add up what it cost, and catch a failure that was hidden on purpose.
#
# ## 1. Preflight and warm-up (10 min)
#
# Run each cell with **Shift+Enter**. Everything works offline, and no real model is called.

# %%
from graders import check, hint, preflight, review, submit

preflight("ch08")

# %%
import inspect

from IPython.display import Markdown

from bootcamp.agents import Budget, Conversation, ToolTimeout
from bootcamp.agents.inspection import REQUIRED_FIELDS
from bootcamp.datasets import dataset, field_trip
from bootcamp.display import explore, note, side_by_side, stacked, table, when_attempted
from bootcamp.display.fields import field_grid
from bootcamp.display.instructions import readable, unread_note
from bootcamp.display.spending import (
    prompt_growth,
    running_cost,
    token_counts,
    tool_times,
    usage_tree,
)
from bootcamp.display.steps import pointed_out, step_through, step_view
from bootcamp.traces.totals import totals
from bootcamp.worlds import oncall
from bootcamp.worlds.oncall import TIME_LIMIT_MS, Outage, investigate

# %% [markdown]
# Our agent helps an engineer whose web service is failing. It cannot see the systems itself. It
# has **tools**: functions that a model may ask us to run.

# %%
table({"tool": tool.name, "gives": tool.description} for tool in oncall.Systems().tools())

# %% [markdown]
# A **deploy** is the release of a new version, and a **runbook** says what to do in an incident.
# We ask: *My service is failing. What should I do?*

# %%
run = investigate()
note(run.meta["answer"])

# %% [markdown]
# That is all the user sees. **Predict:** how many times was the model called to get there? The
# run's **trace** has the answer. It lists each **step**, or **event**, in order. We count steps
# from 0.

# %%
run

# %% [markdown]
# Six times. The model **thinks** and asks for a tool. Our code **acts** by running it. The model
# **observes** the result in its next prompt. That is the loop, and it ends when the model asks for
# no tool.
#
# The model here is a **fake**: a small program that reads its prompt and replies. Its tokens,
# prices and times are simulated, so your numbers match your neighbour's.
#
# ## 2. The contract (15 min)
#
# | | |
# |---|---|
# | **Input** | A question, a system prompt, memory, and four tools |
# | **Output** | An answer, and a trace that holds every field of every step |
# | **Budget** | 12 model calls and one dollar; 5 seconds for each tool call |
# | **Failures to handle** | A tool that fails or times out, an endless loop, a lost field, a call counted twice |
#
# The **system prompt** is our standing instruction to the model.
#
# The code that writes the trace is the **recorder**. For each kind of call, it owes us these fields:

# %%
table({"kind": kind, "fields": ", ".join(names)} for kind, names in REQUIRED_FIELDS.items())

# %% [markdown]
# `model` includes the version. `prompt` and `tools` are everything that the model was shown.
# `result` is the tool's raw result, before anyone tidies it. A **token** is a piece of a word, and
# the unit that models charge by.
#
# Each step is a plain dict. Drag the slider through the run. At which step does the model first
# see the word "payments"? Lines marked + are new since the last prompt.

# %%
step_through(run, start=3)

# %% [markdown]
# At step 5. The tool returned it at step 4, but a model knows only what is in its prompt.
#
# ## 3. Inside the loop (30 min)
#
# ### The loop itself
#
# Here is one user turn, from the kit's own source. Find the four ways in which it can end.

# %%
Markdown(f"```python\n{inspect.getsource(Conversation.say)}```")

# %% [markdown]
# An answer, a reply that was cut short, too much money, or too many **iterations**, which are trips
# round the loop.
#
# ### Why record the whole prompt?
#
# The question never named a service. The agent took it from **memory**, notes about the user that
# are added to the prompt. **Predict:** what happens with the same question and other notes?

# %%
memories = [oncall.MEMORY, "This user looks after search.", ""]
table({"memory": m or "(none)", "answer": investigate(memory=m).meta["answer"]} for m in memories)

# %% [markdown]
# One question, three answers. A log of questions and answers would make the model look random. The
# cause is only in the prompt.
#
# ### What the loop costs
#
# A model keeps nothing between calls, so each call sends everything again. **Predict:** which part
# of the first prompt is the largest?

# %%
prompt_growth(run)

# %% [markdown]
# The tool definitions, which nobody typed into the chat. And the history only grows, so each
# iteration reads more than the last.
#
# ### When a tool fails
#
# A call **times out** when we give up waiting for it. `Outage(call=4)` makes the fourth tool call
# do that, once. Look at what the model is shown next.

# %%
retried = investigate(outage=Outage(call=4))
step_view(retried, 9)

# %% [markdown]
# The loop turned the exception into an observation. The model read it, tried again, and reached the
# right answer. An unknown tool or a bad argument is handled in the same way.
#
# ### Budgets
#
# Now the outage lasts, and a well-meant system prompt says to keep trying. Only a **budget** can
# end this run. Move the sliders: which limit stops it first?


# %%
def runaway(iterations, cents):
    budget = Budget(iterations=iterations, cost=cents / 100)
    stubborn = "If a tool fails, try it until it works."
    trace = investigate(system=stubborn, outage=Outage(call=4, lasting=True), budget=budget)
    return running_cost(trace, budget.cost)


explore(runaway, iterations=(40, 5, 60, 5), cents=(5, 1, 15, 1))

# %% [markdown]
# The line bends upwards, because every failure is sent again in every later prompt. It also ends
# just above the budget: a call's price is known only after it is made.
#
# Now write the instruction yourself, and run the cell again. A fake knows only a little English. If
# it cannot read a sentence, it says so in the trace and does not follow it.

# %%
my_prompt = "If a tool fails, retry at most 3 times. Stay calm."
mine = investigate(system=my_prompt, outage=Outage(call=4, lasting=True))
failed_calls = [call for call in mine.of_kind("tool_call") if call["error"]]
stacked(
    note(f"Failed calls: {len(failed_calls)}. The run ended with: {mine[-1]['detail']}"),
    unread_note(mine.meta["unread"], oncall.READER)
    if "unread" in mine.meta
    else readable(oncall.READER),
)

# %% [markdown]
# With the prompt that we gave you, the first try and three retries make four failed calls.
#
# ## 4. Lab (35 min)
#
# ### Exercise 1: find the steps with missing fields (10 min)
#
# Write `missing_fields(events)`. `events` is a list of steps, each a dict with a `kind`. Return a
# dict from the position of each incomplete step, counted from 0, to a list of the required fields
# that it lacks, in any order. Use `REQUIRED_FIELDS`, the dict from kind to field names shown above.
#
# ```python
# missing_fields([
#     {"kind": "request"},
#     {"kind": "tool_call", "tool": "list_alerts", "arguments": {}, "duration_ms": None, "error": None},
# ])
# # {1: ["result", "duration_ms"]}
# ```
#
# | Rule | Holds when |
# |---|---|
# | `complete` | Complete calls are left out, so a run of them gives `{}`. |
# | `absent` | A required key that is not there is reported, under its step's position. |
# | `null` | `None` counts as missing, except in `result` and `error`. |
# | `empty` | `0`, `""`, `[]` and `{}` are recorded values, not missing ones. |
# | `every` | Every missing field of every step is reported, once. |
# | `kinds` | Steps of other kinds need no fields, but still take up a position. |
# | `together` | The rules above also hold together, on inputs that mix their cases. |
#
# The kit's own `missing_fields` is switched off during the check.


# %% answer="ch08-e1"
def missing_fields(events):
    # SOLUTION
    found = {}
    for position, event in enumerate(events):
        for name in REQUIRED_FIELDS.get(event["kind"], []):
            if name not in event or (event[name] is None and name not in ("result", "error")):
                found.setdefault(position, []).append(name)
    return found
    # END


# %% [markdown]
# Here is our run as a careless recorder kept it, marked by your function. Could you still tell why
# the agent blamed payments?

# %%
patchy = oncall.badly_recorded(run)
when_attempted(lambda: field_grid(patchy, missing_fields(list(patchy))))

# %%
check("ch08-e1", missing_fields)
# hint("ch08-e1")

# %% [markdown]
# ### Exercise 2: total a run (13 min)
#
# In real systems several layers record the same call. Each writes a **span**: an event with an
# `id`, and usually the id of its `parent`, the span that it happened inside. Spans make a tree.

# %%
nested = oncall.as_frameworks_log_it(run)
usage_tree(nested, most=5)

# %% [markdown]
# Write `total_run(events)`. Return a dict with `model_calls`, `input_tokens`, `output_tokens` and
# `cost`. A span **reports usage** if it has `input_tokens`; then it has `output_tokens` too. It is a
# real model call only if no span beneath it reports usage. Count and add up the real calls alone.
#
# ```python
# total_run([
#     {"kind": "llm_call", "id": "a", "input_tokens": 90, "output_tokens": 7, "cost": 0.002},
#     {"kind": "llm_call", "id": "b", "parent": "a", "input_tokens": 90, "output_tokens": 7, "cost": 0.002},
# ])
# # {"model_calls": 1, "input_tokens": 90, "output_tokens": 7, "cost": 0.002}
# ```
#
# | Rule | Holds when |
# |---|---|
# | `sums` | With no nesting, all four figures are plain sums (keep six decimals of the cost, or more), and 0 for an empty run. |
# | `sparse` | A span without usage is not a call. One with usage can be, whatever its kind and even with 0 tokens. A call without a `cost` adds no cost. |
# | `wrappers` | A span with usage directly beneath it is left out, whatever its kind and its own numbers. |
# | `depth` | Beneath means at any depth, and only spans with usage make another a repeat. |
# | `twins` | Separate calls with the same numbers all count. |
# | `disorder` | Spans come in any order, and a `parent` may be `None` or name a span that is not there. |
# | `together` | The rules above also hold together, on inputs that mix their cases. |
#
# Every span has an `id` of its own. The kit's `totals` is switched off during the check.


# %% answer="ch08-e2"
def total_run(events):
    # SOLUTION
    parents = {event["id"]: event.get("parent") for event in events}
    with_usage = [event for event in events if "input_tokens" in event]
    repeats = set()
    for event in with_usage:
        above = event.get("parent")
        while above is not None:
            repeats.add(above)
            above = parents.get(above)
    calls = [event for event in with_usage if event["id"] not in repeats]
    names = ["input_tokens", "output_tokens", "cost"]
    return {"model_calls": len(calls)} | {n: sum(call.get(n, 0) for call in calls) for n in names}
    # END


# %%
def plain_sum(events):
    return sum(event.get("input_tokens") or 0 for event in events)


counts = {"really used": plain_sum(run), "a plain sum of the spans": plain_sum(nested)}
when_attempted(lambda: token_counts(counts, yours=total_run(list(nested))))

# %%
check("ch08-e2", total_run)
# hint("ch08-e2")

# %% [markdown]
# ### Exercise 3: find the first step that went wrong (12 min)
#
# Write `first_wrong_step(events, limit_ms)`. Every step has a `kind`, and a `tool_call` has all of
# its fields. Its `error` is a message or `None`. A tool call **failed** if it has an error, or if
# its `duration_ms` reached `limit_ms`. Return the position of the first failed tool call that no
# retry made good, or `None`. A call's `arguments` are a dict whose values are text or numbers.
#
# | Position | Step | `duration_ms` | `error` | With a limit of 5000 |
# |---|---|---|---|---|
# | 0 | `list_alerts` for search | 40 | `"refused"` | failed, but made good at 1 |
# | 1 | `list_alerts` for search | 120 | `None` | fine |
# | 2 | `list_deploys` for search | 5000 | `None` | failed: **the answer is 2** |
#
# | Rule | Holds when |
# |---|---|
# | `healthy` | With no failed tool call the answer is `None`, even if a result is empty or a model slow. |
# | `errored` | A tool call with an error is found, by its position in the whole run. |
# | `silent` | A tool call that took `limit_ms` or longer failed, whatever it returned. |
# | `earliest` | Of several wrong steps, the earliest is the answer. |
# | `recovered` | A failure is passed over if the same call works later, however much later. The order of its arguments does not matter. |
# | `unrecovered` | Only a later call, with the same `tool` and `arguments`, that did not fail makes it good. |
# | `together` | The rules above also hold together, on inputs that mix their cases. |
#
# The kit's own `first_wrong_step` is switched off during the check.


# %% answer="ch08-e3"
def first_wrong_step(events, limit_ms):
    # SOLUTION
    def failed(call):
        return call["error"] is not None or call["duration_ms"] >= limit_ms

    def makes_good(later, call):
        same = later.get("tool") == call["tool"] and later.get("arguments") == call["arguments"]
        return same and not failed(later)

    for position, event in enumerate(events):
        retries = events[position + 1 :]
        wrong = event["kind"] == "tool_call" and failed(event)
        if wrong and not any(makes_good(later, event) for later in retries):
            return position
    return None
    # END


# %% [markdown]
# In this run a tool stayed down and the agent gave up. Your function picks the step to open.

# %%
gave_up = investigate(outage=Outage(call=2, lasting=True))
when_attempted(lambda: pointed_out(gave_up, first_wrong_step(list(gave_up), TIME_LIMIT_MS)))

# %%
check("ch08-e3", first_wrong_step)
# hint("ch08-e3")

# %% [markdown]
# ## 5. Failure injection: the swallowed time-out (15 min)
#
# Somebody grew tired of time-out errors, and wrapped every tool like this. Code that catches an
# error and tells no one **swallows** it. **Predict** the agent's answer when call 4 times out.


# %%
def swallow(tool):
    def quietly(**arguments):
        try:
            return tool(**arguments)
        except ToolTimeout:
            return []

    return quietly


misled = investigate(outage=Outage(call=4), wrap=swallow)
side_by_side(note(run.meta["answer"]), note(misled.meta["answer"]), titles=["Healthy", "Swallowed"])

# %% [markdown]
# A confident, wrong answer, from a run of the same length with no error in it. To the model, `[]`
# means "there were no deploys", and it reasoned well from there. One field still tells the truth.

# %%
tool_times(misled, TIME_LIMIT_MS)

# %% [markdown]
# The answer went wrong at step 12, but the run went wrong at step 8. Rewording the prompt would not
# help: the fix is to let the model see the error.
#
# Break it yourself. Is there a call whose time-out can be swallowed without changing the answer?


# %%
def break_it(failing_call, swallowed, lasting):
    trace = investigate(outage=Outage(failing_call, lasting), wrap=swallow if swallowed else None)
    return stacked(note(trace.meta["answer"]), trace)


explore(break_it, failing_call=(1, 1, 5, 1), swallowed=True, lasting=False)

# %% [markdown]
# Call 3, by luck: checkout had no recent deploy to miss. A test of final answers passes that run,
# and the fault stays in.
#
# ### Field trip: a real trace
#
# This is one run of a real agent, exported from the tracing system Grafana Tempo. **Predict:** how
# far off is a plain sum of its tokens?


# %%
def visit(folder):
    from bootcamp.traces.formats import read_traces

    trace = next(read_traces(folder / "samples" / "tempo_export_with_batches.json"))
    used = totals(trace)
    return stacked(
        note(f"{used.spans} spans, {used.llm_calls} model calls, {used.orphans} orphans."),
        usage_tree(trace),
        token_counts({"each call once": used.input_tokens, "a plain sum": plain_sum(trace)}),
        dataset("tempo-trace").attribution,
    )


field_trip("tempo-trace", visit)

# %% [markdown]
# Three layers recorded each of two calls, so a plain sum triples the bill. Nine of the 86 spans are
# **orphans**: their parent is not in the file. Real traces arrive incomplete.
#
# ## 6. Checks (10 min)

# %%
review("ch08")

# %% [markdown]
# Save the notebook, then run `uv run bootcamp check ch08` in a terminal. It runs the saved file
# from the top, as the grader does.
#
# ## 7. Exit ticket (5 min)
#
# Double-click the next cell and write a sentence for each.

# %% [markdown] written="exit-ticket"
# **One success:**
#
# **One open question:**
#
# **My plan:**

# %% [markdown]
# **Hand it in**, now or after the homework. Remove the `#` below, and put in your GitHub user name.
# Save the notebook, then run the cell. Put the `#` back afterwards, or Run All hands in again.

# %%
# submit("ch08", github="YOUR-NAME")

# %% [markdown]
# ## Homework: find where two runs part
#
# Checked, but not required. When a run used to work, you need not know what failure looks like: you
# can compare. Write `first_divergence(before, after)`. Return the first position at which the two
# lists of steps differ in `kind`, `response`, `tool`, `arguments`, `result` or `error`, or else
# `None`. A field that a step does not have counts as `None`. An empty value, such as `[]`, does not.
#
# ```python
# first_divergence(
#     [{"kind": "request", "id": "a"}, {"kind": "tool_call", "result": [7]}],
#     [{"kind": "request", "id": "b"}, {"kind": "tool_call", "result": []}],
# )
# # 1
# ```
#
# | Rule | Holds when |
# |---|---|
# | `alike` | Two runs that are the same give `None`. |
# | `behaviour` | The answer is the first position at which any of the six fields differs. |
# | `noise` | Nothing else counts: not times, tokens, costs, ids, or `None` for a missing field. |
# | `length` | If one run is the start of the other, they part where the shorter one ends. |
# | `together` | The rules above also hold together, on inputs that mix their cases. |
#
# The kit's own `first_divergence` is switched off during the check.


# %% answer="ch08-e4"
def first_divergence(before, after):
    # SOLUTION
    names = ["kind", "response", "tool", "arguments", "result", "error"]
    for position, (old, new) in enumerate(zip(before, after, strict=False)):
        if any(old.get(name) != new.get(name) for name in names):
            return position
    return None if len(before) == len(after) else min(len(before), len(after))
    # END


# %%
when_attempted(lambda: pointed_out(misled, first_divergence(list(run), list(misled))))

# %%
check("ch08-e4", first_divergence)
# hint("ch08-e4")

# %% [markdown]
# ## Quiz
#
# **1.** Two users ask the same question and get different answers. Which field do you read first?
#
# <details><summary>Answer</summary>
#
# `prompt`. Memory and history differ between users, and the question alone shows neither. Then
# read `model`, in case the version changed.
# </details>

# %% [markdown]
# **2.** A run of 20 iterations costs more than twice a run of 10. Why?
#
# <details><summary>Answer</summary>
#
# Each call sends the whole history again, so later calls read more tokens than earlier ones.
# </details>

# %% [markdown]
# **3.** A dashboard shows exactly three times the tokens on the provider's bill. What do you suspect?
#
# <details><summary>Answer</summary>
#
# Three nested spans record each call, and the dashboard adds them all. Count only the innermost.
# </details>

# %% [markdown]
# **4.** A tool returned `[]` with no error. How do you tell "nothing there" from a hidden failure?
#
# <details><summary>Answer</summary>
#
# A duration at the time limit gives a time-out away. A failure that is swallowed quickly leaves no
# such mark, so the real fix is in the tool: it must raise.
# </details>

# %% [markdown]
# **5.** The recorder keeps whole prompts. What is the risk in saving them?
#
# <details><summary>Answer</summary>
#
# They hold whatever users and tools said, keys and addresses included. The kit's recorder replaces
# the secrets that it recognises before it writes a file; chapter 9 shows how.
# </details>
