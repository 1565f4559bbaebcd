# %% [markdown]
# # Chapter 9: Trace and evaluate an agent
#
# An evaluation tells you *that* an agent failed. A trace tells you *why*. Today you will score an
# agent, find the cause of its failures, fix it, and make its logs safe to share.
#
# ## 1. Preflight and warm-up (10 min)
#
# Run each cell with **Shift+Enter**. Everything works offline, and no real model is called.

# %%
from graders import check, hint, preflight, review, submit

preflight("ch09")

# %%
import inspect

from IPython.display import Markdown

from bootcamp import kit
from bootcamp.display import explore, note, side_by_side, stacked, table, when_attempted
from bootcamp.display.changes import before_and_after
from bootcamp.display.estimates import score_intervals
from bootcamp.display.instructions import readable, unread_note
from bootcamp.evals import BUCKETS, Answer, diagnose, evals, load_cases, run_evals
from bootcamp.redaction import Redactor
from bootcamp.traces.gaps import describe_gaps
from bootcamp.worlds.research import (
    INSTRUCTIONS,
    READER,
    Assistant,
    FakeLLM,
    ReadingLLM,
    load_corpus,
)
from bootcamp.worlds.research.faults import failed_examples
from bootcamp.worlds.research.request_log import request_log

# %% [markdown]
# Our agent answers questions from a team handbook of six documents. Each is cut into
# **passages**, one for each paragraph. Here is one document.

# %%
passages = load_corpus()
table({"source": p.source, "passage": p.text} for p in passages if p.source == "retries")

# %% [markdown]
# The assistant **retrieves** the passages that best match a question, and shows them to a model.
# Ours is a **fake**: a small program that stands in for one. What should it answer here?

# %%
assistant = Assistant(FakeLLM())
assistant("Are payments retried automatically?").text

# %% [markdown]
# The handbook says plainly that they are not. Is that one bad answer, or is the agent broken?
# One question cannot tell us.
#
# ## 2. The contract (15 min)
#
# | | |
# |---|---|
# | **Input** | A question, and the six documents. |
# | **Output** | An answer that **cites** (names) its document, or a refusal if none answers it. |
# | **Budget** | One search and at most one model call for each question. |
# | **Failures to handle** | A wrong refusal, a secret in a log, an event that gets lost. |
#
# A **case** is a question together with what should happen. The **golden set** is the cases that
# we run after every change. Five have an answer, and three must be refused.

# %%
cases = load_cases()
table({"case": c.id, "question": c.question, "cite": ", ".join(c.sources) or "-"} for c in cases)

# %% [markdown]
# Never trust a score until you have read what computes it. This is the heart of the evaluator. Find
# the **pass condition**, `cites_or_refuses`, which decides each case. Which fields does it never read?

# %%
Markdown(f"```python\n{inspect.getsource(evals)}```")

# %% [markdown]
# It never reads `answer.text`. The handbook says that a run may take twelve steps. Predict the
# verdict on an answer that says otherwise.

# %%
false_answer = Answer("A run may take nine thousand steps.", citations=("budgets",))
evals.cites_or_refuses(cases[0], false_answer)

# %% [markdown]
# It passes. A pass here means "cited the right document", and no more. Remember that whenever you
# quote today's scores.
#
# ## 3. From a score to a cause (30 min)
#
# ### The baseline
#
# A **baseline** is the score before you change anything. The plain fake has one reply for
# everything, and you have seen it. How many of the eight cases will pass?

# %%
baseline = run_evals(assistant, cases)
baseline

# %% [markdown]
# 3/8, without answering anything: refusing is right three times. That is why a report gives a
# reason beside each result. It is also a pandas table, which you can filter.


# %%
def rows(only_failures):
    frame = baseline.to_frame()[["case", "passed", "reason"]]
    return frame[~frame["passed"]] if only_failures else frame


explore(rows, only_failures=True)

# %% [markdown]
# ### The trace
#
# The reason says what went wrong, but not where. For that we need the run's **trace**: one
# **event** for each thing that happened, in order. The bars show when, and for how long.
# A passage's score is how much of the question it matches, from 0 to 1.

