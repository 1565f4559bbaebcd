"""The kit as it is installed: where its chapters and data are, and installing it in a notebook."""

import sys
from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent

ROOT = _PACKAGE / "material" if (_PACKAGE / "material").is_dir() else _PACKAGE.parent
"""The folder with `sessions/` and `data/`: `material/` in a wheel, or else the repository."""
DATA = ROOT / "data"
WHEEL_FOLDER = "kit"
"""Where a class folder keeps the wheel."""

TESTED_UNTIL = "2027-01-01T00:00:00Z"
"""uv's `exclude-newer` date, for the folders that the kit writes. Its own pyproject has it too."""


def wheel_name(version: str) -> str:
    return f"bootcamp-{version}-py3-none-any.whl"


def install() -> None:
    """Install the wheel that this module was imported from, into the running kernel's Python.

    A notebook's first cell calls this where the kit is missing, after putting the wheel on
    `sys.path`. So it may use only the standard library.
    """
    import importlib
    import shutil
    import site
    import subprocess
    import tempfile
    from importlib import metadata

    print("Installing the kit. This can take a few minutes.")
    wheel = _PACKAGE.parent
    (packed,) = metadata.distributions(name="bootcamp", path=[str(wheel)])
    with tempfile.TemporaryDirectory() as folder:
        # Browsers and learning platforms rename files, and pip insists on the proper name.
        named = shutil.copyfile(wheel, Path(folder, wheel_name(packed.version)))
        command = [sys.executable, "-m", "pip", "install", "--prefer-binary", f"{named}[search]"]
        pip = subprocess.run(command, capture_output=True, text=True, errors="replace")
    sys.path[:] = [entry for entry in sys.path if Path(entry).resolve() != wheel]
    del sys.modules["bootcamp"], sys.modules[__name__]
    if pip.returncode:
        raise SystemExit(
            f"The kit could not be installed in {sys.executable}:\n{pip.stderr[-600:]}\n"
            "On your own computer, close Jupyter and run: uv run bootcamp start"
        )
    if site.ENABLE_USER_SITE:  # on a hub pip installs there, perhaps into a new folder
        site.addsitedir(site.getusersitepackages())
    importlib.invalidate_caches()
