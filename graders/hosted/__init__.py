"""The same grader on other people's machines: Gradescope, Classroom 50 and GitHub Actions."""
