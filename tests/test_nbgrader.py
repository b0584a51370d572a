"""The stock route, with the committed config and with none."""

import csv
import getpass
import re
import shutil

import nbformat
import pytest
from nbclient import NotebookClient
from nbgrader.api import Gradebook
from nbgrader.utils import determine_grade

from helpers import COURSE, cell_named, command, edit_master, exported, save
from pages import blocks
from treecourse.staff import cells, files, ipynb
from treecourse.staff.master import Master
from treecourse.staff.simulate import simulate

# Right on the visible examples only, so that the hidden cases decide.
MEMORISED = "def split_entropy(groups):\n    return 0.4 if len(groups) == 2 else 1.0"
WARNS = """
import numpy as np
def split_entropy(groups):
    np.log2(0)
    return np.average([*map(entropy, groups)], weights=[*map(len, groups)])
"""


def test_the_stock_cycle_works_from_a_fresh_clone(course, tmp_path):
    def nbgrader(*args):
        # As for someone who never activated the environment.
        bare = {"PATH": "/usr/bin:/bin", "JUPYTER_DATA_DIR": str(tmp_path)}
        return command("nbgrader", *args, cwd=course.root, env=bare)

    top, me = set(course.root.iterdir()), getpass.getuser()
    built = (COURSE.releases / "04-gain" / "04-gain.ipynb").read_bytes()
    shutil.rmtree(course.releases)
    manual = "".join(block.code for block in blocks("docs/grading.md"))
    for line in re.findall(r"^nbgrader ([^#\n]*)", manual, re.MULTILINE):
        nbgrader(*line.split())
        if line.startswith("fetch_assignment"):
            [fetched] = (course.state / "fetched").rglob("*.ipynb")
            assert fetched.read_bytes() == built
            answers = {"split_entropy": MEMORISED}
            save(simulate(Master(course, "04-gain"), answers, ["written-tag"]), fetched)
    nbgrader("fetch_feedback", "04-gain")
    assert set(course.root.iterdir()) == top

    [page] = [path.read_text(encoding="utf-8") for path in fetched.parent.rglob("*.html")]
    assert "16 / 24" in page and "hidden cases" in page and "draw." not in page
    with (course.state / "grades.csv").open() as sheet:
        assert [(r["student_id"], r["score"]) for r in csv.DictReader(sheet)] == [(me, "16.0")]
    assert (exported(course)[me]["score"], exported(course)[me]["status"]) == ("16", "graded")

    edit_master(
        course, lambda notebook: cell_named(notebook, "split_entropy").update(source=MEMORISED)
    )
    said = command("nbgrader", "generate_assignment", "04-gain", "-f", cwd=course.root, status=1)
    assert (
        "no markers" in said and (course.releases / "04-gain" / fetched.name).read_bytes() == built
    )


@pytest.mark.parametrize("name", COURSE.assignments)
def test_a_plain_nbgrader_gives_the_same_scores(name, tmp_path):
    master = Master(COURSE, name)
    shutil.copytree(COURSE.master(name).parent, tmp_path / "source" / name)
    answers = [cells.grade_id(cell) for cell in master.solved.cells if cells.is_answer(cell)]
    full = sum(c.metadata.nbgrader.points for c in master.solved.cells if cells.is_test(c))
    students = {"right": (simulate(master), full), "blank": (simulate(master, blank=answers), 0)}
    if name == "04-gain":
        students["memorised"] = simulate(master, {"split_entropy": MEMORISED}), full - 4
        students["warns"] = simulate(master, {"split_entropy": WARNS}), full
    for student, (notebook, _) in students.items():
        save(notebook, tmp_path / "submitted" / student / name / f"{name}.ipynb")

    settings = {"TREECOURSE_SECRET": "from the environment"}
    command("nbgrader", "generate_assignment", name, cwd=tmp_path)
    command("nbgrader", "autograde", name, cwd=tmp_path, env=settings)
    with Gradebook(f"sqlite:///{tmp_path / 'gradebook.db'}") as gradebook:
        for student, (_, score) in students.items():
            assert gradebook.find_submission(name, student).score == score, student
    for path in (tmp_path / "autograded").rglob("*.ipynb"):
        assert not any("draw." in cells.report(cell) for cell in ipynb.read(path).cells)


@pytest.mark.parametrize(
    "wrapping",
    [
        "{}\nnp.float64(0.5)",
        "with widgets.Output():\n    {}",
        "@widgets.interact\ndef _():\n    {}",
    ],
)
def test_a_failing_check_scores_zero_however_its_cell_is_written(wrapping):
    setup = (
        "import ipywidgets as widgets, numpy as np\nfrom treecourse import check\ndef f(): return 1"
    )
    test = nbformat.v4.new_code_cell(
        wrapping.format("with check.group('f', 'x') as c: c.example(gives=2)")
    )
    test.metadata.nbgrader = {"grade": True, "solution": False, "points": 1}
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(setup), test])
    NotebookClient(notebook, allow_errors=True).execute()
    assert determine_grade(test) == (0, 1)


def test_stock_autograde_repairs_isolates_and_never_exports_a_zero_for_no_grade(small_course):
    course = small_course
    master = Master(course, "04-gain")
    right, path = simulate(master, blank=["written-tag"]), course.submitted("beside", "04-gain")
    save(master.release, path)
    save(right, path.with_name("04-gain-Copy1.ipynb"))
    save(right, course.submitted("=renamed", "04-gain").with_name("hw4.ipynb"))
    files.write_whole(b'{"cells": [', course.submitted("cut", "04-gain"))
    answer = cell_named(right, "split_entropy")
    answer.source = answer.source.replace(
        "    n_rows =", f"    open({str(course.master('04-gain'))!r})\n    n_rows ="
    )
    save(right, course.submitted("peeks", "04-gain"))

    said = command("nbgrader", "autograde", "04-gain", cwd=course.root, status=1)
    assert "Everyone was graded but cut." in said
    command("nbgrader", "export", cwd=course.root)
    with (course.state / "grades.csv").open() as sheet:
        assert {r["student_id"]: (r["score"], r["status"]) for r in csv.DictReader(sheet)} == {
            "'=renamed": ("20.0", "graded"),
            "beside": ("20.0", "graded"),
            "cut": ("", "held"),
            "peeks": ("16.0", "review"),
        }
