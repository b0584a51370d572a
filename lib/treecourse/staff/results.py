"""Where each student stands in an assignment, with a status that says if the score is sound."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import timedelta
from typing import Any, NamedTuple

from nbformat import NotebookNode
from nbgrader import api

from treecourse.errors import CourseError
from treecourse.staff import cells, files, ipynb, late
from treecourse.staff.course import Course
from treecourse.staff.examine import fingerprints
from treecourse.staff.gradebook import open_gradebook, turn_at
from treecourse.staff.master import Master
from treecourse.staff.origin import Origin, origins
from treecourse.staff.progress import track
from treecourse.staff.record import Entry, Record, auto_score
from treecourse.staff.roster import roster_of


class Result(NamedTuple):
    student: str
    assignment: str
    score: float | None  # None where there is no grade, which is not a grade of zero
    max_score: float
    status: str
    note: str


class Standing(NamedTuple):
    """A result, and all that it was worked out from."""

    result: Result
    origin: Origin = Origin()
    entry: Entry | None = None
    notebook: NotebookNode | None = None  # only where there is a score
    lateness: late.Lateness = late.Lateness()


def results(course: Course, assignments: list[str]) -> list[Result]:
    """A row for every known student, in each of the assignments that anyone has handed in."""
    return [row for marks in classes(course, assignments) for row in marks.results()]


def classes(course: Course, assignments: list[str]) -> Iterator["Class"]:
    if begun := [name for name in assignments if course.students(name)]:
        with turn_at(course), open_gradebook(course) as gradebook:
            for name in begun:
                yield Class(Master(course, name), gradebook)


class Class:
    """Everyone who should hand in an assignment, and everyone who has."""

    def __init__(self, master: Master, gradebook: api.Gradebook) -> None:
        self.master, self.record = master, Record(master, gradebook)
        self.origins = origins(master.course, master.name)
        self.roster = roster_of(master.course.roster, gradebook.students)
        self.people = self.roster.link(self.origins)

    def results(self) -> list[Result]:
        present = [self.standing(s).result for s in track(self.origins, "Reading grades")]
        return sorted(present + self.missing(), key=lambda result: result.student)

    def missing(self) -> list[Result]:
        here = set(self.people.values())
        absent = {person.id for person in self.roster.people if person not in here}
        if not self.roster.is_whole:
            absent.update(path.name for path in self.master.course.state.glob("submitted/*/"))
        return [
            self._result(student, None, "missing", "Nothing was handed in.")
            for student in sorted(set(map(files.plain_name, absent)) - self.origins.keys())
        ]

    def names(self, student: str) -> list[str]:
        """All that a student may be called."""
        origin, person = self.origins[student], self.people.get(student)
        listed = [*person.ids, person.name] if person else []
        return list(filter(None, [student, *listed, origin.id, origin.name]))

    def last_run(self, student: str) -> NotebookNode | None:
        with suppress(CourseError):
            return ipynb.read(self.master.course.autograded(student, self.master.name))
        return None

    def standing(self, student: str, just_run: NotebookNode | None = None) -> Standing:
        course, name, origin = self.master.course, self.master.name, self.origins[student]
        entry = self.record.entry(student)
        if (held := course.held(student, name)).exists():
            why = held.read_text(encoding="utf-8", errors="replace")
            earlier = f" Earlier work scored {entry.score:g}." if entry and entry.work else ""
            return Standing(self._result(student, None, "held", why + earlier), origin)
        notebook = just_run or (entry and self.last_run(student))
        if not (entry and notebook and (just_run or self._is_current(student, entry, notebook))):
            why = f"The latest work has not met the latest tests. Run: treecourse grade {name}"
            return Standing(self._result(student, None, "not-graded", why), origin)

        due = late.extension(course, name, self.names(student))
        due = due or (self.record.due and self.record.due + (entry.extension or timedelta()))
        at = late.handed_in_at(course, name, student, origin)
        lateness = late.lateness(course.settings.late_policy(name), at, due, origin)
        doubts: list[str] = []
        if entry.is_flagged:
            doubts += entry.doubts or _notes(notebook).get("doubts") or ["Flagged in Formgrader."]
        if self.roster.is_whole and student not in self.people:
            doubts.append("This matches nobody on the roster, or nobody alone.")
        waiting = [
            f"{cell} waits for a mark."
            if mark.manual is None
            else f"{cell} was marked before a regrade."
            for cell, mark in sorted(entry.marks.items())
            if mark.is_waiting
        ]
        status = (
            "review" if doubts or lateness.is_open else "needs-marking" if waiting else "graded"
        )
        score = max(entry.score - lateness.share * self.master.max_score, 0)
        absent = [f"This copy has no {cell}." for cell in absent_from(notebook)]
        note = " ".join([*doubts, *waiting, *absent, lateness.note]).strip()
        return Standing(
            self._result(student, score, status, note), origin, entry, notebook, lateness
        )

    def _is_current(self, student: str, entry: Entry, notebook: NotebookNode) -> bool:
        """Whether the recorded scores are those of the latest work under the latest tests."""
        try:
            submission = ipynb.read(self.master.course.submitted(student, self.master.name))
        except CourseError:
            return False
        now, then = fingerprints(self.master, submission, self.origins[student]), _notes(notebook)
        return (
            now.items() <= ({"rest": now["rest"]} | then).items()  # 0.1.0 kept no `rest`
            and entry.work in (None, now["work"])
            and all(
                (mark := entry.marks.get(str(cells.grade_id(cell))))
                and mark.auto == auto_score(cell)
                for cell in filter(cells.is_test, notebook.cells)
            )
        )

    def _result(self, student: str, score: float | None, status: str, note: str) -> Result:
        return Result(student, self.master.name, score, self.master.max_score, status, note)


def absent_from(notebook: NotebookNode | None) -> list[str]:
    """The exercises that a graded notebook never had, or had taken out whole."""
    return _notes(notebook).get("absent", []) if notebook else []


def _notes(notebook: NotebookNode) -> dict[str, Any]:
    return notebook.metadata.get("treecourse", {})
