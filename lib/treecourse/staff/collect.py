"""Sort a folder of handed-in files by student, and find each one's answer to an assignment."""

from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from nbformat import NotebookNode

from treecourse.errors import CourseError
from treecourse.staff import files
from treecourse.staff.match import recognise
from treecourse.staff.progress import track


class Submission(NamedTuple):
    student: str
    path: Path | None
    problem: str = ""  # why there is no path


def collect(source: Path, assignment: str, masters: Mapping[str, NotebookNode]) -> list[Submission]:
    """`source` holds `STUDENT.ipynb` files, `STUDENT/` folders, or both."""
    if not source.is_dir():
        problem = "is not a folder" if source.exists() else "does not exist"
        raise CourseError(
            f"{source} {problem}. Give a folder of STUDENT.ipynb files or STUDENT/ folders; "
            "unpack a zip first."
        )
    handed_in: dict[str, list[Path]] = defaultdict(list)
    for entry in sorted(source.iterdir()):
        if not files.is_litter(entry.name):
            student = entry.name if entry.is_dir() else _student_named(entry)
            handed_in[student.strip()] += files.under(entry) if entry.is_dir() else [entry]
    if not handed_in:
        raise CourseError(f"{source} is empty, so there is nothing to grade.")
    return [
        _choose(student, paths, assignment, masters)
        for student, paths in track(handed_in.items(), "Collecting")
    ]


def _student_named(path: Path) -> str:
    return path.stem.removesuffix(".ipynb")  # some browsers save NAME.ipynb.json


def _choose(
    student: str, paths: list[Path], assignment: str, masters: Mapping[str, NotebookNode]
) -> Submission:
    answers: dict[tuple[str, ...], Path] = {}  # by their text, so that two copies count as one
    problems = []
    for path in paths:
        try:
            notebook = files.read(path)
        except (CourseError, OSError) as error:
            problems.append(str(error))
            continue
        if (found := recognise(notebook, masters)) == assignment:
            answers[tuple(cell.source for cell in notebook.cells)] = path
        else:
            problems.append(f"{path.name} answers {found or 'none of the assignments'}.")
    if len(answers) == 1:
        return Submission(student, answers.popitem()[1])
    if answers:
        names = ", ".join(path.name for path in answers.values())
        return Submission(student, None, f"More than one answer: {names}. Keep only one.")
    return Submission(student, None, " ".join(problems[:5]) or "The folder is empty.")
