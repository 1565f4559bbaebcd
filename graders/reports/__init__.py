"""`bootcamp report`: the class report, and two pages for each student."""
