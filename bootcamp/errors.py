"""The one exception that commands report as a line of text instead of a traceback."""

from importlib.util import find_spec


class InputError(ValueError):
    """Something that the user gave cannot be used. The message names the cause and the fix."""


def require_extra(package: str, extra: str) -> None:
    """Raise `InputError`, saying which extra to install, if an optional package is missing."""
    if find_spec(package) is None:
        raise InputError(
            f"This needs the {package} package, which comes with bootcamp's {extra!r} extra. "
            f"In the course folder, run `uv sync --extra {extra}`. Elsewhere, install {package}."
        )
