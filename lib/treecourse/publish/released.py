"""Which units students may see by now, and their lessons with nothing private left in."""

from pathlib import Path

from nbformat import NotebookNode, from_dict

from treecourse.errors import CourseError
from treecourse.staff import cells, ipynb
from treecourse.staff.course import SETTINGS, Course, as_typed
from treecourse.staff.master import MARKER, METADATA


def released(course: Course, through: str | None = None) -> list[str]:
    """The units up to `through`, whatever their dates; or else those whose date has come."""
    names = course.units
    if through is None:
        if not (due := list(filter(course.is_released, names))):
            raise CourseError(f"No unit in {SETTINGS} is released yet. Name one with --through.")
        return due
    typed = as_typed(through)
    for last, name in enumerate(names):
        if typed == name.casefold() or typed.zfill(2) == name.partition("-")[0]:
            return names[: last + 1]
    raise CourseError(f"There is no unit called {through!r}. Choose from: {', '.join(names)}.")


def lessons_folder(course: Course) -> Path:
    return course.root / "notebooks" / "lessons"


def lessons(course: Course, units: list[str]) -> dict[str, NotebookNode]:
    """With no outputs. A unit may have only an assignment."""
    paths = {name: lessons_folder(course) / f"{name}.ipynb" for name in units}
    return {
        name: _cleared(path)
        for name, path in paths.items()
        if path.exists() or name not in course.assignments
    }


def _cleared(path: Path) -> NotebookNode:
    notebook = ipynb.read(path)
    notebook.metadata = from_dict(METADATA)
    for number, cell in enumerate(notebook.cells, start=1):
        if cells.is_answer(cell) or MARKER.search(cell.source):
            raise CourseError(
                f"Cell {number} of the lesson {path.name} has a solution or a hidden test, and "
                "lessons are public. Move it to the unit's master in solutions/."
            )
        if cell.cell_type == "code":
            cell.outputs, cell.execution_count = [], None
    return notebook
