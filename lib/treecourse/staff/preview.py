"""A student's preview of their grade: the visible tests, run as the grader will run them."""

from contextlib import suppress
from pathlib import Path

from nbformat import NotebookNode

from treecourse.errors import CourseError
from treecourse.shipped import NOTEBOOKS
from treecourse.staff import files, ipynb
from treecourse.staff.course import Course
from treecourse.staff.exam import tests_of
from treecourse.staff.match import recognise
from treecourse.staff.progress import track
from treecourse.staff.rebuild import rebuild
from treecourse.staff.run import run
from treecourse.staff.sandbox.host import Host
from treecourse.staff.start import source_and_folder


def preview(path: Path) -> tuple[NotebookNode, NotebookNode]:
    """The executed notebook, and the assignment as it was handed out."""
    if not path.is_file():
        own = source_and_folder(None)[1] / "assignments" / path.stem / f"{path.stem}.ipynb"
        raise CourseError(f"There is no file {path}." + f" Did you mean {own}?" * own.is_file())
    submission = ipynb.read(path)
    folder = NOTEBOOKS / "assignments"
    with suppress(CourseError):
        folder = Course.find(path).releases
    releases = {path.stem: ipynb.read(path) for path in files.assignments_in(folder)}
    if not (name := recognise(submission, releases)):
        raise CourseError(f"{path.name} is none of the assignments: {', '.join(releases)}.")
    release = releases[name]
    with Host.as_can_be() as host:
        [notebook] = [
            run(rebuild(submission, release), tests_of(release), host)
            for _ in track([name], f"Running {name}")
        ]
    return notebook, release
