"""From graded attempts to final marks: the roster, deadlines, the instructor's say, LMS files."""
