"""A `collect` that is killed, stopped or out of disk goes on to the same gradebook.

`BOOTCAMP_KILLS=20` asks for the long version.
"""

import os
import random
import signal
import subprocess
import sys
import time
from contextlib import suppress

import psutil
import pytest
from support.classroom import BOOTCAMP, RIGHT, WRONG, notebook, run_in, write_files

from graders.gradebook import store
from graders.gradebook.queries import file_content, read_attempts, read_scorecard

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs signals and the sandbox")

KILLS = int(os.environ.get("BOOTCAMP_KILLS", "2"))
COLLECT = ("collect", "in", "--jobs=2")


def hand_in(course, numbers, note="import time; time.sleep(0.2)"):
    """Even numbers get it right. Returns what the gradebook must come to hold."""
    files = {f"s{n}": notebook((RIGHT, WRONG)[n % 2], note=f"{note}  # {n}") for n in numbers}
    write_files(course.root / "in", {f"{name}/a.ipynb": file for name, file in files.items()})
    return [(f"s{n}", files[f"s{n}"], 1 - n % 2, ()) for n in numbers]


def held(course):
    with store.reading(course.root / "gradebook.sqlite") as book:
        assert book.db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        cards = [(a, read_scorecard(book, a, {})) for a in read_attempts(book, {})]
        return sorted(
            (a.sender.name, file_content(book, a.file), card.score, card.problems)
            for a, card in cards
            if card
        )


def start(course):
    return subprocess.Popen(
        [*BOOTCAMP, *COLLECT],
        cwd=course.root,
        env={**os.environ, "TMPDIR": str(course.root)},
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        encoding="utf-8",
        start_new_session=True,
    )


def stop(process, send):
    """Send a signal, then insist that everything which the command had started ends."""
    family = psutil.Process(process.pid).children(recursive=True)
    send()
    process.wait()
    deadline = time.monotonic() + 30
    while (left := list(filter(is_running, family))) and time.monotonic() < deadline:
        time.sleep(0.05)
    assert not left
    return process.communicate()[1]


def is_running(process):
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


def test_killed_at_random_moments(course):
    draw, expected, struck = random.Random(0), [], 0
    for turn in range(KILLS):
        expected += hand_in(course, range(4 * turn, 4 * turn + 4))
        process = start(course)
        # Start-up takes longest, so later stages are reached by waiting for a line of progress.
        for _ in range((turn + 2) % 4):
            process.stderr.readline()
        time.sleep(draw.uniform(0, 0.5 if turn % 4 == 2 else 0.1))
        stop(process, lambda process=process: os.kill(process.pid, signal.SIGKILL))
        struck += process.returncode == -signal.SIGKILL
    assert struck == KILLS
    assert run_in(course.root, *COLLECT).returncode == 0
    assert held(course) == sorted(expected)


def test_ctrl_c_keeps_what_was_graded(course):
    expected = hand_in(course, range(6))
    process = start(course)
    while (line := process.stderr.readline()) and "Graded 1 " not in line:
        pass
    said = stop(process, lambda: os.killpg(process.pid, signal.SIGINT))
    assert process.returncode == 130 and "Nothing is lost" in said and "Traceback" not in said
    left = len(expected) - len(held(course))
    assert 0 < left < len(expected)
    assert f"ran {left} notebook" in run_in(course.root, *COLLECT).stdout
    assert held(course) == expected


def test_a_disk_with_no_room(course):
    import resource

    expected = hand_in(course, range(1), note="")
    run_in(course.root, *COLLECT)
    room = (course.root / "gradebook.sqlite").stat().st_size + 50_000
    larger = hand_in(course, range(1, 3), note=f"'{'x' * 40_000}'")
    limit = resource.RLIMIT_FSIZE, (room, room)
    full = run_in(course.root, *COLLECT, preexec_fn=lambda: resource.setrlimit(*limit))
    assert full.returncode == 2 and "make room" in full.stderr
    assert held(course) == expected
    assert run_in(course.root, *COLLECT).returncode == 0
    assert held(course) == expected + larger
