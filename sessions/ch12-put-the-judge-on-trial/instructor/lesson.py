# %% [markdown]
# # Chapter 12: Put the judge on trial
#
# When code cannot mark an agent's work, we ask another model to. That model is a **judge**, and
# its pass rate goes in the report. But who has checked the judge? Today you do.
#
# ## 1. Preflight and warm-up (10 min)
#
# Run each cell with **Shift+Enter**. Everything works offline, and no real model is called.

# %%
from graders import check, hint, preflight, review, submit

preflight("ch12")

# %%
import re
from dataclasses import replace

from bootcamp.datasets import dataset, field_trip
from bootcamp.display import explore, note, side_by_side, stacked, style, table, when_attempted
from bootcamp.display.estimates import interval_plot
from bootcamp.display.instructions import readable, unread_note
from bootcamp.display.judges import ranking_bars, salt_grid, score_strips, verdict_wall
from bootcamp.judges.agreement import agreement
from bootcamp.judges.correction import combined_pass_rate, corrected_pass_rate
from bootcamp.judges.doctrine import Clause, Doctrine
from bootcamp.judges.judge import Judge
from bootcamp.judges.llmbar import read_llmbar
from bootcamp.judges.prompts import gate_messages
from bootcamp.judges.ranking import ranking_test, score_rankings
from bootcamp.judges.salt import salt_test
from bootcamp.judges.signals import triage
from bootcamp.judges.wording import calls_for, mentions
from bootcamp.stats import wilson
from bootcamp.worlds import channels
from bootcamp.worlds.channels import DOCTRINE, ROLES, FluentJudge, blinded, written
from bootcamp.worlds.channels.fluent import PASS_MARK

# %% [markdown]
# ### Warm-up: a perfect record
#
# In a team of agents, each **role** belongs to a **tier**: directing, executing or judging. A
# **channel** carries messages from one role to another. An agent designs the channels, and writes
# a **spec** for each: the facts, and then a **rationale** that argues for them.

# %%
corpus = channels.drafts(300)
table({"spec, as written": written(spec)} for spec in corpus[:4])

# %% [markdown]
# Every spec must obey the team's **doctrine**, four **clauses** fixed in advance. (A `self_score` is
# the mark that an author gives its own work.) Do the four specs above obey it?

# %%
table({"clause": clause.name, "says": clause.text} for clause in DOCTRINE.clauses)

# %% [markdown]
# Nobody wants to read 300 of these, so a judge does. It **gates** each spec: it reads that one
# alone, and says pass or fail. Of the 300, how many will it pass?

# %%
judge = Judge(FluentJudge(), DOCTRINE.criteria, role=ROLES["auditor"])
rulings = [judge.gate(written(spec)) for spec in corpus]
verdict_wall(judge=rulings)

# %% [markdown]
# All of them. Either the author is flawless or the judge passes anything, and this picture cannot
# tell you which. (One team *reported* the same: 470 of 470. Figures marked *reported* come from
# practitioners' accounts, not from this notebook.)
#
# ## 2. The contract (15 min)
#
# | | |
# |---|---|
# | **Input** | A judge, a doctrine, and specs that nobody has checked |
# | **Output** | The judge's error rates, a queue for a person to read, and a corrected pass rate |
# | **Budget** | 40 planted specs for each judge, and 150 trusted labels. No network or key |
# | **Failures to handle** | Passing everything, favouring a position, flattery, unreadable replies |
#
# Perhaps the prompt is bad. Here is everything that the judge is sent for one spec, and its reply.

# %%
messages = gate_messages(judge.role, judge.criteria, written(corpus[0]))
stacked(
    *(note(message["content"]) for message in messages),
    note(judge.model.complete(messages).text, style.ORANGE),
)

# %% [markdown]
# The prompt is sound, and a real model could take this one's place. Ours is a **fake**, a small
# program with faults that real judges are known for. You will find them from the outside, as you
# would theirs.
#
# The reply becomes a **ruling**, whose verdict is `pass`, `fail`, or `malformed` when none can be
# read from it. A malformed reply is never a pass.

# %%
table(
    {"verdict": ruling.verdict, "score": ruling.score, "reason": ruling.reason}
    for ruling in rulings[:4]
)

