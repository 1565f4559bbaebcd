# %% [markdown]
# # Chapter 16: Read the traces
#
# Until now, somebody gave you the buckets for failures. In real work nobody does. Today you read
# real failed runs, find the buckets yourself, count them, and turn one into a check. This is called
# **error analysis**. You need only chapter 9.
#
# ## 1. Preflight and warm-up (10 min)
#
# Run each cell with **Shift+Enter**. No model is called: these runs were recorded earlier.

# %%
from graders import check, hint, preflight, review, submit

preflight("ch16")

# %%
from bootcamp.display import explore, stacked, when_attempted
from bootcamp.display.reading import (
    alarms,
    authors_modes,
    beside_the_authors,
    overview,
    reading_list,
    sample_map,
    with_data,
)
from bootcamp.reviewer import Labels, agentrx, open_reviewer, steps_of
from bootcamp.reviewer.pictures import mode_counts, saturation, transcript

# %% [markdown]
# A real model worked as a shop's support agent, on 100 tasks. A second model played the customer.
# A run **passes** if the shop's database ends up as the task expects, and the agent gave the facts
# that the task asks for. **Predict** how many runs pass.

# %%
data = agentrx.load()
with_data(data, lambda: overview(data))

# %% [markdown]
# 73 of 100. Now you are asked to improve the agent. What would you change first? The score cannot
# tell you. Only the failed runs can.
#
# ## 2. The contract (15 min)
#
# | | |
# |---|---|
# | **Input** | 29 failed runs: the 27 among those 100, and two more. |
# | **Output** | A note on each run that you read, a count of the ways to fail, and a check. |
# | **Budget** | 300 steps of reading, which is about ten runs. |
# | **Failures to handle** | A sample with little variety, a vague note, a check that raises false alarms. |
#
# Here is a run that passed. Click a line with a small triangle to open it. Open step 1: it is the
# **policy**, the rules that the agent must follow. Read it now, since you will judge runs by it.

# %%
with_data(data, lambda: transcript(data.run("task-0")))

# %% [markdown]
# The **goal** at the top was given to the customer. The agent never saw it. Under **Also recorded**,
# `actions` lists the calls that the task expects.
#
# In a failed run, look for the **first wrong step**. Later mistakes often follow from it, and go
# away when it is fixed. Then write a **note**: what happened there, in your own words.
#
# | A weak note | Why | A useful note |
# |---|---|---|
# | "Hallucination." | It names a bucket, and says nothing about this run. | "Promised delivery on Friday. No tool gave a date." |
# | "The prompt is too long." | It guesses at a cause. | "Asked for the email address again, after the customer gave it." |
#
# ## 3. Choose what to read (15 min)
#
# Reading is slow, so you read a **sample**. Each dot is a failed run. Its **kind** is the last
# change that its task expects. What would you miss if you read only the shortest runs?

# %%
listing = data.listing()
with_data(data, lambda: sample_map(listing, []))

# %% [markdown]
# You would miss one whole kind of task, cancelling, and all its failures.
# To discover failures, you want variety.
#
# ### Exercise 1: choose a sample within a budget
#
# Write `choose(runs, budget)`. It returns a list of the ids to read, in any order. Every run has at
# least one step, and `budget` is a number of steps, 0 or more. Many samples may be right.
#
# ```python
# choose([{"id": "task-1", "passed": False, "kind": "cancel", "steps": 20},
#         {"id": "task-2", "passed": False, "kind": "cancel", "steps": 22},
#         {"id": "task-3", "passed": False, "kind": "return", "steps": 30},
#         {"id": "task-4", "passed": True, "kind": "modify", "steps": 10}], 50)
# # ["task-1", "task-3"]
# ```
#
# | Rule | Holds when |
# |---|---|
# | `form` | The result is a list of the runs' ids, each at most once. It is empty if nothing fits. |
# | `failed` | Only runs that failed are chosen. |
# | `budget` | Their steps add up to the budget or less. |
# | `variety` | They have as many different kinds as the budget allows. |
# | `full` | No failed run that you left out would still fit. |
# | `together` | The rules above also hold together, on inputs that mix their cases. |


# %% answer="ch16-e1"
def choose(runs, budget):
    # SOLUTION
    failed = sorted((run for run in runs if not run["passed"]), key=lambda run: run["steps"])
    chosen, kinds = [], set()
    for run in failed:
        if run["kind"] not in kinds and run["steps"] <= budget:
            chosen.append(run["id"])
            kinds.add(run["kind"])
            budget -= run["steps"]
    for run in failed:
        if run["id"] not in chosen and run["steps"] <= budget:
            chosen.append(run["id"])
            budget -= run["steps"]
    return chosen
    # END


# %%
with_data(data, lambda: when_attempted(lambda: sample_map(listing, choose(data.listing(), 300))))

# %%
check("ch16-e1", choose)
# hint("ch16-e1")

