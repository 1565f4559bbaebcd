"""What every picture is built from: tables, charts and controls that know no record.

A record's own picture lives in the record's package. `bootcamp.display` has the lessons' pictures.
"""