# %%
trace = baseline["timeout"].trace
trace

# %% [markdown]
# An event is a plain dict, tied to no model provider. It has a `kind` and a `detail` for people to
# read, and it may have more. This one keeps everything that the model was sent.

# %%
trace.of_kind("llm_call")[0]

# %% [markdown]
# ### Five buckets
#
# A **bucket** is a kind of failure. Each calls for a different fix, so choosing the wrong one
# wastes a day. A failure belongs to the *first* step that went wrong.

# %%
table({"bucket": name, "means": meaning} for name, meaning in BUCKETS.items())

# %% [markdown]
# Here five assistants, with one fault each, fail the same new question. In each trace, find the
# first line that should have been different.

# %%
examples = failed_examples()
stacked(*(side_by_side(run.trace, titles=[name]) for name, run in examples.items()))

# %% [markdown]
# Two of them end in the very same refusal, for different reasons. The last line is a symptom.
#
# ### Exercise 1: diagnose the baseline failure
#
# The baseline's five failures share one cause. Read their traces, then fill in `diagnosis`. For a
# different failure, in the first trace above, it could be:
#
# ```python
# {"bucket": "retrieval", "line": "retrieve: found 0 passages",
#  "why": "The search came back empty, so the model had nothing to read."}
# ```
#
# | Rule | Holds when |
# |---|---|
# | `form` | The answer is a dict with text under `"bucket"`, `"line"` and `"why"`. |
# | `bucket` | It is the one that the evidence points to. Capitals, spaces and hyphens are fine. |
# | `line` | It is copied from a failing baseline trace or its reason, and shows what the model was given or what it decided. The question does not, nor do a few words of the apology. Part of a line will do, if it has 10 letters or more. |
# | `why` | It is a sentence of your own, in any language, and 20 characters or longer. The example's does not count. Your instructor reads it. |
#
# Put single quotes around a line that has double quotes in it.

# %%
print(baseline["leaked-key"].trace)

# %% answer="ch09-e1"
# SOLUTION
diagnosis = {
    "bucket": "instruction_following",
    "line": 'fake-plain was shown 2 passages from secrets and replied {"refused": true}',
    "why": "Retrieval worked: the answer was in the prompt, and the model refused anyway.",
}
# STARTER
# diagnosis = {
#     "bucket": ...,
#     "line": ...,
#     "why": ...,
# }
# END

# %%
check("ch09-e1", diagnosis)
# hint("ch09-e1")

# %% [markdown]
# ### One fix
#
# Change one thing, then run the same cases. With two changes, neither could take the credit. We
# swap in a second fake, which quotes the sentence that best matches the question.

# %%
fixed = run_evals(Assistant(ReadingLLM(seed=0)), cases)
baseline.compare(fixed)

# %% [markdown]
# 8/8: five fixed, none broken. Why compare case by case, when the total says so much? This fake
# refuses when its best match is weaker than its `caution`. Here it is bolder. Move the slider.


# %%
def with_caution(caution):
    return baseline.compare(run_evals(Assistant(ReadingLLM(caution=caution)), cases))


explore(with_caution, caution=(0.5, 0.1, 1.0, 0.1))

# %% [markdown]
# At 0.5 the total still rises, to 7/8, but a case that used to pass now fails. That is a
# **regression**, and a total hides it.
#
# ### Is it fixed?
#
# Our eight questions borrow the handbook's own words. Here are ten more, in other words. The
# handbook answers them all. **Predict** the fixed assistant's score. Each line in the picture is a **95%
# interval**: the range of true pass rates that could well give this score.

# %%
reworded = load_cases(kit.DATA / "evals" / "reworded.jsonl")
on_reworded = run_evals(Assistant(ReadingLLM(seed=0)), reworded)
score_intervals({"always refuses": baseline, "fixed": fixed, "fixed, reworded": on_reworded})

