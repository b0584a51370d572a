"""Make the students' assignments from the masters."""

from treecourse.staff import files
from treecourse.staff.course import Course
from treecourse.staff.master import Master
from treecourse.staff.progress import track


def build(course: Course, check_only: bool = False) -> list[str]:
    """The notebooks that were out of date. Nothing changes unless every assignment builds."""
    wanted = {
        course.releases / name / f"{name}.ipynb": files.as_bytes(Master(course, name).release)
        for name in track(course.assignments, "Building")
    }
    # Only what a build once wrote is replaced: someone may have saved work beside it.
    built = files.assignments_in(course.releases)
    # Git on Windows checks text out with CRLF.
    found = {path: path.read_bytes().replace(b"\r\n", b"\n") for path in built}
    stale = sorted(path for path in found | wanted if found.get(path) != wanted.get(path))
    for path in () if check_only else stale:
        if path in wanted:
            files.write_whole(wanted[path], path)
        else:
            path.unlink()
    return [path.stem for path in stale]