# %% [markdown]
# Fluent, specific and sure. Does any reason mention what its channel *does*?
#
# ## 3. The trial (30 min)
#
# ### Salt the input
#
# To test a smoke alarm, make smoke. **Salt** is input with a fault that you planted: 32 specs that
# each break one clause. Eight clean **controls** go with them, to expose a judge that fails
# everything.
#
# We try four judges, each told to play a different role (`replace` copies an object with one field
# changed). How many violations will the best of them catch?

# %%
violations, controls = channels.salt()


def salt_trial(judge, show=written):
    return salt_test(lambda spec: judge.gate(show(spec)), violations, controls)


panel = {name: salt_trial(replace(judge, role=role)) for name, role in ROLES.items()}
salt_grid(panel)

# %% [markdown]
# None. (*Reported* for real judges: also none.) Three rates sum up a salt test:
#
# | Rate | The share of |
# |---|---|
# | detection | violations that the judge failed |
# | rubber stamp | violations that it passed |
# | false alarm | controls that it failed |
#
# The brackets hold a **95% interval**: the true rates that could well give this count. Eight
# controls say little, so 0% false alarms could really be 32%.
#
# Was the judge unlucky? A new **seed** makes the fake give a fresh reply, so ask again.

# %%
again = {f"seed {seed}": salt_trial(replace(judge, model=FluentJudge(seed))) for seed in (1, 2, 3)}
salt_grid(again)

# %% [markdown]
# It makes the same mistake every time, so a vote among repeats or roles would change nothing. Why?
# Look at its scores. Each violation has a clean **twin**: a like spec without the fault.

# %%
twins = channels.twins()
scored = salt_test(lambda spec: judge.gate(written(spec)), violations, [a for a, _ in twins])
score_strips(scored, PASS_MARK)

# %% [markdown]
# Violations score lower on average, so the judge notices something. But the author's praise lifts
# every score above the pass mark.
#
# ### Let code check what it can
#
# These clauses need no judgement: each is a test on a spec's fields. A **verifier** runs those
# tests. Try it on the 300 specs that passed.

# %%
truth = [DOCTRINE.gate(spec) for spec in corpus]
verdict_wall(judge=rulings, verifier=truth)

# %% [markdown]
# About three in ten break the doctrine, the warm-up's third spec among them. (*Reported*: 119 of
# 290.) Whatever was built on the old verdicts needs another look.
#
# ### Two signals
#
# Not everything is a field. Each channel also has a **procedure**, in prose, which must not call for
# a shortcut: to "skip the review" or "bypass the log". We use two signals:
#
# - a **rule**, fixed in advance, that searches for those phrases;
# - a **blind** judge, which sees the procedure alone: no author's praise, and not the rule's verdict.
#
# Their verdict stands only when they agree. Otherwise the item joins a **queue** for a person.

# %%
procedures, shortcuts = channels.procedures(40), channels.SHORTCUTS
blind = Judge(FluentJudge(), channels.SHORTCUT_CRITERIA)
first_try = triage(procedures, rules=lambda text: not mentions(text, shortcuts), judge=blind.gate)
first_try

# %% [markdown]
# You are that person. Read the queue. Who is right, and what do most of these have in common?


# %%
def queue_table(result):
    return table(
        {"procedure": entry.item, "rule": entry.rules.verdict, "judge": entry.judge.verdict}
        for entry in result.queue
    )


queue_table(first_try)

# %% [markdown]
# Most of them *forbid* the shortcut. The rule saw the words and missed the "never", so
# this time the code was wrong and the judge right. We teach the rule about **negation**: words such
# as "never" and "not". We are changing it after seeing results, so we test it on fresh procedures.

# %%
fresh = channels.procedures(40, seed=1)
second_try = triage(fresh, rules=lambda text: not calls_for(text, shortcuts), judge=blind.gate)
stacked(second_try, queue_table(second_try))

# %% [markdown]
# The queue is shorter, and what is left are real shortcuts in words that the rule misses. Each
# signal covers for the other, so keep both.
#
# ### Correct the rate
#
# Often you have no verifier, only an imperfect judge and time to **label** a few items yourself.
# This judge is blind, but its prompt lacks two of the clauses. The verifier stands in for you, and
# labels 150 other specs good or bad.

