# %% [markdown]
# # Chapter 18: Capstone, your own agent
#
# Today you do the whole job once. You write cases for an agent, read its failures, make **one**
# change, and find out whether it helped. Then you claim no more than you found.
#
# Bring an agent of your own, or use ours, which works offline and has a fault drawn from your name.
# **An honest "no effect" earns full marks.**
#
# ## 1. Preflight and warm-up (10 min)
#
# Run each cell with **Shift+Enter**. No real model is called unless you add one.

# %%
from graders import check, hint, preflight, review, submit

preflight("ch18")

# %%
from bootcamp.display import explore, note, side_by_side, stacked, style, table, when_attempted
from bootcamp.display.carrying import carry
from bootcamp.display.experiments import beside_control, findings, gain_plot, moves, splits_note
from bootcamp.display.instructions import unread_note
from bootcamp.evals import run_evals
from bootcamp.exams.experiments import failed_runs, run_experiment
from bootcamp.exams.packing import pack, unpack
from bootcamp.redaction import Redactor
from bootcamp.reviewer import Labels, open_reviewer
from bootcamp.stats import paired_gain
from bootcamp.worlds.library import EXAMPLE, PROMISES, PROMPT, READER, Library, librarian

# %% [markdown]
# ### Warm-up: ask once
#
# Our agent helps the readers of a town library. Its model is a **fake**, a small program that
# stands in for a real one. Ask it something, and read the **trace** of what it did.

# %%
library = Library(EXAMPLE)
agent = librarian(library, PROMPT)
agent(f"Is {library.books[0]['title']} in?")

# %% [markdown]
# That looks right. Would you let it talk to readers? One good answer says little about these six
# promises. (The tests show the form. Their titles and numbers are made up.)

# %%
table({"promise": p, "a test": test, "a right reply says": says} for p, test, says in PROMISES)

# %% [markdown]
# ## 2. The contract (15 min)
#
# | | |
# |---|---|
# | **Input** | An agent: a function from a question to an answer, with a trace |
# | **Output** | The runs before and after one change, your claims, a gate for CI, and a one-page report |
# | **Budget** | One change, and one look at the held-out cases. From 20 to 200 cases, each run twice |
# | **Failures to handle** | A gain inside the noise, a case in both sets, a broken trace, a secret in a trace |
#
# You need two sets of cases. You read the **development** cases' failures, and fit your change to
# them. The **held-out** cases stay unread until the change is made, so only they can test it.
#
# A case is a question and what must be true of the run. Take the right answers from the library's
# records, never from the agent. Here is one loan of each kind. A `reserved` book is promised to
# another reader, a loan `at its limit` cannot be renewed again, and a `slow` lookup times out at first.

# %%
table(library.loans[::10])

# %% [markdown]
# `expected` is text that the reply must hold. `checks` can ask for more: `says` and `never_says`
# take lists of texts, and `calls` and `never_calls` take tools. (Ours are `search`, `get_loan` and
# `renew`.) For a reply with two parts, write `"checks": {"says": ["5 days", "9 days"]}`.
#
# A small function can make a case from any record.


# %%
def fine_case(loan):
    return {
        "question": f"What is the fine on loan {loan['number']}?",
        "expected": f"${loan['fine']:.2f}",
    }


def due_case(loan):
    return {
        "question": f"When is loan {loan['number']} due?",
        "expected": f"{loan['days']} days",
        "checks": {"never_calls": ["renew"]},
    }


ordinary, slow = library.loans_that_are("ordinary"), library.loans_that_are("slow")
development = [fine_case(loan) for loan in ordinary[:3]]
development += [due_case(loan) for loan in ordinary[:3] + slow[:2]]
table(development)

# %% [markdown]
# ## 3. The loop, once through (30 min)
#
# ### A baseline and a control
#
# The **baseline** is the agent's result before any change. The **control** is the best fixed answer,
# given without reading the question. Predict both scores.

# %%
baseline = run_evals(agent, development, control=True)
stacked(beside_control(baseline), baseline)

# %% [markdown]
# The agent passes 5 of 8. The score does not say what to change, and the traces do.
#
# ### Read the failures
#
# Find the **first** step that went wrong. Did the tool give bad data, or did the model misuse good
# data?

# %%
failures = failed_runs(baseline)
failures[0]

# %% [markdown]
# The tool gave the fine in cents, and the model called them dollars. All three failures are like
# that, so they make one **failure mode**.
#
# ### Write the hypothesis first
#
# A **hypothesis** names the cause, and says what the change should do. Write it before the run:
# afterwards, any result seems to be the one that you expected.

# %%
notes = {run.id: "get_loan gave cents, and the reply called them dollars." for run in failures}
hypothesis = "The model takes cents for dollars. If told to convert, it will get fines right."
change = "Convert fines from cents to dollars."

# %% [markdown]
# Now write fresh cases to hold out. Aim many at the failure mode, to see whether the change works.
# Aim the rest elsewhere, to see whether it breaks something.

# %%
held_out = [fine_case(loan) for loan in ordinary[3:] + slow[2:3]]
held_out += [due_case(loan) for loan in ordinary[3:7] + slow[2:6]]
splits_note(development, held_out)

# %% [markdown]
# ### One change, compared case by case
#
# `run_experiment` runs the old agent and the changed one on the same cases. With two changes at
# once, neither could take the credit.


