"""What several test files share."""

import csv
import gzip
import json
import os
import subprocess
import sysconfig
from functools import cache
from pathlib import Path

from treecourse.staff import cells, files
from treecourse.staff.course import Course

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


def exported(course):
    """The rows of `treecourse export`, by student."""
    command("treecourse", "export", "--out", "out.csv", cwd=course.root)
    with (course.root / "out.csv").open(encoding="utf-8", newline="") as sheet:
        return {row["student"]: row for row in csv.DictReader(sheet)}


def cell_named(notebook, name):
    return next(cell for cell in notebook.cells if name in (cell.get("id"), cells.grade_id(cell)))


def save(notebook, path):
    """With no validation, as students' editors have none."""
    files.write_whole(json.dumps(notebook).encode(), path)
    return path
