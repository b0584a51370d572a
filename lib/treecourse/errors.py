"""The error that commands show without a traceback."""


class CourseError(Exception):
    """Something that the user can put right. The message names the cause and the way out."""