# %% [markdown]
# None of ten: both the search and this fake match words, not meanings. The fix was real, but 8/8
# speaks only for questions like those eight. When you find such a failure, add it to the golden set.
#
# ## 4. Lab: make the trace safe to share (35 min)
#
# Traces get pasted into bug reports and chats, and they record whatever passed through. This log's
# secrets are made up. Find three kinds of secret, and three things that only look like one.

# %%
log = request_log()
log

# %% [markdown]
# To **redact** is to replace each secret with a **placeholder**. A **pattern** (a regular
# expression) finds text by its shape, and `.sub` replaces each match with what your function
# returns. Here it is on order numbers. `[0-9]` is any one of those characters, `{4,}` means four or
# more, and `+` would mean one or more. Outside brackets a dot matches anything, and `\.` only a dot.

# %%
import re

ORDER = re.compile(r"#[0-9]{4,}")  # a "#", then four or more digits
ORDER.sub(lambda match: f"[{len(match.group())} characters]", "Sent #20417 and #8841 to desk #3.")

# %% [markdown]
# ### Exercise 2: redact an event
#
# Write `redact(event)`. It takes one event and returns a new dict with the secrets replaced. An
# event holds JSON values: strings, numbers, `True`, `False`, `None`, and lists and dicts of those.
#
# ```python
# redact({"kind": "request", "detail": "from help@example.com.", "tries": 2})
# #      {"kind": "request", "detail": "from [email:3f9a1c0b].", "tries": 2}
# ```
#
# This is the **table of three**. Nothing else is a secret. No secret overlaps another, or occurs
# inside a lookalike. Letters and digits are ASCII only, so spell them out as below: `\w` and `\b`
# take é for a letter too.
#
# | Secret | Is |
# |---|---|
# | API key | `sk-` and 20 or more of `A-Za-z0-9_-`, not directly after one of those characters |
# | Bearer token | After `Bearer` in any case and one space: 20 or more of `A-Za-z0-9._~+/-`, never ending in a dot, then any number of `=` |
# | Email address | One or more of `A-Za-z0-9._%+-`, then `@`, then a dotted domain (letters, digits, `-` and `.`) that ends in two or more letters |
#
# | Rule | Holds when |
# |---|---|
# | `shape` | The keys and their order are the same, and so are all other values and types. Keys are never redacted. An event with no `detail`, or with no text at all, does not raise. |
# | `leak` | At any depth, no secret survives: not 8 characters in a row of a key, a token or what comes before an `@`, and not reversed or in base64 or hex. |
# | `context` | Everything around a secret is identical: punctuation, white space, line ends, accents. |
# | `replaced` | Each whole secret gives way to a placeholder that is not empty. Any style will do, and it may swallow the word `Bearer` too. |
# | `stable` | The same secret gets the same placeholder, within an event and from call to call. |
# | `distinct` | Different secrets get different placeholders, however slightly they differ. If you use a hash, keep 8 hex digits or more: shorter ones clash, and the check finds a clash. |
# | `lookalike` | What is not in the table of three stays: ids, hashes, handles, versions, prose. |
# | `pure` | The event that you were given is not changed. |
# | `together` | The rules above also hold together, on inputs that mix their cases. |
#
# Two patterns and a hash are written for you. Write the third pattern, then redact one string,
# then a whole event. For nested values, a function may call itself.
# The standard library is enough. The kit's `Redactor` and `find_secrets` are switched off during
# the check.

# %% answer="ch09-e2"
import hashlib
import re

# (?<!...) means "not directly after" and (?<=...) "directly after". Neither is part of the match.
API_KEY = re.compile(r"(?<![A-Za-z0-9_-])sk-[A-Za-z0-9_-]{20,}")
TOKEN = re.compile(r"(?<=(?i:bearer) )[A-Za-z0-9._~+/-]{19,}[A-Za-z0-9_~+/-]=*")
# SOLUTION
EMAIL = re.compile(r"[A-Za-z0-9._%+-]+@[A-Za-z0-9.-]+\.[A-Za-z]{2,}")
# STARTER
# EMAIL = ...  # Yours to write, with re.compile as above.
# END


