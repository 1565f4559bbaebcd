"""Where the kit's own chapters and data are: inside the wheel, or around a checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent

ROOT = _PACKAGE / "material" if (_PACKAGE / "material").is_dir() else _PACKAGE.parent
DATA = ROOT / "data"

TESTED_UNTIL = "2027-01-01T00:00:00Z"
"""Folders that the kit writes take no package newer than this, like the kit's own pyproject."""