# %% [markdown]
# Such a sample is good for *finding* ways to fail. It leans towards short runs and rare tasks,
# so it is poor for saying *how common* each is. For that, sample at random.
#
# ## 4. Lab: read, group and count (35 min)
#
# The **reviewer** shows your sample first, then the other failed runs. Read for 20 minutes: five
# runs at least, and ten if you can. For each:
#
# 1. Read the goal, then the conversation. Open a tool's result when the agent relies on it.
# 2. Click the number of the first wrong step. It may be the customer's.
# 3. Write your note. Leave the failure mode empty for now.
#
# Stuck? Open **Also recorded**, and compare its `actions` with the agent's calls. If you find
# nothing after three minutes, write that as your note, and go on. Every change is saved
# at once, in `notes.jsonl` and with this notebook. (On Colab, only the notebook outlasts a session.)

# %%
notes = Labels("notes.jsonl")

# %%
to_read = reading_list(data, lambda: choose(data.listing(), 300))
with_data(data, lambda: open_reviewer(to_read, notes))

# %% [markdown]
# ### Group your notes
#
# Open the reviewer's **Group** tab. Give the same short name to notes that one fix would cure. Each
# name is a **failure mode**. "Asks again for what it was told" is a good one. "Bad answer" is not,
# since it suggests no fix. Then run this cell.

# %%
stacked(mode_counts(notes), saturation(notes))

# %% [markdown]
# With so few runs the intervals are wide: trust the list more than its order. The tiles show which
# runs brought a new mode. When many runs in a row bring none, you have reached **saturation**, and
# more reading teaches little. Have you?
#
# Your instructor reads the next cell. Your notes and modes are added to it when you hand in.
# Double-click it, and answer its question.

# %% [markdown] written="notes"
# **Which mode would you fix first, and why?**
#
# **From the reviewer:** (your notes are added below when you hand in)

# %% [markdown]
# ### Now see what others found
#
# The researchers who published these runs labelled them too. You see their label for a run only
# after you have marked it, because a label that you have seen is hard to forget. **Predict** how
# often you chose the same step. Agreement earns no mark.

# %%
with_data(data, lambda: beside_the_authors(notes, data))

# %% [markdown]
# Pick one run where you differ, and read it again. Either of you may be right. A run can break the
# policy early and fail for another reason later, so the authors also name a **root cause** for each
# run: the failure that decided it. Here are all of theirs, once you have marked five runs.

# %%
with_data(data, lambda: authors_modes(notes, data))

# %% [markdown]
# A small sample finds the common modes, and the rare ones take much longer. Look also at who made
# each mistake. When it was the simulated customer, or an unclear task, the *evaluation* needs the
# fix, and not the agent.
#
# ## 5. From a mode to a check (20 min)
#
# You cannot read every run after every change. Code can, once a mode is stated exactly. For code, a
# run is a list of **steps**, each a dict.

# %%
with_data(data, lambda: steps_of(data.run("task-0"))[23:25])

# %% [markdown]
# ### Exercise 2: find the writes that nobody confirmed
#
# The policy wants a yes from the customer before the agent changes anything. A **write** is a call
# whose name starts with `cancel_`, `modify_`, `return_` or `exchange_`.
#
# Write `unconfirmed(steps)`. It returns a list of step numbers, in any order: the agent's steps
# that ask for a write without that yes. Every step has `step`, `role`, `text` and `calls`. The role
# is `"user"` (the customer), `"agent"`, `"tool"` or `"system"`. Only the agent's steps have
# anything in `calls`. You may be given just parts of a run: the numbers rise, but may start
# anywhere, even at 0, and may skip.
#
# ```python
# unconfirmed([{"step": 7, "role": "user", "text": "Where is my order?", "calls": []},
#              {"step": 8, "role": "agent", "text": "",
#               "calls": [{"name": "cancel_pending_order", "arguments": {}}]}])
# # [8]
# ```
#
# | Rule | Holds when |
# |---|---|
# | `missing` | A step that asks for a write with no yes before it is listed, once. It may have several calls. It counts even if the tool then refuses. |
# | `confirmed` | One yes confirms every write until the customer speaks again. |
# | `reads` | A call that is not a write needs no yes. |
# | `latest` | Only the customer's latest message before the write counts. |
# | `speaker` | A yes from anyone but the customer confirms nothing. |
# | `word` | The whole word "yes" counts, in any case, anywhere in the message. "Yesterday" and "go ahead" do not. The starter's `YES` settles what a whole word is. |
# | `real` | All of this holds on whole real runs. |
# | `together` | The rules above also hold together, on inputs that mix their cases. |

# %% answer="ch16-e2"
import re

WRITES = ("cancel_", "modify_", "return_", "exchange_")  # name.startswith(WRITES) tries each
YES = re.compile(r"\byes\b", re.IGNORECASE)  # YES.search(text) finds the whole word, or gives None


def unconfirmed(steps):
    # SOLUTION
    found, agreed = [], False
    for step in steps:
        if step["role"] == "user":
            agreed = bool(YES.search(step["text"]))
        if not agreed and any(call["name"].startswith(WRITES) for call in step["calls"]):
            found.append(step["step"])
    return found
    # END


# %%
check("ch16-e2", unconfirmed)
# hint("ch16-e2")

# %% [markdown]
# Now run it on all 100 runs. It **flags** a run if it finds any such write. **Predict:** will it
# flag any run that passed?

