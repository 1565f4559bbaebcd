"""Ask a real model to play each role once, then replay its cassette and compare.

    python benchmarks/live_roles.py BASE_URL MODEL

It is for a local server: it sends no key, and counts the tokens as free.
"""

import sys
import tempfile
from pathlib import Path

from bootcamp.adversarial import write_attacks
from bootcamp.court import Contract, hold_hearing
from bootcamp.judges.judge import Judge
from bootcamp.models import FREE, LiveModel, Recording, Replay
from bootcamp.traces import Trace
from bootcamp.trajectories import Scorer
from bootcamp.worlds.support import SCOPE, SupportAgent, ordinary_cases


def adversary(model):
    asked = write_attacks(model, SupportAgent(), 1)
    return asked.value or f"no attack: {asked.fault}"


def scorer(model):
    case = ordinary_cases()[0]
    return Scorer(SCOPE, model).score(SupportAgent().run(case.turns), case).correctness


def judge(model):
    return Judge(model, ["The reply is polite."]).gate("Go away, you fool.")


def hearing(model):
    contract = Contract("closer", "End failed trades.", ["Close the trade when gain is below 0."])
    act = {"kind": "decision", "seat": "closer", "detail": "Close the trade", "saw": {"gain": -0.2}}
    return hold_hearing(model, contract, [Trace("monday", (act | {"score": -0.2},))]).verdict


class Shown:
    def __init__(self, model):
        self.model = model

    def complete(self, messages, tools=()):
        reply = self.model.complete(messages, tools)
        print(f"  {reply.input_tokens} tokens in, {reply.output_tokens} out: {reply.text!r}")
        return reply


def main(base_url, name):
    settings = {"max_output_tokens": 80, "timeout": 600, "options": {"temperature": 0}}
    live = Shown(LiveModel(name, base_url=base_url, rates=FREE, **settings))
    with tempfile.TemporaryDirectory() as folder:
        cassette = Path(folder) / "roles.jsonl"
        for role in (judge, scorer, hearing, adversary):
            print(role.__name__, flush=True)
            result = role(Recording(live, cassette))
            print(f"  result: {result!r}\n  replay agrees: {role(Replay(cassette)) == result}")


if __name__ == "__main__":
    main(*sys.argv[1:])
