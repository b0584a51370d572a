"""A student's feedback: one page that needs nothing else. It never holds a test's source."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from nbformat import NotebookNode

from treecourse.staff import cells, files
from treecourse.staff.course import EXCHANGE_STAMPS, Course
from treecourse.staff.origin import Origin
from treecourse.staff.pages import render
from treecourse.staff.record import Mark
from treecourse.staff.results import Standing


@dataclass
class Exercise:
    name: str
    answer: NotebookNode | None
    marks: list[Mark] = field(default_factory=list)
    tests: list[tuple[NotebookNode, Mark]] = field(default_factory=list)

    @property
    def title(self) -> str:
        return title_of(self.name)


def title_of(name: str) -> str:
    return name.replace("written-", "Written answer: ").replace("-", " ")


def exercises(standing: Standing) -> list[Exercise]:
    """Each answer, with the tests below it."""
    found: list[Exercise] = []
    marks = standing.entry.marks if standing.entry else {}
    for cell in standing.notebook.cells if standing.notebook else []:
        name = str(cells.grade_id(cell))
        if cells.is_answer(cell):
            found.append(Exercise(name, cell))
        elif name in marks and not (found and cells.is_test(cell)):
            found.append(Exercise(name, None))
        if name in marks:
            found[-1].marks.append(marks[name])
            if cells.is_test(cell):
                found[-1].tests.append((cell, marks[name]))
    return found


def write_feedback(course: Course, standing: Standing) -> None:
    student, name = standing.result.student, standing.result.assignment
    path = course.feedback(student, name)
    if standing.result.status == "not-graded":
        path.unlink(missing_ok=True)  # it would be about other work
        return
    files.write_whole(_page(standing), path)
    for stamp in map(course.submitted(student, name).with_name, EXCHANGE_STAMPS):
        for beside in (path, course.autograded(student, name)) if stamp.exists() else ():
            if beside.exists():
                files.write_whole(stamp.read_bytes(), beside.with_name(stamp.name))


def pack_feedback(course: Course, assignment: str, origins: Mapping[str, Origin]) -> None:
    """Under the names by which the LMS returns each page to its student."""
    pages = {
        "/".join(map(files.plain_name, origin.feedback_as.split("/"))): page
        for student, origin in origins.items()
        if origin.feedback_as and (page := course.feedback(student, assignment)).exists()
    }
    path = course.packed_feedback(assignment)
    if pages:
        files.write_zip(((name, page.read_bytes()) for name, page in pages.items()), path)
    else:
        path.unlink(missing_ok=True)


def _page(standing: Standing) -> bytes:
    notebook = standing.notebook
    broken = [
        cell
        for cell in (notebook.cells if notebook else [])
        if cells.failed(cell) and not (cells.is_test(cell) or cells.is_answer(cell))
    ]
    repairs = notebook.metadata.treecourse.get("repairs", []) if notebook else []
    return render(
        "feedback.html",
        **standing._asdict(),
        exercises=exercises(standing),
        repairs=standing.origin.repairs + repairs,
        broken=broken,
        cells=cells,
    )
