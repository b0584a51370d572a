"""The students' hand-out. It is built from a list of what may go in, never of what may not."""

import tempfile
from pathlib import Path

import treecourse
from treecourse.errors import CourseError
from treecourse.publish import folder
from treecourse.publish.released import lessons, lessons_folder
from treecourse.shipped import DATASETS
from treecourse.staff import files, ipynb
from treecourse.staff.course import Course
from treecourse.staff.master import Master

AS_THEY_ARE = {
    "README.md": "docs/students.md",
    **{name: name for name in ("LICENSE", "Makefile", "environment.yml", "pyproject.toml")},
}


def write_bundle(course: Course, units: list[str], out: Path) -> None:
    contents = _project(course) | _notebooks(course, units)
    if out.suffix.lower() == ".zip":
        files.write_zip(((f"{course.id}/{name}", own) for name, own in contents.items()), out)
        return
    with tempfile.TemporaryDirectory() as draft:
        for name, content in contents.items():
            files.write_whole(content, Path(draft, name))
        folder.replace(out, Path(draft))


def extras(course: Course) -> list[str]:
    """The pictures and tables that lie beside the lessons."""
    found = (path for path in files.under(lessons_folder(course)) if path.suffix != ".ipynb")
    return [path.relative_to(course.root).as_posix() for path in found]


def _project(course: Course) -> dict[str, bytes]:
    """The package is the one that is running, and so the one that will grade."""
    paths = {name: course.root / source for name, source in AS_THEY_ARE.items()}
    if lacking := [str(path) for path in paths.values() if not path.is_file()]:
        raise CourseError(f"The bundle needs {', '.join(lacking)}. Restore that from git.")
    package = Path(treecourse.__file__).parent
    for top, source in (("lib/treecourse", package), ("datasets", DATASETS)):
        inside = (path.relative_to(source) for path in files.under(source))
        # An installed wheel has every unit's notebooks, in files/.
        paths |= {f"{top}/{p.as_posix()}": source / p for p in inside if p.parts[0] != "files"}
    return {name: path.read_bytes() for name, path in paths.items()}


def _notebooks(course: Course, units: list[str]) -> dict[str, bytes]:
    """Assignments are made afresh from their masters, in case `build` has not been run."""
    contents = {
        f"notebooks/lessons/{name}.ipynb": ipynb.as_bytes(lesson)
        for name, lesson in lessons(course, units).items()
    }
    contents |= {name: (course.root / name).read_bytes() for name in extras(course)}
    for name in (name for name in units if name in course.assignments):
        release = ipynb.as_bytes(Master(course, name).release)
        contents[f"notebooks/assignments/{name}/{name}.ipynb"] = release
    return contents
