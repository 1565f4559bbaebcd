"""The one exception that commands report as a line of text instead of a traceback."""


class InputError(ValueError):
    """Something that the user gave cannot be used. The message names the cause and the fix."""
