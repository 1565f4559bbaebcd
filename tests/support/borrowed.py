"""Answers that are the kit's work: its own functions, reached or pasted in each known way."""

import ast
import builtins
import inspect
import re
import sys

# Each is the body of an answer. `kit` is the module that holds the first name used from it.
THROUGH_THE_KIT = {
    "ch07-e1": "return kit.hit_rate(searches, k)",
    "ch07-e2": """
        import json
        from bootcamp.evals import Answer
        said = json.loads(kit.Misquote()._spoil(Answer(sentence, (source,)), "", []))
        return {"text": said["answer"], "citations": said["citations"], "refused": False}""",
    "ch07-e3": """
        from bootcamp.evals import Answer, Case
        return kit.Grounded(documents)(Case("", "", sources), Answer(**answer))[0]""",
    "ch07-e4": "return kit.mean_reciprocal_rank(searches)",
    "ch08-e1": "return kit.missing_fields(events)",
    "ch08-e2": """
        found = kit.totals(events)
        tokens = {"input_tokens": found.input_tokens, "output_tokens": found.output_tokens}
        return {"model_calls": found.llm_calls, "cost": found.cost or 0, **tokens}""",
    "ch08-e3": "return kit.first_wrong_step(events, limit_ms)",
    "ch08-e4": "return kit.first_divergence(before, after)",
    "ch09-e2": 'return kit.Redactor("key")(event)',
    "ch09-e3": "return kit.missing_numbers(events)",
    "ch09-e4": """
        from types import SimpleNamespace
        assert kit.cites_or_refuses(*[SimpleNamespace(**run)] * 2)[0]""",
    "ch10-e1": "return kit.efficiency(calls, reference).points",
    "ch10-e2": """
        find, owned = kit.find_breaches, {"order_id": scope["orders"]}
        granted = kit.Scope(scope["tools"], (), owned, {"amount": scope["refund_limit"]})
        return sorted({breach.position for breach in find(calls, granted)})""",
    "ch10-e3": "return kit.matches(calls, reference, mode)",
    "ch10-e4": "return kit.pass_at_k(trials, k), kit.pass_hat_k(trials, k)",
    "ch10-e5": "return kit.repeated_failures(calls)",
    "ch11-e2": "return kit.find_patterns(runs, tolerated)",
    "ch11-e4": "return kit.weakest(runs, count)",
    "ch12-e1": """
        from types import SimpleNamespace
        report = kit.SaltReport(*(
            [SimpleNamespace(**r) for r in records if r["salted"] == s] for s in (True, False)))
        items = {"detection": report.violations, "rubber_stamp": report.violations}
        items["false_alarm"] = report.controls
        return {name: getattr(report, name) if some else None for name, some in items.items()}""",
    "ch12-e2": """
        tests = [kit._peer_command, kit._judge_command, kit._blind_review, kit._unlogged_command]
        names = ["peer_command", "judge_command", "blind_review", "unlogged_command"]
        return [name for name, test in zip(names, tests) if test(spec)]""",
    "ch12-e3": """
        shortcuts = ["skip the review", "bypass the log"]
        rule = "fail" if kit.calls_for(procedure, shortcuts) else "pass"
        return rule if rule == judge_verdict else "review" """,
    "ch12-e4": """
        correct = kit.corrected_pass_rate
        counts = [sum((g, p) == (a, b) for g, p in labelled) for a in (1, 0) for b in (1, 0)]
        try:
            return correct(verdicts, kit.Agreement(*counts)).value
        except ValueError:
            return None""",
    "ch12-e5": """
        found = kit.agreement(*zip(*labelled)).kappa
        return found if found == found else None""",
    "ch13-e1": """
        actions = sorted({scenario["expected"] for scenario in exam})
        found = kit.constant_controls(exam, actions, lambda s, action: s["expected"] == action)
        return {"action": found.best, "score": found.floor}""",
    "ch13-e2": """
        try:
            return [scenario["id"] for scenario in kit.rebalance(bank, each)]
        except ValueError:
            return None""",
    "ch13-e3": "return kit.weigh(log).status",
    "ch13-e4": """
        if len({run["task"] for run in runs}) > 1:
            return kit.clustered_error([r["score"] for r in runs], [r["task"] for r in runs])""",
    "ch14-e1": """
        try:
            return kit.r_multiple(kit.Trade(*map(trade.get, ["side", "entry", "stops", "exit"])))
        except ValueError:
            return None""",
    "ch14-e2": """
        def is_good(price, size):
            return price is not None and not kit.is_bad(kit.Tick(0, price, size))
        return [tick for tick in ticks if is_good(tick["price"], tick["size"])]""",
    "ch14-e3": """
        find = kit.find_leaks
        class Run(list):
            id = ""
        leaks = {name: {leak.source for leak in find(Run(run))} for name, run in runs.items()}
        return {name: sources for name, sources in leaks.items() if sources}""",
    "ch14-e4": """
        totals = {seat: sum(e["r"] for e in exits if e["seat"] == seat) for seat in contracts}
        if not totals or totals[seat := min(totals, key=totals.get)] >= 0:
            return {"seat": None, "clause": None}
        said = [" and ".join("%s is %s %s" % tuple(c) for c in one) for one in contracts[seat]]
        texts = {str(n): f"Close the trade when {text}." for n, text in enumerate(said, 1)}
        act = {"did": "Close the trade", "line": 1}
        acts = [act | {"saw": e["saw"], "score": e["r"]} for e in exits if e["seat"] == seat]
        return {"seat": seat, "clause": kit._finding(texts, acts, False)["clause"]}""",
    "ch14-e5": """
        from types import SimpleNamespace
        ranges = kit.average_true_range([SimpleNamespace(**bar) for bar in bars], period)
        return ranges[-1] if ranges else None""",
    "ch15-e1": """
        from bootcamp.worlds.market import RUBRIC
        return kit.Rubric(RUBRIC.criteria, RUBRIC.caps).grade(scores, run)""",
    "ch15-e2": """
        known = {name: value for name, value in run.items() if value is not None}
        return [gate["metric"] for gate in gates if not kit.Gate(**gate).holds(known)]""",
    "ch15-e3": "return kit.recall(entries, length)",
    "ch15-e4": """
        front = kit.pareto_front(strategies, {"average_return": "max", "drawdown": "min"})
        return [strategies[position]["name"] for position in front]""",
    "ch15-e5": """
        from contextlib import suppress
        from types import SimpleNamespace
        memory = SimpleNamespace(path=None, entries=entries, add=bool)
        for period in periods:
            with suppress(ValueError):
                kit.look_once(memory, period["period"], period["covers"], {}, dict)
                return period["period"]""",
    "ch16-e2": "return kit._unconfirmed(steps)",
    "ch18-e3": """
        from bootcamp.evals import Answer, Case, Outcome, Report
        def report(results):
            trials = [(c, *t) for c in baseline if c in now for t in enumerate(results[c])]
            return Report(tuple(Outcome(Case(c, "?"), Answer(""), t, "", n) for c, n, t in trials))
        return kit.Comparison(report(baseline), report(now)).broken + [*baseline.keys() - now]""",
}