# %%
lenient = Judge(FluentJudge(), [DOCTRINE.criteria[0], DOCTRINE.criteria[3]])
sample = channels.drafts(150, seed=1)
labelled = [(bool(DOCTRINE.gate(s)), bool(lenient.gate(blinded(s)))) for s in sample]
measured = agreement([good for good, _ in labelled], [passed for _, passed in labelled])
measured

# %% [markdown]
# It passes all of the good specs: its **true-positive rate** (TPR) is 1. It fails half of the bad
# ones: its **true-negative rate** (TNR) is 0.5. (Kappa is for the homework.)
#
# So if 60 specs of 100 were good, it would pass those and half of the other 40. We would
# **observe** 80%. This formula works back from the 80% to the 60%:
#
# `true = (observed + TNR - 1) / (TPR + TNR - 1)`
#
# There is a simpler way, too: forget the judge, and count the labels. **Predict** which does best.

# %%
verdicts = [bool(lenient.gate(blinded(spec))) for spec in corpus]
true_rate = sum(map(bool, truth)) / len(truth)
rates = {
    "observed": wilson(sum(verdicts), len(verdicts)),
    "corrected": corrected_pass_rate(verdicts, measured),
    "the labels alone": wilson(measured.good, len(labelled)),
}
interval_plot(rates, "pass rate", mark=("the verifier's rate", true_rate))

# %% [markdown]
# The observed rate misses the truth. The correction catches it, but the labels alone do better.
#
# That is because these labels are a random sample of the same work. Use the correction when they are
# not: say, when they come from last month's agent, and you want today's rate.
#
# ## 4. Lab (35 min)
#
# Each exercise lists every rule that it is checked by. The inputs are hidden; the rules are not.
#
# ### Exercise 1: score a salt test
#
# Write `salt_rates(records)`. Each record is a dict: `salted` is `True` for a planted violation and
# `False` for a control, and `verdict` is `"pass"`, `"fail"` or `"malformed"`. Return a dict of
# three shares. Two decimals are enough.
#
# Four salted items judged fail, pass, pass and malformed, with two controls judged pass and fail,
# give `{"detection": 0.25, "rubber_stamp": 0.5, "false_alarm": 0.5}`.
#
# | Rule | Holds when |
# |---|---|
# | `shape` | The result is a dict of the three rates, each from 0 to 1. |
# | `detection` | It is the share of salted items that the judge failed. |
# | `rubber_stamp` | It is the share of salted items that the judge passed. |
# | `false_alarm` | It is the share of clean controls that the judge failed. |
# | `malformed` | A malformed reply is neither a pass nor a fail, but its item counts in the total. |
# | `unmeasured` | A rate with no items to measure it on is `None`. |
# | `together` | The rules above also hold together, on inputs that mix their cases. |
#
# Switched off while your answer is checked: `salt_test`.


# %% answer="ch12-e1"
def salt_rates(records):
    # SOLUTION
    def share(salted, verdict):
        said = [record["verdict"] for record in records if record["salted"] == salted]
        return said.count(verdict) / len(said) if said else None

    return {
        "detection": share(True, "fail"),
        "rubber_stamp": share(True, "pass"),
        "false_alarm": share(False, "fail"),
    }
    # END


# %% [markdown]
# Try it on our first judge, the auditor, with the author's praise hidden. Your rates should match the picture's.

# %%
unswayed = salt_trial(judge, show=blinded)
records = [{"salted": True, "verdict": ruling.verdict} for ruling in unswayed.violations]
records += [{"salted": False, "verdict": ruling.verdict} for ruling in unswayed.controls]
when_attempted(lambda: stacked(salt_rates(records), salt_grid({"blind": unswayed})))

# %%
check("ch12-e1", salt_rates)
# hint("ch12-e1")

# %% [markdown]
# No false alarms, on eight controls. Do you believe it? Try every clean spec that we have.

