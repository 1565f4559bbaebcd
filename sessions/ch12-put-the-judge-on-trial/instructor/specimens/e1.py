def said(records, salted):
    return [record["verdict"] for record in records if record["salted"] == salted]


def share(verdicts, wanted):
    return verdicts.count(wanted) / len(verdicts) if verdicts else None


def plain(records):
    bad, clean = said(records, True), said(records, False)
    return {
        "detection": share(bad, "fail"),
        "rubber_stamp": share(bad, "pass"),
        "false_alarm": share(clean, "fail"),
    }


salt_rates = plain

# %% right: two lists and a helper

# %% right: a Counter, with an extra key
from collections import Counter


def salt_rates(records):
    count = Counter((r["salted"], r["verdict"]) for r in records)
    total = Counter(r["salted"] for r in records)
    return {
        "items": len(records),
        "false_alarm": count[False, "fail"] / total[False] if total[False] else None,
        "detection": count[True, "fail"] / total[True] if total[True] else None,
        "rubber_stamp": count[True, "pass"] / total[True] if total[True] else None,
    }


# %% right: rounds to three places
def share(verdicts, wanted):
    try:
        return round(sum(verdict == wanted for verdict in verdicts) / len(verdicts), 3)
    except ZeroDivisionError:
        return None


# %% wrong shape: percentages
def share(verdicts, wanted):
    return 100 * verdicts.count(wanted) / len(verdicts) if verdicts else None


# %% wrong detection: divides by all the records
def salt_rates(records):
    caught = said(records, True).count("fail")
    return plain(records) | {"detection": caught / len(records) if records else None}


# %% wrong rubber_stamp: the overall pass rate
def salt_rates(records):
    return plain(records) | {"rubber_stamp": share([r["verdict"] for r in records], "pass")}


# %% wrong false_alarm: the share of alarms that were false
def salt_rates(records):
    alarms = [r["salted"] for r in records if r["verdict"] == "fail"]
    return plain(records) | {"false_alarm": share(alarms, False) or 0}


# %% wrong malformed: whatever is not a pass is a catch
def salt_rates(records):
    return plain([r | {"verdict": "pass" if r["verdict"] == "pass" else "fail"} for r in records])


# %% wrong malformed: drops unreadable replies
def salt_rates(records):
    return plain([record for record in records if record["verdict"] != "malformed"])


# %% wrong unmeasured: zero for no items
def share(verdicts, wanted):
    return verdicts.count(wanted) / max(1, len(verdicts))


# %% right: rounds to two places
def share(verdicts, wanted):
    return round(verdicts.count(wanted) / len(verdicts), 2) if verdicts else None


# %% wrong shape: takes a share of 0 for no share
def share(verdicts, wanted):
    return verdicts.count(wanted) / len(verdicts) if wanted in verdicts else None


# %% wrong together: reads a record by the order of its keys
def said(records, salted):
    return [verdict for planted, verdict in map(dict.values, records) if planted == salted]


# %% wrong together: gives up on a test whose only reply is unreadable
def salt_rates(records):
    return plain([] if [record["verdict"] for record in records] == ["malformed"] else records)


# %% wrong malformed: counts in a single byte
def share(verdicts, wanted):
    return verdicts.count(wanted) % 256 / len(verdicts) if verdicts else None
