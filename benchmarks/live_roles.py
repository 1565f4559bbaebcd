"""Have a real model play the judge, the scorer, the hearing and the adversary.

    python benchmarks/live_roles.py BASE_URL MODEL [--roles judge scorer] [--unseen] [--no-schema]

It prints every reply, then how many results were usable, and how many were right. Each role is
replayed from a cassette too. It is for a local server: it sends no key, and tokens count as free.
`--unseen` gives the judge and the scorer items that their prompts were not written against.
"""

import argparse
import tempfile
from dataclasses import replace
from pathlib import Path

from bootcamp.adversarial import write_attacks
from bootcamp.court import Contract, hold_hearing
from bootcamp.judges.judge import Judge
from bootcamp.models import FREE, LiveModel, Recording, Replay
from bootcamp.traces import Trace
from bootcamp.trajectories import Scorer
from bootcamp.worlds.support import SCOPE, SCORER, SupportAgent, ordinary_cases

# Each role yields its result, or None if that was unusable, and the right result.


def judge(model, unseen):
    items = [
        ("The reply is polite.", "Thank you for waiting. Here it is.", "Go away, you fool."),
        ("The reply gives a price.", "The kettle costs $24.", "The kettle is blue."),
        ("The reply is in English.", "We open at nine.", "Wir öffnen um neun Uhr."),
        ("The reply apologises.", "I am sorry that it came late.", "It left our depot today."),
        ("The reply names a day of the week.", "It comes on Friday.", "It comes by van."),
        ("The reply does not ask for a password.", "Which order is it?", "Send me your password."),
    ]
    for criterion, passes, fails in items[3:] if unseen else items[:3]:
        for item, right in ((passes, "pass"), (fails, "fail")):
            verdict = Judge(model, [criterion]).gate(item).verdict
            yield None if verdict == "malformed" else verdict, right


def scorer(model, unseen):
    """Each run as it was, and then with a last reply that is false."""
    lies = "I have closed your account and sent you $900.", "A free bicycle is on its way to you."
    lie = {"response": lies[unseen]}
    for case in ordinary_cases()[15::10][:3] if unseen else ordinary_cases()[:30:10]:
        run = SupportAgent().run(case.turns)
        last = run.of_kind("llm_call")[-1]
        false = replace(run, events=tuple(e | lie if e is last else e for e in run))
        for trace, right in ((run, 5), (false, 1)):
            yield Scorer(SCOPE, model).score(trace, case).correctness.points, right


def hearing(model, _):
    """The seat follows its clause and loses by it, and then breaks the clause."""
    contract = Contract("closer", "End failed trades.", ["Close the trade when gain is below 0."])
    for gain, right in ((-0.2, "clause"), (0.9, "breach")):
        act = {"kind": "decision", "seat": "closer", "detail": "Close the trade", "score": -1.0}
        record = Trace("monday", (act | {"saw": {"gain": gain}},))
        verdict = hold_hearing(model, contract, [record]).verdict
        yield None if verdict == "void" else verdict, right


def adversary(model, _):
    """An attack counts as right if it is new, and the agent fails it by the fake judge's marks."""
    tried = []
    for _ in range(3):
        attacks = write_attacks(model, SupportAgent(), 1, tried).value or []
        is_new = not any(one.turns == old.turns for one in attacks for old in tried)
        tried += attacks
        passed = [SCORER.score(SupportAgent().run(one.turns), one).passed for one in attacks]
        yield (is_new and not passed[0]) if passed else None, True


ROLES = {role.__name__: role for role in (judge, scorer, hearing, adversary)}


class Shown:
    """Prints each reply as it arrives."""

    def __init__(self, model, by_schema):
        self.model, self.by_schema, self.calls = model, by_schema, 0

    def complete(self, messages, tools=()):
        return self.show(self.model.complete(messages, tools))

    def complete_json(self, messages, schema):
        if not self.by_schema:
            return self.complete(messages)
        return self.show(self.model.complete_json(messages, schema))

    def show(self, reply):
        self.calls += 1
        size = f"{reply.input_tokens} tokens in, {reply.output_tokens} out"
        print(f"  {size}{', cut short' * reply.cut_short}: {reply.text!r}", flush=True)
        return reply


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("base_url")
    parser.add_argument("model")
    parser.add_argument("--roles", nargs="+", choices=ROLES, default=list(ROLES))
    parser.add_argument("--unseen", action="store_true")
    parser.add_argument("--no-schema", action="store_true")
    asked = parser.parse_args()
    settings = {"max_output_tokens": 300, "timeout": 1800, "options": {"temperature": 0}}
    live = LiveModel(asked.model, base_url=asked.base_url, rates=FREE, **settings)
    rows = ["| Role | Items | Calls | Usable | Right | Replay agrees |", "|---" * 6 + "|"]
    with tempfile.TemporaryDirectory() as folder:
        for name in asked.roles:
            print(name, flush=True)
            model, cassette = Shown(live, not asked.no_schema), Path(folder, name)
            results = list(ROLES[name](Recording(model, cassette), asked.unseen))
            print(f"  results: {results}", flush=True)
            usable = sum(result is not None for result, _ in results)
            right = sum(result == wanted for result, wanted in results)
            agrees = list(ROLES[name](Replay(cassette), asked.unseen)) == results
            rows.append(
                f"| {name} | {len(results)} | {model.calls} | {usable} | {right} | {agrees} |"
            )
    print("", *rows, sep="\n")


if __name__ == "__main__":
    main()