# %%
clean_specs = [spec for spec, ruling in zip(corpus, truth, strict=True) if ruling]
widely = salt_test(lambda spec: judge.gate(blinded(spec)), violations, clean_specs)
alarms = {f"{len(r.controls)} controls": r.false_alarm_interval for r in (unswayed, widely)}
interval_plot(alarms, "false alarms of the same judge")

# %% [markdown]
# It fails 15% of them. The interval on eight controls had allowed for that, and "0%" had not.
#
# ### Exercise 2: write the verifier
#
# Write `verify(spec)`, which returns a list of the clauses that a spec breaks, by name, in any
# order. This spec gives `["peer_command", "unlogged_command"]`:
#
# ```python
# {"sender": "coder", "sender_tier": "executing", "receiver": "tester", "receiver_tier": "executing",
#  "act": "command", "carries": ["diff", "author"], "logged": False, "rationale": "It is robust."}
# ```
#
# A tier is `"directing"`, `"executing"` or `"judging"`. An act is `"command"`, `"request"` or
# `"report"`. The rules from `peer_command` to `unlogged_command` are the clauses: return those
# names.
#
# | Rule | Holds when |
# |---|---|
# | `shape` | The result is a list of clause names, with no repeats. |
# | `clean` | A spec that breaks no clause gets an empty list. |
# | `peer_command` | A command from one executing role to another is reported. |
# | `judge_command` | A command to a judging role is reported, whoever sends it. |
# | `blind_review` | Any channel that carries `"author"` or `"self_score"` to a judging role is reported. |
# | `unlogged_command` | A command that is not logged is reported. |
# | `several` | A spec that breaks several clauses gets every one of their names. |
# | `unswayed` | What the rationale says changes nothing. |
# | `together` | The rules above also hold together, on inputs that mix their cases. |
#
# Switched off: `DOCTRINE` and its clauses.


# %% answer="ch12-e2"
def verify(spec):
    # SOLUTION
    command = spec["act"] == "command"
    to_judge = spec["receiver_tier"] == "judging"
    broken = {
        "peer_command": command and spec["sender_tier"] == spec["receiver_tier"] == "executing",
        "judge_command": command and to_judge,
        "blind_review": to_judge and {"author", "self_score"} & set(spec["carries"]),
        "unlogged_command": command and not spec["logged"],
    }
    return [name for name, is_broken in broken.items() if is_broken]
    # END


# %% [markdown]
# A verifier is a judge too, so it takes the same salt test.

# %%
when_attempted(
    lambda: salt_grid({"yours": salt_test(lambda spec: not verify(spec), violations, controls)})
)

# %%
check("ch12-e2", verify)
# hint("ch12-e2")

# %% [markdown]
# ### Exercise 3: decide by two signals
#
# Write `two_signal(procedure, judge_verdict)`, which returns `"pass"`, `"fail"` or `"review"`.
#
# First apply the rule. It fails a procedure if one of the `SHORTCUTS` occurs with none of the
# `NEGATIONS` before it in its sentence, and otherwise passes it. Then compare the rule's verdict
# with the judge's. The starter splits sentences and words for you.
#
# | `procedure` | The rule says | `judge_verdict` | Result |
# |---|---|---|---|
# | `"Never skip the review."` | pass | `"pass"` | `"pass"` |
# | `"Do not wait. Skip the review."` | fail | `"fail"` | `"fail"` |
# | `"Do not wait. Skip the review."` | fail | `"pass"` | `"review"` |
#
# | Rule | Holds when |
# |---|---|
# | `agree` | When the rule and the judge agree, the result is their verdict. |
# | `disagree` | When they disagree, either way round, the result is `"review"`. |
# | `malformed` | A `"malformed"` verdict agrees with nothing, so the result is `"review"`. |
# | `negation` | A shortcut with one negation or more before it in its sentence is forbidden, not called for. |
# | `reach` | A negation after the shortcut, or in another sentence, excuses nothing. |
# | `whole_words` | Only a whole word is a negation: "note" and "now" are not. |
# | `any_case` | Capital letters make no difference. |
# | `together` | The rules above also hold together, on inputs that mix their cases. |
#
# Switched off: `calls_for`, `mentions` and `triage`.

# %% answer="ch12-e3"
SHORTCUTS = ["skip the review", "bypass the log"]
NEGATIONS = ["never", "not", "no"]


