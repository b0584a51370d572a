"""What an assignment's test cells and a lesson's questions call."""

from treecourse.check.compare import same
from treecourse.check.group import group
from treecourse.check.question import question
from treecourse.check.verdict import CheckFailed

__all__ = ["CheckFailed", "group", "question", "same"]
