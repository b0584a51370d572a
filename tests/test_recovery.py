"""Nothing is lost: not to a kill, a second grader, a regrade or an upgrade."""

import json
import shutil
import sqlite3
import subprocess
import time
from contextlib import closing
from itertools import count
from pathlib import Path

import psutil
import pytest
from nbformat import from_dict
from nbgrader.api import Gradebook
from sqlalchemy.orm import Session

from helpers import (
    COURSE,
    cell_named,
    edit_master,
    exported,
    mark,
    program,
    save,
    standing,
    treecourse,
    zipped,
)
from treecourse.staff import files, ipynb
from treecourse.staff.course import Course
from treecourse.staff.gradebook import open_gradebook
from treecourse.staff.master import Master
from treecourse.staff.simulate import simulate

MASTER = Master(COURSE, "04-gain")
FUNCTIONS = ["split_entropy", "information_gain", "best_attribute", "best_threshold"]
EVERYTHING = """
    SELECT student_id, timestamp, flagged, name, auto_score, manual_score, needs_manual_grade
    FROM submitted_assignment a JOIN submitted_notebook n ON n.assignment_id = a.id
    JOIN grade g ON g.notebook_id = n.id JOIN base_cell c ON c.id = g.cell_id ORDER BY 1, 4
"""


def state(course):
    with closing(sqlite3.connect(course.gradebook)) as gradebook:
        rows = gradebook.execute(EVERYTHING).fetchall()
    pages = [path.read_bytes() for path in files.under(course.state / "feedback")]
    return rows, pages, exported(course)


def hand_in(course, student, *blank):
    save(simulate(MASTER, blank=blank), course.root / "in" / f"{student}.ipynb")


def grade(course, *options):
    return treecourse(course, "grade", "04-gain", "in", *options)


class Killed(BaseException):
    pass


def test_stopping_before_any_write_and_running_again_gives_the_same_gradebook(
    small_course, tmp_path, monkeypatch
):
    """The run takes in a resubmission under a mark, after a test has been renamed."""
    first = "1-5 - Ann Lee - Feb 1, 2027 100 PM/a.ipynb"
    members = {first: ipynb.as_bytes(simulate(MASTER))}
    (small_course.root / "in").write_bytes(zipped(members))
    grade(small_course)
    mark(small_course, "Ann Lee_1", 3)
    members[first.replace("Feb 1", "Feb 2")] = ipynb.as_bytes(simulate(MASTER, blank=FUNCTIONS))
    (small_course.root / "in").write_bytes(zipped(members))
    renamed = {"grade_id": "best_threshold-renamed", "points": 3}
    edit_master(
        small_course,
        lambda nb: cell_named(nb, "best_threshold-ties").metadata.nbgrader.update(renamed),
    )

    def stopping(write):
        def stop_or_write(self, *args):
            changes = isinstance(self, Path) or self.connection().connection.in_transaction
            if changes and next(writes) == last:
                raise Killed
            return write(self, *args)

        return stop_or_write

    states = []
    for last in count():
        course, writes = Course(shutil.copytree(small_course.root, tmp_path / f"{last}")), count()
        with monkeypatch.context() as patch:
            patch.setattr(Path, "replace", stopping(Path.replace))
            patch.setattr(Session, "commit", stopping(Session.commit))
            try:
                grade(course)
                break
            except Killed:
                pass
        assert standing(course)["Ann Lee_1"][0] in ("", "6")
        grade(course)
        states.append(state(course))
    assert last >= 8 and standing(course) == {"Ann Lee_1": ("6", "needs-marking")}
    assert states == [state(course)] * last


def test_a_killed_grader_leaves_no_process_and_two_at_once_finish_its_work(new_small_course):
    clean, course = new_small_course(), new_small_course()
    course.gradebook.unlink()
    for each in (clean, course):
        (each.state / "secret").write_text("the same")
        for n in range(16):
            hand_in(each, f"s{n}", *(name for i, name in enumerate(FUNCTIONS) if n >> i & 1))
    grade(clean)

    def start():
        line = [program("treecourse"), "grade", "04-gain", "in"]
        return psutil.Popen(line, cwd=course.root, stdout=subprocess.DEVNULL)

    grader = start()
    while not list(course.state.glob("autograded/*/*/*.ipynb")):
        assert grader.poll() is None
        time.sleep(0.01)
    helpers = grader.children(recursive=True)
    grader.kill()
    grader.wait()
    deadline = time.monotonic() + 30
    while any(p.is_running() and p.status() != psutil.STATUS_ZOMBIE for p in helpers):
        assert time.monotonic() < deadline
    assert ("", "not-graded") in standing(course).values()
    assert [grader.wait() for grader in [start(), start()]] == [0, 0]
    assert state(course) == state(clean)


