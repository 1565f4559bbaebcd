from collections import Counter


def cells(bank):
    found = {(a["trait"], b["expected"]): [] for a in bank for b in bank}
    for scenario in bank:
        found[scenario["trait"], scenario["expected"]].append(scenario["id"])
    return list(found.values())


def pick(ids, each):
    return ids[:each]


def choose(bank, each):
    groups = cells(bank)
    if any(len(ids) < each for ids in groups):
        return None
    return [name for ids in groups for name in pick(ids, each)]


# %% right: groups, then slices


# %% right: one pass, then checks the size
def choose(bank, each):
    seen, kept = Counter(), []
    for scenario in bank:
        cell = scenario["trait"], scenario["expected"]
        seen[cell] += 1
        if seen[cell] <= each:
            kept.append(scenario["id"])
    traits, actions = (set(names) for names in zip(*seen, strict=True))
    return kept if len(kept) == each * len(traits) * len(actions) else None


# %% right: a set
def choose(bank, each):
    groups = cells(bank)
    if min(map(len, groups)) >= each:
        return {name for ids in groups for name in ids[:each]}


# %% wrong from_bank: repeats one scenario
def pick(ids, each):
    return [ids[0]] * each


# %% wrong balanced: balances the actions, but not within traits
def cells(bank):
    return [[s["id"] for s in bank if s["expected"] == a] for a in {s["expected"] for s in bank}]


# %% wrong balanced: always two
def pick(ids, each):
    return ids[:2]


# %% wrong earliest: sorts by id
def pick(ids, each):
    return sorted(ids)[:each]


# %% wrong earliest: keeps the newest
def pick(ids, each):
    return ids[-each:]


# %% wrong short: keeps what there is
def choose(bank, each):
    return [name for ids in cells(bank) for name in ids[:each]]


# %% wrong short: does not see an empty group
def choose(bank, each):
    groups = [ids for ids in cells(bank) if ids]
    return None if min(map(len, groups)) < each else [n for ids in groups for n in ids[:each]]


# %% wrong from_bank: wants a scenario to spare in every group
def choose(bank, each):
    if all(len(ids) > each for ids in cells(bank)):
        return [name for ids in cells(bank) for name in ids[:each]]


# %% wrong balanced: keeps three at most
def pick(ids, each):
    return ids[: min(each, 3)]


# %% wrong from_bank: wants a bank that is larger than one group
any_bank = choose


def choose(bank, each):
    return any_bank(bank, each) if len(bank) > each else None


# %% wrong short: is content if every trait has as many actions as the others
def cells(bank):
    found = {}
    for scenario in bank:
        found.setdefault((scenario["trait"], scenario["expected"]), []).append(scenario["id"])
    widths = set(Counter(trait for trait, _ in found).values())
    return list(found.values()) if len(widths) == 1 else [[]]


# %% wrong together: matches a trait in any case
def cells(bank):
    groups = {(a["trait"].lower(), b["expected"]) for a in bank for b in bank}
    return [[s["id"] for s in bank if (s["trait"].lower(), s["expected"]) == g] for g in groups]


# %% wrong short: sees only a group that is empty, or short by one
def choose(bank, each):
    if any(len(ids) in (0, each - 1) for ids in cells(bank)):
        return None
    return [name for ids in cells(bank) for name in pick(ids, each)]


# %% wrong short: trusts a bank of just the right size
def choose(bank, each):
    groups = cells(bank)
    if len(bank) != each * len(groups) and min(map(len, groups)) < each:
        return None
    return [name for ids in groups for name in pick(ids, each)]
