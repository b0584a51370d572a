"""Keep nbgrader's gradebook in step with the masters, and write scores into it."""

import warnings
from typing import Any

from nbformat import NotebookNode
from nbgrader import api
from nbgrader.coursedir import CourseDirectory
from nbgrader.preprocessors import AssignLatePenalties, SaveAutoGrades, SaveCells

from treecourse.errors import CourseError
from treecourse.staff import cells
from treecourse.staff.course import Course
from treecourse.staff.master import Master

# SQLAlchemy warns of the order in which nbgrader adds rows. The rows do arrive.
warnings.filterwarnings("ignore", "Object of type .* not in session", module="nbgrader.api")


def open_gradebook(course: Course) -> api.Gradebook:
    return api.Gradebook(course.config.CourseDirectory.db_url, course.id)


def register(master: Master) -> None:
    """Enter an assignment's cells and points, so that a fresh clone can grade."""
    course, name = master.course, master.name
    with open_gradebook(course) as gradebook:
        deadline = {"duedate": course.due(name)} if course.due(name) else {}
        assignment = gradebook.update_or_create_assignment(name, **deadline)
        for notebook in assignment.notebooks:
            if {cell.name: cell.checksum for cell in notebook.source_cells} == master.checksums:
                return
            if notebook.submissions:
                _migrate(gradebook, notebook, master)
    SaveCells(config=course.config).preprocess(master.blank, _resources(master))


def recorded_students(master: Master) -> set[str]:
    with open_gradebook(master.course) as gradebook:
        return {entry.student_id for entry in gradebook.assignment_submissions(master.name)}


def record(master: Master, student: str, notebook: NotebookNode, same_work: bool) -> None:
    """Save an executed notebook's scores. Marks by hand stay, flagged if the work is new."""
    course, name = master.course, master.name
    with open_gradebook(course) as gradebook:
        gradebook.update_or_create_student(student)
        folder = course.submitted(student, name).parent
        handed_in_at = CourseDirectory(config=course.config).get_existing_timestamp(str(folder))
        gradebook.update_or_create_submission(name, student, timestamp=handed_in_at)
        grades = gradebook.find_submission_notebook(name, name, student).grades
        settled = {g.id for g in grades if g.manual_score is not None and not g.needs_manual_grade}
    for step in (SaveAutoGrades, AssignLatePenalties):
        step(config=course.config).preprocess(notebook, _resources(master, student))
    with open_gradebook(course) as gradebook:
        entry = gradebook.find_submission_notebook(name, name, student)
        entry.flagged = bool(notebook.metadata.treecourse.doubts) or (same_work and entry.flagged)
        for grade in entry.grades:
            if same_work and grade.id in settled:
                grade.needs_manual_grade = False
        gradebook.db.commit()


def _resources(master: Master, student: str = "") -> dict[str, Any]:
    db_url = master.course.config.CourseDirectory.db_url
    return {
        "nbgrader": {
            "assignment": master.name,
            "notebook": master.name,
            "student": student,
            "db_url": db_url,
        }
    }


def _migrate(gradebook: api.Gradebook, notebook: api.Notebook, master: Master) -> None:
    """Add and drop cells under existing submissions, which nbgrader itself refuses to do.

    A mark by hand that was given out of other points is flagged.
    """
    named = master.named
    graded = {name for name, cell in named.items() if cell.metadata.nbgrader.get("grade")}
    answers = {name for name, cell in named.items() if cells.is_answer(cell)}

    for cell in notebook.grade_cells:
        if cell.name in graded and cell.max_score != named[cell.name].metadata.nbgrader.points:
            for grade in cell.grades:
                grade.needs_manual_grade |= grade.manual_score is not None

    gone = [cell for cell in notebook.source_cells if cell.name not in named]
    for cell in [*notebook.grade_cells, *notebook.solution_cells]:
        if cell.name not in (graded if isinstance(cell, api.GradeCell) else answers):
            if any(g.manual_score is not None for g in cell.grades) or any(
                c.manual_comment for c in cell.comments
            ):
                raise CourseError(
                    f"solutions/{master.name} no longer has the cell {cell.name!r}, but it has "
                    "been marked by hand. Put it back, or clear those marks in Formgrader."
                )
            gone += [*cell.grades, *cell.comments, cell]
    new: list[Any] = [
        api.SourceCell(name=name, notebook=notebook, cell_type=named[name].cell_type)
        for name in named.keys() - {cell.name for cell in notebook.source_cells}
    ]
    for name in graded - {cell.name for cell in notebook.grade_cells}:
        cell = api.GradeCell(
            name=name, notebook=notebook, max_score=0, cell_type=named[name].cell_type
        )
        new += [cell, *(api.Grade(cell=cell, notebook=entry) for entry in notebook.submissions)]
    for name in answers - {cell.name for cell in notebook.solution_cells}:
        cell = api.SolutionCell(name=name, notebook=notebook)
        new += [cell, *(api.Comment(cell=cell, notebook=entry) for entry in notebook.submissions)]
    gradebook.db.add_all(new)
    for row in gone:
        gradebook.db.delete(row)
    gradebook.db.commit()
