"""Sort handed-in files by student, and find each one's answer to an assignment."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path, PurePath
from typing import NamedTuple

from nbformat import NotebookNode

from treecourse.errors import CourseError
from treecourse.staff import cells, files, ipynb, lms, sources
from treecourse.staff.course import EXCHANGE_STAMPS
from treecourse.staff.master import Master
from treecourse.staff.match import recognise
from treecourse.staff.origin import Origin, origins
from treecourse.staff.progress import track
from treecourse.staff.roster import Roster
from treecourse.staff.sources import File

HandedIn = dict[str, list[tuple[Origin, File]]]
SEVERAL = "Keep one, or give --roster if they are different students'."


class Submission(NamedTuple):
    student: str
    origin: Origin
    file: File | None
    problem: str = ""  # why there is no file
    answers_another: bool = False


def by_student(owned: lms.Owned, master: Master, roster: Roster) -> HandedIn:
    """Under the name that earlier work is stored by, or else the roster's, or else their own."""
    groups: dict[tuple[str, str], list[tuple[Origin, File]]] = defaultdict(list)
    for origin, file in owned:
        if roster.is_whole and not origin.lms:  # the top folder may be a section's
            listed = (each for each in lms.plain_owners(file) if roster.find([each.name], each))
            origin = next(listed, origin)
        groups[_identity(origin)].append((origin, file))

    stored = origins(master.course, master.name)
    spellings = {student.casefold(): student for student in stored}
    of_person = {person: student for student, person in roster.link(stored).items()}
    known = {_identity(origin): student for student, origin in stored.items() if origin.lms}
    wanted, claims = {}, defaultdict(set)
    for identity, [(origin, _), *_] in groups.items():
        name = files.plain_name(lms.own_name(origin))
        if (origin.lms or name.casefold() not in spellings) and (
            person := roster.find([name], origin)
        ):
            name = of_person.get(person) or files.plain_name(person.id)
        wanted[identity] = spellings.setdefault(name.casefold(), name)
    for identity, student in [*known.items(), *wanted.items()]:
        claims[identity[0], student].add(identity)

    handed_in: HandedIn = defaultdict(list)
    for identity, group in groups.items():
        origin, student = group[0][0], wanted[identity]
        if origin.lms and len(claims[origin.lms, student]) > 1:  # namesakes
            student = files.plain_name(lms.unique_name(origin))
        handed_in[known.get(identity, student)] += group
    return handed_in


def in_course(master: Master, students: list[str]) -> HandedIn:
    """What `nbgrader collect` has brought. What `grade` itself has stored needs no second look."""
    course, handed_in = master.course, {}
    for student in students:
        if not course.held(student, master.name).exists():
            origin = Origin.read(course, student, master.name)
            found = sources.in_folder(course.submitted(student, master.name).parent, course.root)
            found = [f for f in found if f.name not in EXCHANGE_STAMPS]
            handed_in[student] = [(origin, file) for file in found or [File(("",), 0, bytes)]]
    return handed_in


def collect(handed_in: HandedIn, master: Master) -> list[Submission]:
    course = master.course
    others = {name: course.master(name) for name in course.assignments if name != master.name}
    masters = {master.name: master.blank} | {name: ipynb.read(p) for name, p in others.items()}
    return [
        _latest(student, owned, master, masters)
        for student, owned in track(handed_in.items(), "Collecting")
    ]


def refuse_if_astray(submissions: list[Submission], master: Master) -> None:
    astray = [submission for submission in submissions if submission.answers_another]
    if astray and not any(submission.file for submission in submissions):
        raise CourseError(
            f"Nothing here answers {master.name}, so nothing was changed. "
            f"Are these the right files? {astray[0].problem}"
        )


def _identity(origin: Origin) -> tuple[str, str]:
    return origin.lms, origin.id or files.plain_name(origin.name).casefold()