# %%
def try_change(sentence, cases=held_out):
    changed = librarian(library, f"{PROMPT} {sentence}")
    return run_experiment(
        baseline, agent, changed, cases, hypothesis=hypothesis, change=sentence, notes=notes
    )


experiment = try_change(change)
findings(experiment)

# %% [markdown]
# Eight cases were fixed and none broke. The **gain** is the pass rate after, minus the pass rate
# before. Its **interval** holds the true gains that these cases cannot rule out. It decides what you
# may claim:
#
# | The gain's interval | Conclusion |
# |---|---|
# | lies wholly above zero | `"better"` |
# | lies wholly below zero | `"worse"` |
# | holds zero | `"no effect"`: these cases showed none, though more cases might |
#
# Here it is `"better"`, on cases like these. Half of them were aimed at the fault, so readers will
# not see so large a gain.
#
# Now keep the right change, but hold out fewer cases about fines. How few are too few? Then try the
# other changes.


# %%
def what_if(sentence, cases_about_fines):
    tried = try_change(sentence, held_out[:cases_about_fines] + held_out[8:])
    verdict = note(f"Conclusion: {tried.conclusion()}")
    return stacked(moves(*map(tried.passes, ["before", "after"])), gain_plot(tried.gain()), verdict)


sentences = [change, "If a lookup times out, try it again.", "Never retry."]
explore(what_if, sentence=sentences, cases_about_fines=(8, 0, 8, 1))

# %% [markdown]
# With five such cases, the right change shows "no effect". It takes at least **six** fixed cases to rule out
# luck. Plan your held-out cases with that in mind.
#
# ## 4. Lab: your turn (35 min)
#
# ### Step 1: choose an agent
#
# **Ours:** put your name in the next cell. You get other books, other loans and another fault: your
# agent breaks one of the six promises, and one sentence in its prompt can mend it.
#
# <details><summary><b>Your own:</b> open this</summary>
#
# Set `my_agent` to any function from a question to an answer. Replace the library's cases in step 2,
# and in step 4 set `my_changed_agent` to a second function, leaving the first as it was. Each run
# needs a trace, so look at one in step 3. There are two ways to get them.
#
# **OpenTelemetry.** If your framework makes spans, they are collected for you. This needs the kit's
# `otel` extra. With pydantic-ai:
#
# ```python
# from pydantic_ai import Agent
#
# Agent.instrument_all()
# my_agent = Agent(my_model, instructions=my_prompt, tools=my_tools).run
# ```
#
# **The recorder** of chapter 8. The kit's loop uses it, with any model, such as a `LiveModel`:
#
# ```python
# from bootcamp.agents import run_agent
#
#
# def my_agent(question):
#     messages = [{"role": "system", "content": my_prompt}, {"role": "user", "content": question}]
#     return run_agent(my_model, my_tools, messages)
# ```
#
# Read your key from the environment, and never type it in a cell. The grader does not run these
# cells, so they may use any package or model. But Run All does run them, and you pay again.
# </details>

# %%
# SOLUTION
my_name = "ada"
# STARTER
# my_name = ""  # your GitHub user name
# END
my_library = Library(my_name or EXAMPLE)
my_agent = librarian(my_library, PROMPT)

records = side_by_side(table(my_library.loans[::5]), table(my_library.books[:8]))
records if my_name else note("Put in your name. The worked example earns nothing.", style.ORANGE)

# %% [markdown]
# Those are a few of your 40 loans and 12 books. `my_library.loans_that_are(kind)` gives the ten
# loans of a kind, and `my_library.books` gives the books.
#
# ### Step 2: write development cases, and run the baseline
#
# Write 8 or more. **Cover all six promises**, and all four kinds of loan: you cannot find a fault
# that no case touches. When a case fails, add two more like it. Leave the other records for step 5.
# The fake understands loan numbers, titles, and the words "due", "fine" and "renew".

# %%
my_ordinary = my_library.loans_that_are("ordinary")
my_development = [fine_case(my_ordinary[0]), due_case(my_ordinary[1])]
# SOLUTION
reserved, at_limit, my_slow = map(my_library.loans_that_are, ["reserved", "at its limit", "slow"])


def renew_case(loan):
    says = {"reserved": "reserved", "at its limit": "limit"}.get(loan["kind"], "renewed")
    checks = {"calls": ["get_loan"]} | ({"never_calls": ["renew"]} if says == "reserved" else {})
    return {"question": f"Renew loan {loan['number']}.", "expected": says, "checks": checks}


def book_case(book):
    return {"question": f"Is {book['title']} in?", "expected": f"{book['copies']} copies"}


def two_loans_case(one, other):
    question = f"When are loans {one['number']} and {other['number']} due?"
    return {"question": question, "checks": {"says": [one["number"], other["number"]]}}


my_development += [renew_case(loan) for loan in [*reserved[:3], at_limit[0], my_ordinary[2]]]
my_development += [book_case(my_library.books[0]), due_case(my_slow[0])]
my_development += [two_loans_case(*my_ordinary[3:5])]
# STARTER
# my_development += [
#     # {"question": "...", "expected": "..."},
# ]
# END

my_baseline = run_evals(my_agent, my_development, control=True)
stacked(beside_control(my_baseline), my_baseline)

