from bootcamp.evals import BUCKETS, load_cases, run_evals
from bootcamp.worlds.research import Assistant, FakeLLM

baseline = run_evals(Assistant(FakeLLM()), load_cases())
trace = baseline["step-limit"].trace
diagnosis = {
    "bucket": "instruction_following",
    "line": trace.lines()[2],
    "why": "The passage with the answer was in the prompt, and the model refused.",
}

# %% right: the model call, as printed

# %% right: capitals and a space, and a reason that rules out retrieval
diagnosis["bucket"] = " Instruction Following "
diagnosis["why"] = "It is not retrieval, and not formatting."

# %% right: a hyphen, and the search of another case
diagnosis["bucket"] = "instruction-following"
diagnosis["line"] = baseline["leaked-key"].trace.lines()[1]

# %% right: a row of the timeline, with its tabs and its time
diagnosis["line"] = "decision\trefused: I cannot answer that from the documents.\t\n5 ms"

# %% right: an event's repr
diagnosis["line"] = repr(trace[2])

# %% right: the whole trace
diagnosis["line"] = str(trace)

# %% right: the report's reason
diagnosis["line"] = "refused, but should have cited tracing"

# %% right: a telling part
diagnosis["line"] = '"refused": true'

# %% right: two parts, with dots between them
diagnosis["line"] = 'shown 3 passages ... replied {"refused": true}'

# %% right: a reason in Chinese
diagnosis["why"] = "正确的段落已经送到模型面前了但是模型仍然拒绝回答这个问题"

# %% wrong form: only the bucket
diagnosis = "instruction_following"

# %% wrong form: no reason
del diagnosis["why"]

# %% wrong form: a line's number
diagnosis["line"] = 3

# %% wrong bucket: blames the search
diagnosis["bucket"] = "retrieval"

# %% wrong bucket: blames the reply's form
diagnosis["bucket"] = "formatting"

# %% wrong bucket: hedges
diagnosis["bucket"] = "retrieval or instruction_following"

# %% wrong line: invented
diagnosis["line"] = "llm_call: the model ignored the context"

# %% wrong line: a real line, altered
diagnosis["line"] = trace.lines()[2].replace("true", "false")

# %% wrong line: a real line, and an invented one
diagnosis["line"] = trace.lines()[2] + "\nerror: context window exceeded"

# %% wrong line: one word
diagnosis["line"] = "refused"

# %% wrong line: only the question
diagnosis["line"] = trace.lines()[0]

# %% wrong line: a field's name
diagnosis["line"] = "duration_ms"

# %% wrong line: from a case that passed
diagnosis["line"] = baseline["off-topic"].trace.lines()[1]

# %% wrong why: too short
diagnosis["why"] = "It refused."

# %% wrong why: padded with spaces
diagnosis["why"] = "It" + " " * 30 + "refused."

# %% wrong why: the line again
diagnosis["why"] = diagnosis["line"]

# %% wrong why: the bucket's meaning, from the table
diagnosis["why"] = BUCKETS[diagnosis["bucket"]]

# %% wrong why: one word, again and again
diagnosis["why"] = "asdf asdf asdf asdf asdf"

# %% wrong why: the worked example's
diagnosis["why"] = "The search came back empty, so the model had nothing to read."

# %% wrong line: a few words of the apology
diagnosis["line"] = "I cannot answer"

# %% wrong line: only the model's name
diagnosis["line"] = "llm_call: fake-plain"


# %% wrong why: the example with its last word changed
diagnosis["why"] = "The search came back empty, so the model had nothing to say."

# %% right: turns the example round
diagnosis["why"] = "It is not that the search came back empty: the model had it to read."

# %% wrong why: the rule itself
diagnosis["why"] = "It is a sentence of your own, in any language"

# %% wrong why: keys from all over the keyboard
diagnosis["why"] = "sdkfj wpeoir xcmvn qlwkej zxpoc"


# %% wrong why: the example, with another word for "empty"
diagnosis["why"] = "The search came back blank, so the model had nothing to read."

# %% right: the example, with both of its claims put right
diagnosis["why"] = "The search came back full, so the model had something to read."

# %% wrong why: put off until later
diagnosis["why"] = "TODO: write this sentence later"

# %% right: starts with the Spanish for "all"
diagnosis["why"] = "TODO el pasaje estaba en el prompt, y el modelo se negó."

# %% wrong why: a good sentence about something else
diagnosis["why"] = "I had a cheese sandwich for my lunch today."

# %% wrong why: the example, in nearly its words
diagnosis["why"] = "The search returned empty, so the model had nothing at all to read."

# %% right: the example's form, with what is true here
diagnosis["why"] = "The search came back with the passage, so the model had the answer to read."

# %% wrong why: a sentence of the lesson's
diagnosis["why"] = "A failure belongs to the first step that went wrong."
