"""Run an exercise's rules on one answer. Every verdict, live or headless, is decided here."""

import traceback
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from bootcamp.text import spelled_out
from graders.rules.answer import Answer, Source, Unfinished, Unusable, Unwritten, read_value
from graders.rules.broken import RuleBroken, Unsure
from graders.rules.exercise import Exercise, Rule, missing_data
from graders.scorecard.records import Result, Status, Verdict

LONGEST_WRITTEN_ANSWER = 10_000
LONGEST_EXPLANATION = 1_000


def judge(
    exercise: Exercise,
    source: Source,
    seed: int,
    rules: Sequence[Rule] = (),
    *,
    first_failure: bool = False,
) -> Result:
    """The result of all of an exercise's rules, or of just the `rules` given.

    With `first_failure`, no rule is tried after one has broken.
    """
    if why := missing_data([exercise]):
        promise = "The rules have their data. Without it there is no mark, and never a 0."
        return result_of(exercise, "grader_error", (Verdict("data", promise, "broken", why=why),))
    try:
        subject = _subject(exercise, source)
        verdicts, unsure = _verdicts(exercise, subject, seed, rules, first_failure)
    except Unwritten:
        return result_of(exercise, "not_attempted")
    except RuleBroken as broken:
        return unusable(exercise, broken.why, broken.hint)
    except Exception as error:  # a fault in a rule is ours, and must not read as the student's
        place = traceback.extract_tb(error.__traceback__)[-1]
        why = (
            f"A rule crashed with {type(error).__name__} in {place.name}, line {place.lineno}. "
            "The fault is in the rule, not in the answer: the course's author needs to know."
        )
        crash = Verdict("grader", "The rules run.", "broken", why=why)
        return result_of(exercise, "grader_error", (crash,))
    held = all(verdict.status == "held" for verdict in verdicts)
    result = result_of(exercise, "passed" if held else "failed", verdicts)
    doubt = " ".join(map(_doubt, result.broken)) if len(unsure) == len(result.broken) else ""
    return replace(result, written=_written(exercise, subject), doubt=doubt)


def settle(checked: Result | None, judge_variable: Callable[[], Result]) -> Result:
    """The result that counts, of two: the last `check`'s, and that of the starter's variable.

    The variable is judged only if the check did not pass, and counts only if it does better.
    """
    if checked and checked.status in ("passed", "grader_error"):
        return checked
    final = judge_variable()
    if checked and checked.status == "failed" and final.status in ("failed", "not_attempted"):
        return checked
    return final


def result_of(exercise: Exercise, status: Status, verdicts: tuple[Verdict, ...] = ()) -> Result:
    """A result with the exercise's id and title, and whether it is required."""
    return Result(exercise.id, exercise.title, status, exercise.required, verdicts)


def unusable(exercise: Exercise, why: str, hint: str = "") -> Result:
    """The failed result of an answer that is missing or of the wrong kind, so no rule ran."""
    wanted = "a function" if exercise.parameters else "plain data"
    promise = f"`{exercise.variable}` exists and is {wanted}."
    verdict = Verdict("answer", promise, "broken", why=spelled_out(why), hint=hint)
    return result_of(exercise, "failed", (verdict,))


def _subject(exercise: Exercise, source: Source) -> Any:
    described = source.describe()
    kind = described.get("kind") if isinstance(described, dict) else None
    if kind == "blank":
        raise Unwritten
    if exercise.parameters:
        if kind != "function":
            hint = f"Pass `{exercise.variable}` itself, without brackets after it."
            raise RuleBroken(why="The answer is not a function.", hint=hint)
        return Answer(exercise, source)
    if kind != "data":
        raise RuleBroken(why="This exercise asks for a value, not a function.")
    return read_value(described, "Your answer holds")


def _verdicts(
    exercise: Exercise, subject: Any, seed: int, rules: Sequence[Rule], first_failure: bool
) -> tuple[tuple[Verdict, ...], set[str]]:
    """Each rule's verdict, and the names of the broken ones that were only unsure."""
    rules = rules or exercise.rules
    verdicts = {rule.name: Verdict(rule.name, rule.promise, "skipped") for rule in rules}
    faults, unsure = set[str](), set[str]()
    for rule in rules:
        if any(verdicts[n.name].status != "held" and n.name not in unsure for n in rule.needs):
            continue
        try:
            rule.test(subject, exercise.draw(f"{seed}/{exercise.id}/{rule.name}"))
        except Unwritten:
            if rule is rules[0]:
                raise
            why = "Your function raised NotImplementedError: this part is still to be written."
            verdicts[rule.name] = _broken(rule, RuleBroken(why=why))
        except Unsure as broken:
            verdicts[rule.name] = _broken(rule, broken)
            unsure.add(rule.name)
        except RuleBroken as broken:
            if not (isinstance(broken, Unusable) and broken.why in faults):
                verdicts[rule.name] = _broken(rule, broken)
            faults.add(broken.why)
            if first_failure or isinstance(broken, Unfinished):
                break
        else:
            verdicts[rule.name] = Verdict(rule.name, rule.promise, "held")
    return tuple(verdicts.values()), unsure


def _doubt(verdict: Verdict) -> str:
    shown = "; ".join(text for _, text in verdict.evidence)
    return f"The rule `{verdict.rule}` could not judge {shown or 'this answer'} ({verdict.why})"


def _broken(rule: Rule, broken: RuleBroken) -> Verdict:
    why, hint = (spelled_out(text[:LONGEST_EXPLANATION]) for text in (broken.why, broken.hint))
    return Verdict(rule.name, rule.promise, "broken", broken.evidence(), why, hint)


def _written(exercise: Exercise, subject: Any) -> str:
    text = subject.get(exercise.written) if exercise.written and isinstance(subject, dict) else ""
    lines = text[:LONGEST_WRITTEN_ANSWER].splitlines() if isinstance(text, str) else []
    return "\n".join(map(spelled_out, lines))
