"""Colours and inline styles that read well on both a light and a dark page."""

BLUE, ORANGE, GREEN, RED, PURPLE, GREY = PALETTE = (
    "#3b8bd9",
    "#d9822b",
    "#2e9e6b",
    "#d9534f",
    "#9a6fd0",
    "#8a8f98",
)

RULE = f"1px solid {GREY}55"
MONO = (
    "font-family:var(--jp-code-font-family,monospace);white-space:pre-wrap;overflow-wrap:break-word"
)
CELL = f"text-align:left;vertical-align:top;padding:4px 10px;border-bottom:{RULE}"
# JupyterLab stripes rows and fixes column widths unless told otherwise.
TABLE = "border-collapse:collapse;table-layout:auto;margin:4px 0;font-size:13px"
# These classes stop MathJax from reading a pair of dollar signs as a formula.
NO_MATHS = "tex2jax_ignore mathjax_ignore"
ROW = "background:none"


def tint(colour: str) -> str:
    """A translucent form of a colour, faint enough for the theme's text to be readable on it."""
    return f"{colour}30"
