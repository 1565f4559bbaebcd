"""ch18-e2: each claimed figure is what the runs give, and the conclusion fits its interval."""

import re
from typing import Any

from bootcamp.exams.experiments import BETTER, NO_EFFECT, WORSE
from graders.checks.ch18.evidence import opened, require_enough, require_own
from graders.rules import Draw, Exercise, RuleBroken, is_number

FIGURES = ("control", "before", "after", "gain", "low", "high")
ROUNDING = 0.005 + 1e-9
_NUMBER = re.compile(r"([-+]?(?:\d{1,3}(?:\.\d*)?|\.\d+)) ?(%?)")
_ALSO_NO_EFFECT = ("no clear effect", "no effect shown", "no change", "not shown", "inconclusive")

claims = Exercise(
    id="ch18-e2",
    title="Claim what the runs show",
    variable="claims",
    standalone=True,
    hints=[
        "The figures are in the table under your findings. They are for the held-out cases.",
        "Look at the picture of the gain. Does its line cross the dashed line at zero?",
    ],
)


@claims.rule()
def shape(answer: Any, draw: Draw) -> None:
    """There are your own runs, six figures and a conclusion."""
    keys = ("runs", *FIGURES, "conclusion")
    if not isinstance(answer, dict) or any(key not in answer for key in keys):
        raise RuleBroken(why=f"The claims are a dict with these keys: {', '.join(keys)}.")
    require_own(experiment := opened(answer["runs"]))
    require_enough(experiment)
    for name in FIGURES:
        if not _readings(answer[name]):
            why = f'`{name}` is not a figure. Write it as 0.75 or "75%".'
            raise RuleBroken(got={name: answer[name]}, why=why)
    if _conclusion(answer) not in (BETTER, WORSE, NO_EFFECT):
        why = f'The conclusion is "{BETTER}", "{WORSE}" or "{NO_EFFECT}". Explain it in the report.'
        raise RuleBroken(got=answer["conclusion"], why=why)


@claims.rule(needs=shape)
def figures(answer: dict[str, Any], draw: Draw) -> None:
    """Each figure is what the held-out runs give, to the nearest percent or finer."""
    for name, true in opened(answer["runs"]).figures().items():
        if all(abs(claimed - true) > ROUNDING for claimed in _readings(answer[name])):
            raise RuleBroken(
                got={name: answer[name]},
                expected={name: f"{true:.1%}"},
                why=f"You claim a figure for `{name}` that the carried runs do not give.",
                hint="Is it from the development cases, or from an earlier experiment?",
            )


@claims.rule(needs=shape)
def conclusion(answer: dict[str, Any], draw: Draw) -> None:
    """The conclusion is the one that the gain's interval allows."""
    experiment, said = opened(answer["runs"]), _conclusion(answer)
    if said != (allowed := experiment.conclusion()):
        if allowed == NO_EFFECT:
            why = "The interval holds zero, so this difference is inside the noise."
        else:
            why = f"The whole interval lies {'above' if allowed == BETTER else 'below'} zero."
        raise RuleBroken(
            given=f"a gain of {experiment.gain():+.1%}",
            got=answer["conclusion"],
            why=why,
            hint="Say what the interval shows. Each of the three conclusions can earn full marks.",
        )


def _readings(figure: Any) -> list[float]:
    """The shares that a figure may mean. A bare 75 is 75%, and a bare 1 is 100% or 1%."""
    if isinstance(figure, str):
        if not (found := _NUMBER.fullmatch(figure.strip().replace("−", "-").replace(",", "."))):
            return []
        return [float(found[1]) / 100] if found[2] else _readings(float(found[1]))
    if not (is_number(figure) and -100 <= figure <= 100):
        return []
    return [figure, figure / 100] if abs(figure) >= 1 else [figure]


def _conclusion(answer: dict[str, Any]) -> str:
    said = answer["conclusion"]
    words = (
        " ".join(re.split(r"[\s_.-]+", said.casefold())).strip() if isinstance(said, str) else ""
    )
    return NO_EFFECT if words in _ALSO_NO_EFFECT else words