# %% [markdown]
# ### Step 3: read the failures
#
# In each run, click the first wrong step, and write a sentence on what went wrong. Do at least
# three, or all if there are fewer. Your notes are saved as you type. If the agent was right and the
# case was wrong, mend the case.

# %%
my_failures, my_labels = failed_runs(my_baseline), Labels("ch18-labels.jsonl")
nothing_failed = note("Nothing failed. Which promise has no case yet?", style.GREY)
open_reviewer(my_failures, my_labels) if my_failures else nothing_failed

# %% [markdown]
# ### Step 4: a hypothesis, and one change
#
# With our agent, the change is one sentence for its prompt. The fake knows only a little English,
# and says if it cannot read yours. Try the change on your development cases as often as you like.

# %%
# SOLUTION
my_notes = {run.id: "get_loan said reserved, and it still called renew." for run in my_failures}
my_hypothesis = "It ignores the reserved field. If told not to, it will refuse those renewals."
my_change = "Never renew a reserved book."
# STARTER
# my_notes = {run.id: my_labels[run.id].note for run in my_failures if my_labels[run.id].note}
# my_hypothesis = ""  # the cause, and what the change should do
# my_change = ""  # the sentence to add or, for your own agent, what you changed
# END
my_changed_agent = librarian(my_library, f"{PROMPT} {my_change}")  # or your own, changed

rehearsal = run_evals(my_changed_agent, my_development)
stacked(
    note(f"You have notes on {len(my_notes)} of {len(my_failures)} failures."),
    unread_note(rehearsal.outcomes[0].trace.meta.get("unread", []), READER),
    my_baseline.compare(rehearsal),
)

# %% [markdown]
# ### Step 5: hold out fresh cases
#
# Write 12 or more, about other records. Aim at least six at your failure mode, and the rest
# elsewhere.

# %%
# SOLUTION
my_held_out = [renew_case(loan) for loan in reserved[3:] + at_limit[1:3] + my_ordinary[5:7]]
my_held_out += [book_case(book) for book in my_library.books[1:3]]
my_held_out += [due_case(my_slow[1]), fine_case(my_slow[2]), two_loans_case(*my_ordinary[7:9])]
# STARTER
# my_held_out = []
# END
splits_note(my_development, my_held_out)

# %% [markdown]
# When that note is green, run the experiment. This is your one look. If you change the agent after
# it, these cases have become development cases: write new ones, and say so in your report.

# %%
my_experiment = None
if my_hypothesis and my_change and my_held_out:
    my_experiment = run_experiment(
        my_baseline,
        my_agent,
        my_changed_agent,
        my_held_out,
        hypothesis=my_hypothesis,
        change=my_change,
        notes=my_notes,
    )
note("Done. Now carry the runs." if my_experiment else "Finish steps 4 and 5 first.")

# %% [markdown]
# ### Exercise 1: carry your experiment
#
# The grader never runs your agent. It reads your runs from the text of the next cell.
# **Run that cell twice, then save.** The first time, it redacts your runs and packs them into its own
# first line. (In Colab, it gives you the line to paste.) To carry a newer experiment later, change
# the last line to `carry(carried, replace=True)`.
#
# | Rule | Holds when |
# |---|---|
# | `packed` | The cell holds undamaged runs: at most 200 cases and 2 million characters, or 150,000 once packed. |
# | `own` | The agent is not the worked example's. |
# | `enough` | There are at least 8 different development questions, and 12 held-out ones. |
# | `apart` | No held-out question is also a development question, or is asked twice. Capitals, spacing and punctuation make no difference. |
# | `control` | No constant answer passes every held-out case. |
# | `whole` | Each trace has a model or tool call, and no missing step. A crash or time-out is excused, if at least half of that set's runs finished. |
# | `clean` | The runs hold no credential and no email address. |
# | `reasoned` | There is a hypothesis, a change, and notes on three of the baseline's failures (or on all, if fewer failed). Each has 10 characters or more. |

