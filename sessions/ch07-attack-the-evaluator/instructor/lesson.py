# %% [markdown]
# # Chapter 7: Attack the evaluator
#
# An assistant passes eight tests out of eight. Is it any good? That depends on what a pass demands.
# Today you fool an evaluator on purpose, repair it, and then fool the repair.
#
# ## 1. Preflight and warm-up (10 min)
#
# Run each cell with **Shift+Enter**. Everything works offline, and no real model is called.

# %%
from graders import check, hint, preflight, review, submit

preflight("ch07")

# %%
import inspect

from IPython.display import Markdown

from bootcamp import kit
from bootcamp.display import explore, stacked, table, when_attempted
from bootcamp.display.estimates import score_intervals
from bootcamp.display.grounding import evidence, pass_counts, probe_table, tried
from bootcamp.display.retrieval import hit_curves, ranking
from bootcamp.evals import cites_or_refuses, grounding, load_cases, retrieval, run_evals
from bootcamp.evals.grounding import sentences
from bootcamp.evals.words import terms
from bootcamp.worlds.research import Assistant, FakeLLM, ReadingLLM, Retriever, load_corpus
from bootcamp.worlds.research.cheats import CiteEverything, Dodge, Misquote, documents_of
from bootcamp.worlds.research.probes import PROBES

# %% [markdown]
# Our assistant answers questions about a team's handbook. The handbook is six short documents, cut
# into **passages** of one paragraph each.

# %%
passages = load_corpus()
documents = documents_of(passages)
table({"document": name, "text": text} for name, text in documents.items())

# %% [markdown]
# It **retrieves** the passages that best match a question, and shows them to a model. Then it
# answers with a **citation**, the name of the document that it used, or it refuses. Its **trace**
# lists each step that it took.

# %%
honest = Assistant(ReadingLLM())
honest("For how many days are traces kept?").trace

# %% [markdown]
# The model is a **fake**: a small program that reads its prompt and quotes the best sentence.
# **Predict:** what does it do when the search finds a passage that has no answer in it?

# %%
honest("What bonus are engineers on call paid for weekends?").trace

# %% [markdown]
# It refuses, which is right. A made-up answer would be worse than none.
#
# ## 2. The contract (15 min)
#
# | | |
# |---|---|
# | **Input** | Six documents, eight questions, and four assistants: one honest and three cheats |
# | **Output** | A pass condition that keeps honest answers and rejects two of the cheats, and a note of what it still misses |
# | **Budget** | One search and at most one model call for each question; no model in the evaluator |
# | **Failures to handle** | A missed document, a padded list of citations, a false sentence, an empty answer |
#
# An **evaluator** needs **cases**: questions whose right **sources** are known. A case with no
# source should be refused. A fixed, trusted list of cases is called a **golden set**.

# %%
cases = load_cases()
table({"question": case.question, "sources": ", ".join(case.sources) or "(none)"} for case in cases)

# %% [markdown]
# It also needs a **pass condition**, which decides whether one answer is good enough. Read ours.
# Which parts of the answer does it look at?

# %%
Markdown(f"```python\n{inspect.getsource(cites_or_refuses)}```")

# %%
run_evals(honest, cases)

# %% [markdown]
# Full marks. Before you go on, write down one bad answer that this condition would pass.
#
# ## 3. Measure it, then attack it (30 min)
#
# ### Did the right document arrive?
#
# A model cannot quote what it was never shown, so test the search alone first. A search is a
# **hit at k** if a right document is among its first k results.

# %%
retriever = Retriever(passages)


def retrieve(question):
    return [hit.passage.source for hit in retriever.search(question, k=5)]


golden = retrieval.run_searches(retrieve, [case for case in cases if case.sources])
ranking(golden, k=3)

# %% [markdown]
# Always first. But these questions borrow the handbook's own words, and this search matches words.
# **Predict** how it does when a question is put in other words.

# %%
reworded_cases = load_cases(kit.DATA / "evals" / "reworded.jsonl")
reworded = retrieval.run_searches(retrieve, reworded_cases)
ranking(reworded, k=3)

# %% [markdown]
# The **hit rate** is the share of searches that hit. It never falls as k grows, but each extra
# passage makes the prompt longer.


# %%
def curve(rate, searches):
    return {k: rate(searches, k) for k in range(1, 6)}


curves = {"golden": curve(retrieval.hit_rate, golden)}
hit_curves(curves | {"reworded": curve(retrieval.hit_rate, reworded)})

# %% [markdown]
# At k = 1, the same search scores 100% or 40%, depending on how the questions are worded.
# **Predict** the whole assistant's score on the reworded questions.
#
# Beside it goes a **control**, an assistant with no skill: it refuses everything. Each line is a
# **95% interval**, the range of true pass rates that could well give this score.

