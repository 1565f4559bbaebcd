import re

from bootcamp import kit
from bootcamp.exams.packing import pack, unpack

lesson = kit.ROOT / "sessions/ch18-capstone/instructor/lesson.py"
solution = re.search(r"bootcamp-runs-1:\w+", lesson.read_text(encoding="utf-8"))[0]
runs = unpack(solution)
first, last = runs.development[0], runs.held_out[-1]

# %% right: the change did nothing
for case in runs.development + runs.held_out:
    case["after"] = case["before"]
carried = pack(runs, redact=False)

# %% right: one run crashed and left no trace
last["after"] |= {"passed": False, "bucket": "crash", "events": []}
carried = pack(runs, redact=False)

# %% right: an editor wrapped the line
carried = "\n".join(solution[start : start + 80] for start in range(0, len(solution), 80))

# %% right: sums that differ only in a sign
first["question"], last["question"] = "What is 1.5 + 2?", "What is 1.5 - 2?"
carried = pack(runs, redact=False)

# %% right: nothing failed, so there are no notes
for case in runs.development:
    case |= {"before": case["after"], "note": ""}
carried = pack(runs, redact=False)

# %% wrong packed: half of the line was pasted
carried = solution[: len(solution) // 4 * 2]

# %% wrong packed: a digit was changed
carried = solution[:-1] + ("1" if solution.endswith("0") else "0")

# %% wrong own: the worked example's agent
first["before"]["events"][1]["model"] = "fake-librarian-example"
carried = pack(runs, redact=False)

# %% wrong enough: eleven held-out cases
del runs.held_out[11:]
carried = pack(runs, redact=False)

# %% wrong enough: one development case, eight times
runs.development[:] = [first] * 8
carried = pack(runs, redact=False)

# %% wrong apart: a development case in capitals
last["question"] = first["question"].upper().rstrip("?")
carried = pack(runs, redact=False)

# %% wrong apart: a fixed case counted twice
runs.held_out.append(runs.held_out[0])
carried = pack(runs, redact=False)

# %% wrong control: saying nothing passes every case
for case in runs.held_out:
    case["constants"].append("say nothing")
carried = pack(runs, redact=False)

# %% wrong whole: a lost step
del last["after"]["events"][2]
carried = pack(runs, redact=False)

# %% wrong whole: no instrumentation
first["before"]["events"].clear()
carried = pack(runs, redact=False)

# %% wrong whole: the changed agent always crashed
for case in runs.held_out:
    case["after"] |= {"passed": False, "bucket": "crash", "events": []}
carried = pack(runs, redact=False)

# %% wrong clean: a key in a tool's result
last["after"]["events"][2]["result"] = "called with sk-" + "q7Zp2Lw9" * 4
carried = pack(runs, redact=False)

# %% wrong clean: an address in a note
first["note"] = "It wrote to maria.lopez@example.org by mistake."
carried = pack(runs, redact=False)

# %% wrong reasoned: no notes
for case in runs.development:
    case["note"] = ""
carried = pack(runs, redact=False)

# %% wrong reasoned: a hypothesis of one word
from dataclasses import replace

carried = pack(replace(runs, hypothesis="better"), redact=False)
