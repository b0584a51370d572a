"""Each command's time from the shell."""

import sys
import tempfile
from datetime import datetime
from functools import partial
from pathlib import Path

import nbformat
from nbclient import NotebookClient

from timing import print_table, seconds

sys.path.append(str(Path(__file__).resolve().parents[1] / "tests"))

from helpers import COURSE, command, save
from treecourse.staff import cells, files
from treecourse.staff.demo import copy_of
from treecourse.staff.master import Master
from treecourse.staff.simulate import simulate

ASSIGNMENT, STUDENTS = "04-gain", 40
when = datetime.fromisoformat


def timed(line, folder, label=None):
    elapsed = seconds(lambda: command(*line.split(), cwd=folder, env={"TMPDIR": str(folder)}))
    return [label or f"`{line}`", f"{elapsed:.2f}"]


def commands(scratch):
    root = copy_of(COURSE, scratch / "course").root
    master = Master(COURSE, ASSIGNMENT)
    answers = [cells.grade_id(cell) for cell in master.release.cells if cells.is_answer(cell)]
    for n in range(STUDENTS):  # each leaves a different set of answers blank
        notebook = simulate(master, blank=[a for i, a in enumerate(answers) if n >> i & 1])
        save(notebook, root / "in" / f"simulated-{n}.ipynb")

    yield timed("python -c __import__('treecourse')", root, "`import treecourse`, with Python")
    for line in (
        "--help",
        "build",
        "build --check",
        "start --no-lab",
        "check in/simulated-0.ipynb",
        "demo",
    ):
        yield timed(f"treecourse {line}", root)
    yield timed(
        f"treecourse grade {ASSIGNMENT} in", root, f"`treecourse grade`, {STUDENTS} submissions"
    )
    yield timed("treecourse export --out grades.csv", root)
    rows = "".join(f"simulated-{n},\n" for n in range(STUDENTS))
    (root / "lms.csv").write_text(f"Username,{ASSIGNMENT} Points Grade\n{rows}")
    yield timed("treecourse export --into lms.csv", root)
    for name in ("bundle", "site"):  # they need the whole checkout
        took = seconds(
            partial(command, "treecourse", name, "--out", scratch / name, cwd=COURSE.root)
        )
        yield [f"`treecourse {name}`", f"{took:.2f}"]


def kernel_for(path):
    return NotebookClient(nbformat.read(path, 4), extra_arguments=["--log-level=ERROR"])


def notebooks():
    for path in files.under(COURSE.root / "notebooks" / "lessons"):
        elapsed = seconds(kernel_for(path).execute)
        yield [f"Lesson `{path.stem}`, with its kernel's start", f"{elapsed:.2f}"]
    for name in COURSE.assignments:
        ran = kernel_for(COURSE.master(name)).execute()
        stamps = [cell.metadata.execution for cell in ran.cells if cells.is_test(cell)]
        elapsed = sum(
            (when(s["iopub.status.idle"]) - when(s["iopub.status.busy"])).total_seconds()
            for s in stamps
        )
        yield [f"The test cells of `{name}`, hidden cases included", f"{elapsed:.2f}"]


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        print_table(["What", "Seconds"], [*commands(Path(folder)), *notebooks()])