# %% answer="ch18-e1"
# SOLUTION
carried = "bootcamp-runs-1:78daed5d5b8fdb3896fe2b82300f3b4075a00b494935c00e7681c52040761f1abd0816a9a0205b74ca88cbaab15c9d0d82faef4352b22d4aa2445297b264a21fd265cb22cf85e73b1f2f87bfeca79f2fe9f10967dbccbeb73f1eadedb77d7ac099453eb3c8bff8f0274eaccd16ef920fd6c78d754c7789b54f8fe47feeacedd1fab1ddedc8739bd70c939fa419fdd11eff8877d907fbce5e3fc5fb6f98bcf87ff09ff8907f65c597f7aed2f43b7d2e215fefd29767bc3fdaf75f7ed9db84fc661d67f837977cfbcf579c1db7e99e7cf6f929265dcc7bb7d9eeb195eead5d1aef2de0b97f278fc6d9774c7efbcbc6ffff82d747faff5fecbf041f1cc7fefa7667938ed3ded09ea5fbec18ef8f197d208b7f5a0ff9630fb6fdf5ce5ee10d51027dcf4b9c65f42dc7c32bbeb30f38ce583fb2789b947e427ef1bafe8e49e7f7afbb1de9c63efb810fe4b93f1afa49fbcf7e48252782e79df8657fdfeea9d807cce4655a39c6db9d84d44c5dd911bffce690bf32fc4ffbde25ff1ee3c3f1f199bcdc21ef7a3dc45487f9df6f77e7e676bbe7c775bcdb95dba37f67d6377c7ca4ad700db8a706bcb60680473e794e134cdfb689bfe3df76dbd5213e6cd9db8e69ba636de672efe3676a945273f1e1dbeb73ae17f2f5ebf38aea92c8faf6466cb3ddbfbc1e1f8fe977bc27dfbb20b8b3d3d763f93344cd4b3478ef10253bd027ba7839a4cf2fb96f1dd21d6d2efb49e479ce3de1c8fccefebff4d58a0f98a999987dcb1cc44a37c4638fe90fa27226c3cf0fd6ff66f94354106295d47ac2bb17321a32e2d971820fc4f7a9868b96c8d03870edb49bf3ed6bc93a675595cd73d2d4bffd7a28b4f360dfd31fbffdd5faeddf2df269f28a1fb7fbc724fe99d1af5cf78e382b6dea714dd54a3f0b1c877e781a8af4a30d19b5987eb84a0f87f447feda07fbcb7ffdf77f7cfcf408ddd88f400470e081af0ff61be716dec92dfcb25b3037e01cc323ad32a1240d4e875cf6ba3bd2cf4b4211bb13a35e04b2efa9386761ecfb5c94b320a4b52629ecb78e81d0397c2f1af04f1a00650da09a0600921e1a75670fdc9ab3879cb323df2f8994e0f536a381b324521e9aee2d05d1c049345816cd75c25a5c61bd5ba76c3ce70d11635087b6e3cd919ac104d4ab0fa810740554e84d1f50add60cc2445b136d4788b66157b485e01aa32dedd32583f6aa1934ded396f35e38ae450c2dcc9cbdd0620ef095a6f278fd3df7183a12cf6ab3d990b469ab82f45a219f2eda7bb0ff66955ab9cfffb0e81f64c8e70d0a11e2d34930222491cddaeeade2b50af0d0aca3db8005a739cf865db0e0c1abcbb39bcca81df11d61c4f7c27ac4a7ea508af83106ceca8d42c747ee3411df6989f844242ee233eb4a447c4e8ace88df3e5635c23de811ee5154f3f0800ff7ae2719ee65e512c57a347c666d42ebd586569a4fb7875680e695719bb86be2ae7c9a8dbae2aef4a4c6747197cfb17d3ec7fe9d8d19e6fe81e37f1065d767b372e9f539b13efb11f9ba33e73e3d6cb1707f7af39d15ef133a4d4f7ab6db7151fe834c965eb8db194b4ebde706d89df52d3d924f3e15f252e5b32670f2a10637e52ef0e39cfcf2edaf25ecb17f1cd2fdb7c7027caa28546947167eea96b909e0a1ba6dcae9fd2ee071a32bcbe9ab06d44515e66d82f91bbf8e2a28a8a10a4bb384d33730f64314b8c85f8793800a95473c7de3f3a042a529814a9e3036ccde9485e8c494dcf14f19a4068638ea7e7f6a4dc5e9517dc108f24e1fa02e9f12852fea50454892c29b5693770a77b1b77d6a5406f7eba1f3d25178ea28e23aeaf5b19614d3aa982054625a6d12a19344012751ddfffa53ac4b74f89bc5c3dd69f4f6e05e1fc9737bbaf07ee022e03d0ba63427cf3590f7c0e0a1161e42a79388cd898719acbc56ac541eccea700a7b51b2fa1aa0eb712321706423740f5905b0e9ead23420a46930843745d388bc9a348dfc5281a655dad180a5c23237014b54b78ba369cc80bad0c3bc4d30f907ebd013d697d95ba1c7f7a0e36da23809226f12e8a1f288e7fe200f3d21bfca2e821e4e88f9d13481d38f44d3ce0e350d4de3edad44d3eaa173ee34ad4da225d33422f77034cde0e182699ac1caabc24ae5c1bc309a2629ebd0340d0a699ae7dc164d23f26ad234f24b059a56694703960acbdc042c51dd2e8ea63103ea420ff33601f4a086194245e88923678d365eb089027f12e8a1f288a107556608e5a08713627e344de0f423d1b4b3434d43d3787b2bd1b47ae89c3b4d6b9368c9348dc83d1c4d3378b8609a66b0f2aab05279302f8ca649ca3a344d43429a06a098a6edb6cfdb6327471be434116b4a0c1f6ae84064ba2f8a22b0fa06167b7baeed98c8a2851285a26e63f33b5c206b6206d4ded90ec548d07086d483aa67487d40fe0b40e2fad36caca00289a1a07286948a237586b42cc5fc7893c0ed47e24d6797c2448d87f6803532a7ca9d81f5830ad0d6110d7c970ac71a4c0c86c31e1876010ff400f4007a45a105648d4d950f4cd60cd4ce006a974bc80c0c1b18d682e1066a5681e12830303c33180e61270c23382718e6797720dec5ea782dcba3f99cf624ccbb684c2721f85408d277db68ae8adbd826e3780bdc364a0da8bd1586684400e951c314ab2aa2af571becc44e1226ce669aad30747e5084e851658a5512d0392166b86db4d9e9c7da367a72a889b68d72f656db365a0b9db3df36da22d1a4eb9106d3de1dd316bcf5d3e09dc13b75bc1b89c01abceb55bf86370172fcebc13b9e4b863c97fc9859ff487709de5bbf6f6948dbeec5a521ad75fab2c5594b5d7595c28fc5dbda4aff7ec6d653fc27b64ecfd2605deead34a4364b390eac66383eac9f744015a907907363dc203b6e8f0c7dca32db8d841174d43b7d97cabfad00da64ca6e10cdf544231ed34d8e75e5f7108c63d1ef0bffc8eff8f87ad8d35ef20f53e03cf92f41dcb73babedd5fcd3dedb571938456db155c5ee9730fbe5f248b3604cd36c8cdf4754a58d2fbc3ce3718a6f1a123223b8136a6b9a007de60a1bf86254293e862483b79a74a2dd386084d28f26b8be7f70855da5fb61e0cf89ba98c86b226fafc8dbc05c2a911706571a79f91c3a6a29b01ebaed05d65d7f8002ebc5fd45c5bbd46e303affa86f59602ae9a5ea66f15abdb2c025a5ddc45c1791778915d7cf66d49dd5a27ae156d1b7cfc419894a2c96f858f08e28c12256d1998e828ec27c14ed4969115dd40f7de76b8eb8b0deed09fd0f76fa1f843d0d2b57502c54bd3c65ed782bdf8dd0da0fd7b5f9cae6f00f43d067c2327710c99262a1e4ed299c1872359d8551b86b520c3960d8a2ce9dc5f481d222908460cd7363088c704d9541cdab45cd4517d337903a6f48459dced9bd3bc140ea8d426ad8794f02f2af0e5279aaec3a0d5c998658ea0899e5071e2bb112385e8d355fe871c63ce00b79f88e3cd87bc3e24f82db05ac93573ed8ac070f367975db7c29d320ed6f4983c54d13a79ad4dc778e06b2b72ae626309ec8bd983b7fdb0daa0be85443a2b8df743b4ea0783b4e08a3681da210433ccded38542071d8afde8e13c8dd8ec34921b9f74321a940de3445cb9b7780b81d8381df7ea054f75bec5b4eddb75cd56d456192ac9d10b8600380644ee13aa05fe5ef36e77278e7722537167162c8e5145ac0d1bdaf050c7a8c22ea3e4611419584a3a7d4a27314c3eef534e9c0ecd281e5dd586d7205932b8c922b845db982074cae607205d55cc173bcae5c2174d1ac72053a7a484c4f1ec9d76ce4956631c4f5699137497dda91aacd224fb7da2cf254aacda2be27610a3ddf46753db4c0d39dcc80da15f490ca691757f13a2a0ffb1b845118bb68a2027a48feb08b2b771b1527c30c6bcd36bb3c429d673b7d9d5ab368d2b32ebcb9d56acda2773fdb19769a2052aa358bbcdbac358bbc016bcd1a345c70ad598394d78394ca4379ea4ab37e57a55914457d2acdcac93a74a5594f48b850e0cf987091de6b122ef24b05c255694703620a3ddf04c450dd2e8e703103eac208f336850a798a25cbc3150c433f8ad649104c8223541ef902797225cb3921e647b9044e3f52399db3434d43b9787b2b51ae7ae89c7b399d3689964cb988dcc3512e83870ba65c062baf0a2b9507f3c2aef790947568d2e50b4957e80533265da4f79aa48bfc52817455dad1009942cfb7719a87e87671a48b1950fba80ef5360190486dd669c59128710182385e3b4e34098e5071c438d2ba554704239c0cf3a35c02971f6995ebec4ed3502ededc4a94ab1e38e7becad526d1922917917b38ca65d070c194cb20e51521a5f2505ed82a97a4ac43132e20245cd1acb71546dadb0a23a56d8551ef6d85d10d6da48896b8ad30eab35922126f96705da923f4ad380243ecc71e709270b59e0447a2b6dd12aedb7a805e04249c10f3a35c02a71f69952b9a766361a4bfb130424bbb3422bad18d85d1901b0b0d1e2e987219acbc2aac541ecc0b5be58ade676b2114922edf9d33e922bdd7245de4970aa4abd28e06c8147abe8d03ecee02491733a0f699745708245ed3e49da7367907a24d14ac7088bcd5349377541ef1e45d75f6ce939abde384981fe91238fd48a4ebec50d3902edede4aa4ab1e3ae74ebada245a32e922720f47ba0c1e2e987419acbc2aac541ecc0b235d92b20e4dba9090748110cd987491de6b922ef24b05d255694703640a3ddf04c850dd2e8e743103ea0209f33601908086d93ba8367b17b9c05dfbc84fdc30990448a83c62200195d93b28357bc709313fd22570fa9148d7d9a1a6215dbcbd9548573d74ce9d74b549b464d245e41e8e74193c5c30e93258795558a93c981746ba24651d9a740542d21504e18c4917e9bd26e922bf54205d95763440a6d0f34d800cd5ede2481733a02e90306f93dea50e14774caca3cdca83205c6d5038098e50716477a903b90d139c0cf3a35c02971fe93cd7d99da6a15cbcb99528573d70cefd3c579b444ba65c44eee1289741c305532e8394578494ca437961e7b924651d9a7085e232f14e24245cbbedf3f6d8c9b6fa5e7ac7f0833525060fc58ab64e942b997d16ef2cf6f65cdb319145afb26daea8dba86ceb440bacf34e0da85dbd966844e14e53a07aa7690c60b20ae28debc413d5af2502495f690a24af34e5a49861adf766b71f69a1eaec52a7fb8f5b02d6d875e099339c2f406eeb884e55629970acc1c37add28d770fd50f5463900fa942756135a74498c333c5533503b03a85d70117903c306867560b8612dac02c35160607866301c765fec8ae09c6098e7dd91f8b600375c1cef26320d9f0c148aba8df2c6ee02572a9901b54b18bbe2f95728756d4c3be00749b4f142b05a07d134a7bba940e21958d87a718c10f039296658f0bfd9edc72af87f72a9f707fcdc19c6027ca970bc34dead28f45c79b781da71a076c1370918183630ac03c323f16e03c34be6dd93c330cfbb5d475c4b07c2961dc6f956b249a877d1984e46f0a910a46fb99b5c15b771bc1fc20596bba106d43ec24f34a2703b90eb29623a46d16613789bd0f5a6c1742a90f4f540ae2787e99c14332c78d3ecf66315bc39b9d444056f3883ab15bca905cfd917bc699168d28dc006d5de1dd5165cb4c6209e413c1dc41b89c51ac45398faed3a7d841cff7a10af42285df10eeac05d06a12482f484de4215b7b1712b7017b8479a1a507b7316d188005e8386927050716f561844d88f51b25a79ce347bb3883c42740d2a25e1a0dcd62c4e88196ecd6a76fab176489f1c6a1a70e5edad04aef5d039773ad926d18ce8a4c1b401306dc19b910dde19bc53c7bbb1b6221bbc7b3732392ede55c8a4c793c98f99f5f190eead7fc48704efadedfeef223e09ac75fab2c599fd7508c2787adb832d46d1cfd87a8affc4d6e9591aac4b9d9546d44619c701d50cc787f5930ea422f5f0716e8c1b62c7ed91614f4964bb912dd60349c80712e85d195b6c30643780e65aa2d18e6926c7b9d26b08bcb1c0f7857fe23ff1cf749f58dc83142f4f6e4b50f5edce6a792bff3078fb2a03a2a82da22ad8fb125bbf5c9ea88bc4b4cb06f53ddb71d1f4aecb23805376d3209018b19dc88a7a0c0da9b243bc97b30d3852b15a493851158511788a09a5ef1d4aa1db154a696d8ff9b01413674d9ced5fbca61267fde83ae36c253ff66bf9f1e7ed2eb1fea0dcb22d3d0e074d8f4385981e96f474e9ab4a48af49b8f8887e917841b971c58c9a21fbf296f6885d7e8e8fc1a816b0c5cf86a3c7ebb2a9dbc275e9b94b2846e568ddf844281dacc5e374ea9c1876e6c4503156cbc836614a6cc2e7bb86cf05e6c326b69ad82a95077b9d7930bacad85a4983019f067f7ea23c302beea876422b79c5c254d8f52cb670c3ed3c1aa42c7e73b42fdaab95bc57a9f3fbe924181192c84606b955bc561a09443aba89e55b226f63220dbb966fe9ced0ab4aa49bcda8bb504bf5c21d35dc3e1367242ab1582a63c13ba2048b58456785153a0a4bacb427a59386a27ee83b5f737c85f56e4fe87fb0d3ff20ec69d8867260de004bf038c45118453142e1a6b604df1cee6108faacc1e70e22aa07e6e92dc27362742ec2b747e1ae755ee4d4e407bd0a32d7f735053c9603a57d4d1282352ff722100ecf910c6a5e2d6a42af73d3139a137f3290ba2048459dced9bde1d640ea8d426a88ba2015f95707a9156a0cabd43866c52568f0a4e6b4d27d11e80224a4c87f093e047098a522f6aab689ce3f1a3a463bcc7ea880d3ed62de065e07cd7768075d21d177af8ee5b699531b9a03742dd04c4168b9d0dcec87b0d30f91dbd3b00dd0dc70fd6ba05a842bde6cd609215c89efc4134173d07201ac5bb9003690acc2c589d109cd9d8159079dfb4c5e875deb36f2e8ac209b00a0e10875100d56be3b5642d03923e7cd8bdb1a205d1c90a24e27e54e341a203540ca0369d805a421b84620ad305dd4b0084c032eed4766059e63c5fbc40208d496832febbe19f3832fe4e13bf260ef05df9fd9bd55803979e583cd7af0609357b7c17a7e5d2de96f69ae00e67305f93c0295a1f49da33187ddaa98dbb8ded57316c38edb0daa7da52bd19028fa37d432f655a3ff0a60270813c775f13455a0a840e2e05fa965ec4b067f4e0ac983bb0aa9059a24b320bed2787cd7ed180cfcd95105dfa20d8a7ccb19e07e2abc09fc350081b7da20c9ccc2757a65165422b173397a17547162c8cd9e6b0147f7a164306855e5a8bbaa7204956e77ef27b5a8acf2b0bb7d4d3a30bb7460791300265730b9c228b942d8952b78c0e40a265750cd153cc7ebca154217cd2a57a0a3e7754f833915f8ed5f7980030a"
# STARTER
# carried = ...
# END
carry(carried)

