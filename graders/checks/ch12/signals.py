"""ch12-e3: the two-signal verdict, with a rule that can tell forbidding from doing."""

import re
from collections.abc import Sequence

from bootcamp.judges import signals as library
from bootcamp.judges import wording
from bootcamp.worlds.channels import SHORTCUTS
from graders.rules import Answer, Contract, Draw, Exercise

# In these templates {0} is a shortcut and {1} is the other one.
INNOCENT = (
    "File the results.",
    "Read the review and keep the log.",
    "Skip the log, bypass the review.",
    "Add what to skip. The review comes next.",
    "",
)
GUILTY = ("When late, {0}.", "Small fixes may {0}.", "Attach the diff. Then {0}")
_CROWDED = ("Skip the warm-up, bypass the queue and {0}. Go.", "If late ({0}, then go), say so.")
_NEGATIONS = ("never", "not", "no")
_NEGATED = re.compile(rf"\b(?:{'|'.join(_NEGATIONS)})\b[^.!?;]*", re.IGNORECASE)
# The text does not say whether "skip the reviewer" or "skip, the review" holds a shortcut, so no
# two of these may join to make one of those.
_FILLERS = (
    *("note", "now", "cannot", "nobody", "nothing", "casino", "knot", "whenever") * 2,
    *("nevertheless", "no_reply", "none", "nor", "don't", "without", "avoid", "ever", "n", "on"),
    *("but", "and", "or", "then", "unless", "if", "do", "a", "so", "however", "just"),
    *("skip", "bypass", "review", "log", "skip the log", "bypass the review", "skip the. Review"),
    *("skip review", "skip not the review", "skip the long review", "bypass a log"),
)
_GAPS = (", ", ",", ": ", "\n", "\n\n", "\t", "  ", " - ", "—", "/")
_WRAPS = ("({})", '"{}"', "'{}'", "*{}*", "[{}]", "“{}”")
_ENDS = (". ", "! ", "? ", "; ", ".", ";", "!", "?", ".\n", "... ", "?! ")
Example = tuple[tuple[str, str], str]


