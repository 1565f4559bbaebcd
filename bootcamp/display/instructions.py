"""What a fake made of a prompt, beside the kinds of sentence that it can read."""

from collections.abc import Sequence

from bootcamp.models.instructions import Reader
from bootcamp.views import style
from bootcamp.views.blocks import View, note, stacked


def readable(reader: Reader) -> View:
    """An example of each instruction that the fake understands."""
    heading = "This fake can read sentences like these, and most of their opposites:"
    return note(_bullets(heading, reader.examples), style.GREY)


def unread_note(unread: Sequence[str], reader: Reader) -> View:
    """The sentences that the fake did not follow, and what it can read. Empty if there are none."""
    if not unread:
        return stacked()
    heading = "The fake could not read this, so it did not follow it (a real model might):"
    return stacked(note(_bullets(heading, unread), style.ORANGE), readable(reader))


def _bullets(heading: str, sentences: Sequence[str]) -> str:
    return "\n• ".join([heading, *sentences])
