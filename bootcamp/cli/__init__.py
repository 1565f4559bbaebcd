"""The `bootcamp` command. Each command parses, calls, prints and exits; imports wait until then."""

import gc
import io
import os
import sys

from bootcamp.errors import InputError

COULD_NOT_RUN = 2


def main() -> None:
    """Run a command, and report bad input as one line instead of a traceback."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # a cp1252 console lacks most characters
    cache_bytecode()
    gc.set_threshold(20_000)  # at the default, start-up is spent searching modules for garbage
    from bootcamp.cli.app import app

    try:
        app()
    except (InputError, OSError) as error:
        print(f"bootcamp: {error}", file=sys.stderr)
        sys.exit(COULD_NOT_RUN)
    finally:
        gc.freeze()  # and so is shutdown


def cache_bytecode() -> None:
    """Let Python keep what it compiles, or each run would spend seconds compiling pandas again.

    Container images often switch that off because pip compiles as it installs. uv does not, and
    its `compile-bytecode` setting costs every `uv run` most of a second.
    """
    sys.dont_write_bytecode = False
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