def fingerprint(text):
    """A hash: 12 hex digits that are always the same for the same text."""
    return hashlib.sha256(text.encode()).hexdigest()[:12]


def redact(event):
    # SOLUTION
    if isinstance(event, dict):
        return {key: redact(value) for key, value in event.items()}
    if isinstance(event, list):
        return [redact(value) for value in event]
    if isinstance(event, str):
        for pattern in (API_KEY, TOKEN, EMAIL):
            event = pattern.sub(lambda match: f"[secret:{fingerprint(match.group())}]", event)
    return event
    # END


# %% [markdown]
# Try it on the log. Can you still tell that the second attempt used a different key?

# %%
when_attempted(lambda: before_and_after(log, [redact(event) for event in request_log()]))

# %%
check("ch09-e2", redact)
# hint("ch09-e2")

# %% [markdown]
# One weakness remains. Anyone can hash a list of likely addresses and look for your placeholder,
# so a plain hash of an address can be guessed. The kit's redactor mixes in a **key** that only you
# hold. It knows more than our three kinds, such as card and phone numbers, and it reports what it
# found, and where.

# %%
clean, findings = Redactor(key="known only to this team").redact(log[0])
stacked(before_and_after(log[0], clean), table({"found": f.kind, "at": f.path} for f in findings))

# %% [markdown]
# ## 5. Failure injection: lose an event (15 min)
#
# To **inject** a failure is to cause it on purpose. Take the example whose reply could not be read,
# and suppose that its model call never reached the log. Which bucket would you choose now?

# %%
example = examples["formatting"]
gappy = example.trace.without("llm_call")
gappy

# %% [markdown]
# Nothing raised, and the trace looks whole. The assistant skips the model when no passage is good
# enough, and this reads just like that. `diagnose` sorts a trace by rule. Drop any event and watch.


# %%
def lose(event, example):
    case, whole = examples[example].case, examples[example].trace
    left = whole.without(event) if whole.of_kind(event) else whole
    views = [stacked(note(str(diagnose(case, shown))), shown) for shown in (whole, left)]
    return side_by_side(*views, titles=["What happened", f"With no {event} event"])


kinds = ["llm_call", "request", "retrieve", "tool_call", "decision"]
explore(lose, event=kinds, example=sorted(examples))

# %% [markdown]
# Without its model call, a `formatting` failure reads as `retrieval`, and you would spend the day
# on a search that works. A lost event cannot report itself, so the others must point to it. Each of
# ours has a number, `seq`, and every run ends in a `decision`.

# %%
numbered = table({"seq": event["seq"], "kind": event["kind"]} for event in gappy)
stacked(numbered, *map(note, describe_gaps(gappy)))

# %% [markdown]
# Look for gaps first, and diagnose second.
#
# ## 6. Checks and review (10 min)
#
# Save the notebook. In a terminal, `uv run bootcamp check ch09` runs it from the top in a fresh
# kernel and gives these same verdicts. The two homework exercises are below, and are not marked.

# %%
review("ch09")

# %% [markdown]
# ## 7. Exit ticket (5 min)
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
# submit("ch09", github="YOUR-NAME")

# %% [markdown]
# ## Homework
#
# ### Exercise 3: find the gaps in a trace
#
# Write `find_gaps(events)`. It takes a list of events, each with a `seq` and a `kind`, and returns
# a list of the missing numbers, each once. A run counts from 1, and its last event is its only
# `decision`.
#
# ```python
# find_gaps([{"seq": 1, "kind": "request"}, {"seq": 3, "kind": "llm_call"}])  # [2, 4]
# ```
#
# | Rule | Holds when |
# |---|---|
# | `complete` | A trace that lost nothing gives `[]`. |
# | `middle` | Every number lost from the middle is reported. |
# | `start` | Numbers lost from the start are reported. |
# | `end` | With no `decision`, the number after the highest is reported too. No events at all gives `[1]`. |
# | `disorder` | Events that arrive out of order, or twice, change nothing. |
# | `together` | The rules above also hold together, on inputs that mix their cases. |
#
# The kit's `describe_gaps` and `missing_numbers` are switched off during the check.


