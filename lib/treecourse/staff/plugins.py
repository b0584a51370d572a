"""What nbgrader_config.py plugs into nbgrader's own commands, so that both routes agree."""

from pathlib import Path
from typing import Any

from nbconvert.exporters import Exporter
from nbformat import NotebookNode
from nbgrader.preprocessors import NbGraderPreprocessor

from treecourse.staff.course import Course
from treecourse.staff.examine import examine, save
from treecourse.staff.feedback import page
from treecourse.staff.master import Master
from treecourse.staff.record import open_gradebook, register

Resources = dict[str, Any]


def prepare_gradebook(notebooks: list[str], **_: object) -> None:
    folder = Path(notebooks[0]).parent
    register(Master(Course.find(folder), folder.name))


def _master(plugin: Any, resources: Resources) -> Master:
    course = Course(Path(plugin.config.CourseDirectory.root))
    return Master(course, resources["nbgrader"]["assignment"])


class Release(NbGraderPreprocessor):
    def preprocess(self, nb: NotebookNode, resources: Resources) -> tuple[NotebookNode, Resources]:
        master = _master(self, resources)
        register(master)
        return master.release, resources


class Grade(NbGraderPreprocessor):
    def preprocess(self, nb: NotebookNode, resources: Resources) -> tuple[NotebookNode, Resources]:
        master, student = _master(self, resources), resources["nbgrader"]["student"]
        notebook = examine(master, student)
        save(master, student, notebook)
        return notebook, resources


class FeedbackPage(Exporter):
    def _file_extension_default(self) -> str:
        return ".html"

    def from_notebook_node(
        self, nb: NotebookNode, resources: Any = None, **_: Any
    ) -> tuple[Any, Resources]:
        master, student = _master(self, resources), resources["nbgrader"]["student"]
        with open_gradebook(master.course) as gradebook:
            entry = gradebook.find_submission_notebook(master.name, master.name, student)
            return page(nb, entry), self._init_resources(resources)