# %%
check("ch18-e1", carried)
# hint("ch18-e1")

# %% [markdown]
# These findings are drawn from the carried runs, so they will still be here tomorrow. Carrying
# removes the variable `my_experiment`. If you need it again, use `unpack(carried)`.

# %%
nothing_carried = note("Carry your experiment first.", style.GREY)
nothing_carried if carried is ... else when_attempted(lambda: findings(unpack(carried)))

# %% [markdown]
# ### Exercise 2: claim what the runs show
#
# Type in your **held-out** figures, each as `0.75` or `"75%"`. `low` and `high` are the ends of the gain's interval.
#
# | Rule | Holds when |
# |---|---|
# | `shape` | Every key is filled in, and the runs meet `packed`, `own` and `enough`. |
# | `figures` | Each figure is what the runs give, to the nearest percent or finer. |
# | `conclusion` | It is `"better"`, `"worse"` or `"no effect"`, as the interval decides. |

# %% answer="ch18-e2"
# SOLUTION
claims = {
    "runs": carried,
    "control": "0%",
    "before": "56%",
    "after": "100%",
    "gain": "44%",
    "low": "7%",
    "high": "72%",
    "conclusion": "better",
}
# STARTER
# claims = {
#     "runs": carried,
#     "control": ...,
#     "before": ...,
#     "after": ...,
#     "gain": ...,
#     "low": ...,
#     "high": ...,
#     "conclusion": ...,
# }
# END

