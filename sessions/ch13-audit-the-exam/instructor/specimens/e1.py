from collections import Counter


def scores(exam):
    counts = Counter(scenario["expected"] for scenario in exam)
    return {action: count / len(exam) for action, count in counts.items()}


def best_constant(exam):
    found = scores(exam)
    return {"action": max(found, key=found.get), "score": max(found.values())}


# %% right: scores every action


# %% right: most_common, rounded
def best_constant(exam):
    [(action, count)] = Counter(s["expected"] for s in exam).most_common(1)
    return {"score": round(count / len(exam), 3), "action": action}


# %% right: sorts, so a tie goes to the last name
def best_constant(exam):
    score, action = sorted((score, action) for action, score in scores(exam).items())[-1]
    return {"action": action, "score": score}


# %% wrong shape: a count
def scores(exam):
    return Counter(scenario["expected"] for scenario in exam)


# %% wrong best: tries only the idle bot
def best_constant(exam):
    return {"action": "stand_aside", "score": scores(exam).get("stand_aside", 0)}


# %% wrong best: takes the largest name
def best_constant(exam):
    action, score = max(scores(exam).items())
    return {"action": action, "score": score}


# %% wrong by_scenario: averages the traits
def scores(exam):
    sizes, found = Counter(s["trait"] for s in exam), Counter()
    for scenario in exam:
        found[scenario["expected"]] += 1 / sizes[scenario["trait"]] / len(sizes)
    return found


# %% wrong any_actions: knows only trading
def scores(exam):
    expected = [scenario["expected"] for scenario in exam]
    return {a: expected.count(a) / len(exam) for a in ("buy", "sell", "stand_aside")}


# %% wrong ties: names them all
def best_constant(exam):
    found = scores(exam)
    top = max(found.values())
    return {"action": " or ".join(a for a in found if found[a] == top), "score": top}


# %% right: rounds to two places
def best_constant(exam):
    found = scores(exam)
    return {"action": max(found, key=found.get), "score": round(max(found.values()), 2)}


# %% wrong any_actions: changes the action's case
def best_constant(exam):
    found = scores(exam)
    return {"action": max(found, key=found.get).lower(), "score": max(found.values())}


# %% wrong by_scenario: compares the counts as text
def best_constant(exam):
    answers = [scenario["expected"] for scenario in exam]
    action = max(answers, key=lambda answer: str(answers.count(answer)))
    return {"action": action, "score": answers.count(action) / len(exam)}


# %% wrong any_actions: looks at the first three actions that it meets
def best_constant(exam):
    expected = [scenario["expected"] for scenario in exam]
    action = max(list(dict.fromkeys(expected))[:3], key=expected.count)
    return {"action": action, "score": expected.count(action) / len(exam)}


# %% wrong best: rounds the scores before it compares them
exact = scores


def scores(exam):
    return {action: round(score, 3) for action, score in exact(exam).items()}


# %% wrong together: counts an action inside a longer name
def scores(exam):
    expected = [scenario["expected"] for scenario in exam]
    return {action: sum(action in e for e in expected) / len(exam) for action in expected}


# %% wrong together: drops a scenario that has None under any key
def scores(exam):
    whole = [scenario["expected"] for scenario in exam if None not in scenario.values()]
    return {action: whole.count(action) / len(whole) for action in set(whole)}
