"""A student's feedback: one page that needs nothing else. It never holds a test's source."""

from collections.abc import Iterable
from functools import cache
from typing import Any

import jinja2
from nbformat import NotebookNode

from treecourse.staff import cells, files
from treecourse.staff.course import Course
from treecourse.staff.progress import track
from treecourse.staff.record import open_gradebook


def write_feedback(course: Course, assignment: str, students: Iterable[str]) -> None:
    with open_gradebook(course) as gradebook:
        for student in track(students, "Writing feedback"):
            notebook = files.read(course.autograded(student, assignment))
            entry = gradebook.find_submission_notebook(assignment, assignment, student)
            files.write_whole(
                page(notebook, entry).encode(errors="replace"), course.feedback(student, assignment)
            )


def page(notebook: NotebookNode, entry: Any) -> str:
    """`entry` is the submitted notebook's record in the gradebook."""
    grades = {grade.name: grade for grade in entry.grades}
    comments = {comment.name: comment.manual_comment for comment in entry.comments}
    exercises: list[dict[str, Any]] = []
    for cell in notebook.cells:
        name = cells.grade_id(cell)
        if cells.is_answer(cell):
            title = str(name).replace("written-", "Written answer: ").replace("-", " ")
            exercises.append(
                {
                    "title": title,
                    "answer": cell,
                    "comment": comments.get(name),
                    "grades": [],
                    "tests": [],
                }
            )
        if name in grades and exercises:
            exercises[-1]["grades"].append(grades[name])
            if cells.is_test(cell):
                exercises[-1]["tests"].append((cell, grades[name]))
    broken = [
        cell
        for cell in notebook.cells
        if cells.failed(cell) and not (cells.is_test(cell) or cells.is_answer(cell))
    ]
    return _template().render(entry=entry, exercises=exercises, broken=broken, cells=cells)


@cache
def _template() -> jinja2.Template:
    loader = jinja2.PackageLoader("treecourse.staff", ".")
    environment = jinja2.Environment(loader=loader, autoescape=True, trim_blocks=True)
    environment.filters["points"] = lambda number: f"{round(number, 2):g}"
    return environment.get_template("feedback.html")
