def met(value, side, limit):
    return value > limit if side == "above" else value < limit


def holds(clause, saw):
    return all(met(saw[reading], side, limit) for reading, side, limit in clause)


def matches(clauses, saw):
    return [number for number, clause in enumerate(clauses, 1) if holds(clause, saw)]


def authority(clauses, saw):
    return min(matches(clauses, saw), default=None)


def grouped(pairs):
    groups = {}
    for key, r in pairs:
        groups.setdefault(key, []).append(r)
    return groups


def suspect(exits):
    seats = grouped((e["seat"], e["r"]) for e in exits if e["seat"] is not None)
    losers = [seat for seat in seats if sum(seats[seat]) < 0]
    return min(losers, key=lambda seat: sum(seats[seat]), default=None)


def costliest(under):
    return None if None in under else min(under, key=lambda number: sum(under[number]))


def name_the_clause(exits, contracts):
    if (seat := suspect(exits)) is None:
        return {"seat": None, "clause": None}
    own = [e for e in exits if e["seat"] == seat]
    under = grouped((authority(contracts[seat], e["saw"]), e["r"]) for e in own)
    return {"seat": seat, "clause": costliest(under)}


# %% right: small helpers
# %% right: counters
from collections import Counter


def name_the_clause(exits, contracts):
    seats, clauses = Counter(), Counter()
    for e in exits:
        if e["seat"]:
            seats[e["seat"]] -= e["r"]
    if not +seats:
        return dict.fromkeys(["clause", "seat"])
    seat = seats.most_common(1)[0][0]
    for e in exits:
        if e["seat"] == seat:
            clauses[authority(contracts[seat], e["saw"])] -= e["r"]
    return {"clause": None if None in clauses else clauses.most_common(1)[0][0], "seat": seat}


# %% right: sorts the totals
def suspect(exits):
    seats = {e["seat"] for e in exits} - {None}
    ranked = sorted((sum(e["r"] for e in exits if e["seat"] == seat), seat) for seat in seats)
    return ranked[0][1] if ranked and ranked[0][0] < 0 else None


# %% wrong names: counts clauses from 0
def matches(clauses, saw):
    return [number for number, clause in enumerate(clauses) if holds(clause, saw)]


# %% wrong names: reads every clause as "below"
def met(value, side, limit):
    return value < limit


# %% wrong worst_seat: blames the worst single exit
def suspect(exits):
    return min((e for e in exits if e["seat"]), key=lambda e: e["r"])["seat"]


# %% wrong worst_seat: blames the busiest seat
def suspect(exits):
    seats = [e["seat"] for e in exits if e["seat"]]
    return max(seats, key=seats.count)


# %% wrong worst_clause: names the busiest clause
def costliest(under):
    return None if None in under else max(under, key=lambda number: len(under[number]))


# %% wrong worst_clause: names the worst on average
def costliest(under):
    return None if None in under else min(under, key=lambda n: sum(under[n]) / len(under[n]))


# %% wrong first_match: keeps the last match
def authority(clauses, saw):
    return max(matches(clauses, saw), default=None)


# %% wrong first_match: counts the limit itself
def met(value, side, limit):
    return value >= limit if side == "above" else value <= limit


# %% wrong all_conditions: settles for any condition
def holds(clause, saw):
    return any(met(saw[reading], side, limit) for reading, side, limit in clause)


# %% wrong all_conditions: reads only the first condition
def holds(clause, saw):
    reading, side, limit = clause[0]
    return met(saw[reading], side, limit)


# %% wrong planned: lets the stops take the blame
def suspect(exits):
    seats = grouped((e["seat"], e["r"]) for e in exits)
    return min(seats, key=lambda seat: sum(seats[seat]), default=None)


# %% wrong innocent: always blames someone
def suspect(exits):
    seats = grouped((e["seat"], e["r"]) for e in exits if e["seat"])
    return min(seats, key=lambda seat: sum(seats[seat]), default=None)


# %% wrong breach: reports one only when it is the costliest
def costliest(under):
    return min(under, key=lambda number: sum(under[number]))


# %% wrong worst_clause: adds other seats' exits to the clauses
def name_the_clause(exits, contracts):
    if (seat := suspect(exits)) is None:
        return {"seat": None, "clause": None}
    chosen = [e for e in exits if e["seat"]]
    under = grouped((authority(contracts[e["seat"]], e["saw"]), e["r"]) for e in chosen)
    return {"seat": seat, "clause": costliest(under)}


# %% wrong all_conditions: keeps one condition for each reading
def holds(clause, saw):
    limits = {reading: (side, limit) for reading, side, limit in clause}
    return all(met(saw[reading], *limits[reading]) for reading in limits)


# %% wrong worst_seat: rounds the results
sound = name_the_clause


def name_the_clause(exits, contracts):
    return sound([each | {"r": round(each["r"], 3)} for each in exits], contracts)


# %% wrong together: counts equal results under a clause once
def costliest(under):
    if None in under:
        return None
    return min(under, key=lambda n: sum(set(under[n]) if len(under[n]) > 2 else under[n]))


# %% wrong together: tries the longest clause first
def authority(clauses, saw):
    return max(matches(clauses, saw), key=lambda number: len(clauses[number - 1]), default=None)


# %% wrong names: runs out of clause numbers
def matches(clauses, saw):
    numbered = zip(range(1, 100), clauses, strict=False)
    return [number for number, clause in numbered if holds(clause, saw)]


# %% wrong breach: does not read a seat's only clause
def authority(clauses, saw):
    return 1 if len(clauses) == 1 else min(matches(clauses, saw), default=None)


# %% wrong breach: lets a seat with no clauses do as it likes
def authority(clauses, saw):
    return min(matches(clauses, saw), default=None) if clauses else 1


# %% wrong innocent: blames the only seat that has a contract
usual = name_the_clause


def name_the_clause(exits, contracts):
    found = usual(exits, contracts)
    return found | {"seat": next(iter(contracts))} if len(contracts) == 1 else found
