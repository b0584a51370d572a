"""Grade an assignment: collect, run, record, and write the feedback and the report."""

import json
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from pathlib import Path

from nbgrader import api

from treecourse.errors import CourseError
from treecourse.staff import collect, files, late, lms, sources
from treecourse.staff.course import Course
from treecourse.staff.examine import Examiner
from treecourse.staff.feedback import pack_feedback, write_feedback
from treecourse.staff.gradebook import open_gradebook, turn_at
from treecourse.staff.master import Master
from treecourse.staff.progress import track
from treecourse.staff.prove import prove_the_answers
from treecourse.staff.report import Report
from treecourse.staff.results import Class, Result, Standing, absent_from
from treecourse.staff.roster import read_people, roster_of
from treecourse.staff.sandbox.host import Host
from treecourse.staff.store import take_in
from treecourse.words import counted


@dataclass(frozen=True)
class Job:
    source: Path | None = None  # a zip or a folder. With none, what is stored is graded.
    roster: Path | None = None
    times: Path | None = None
    jobs: int = 1
    force: bool = False
    only: Collection[str] | None = None
    host: Callable[[list[Path]], Host] = Host


def grade(course: Course, assignment: str, job: Job) -> tuple[list[Result], list[str]]:
    """Returns everyone's result, and notices for whoever is grading."""
    master = Master(course, assignment)
    if not (job.source or course.students(assignment)):
        raise CourseError(f"Nothing has been handed in for {assignment}. Name a zip or a folder.")
    private = [course.root, *filter(None, [job.source])]
    with (
        Examiner(master, lambda: job.host(private), job.jobs) as examiner,
        turn_at(course),
        open_gradebook(course) as gradebook,
    ):
        notices = list(_take_in(master, gradebook, job))
        marks, report, absent = Class(master, gradebook), Report(master), Counter[str]()
        for standing in _standings(marks, examiner, job, notices):
            if standing.entry and standing.result.score is not None:
                penalty = standing.entry.score - standing.result.score
                marks.record.save_lateness(standing.entry, standing.lateness.at, penalty)
            write_feedback(course, standing)
            report.add(standing)
            absent.update(absent_from(standing.notebook))
        report.results += marks.missing()
        report.write()
        pack_feedback(course, assignment, marks.origins)
        notices += [
            f"{name} is not in {counted(n, 'submission')}, and earns nothing there. If you added "
            "it after the hand-out, ask for new copies or give it 0 points."
            for name, n in absent.items()
        ]
        return report.results, [*filter(None, notices), *_about_deadlines(marks)]


def _take_in(master: Master, gradebook: api.Gradebook, job: Job) -> Iterator[str]:
    course = master.course
    if job.roster:
        read_people(job.roster)  # a faulty one must not replace a sound one
        files.write_whole(job.roster.read_bytes(), course.roster)
    handed_in: collect.HandedIn = {}
    roster = roster_of(course.roster, gradebook.students)
    if job.source:
        with sources.opened(job.source, course.root) as found:
            if not found:
                raise CourseError(f"{job.source} is empty, so there is nothing to grade.")
            owned = lms.owners(found, None if job.source.is_dir() else job.source.stem)
            handed_in = collect.by_student(owned, master, roster)
            submissions = collect.collect(handed_in, master)
            collect.refuse_if_astray(submissions, master)
            for submission in submissions:
                yield take_in(master, submission, from_outside=True)
        known = {files.plain_name(person.id) for person in roster.people}
        if not roster.is_whole and known - set(course.students(master.name)):
            for student in sorted(handed_in.keys() - known):
                yield f"{student}: this matches nobody in the gradebook, and is added to it."
    others = [student for student in course.students(master.name) if student not in handed_in]
    if students := [student for student in others if job.only is None or student in job.only]:
        for submission in collect.collect(collect.in_course(master, students), master):
            yield take_in(master, submission, from_outside=False)
    if job.times:
        late.read_times(course, master.name, job.times, roster)


def _standings(
    marks: Class, examiner: Examiner, job: Job, notices: list[str]
) -> Iterator[Standing]:
    """Everyone's, after grading those who have no current grade."""
    master, waiting = marks.master, []
    for student in track(marks.origins, "Reading grades"):
        standing = marks.standing(student)
        is_due = standing.result.status == "not-graded" or (job.force and standing.notebook)
        if is_due and (job.only is None or student in job.only):
            waiting.append(student)
        else:
            yield standing
    if waiting:
        try:
            prove_the_answers(master, examiner.tests, examiner.host)
        except CourseError as error:
            raise CourseError(f"Nobody was graded. {error}") from None
    for student, running in track(examiner.examine(waiting), "Grading", len(waiting)):
        if fault := running.exception():
            notices.append(f"{student}: could not be run ({type(fault).__name__}: {fault}).")
            yield marks.standing(student)
            continue
        notebook, last = running.result(), marks.last_run(student)
        marks.record.save(student, notebook, last.metadata.get("treecourse", {}) if last else {})
        # Last of all, since a grade counts only once this file agrees with the gradebook.
        files.write_whole(
            json.dumps(notebook).encode(), master.course.autograded(student, master.name)
        )
        yield marks.standing(student, just_run=notebook)


def _about_deadlines(marks: Class) -> Iterator[str]:
    course, name = marks.master.course, marks.master.name
    everyone = [each for student in marks.origins for each in marks.names(student)]
    everyone += [each for person in marks.roster.people for each in [*person.ids, person.name]]
    known = {each.casefold() for each in everyone}
    for student in course.settings.units[name].extensions:
        if student.casefold() not in known:
            yield f"The extension for {student!r} matches nobody who is known so far."
    if course.settings.late_policy(name).percent_per_day:
        timeless = sum(
            origin.lms != "Canvas" and not late.handed_in_at(course, name, student, origin)
            for student, origin in marks.origins.items()
        )
        if timeless:
            some = "1 submission has" if timeless == 1 else f"{timeless} submissions have"
            yield f"{some} no time, and so no penalty. Give --times FILE."
