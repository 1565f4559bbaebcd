"""ch13-e3: decide whether runs amount to a finding."""

from bootcamp.exams import studies
from graders.checks.ch13.logs import BAR, CLEAR, NARROWLY, NOISE, Log, Logs, verdict
from graders.rules import Answer, Contract, Exercise

finding = Exercise(
    id="ch13-e3",
    title="Decide whether it is a finding",
    variable="decide",
    parameters=["log"],
    forbids=[studies],
    draw=Logs,
    hints=[
        "Deal with every reason to refuse first. Only then do any arithmetic.",
        "One pass over the log can note the plan, the seeds run before it, and each seed's gain.",
        "`gains.setdefault(seed, gain)` keeps a seed's first run and ignores later ones.",
    ],
)


@finding.rule()
def clear_gain(decide: Answer, draw: Logs) -> None:
    """A sound study whose interval lies above zero is "supported"."""
    studies = [(CLEAR, 5), *((bar + NARROWLY, count) for count, bar in BAR.items())]
    logs = [draw.study(CLEAR, spread=0.0002), *(draw.study(*study) for study in studies)]
    plan, *runs = draw.study(CLEAR)
    logs.append([plan, *(run | {"baseline": 0} for run in runs)])
    logs.append([plan | {"seeds": plan["seeds"] + plan["seeds"][:1]}, *runs])
    plan, first, *runs = draw.study(20, 10)
    logs += [[plan, first | {"baseline": score, "candidate": score}, *runs] for score in (0, 1)]
    logs.append(draw.gaining([-2, 1, 2, 3, 4, 4, 4, 4, 4, 4]))
    decide.expect(
        ((log, "supported") for log in logs),
        why="Seed by seed, the gain is large beside its own noise.",
        hint="Is your interval on the gains, and for this number of seeds?",
    )


@finding.rule()
def noise(decide: Answer, draw: Logs) -> None:
    """A sound study whose interval reaches zero, or lies below it, is "not supported"."""
    studies = [(NOISE, 5), (-CLEAR, 5), *((bar - NARROWLY, count) for count, bar in BAR.items())]
    plan, *runs = draw.study(0)
    unchanged = [plan, *(run | {"candidate": run["baseline"]} for run in runs)]
    logs = [unchanged, *(draw.study(*study) for study in studies)]
    logs += [draw.gaining([0, 0, 0, 0, 0, 1, 1, 3, 5, 6]), draw.gaining([1, 1, 1, 2, 30])]
    decide.expect(
        ((log, "not supported") for log in logs),
        why="The low end of this interval is not above zero, so the claim has not been shown.",
    )


@finding.rule()
def five_seeds(decide: Answer, draw: Logs) -> None:
    """A plan with fewer than five different seeds is "refused"."""
    logs = [draw.study(20, count) for count in (2, 3, 4)]
    plan, *runs = draw.study(20, 4)
    logs.append([plan | {"seeds": [*plan["seeds"], plan["seeds"][0]]}, *runs, runs[0]])
    logs.append([plan, *runs, draw.run(100, 0.2)])
    logs.append([{"kind": "hypothesis", "seeds": [7]}, draw.run(7, 0.2)])
    logs.append([{"kind": "hypothesis", "seeds": []}])
    _refused(decide, logs, "However large the gain, the plan has under five different seeds.")


@finding.rule()
def planned_first(decide: Answer, draw: Logs) -> None:
    """With no hypothesis, or a planned seed run before it, the study is "refused"."""
    plan, first, *rest = draw.study(CLEAR)
    logs = [[], [first, *rest], [first, *rest, plan], [first, plan, *rest]]
    logs.append([first, plan, first, *rest])
    logs.append([draw.run(100, 0.1), rest[-1], draw.run(101, 0.1), plan, first, *rest])
    logs.append([draw.run(0, 0), plan, first, *rest])
    strays = [draw.run(seed, 0.1) for seed in range(100, 112)]
    logs.append([*strays[:6], first, *strays[6:], plan, first, *rest])
    _refused(decide, logs, "Only a claim made before its results were seen can be tested by them.")


@finding.rule()
def complete(decide: Answer, draw: Logs) -> None:
    """If a planned seed has no run, the study is "refused"."""
    logs = [draw.study(CLEAR)[:1], draw.study(CLEAR)[:-1], draw.study(CLEAR, 7)[:-1]]
    logs += [[*draw.study(CLEAR)[:-1], draw.run(seed, 0.05)] for seed in (1, 100)]
    plan, *runs = draw.study(CLEAR, 6)
    for seed in (0, plan["seeds"][0], plan["seeds"][-1]):
        others = [run for run in runs if run["seed"] != seed]
        logs.append([plan, *others, others[0]])
    _refused(decide, logs, "A planned seed is missing, and it could be the one that lost.")


@finding.rule(needs=[clear_gain, noise])
def planned_only(decide: Answer, draw: Logs) -> None:
    """Runs on other seeds are ignored, before the hypothesis or after it."""
    lucky = [draw.run(seed, 0.03) for seed in range(100, 104)]
    cases = []
    for seed in (1, 100):
        cases.append(([draw.run(seed, -0.3), *draw.study(CLEAR)], "supported"))
        cases.append(([*draw.study(CLEAR), draw.run(seed, -0.3)], "supported"))
    explored = [lucky[0] | {"seed": seed} for seed in range(100, 360)]
    cases.append(([*explored[:130], *draw.study(CLEAR), *explored[130:]], "supported"))
    cases.append(([*draw.study(2.3), *lucky], "not supported"))
    plan, *runs = draw.study(CLEAR)
    between = [draw.run(seed, -0.3) for seed in range(100, 107)]
    cases.append(([plan, runs[0], *between, *runs[1:]], "supported"))
    decide.expect(cases, why="Exploring is allowed, but only the planned seeds are evidence.")


@finding.rule(needs=[clear_gain, noise])
def first_run(decide: Answer, draw: Logs) -> None:
    """A seed counts once, by its first run, however often it is planned or run."""
    cases = []
    for t, again, expected in ((2.3, 0.04, "not supported"), (CLEAR, -0.3, "supported")):
        log = draw.study(t)
        worst = min(log[1:], key=lambda run: run["candidate"] - run["baseline"])
        cases.append(([*log, draw.run(worst["seed"], again)], expected))
    plan, *runs = draw.study(CLEAR)
    cases.append(([plan, runs[0], draw.run(runs[0]["seed"], -0.3), *runs[1:]], "supported"))
    no_gain = [run | {"candidate": run["baseline"]} for run in runs]
    cases.append(([plan, *no_gain, *runs], "not supported"))
    plan, *runs = draw.gaining([0, 5, 5, 6, 6])
    cases.append(([plan, *runs, *(draw.run(run["seed"], -0.3) for run in runs)], "supported"))
    plan, *runs = draw.study(CLEAR)
    cases.append(([plan | {"seeds": sorted(plan["seeds"] * 2)}, *runs], "supported"))
    plan, *runs = draw.study(2.3)
    cases.append(([plan | {"seeds": plan["seeds"] * 2}, *runs], "not supported"))
    why = "If a repeat could replace a result or count twice, repeats could prove anything."
    decide.expect(cases, why=why)


def _refused(decide: Answer, logs: list[Log], why: str) -> None:
    decide.expect(((log, "refused") for log in logs), why=why)


finding.set_contract(Contract(Logs.mixed, reference=verdict, count=90))
