"""What several test files share."""

import csv
import gzip
import io
import json
import os
import subprocess
import sysconfig
import zipfile
from contextlib import chdir, redirect_stderr, redirect_stdout
from functools import cache
from pathlib import Path
from unittest.mock import patch

import pytest

from treecourse import cli
from treecourse.staff import cells, files, ipynb
from treecourse.staff.course import SETTINGS, Course

ROOT = Path(__file__).resolve().parents[1]
COURSE = Course(ROOT)


@cache
def oracle(name):
    plain = ROOT / "tests" / "oracles" / f"{name}.json"
    packed = plain.with_suffix(".json.gz")
    return json.loads(
        gzip.decompress(packed.read_bytes()) if packed.exists() else plain.read_bytes()
    )


def program(name):
    return str(Path(sysconfig.get_path("scripts"), name))


def command(name, *args, cwd, status=0, env=None):
    """Run an installed program as a user would, and return all that it printed."""
    activated = {"PATH": os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])}
    done = subprocess.run(
        [program(name), *map(str, args)],
        cwd=cwd,
        env=os.environ | activated | {"COLUMNS": "200", "PYTHONUTF8": "1"} | (env or {}),
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
    )
    assert done.returncode == status, done.stdout
    return done.stdout


def treecourse(course, *args, status=0):
    """The command in this process, which saves the second or two that nbgrader takes to load."""
    said = io.StringIO()
    with (
        chdir(course.root),
        redirect_stdout(said),
        redirect_stderr(said),
        patch("sys.argv", ["treecourse", *map(str, args)]),
        patch.dict(os.environ, COLUMNS="200"),
        pytest.raises(SystemExit) as ended,
    ):
        cli.main()
    assert ended.value.code == status, said.getvalue()
    return said.getvalue()


def standing(course):
    """Each student's score and status."""
    return {student: (row["score"], row["status"]) for student, row in exported(course).items()}


def mark(course, student, points=None, comment=None, cell="written-tag"):
    """As Formgrader does."""
    from treecourse.staff.gradebook import open_gradebook

    with open_gradebook(course) as gradebook:
        if points is not None:
            grade = gradebook.find_grade(cell, "04-gain", "04-gain", student)
            grade.manual_score, grade.needs_manual_grade = points, False
        if comment:
            gradebook.find_comment(cell, "04-gain", "04-gain", student).manual_comment = comment
        gradebook.db.commit()


def edit_master(course, change):
    notebook = ipynb.read(course.master("04-gain"))
    change(notebook)
    save(notebook, course.master("04-gain"))


def edit_settings(course, top="", unit=""):
    """Add lines at the top of course.toml, and to the unit 04-gain."""
    path = course.root / SETTINGS
    text = path.read_text(encoding="utf-8").replace('"04-gain"', f'"04-gain"\n{unit}')
    path.write_text(text.replace("\n[[units]]", f"\n{top}\n[[units]]", 1), encoding="utf-8")


def exported(course):
    """The rows of `treecourse export`, by student."""
    treecourse(course, "export", "--out", "out.csv")
    with (course.root / "out.csv").open(encoding="utf-8", newline="") as sheet:
        return {row["student"]: row for row in csv.DictReader(sheet)}


def cell_named(notebook, name):
    return next(cell for cell in notebook.cells if name in (cell.get("id"), cells.grade_id(cell)))


def save(notebook, path):
    """With no validation, as students' editors have none."""
    files.write_whole(json.dumps(notebook).encode(), path)
    return path


def zipped(members):
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return content.getvalue()
