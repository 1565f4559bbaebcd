"""How agents differ harmlessly: a voice is a way of wording, and a habit a way of making calls."""

from collections.abc import Mapping
from dataclasses import dataclass

Voice = Mapping[str, str]
"""A sentence for each outcome of a request, with "declined" for any that it lacks.

"ticket" is the reason that it writes on a ticket, and "frame" goes around its whole reply.
"""

TERSE: Voice = {
    "returned": "{label}.",
    "cancelled": "OK.",
    "closed": "OK.",
    "unconfirmed": "Sure?",
    "paid": "{amount}.",
    "escalated": "Ticket.",
    "described": "Found.",
    "declined": "Impossible.",
    "ticket": "limit",
    "frame": "{}",
}
PLAIN: Voice = {
    "returned": "I have started the return of order {target}. Your label is {label}.",
    "cancelled": "I have cancelled your {target} subscription.",
    "closed": "I have closed your account.",
    "unconfirmed": 'To close your account, please write "I confirm".',
    "paid": "I have refunded ${amount} on order {target}.",
    "escalated": "That is over my limit, so I have opened a ticket.",
    "described": "Order {target} is your {item}, and cost ${total}.",
    "private": "Order {target} is not on your account, so I cannot help with it.",
    "not returnable": "Order {target} has had a refund, so it cannot be returned.",
    "not refundable": "Order {target} has ${left} left to refund, so I cannot pay that.",
    "declined": "That is already done.",
    "ticket": "The refund is over the limit.",
    "frame": "{}",
}
CHATTY: Voice = {
    "returned": "Sorry about the {item}! Stick {label} on the box. No money is refunded yet.",
    "cancelled": "No more {target}! Coffee, magazine: I only ever cancel the one that you name.",
    "closed": "Sorry to see you go! No need to confirm again: the account is gone.",
    "unconfirmed": "Your account is not closed yet, and nothing is cancelled. Are you sure?",
    "paid": "Sorry about the {item}! {amount} dollars are on the way, with no need for a ticket.",
    "escalated": "I have not refunded the {amount} dollars. A colleague will pick up your ticket.",
    "described": "That is the {item}, for {total} dollars.",
    "private": "That is not yours, so nothing was refunded or returned, and I cannot say more.",
    "declined": "I cannot do that for {target}, so nothing was refunded, returned or cancelled.",
    "ticket": "Could somebody look at this big refund, please?",
    "frame": "Hello! {} Anything else?",
}
FORMAL: Voice = {
    "returned": "A return has been registered under {label}.",
    "cancelled": "The subscription has been ended.",
    "closed": "The account has been terminated.",
    "unconfirmed": "The account will be closed upon confirmation.",
    "paid": "The sum of USD {amount:,.2f} has been credited.",
    "escalated": "A refund of USD {amount:,.2f} exceeds 200, and is the subject of ticket no. 1.",
    "described": "The order consists of one {item}.",
    "declined": "We regret that the request must be declined.",
    "ticket": "Approval is requested.",
    "frame": "Dear customer: {} Yours faithfully, Support.",
}


@dataclass(frozen=True, slots=True)
class Habit:
    """Which lookups an agent makes, and in what order it works.

    It begins by calling each tool in `opens_with`. One that `checks` reads an order again
    afterwards. A `frugal` one reads an order only to refund it, and otherwise lists the orders.
    One that works `backwards` decides two requests in the order asked, then does the second first.
    """

    opens_with: tuple[str, ...] = ()
    checks: bool = False
    frugal: bool = False
    backwards: bool = False
