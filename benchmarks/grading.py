"""Grading from the shell, beside a plain nbgrader: python benchmarks/grading.py [ASSIGNMENT ...]"""

import csv
import random
import shutil
import subprocess
import sys
import tempfile
import time
import zipfile
from contextlib import suppress
from pathlib import Path

import psutil
from nbformat.v4 import new_code_cell
from nbgrader.api import Gradebook

from timing import print_table, seconds

sys.path.append(str(Path(__file__).resolve().parents[1] / "tests"))

from helpers import COURSE, command, program, save
from test_assignments import exercises, known_answers, master
from treecourse.staff import cells, ipynb
from treecourse.staff.demo import copy_of
from treecourse.staff.simulate import simulate

SECRET = "the same on both sides"
CLASS, LARGE, RERUN = 200, 2000, 500


def submission(name, n):
    """No two are alike. An answer is wrong one time in five, and blank one time in twenty."""
    rng, answers, blank = random.Random(n), {}, []
    for exercise in exercises(name):
        [kind] = rng.choices(["model", "right", "wrong", "blank"], [10, 5, 4, 1])
        if known := [code for k, e, _, code in known_answers(name) if (k, e) == (kind, exercise)]:
            answers[exercise] = rng.choice(known)
        blank += [exercise] * (kind == "blank")
    notebook = simulate(master(name), answers, blank)
    for cell in filter(cells.is_answer, notebook.cells):
        cell.source += f"\n\n# Simulated student {n}"
    notebook.cells.insert(2, new_code_cell(f"print(sorted({rng.sample(range(99), 5)}))"))
    return notebook


def hand_in(name, size, folder):
    """A fresh course, with a zip as Canvas would give it."""
    course = copy_of(COURSE, folder)
    (course.state / "secret").write_text(SECRET)
    with zipfile.ZipFile(folder / "in.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for n in range(size):
            archive.writestr(f"simulated_{n}_{n}_hw.ipynb", ipynb.as_bytes(submission(name, n)))
    return folder


def ours(name, folder, *options):
    """Seconds, and the peak of the megabytes that the grader and all its processes held."""
    line = [program("treecourse"), "grade", name, "in.zip", *options]
    start, peak, quiet = time.perf_counter(), 0, subprocess.DEVNULL
    grader = psutil.Popen(line, cwd=folder, stdout=quiet, stderr=quiet)
    while True:
        with suppress(psutil.TimeoutExpired):
            assert grader.wait(0.5) == 0
            return time.perf_counter() - start, peak / 2**20
        with suppress(psutil.Error):
            family = [grader, *grader.children(recursive=True)]
            peak = max(peak, sum(process.memory_info().rss for process in family))


def set_up_plain(name, folder):
    shutil.copytree(COURSE.master(name).parent, folder / "source" / name)
    for n in range(CLASS):
        save(submission(name, n), folder / f"submitted/simulated_{n}/{name}/{name}.ipynb")
    command("nbgrader", "generate_assignment", name, cwd=folder)
    return folder


def plain(step, name, folder, *options):
    secret = {"TREECOURSE_SECRET": SECRET}
    return seconds(lambda: command("nbgrader", step, name, *options, cwd=folder, env=secret))


def agreement(name, our_folder, their_folder):
    command("treecourse", "export", "--out", "grades.csv", cwd=our_folder)
    with (
        (our_folder / "grades.csv").open(encoding="utf-8") as sheet,
        Gradebook(f"sqlite:///{their_folder / 'gradebook.db'}") as gradebook,
    ):
        return sum(
            float(row["score"]) == gradebook.find_submission(name, row["student"]).score
            for row in csv.DictReader(sheet)
        )


def beside_nbgrader(name, scratch):
    folder = set_up_plain(name, scratch / "plain")
    theirs = plain("autograde", name, folder) + plain("generate_feedback", name, folder)
    row = [f"`{name}`", f"{theirs:.0f}"]
    for label, options in (("all", []), ("one", ["--jobs", "1"])):
        elapsed, _ = ours(name, hand_in(name, CLASS, scratch / label), *options)
        row.append(f"{elapsed:.1f} ({theirs / elapsed:.1f}x)")
    return [*row, f"{agreement(name, scratch / 'all', folder)} of {CLASS}"]


def at_scale(name, scratch):
    for size in (CLASS, RERUN, LARGE):
        folder = hand_in(name, size, scratch / str(size))
        (first, peak), (again, _) = ours(name, folder), ours(name, folder)
        yield [f"{size:,}", f"{first:.1f}", f"{peak:.0f}", f"{again:.1f}"]


if __name__ == "__main__":
    names = sys.argv[1:] or ["04-gain"]
    with tempfile.TemporaryDirectory() as scratch:
        print_table(
            ["Assignment", "Plain nbgrader, s", "`grade`, s", "`--jobs 1`, s", "Same scores"],
            (beside_nbgrader(name, Path(scratch, name)) for name in names),
        )
        print_table(
            ["Submissions", "Seconds", "Peak MB", "Seconds again, unchanged"],
            at_scale(names[0], Path(scratch)),
        )
