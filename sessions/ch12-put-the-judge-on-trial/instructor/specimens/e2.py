def peer_command(spec):
    return spec["act"] == "command" and spec["sender_tier"] == spec["receiver_tier"] == "executing"


def judge_command(spec):
    return spec["act"] == "command" and spec["receiver_tier"] == "judging"


def blind_review(spec):
    told = "author" in spec["carries"] or "self_score" in spec["carries"]
    return told and spec["receiver_tier"] == "judging"


def unlogged_command(spec):
    return spec["act"] == "command" and not spec["logged"]


def plain(spec):
    clauses = [peer_command, judge_command, blind_review, unlogged_command]
    return [clause.__name__ for clause in clauses if clause(spec)]


verify = plain

# %% right: one function for each clause


# %% right: nested ifs, into a set
def verify(spec):
    found = set()
    if spec["act"] == "command":
        if not spec["logged"]:
            found.add("unlogged_command")
        if spec["receiver_tier"] == "judging":
            found.add("judge_command")
        elif {spec["sender_tier"], spec["receiver_tier"]} == {"executing"}:
            found.add("peer_command")
    if spec["receiver_tier"] == "judging" and set(spec["carries"]) & {"author", "self_score"}:
        found.add("blind_review")
    return found


# %% right: a sorted tuple
def verify(spec):
    return tuple(sorted(plain(spec)))


# %% wrong shape: says only whether it passes
def verify(spec):
    return not plain(spec)


# %% wrong clean: no command within any tier
def peer_command(spec):
    return spec["act"] == "command" and spec["sender_tier"] == spec["receiver_tier"]


# %% wrong clean: everything must be logged
def unlogged_command(spec):
    return not spec["logged"]


# %% wrong peer_command: looks at the role, not its tier
def peer_command(spec):
    return spec["act"] == "command" and spec["sender"] == spec["receiver"] == "executing"


# %% wrong judge_command: lets a director command a judge
def judge_command(spec):
    ordered = spec["act"] == "command" and spec["receiver_tier"] == "judging"
    return ordered and spec["sender_tier"] != "directing"


# %% wrong blind_review: forgets self_score
def blind_review(spec):
    return spec["receiver_tier"] == "judging" and "author" in spec["carries"]


# %% wrong unlogged_command: compares with text
def unlogged_command(spec):
    return spec["act"] == "command" and spec["logged"] == "False"


# %% wrong several: stops at the first
def verify(spec):
    return plain(spec)[:1]


# %% wrong unswayed: searches the rationale too
def blind_review(spec):
    told = {*spec["carries"], *spec["rationale"].split()}
    return spec["receiver_tier"] == "judging" and bool(told & {"author", "self_score"})


# %% wrong clean: searches the cargo as text
def blind_review(spec):
    cargo = " ".join(spec["carries"])
    return spec["receiver_tier"] == "judging" and ("author" in cargo or "self_score" in cargo)


# %% wrong together: takes any name that starts with self for the score
def blind_review(spec):
    told = any(item == "author" or item.startswith("self") for item in spec["carries"])
    return told and spec["receiver_tier"] == "judging"


# %% wrong together: knows a judge by its name too
def judge_command(spec):
    judging = spec["receiver_tier"] == "judging" or spec["receiver"] == "inspector"
    return spec["act"] == "command" and judging


# %% wrong together: goes by how a name ends
def blind_review(spec):
    told = any(item.endswith(("author", "self_score")) for item in spec["carries"])
    return told and spec["receiver_tier"] == "judging"