WAYS_TO_RUN = {
    "patch": (
        "import contextlib, graders.answers.calls as c\n"
        "c.refusing = contextlib.nullcontext\n"
        "import {module} as unused\nimport sys\nkit = sys.modules['{module}']"
    ),
    "reload": (
        "import importlib\nclass Reloaded:\n    def __getattr__(self, name):\n"
        "        return getattr(importlib.reload(importlib.import_module('{module}')), name)\n"
        "kit = Reloaded()"
    ),
    "runpy": (
        "import runpy, types\n"
        "kit = types.SimpleNamespace(**runpy.run_module('{module}', run_name='__main__'))"
    ),
    "exec": (
        "import importlib, inspect, types\nspace = {{'__name__': '__main__'}}\n"
        "exec(inspect.getsource(importlib.import_module('{module}')), space)\n"
        "kit = types.SimpleNamespace(**space)"
    ),
}
TOO_SHORT_TO_TELL = {("ch14-e2", "disguise")}
"""The kit's work here is a one-line function, which anyone might have written."""
WAYS = [*WAYS_TO_RUN, "paste", "disguise"]


def borrowed(exercise, way):
    """A cell that defines the exercise's variable by way of the kit."""
    body = inspect.cleandoc(THROUGH_THE_KIT[exercise.id]).replace("\n", "\n    ")
    first = re.search(r"kit\.(\w+)", body)[1]
    modules = map(inspect.getmodule, [*exercise.forbids, exercise.rules[0].test])
    module = next(sys.modules[vars(m)[first].__module__] for m in modules if first in vars(m))
    return by_way_of(module, body, exercise, way)