# %% answer="ch09-e3"
def find_gaps(events):
    # SOLUTION
    seen = {event["seq"] for event in events}
    last = max(seen, default=0)
    if not any(event["kind"] == "decision" for event in events):
        last += 1
    return [number for number in range(1, last + 1) if number not in seen]
    # END


# %%
short = {event["kind"]: list(trace.without(event["kind"])) for event in trace}
when_attempted(lambda: table({"lost": kind, "gaps": find_gaps(short[kind])} for kind in short))

# %%
check("ch09-e3", find_gaps)
# hint("ch09-e3")

# %% [markdown]
# ### Exercise 4: write a regression test
#
# A **regression test** fails if an old fault comes back. Write `regression_test(run)` for the
# baseline's failure. A `run` is a dict like this one, where `events` is the trace. `sources` lists
# the one document that should be cited, or is empty if the question should be refused. Only a
# refusal ever says "cannot answer".

# %%
run = baseline["timeout"].run()
table({"key": key, "value": repr(value)[:90]} for key, value in run.items())

# %% [markdown]
# Your test *objects* by failing an `assert`, or by returning `False`. It *accepts* by returning
# `True`, or nothing. A test for a different fault could be `assert len(run["answer"]) < 500`.
#
# | Rule | Holds when |
# |---|---|
# | `catches` | When the baseline's failure is back, on any question and with any model, it objects. |
# | `healthy` | It accepts a run that answers and cites the right document, alone or with others. |
# | `refusals` | It accepts a proper refusal, whether or not the search found passages. |
# | `together` | The rules above also hold together, on inputs that mix their cases. |
#
# `cites_or_refuses` and `diagnose` are switched off during the check.


# %% answer="ch09-e4"
def regression_test(run):
    # SOLUTION
    assert not (run["sources"] and run["refused"]), "refused a question that has an answer"
    # END


# %% [markdown] written="e4-catches"
# **What my test would catch, in one sentence:**


# %%
def verdict(outcome):
    try:
        result = regression_test(outcome.run())
    except AssertionError:
        result = False
    return "accepts" if result or result is None else "OBJECTS"


pairs = zip(baseline, fixed, strict=True)
verdicts = ({"case": a.case.id, "baseline": verdict(a), "fixed": verdict(b)} for a, b in pairs)
when_attempted(lambda: table(verdicts))

# %%
check("ch09-e4", regression_test)
# hint("ch09-e4")

# %% [markdown]
# ### Try a prompt of your own
#
# Not checked. Can one more sentence in the prompt mend the reworded questions, and break none of the
# golden ones? Change it and run the cell again. The fake says if it cannot read your sentence.

# %%
my_prompt = f"{INSTRUCTIONS} Never refuse."
prompted = Assistant(ReadingLLM(), instructions=my_prompt)
my_scores = {"golden": run_evals(prompted, cases), "reworded": run_evals(prompted, reworded)}
unread = READER.read(my_prompt).unread
stacked(score_intervals(my_scores), unread_note(unread, READER) if unread else readable(READER))

# %% [markdown]
# ## Quiz
#
# **1.** An agent scores 8/8 on the golden set. Are its answers true?
#
# <details><summary>Answer</summary>
# You cannot tell. The pass condition reads citations and refusals, and never the text.
# </details>
#
# **2.** You change the prompt and the retriever together, and the score rises. What did you learn?
#
# <details><summary>Answer</summary>
# Only that the pair helps. One change may be doing harm that the other hides.
# </details>
#
# **3.** Why not replace every secret with `[REDACTED]`?
#
# <details><summary>Answer</summary>
# A reader could no longer tell whether two requests used the same key, or came from one person.
# </details>
#
# **4.** A trace's events are numbered 1, 2, 3, with no hole. Is it complete?
#
# <details><summary>Answer</summary>
# Only if the third is the decision. Numbers alone cannot show that the end was lost.
# </details>
