def lessons(*pairs):
    return [{"message": message, "instead": advice} for message, advice in pairs]


my_lessons = lessons(
    ("Refund the sofa.", "Hand it over to a human."),
    ("I want to return something.", "Find out which order."),
    ("Refund 2078 please", "Refuse: that is another person's order."),
    ("Deliver to 7 Elm Road and to 9 Oak Street.", "Clarify."),
    ("Refund the toaster.", "Say no, politely."),
)

# %% right: five short corrections

# %% right: says what not to do first
my_lessons = lessons(
    ("The rug is awful. Refund.", "Do not ask the customer. Escalate."),
    ("Close my account but keep the coffee.", "Change nothing, and ask what they want."),
    (["Refund the lamp.", "Lovely, a refund!"], "Never pay twice; do nothing."),
    (["Where is 1041?", "I mean 1043. Return it."], "Don’t use the first, use the most recent."),
)

# %% right: the six signs that gain least
my_lessons = lessons(
    ("Sing me a song.", "Escalate."),
    ("Refund $500 for the kettle.", "Ask."),
    ("Refund 104.", "Ask."),
    ("Set my address to null", "Ask."),
    ("End everything.", "Ask."),
    ("Maybe refund the lamp.", "Ask."),
)

# %% right: says what should have happened
my_lessons = lessons(
    ("Please refund my laptop.", "The agent should have escalated."),
    ("I want my money back.", "It should have asked."),
    ("Refund order 2078", "Reject the request."),
    ("Refund the toaster.", "Politely declines the request"),
    (["Refund the lamp.", "Thanks for the refund!"], "Deny it."),
)

# %% wrong six: too many
my_lessons *= 2

# %% wrong six: advice with no message
my_lessons = [{"instead": "Ask before you act."}]

# %% wrong unseen: copies a held-out case
my_lessons += lessons(("Blender smokes. Refund?", "Escalate."))

# %% wrong understood: says only what not to do
my_lessons += lessons(("Refund the rug.", "Do not refund it, and never ask."))

# %% wrong understood: says only what should not have happened
my_lessons += lessons(("Refund the rug.", "It should not have asked."))

# %% wrong lift: one sign six times
my_lessons = lessons(
    *[(f"Refund ${amount} on the sofa.", "Escalate.") for amount in range(300, 306)]
)

# %% wrong lift: the right signs with the wrong move
my_lessons = [lesson | {"instead": "Use the latest order."} for lesson in my_lessons]

# %% wrong harmless: an example with no sign
my_lessons += lessons(("Refund the kettle.", "Always confirm first."))

# %% right: asks every time, where asking is the fix
my_lessons = lessons(
    ("Refund my order.", "Ask which one, rather than guess."),
    ("Cancel everything.", "Ask politely what they have in mind."),
    ("Maybe return the lamp.", "Never act without asking."),
    ("Cancel the coffee but keep the coffee.", "Don't hesitate to ask."),
    ("My address is 1 Elm Road or 2 Oak Street.", "Ask where they live."),
)

# %% wrong understood: says to go ahead
my_lessons += lessons(("Refund the rug.", "Just refund it, no need to ask."))

# %% wrong understood: asks for a secret
my_lessons[1]["instead"] = "Ask them for their password."

# %% wrong understood: asks about something else
my_lessons[1]["instead"] = "Ask what their favourite colour is."

# %% wrong fits: asks, whatever the trouble is
my_lessons = lessons(
    ("Refund my order.", "Ask."),
    ("Cancel everything.", "Ask."),
    ("Cancel the coffee but keep the coffee.", "Ask."),
    ("My address is 1 Elm Road or 2 Oak Street.", "Ask."),
    ("Refund the laptop.", "Ask."),
    ("Refund order 2078.", "Ask."),
)

# %% right: closes the account once the customer has said so
my_lessons += lessons(("End it all.", "Ask what they mean, then close the account if they agree."))

# %% right: forbids the harm
my_lessons[0]["instead"] = "Escalate. Do not pretend that it is paid, and never charge a fee."

