"""The public data sets for tests, from a copy beside the checkout, served on loopback.

A test that needs them is skipped where there is no copy. None reaches the internet.
"""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path
from unittest import mock

import pytest

from bootcamp import datasets

SHARED_DATA = Path(__file__).resolve().parents[3] / "shared" / "data"


def shared_data(*parts: str) -> Path:
    """A file or folder under ../shared/data, or a skip."""
    path = SHARED_DATA.joinpath(*parts)
    if not path.exists():
        pytest.skip(f"needs ../shared/data/{'/'.join(parts)}: public data is not in the repository")
    return path


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, format: str, *args: object) -> None:
        pass


@contextmanager
def serving(root: Path, handler: type[QuietHandler] = QuietHandler) -> Iterator[str]:
    """Serve a folder on a free loopback port, and yield its address."""
    with HTTPServer(("127.0.0.1", 0), partial(handler, directory=str(root))) as server:
        thread = threading.Thread(target=server.serve_forever, args=(0.01,))
        thread.start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
            thread.join()


def fetched(name: str, cache: Path) -> Path:
    """Fetch a set into `cache` as a student would, and return the set's folder.

    For `folder` and `field_trip` to find it, set BOOTCAMP_DATA_DIR to `cache`.
    """
    with serving(shared_data("mirror")) as url:
        settings = {"BOOTCAMP_DATA_URL": url, "BOOTCAMP_DATA_DIR": str(cache), "no_proxy": "*"}
        with mock.patch.dict(os.environ, settings):
            return datasets.fetch(name)
