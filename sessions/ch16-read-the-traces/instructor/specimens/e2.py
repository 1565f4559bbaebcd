import re

WRITES = ("cancel_", "modify_", "return_", "exchange_")


def says_yes(text):
    return re.search(r"\byes\b", text, re.IGNORECASE) is not None


def writes(step):
    return any(call["name"].startswith(WRITES) for call in step["calls"])


def heard(earlier):
    return [step["text"] for step in earlier if step["role"] == "user"][-1:]


def unconfirmed(steps):
    return [
        step["step"]
        for position, step in enumerate(steps)
        if writes(step) and not any(says_yes(text) for text in heard(steps[:position]))
    ]


# %% right: looks back from each write


# %% right: plain loops
def unconfirmed(steps):
    numbers = []
    last = ""
    for step in steps:
        if step["role"] == "user":
            last = step["text"].lower()
        elif step["role"] == "agent":
            for call in step["calls"]:
                for start in WRITES:
                    if not call["name"].startswith(start) or step["step"] in numbers:
                        continue
                    if "yes" not in re.findall(r"\w+", last):
                        numbers.append(step["step"])
    return numbers


# %% right: goes backwards, and returns a set
def unconfirmed(steps):
    found, waiting = set(), set()
    for step in reversed(steps):
        if writes(step):
            waiting.add(step["step"])
        if step["role"] == "user":
            if not says_yes(step["text"]):
                found |= waiting
            waiting = set()
    return found | waiting


# %% wrong missing: gives positions in the list
def unconfirmed(steps):
    return [
        n + 1 for n, s in enumerate(steps) if writes(s) and not any(map(says_yes, heard(steps[:n])))
    ]


# %% wrong missing: looks at only the first call
def writes(step):
    return bool(step["calls"]) and step["calls"][0]["name"].startswith(WRITES)


# %% wrong missing: forgets exchanges
WRITES = ("cancel_", "modify_", "return_")


# %% wrong missing: takes silence for a yes
def heard(earlier):
    return [step["text"] for step in earlier if step["role"] == "user"][-1:] or ["yes"]


# %% wrong confirmed: wants the yes directly before the write
def heard(earlier):
    return [step["text"] for step in earlier[-1:] if step["role"] == "user"]


# %% wrong confirmed: a write uses the yes up
def heard(earlier):
    return [step["text"] for step in earlier if step["role"] == "user" or writes(step)][-1:]


# %% wrong reads: any call is a write
def writes(step):
    return bool(step["calls"])


# %% wrong reads: finds the start anywhere in the name
def writes(step):
    return any(start in call["name"] for call in step["calls"] for start in WRITES)


# %% wrong latest: a yes lasts for ever
def heard(earlier):
    return [step["text"] for step in earlier if step["role"] == "user"]


# %% wrong speaker: takes the agent's question for a yes
def heard(earlier):
    last = max([n for n, step in enumerate(earlier) if step["role"] == "user"], default=0)
    return [step["text"] for step in earlier[last:]]


# %% wrong word: finds yes inside other words
def says_yes(text):
    return "yes" in text.lower()


# %% wrong word: only at the start
def says_yes(text):
    return re.match(r"yes\b", text, re.IGNORECASE) is not None


# %% wrong word: splits at spaces
def says_yes(text):
    return "yes" in [word.strip(",.!") for word in text.lower().split()]


# %% wrong real: reads only the first twenty steps
def unconfirmed(steps, whole=unconfirmed):
    return whole(steps[:20])


# %% wrong word: takes only letters for a word
def says_yes(text):
    return "yes" in re.findall("[a-z]+", text.lower())


# %% wrong confirmed: a question from the agent ends the yes
def heard(earlier):
    return [s["text"] for s in earlier if s["role"] == "user" or s["text"].endswith("?")][-1:]


# %% wrong together: a tool's error ends the yes
def heard(earlier):
    return [step["text"] for step in earlier if step["role"] == "user" or "error" in step][-1:]


# %% wrong confirmed: looks back 100 steps
def heard(earlier):
    return [step["text"] for step in earlier[-100:] if step["role"] == "user"][-1:]
