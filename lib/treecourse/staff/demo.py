"""The whole staff cycle on the simulated class, in a copy of the course."""

import shutil
import tempfile
import tomllib
from pathlib import Path

from treecourse.staff import files, ipynb
from treecourse.staff.build import build
from treecourse.staff.course import SETTINGS, Course
from treecourse.staff.export import write_csv
from treecourse.staff.grade import Job, grade
from treecourse.staff.master import Master
from treecourse.staff.results import Result
from treecourse.staff.sandbox.host import Host
from treecourse.staff.simulate import simulate

CLASS = Path("course", "simulated-class.toml")


def demo(course: Course, jobs: int) -> tuple[Course, list[Result]]:
    scratch = copy_of(course, Path(tempfile.mkdtemp(prefix="treecourse-demo-")))
    build(scratch)
    handed_in = scratch.root / "handed-in"
    assignment = hand_in(scratch, handed_in)
    rows, _ = grade(scratch, assignment, Job(handed_in, jobs=jobs, host=Host.as_can_be))
    write_csv(Result._fields, rows, scratch.root / "grades.csv")
    return scratch, rows


def copy_of(course: Course, folder: Path) -> Course:
    """The course's sources, with none of its students, grades or secret."""
    for part in ("solutions", "notebooks/lessons"):
        shutil.copytree(course.root / part, folder / part)
    (folder / "course").mkdir()
    for path in (SETTINGS, CLASS, "nbgrader_config.py"):
        shutil.copyfile(course.root / path, folder / path)
    return Course(folder.resolve())


def hand_in(course: Course, folder: Path) -> str:
    """Write the simulated class's notebooks, and return the assignment that they answer."""
    plan = tomllib.loads((course.root / CLASS).read_text(encoding="utf-8"))
    master = Master(course, course.assignment(plan["assignment"]))
    for student, work in plan["students"].items():
        content = ipynb.as_bytes(simulate(master, work.get("answers", {}), work.get("blank", [])))
        files.write_whole(content[: work.get("cut_after")], folder / f"{student}.ipynb")
    return master.name
