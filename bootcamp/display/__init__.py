"""Pictures for notebooks. Each is drawn only when shown, and suits light and dark themes."""

from bootcamp.views import style
from bootcamp.views.attempts import when_attempted
from bootcamp.views.blocks import View, note, side_by_side, stacked, table
from bootcamp.views.charts import chart
from bootcamp.views.widgets import explore

__all__ = [
    "View",
    "chart",
    "explore",
    "note",
    "side_by_side",
    "stacked",
    "style",
    "table",
    "when_attempted",
]