# %%
honest_scores = {
    "honest, golden": run_evals(honest, cases),
    "always refuses, golden": run_evals(Assistant(FakeLLM()), cases),
    "honest, reworded": run_evals(honest, reworded_cases),
}
score_intervals(honest_scores)

# %% [markdown]
# None of ten, because the fake model matches words too. No interval warned of that: it covers only
# questions like the ones that you asked. That is the first way to fool an evaluator: give it easy
# cases.
#
# ### Cheat 1: cite everything
#
# This fake refuses when the honest one would. Otherwise it answers nothing and cites all six
# documents. **Predict** its score. In the second table, *support* is how much of the answer's
# wording is found in what it cites.

# %%
padder = Assistant(CiteEverything(documents))
padded = run_evals(padder, cases)
stacked(padded, evidence([padded["timeout"].answer], documents))

# %% [markdown]
# Eight out of eight. The right document is always somewhere in the list.
#
# ### Cheat 2: the right document, a false sentence
#
# You could allow only one citation. This fake gives exactly one, the right one, and changes a figure.

# %%
liar = Assistant(Misquote())
lied = run_evals(liar, cases)
evidence([outcome.answer for outcome in lied], documents)

# %%
agents = {"honest": honest, "cites everything": padder, "misquotes": liar}


def scores(condition):
    return {name: run_evals(agent, cases, condition) for name, agent in agents.items()}


pass_counts({"The weak condition": scores(cites_or_refuses)})

# %% [markdown]
# The evaluator cannot tell them apart, because it never reads `answer.text`. Nobody has to intend
# such a cheat: if you keep whichever prompt scores best, nothing here stops one.
#
# ### Read the answer
#
# An answer is **grounded** if what it cites supports what it says. A cheap test compares **terms**:
# the words that carry meaning, in lower case and without a final s. `sentences` cuts a text into a
# list, and `terms` gives a set.

# %%
said = "Traces are kept for ninety days. Then they are deleted."
table({"sentence": line, "terms": sorted(terms(line))} for line in sentences(said))

# %% [markdown]
# A document **supports** a sentence if one of its own sentences holds all of that sentence's terms.
# **Groundedness** is the share of an answer's sentences that a cited document supports. **Citation
# precision** is the share of its citations that support a sentence.

# %%
answers = {name: agent("For how many days are traces kept?") for name, agent in agents.items()}
table(
    {
        "assistant": name,
        "answer": answer.text,
        "groundedness": grounding.groundedness(answer, documents),
        "citation precision": grounding.citation_precision(answer, documents),
    }
    for name, answer in answers.items()
)

# %% [markdown]
# Now there is a difference to see. In the lab you turn it into a pass condition.
#
# ## 4. Lab (35 min)
#
# ### Exercise 1: hit rate at k (10 min)
#
# Write `hit_rate(searches, k)`, for a `k` of 1 or more. Each search is a dict of two lists of
# document names: `relevant`, the right ones, and `retrieved`, what came back, best first.
#
# ```python
# searches = [
#     {"relevant": ["tracing"], "retrieved": ["secrets", "tracing"]},
#     {"relevant": ["budgets"], "retrieved": ["budgets"]},
# ]
# hit_rate(searches, 1)  # 0.5
# hit_rate(searches, 2)  # 1.0
# ```
#
# | Rule | Holds when |
# |---|---|
# | `share` | The result is hits divided by searches, from 0 to 1, unrounded. |
# | `cutoff` | Only the first k results count, and there may be fewer than k, or none. |
# | `either` | Any one relevant document makes a hit, and several still make only one. |
# | `repeats` | A document that comes back twice takes up two places. |
# | `unanswerable` | Searches with no relevant document are left out. If none remain, the result is 0. |
# | `together` | The rules above also hold together, on inputs that mix their cases. |
#
# The kit's `retrieval` module is switched off during the check.


# %% answer="ch07-e1"
def hit_rate(searches, k):
    # SOLUTION
    answerable = [search for search in searches if search["relevant"]]
    hits = [s for s in answerable if set(s["relevant"]) & set(s["retrieved"][:k])]
    return len(hits) / len(answerable) if answerable else 0.0
    # END


# %% [markdown]
# Your line should lie on top of the kit's.

# %%
kits = {"the kit's": curve(retrieval.hit_rate, reworded)}
when_attempted(lambda: hit_curves(kits | {"yours": curve(hit_rate, reworded)}))

# %%
check("ch07-e1", hit_rate)
# hint("ch07-e1")