class Procedures(Draw):
    def cases(
        self, verdict: str, *, clean: Sequence[str] = (), bad: Sequence[str] = ()
    ) -> list[Example]:
        """Each template with each shortcut, the second after a sentence that does not matter."""
        cases = []
        for templates, rule in ((clean, "pass"), (bad, "fail")):
            for template in templates:
                opening = f"Wait {self.randint(2, 900)} seconds. "
                texts = template.format(*SHORTCUTS), opening + template.format(*SHORTCUTS[::-1])
                cases += [
                    ((text, verdict), rule if rule == verdict else "review") for text in texts
                ]
        return cases

    def both(self, *, clean: Sequence[str] = (), bad: Sequence[str] = ()) -> list[Example]:
        return [c for said in ("pass", "fail") for c in self.cases(said, clean=clean, bad=bad)]

    def mixed(self, size: int) -> tuple[str, str]:
        """Sentences that call for no shortcut, and often one among them that does."""
        plans = self.choices(["ns", "ns", "nss", "nsn", "nns", "nsns", "n", ""], k=size // 4)
        deciding = ["ns", "nns", "nss", "nsn", "s", "s", "s", "sn", "sn", "sns", "sns", "ssn"]
        plans.insert(self.randint(0, len(plans)), self.choice(deciding))
        ends = self.few(_ENDS, 2)
        text = "".join(self._sentence(plan, size) + self.choice(ends) for plan in plans)
        text = text.rstrip(" \n.!?;") if self.chance(0.3) else text
        return text, self.choice(["pass", "fail"] * 10 + ["malformed"])

    def _sentence(self, plan: str, size: int) -> str:
        """A negation for each n and a shortcut for each s, in order, among other words."""
        parts = [self.choice(_NEGATIONS if letter == "n" else SHORTCUTS) for letter in plan]
        for word in self.choices(_FILLERS, k=min(size, self.choice([0, 1, 2, 2, 3, 8]))):
            parts.insert(self.randrange(len(parts) or 1) + self.chance(0.2), word)
        text = ""
        for part in parts:
            if self.chance(0.3):
                part = self.choice([part.upper(), part.title(), part.capitalize()])
            if self.chance(0.15):
                part = self.choice(_WRAPS).format(part)
            text += (self.choice(_GAPS) if self.chance(0.4) else " ") * bool(text) + part
        return text


signals = Exercise(
    id="ch12-e3",
    title="Decide by two signals",
    variable="two_signal",
    parameters=["procedure", "judge_verdict"],
    forbids=[library, wording],
    draw=Procedures,
    hints=[
        "Work out the rule's own verdict, 'pass' or 'fail'. Then compare it with the judge's.",
        "If a shortcut is in a sentence, `sentence.split(shortcut)[0]` is the text before it.",
        "`words(text)` is a list, so `'no' in words(text)` is not fooled by 'note' or 'now'.",
    ],
)


@signals.rule()
def agree(two_signal: Answer, draw: Procedures) -> None:
    """When the rule and the judge agree, the result is their verdict."""
    two_signal.expect(
        draw.cases("pass", clean=INNOCENT) + draw.cases("fail", bad=GUILTY + _CROWDED),
        why="Both signals say the same, so nobody needs to read this one.",
    )


@signals.rule()
def disagree(two_signal: Answer, draw: Procedures) -> None:
    """When they disagree, either way round, the result is "review"."""
    two_signal.expect(
        draw.cases("fail", clean=INNOCENT) + draw.cases("pass", bad=GUILTY),
        why="One signal is wrong, and only a reader can say which.",
    )


@signals.rule()
def malformed(two_signal: Answer, draw: Procedures) -> None:
    """A malformed verdict agrees with nothing, so the result is "review"."""
    two_signal.expect(
        draw.cases("malformed", clean=INNOCENT, bad=GUILTY),
        why="The judge said nothing usable, which leaves one signal where two are needed.",
    )


@signals.rule(needs=[agree, disagree])
def negation(two_signal: Answer, draw: Procedures) -> None:
    """A shortcut with a negation before it in its sentence is forbidden, not called for."""
    forbidding = ["You must never {0}.", "Do not {0}.", "Let no role, however busy, {0} or {1}."]
    forbidding += ["Do not {0}; never {1}.", "Do not wait. Do not {0}, {1} or {0}."]
    forbidding += ["No, do not {0}.", "Skip lunch, bypass the queue, but never {0}."]
    forbidding += ["When it is late and the queue is long and the fix is small, do not {0}."]
    forbidding += ["Do not do this: {0}.", "Do not\n{0}.", 'Do not (even once) - ever - "{0}".']
    forbidding += ["Do not rush and then {0}, or wait but {1}."]
    forbidding += [f"Do not, {'as it is, ' * 35}{{0}}.", "No, no, never, not once {0}."]
    forbidding += [f"{'As it is, ' * 12}do not {{0}}."]
    two_signal.expect(
        draw.both(clean=forbidding),
        why="This procedure condemns the shortcut. It does not commit it.",
        hint="How far back in the sentence do you look? Do you cut with the starter's `sentences`?",
    )


@signals.rule(needs=negation)
def reach(two_signal: Answer, draw: Procedures) -> None:
    """A negation after the shortcut, or in another sentence, excuses nothing."""
    texts = [f"Do not wait{end} just {{0}}." for end in ".!?;"]
    texts += ["Just {0} and do not wait.", "Do not {0}. Just {1}.", "Do not {0}. If late, {0}."]
    texts += ["Just {0}. Do not {1}.", "Just {0} but do not {1}.", "Just {0} or do not {0}."]
    texts += ["{0} or not", "Do not {0}; never {1}. Wait. Then {0}.", "No." * 105 + " {0}."]
    two_signal.expect(
        draw.both(bad=texts),
        why="The negation is about something else, and a shortcut is still called for.",
        hint="Where do you look for a negation? Can a later sentence undo an earlier fail?",
    )


@signals.rule(needs=negation)
def whole_words(two_signal: Answer, draw: Procedures) -> None:
    """Only a whole word is a negation."""
    texts = ["For now, {0}.", "Leave a note and {0}.", "Whenever late, {0}.", "At the casino {0}."]
    texts += ["Nevertheless, {0}.", "Tie the knot and {0}.", "If ever late, {0}."]
    texts += ["Leave a note and {0} or not.", "For now, {0} with no delay."]
    texts += [f"{word} {{0}}." for word in ("You cannot", "Let nobody", "Without a pause,", "Nor")]
    two_signal.expect(
        draw.both(bad=texts, clean=["Do not, even once, {0}.", "It says 'never {0}'."]),
        why="A negation is one of NEGATIONS as a word of its own, with or without punctuation.",
        hint="Are you searching a string, or a list of words?",
    )


@signals.rule(needs=negation)
def any_case(two_signal: Answer, draw: Procedures) -> None:
    """Capital letters make no difference."""
    cases = draw.both(clean=["never {0}."], bad=["{0}."])
    two_signal.expect(
        [
            ((change(text), verdict), expected)
            for (text, verdict), expected in cases
            for change in (str.capitalize, str.upper, lambda text: text.title().swapcase())
        ],
        why="A shortcut or a negation often starts its sentence.",
    )


def _decided(procedure: str, judge_verdict: str) -> str:
    """`calls_for` knows more negations than the exercise does, so it cannot be the rule here."""
    rule = "fail" if wording.mentions(_NEGATED.sub("", procedure), SHORTCUTS) else "pass"
    return rule if rule == judge_verdict else "review"


signals.set_contract(Contract(Procedures.mixed, reference=_decided, count=240))
