"""For every test: quick imports, and the public data that some chapters' rules need."""

import os
import tempfile
from pathlib import Path

import pytest
from support import mirror

from bootcamp import datasets
from bootcamp.cli import cache_bytecode

cache_bytecode()


def pytest_configure(config):
    """Fetch chapter 16's data from the copy beside the checkout, unless it is here already."""
    if not datasets.folder("agentrx") and (mirror.SHARED_DATA / "mirror").is_dir():
        cache = tempfile.TemporaryDirectory(prefix="bootcamp-data-")
        config.add_cleanup(cache.cleanup)
        mirror.fetched("agentrx", Path(cache.name))
        os.environ["BOOTCAMP_DATA_DIR"] = cache.name


def pytest_collection_modifyitems(items):
    """Skip each test that has a chapter as a parameter, if that chapter's data is missing."""
    from support.notebooks import lacks_data

    for item in items:
        values = item.callspec.params.values() if hasattr(item, "callspec") else ()
        for value in values:
            if isinstance(value, str) and (why := lacks_data(value)):
                item.add_marker(pytest.mark.skip(reason=why))
