"""Take submissions into the course, and never lose one that a later one replaces."""

import hashlib
from pathlib import Path

from treecourse.staff import files
from treecourse.staff.collect import Submission
from treecourse.staff.course import Course


def take_in(course: Course, assignment: str, submission: Submission) -> str:
    """Store a submission, or a note of why it needs a person. Returns anything worth telling."""
    student = submission.student
    held, stored = course.held(student, assignment), course.submitted(student, assignment)
    if submission.path is None:
        files.write_whole(submission.problem.encode(errors="replace"), held)
        return ""

    def kept_as(content: bytes) -> Path:
        name = hashlib.sha256(content).hexdigest()[:12]
        return course.state / "replaced" / student / assignment / f"{name}.ipynb"

    new, notice = submission.path.read_bytes(), ""
    if stored.exists() and (old := stored.read_bytes()) != new:
        if kept_as(new).exists():
            return (
                f"{student}: passed over, as later work has replaced this file. "
                f"To go back to it, delete {kept_as(new)} and grade again."
            )
        files.write_whole(old, kept_as(old))
        notice = f"{student}: this replaces earlier work, which is kept as {kept_as(old)}."
    files.write_whole(new, stored)
    held.unlink(missing_ok=True)
    return notice
