"""Give a student their own copy of the notebooks, and open JupyterLab."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from treecourse.errors import CourseError
from treecourse.staff import files, scripts

FIRST_LESSON = "lessons/00-start.ipynb"


def copy_notebooks(source: Path, folder: Path) -> list[Path]:
    """Copy what the folder lacks, and return those paths. Nothing is ever written over."""
    if folder.resolve().is_relative_to(source.resolve()):
        raise CourseError(f"{folder} is in the course's own notebooks. Choose another folder.")
    copied = []
    for original in files.under(source / "lessons") + files.assignments_in(source / "assignments"):
        if not os.path.lexists(copy := folder / original.relative_to(source)):
            copy.parent.mkdir(parents=True, exist_ok=True)
            copied.append(Path(shutil.copyfile(original, copy)))
    return copied


def open_lab(folder: Path, first: str, options: list[str]) -> None:
    """Serve `folder` until the user stops it."""
    from jupyterlab.labapp import LabApp

    # The learners compile once, while the student reads the first page.
    quiet = subprocess.DEVNULL
    subprocess.Popen([sys.executable, "-m", "treecourse.warm_up"], stdout=quiet, stderr=quiet)
    scripts.put_on_path()  # for `treecourse check` in Lab's terminals
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        options = [*options, "--allow-root"]
    if os.name == "posix":  # Lab would start a login shell, which may reset PATH
        shell = os.environ.get("SHELL") or "sh"
        options = [*options, f"--ServerApp.terminado_settings={ {'shell_command': [shell]} }"]
    os.chdir(folder)
    LabApp.launch_instance([f"--LabApp.default_url=/lab/tree/{first}", *options])