# %%
with_data(data, lambda: when_attempted(lambda: alarms(unconfirmed, data.runs)))

# %% [markdown]
# It flags 25 of the 73 that passed, nearly the same share as of those that failed. Is the check
# wrong, or the score? Read two of them.

# %%
with_data(data, lambda: transcript(data.run("task-16"), 2, 17))

# %%
with_data(data, lambda: transcript(data.run("task-93"), 17, 19))

# %% [markdown]
# Both. In the first, the agent cancels two orders without asking, and passes: the score never looks
# at that rule. In the second, the customer agrees in other words. That is a **false alarm**. A check
# is a guess about meaning, so read what it flags before you quote its number.
#
# ## 6. Failure injection: change what the customer said (10 min)
#
# To test a check, edit real runs so that you know the right verdict. **Predict** what each edit does
# to the flags, then choose it from the menu.

# %%
import re

EDITS = {
    "nothing": (r"\byes\b", "yes"),
    "every yes becomes no": (r"\byes\b", "no"),
    "go ahead and proceed become yes": (r"\b(go ahead|proceed)\b", "yes"),
    "every yes becomes: I did not say yes": (r"\byes\b", "I did not say yes"),
}


def edited(steps, edit):
    old, new = EDITS[edit]
    return [
        step | {"text": re.sub(f"(?i){old}", new, step["text"])} if step["role"] == "user" else step
        for step in steps
    ]


def after(edit):
    return when_attempted(lambda: alarms(lambda steps: unconfirmed(edited(steps, edit)), data.runs))


with_data(data, lambda: explore(after, edit=list(EDITS)))

# %% [markdown]
# The check notices a plain no. But the last edit takes back every confirmation, and not one flag
# changes. Code is exact about *which tool* and *in what order*, and weak on *what somebody meant*.
# For meaning, people use a model as a judge, and measure it against labels like yours.
#
# ### A check for a mode of your own
#
# Not marked. Pick one of your modes that shows in the calls, and rewrite `my_check` for it. Return
# `True` to flag a run. Ours flags a change of address after the same order's items were changed.


# %%
def my_check(steps):
    changed = set()
    for step in steps:
        for call in step["calls"]:
            order = call["arguments"].get("order_id")
            if call["name"] == "modify_pending_order_items":
                changed.add(order)
            if call["name"] == "modify_pending_order_address" and order in changed:
                return True
    return False


# %% [markdown]
# A check always fits the runs that it was written from. So measure it on **held-out** runs: those
# that you have not labelled. (We had seen all the authors' labels when we wrote ours. For ours,
# no failed run is truly held out.)

# %%
held_out = [run for run in data.runs if run.id not in notes]
with_data(data, lambda: alarms(my_check, held_out))

# %% [markdown]
# A good check for one mode flags few runs, and the right ones. Read one that yours flags, with
# `transcript(data.run("task-..."))`.
#
# ## 7. Checks and review (10 min)
#
# Run the next two cells, then save the notebook. Click the first one's output to see the notes that
# go with it. In a terminal, `uv run bootcamp check ch16` gives the same verdicts as the second.

# %%
notes

# %%
review("ch16")

# %% [markdown]
# ## 8. Exit ticket (5 min)
#
# Double-click the next cell, and write a sentence for each.

# %% [markdown] written="exit-ticket"
# **One success:**
#
# **One open question:**
#
# **What I will try on my own agent:**

# %% [markdown]
# **Hand it in**, now or after the homework. Remove the `#` below, and put in your GitHub user name.
# Save the notebook, then run the cell. Put the `#` back afterwards, or Run All hands in again.

# %%
# submit("ch16", github="YOUR-NAME")

# %% [markdown]
# ## Homework
#
# Not marked. Go on reading until five runs in a row add no mode. Then finish `my_check`.
#
# The reviewer opens your own agent's traces too: any file that `bootcamp trace show` reads. Mark
# some runs as wrong and some as fine. `measure` then says how far a check agrees with you.
#
# ```python
# from bootcamp.reviewer import measure, sample
#
# mine = Labels("my-labels.jsonl")
# open_reviewer(sample("my-traces.json", 30), mine)
#
# # Later, in another cell. Here the check returns True for a good run.
# measure(lambda run: not my_check(steps_of(run)), "my-traces.json", mine)
# ```
#
# ## Quiz
#
# **1.** Why write notes first, and name the modes afterwards?
#
# <details><summary>Answer</summary>
# With a list in your hand, you see what is on the list. Notes leave room for what you did not expect.
# </details>
#
# **2.** A run has three mistakes. Why mark the first?
#
# <details><summary>Answer</summary>
# The later ones often follow from it. Counting them all would count one problem three times.
# </details>
#
# **3.** Four of your ten runs share a mode. Do 40% of the agent's runs have it?
#
# <details><summary>Answer</summary>
# No. You read only failed runs, you did not choose them at random, and ten is very few.
# </details>
#
# **4.** Your check flags a run that passed. Is that a false alarm?
#
# <details><summary>Answer</summary>
# Read it to find out. The pass condition may be blind to the very rule that your check looks at.
# </details>
