"""Grade a folder of submissions: collect, run, record, write feedback."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path

from nbformat import NotebookNode

from treecourse.errors import CourseError
from treecourse.staff import cells, files
from treecourse.staff.collect import Submission, collect
from treecourse.staff.course import Course
from treecourse.staff.examine import examine, is_up_to_date, save
from treecourse.staff.feedback import write_feedback
from treecourse.staff.master import Master
from treecourse.staff.progress import track
from treecourse.staff.rebuild import rebuild
from treecourse.staff.record import recorded_students, register
from treecourse.staff.run import run


def grade(course: Course, assignment: str, source: Path, jobs: int) -> None:
    """Running it again grades only what changed, and renews the feedback with any new marks."""
    master = Master(course, assignment)
    submissions = collect(
        source, assignment, {name: Master(course, name).blank for name in course.assignments}
    )
    register(master)
    students = [submission.student for submission in submissions if _take_in(master, submission)]
    recorded = recorded_students(master)
    waiting = [s for s in students if not (s in recorded and is_up_to_date(master, s))]
    if waiting:
        _prove_the_tests(master)
    for student, notebook in _run_all(master, waiting, jobs):
        save(master, student, notebook)
        files.write_whole(files.as_bytes(notebook), course.autograded(student, assignment))
    write_feedback(course, assignment, students)


def _take_in(master: Master, submission: Submission) -> bool:
    """Copy a submission into the course, or leave a note of why it needs a person."""
    course, student = master.course, submission.student
    held = course.held(student, master.name)
    if submission.path is None:
        files.write_whole(submission.problem.encode(errors="replace"), held)
        return False
    files.write_whole(submission.path.read_bytes(), course.submitted(student, master.name))
    held.unlink(missing_ok=True)
    return True


def _prove_the_tests(master: Master) -> None:
    """A broken test or installation would give the whole class zero."""
    solved = run(rebuild(master.solved, master.blank), master.course.secret)
    if failures := [cells.report(cell) for cell in solved.cells if cells.failed(cell)]:
        raise CourseError(
            f"Nobody was graded, as solutions/{master.name} fails its own tests:\n{failures[0]}"
        )


def _run_all(master: Master, students: list[str], jobs: int) -> Iterator[tuple[str, NotebookNode]]:
    pool = ThreadPoolExecutor(jobs)  # the work is done in the kernels' processes
    try:
        running = {pool.submit(examine, master, student): student for student in students}
        for finished in track(as_completed(running), "Grading", len(students)):
            student = running.pop(finished)
            if error := finished.exception():
                problem = f"It could not be run ({type(error).__name__}: {error}). Grade again."
                _take_in(master, Submission(student, None, problem))
            else:
                yield student, finished.result()
    finally:
        pool.shutdown(cancel_futures=True)
