"""A mark as HTML, with the work behind it. The reports and the desk both show it."""
