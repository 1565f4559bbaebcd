"""`bootcamp report`: a page for each student, and the class's error analysis for the instructor."""
