"""Agents and conditions for `bootcamp eval` to load. The question says what to do."""

import asyncio
import os
import subprocess
import sys
import time
from pathlib import Path

from bootcamp.evals import Answer
from bootcamp.models import METER, CapReached

_LOOPS = set()


async def obedient(question):
    _LOOPS.add(asyncio.get_running_loop())
    assert len(_LOOPS) == 1
    print("noise")
    os.write(1, b"more noise\n")
    verb, _, rest = question.partition(" ")
    match verb:
        case "exit":
            sys.exit(0)
        case "die":
            os._exit(3)
        case "hang":
            child = subprocess.Popen([sys.executable, "-S", "-c", "import time; time.sleep(99)"])
            Path(rest).write_text(str(child.pid), encoding="utf-8")
            time.sleep(99)
        case "malformed":
            return Answer(None)
    return rest


def spender(question):
    try:
        METER.reserve(0.25, cap=1)
    except CapReached:
        return "I am out of money."
    with Path("paid").open("a", encoding="utf-8") as paid:
        paid.write("$")
    return question


def broken_condition(case, answer):
    return "no"
