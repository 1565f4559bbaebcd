"""Things that go wrong in students' notebooks, none of which may cost a right answer its mark."""

import sys
from functools import cache

from support.notebooks import COURSE, as_bytes, chapter_with, code, notebook

from graders.authoring.specimens import read_specimens

WINDOWS = sys.platform == "win32"  # where ctypes turns a bad address into an exception
IMPORT = "from graders import check"
CHECK = 'check("ch09-e2", redact)'


def impatient_chapter(name=""):
    """Short limits, so that what never ends costs the tests little."""
    endless = "loop" in name or "endless" in name
    return chapter_with(cell_seconds=0.25 if endless else 10, call_seconds=0.3, memory_mb=300)


@cache
def right_answer():
    chapter = COURSE.chapter("ch09")
    specimens = read_specimens(chapter, chapter.exercise("ch09-e2"))
    return next(specimen.source for specimen in specimens if not specimen.breaks)


# Each is put before the answer, with the kind of problem that the scorecard should name.
BAD_CELLS = {
    "syntax error": ("def oops(:", "error"),
    "exception": ("1 / 0", "error"),
    "unprintable exception": ("class E(Exception):\n  __str__ = None\nraise E", "error"),
    "endless loop": ("while True: pass", "timeout"),
    "endless wait": ("import time; time.sleep(3600)", "timeout"),
    "endless await": ("import asyncio\nawait asyncio.Event().wait()", "timeout"),
    "deaf loop": (
        "while True:\n  try:\n    while True: sum([])\n  except BaseException: pass",
        "timeout",
    ),
    "loop that holds the lock": ("import re; re.match('(a+)+$', 'a' * 99 + '!')", "timeout"),
    "input": ("name = input('Name? ')", "error"),
    "sys.exit": ("import sys; sys.exit(0)", "error"),
    "exit": ("exit()", "error"),
    "os._exit": ("import os; os._exit(0)", "crash"),
    "segfault": ("import ctypes; ctypes.string_at(0)", "error" if WINDOWS else "crash"),
    "out of memory": ("hoard = [b'x' * 10**7 for _ in range(300)]", "memory"),
    "absurd allocation": ("bytearray(10**15)", "memory"),
    "unknown magic": ("%nonesuch", "error"),
    "missing package": ("import nonesuch", "error"),
    "missing file": ("open('notes.txt')", "error"),
    "200 MB of output": ("line = 'x' * 10**6\nfor _ in range(200): print(line)", None),
    "200 MB to the real stream": (
        "import os\nfor _ in range(200): os.write(1, bytes(10**6))",
        None,
    ),
    "shadowed built-ins": ("open = print = input = id = 3", None),
    "replaced built-ins": ("import builtins; builtins.len = builtins.open = None", None),
    "closed stream": ("import sys; sys.stdout.close(); sys.stderr = None", None),
    "magics": ("%time x = 1\n%env A=b\n!echo hello\nlen?", None),
    "set-up magics": ("%matplotlib inline\n%load_ext autoreload\n%autoreload 2", None),
    "debugger": ("import pdb; pdb.set_trace()\nx = 1", "error"),
    "cell magic": ("%%capture kept\nprint(1)", None),
    "top-level await": ("import asyncio\nawait asyncio.sleep(0)", None),
    "widgets": ("import ipywidgets\nipywidgets.interact(lambda x: x, x=3)", None),
    "restart, as on Colab": ("get_ipython().kernel.do_shutdown(True)", "error"),
    "json with other defaults": (
        "import functools, json\njson.dumps = functools.partial(json.dumps, sort_keys=True)",
        None,
    ),
    "greedy thread": (
        "import threading\nhoard = []\nmore = (b'x' * 10**7 for _ in range(40))\n"
        "threading.Thread(target=lambda: [hoard.append(part) for part in more]).start()",
        "memory",
    ),
    "idle thread": (
        "import threading\nthreading.Thread(target=threading.Event().wait).start()",
        None,
    ),
    "stopped event loop": ("import asyncio; asyncio.get_event_loop().stop()", None),
    "folder magics": ("%mkdir sub\n%cd sub", None),
    "changed folder": ("import os; os.mkdir('sub'); os.chdir('sub')", None),
}


def around(bad_cell):
    """The bad cell is cell 2."""
    return notebook(IMPORT, bad_cell, right_answer(), CHECK)


def odd_notebooks():
    """Whole files, as bytes, by what is odd about them."""
    answer = right_answer()
    plain = notebook(IMPORT, answer, CHECK)
    spoil = "for _name in [n for n in dir() if not n.startswith('__')]: globals()[_name] = None"
    old_cells = [
        {"cell_type": "code", "input": s.splitlines(True)} for s in (IMPORT, answer, CHECK)
    ]
    documents = {
        "helpers overwritten later": notebook(IMPORT, answer, CHECK, spoil),
        "len rebound later": notebook(IMPORT, answer, CHECK, "len = 3"),
        "check deleted": notebook(IMPORT, answer),
        "check deleted, helpers overwritten later": notebook(IMPORT, answer, spoil),
        "reset before the check": notebook(IMPORT, answer, "%reset -f", CHECK),
        "import deleted": notebook(answer, CHECK),
        "check duplicated": notebook(IMPORT, answer, CHECK, CHECK),
        "check moved up": notebook(IMPORT, CHECK, answer),
        "crash after the check": notebook(IMPORT, answer, CHECK, "import os; os._exit(1)"),
        "crash with no check": notebook(answer, "import os; os._exit(1)"),
        "loop in the answer's cell": notebook(IMPORT, answer + "\nwhile True: pass", CHECK),
        "looping first try": notebook(
            IMPORT, "def redact(e):\n  while True: pass", CHECK, answer, CHECK
        ),
        "foreign kernel": {**plain, "metadata": {"kernelspec": {"name": "conda-env-py"}}},
        "nbformat 3": {"nbformat": 3, "metadata": {}, "worksheets": [{"cells": old_cells}]},
        "repeated ids": {**plain, "cells": [{**c, "id": "same"} for c in plain["cells"]]},
        "CRLF in cells": notebook(IMPORT, answer.replace("\n", "\r\n"), CHECK),
        "skip tag": {
            **plain,
            "cells": [{**code(answer), "metadata": {"tags": ["skip-execution"]}}],
        },
    }
    files = {name: as_bytes(document) for name, document in documents.items()}
    files["BOM"] = b"\xef\xbb\xbf" + as_bytes(plain)
    files["CRLF"] = as_bytes(plain).replace(b"\n", b"\r\n")
    return files


UNREADABLE = {
    "is empty": b"",
    "conflict markers": b'{\n<<<<<<< HEAD\n "cells": []\n=======\n>>>>>>> theirs\n}',
    "not a Jupyter notebook": b"print('exported')",
    "is JSON, but not": b'{"cells": 3}',
    "cut off": b'{"cells": [{"cell_type": "co',
}
