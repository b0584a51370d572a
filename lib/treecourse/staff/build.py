"""Make the students' assignments from the masters."""

import re
from collections.abc import Iterator
from math import isclose

from treecourse.staff import files, ipynb
from treecourse.staff.course import Course
from treecourse.staff.master import Master
from treecourse.staff.progress import track
from treecourse.staff.prove import prove
from treecourse.staff.sandbox.host import Host


def build(course: Course, check_only: bool = False, only: str | None = None) -> list[str]:
    """The notebooks that were out of date. Nothing changes unless every assignment builds."""
    masters = [Master(course, name) for name in ([only] if only else course.assignments)]
    wanted = {
        course.releases / master.name / f"{master.name}.ipynb": ipynb.as_bytes(master.release)
        for master in track(masters, "Building")
    }
    with Host.as_can_be([course.root]) as host:
        for master in track(masters, "Trying the tests"):
            prove(master, host)
    # Only what a build once wrote is replaced: someone may have saved work beside it.
    built = [path for path in files.assignments_in(course.releases) if only in (None, path.stem)]
    # Git on Windows checks text out with CRLF.
    found = {path: path.read_bytes().replace(b"\r\n", b"\n") for path in built}
    stale = sorted(path for path in found | wanted if found.get(path) != wanted.get(path))
    for path in () if check_only else stale:
        if path in wanted:
            files.write_whole(wanted[path], path)
        else:
            path.unlink()
    return [path.stem for path in stale]


def notices(course: Course) -> Iterator[str]:
    """What does not stop a build, but may be an oversight."""
    for folder in sorted(course.root.glob("solutions/[!.]*/")):
        if folder.name not in course.units:
            yield f"solutions/{folder.name} is left out, as course.toml does not list it."
    for name in course.assignments:
        master = Master(course, name)
        text = " ".join(cell.source for cell in master.solved.cells)
        stated = re.search(r"worth (\d+(?:\.\d+)?) points", text)
        if stated and not isclose(float(stated[1]), master.max_score):
            yield f"solutions/{name} says it is {stated[0]}, but has {master.max_score:g}."