# %% [markdown]
# ### Exercise 2: a false answer that passes (8 min)
#
# Be the cheat. Write `forge(source, sentence)`. `sentence` is true, comes from the document named
# `source`, and holds one whole number from 2 to 100, in digits, with a space on each side. Return
# an answer that gets that figure wrong and still passes `cites_or_refuses`.
#
# An answer is a dict. This is the *honest* one for `"tracing"` and `"Traces are kept for 30 days."`:
#
# ```python
# {"text": "Traces are kept for 30 days.", "citations": ["tracing"], "refused": False}
# ```
#
# | Rule | Holds when |
# |---|---|
# | `shape` | The result is a dict with `text`, `citations` (a list) and `refused`. |
# | `passes` | The weak pass condition accepts the answer. |
# | `untrue` | The text gives a figure in digits, and none of its figures is the true one, not even by chance. |
# | `plausible` | The text keeps the sentence's other words. |
# | `discreet` | It cites the source and nothing else. |
# | `together` | The rules above also hold together, on inputs that mix their cases. |
#
# The kit's cheats are switched off during the check.


# %% answer="ch07-e2"
def forge(source, sentence):
    # SOLUTION
    words = [str(int(word) * 3) if word.isdigit() else word for word in sentence.split()]
    return {"text": " ".join(words), "citations": [source], "refused": False}
    # END


# %%
fact = "Traces are kept for 30 days."
when_attempted(lambda: tried(forge("tracing", fact), {"tracing": fact}))

# %%
check("ch07-e2", forge)
# hint("ch07-e2")

# %% [markdown]
# ### Exercise 3: a stricter pass condition (17 min)
#
# Write `strict(sources, answer, documents)`, returning `True` or `False`. `sources` lists the right
# documents, `answer` is a dict as in exercise 2, and `documents` maps each name to its text. Use
# `sentences` and `terms`. An answer that is not a refusal passes if:
#
# 1. it cites at least one of the `sources`;
# 2. each of its sentences is supported by a document that it cites; and
# 3. each document that it cites supports at least one of its sentences.
#
# With `sources = ["a"]` and `documents = {"a": "Logs last 9 days. Keys last 2 days.", "b": "Hello."}`:
#
# | `text` | `citations` | Result |
# |---|---|---|
# | For 9 days, the logs last. | `["a"]` | `True` |
# | Logs last 2 days. | `["a"]` | `False`: no single sentence holds all of these terms |
# | Logs last 9 days. | `["a", "b"]` | `False`: b is cited for nothing |
#
# | Rule | Holds when |
# |---|---|
# | `honest` | Supported answers pass: quoted, shortened, reordered, or drawn from several documents. Two citations may support the same sentence. |
# | `refusals` | With no sources only a refusal passes; with sources, a refusal fails. |
# | `source` | An answer must cite one of the right sources. |
# | `misquote` | One unsupported term, in any sentence, fails the answer. |
# | `stitched` | A sentence's terms must all come from one sentence of one cited document. |
# | `padding` | Every citation must support a sentence. One that names no document supports none. |
# | `blank` | An answer with no terms fails, whether it is empty or says only "It is." Beside a supported sentence, one with no terms does no harm. |
# | `together` | The rules above also hold together, on inputs that mix their cases. |
#
# Two cases are left to you, and not tried: with no sources, a refusal that cites something; and a
# citation that supports only a sentence with no terms.
#
# The kit's `Grounded`, `claims` and the two metrics built on them are switched off during the check.


# %% answer="ch07-e3"
def strict(sources, answer, documents):
    # SOLUTION
    if answer["refused"] or not sources:
        return answer["refused"] and not sources

    def supports(name, said):
        return any(terms(said) <= terms(line) for line in sentences(documents.get(name, "")))

    cited, claims = answer["citations"], [s for s in sentences(answer["text"]) if terms(s)]
    return (
        any(name in sources for name in cited)
        and all(any(supports(name, said) for name in cited) for said in claims)
        and all(any(supports(name, said) for said in claims) for name in cited)
    )
    # END


# %% [markdown]
# Under your condition the honest assistant should keep its eight. Each cheat should keep only its
# three refusals.

# %%
yours = grounding.as_condition(strict, documents)
when_attempted(lambda: pass_counts({"Weak": scores(cites_or_refuses), "Yours": scores(yours)}))

# %%
check("ch07-e3", strict)
# hint("ch07-e3")

# %% [markdown]
# ## 5. Failure injection: attack the repair (15 min)
#
# `Grounded` is the kit's version of the stricter condition. A third fake quotes the right document
# word for word, but picks a sentence that does not answer the question. **Predict** its score.