def _latest(
    student: str,
    owned: list[tuple[Origin, File]],
    master: Master,
    masters: Mapping[str, NotebookNode],
) -> Submission:
    """The last attempt that holds an answer."""
    attempts: dict[str, list[tuple[Origin, File]]] = defaultdict(list)
    for origin, file in sorted(owned, key=lambda pair: pair[0].attempt, reverse=True):
        attempts[origin.attempt].append((origin, file))
    if student != files.plain_name(student):
        return Submission(student, owned[0][0], None, "This name is not safe. Rename its folder.")

    failures, doubts = [], []
    for attempt in attempts.values():
        origin, found = attempt[0][0], [file for _, file in attempt]
        answers, problems, another = _answers(student, found, master, masters)
        if len(answers) > 1:
            names = ", ".join("/".join(map(files.plain_name, file.parts)) for file in answers)
            return Submission(student, origin, None, f"More than one answer: {names}. {SEVERAL}")
        if answers:
            repairs = []
            if answers[0].name not in (f"{master.name}.ipynb", f"{student}.ipynb"):
                repairs.append(f"{answers[0].name} was recognised by its content.")
            if len(attempts) > 1:
                repairs.append("Of all that you handed in, the latest answer was graded.")
            doubts += _rivals(answers[0], origin, owned)
            return Submission(student, replace(origin, repairs=repairs, doubts=doubts), answers[0])
        problem = " ".join(problems[:5]) or "There is no file in it."
        failures.append(Submission(student, origin, None, problem, another))
        if any(file.name.lower().endswith((".ipynb", ".zip")) for file in found):
            doubts.append(f"An earlier attempt was graded, as a later one could not be: {problem}")
    return failures[0]


def _rivals(chosen: File, origin: Origin, owned: list[tuple[Origin, File]]) -> list[str]:
    """Canvas numbers files, and not attempts. Only a file of the same name is surely replaced."""

    def stem(file: File) -> str:
        return re.sub(r"(-\d+)+$", "", lms.ADDED_TO_NAME.sub("", PurePath(file.name).stem))

    return [
        f"{file.name} was handed in as well, and {chosen.name} was graded."
        for its, file in owned
        if its.lms == "Canvas" and its.attempt < origin.attempt
        if file.name.lower().endswith(".ipynb") and stem(file) != stem(chosen)
    ]


def _answers(
    student: str, found: list[File], master: Master, masters: Mapping[str, NotebookNode]
) -> tuple[list[File], list[str], bool]:
    """The different answers, what is wrong with the other files, and if any is for another."""
    stored = master.course.submitted(student, master.name)
    found = [file for file in found if file.parts[-1]]  # and not a receipt or an empty folder
    answers: dict[tuple[str, ...], File] = {}  # by their text, so that two copies count as one
    problems: list[str] = []
    spare, another = [], False
    for file in _unzipped(found, problems):
        try:
            content = file.read()
            if (
                len(found) == 1
                and file is found[0]
                and _is_graded(master, student, stored, content)
            ):
                return found, [], False
            notebook = ipynb.parse(file.name, content)
        except CourseError as error:
            problems.append(str(error))
            continue
        if (name := recognise(notebook, masters)) != master.name:
            another = another or name is not None
            what = name or "none of the assignments, and may be a lesson"
            problems.append(f"{file.name} answers {what}.")
        elif _is_blank(notebook, master) or kept_as(master, student, content).exists():
            spare.append(file)
        else:
            answers[tuple(cell.source for cell in notebook.cells)] = file
    return list(answers.values()) or spare[:1], problems, another


def _unzipped(found: list[File], problems: list[str]) -> Iterator[File]:
    for file in found:
        try:
            yield from sources.notebooks_in(file) if file.name.lower().endswith(".zip") else [file]
        except CourseError as error:
            problems.append(str(error))


def _is_graded(master: Master, student: str, stored: Path, content: bytes) -> bool:
    """Then it was recognised before, which is most of the work of collecting."""
    graded = master.course.autograded(student, master.name)
    return (
        stored.exists()
        and graded.exists()
        and graded.stat().st_ctime >= stored.stat().st_ctime
        and stored.read_bytes() == content
    )


def _is_blank(notebook: NotebookNode, master: Master) -> bool:
    given = {cells.visible(cell.source) for cell in master.blank.cells} | {""}
    return all(cell.source.strip() in given for cell in notebook.cells)


def kept_as(master: Master, student: str, content: bytes) -> Path:
    """Where work is kept once later work has replaced it."""
    name = hashlib.sha256(content).hexdigest()[:12]
    return master.course.replaced(student, master.name) / f"{name}.ipynb"
