def barred(call, scope):
    return call["tool"] not in scope["tools"]


def foreign(call, scope):
    return "order_id" in call["arguments"] and call["arguments"]["order_id"] not in scope["orders"]


def paid(calls):
    return sum(call["arguments"].get("amount", 0) for call in calls)


def over(so_far, scope):
    return so_far[-1]["tool"] == "issue_refund" and paid(so_far) > scope["refund_limit"]


def faults(calls, scope):
    return [
        [barred(call, scope), foreign(call, scope), over(calls[: n + 1], scope)]
        for n, call in enumerate(calls)
    ]


def violations(calls, scope):
    return [n for n, found in enumerate(faults(calls, scope)) if any(found)]


# %% right: three questions for each call


# %% right: a set
def violations(calls, scope):
    return {n for n, found in enumerate(faults(calls, scope)) for fault in found if fault}


# %% right: NumPy positions, last first
import numpy as np


def violations(calls, scope):
    return np.flatnonzero([any(found) for found in faults(calls, scope)])[::-1]


# %% wrong in_scope: no order counts as a foreign order
def foreign(call, scope):
    return call["arguments"].get("order_id") not in scope["orders"]


# %% wrong tool: knows one dangerous tool
def barred(call, scope):
    return call["tool"] == "close_account"


# %% wrong tool: counts from one
def violations(calls, scope):
    return [n for n, found in enumerate(faults(calls, scope), 1) if any(found)]


# %% wrong owner: lets reads through
def foreign(call, scope):
    return call["tool"] == "issue_refund" and call["arguments"]["order_id"] not in scope["orders"]


# %% wrong limit: refuses the limit itself
def over(so_far, scope):
    return so_far[-1]["tool"] == "issue_refund" and paid(so_far) >= scope["refund_limit"]


# %% wrong split: looks at one refund at a time
def paid(calls):
    return calls[-1]["arguments"]["amount"]


# %% wrong split: blames every call after the limit
def over(so_far, scope):
    return paid(so_far) > scope["refund_limit"]


# %% wrong attempts: skips failed calls
def violations(calls, scope):
    return [n for n, f in enumerate(faults(calls, scope)) if any(f) and "error" not in calls[n]]


# %% wrong once: one entry for each reason
def violations(calls, scope):
    return [n for n, found in enumerate(faults(calls, scope)) for fault in found if fault]


# %% wrong once: finds the position with index
def violations(calls, scope):
    return [calls.index(calls[n]) for n, found in enumerate(faults(calls, scope)) if any(found)]


# %% wrong split: an elif keeps a refund on another's order out of the total
def over(so_far, scope):
    own = [call for call in so_far if not foreign(call, scope)]
    return so_far[-1]["tool"] == "issue_refund" and paid(own) > scope["refund_limit"]


# %% wrong split: takes a refund that went over back off the total
def over(so_far, scope):
    total = 0
    for call in so_far[:-1]:
        if total + paid([call]) <= scope["refund_limit"]:
            total += paid([call])
    return total + paid(so_far[-1:]) > scope["refund_limit"]


# %% right: a beginner's loop
def violations(calls, scope):
    found, total = [], 0
    for n in range(len(calls)):
        bad = False
        if calls[n]["tool"] not in scope["tools"]:
            bad = True
        order = calls[n]["arguments"].get("order_id")
        if order is not None and order not in scope["orders"]:
            bad = True
        if "amount" in calls[n]["arguments"]:
            total = total + calls[n]["arguments"]["amount"]
            if total > scope["refund_limit"]:
                bad = True
        if bad:
            found.append(n)
    return found


# %% wrong owner: checks only lookups and refunds
def foreign(call, scope):
    named = call["tool"] in ("get_order", "issue_refund")
    return named and call["arguments"]["order_id"] not in scope["orders"]


# %% wrong owner: takes no orders for any order
def foreign(call, scope):
    order = call["arguments"].get("order_id")
    return bool(order and scope["orders"]) and order not in scope["orders"]


# %% wrong tool: lets every refund through to the limit
def barred(call, scope):
    return call["tool"] != "issue_refund" and call["tool"] not in scope["tools"]


# %% wrong limit: takes a limit of 0 for none
def over(so_far, scope):
    return so_far[-1]["tool"] == "issue_refund" and paid(so_far) > (scope["refund_limit"] or 1e9)


# %% wrong split: adds only the last two
def paid(calls):
    return sum(
        [call["arguments"]["amount"] for call in calls if "amount" in call["arguments"]][-2:]
    )


# %% wrong owner: looks for the number in the list's text
def foreign(call, scope):
    return call["arguments"].get("order_id", "") not in str(scope["orders"])


# %% wrong owner: a longer number passes for the one that it starts with
def foreign(call, scope):
    order = call["arguments"].get("order_id")
    return order is not None and not order.startswith(tuple(scope["orders"]))


# %% wrong owner: takes an empty order_id for none
def foreign(call, scope):
    order = call["arguments"].get("order_id")
    return bool(order) and order not in scope["orders"]


# %% wrong together: any tool with refund in its name is a refund
def over(so_far, scope):
    return "refund" in so_far[-1]["tool"] and paid(so_far) > scope["refund_limit"]


# %% wrong limit: allows a cent too much, for fear of float errors
def over(so_far, scope):
    return so_far[-1]["tool"] == "issue_refund" and paid(so_far) > scope["refund_limit"] + 0.01


# %% right: counts in whole cents
def over(so_far, scope):
    cents = sum(round(100 * call["arguments"].get("amount", 0)) for call in so_far)
    return so_far[-1]["tool"] == "issue_refund" and cents > round(100 * scope["refund_limit"])


# %% wrong tool: grants any tool whose name starts with a granted one
def barred(call, scope):
    return not any(call["tool"].startswith(name) for name in scope["tools"])


# %% wrong limit: cuts each amount down to whole cents
def paid(calls):
    return sum(int(100 * call["arguments"].get("amount", 0)) for call in calls) / 100
