"""Small helpers for the text that people read, in a terminal or on a page."""

import unicodedata


def printable(text: str) -> str:
    """One line of text with its control characters spelled out, since a terminal obeys them."""
    if text.isprintable():
        return text
    return "".join(c if _is_harmless(c) else c.encode("unicode_escape").decode() for c in text)


def spelled_out(text: str) -> str:
    """Like `printable`, but unusual spaces show too. For values that a reader must compare."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)


def counted(count: int, noun: str) -> str:
    """A number with its noun, such as "1 hand-in" or "2 hand-ins"."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def _is_harmless(character: str) -> bool:
    return character.isprintable() or unicodedata.category(character) == "Zs"
