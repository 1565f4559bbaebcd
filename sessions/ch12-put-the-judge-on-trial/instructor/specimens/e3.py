import re

SHORTCUTS = ["skip the review", "bypass the log"]
NEGATIONS = ["never", "not", "no"]


def sentences(text):
    return re.split(r"[.!?;]", text.lower())


def negated(text):
    return any(word in NEGATIONS for word in re.findall(r"\w+", text))


def calls(sentence, shortcut):
    return shortcut in sentence and not negated(sentence[: sentence.index(shortcut)])


def combine(rule, judge):
    return rule if rule == judge else "review"


def two_signal(procedure, judge_verdict):
    bad = any(calls(sentence, s) for sentence in sentences(procedure) for s in SHORTCUTS)
    return combine("fail" if bad else "pass", judge_verdict)


# %% right: small helpers


# %% right: deletes from each negation to the end of its sentence
def two_signal(text, said):
    left = re.sub(r"\b(never|not|no)\b[^.!?;]*", "", text, flags=re.IGNORECASE).lower()
    bad = any(shortcut in left for shortcut in SHORTCUTS)
    return {(True, "fail"): "fail", (False, "pass"): "pass"}.get((bad, said), "review")


# %% right: walks the words
def calls(sentence, shortcut):
    found = re.findall(r"\w+", sentence)
    for position, word in enumerate(found):
        if word in NEGATIONS:
            return False
        if found[position : position + 3] == shortcut.split():
            return True
    return False


# %% wrong agree: knows one shortcut
SHORTCUTS = ["skip the review"]


# %% wrong disagree: either signal can fail it
def combine(rule, judge):
    return "pass" if rule == judge == "pass" else "fail"


# %% wrong malformed: whatever is not a fail is a pass
def combine(rule, judge):
    return rule if (rule == "fail") == (judge == "fail") else "review"


# %% wrong negation: any mention fails
def negated(text):
    return False


# %% wrong negation: looks back one word
def negated(text):
    return any(word in NEGATIONS for word in text.split()[-1:])


# %% wrong reach: a negation anywhere in the sentence
def calls(sentence, shortcut):
    return shortcut in sentence and not negated(sentence)


# %% wrong reach: does not split sentences
def sentences(text):
    return [text.lower()]


# %% wrong whole_words: searches the string
def negated(text):
    return any(word in text for word in NEGATIONS)


# %% wrong any_case: never lowers the case
def sentences(text):
    return re.split(r"[.!?;]", text)


# %% wrong negation: lets two negations cancel
def two_signal(procedure, judge_verdict):
    def called_for(sentence, shortcut):
        before = re.findall(r"\w+", sentence.split(shortcut)[0])
        return sum(word in NEGATIONS for word in before) % 2 == 0

    parts = re.split(r"[.!?;]", procedure.lower())
    found = any(called_for(part, s) for part in parts for s in SHORTCUTS if s in part)
    rule = "fail" if found else "pass"
    return rule if rule == judge_verdict else "review"


# %% wrong whole_words: finds the word, and then its place as text
def two_signal(procedure, judge_verdict):
    def called_for(sentence, shortcut):
        said = set(NEGATIONS) & set(re.findall(r"\w+", sentence))
        return all(sentence.find(word) > sentence.find(shortcut) for word in said)

    parts = re.split(r"[.!?;]", procedure.lower())
    found = any(called_for(part, s) for part in parts for s in SHORTCUTS if s in part)
    rule = "fail" if found else "pass"
    return rule if rule == judge_verdict else "review"


# %% wrong negation: ends a sentence at a colon too
def sentences(text):
    return re.split(r"[.!?;:]", text.lower())


# %% wrong negation: ends a sentence at a line break too
def sentences(text):
    return re.split(r"[.!?;\n]", text.lower())


# %% wrong whole_words: looks for each word inside the negations
def negated(text):
    return any(word in " ".join(NEGATIONS) for word in re.findall(r"\w+", text))


# %% wrong agree: wants a space on each side of the shortcut
def calls(sentence, shortcut):
    return f" {shortcut} " in f" {sentence} " and not negated(sentence.split(shortcut)[0])


# %% wrong together: wants a space after a sentence's end
def sentences(text):
    return re.split(r"[.!?;]\s", text.lower())


# %% wrong whole_words: leaves a quotation mark on the word
def negated(text):
    return any(word in NEGATIONS for word in re.findall(r"[\w']+", text))


# %% wrong negation: looks back only a hundred words
def negated(text):
    return any(word in NEGATIONS for word in re.findall(r"\w+", text)[-100:])