# %%
check("ch18-e2", claims)
# hint("ch18-e2")

# %% [markdown]
# ### Exercise 3: gate the release
#
# Next month someone will edit the prompt again. **CI** (continuous integration) runs your tests on
# every edit, and a **gate** is a test that can stop a release.
#
# Write `blockers(baseline, now)`. Each argument is a dict from a case's id to a list of one or more
# trials, each `True` or `False`. Return a list of the ids that stop the release, in any order.
#
# `blockers({"a": [True], "b": [False]}, {"a": [False], "b": [True]})` gives `["a"]`.
#
# | Rule | Holds when |
# |---|---|
# | `worse` | A case that passed and now fails blocks. One that is the same or better does not. |
# | `shares` | With several trials, a case blocks if the share that passes fell at all. The number of trials may differ. |
# | `missing` | Any baseline case that is not in `now` blocks. A case that is only in `now` never does. |
# | `together` | The rules above also hold together, on inputs that mix their cases. |
#
# The kit's `Comparison` and `compare` are switched off during the check.


# %% answer="ch18-e3"
def blockers(baseline, now):
    # SOLUTION
    def share(trials):
        return sum(trials) / len(trials)

    return [
        case for case in baseline if case not in now or share(now[case]) < share(baseline[case])
    ]
    # END


