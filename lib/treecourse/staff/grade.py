"""Grade a folder of submissions: collect, run, record, write feedback."""

from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor, as_completed
from pathlib import Path

from nbformat import NotebookNode

from treecourse.errors import CourseError
from treecourse.staff import cells, files
from treecourse.staff.collect import collect, in_course, in_folder
from treecourse.staff.course import Course
from treecourse.staff.examine import examine, is_up_to_date, save
from treecourse.staff.feedback import write_feedback
from treecourse.staff.master import Master
from treecourse.staff.progress import track
from treecourse.staff.rebuild import rebuild
from treecourse.staff.record import recorded_students, register
from treecourse.staff.run import run
from treecourse.staff.store import take_in


def grade(course: Course, assignment: str, source: Path | None, jobs: int) -> list[str]:
    """Grade what is new in `source`, or in the course itself, and renew the feedback.

    Returns notices for whoever is grading.
    """
    masters = {name: Master(course, name) for name in course.assignments}
    master, blanks = masters[assignment], {name: each.blank for name, each in masters.items()}
    handed_in = in_folder(source) if source else in_course(course, assignment)
    submissions = collect(handed_in, assignment, blanks)
    register(master)
    notices = [take_in(course, assignment, submission) for submission in submissions]

    students = [submission.student for submission in submissions if submission.path]
    recorded = recorded_students(master)
    waiting = [s for s in students if not (s in recorded and is_up_to_date(master, s))]
    if waiting:
        _prove_the_tests(master)
    for student, running in _run_all(master, waiting, jobs):
        if error := running.exception():
            students.remove(student)
            notices.append(f"{student}: could not be run ({type(error).__name__}: {error}).")
        else:
            save(master, student, running.result())
            files.write_whole(
                files.as_bytes(running.result()), course.autograded(student, assignment)
            )
    write_feedback(course, assignment, students)
    return list(filter(None, notices))


def _prove_the_tests(master: Master) -> None:
    """A broken test or installation would give the whole class zero."""
    solved = run(rebuild(master.solved, master.blank), master.course.secret)
    if failures := [cells.report(cell) for cell in solved.cells if cells.failed(cell)]:
        raise CourseError(
            f"Nobody was graded, as solutions/{master.name} fails its own tests:\n{failures[0]}"
        )


def _run_all(
    master: Master, students: list[str], jobs: int
) -> Iterator[tuple[str, Future[NotebookNode]]]:
    pool = ThreadPoolExecutor(jobs)  # the work is done in the kernels' processes
    try:
        running = {pool.submit(examine, master, student): student for student in students}
        for finished in track(as_completed(running), "Grading", len(students)):
            yield running.pop(finished), finished
    finally:
        pool.shutdown(cancel_futures=True)
