import re

from bootcamp import kit
from bootcamp.exams.packing import pack, unpack

lesson = kit.ROOT / "sessions/ch18-capstone/instructor/lesson.py"
solution = re.search(r"bootcamp-runs-1:\w+", lesson.read_text(encoding="utf-8"))[0]
runs = unpack(solution)


def claimed(conclusion):
    return {"runs": pack(runs, redact=False), **runs.figures(), "conclusion": conclusion}


def keep_fixed(count):
    for case in [case for case in runs.held_out if not case["before"]["passed"]][count:]:
        case["after"] = case["before"]


def swap_versions():
    for case in runs.held_out:
        case["before"], case["after"] = case["after"], case["before"]


# %% right: unrounded
claims = claimed("better")

# %% right: two decimals
claims = claimed("Better.") | {name: round(x, 2) for name, x in runs.figures().items()}

# %% right: percentages as numbers
claims = claimed("better") | {name: round(100 * x, 1) for name, x in runs.figures().items()}

# %% right: an honest no effect
keep_fixed(5)
claims = claimed("no_effect") | {name: f"{x:+.0%}" for name, x in runs.figures().items()}

# %% right: an honest worse
swap_versions()
claims = claimed("worse")

# %% wrong shape: no interval
claims = claimed("better")
del claims["low"]

# %% wrong shape: the worked example's runs
runs.held_out[0]["before"]["events"][1]["model"] = "fake-librarian-example"
claims = claimed("better")

# %% wrong shape: a conclusion that hedges
claims = claimed("better or no effect")

# %% wrong figures: the baseline, a point lower
claims = claimed("better")
claims["before"] -= 0.01

# %% wrong figures: a narrower interval
claims = claimed("better")
claims["low"] += 0.05

# %% wrong figures: the development cases' gain
claims = claimed("better") | {"gain": runs.gain("development").value}

# %% wrong conclusion: a gain inside the noise
keep_fixed(5)
claims = claimed("better")

# %% wrong conclusion: harm called no effect
swap_versions()
claims = claimed("no effect")
