"""Installing a hosted package: for real under BOOTCAMP_INSTALL=1, which fetches every library."""

import os
import shlex
import sys

import pytest

REALLY_INSTALL = bool(os.environ.get("BOOTCAMP_INSTALL"))

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs the sandbox")
slow_install = pytest.mark.skipif(not REALLY_INSTALL, reason="set BOOTCAMP_INSTALL=1")


def lend_environment(package):
    """Have the package's installer link to this environment instead of making one."""
    assert (package / "install.sh").is_file()
    if not REALLY_INSTALL:
        link = f'ln -sfn {shlex.quote(sys.prefix)} "$(dirname "$0")/.venv"\n'
        (package / "install.sh").write_text(link, encoding="utf-8")
