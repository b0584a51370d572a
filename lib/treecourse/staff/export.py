"""The grades as rows, each with a status that says whether its score can be trusted."""

import csv
import io
from pathlib import Path
from typing import Any, NamedTuple

from treecourse.staff import files
from treecourse.staff.course import Course
from treecourse.staff.examine import graded_as, is_up_to_date
from treecourse.staff.master import Master
from treecourse.staff.progress import track
from treecourse.staff.record import open_gradebook


class Result(NamedTuple):
    student: str
    assignment: str
    score: float | None  # None where there is no grade, which is not a grade of zero
    max_score: float
    status: str
    note: str


def results(course: Course, assignments: list[str]) -> list[Result]:
    """A row for every known student, in each of the assignments that anyone has handed in."""
    handed_in = [(path.parent.name, path.name) for path in course.state.glob("submitted/*/*")]
    begun = {assignment for _, assignment in handed_in}
    if not begun.intersection(assignments):
        return []
    masters = [Master(course, name) for name in assignments if name in begun]
    with open_gradebook(course) as gradebook:
        students = {student.id for student in gradebook.students} | {s for s, _ in handed_in}
        entries = {
            (entry.student_id, master.name): entry
            for master in masters
            for entry in gradebook.assignment_submissions(master.name)
        }
        pairs = [(master, student) for master in masters for student in sorted(students)]
        return [
            _result(master, student, entries.get((student, master.name)))
            for master, student in track(pairs, "Reading grades")
        ]


def write_csv(rows: list[Result], path: Path) -> None:
    text = io.StringIO()
    csv.writer(text).writerows(
        [Result._fields, *([as_cell(value) for value in row] for row in rows)]
    )
    files.write_whole(text.getvalue().encode(errors="replace"), path)


def as_cell(value: str | float | None) -> str:
    if not isinstance(value, str):
        return "" if value is None else f"{round(value, 4):g}"
    # A spreadsheet would run a name such as "=1+1" as a formula.
    return f"'{value}" if value.startswith(("=", "+", "-", "@", "\t", "\r")) else value


def _result(master: Master, student: str, entry: Any) -> Result:
    course, name = master.course, master.name

    def result(score: float | None, status: str, note: str) -> Result:
        return Result(student, name, score, master.max_score, status, note)

    if (held := course.held(student, name)).exists():
        earlier = f" Earlier work scored {as_cell(entry.score)}." if entry else ""
        return result(None, "held", held.read_text(encoding="utf-8") + earlier)
    if not course.submitted(student, name).parent.exists():
        return result(None, "missing", "Nothing was handed in.")
    if entry is None or not is_up_to_date(master, student):
        note = f"The latest work has not met the latest tests. Run: treecourse grade {name}"
        return result(None, "not-graded", note)

    [notebook] = entry.notebooks
    score = max(entry.score - entry.late_submission_penalty, 0)
    notes: list[str] = []
    if notebook.flagged:
        notes += graded_as(master, student).get("doubts") or ["Flagged in Formgrader."]
    for grade in notebook.grades:
        if grade.needs_manual_grade:
            unmarked = grade.manual_score is None
            notes.append(
                f"{grade.name} {'waits for a mark' if unmarked else 'was marked before a regrade'}."
            )
    status = "review" if notebook.flagged else "needs-marking" if notes else "graded"
    if entry.total_seconds_late:
        notes.append(f"Late by {entry.total_seconds_late / 3600:.1f} hours.")
    return result(score, status, " ".join(notes))
