"""Give a student their own copy of the notebooks, and open JupyterLab."""

import filecmp
import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from treecourse.errors import CourseError
from treecourse.shipped import NOTEBOOKS
from treecourse.staff import files, ipynb, scripts
from treecourse.staff.course import Course
from treecourse.staff.rebuild import rebuild

FIRST_LESSON = "lessons/00-start.ipynb"


def source_and_folder(named: Path | None) -> tuple[Path, Path]:
    """Where the notebooks come from, and where the student's copy goes."""
    here = Path.cwd()
    source, default = NOTEBOOKS, here / "work"
    with suppress(CourseError):
        root = Course.find().root
        source, default = root / "notebooks", root / "work"
    # Inside their own copy, a second and blank one would look as if their work had gone.
    for folder in (here, *here.parents):
        if os.path.isfile(folder / FIRST_LESSON):  # noqa: PTH113 (a parent may be closed to them)
            default = folder.parent / "work" if folder.name == "notebooks" else folder
            break
    return source, named.expanduser() if named else default


def copy_notebooks(source: Path, folder: Path) -> list[Path]:
    """Copy what the folder lacks, and return those paths. Nothing is ever written over."""
    if folder.resolve().is_relative_to(source.resolve()):
        raise CourseError(f"{folder} is in the course's own notebooks. Choose another folder.")
    copied = []
    for original in files.under(source / "lessons") + files.assignments_in(source / "assignments"):
        if not os.path.lexists(copy := folder / original.relative_to(source)):
            try:
                files.write_whole(original.read_bytes(), copy)  # a part would pass for their work
            except OSError as error:
                raise CourseError(
                    f"The notebooks cannot be copied to {folder.absolute()}: {error.strerror}. "
                    "Name a folder of your own: treecourse start FOLDER"
                ) from None
            copied.append(copy)
    return copied


def changes(source: Path, folder: Path) -> Iterator[str]:
    """A word on each assignment that has gained an exercise since the student's copy was made."""
    for original in files.assignments_in(source / "assignments"):
        copy = folder / original.relative_to(source)
        with suppress(CourseError, OSError):  # theirs may be in any state
            if not filecmp.cmp(original, copy, shallow=False):
                rebuilt = rebuild(ipynb.read(copy), ipynb.read(original))
                if absent := rebuilt.metadata.treecourse.absent:
                    yield out_of_date(copy, absent)


def out_of_date(copy: Path, lacking: list[str]) -> str:
    return (
        f"{copy.name} has {', '.join(lacking)}, which your copy lacks. To get a new copy, rename "
        "yours and run `treecourse start` again. Then copy your answers into it."
    )


def open_lab(folder: Path, first: str, options: list[str]) -> None:
    """Serve `folder` until the user stops it."""
    # The learners compile once, while the student reads the first page.
    quiet = subprocess.DEVNULL
    subprocess.Popen([sys.executable, "-Pm", "treecourse.warm_up"], stdout=quiet, stderr=quiet)
    if "JUPYTERHUB_USER" in os.environ:  # a second server would be out of their browser's reach
        print(f"JupyterLab is already running. In its file browser, open {folder.name}/{first}.")
        return

    from jupyterlab.labapp import LabApp

    scripts.put_on_path()  # for `treecourse check` in Lab's terminals
    # Or a kernel called python3, which another course once installed, would take this one's place.
    os.environ["JUPYTER_PREFER_ENV_PATH"] = "1"
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        options = [*options, "--allow-root"]
    if os.name == "posix":  # Lab would start a login shell, which may reset PATH
        shell = os.environ.get("SHELL") or "sh"
        options = [*options, f"--ServerApp.terminado_settings={ {'shell_command': [shell]} }"]
    os.chdir(folder)
    LabApp.launch_instance([f"--LabApp.default_url=/lab/tree/{first}", *options])
