"""Sort handed-in files by student, and find each one's answer to an assignment."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from nbformat import NotebookNode

from treecourse.errors import CourseError
from treecourse.staff import files
from treecourse.staff.course import Course
from treecourse.staff.match import recognise
from treecourse.staff.progress import track

HandedIn = dict[str, list[Path]]

# What browsers, Jupyter and file managers add to a name: "ann (1)", "ann-Copy1", "ann.ipynb.json".
# A longer number in brackets is a student number, and stays.
ADDED_TO_NAME = re.compile(r"( ?\([1-9]\d?\)|-Copy\d+|( -)? copy( \d+)?|\.ipynb)+$", re.IGNORECASE)


class Submission(NamedTuple):
    student: str
    path: Path | None
    problem: str = ""  # why there is no path
    answers_another: bool = False


def in_folder(source: Path) -> HandedIn:
    """`source` holds `STUDENT.ipynb` files, `STUDENT/` folders, or both."""
    if not source.is_dir():
        problem = "is not a folder" if source.exists() else "does not exist"
        raise CourseError(
            f"{source} {problem}. Give a folder of STUDENT.ipynb files or STUDENT/ folders; "
            "unpack a zip first."
        )
    handed_in: HandedIn = {}
    spellings: dict[str, str] = {}
    for entry in sorted(source.iterdir()):
        if not files.is_litter(entry.name):
            name = entry.name if entry.is_dir() else entry.stem
            name = ADDED_TO_NAME.sub("", name).strip() or name
            paths = handed_in.setdefault(spellings.setdefault(name.casefold(), name), [])
            paths += files.under(entry) if entry.is_dir() else [entry]
    if not handed_in:
        raise CourseError(f"{source} is empty, so there is nothing to grade.")
    return handed_in


def in_course(course: Course, assignment: str) -> HandedIn:
    """What an earlier `grade`, or `nbgrader collect`, has taken in and is not on hold."""
    folders = {
        path.parent.name: path for path in sorted(course.state.glob(f"submitted/*/{assignment}"))
    }
    if not folders:
        raise CourseError(f"Nothing has been handed in for {assignment}. Name a folder to grade.")
    return {
        student: files.under(folder)
        for student, folder in folders.items()
        if not course.held(student, assignment).exists()
    }


def collect(
    handed_in: HandedIn, assignment: str, masters: Mapping[str, NotebookNode]
) -> list[Submission]:
    submissions = [
        _choose(student, paths, assignment, masters)
        for student, paths in track(handed_in.items(), "Collecting")
    ]
    others = [submission for submission in submissions if submission.answers_another]
    if others and not any(submission.path for submission in submissions):
        raise CourseError(
            f"Nothing here answers {assignment}, so nothing was changed. "
            f"Is this the right folder? {others[0].problem}"
        )
    return submissions


def _choose(
    student: str, paths: list[Path], assignment: str, masters: Mapping[str, NotebookNode]
) -> Submission:
    answers: dict[tuple[str, ...], Path] = {}  # by their text, so that two copies count as one
    problems, another = [], False
    for path in paths:
        try:
            notebook = files.read(path)
        except (CourseError, OSError) as error:
            problems.append(str(error))
            continue
        if (found := recognise(notebook, masters)) == assignment:
            answers[tuple(cell.source for cell in notebook.cells)] = path
        else:
            another = another or found is not None
            problems.append(f"{path.name} answers {found or 'none of the assignments'}.")
    if len(answers) == 1:
        return Submission(student, answers.popitem()[1])
    if answers:
        names = ", ".join(f"{path.parent.name}/{path.name}" for path in answers.values())
        return Submission(student, None, f"More than one answer: {names}. Keep only one.")
    return Submission(student, None, " ".join(problems[:5]) or "The folder is empty.", another)