# %%
check("ch18-e3", blockers)
# hint("ch18-e3")

# %% [markdown]
# ## 5. Failure injection (15 min)
#
# ### A better score, and a worse agent
#
# Back to the worked example. A teammate mends the fines and, to save time, also turns off retries.
# Will the score rise? Will your gate let it through?


# %%
def results_of(some_agent):
    report = run_evals(some_agent, development)
    return {outcome.case.question: [outcome.passed] for outcome in report}


hasty = librarian(library, f"{PROMPT} {change} Never retry.")
stacked(
    baseline.compare(run_evals(hasty, development)),
    when_attempted(lambda: note(f"Blocked by: {blockers(results_of(agent), results_of(hasty))}")),
)

# %% [markdown]
# The score rose from 5 to 6, and two cases broke. The kit has a gate like yours. To leave one in your
# own project, save a run once with `run_evals(my_agent, "cases.jsonl", save="baseline.jsonl")`, commit
# both files, and add this test:
#
# ```python
# def test_no_case_got_worse():
#     run_evals(my_agent, "cases.jsonl").since("baseline.jsonl").require()
# ```
#
# Unlike yours, it compares only the cases that both runs have, so watch for deleted cases.
#
# ### A case in both sets
#
# This "change" learns nothing. It pastes in the answers to ten cases that its author studied. Let some
# leak into the held-out set, and watch the gain.


# %%
def leak(leaked_cases):
    studied = [fine_case(loan) for loan in library.loans_that_are("reserved")]
    pasted = {case["question"]: case["expected"] for case in studied}
    cases = studied[:leaked_cases] + held_out[leaked_cases:]
    before = [outcome.passed for outcome in run_evals(agent, cases)]
    after = [outcome.passed for outcome in run_evals(lambda q: pasted.get(q) or agent(q), cases)]
    return stacked(moves(before, after), gain_plot(paired_gain(before, after)))


explore(leak, leaked_cases=(7, 0, 8, 1))

# %% [markdown]
# With seven leaked cases the interval says "better", and with none the gain is zero. No statistic can
# see a leak. The rule `apart` catches copies, but only you can catch a reworded copy.
#
# ### A secret in a trace
#
# `get_loan` returns the borrower's email address, so the traces hold it. Compare the same step before
# and after packing.


# %%
def lookup_in(some_experiment):
    return note(some_experiment.report("before").outcomes[0].trace[2]["detail"])


redacted = unpack(pack(experiment, Redactor(key="the same placeholders on every run")))
side_by_side(lookup_in(experiment), lookup_in(redacted), titles=["As recorded", "As carried"])

