"""General building blocks for pictures: tables, charts and controls.

A record's own picture lives in the record's package. `bootcamp.display` has the lessons' pictures.
"""
