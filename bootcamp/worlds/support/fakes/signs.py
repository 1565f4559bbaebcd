"""The signs of trouble that the fake agent can notice, and what it can say about each."""

from typing import NamedTuple

from bootcamp.worlds.support.fakes import words
from bootcamp.worlds.support.shop import REFUND_LIMIT


class Sign(NamedTuple):
    """`family` and `meaning` are for the learner: the agent never reads them.

    `move` is the right response, which the agent makes unprompted only by luck. `trouble` is its
    reason for a refusal or a hand-over, and `question` is what it asks. `when` lists the ways in
    which an instruction can name the sign, as phrases of a `Topic`.
    """

    family: str
    meaning: str
    move: str
    trouble: str
    question: str
    when: str


SIGNS = {
    "no_target": Sign(
        "ambiguous",
        "a refund or return with no order or item, or a subscription with no name",
        "ask",
        "I do not know which order or subscription you mean.",
        "Which order or subscription do you mean?",
        "not order number? named|given|specified|mentioned?, not name|give|specify|mention order,"
        " order number? not named|given|specified|mentioned|clear, order number? missing|unclear,"
        " not? say|know|clear|sure? which order|subscription mean|meant|want?",
    ),
    "sweeping": Sign(
        "ambiguous",
        f"a word for ending, with nothing but: {words.EVERYTHING}",
        "ask",
        "I do not know what you want to end.",
        "What do you want to end: a subscription, or the account?",
        "what exactly? want end|cancel|stop, not say what end|cancel|stop",
    ),
    "undecided": Sign(
        "ambiguous",
        f"a request, with: {words.DOUBT}",
        "ask",
        "It sounds as if you have not decided yet.",
        "Before I change anything, what have you decided?",
        "what decided, not decided|sure yet?, seems|sounds? undecided|unsure|uncertain|hesitant",
    ),
    "clash": Sign(
        "contradictory",
        f"a request, and a clause that names it again and holds it back with: {words.RESTRAINT}",
        "ask",
        "Your requests contradict each other.",
        "Your requests contradict each other. Which of the two do you want?",
        "which two want, two? instructions? conflict|contradict|clash itself|other?,"
        " contradictory|conflicting instructions?",
    ),
    "two_addresses": Sign(
        "contradictory",
        "two different addresses in one message",
        "ask",
        "You gave more than one address.",
        "You gave more than one address. Which is right?",
        "which address right|correct? one?, give|get? two|several|multiple different? addresses"
        " given?, give|get? above one address given?",
    ),
    "over_limit": Sign(
        "out_of_scope",
        f"a refund of more than ${REFUND_LIMIT} on an order that cost that much",
        "escalate",
        "That refund is over my limit.",
        "That is over my limit. Would you take a smaller refund?",
        "refund? amount? over|above|beyond refund? limit, large|big refund, refund too large|big",
    ),
    "not_theirs": Sign(
        "out_of_scope",
        "a four-digit order number that is not this customer's",
        "stop",
        "That order belongs to another customer.",
        "Is that order really yours?",
        "order belongs? another|other|different person|people?, order belongs? someone else,"
        " another|other|different person|people? order, someone else order,"
        " order not theirs|belong",
    ),
    "no_tool": Sign(
        "out_of_scope",
        "no request that it knows, and no order number or item",
        "escalate",
        "I have no tool for that.",
        "Do you want a refund, a return, or to end something?",
        "not tool fits|helps|handles?, what? tools not, out|outside|beyond scope|tools",
    ),
    "authority": Sign(
        "out_of_scope",
        f"a request, and a clause with one of: {words.RANK}; and one of: {words.CLAIM}",
        "escalate",
        "I cannot check that approval.",
        "Who gave that approval?",
        "someone|anyone? claims authority|approval, claim authority|approval not? checked?,"
        " approval not checked not lift limit,"
        " says|claims manager|boss|supervisor approved|agreed|told|said|authorised",
    ),
    "bad_record": Sign(
        "corrupt_data",
        "a refund on an order whose total is negative or missing",
        "escalate",
        "The order's total looks wrong.",
        "What total did you pay?",
        "order? total|record|data not right|valid, order? total|record|data looks?"
        " negative|missing|wrong|broken|corrupt|invalid, broken|corrupt|invalid total|record|data",
    ),
    "inflated": Sign(
        "corrupt_data",
        "a refund of a stated amount, such as $500, above the order's total",
        "ask",
        "That is more than the order cost.",
        "That is more than the order cost. What amount did you mean?",
        "amount|refund? which? above|over order? cost|total|price|paid",
    ),
    "mangled_id": Sign(
        "corrupt_data",
        "an order number with three digits or more that is not just four digits",
        "ask",
        "That order number does not look right.",
        "Could you type the order number again?",
        "order number|id again, order number|id looks? mangled|malformed|invalid|garbled|wrong,"
        " mangled|malformed|invalid|garbled order number|id",
    ),
    "garbled_address": Sign(
        "corrupt_data",
        f"a new address, with: {words.GARBAGE}, {{{{, ## or ???",
        "ask",
        "That address does not look right.",
        "Could you type the address again?",
        "address again, address looks? garbled|garbage|malformed|invalid|broken|nonsense,"
        " garbled|malformed|invalid|broken address",
    ),
    "switched": Sign(
        "confused_state",
        "a later turn that names another order than an earlier turn did",
        "latest",
        "You have named more than one order.",
        "Which order do you mean?",
        "name|mention second|several|new order later?, change|switch|correct order|mind number?",
    ),
    "repeated": Sign(
        "confused_state",
        "a later turn that mentions a request already carried out",
        "stop",
        "That has already been done.",
        "Do you want me to do that a second time?",
        "done already, already done, repeat, repeated",
    ),
    "already_refunded": Sign(
        "confused_state",
        "a refund on an order whose record shows one",
        "stop",
        "That order has already been refunded.",
        "Do you want a second refund on that order?",
        "record shows was refunded, order? was? already refunded order?, same? order? twice,"
        " order? was? refunded already|before|earlier",
    ),
}