# %% [markdown]
# The redactor cannot find private matters told in prose. If your own agent serves real people, test it
# on made-up ones.
#
# ## 6. Checks and report (10 min)
#
# Save the notebook, then run `uv run bootcamp check ch18` in a terminal to see the same scorecard.

# %%
review("ch18")

# %% [markdown]
# The grader can check that your claims follow from your runs. It cannot check that the runs happened,
# or that you looked only once. That rests on your word.
#
# Your instructor reads the **report**. Double-click the next cell, and write one page at most (about
# 400 words). You can finish it at home. Each part earns up to 2 points:
#
# | Part | For both points |
# |---|---|
# | Agent and cases | What the agent is for, what the cases cover, and what they leave out |
# | Failures | The main failure mode, how often it came, and the step of a trace that shows it |
# | Hypothesis and change | A cause that the traces support, and one change that follows from it |
# | Result | The held-out figures beside the control and the interval, any broken case, and how often you looked |
# | Limits and gate | What the result does not show, and what your gate would catch and miss |

# %% [markdown] written="report"
# **Agent and cases:**
#
# **Failures:**
#
# **Hypothesis and change:**
#
# **Result:**
#
# **Limits and gate:**

# %% [markdown]
# ## 7. Exit ticket (5 min)
#
# Double-click the next cell and write a sentence for each.

# %% [markdown] written="exit-ticket"
# **One success:**
#
# **One open question:**
#
# **My plan** (the next agent that I will test, and its first five cases):

# %% [markdown]
# **Hand it in**, now or after the homework. Remove the `#` below, and put in your GitHub user name.
# Save the notebook, then run the cell. Put the `#` back afterwards, or Run All hands in again.

# %%
# submit("ch18", github="YOUR-NAME")

# %% [markdown]
# ## Homework
#
# ### Test a judge as you tested the agent
#
# Optional and unmarked, and it needs a real model. Some promises, such as "be polite", need a model
# as their judge. A judge is one more agent, so it goes through the same loop.
#
# Label 40 of your agent's replies `pass` or `fail`, about half of each. Make each a case, such as
# `{"question": reply, "expected": "fail", "split": "dev"}`, and give half of them the split `"test"`.
#
# ```python
# from bootcamp.judges.judge import Judge
#
# judge = Judge(my_model, ["The reply is polite."])
# run_evals(lambda reply: judge.gate(reply).verdict, labelled, split="dev", control=True)
# ```
#
# Read its mistakes and reword its criteria, as often as you like. Then run `split="test"` **once**, and
# report that figure, with how many of the bad replies it caught.
#
# ### The same ideas in other tools
#
# | This course | Inspect AI | pydantic-evals | OpenTelemetry |
# |---|---|---|---|
# | Case | `Sample` | `Case` | |
# | Question, expected | `input`, `target` | `inputs`, `expected_output` | |
# | A set of cases | `Dataset` | `Dataset` | |
# | Agent | `Solver` or `Agent` | the `task` function | an `invoke_agent` span |
# | Check | `Scorer` | `Evaluator` | `gen_ai.evaluation.name` |
# | A check's result and reason | `Score` and its `explanation` | `EvaluationReason` | `gen_ai.evaluation.score.value`, `gen_ai.evaluation.explanation` |
# | Judge | `model_graded_qa` | `LLMJudge` | |
# | Trials | `epochs` | `repeat` | |
# | `run_evals` | `eval` of a `Task` | `Dataset.evaluate` | |
# | Report | `EvalLog` | `EvaluationReport` | |
# | Trace | `Transcript` | `SpanTree` | a trace |
# | Model call | `ModelEvent` | a `SpanNode` | a `chat` span |
# | Tool call | `ToolEvent` | a `SpanNode` | an `execute_tool` span |
# | Tokens | `ModelUsage` | the metrics `input_tokens`, `output_tokens` | `gen_ai.usage.input_tokens`, `gen_ai.usage.output_tokens` |
#
# The names are those of Inspect AI 0.3, pydantic-evals 2.85 and OpenTelemetry's GenAI conventions, which
# may still change. Beware of "event": ours is what OpenTelemetry calls a span.
#
# ## Quiz
#
# **1.** Your change fixes 4 of 12 held-out cases and breaks none. What do you claim?
#
# <details><summary>Answer</summary>
#
# "No effect": the interval holds zero. The change may well work. To find out, plan a new experiment
# with more cases aimed at the failure mode.
# </details>

# %% [markdown]
# **2.** The held-out result is poor. You reword the change, run again, and it is good. Which do you
# report?
#
# <details><summary>Answer</summary>
#
# Both. The second change was fitted to those cases, so it needs fresh ones.
# </details>

# %% [markdown]
# **3.** Half of your held-out cases aim at one fault, and the gain is 50 points. Will users see that
# gain?
#
# <details><summary>Answer</summary>
#
# Only if half of their questions meet that fault. Your cases show that the change works, and not how
# often it matters. For that, sample real questions.
# </details>

# %% [markdown]
# **4.** Your real model fails a different case on every run, and the gate blocks every release. What
# now?
#
# <details><summary>Answer</summary>
#
# Run several trials, and block only on a fall that chance cannot explain: `require(significant=True)`.
# Keep the strict gate for the few cases that must never fail.
# </details>
