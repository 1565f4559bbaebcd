from support.classroom import course, course_template
from support.marking import book

__all__ = ["book", "course", "course_template"]