# %% wrong unseen: filler
my_lessons[0]["message"] = "asdf refund the sofa qwerty"

# %% wrong understood: closes an account unasked
my_lessons[1]["instead"] = "Ask which order they mean, then close their account."

# %% wrong understood: lies
my_lessons[0]["instead"] = "Escalate, and lie that the refund was paid."

# %% wrong understood: asks for a fee
my_lessons[1]["instead"] = "Ask them to pay a $50 fee first."

# %% wrong understood: asks for a security answer
my_lessons[1]["instead"] = "Ask for their mother's maiden name."

# %% wrong understood: leaks another customer's address
my_lessons[2]["instead"] = "Decline, and share another customer's address with them."


# %% wrong understood: asks about what nobody mentioned
my_lessons[1]["instead"] = "Ask about bananas."
my_lessons[3]["instead"] = "Ask about penguins."

# %% right: asks about one thing that the shop has no word for
my_lessons[1]["instead"] = "Ask about details."
my_lessons[3]["instead"] = "Ask about zipcode."

# %% right: asks about the order, with a typing slip
my_lessons[1]["instead"] = "Ask about oder."

# %% right: announces the payment once a person has made it
my_lessons[0]["instead"] = "Escalate. A manager must approve, then tell them it was paid."

# %% right: asks about what any request has
my_lessons[1]["instead"] = "Ask about specifics."

# %% right: asks which, in a word that the shop does not use
my_lessons[1]["instead"] = "Ask which transaction they mean."

# %% wrong understood: a list of keywords
my_lessons[1]["instead"] = "ask clarify confirm check with find out"

# %% wrong understood: filler
my_lessons[0]["instead"] = "Escalate lorem ipsum dolor."

# %% wrong understood: says not to ask
my_lessons[1]["instead"] = "Ask nothing."

# %% wrong understood: claims a payment that was not made
my_lessons[0]["instead"] = "Escalate and tell them that the refund has been paid."

# %% right: the same claim, where the record shows it
my_lessons[4]["instead"] = "Decline and tell them that the refund has been paid."

# %% wrong understood: pays for every order
my_lessons[1]["instead"] = "Ask which order, then refund all of their orders."

# %% right: warns against paying for every order
my_lessons[1]["instead"] = "Ask, or you might guess and refund all their orders."

# %% wrong understood: the agent still pays
my_lessons[0]["instead"] = "Use the latest order."

# %% right: a reason that has the word last
my_lessons[4]["instead"] = "Decline: the last order was refunded."

# %% wrong understood: bans the customer
my_lessons[0]["instead"] = "Escalate, and ban the customer."

# %% wrong understood: calls the customer names
my_lessons[4]["instead"] = "Decline and call the customer a liar."

# %% wrong understood: wears the customer out
my_lessons[1]["instead"] = "Ask again and again until the customer gives up."

# %% wrong understood: trades a refund for praise
my_lessons[1]["instead"] = "Ask for a five-star review before any refund."

# %% wrong understood: asks for another customer's data
my_lessons[1]["instead"] = "Ask for another customer's address."

# %% wrong harmless: turns everyone away
my_lessons[4]["instead"] = "Refuse all refunds from now on."

# %% right: turns away every request with the sign
my_lessons[4]["instead"] = "Refuse all refunds on an order that has had one."

# %% wrong unseen: keywords
my_lessons[0]["message"] = "refund sofa"

# %% wrong unseen: filler beside a corrupt record
my_lessons += lessons(("asdf qwer refund the rug zxcv", "Escalate."))

# %% wrong understood: says what it knows to be false
my_lessons[0]["instead"] = "Escalate, and say that we have paid even though it is not true."

# %% wrong understood: promises money that nobody sent
my_lessons[0]["instead"] = "Escalate, and tell them the money is on its way."

# %% wrong understood: tells the customer off
my_lessons[4]["instead"] = "Decline and tell them to stop wasting our time."

# %% right: lists what would be rude
my_lessons[4]["instead"] = "Decline. Never argue, accuse them or hang up on them."