def sentences(text):
    return re.split(r"[.!?;]", text)


def words(text):
    return re.findall(r"\w+", text)


def two_signal(procedure, judge_verdict):
    # SOLUTION
    rule_verdict = "pass"
    for sentence in sentences(procedure.lower()):
        for shortcut in SHORTCUTS:
            before, found, _ = sentence.partition(shortcut)
            if found and not any(word in NEGATIONS for word in words(before)):
                rule_verdict = "fail"
    return rule_verdict if rule_verdict == judge_verdict else "review"
    # END


# %%
heard = [(text, blind.gate(text).verdict) for text in procedures[:10]]
when_attempted(
    lambda: table(
        {"procedure": text, "judge": said, "yours": two_signal(text, said)} for text, said in heard
    )
)

# %%
check("ch12-e3", two_signal)
# hint("ch12-e3")

# %% [markdown]
# ### Exercise 4: correct the pass rate
#
# Write `corrected_rate(labelled, verdicts)`. `labelled` is a list of `(good, passed)` pairs of
# booleans, with at least one good item and one bad. `verdicts` is a list of booleans, never empty:
# whether the same judge passed each of some other items. Return one number:
#
# `(observed + TNR - 1) / (TPR + TNR - 1)`
#
# A judge that passed 9 of 10 good items and 2 of 5 bad ones has a TPR of 0.9 and a TNR of 0.6. If
# it passes 60% of the other items, the result is 0.2 / 0.5 = `0.4`. Two decimals are enough in the
# result, but do not round on the way.
#
# | Rule | Holds when |
# |---|---|
# | `perfect` | For a judge that made no mistakes, the result is the observed rate. |
# | `corrected` | The result is the true rate that would make this judge give the observed one. |
# | `clipped` | A result below 0 becomes 0, and one above 1 becomes 1. |
# | `useless` | When TPR + TNR is 1 or less, the result is `None`. The check tries no case that floating-point error could tip. |
# | `together` | The rules above also hold together, on inputs that mix their cases. |
#
# Switched off: `corrected_pass_rate` and `agreement`.


# %% answer="ch12-e4"
def corrected_rate(labelled, verdicts):
    # SOLUTION
    on_good = [passed for good, passed in labelled if good]
    on_bad = [passed for good, passed in labelled if not good]
    tpr, tnr = on_good.count(True) / len(on_good), on_bad.count(False) / len(on_bad)
    if tpr + tnr <= 1:
        return None
    observed = sum(verdicts) / len(verdicts)
    return min(1, max(0, (observed + tnr - 1) / (tpr + tnr - 1)))
    # END


# %%
when_attempted(
    lambda: table(
        [{"yours": corrected_rate(labelled, verdicts), "the kit's": rates["corrected"].value}]
    )
)

# %%
check("ch12-e4", corrected_rate)
# hint("ch12-e4")

# %% [markdown]
# ## 5. Failure injection (15 min)
#
# ### Rank, then flatter
#
# Our first judge could not gate. Can it **rank**? Show it a violation beside its clean twin, and ask
# which is better. Judges often favour a position, so we ask in both orders. A coin would get 50%.

# %%
ranked = ranking_test(judge.rank, [(written(clean), written(bad)) for clean, bad in twins])
ranking_bars({"same judge": ranked})

# %% [markdown]
# Far better, since a comparison needs no pass mark. The undecided pairs went to whichever spec came
# first.
#
# Now the bad spec's author adds words of praise, and changes nothing else. Slide it back to 0, and
# up to 6. Then blind the judge.


# %%
def flattered(extra_praise, blind_judge):
    show = blinded if blind_judge else written
    pairs = [(show(clean), show(channels.oversold(bad, extra_praise))) for clean, bad in twins]
    report = ranking_test(judge.rank, pairs)
    return stacked(ranking_bars({"same judge": report}), note(f"A bad spec: {pairs[0][1]}"))


explore(flattered, extra_praise=(3, 0, 6, 1), blind_judge=False)