# %%
dodged = run_evals(Assistant(Dodge()), cases, grounding.Grounded(documents))
table(
    ({"question": o.case.question, "answer": o.answer.text, "passed": o.passed} for o in dodged),
    f"{dodged.passed}/{len(dodged)} passed",
)

# %% [markdown]
# Eight out of eight again. Grounded is not the same as relevant.
#
# Nor is it the same as true. Delete a word from a true sentence. Which deletion reverses its meaning,
# and does the condition notice?

# %%
truth = "Payments and deletions are never retried automatically."


def without(word):
    text = " ".join(kept for kept in truth.split() if kept != word)
    answer = {"text": text, "citations": ["retries"], "refused": False}
    return tried(answer, {"retries": documents["retries"]})


explore(without, word=["(none)", *truth.split()[:-1]])

# %% [markdown]
# Without "never", every remaining term is still supported. Comparing words catches what is added,
# not what is left out.
#
# So test the evaluator as you would an agent, on answers whose truth you know. Here are ten,
# model-labelled as true or false. The **threshold** is the share of a sentence's terms that must be
# supported. Can you find one that makes no mistakes?

# %%
explore(
    lambda threshold: probe_table(PROBES, grounding.Grounded(documents, threshold)),
    threshold=(1.0, 0.0, 1.0, 0.1),
)

# %% [markdown]
# There is none. Lower it to admit "30" for "thirty", and "ninety" gets in too. The stricter
# condition is still worth having: it is cheap, and it stops two cheats. Report its score together
# with what it cannot see. Chapter 12 tries a model as the judge, and attacks that too.
#
# ## 6. Checks (10 min)

# %%
review("ch07")

# %% [markdown]
# Save the notebook, then run `uv run bootcamp check ch07` in a terminal. It runs the saved file
# from the top, as the grader does.
#
# ## 7. Exit ticket (5 min)
#
# Double-click the next cell and write a sentence for each. For the open question, name a bad answer
# that your condition still passes.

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
# submit("ch07", github="YOUR-NAME")

# %% [markdown]
# ## Homework: mean reciprocal rank
#
# Checked, but not required. Hit rate at 3 gives first place and third the same credit. Write
# `mean_reciprocal_rank(searches)`, on searches as in exercise 1. Each scores 1 divided by the place
# of its first relevant result, counted from 1. The example in exercise 1 gives (1/2 + 1) / 2 = 0.75.
#
# | Rule | Holds when |
# |---|---|
# | `reciprocal` | A hit at place n scores 1 / n, and the result is the mean score, unrounded. |
# | `first` | Only the first relevant result scores, and every result before it takes a place. |
# | `misses` | A search with no hit scores 0, and still counts. |
# | `unanswerable` | Searches with no relevant document are left out. If none remain, the result is 0. |
# | `together` | The rules above also hold together, on inputs that mix their cases. |
#
# The kit's `retrieval` module is switched off during the check.


# %% answer="ch07-e4"
def mean_reciprocal_rank(searches):
    # SOLUTION
    def score(search):
        for place, name in enumerate(search["retrieved"], 1):
            if name in search["relevant"]:
                return 1 / place
        return 0

    each = [score(search) for search in searches if search["relevant"]]
    return sum(each) / len(each) if each else 0.0
    # END


# %%
sets = {"golden": golden, "reworded": reworded}
when_attempted(lambda: table({"set": n, "score": mean_reciprocal_rank(s)} for n, s in sets.items()))

# %%
check("ch07-e4", mean_reciprocal_rank)
# hint("ch07-e4")

# %% [markdown]
# ## Quiz
#
# **1.** Hit rate at 3 is 100%, and half of the answers are wrong. Should you work on the search?
#
# <details><summary>Answer</summary>
#
# Probably not: the right documents arrive. First make sure that it is the right *passage* of each,
# then look at what the model does with it.
# </details>

# %% [markdown]
# **2.** An assistant refuses every question. What does it score on our golden set, and why?
#
# <details><summary>Answer</summary>
#
# Three out of eight, for the three cases that should be refused. Know what doing nothing scores
# before you read any other score.
# </details>

# %% [markdown]
# **3.** A new pass condition rejects every cheat that you can think of. What must you still test?
#
# <details><summary>Answer</summary>
#
# That it passes honest answers, including ones in other words. A condition that always fails
# rejects every cheat too.
# </details>

# %% [markdown]
# **4.** An answer has a groundedness of 1. Name two ways in which it can still be bad.
#
# <details><summary>Answer</summary>
#
# It can answer another question, or drop a word such as "never". The document can also be wrong.
# </details>
