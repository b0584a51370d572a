"""Grade one student's stored submission, and tell whether a grade is still current."""

import hashlib
import json
from typing import Any

from nbformat import NotebookNode

from treecourse.errors import CourseError
from treecourse.staff import files
from treecourse.staff.master import Master
from treecourse.staff.rebuild import rebuild
from treecourse.staff.record import record
from treecourse.staff.run import run


def examine(master: Master, student: str) -> NotebookNode:
    """Rebuild and run what a student handed in, and note which work and which tests those were."""
    path = master.course.submitted(student, master.name)
    submission = files.read(path)
    notebook = run(rebuild(submission, master.blank), master.course.secret)
    for other in path.parent.glob("*.ipynb"):
        if other != path and other.read_bytes() != path.read_bytes():
            notebook.metadata.treecourse.doubts.append(f"{other.name} was handed in as well.")
    notebook.metadata.treecourse.update(_fingerprints(master, submission))
    return notebook


def save(master: Master, student: str, notebook: NotebookNode) -> None:
    same_work = graded_as(master, student).get("work") == notebook.metadata.treecourse.work
    record(master, student, notebook, same_work)


def is_up_to_date(master: Master, student: str) -> bool:
    """Whether the recorded scores are those of the latest work under the latest tests."""
    try:
        submission = files.read(master.course.submitted(student, master.name))
    except CourseError:
        return False
    return _fingerprints(master, submission).items() <= graded_as(master, student).items()


def graded_as(master: Master, student: str) -> dict[str, Any]:
    try:
        return files.read(master.course.autograded(student, master.name)).metadata.get(
            "treecourse", {}
        )
    except CourseError:
        return {}


def _fingerprints(master: Master, submission: NotebookNode) -> dict[str, str]:
    work = [(cell.cell_type, cell.source) for cell in submission.cells]
    tests = [master.course.secret, *master.checksums.values()]
    return {
        name: hashlib.sha256(json.dumps(parts).encode()).hexdigest()
        for name, parts in (("work", work), ("tests", tests))
    }
