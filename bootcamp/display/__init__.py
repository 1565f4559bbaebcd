"""Pictures for notebooks. Each is drawn only when shown, and suits light and dark themes."""

from bootcamp.display.charts import chart
from bootcamp.display.views import View, note, side_by_side, stacked, table, when_attempted
from bootcamp.display.widgets import explore

__all__ = ["View", "chart", "explore", "note", "side_by_side", "stacked", "table", "when_attempted"]