def test_a_new_gradebook_is_the_one_that_nbgrader_would_make(small_course, tmp_path):
    def described(path):
        with closing(sqlite3.connect(path)) as gradebook:
            tables = "SELECT sql FROM sqlite_master WHERE tbl_name != 'alembic_version'"
            version = gradebook.execute("SELECT * FROM alembic_version").fetchall()
            return set(gradebook.execute(tables)), version

    assert small_course.config  # which puts `alembic` on PATH
    Gradebook(f"sqlite:///{tmp_path / 'theirs.db'}").close()
    assert described(small_course.gradebook) == described(tmp_path / "theirs.db")


def test_a_changed_test_regrades_everyone_and_not_only_those_in_the_folder(small_course):
    course = small_course
    hand_in(course, "early", "written-tag")
    grade(course)
    shutil.rmtree(course.root / "in")

    def add_an_exercise(notebook):
        for name in ("candidate_thresholds", "candidate_thresholds-repeats"):
            text = json.dumps(cell_named(notebook, name)).replace("candidate_thresholds", "middles")
            notebook.cells.append(
                from_dict(json.loads(text.replace("ce.middles", "ce.candidate_thresholds")))
            )

    edit_master(course, add_an_exercise)
    save(simulate(Master(course, "04-gain"), blank=["written-tag"]), course.root / "in/late.ipynb")
    grade(course)
    assert standing(course) == {"early": ("20", "graded"), "late": ("21", "graded")}
    with open_gradebook(course) as gradebook:
        entry = gradebook.find_submission("04-gain", "early")
        assert (entry.score, entry.max_score, entry.needs_manual_grade) == (20, 25, False)


def test_a_comment_survives_and_new_work_under_it_is_flagged_until_a_person_looks(small_course):
    course = small_course
    hand_in(course, "ann", "written-tag", "split_entropy")
    grade(course)
    mark(course, "ann", comment="Try again.", cell="split_entropy")
    mark(course, "ann", 1, cell="split_entropy-two-branches")
    shutil.rmtree(course.state / "autograded")
    grade(course)
    assert standing(course) == {"ann": ("17", "graded")}

    with open_gradebook(course) as gradebook:
        test = gradebook.find_grade("split_entropy-two-branches", "04-gain", "04-gain", "ann")
        test.manual_score = None
        gradebook.db.commit()
    hand_in(course, "ann", "written-tag")
    grade(course)
    grade(course, "--force")
    assert standing(course) == {"ann": ("20", "review")}
    with open_gradebook(course) as gradebook:
        gradebook.find_submission_notebook("04-gain", "04-gain", "ann").flagged = False
        gradebook.db.commit()
    grade(course, "--force")
    assert standing(course) == {"ann": ("20", "graded")}
    assert "Try again." in course.feedback("ann", "04-gain").read_text(encoding="utf-8")


@pytest.mark.parametrize("options", [[], ["--force"]])
def test_what_the_first_release_stored_opens_with_its_marks(small_course, options):
    """It had no origins, no table of its own, and fewer notes in a graded notebook."""
    course = small_course
    hand_in(course, "ann")
    grade(course)
    mark(course, "ann", 3)
    shutil.rmtree(course.state / "origins")
    with closing(sqlite3.connect(course.gradebook)) as gradebook:
        gradebook.execute("DROP TABLE treecourse_run")
    notebook = ipynb.read(path := course.autograded("ann", "04-gain"))
    notes = notebook.metadata.treecourse
    notebook.metadata.treecourse = {key: notes[key] for key in ("doubts", "work", "tests")}
    save(notebook, path)
    assert standing(course) == {"ann": ("23", "graded")}
    grade(course, *options)
    assert standing(course) == {"ann": ("23", "graded")}