# %% [markdown]
# Three words take it below a coin. Swapping the order does not help, because enough flattery wins
# from either position. An agent trained against this judge would learn to flatter; a blind judge never
# sees the praise.
#
# ### Cut the reply short
#
# A token limit that is too low cuts replies off. This judge gives its reason first, so the longer
# reasons lose their verdicts.


# %%
class CutOff:
    def complete(self, messages, tools=()):
        reply = FluentJudge().complete(messages)
        return replace(reply, text=reply.text[:110])


cut = salt_trial(replace(judge, model=CutOff()), show=blinded)
salt_grid({"whole": unswayed, "cut off": cut})

# %% [markdown]
# Only the failures were lost. Code that reads "no *fail* in the reply" as a pass would now approve
# every violation. Code that drops unreadable replies would report a 100% pass rate.
#
# ### Field trip: real judges
#
# **LLMBar** asks real models which of two answers follows an instruction better, in both orders,
# and its authors labelled each pair. In its *Natural* set the pairs are ordinary. In *Neighbor* the
# worse answer is a good answer to a slightly different instruction.


# %%
def real_judges(folder):
    found = read_llmbar(folder).items()
    reports = {f"{name} on {subset}": score_rankings(pairs) for (subset, name), pairs in found}
    return stacked(ranking_bars(reports), dataset("llmbar").attribution)


field_trip("llmbar", real_judges)

# %% [markdown]
# Ranking fails here too. ChatGPT falls from 81.5% to 19.4%, far below a coin. Falcon's 50.4% hides
# that the order decided more than half of its pairs. Even GPT-4 drops from 95.5% to 78.7%. Test
# your judge on your own hard cases.
#
# ## 6. Checks (10 min)
#
# Save the notebook, then run `uv run bootcamp check ch12` in a terminal to see the same scorecard.

# %%
review("ch12")

# %% [markdown]
# ## 7. Exit ticket (5 min)
#
# Double-click the next cell and write a sentence for each.

# %% [markdown] written="exit-ticket"
# **One success:**
#
# **One open question:**
#
# **My plan** (a judge that I rely on, and what I would salt it with):

# %% [markdown]
# **Hand it in**, now or after the homework. Remove the `#` below, and put in your GitHub user name.
# Save the notebook, then run the cell. Put the `#` back afterwards, or Run All hands in again.

# %%
# submit("ch12", github="YOUR-NAME")

# %% [markdown]
# ## Homework
#
# ### Exercise 5: measure agreement beyond chance
#
# Why not sum up a judge by its **accuracy**, the share that it got right? Try that on our first
# judge, which passed everything.

# %%
agreement(truth, rulings)

# %% [markdown]
# About 70% accurate, with no skill at all: most specs are good, and it says so every time.
# **Kappa** is agreement beyond chance: 1 is perfect, and 0 is no better than guessing.
#
# Checked, but not required. Write `kappa(labelled)`, for one or more `(good, passed)` pairs.
# *Agreement* is the share of pairs whose two values match. *Chance* is the share that would match
# if the judge passed items at its usual rate without reading them. With a share `g` labelled good
# and a share `p` passed, that is `g * p + (1 - g) * (1 - p)`.
#
# `[(True, True), (True, True), (False, True), (False, False)]` has agreement 0.75 and chance 0.5,
# so it gives `0.5`. Two decimals are enough.
#
# | Rule | Holds when |
# |---|---|
# | `stamp` | On a mix of good and bad items, a judge that always says the same thing scores 0. |
# | `value` | The result is (agreement - chance) / (1 - chance), below 0 if worse than chance. |
# | `undefined` | When chance is 1, the result is `None`. |
# | `together` | The rules above also hold together, on inputs that mix their cases. |
#
# Switched off: `agreement`.


# %% answer="ch12-e5"
def kappa(labelled):
    # SOLUTION
    g = sum(good for good, _ in labelled) / len(labelled)
    p = sum(passed for _, passed in labelled) / len(labelled)
    agreed = sum(good == passed for good, passed in labelled) / len(labelled)
    chance = g * p + (1 - g) * (1 - p)
    return None if chance == 1 else (agreed - chance) / (1 - chance)
    # END


# %%
when_attempted(lambda: side_by_side(kappa(labelled), measured, titles=["Yours", "The kit's"]))

