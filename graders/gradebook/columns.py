"""Tables and lists for a terminal, in which every cell stays plain text."""

from collections.abc import Iterable, Sequence

from rich.cells import cell_len

from bootcamp.text import printable

WIDEST_COLUMN = 44


def table(rows: Sequence[Sequence[str]]) -> str:
    """Aligned columns. Rich's own table takes seconds over a large class."""
    cells = [[printable(cell) for cell in row] for row in rows]
    widths = [min(WIDEST_COLUMN, max(map(cell_len, c))) for c in zip(*cells, strict=True)]
    padded = ([c + " " * (w - cell_len(c)) for c, w in zip(r, widths, strict=True)] for r in cells)
    return "\n".join("  ".join(row).rstrip() for row in padded)


def listed(heading: str, lines: Iterable[str]) -> str:
    items = [f"  {printable(line)}" for line in lines]
    return "\n".join([heading, *items]) if items else ""
