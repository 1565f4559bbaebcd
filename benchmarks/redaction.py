"""`bootcamp trace redact` beside `detect-secrets scan`, on the same file; then near misses.

    uv run benchmarks/redaction.py [FILE]

Without FILE, the text is 2 MB of traces: the course's corpus, with fake secrets among it.
"""

import json
import shutil
import sys
import tempfile
import time
from itertools import count
from pathlib import Path
from random import Random

from peers import CHECKOUT, OURS, Command, environment, medians

from bootcamp import kit
from bootcamp.redaction import Redactor

sys.path.append(str(CHECKOUT / "tests"))
from support.fake_secrets import fake_secrets

MEGABYTE = 1_000_000
TARGET = 10
NEAR_MISSES = (
    *("sk-short ", "ghp_short ", "AKIA", "eyJaaaaaaaaaa", "Bearer short ", "a@b ", "a.", "\\"),
    *("://user:pass ", "-----BEGIN ", '"max_tokens": 1, ', "token=a "),
    *("name ", "4242 ", "key is ", '"dob":"', "name,", "name,dob\n", "<name>", "mysql "),
)


def write_traces(path: Path) -> None:
    """Tool calls with ids, prose and JSON inside a string. One in twenty holds a secret."""
    draw, secrets = Random(0), fake_secrets(0)
    pages = [page.read_text("utf-8") for page in sorted((kit.DATA / "corpus").glob("*.md"))]
    with path.open("w", encoding="utf-8") as file:
        for number in count():
            note = draw.choice(secrets) if number % 20 == 0 else "none"
            result = json.dumps({"page": draw.choice(pages), "note": str(note)})
            event = {"kind": "tool_call", "id": draw.randbytes(8).hex(), "result": result}
            file.write(json.dumps(event) + "\n")
            if file.tell() > 2 * MEGABYTE:
                return


def side_by_side(path: Path) -> float:
    """Whole commands, start-up included. The peer only finds; ours also rewrites the file."""
    peer = environment("detect-secrets", "detect-secrets==1.5.0")
    ours = ["bootcamp", "trace", "redact", path.name, "--output", "clean"]
    theirs = ["detect-secrets", "scan", "--no-verify", path.name]
    commands = {
        "bootcamp trace redact": Command(OURS, ours, path.parent),
        "detect-secrets scan": Command(peer, theirs, path.parent),
    }
    megabytes, seconds = path.stat().st_size / MEGABYTE, medians(commands, rounds=3)
    for name, taken in seconds.items():
        print(f"{name:<24}{taken:7.2f} s {megabytes / taken:7.2f} MB/s")
    return seconds["detect-secrets scan"] / seconds["bootcamp trace redact"]


def near_misses() -> None:
    print(f"\n{'CPU seconds on':<24}{'1 MB':>7}{'10 MB':>7}")
    for unit in NEAR_MISSES:
        seconds = [cpu_seconds(unit * (size // len(unit))) for size in (MEGABYTE, 10 * MEGABYTE)]
        print(f"{unit!r:<24}{seconds[0]:7.2f}{seconds[1]:7.2f}")


def cpu_seconds(text: str) -> float:
    start = time.process_time()
    Redactor()(text)
    return time.process_time() - start


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "traces.jsonl")
        if sys.argv[1:]:
            shutil.copyfile(sys.argv[1], path)
        else:
            write_traces(path)
        ratio = side_by_side(path)
    print(f"{ratio:.1f} times the throughput; the target is {TARGET}")
    near_misses()
    sys.exit(ratio < TARGET)


if __name__ == "__main__":
    main()