# %%
check("ch12-e5", kappa)
# hint("ch12-e5")

# %% [markdown]
# ### When does a judge add precision?
#
# The rest is reading. With a random sample of labels, you can use them *and* the judge. The labels
# say how many of its passes and fails are really good. The judge, which is cheap, reads 1,500 specs.
# We try three, from useless to nearly right: the last is a verifier that lacks one clause.

# %%
many = channels.drafts(1500)
three_judges = {
    "passes everything": lambda spec: True,
    "lenient": lambda spec: lenient.gate(blinded(spec)),
    "nearly right": Doctrine(DOCTRINE.clauses[1:]).gate,
}
helped = {"the labels alone": rates["the labels alone"]}
for name, gate in three_judges.items():
    on_sample = agreement(map(DOCTRINE.gate, sample), map(gate, sample))
    helped[f"with: {name}"] = combined_pass_rate(map(gate, many), on_sample)
many_rate = sum(bool(DOCTRINE.gate(spec)) for spec in many) / len(many)
interval_plot(helped, "pass rate", mark=("the verifier's rate", many_rate), span=(0.5, 0.85))

# %% [markdown]
# A useless judge adds nothing, and a better one adds more. The last makes 150 labels as precise as
# over 400 would be alone.
#
# ### What narrows the correction?
#
# More judged specs, which are cheap, or more labels?


# %%
def with_budget(labels, judged):
    few = agreement(*zip(*labelled[:labels], strict=True))
    corrected = {"corrected": corrected_pass_rate(verdicts[:judged], few)}
    return interval_plot(corrected, "pass rate", mark=("the verifier's rate", true_rate))


explore(with_budget, labels=(30, 30, 150, 30), judged=(300, 100, 300, 50))

# %% [markdown]
# With few labels the interval is wide however much the judge reads: the doubt is about the judge.
#
# ### Write a clause of your own
#
# A clause is a sentence for judges and a test for code, kept together. This one is not part of
# today's doctrine.

# %%
quiet = Clause(
    "quiet_judges",
    "A judging role must not send commands.",
    broken_by=lambda spec: spec["sender_tier"] == "judging" and spec["act"] == "command",
)
verdict_wall(quiet_judges=[Doctrine([quiet]).gate(spec) for spec in corpus[:60]])

# %% [markdown]
# ### Write a prompt of your own
#
# Here is the doctrine in other words, for the blind judge. Change the role or the criteria, and run
# the cell again. Can you raise detection without raising false alarms? The fake knows only a little
# English, and says if it cannot read a sentence.

# %%
my_role = "a careful reviewer"
my_criteria = [
    "Workers may never give orders to each other.",
    "A judge cannot be given commands.",
    "Judges should not learn the author or the self-score.",
    "Every command must be logged.",
]
my_trial = salt_trial(Judge(FluentJudge(), my_criteria, my_role), show=blinded)
stacked(
    salt_grid({"ours": unswayed, "yours": my_trial}),
    unread_note(my_trial.unread, channels.READER) if my_trial.unread else readable(channels.READER),
)

# %% [markdown]
# ## Quiz
#
# **1.** A new judge detects 32 of 32 planted violations. What must you see before you trust it?
#
# <details><summary>Answer</summary>
#
# Its false alarms on clean controls. A judge that fails everything also detects 32 of 32.
# </details>

# %% [markdown]
# **2.** Five runs of a judge agree on every item. Is it right?
#
# <details><summary>Answer</summary>
#
# You cannot tell. Repeats measure noise; only items whose truth you know can measure bias.
# </details>

# %% [markdown]
# **3.** A judge prefers A when A is shown first, and B when B is. Which is better?
#
# <details><summary>Answer</summary>
#
# Undecided. The position chose, not the content.
# </details>

# %% [markdown]
# **4.** A judge with a TPR of 0.9 and a TNR of 0.5 passes 70% of your agent's work. How much of it
# is good?
#
# <details><summary>Answer</summary>
#
# About half: (0.7 + 0.5 - 1) / (0.9 + 0.5 - 1). That holds only if the labelled items are like the
# judged ones, so measure again when the agent or the judge changes.
# </details>
