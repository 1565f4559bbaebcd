"""The side of grading that runs beside a student's code. It knows no rules and no seeds."""
