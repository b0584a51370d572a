"""What nbgrader_config.py plugs into nbgrader's own commands, so that every route is the same."""

import glob
from pathlib import Path
from typing import Any

from nbconvert.exporters import Exporter
from nbgrader.converters import NbGraderException
from nbgrader.plugins import ExportPlugin

from treecourse.errors import CourseError
from treecourse.staff.build import build
from treecourse.staff.course import CORES, Course
from treecourse.staff.export import write_csv
from treecourse.staff.feedback import write_feedback
from treecourse.staff.grade import Job, grade
from treecourse.staff.gradebook import open_gradebook, register, turn_at
from treecourse.staff.master import Master
from treecourse.staff.record import Record
from treecourse.staff.results import Result, classes

COLUMNS = """
    assignment duedate timestamp student_id last_name first_name email raw_score
    late_submission_penalty score max_score status note
"""


def _course(plugin: Any) -> Course:
    return Course(Path(plugin.config.CourseDirectory.root))


class _InPlaceOfTheLoop(Exporter):
    """nbgrader's loop drops renamed files, skips stale ones, deletes what fails and has no lock.

    No setting replaces it. But a converter makes its exporter just before, and that can.
    """

    def __init__(self, parent: Any, **options: Any) -> None:
        super().__init__(parent=parent, **options)
        parent.convert_notebooks = self._convert

    def _convert(self) -> None:
        converter: Any = self.parent
        course, chosen = _course(self), converter.coursedir
        pattern = converter._format_source(chosen.assignment_id, chosen.student_id)
        named = converter._format_source(chosen.assignment_id, glob.escape(chosen.student_id))
        folders = list(map(Path, glob.glob(named) or glob.glob(pattern)))  # noqa: PTH207
        excluded = chosen.student_id_exclude.split(",")
        try:
            for name in sorted({folder.name for folder in folders}):
                students = {f.parent.name for f in folders if f.name == name} - set(excluded)
                self.do(course, course.assignment(name), students, converter)
        except CourseError as error:
            converter.log.error("%s", error)
            raise NbGraderException(str(error)) from None

    def do(self, course: Course, assignment: str, students: set[str], converter: Any) -> None:
        raise NotImplementedError


class Release(_InPlaceOfTheLoop):
    def do(self, course: Course, assignment: str, students: set[str], converter: Any) -> None:
        build(course, only=assignment)
        with turn_at(course), open_gradebook(course) as gradebook:
            register(Master(course, assignment), gradebook)


class Grade(_InPlaceOfTheLoop):
    def do(self, course: Course, assignment: str, students: set[str], converter: Any) -> None:
        job = Job(jobs=CORES, force=converter.force, only=students)
        rows, notices = grade(course, assignment, job)
        for notice in notices:
            converter.log.warning("%s", notice)
        for row in rows:
            if row.student in students:
                converter.log.info("%s: %s. %s", row.student, row.status, row.note)
        if left := [row.student for row in rows if row.student in students and row.score is None]:
            raise CourseError(f"Everyone was graded but {', '.join(left)}.")


class Feedback(_InPlaceOfTheLoop):
    def do(self, course: Course, assignment: str, students: set[str], converter: Any) -> None:
        for marks in classes(course, [assignment]):
            for student in sorted(students & marks.origins.keys()):
                write_feedback(course, standing := marks.standing(student))
                if standing.result.score is None:
                    converter.log.warning("%s: %s", student, standing.result.note)


class Export(ExportPlugin):
    """nbgrader's columns, with no formula, and no 0 where there is no grade."""

    def export(self, gradebook: Any) -> None:
        course, students = _course(self), {student.id: student for student in gradebook.students}
        wanted = [a for a in course.assignments if a in (list(map(str, self.assignment)) or [a])]
        rows = [
            _row(marks.record, result, students.get(result.student))
            for marks in classes(course, wanted)
            for result in marks.results()
            if not self.student or result.student in map(str, self.student)
        ]
        write_csv(COLUMNS.split(), rows, Path(self.to))


def _row(record: Record, result: Result, student: Any) -> list[str]:
    entry = record.entry(result.student)
    scores: list[float | None] = [None] * 3
    if entry and result.score is not None:
        scores = [entry.score, entry.score - result.score, result.score]
    values = [
        result.assignment,
        record.due and record.due.replace(tzinfo=None),
        entry and entry.timestamp,
        result.student,
        *(getattr(student, detail, None) for detail in ("last_name", "first_name", "email")),
        *(n if n is None else round(float(n), 4) for n in [*scores, result.max_score]),
        result.status,
        result.note,
    ]
    return ["" if value is None else str(value) for value in values]