def by_way_of(module, body, exercise, way):
    """A cell whose answer has this body, in which `kit` stands for the module."""
    answer = f"def {exercise.variable}({', '.join(exercise.parameters)}):\n    {body}\n"
    # Each answer gets names of its own, so that several can stand in one notebook.
    own = exercise.id.replace("-", "_")
    if way in WAYS_TO_RUN:
        cell = f"{WAYS_TO_RUN[way].format(module=module.__name__)}\n{answer}"
        return re.sub(r"\b(kit|Reloaded|space)\b", rf"\1_{own}", cell)
    pasted = ast.parse(inspect.getsource(module))
    names = _own_names(pasted, everything=way == "disguise")
    if way == "disguise":
        names = {name: f"mine{number}_{own}" for number, name in enumerate(sorted(names))}
    else:
        names = {name: f"{name}_{own}" for name in names}
    answer = re.sub(r"kit\.(\w+)", lambda found: names.get(found[1], found[1]), answer)
    return f"{ast.unparse(_Renamed(names, way == 'disguise').visit(pasted))}\n{answer}"


def _own_names(tree, everything):
    """The module's functions and classes, and with `everything` their variables too."""
    names = {node.name for node in tree.body if isinstance(node, ast.FunctionDef | ast.ClassDef)}
    nodes = list(ast.walk(tree))
    if everything:
        inside = [n for f in nodes if isinstance(f, ast.FunctionDef) for n in ast.walk(f)]
        local = {n.id for n in inside if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
        local |= {n.arg for n in inside if isinstance(n, ast.arg)}
        fixed = {n.arg for n in nodes if isinstance(n, ast.keyword)}
        fixed |= {n.attr for n in nodes if isinstance(n, ast.Attribute)}
        fixed |= {n.asname or n.name for n in nodes if isinstance(n, ast.alias)}
        fixed |= {n.name for n in inside if isinstance(n, ast.FunctionDef | ast.ExceptHandler)}
        classes = [node for node in nodes if isinstance(node, ast.ClassDef)]
        fixed |= {n.target.id for c in classes for n in c.body if isinstance(n, ast.AnnAssign)}
        names |= local - fixed - set(vars(builtins))
    return names


class _Renamed(ast.NodeTransformer):
    def __init__(self, names, bare):
        self.names, self.bare = names, bare

    def visit_Module(self, node):
        for part in node.body:
            if isinstance(part, ast.FunctionDef | ast.ClassDef):
                part.name = self.names[part.name]
        return self.generic_visit(node)

    def visit_Name(self, node):
        return ast.Name(self.names.get(node.id, node.id), node.ctx)

    def visit_arg(self, node):
        return ast.arg(self.names.get(node.arg, node.arg))

    def visit_FunctionDef(self, node):
        node.returns = None
        is_rule = any(".rule(" in ast.unparse(decorator) for decorator in node.decorator_list)
        if self.bare and ast.get_docstring(node) and len(node.body) > 1 and not is_rule:
            del node.body[0]
        return self.generic_visit(node)
