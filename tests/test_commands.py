"""The `treecourse` command, run as users run it."""

import copy
import re
import shutil
from pathlib import Path

import pytest

from helpers import (
    COURSE,
    cell_named,
    command,
    edit_master,
    exported,
    mark,
    save,
    standing,
    treecourse,
)
from treecourse.errors import CourseError
from treecourse.staff import files, ipynb
from treecourse.staff.build import build
from treecourse.staff.course import SETTINGS, Course
from treecourse.staff.gradebook import open_gradebook
from treecourse.staff.master import Master
from treecourse.staff.simulate import simulate

GAIN = Master(COURSE, "04-gain")
ONE_LINE = "return sum(len(g) * entropy(g) for g in groups) / sum(map(len, groups))"


@pytest.fixture
def course(small_course):
    return small_course


def test_the_committed_assignments_are_up_to_date():
    assert "up to date" in command("treecourse", "build", "--check", cwd=COURSE.root / "solutions")


def test_build_check_fails_on_a_difference_and_build_mends_it(course):
    release = course.releases / "04-gain" / "04-gain.ipynb"
    good, work = release.read_bytes(), release.with_name("my copy.ipynb")
    release.rename(work)
    assert "04-gain" in treecourse(course, "build", "--check", status=1)
    assert not release.exists()
    treecourse(course, "build")
    assert release.read_bytes() == good and work.exists()


@pytest.mark.parametrize(
    ("name", "old", "new", "said"),
    [
        ("best_threshold-ties", "END HIDDEN TESTS", "END HIDDEN TESTS\n0.5", "ends in a value"),
        ("best_threshold-ties", "HIDDEN TESTS", "hidden tests", "give away"),
        ("best_threshold-ties", "HIDDEN TESTS", "", "give away"),
        ("best_threshold-ties", "with check.group(", "with open(", "cannot fail"),
        (
            "04-hand-in",
            "## Hand in",
            "=== BEGIN SOLUTION ===\n=== END SOLUTION ===",
            "non-solution",
        ),
        ("best_threshold", "### END SOLUTION", "", "no end solution"),
        ("split_entropy", "/ n_rows *", "/ 2 *", "fails its own tests"),
        ("split_entropy", "SOLUTION", "", "has no markers"),
        ("split_entropy", "    return", "    ### END SOLUTION\n    return", "outside its markers"),
        ("written-tag", "**Rubric.**", "=== END SOLUTION ===\n**Rubric.**", "after its END"),
        ("split_entropy", "    ### BEGIN", f"    {ONE_LINE}\n    ### BEGIN", "stub passes"),
        ("04-setup", "from", "with check.group('f', 'g'): pass\nfrom", "checks but no points"),
    ],
)
def test_a_faulty_master_is_refused_and_nothing_changes(course, name, old, new, said):
    def change(notebook):
        cell_named(notebook, name).source = cell_named(notebook, name).source.replace(old, new)

    edit_master(course, change)
    with pytest.raises(CourseError, match=said):
        build(course)
    assert [p.read_bytes() for p in files.under(course.releases)] == [
        p.read_bytes() for p in files.under(COURSE.releases) if p.stem in course.units
    ]


@pytest.mark.parametrize(
    ("change", "said"),
    [
        (lambda test: test.update(id="split_entropy"), "2 cells have the id"),
        (lambda test: test.metadata.nbgrader.update(grade_id="split_entropy"), "the grade id"),
        (lambda test: test.update(source="assert callable(best_threshold)"), "stub passes"),
    ],
)
def test_duplicate_ids_and_tests_that_need_no_answer_are_refused(course, change, said):
    edit_master(course, lambda notebook: change(cell_named(notebook, "best_threshold-ties")))
    assert said in treecourse(course, "build", status=1)


def test_a_skipped_test_or_a_stray_file_in_solutions_is_refused(course):
    edit_master(
        course,
        lambda nb: cell_named(nb, "best_threshold-ties").metadata.update(tags=["skip-execution"]),
    )
    with pytest.raises(CourseError, match="give everyone its points"):
        build(course)
    course.master("03-entropy").with_name("answers.py").touch()
    with pytest.raises(CourseError, match=r"answers\.py"):
        build(course)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("id = ", "not valid TOML"),
        ('id = "x"', "units"),
        ('id = "x"\n[[units]]\nname = "a"\ndue = 2027-01-01', "offset"),
        ('id = "x"\ntimezone = "Mars/Olympus"\nunits = []', "no time zone"),
        ('id = "x"\nunits = []\n[late]\npercent_a_day = 5', "takes only"),
        ('id = "x"\nunits = []\n[late]\npercent_per_day = "5%"', "needs a number"),
        ('id = "x"\n[[units]]\nname = "a"\ntimezone = "UTC"', "at the top of the file"),
        ('id = "x"\n[[units]]\nname = "a"\ndeadline = 2027-01-01', "Did you mean due"),
        ('id = "x"\n[[units]]\nname = "a"\nextensions = {b = 2027-01-01}', "need its `due`"),
        ('id = "x"\n[[units]]\nname = "a"\nrelease = "soon"', "needs a date"),
        ('id = "x"\n[[units]]\nname = "a"\n[[units]]\nname = "a"', "listed twice"),
    ],
)
def test_faulty_settings_are_named(course, text, said):
    (course.root / SETTINGS).write_text(text)
    with pytest.raises(CourseError, match=said):
        build(Course(course.root))


def test_start_copies_what_is_missing_and_never_overwrites(course):
    treecourse(course, "start", "--no-lab")
    mine = course.root / "work/assignments/04-gain/04-gain.ipynb"
    lost = course.root / "work/lessons/05-id3.ipynb"
    mine.write_text("my work")
    lost.unlink()
    assert "(1 new)" in command("treecourse", "start", "--no-lab", cwd=mine.parent)
    assert mine.read_text() == "my work" and lost.exists()
    assert "course's own notebooks" in treecourse(
        course, "start", "notebooks", "--no-lab", status=1
    )


def test_check_passes_right_work_and_explains_wrong_work(tmp_path):
    right = save(simulate(GAIN, blank=["written-tag"]), tmp_path / "right.ipynb")
    said = command("treecourse", "check", right, cwd=tmp_path)
    assert "10 of 10 tests pass" in said and "Not answered yet: written-tag" in said
    wrong = simulate(GAIN, {"split_entropy": "def split_entropy(groups): return 0.5"})
    said = command("treecourse", "check", save(wrong, tmp_path / "w.ipynb"), cwd=tmp_path, status=1)
    assert "8 of 10 tests pass" in said and "plain average" in said


@pytest.mark.parametrize(
    ("args", "said"),
    [
        (["grade", "04-gian", "solutions"], "03-entropy, 04-gain, 05-id3"),
        (["grade", "04-gain", "nowhere"], "nowhere does not exist"),
        (["grade", "04-gain", "nbgrader_config.py"], "is not a folder"),
        (["grade", "04-gain"], "Nothing has been handed in for 04-gain"),
        (["grade", "04-gain", "solutions/05-id3"], "answers 05-id3"),
        (["export", "--out", "grades.csv"], "Nothing has been handed in"),
        (["check", "nothing.ipynb"], "no file nothing.ipynb"),
        (["check", "notebooks/lessons/04-gain.ipynb"], "none of the assignments"),
    ],
)
def test_errors_name_their_cause_without_a_traceback(course, args, said):
    output = treecourse(course, *args, status=1)
    assert said in output and "Traceback" not in output


def test_staff_commands_say_when_there_is_no_course(tmp_path):
    assert "no course here" in command("treecourse", "build", cwd=tmp_path, status=1)


def test_demo_grades_the_simulated_class_and_leaves_the_course_alone(course, tmp_path):
    course.gradebook.unlink()
    output = command("treecourse", "demo", cwd=course.root, env={"TMPDIR": str(tmp_path)})
    scratch = Path(re.search(r"Everything is in (.*):", output)[1])
    assert (scratch / "grades.csv").read_text().splitlines() == [
        "student,assignment,score,max_score,status,note",
        "simulated-blank,04-gain,0,24,graded,",
        "simulated-borrower,04-gain,16,24,graded,",
        'simulated-broken-upload,04-gain,,24,held,"simulated-broken-upload.ipynb '
        'is not a notebook, or was cut short."',
        "simulated-no-essay,04-gain,20,24,graded,",
        "simulated-partly-right,04-gain,14,24,needs-marking,written-tag waits for a mark.",
        "simulated-plain-average,04-gain,16,24,graded,",
        "simulated-right,04-gain,20,24,needs-marking,written-tag waits for a mark.",
    ]
    page = (
        Course(scratch).feedback("simulated-plain-average", "04-gain").read_text(encoding="utf-8")
    )
    assert "This is the plain average" in page
    assert not course.gradebook.exists() and not (course.state / "secret").exists()


def test_nobody_is_graded_on_tests_that_the_model_answers_fail(course):
    def change(notebook):
        test = cell_named(notebook, "split_entropy-two-branches")
        test.source = test.source.replace("gives=0.4", "gives=0.3")

    edit_master(course, change)
    save(simulate(GAIN), course.root / "in" / "s1.ipynb")
    assert "fails its own tests" in treecourse(course, "grade", "04-gain", "in", status=1)
    row = exported(course)["s1"]
    assert (row["score"], row["status"]) == ("", "not-graded")


def test_regrading_keeps_marks_follows_the_master_and_flags_new_work(course):
    def graded():
        treecourse(course, "grade", "04-gain", "in")
        return status()

    def status():
        row = exported(course)["s1"]
        return row["score"], row["max_score"], row["status"]

    handed_in = save(simulate(GAIN), course.root / "in" / "s1.ipynb")
    assert graded() == ("20", "24", "needs-marking")
    with open_gradebook(course) as gradebook:
        gradebook.add_student("absent")
    mark(course, "s1", 3)
    written = course.autograded("s1", "04-gain").stat().st_mtime_ns
    assert graded() == ("23", "24", "graded")
    assert course.autograded("s1", "04-gain").stat().st_mtime_ns == written
    assert (exported(course)["absent"]["score"], exported(course)["absent"]["status"]) == (
        "",
        "missing",
    )

    def swap_a_test(notebook):
        test = cell_named(notebook, "best_threshold-ties")
        test.id = test.metadata.nbgrader.grade_id = "best_threshold-renamed"
        test.metadata.nbgrader.points = 7

    edit_master(course, swap_a_test)
    assert status() == ("", "29", "not-graded")
    assert graded() == ("28", "29", "graded")

    save(simulate(GAIN, blank=["split_entropy"]), handed_in)
    assert graded() == ("24", "29", "needs-marking")

    master = copy.deepcopy(ipynb.read(course.master("04-gain")))
    edit_master(course, lambda notebook: notebook.cells.remove(cell_named(notebook, "written-tag")))
    assert "marked by hand" in treecourse(course, "grade", "04-gain", "in", status=1)
    save(master, course.master("04-gain"))
    shutil.rmtree(course.state / "autograded")
    assert graded()[0] == "24"


def test_pictures_and_widgets_saved_in_a_master_are_not_released(course):
    def change(notebook):
        notebook.metadata.widgets = {"state": "the answer"}
        cell_named(notebook, "written-tag").attachments = {"a.png": {"image/png": "AAAA"}}

    edit_master(course, change)
    assert build(course) == []


def test_an_old_folder_does_not_undo_a_resubmission(course):
    first = save(simulate(GAIN, blank=["split_entropy"]), course.root / "first" / "s1.ipynb")
    save(simulate(GAIN), course.root / "second" / "s1.ipynb")
    treecourse(course, "grade", "04-gain", "first")
    assert "replaces earlier work" in treecourse(course, "grade", "04-gain", "second")
    assert "passed over" in treecourse(course, "grade", "04-gain", "first")
    assert exported(course)["s1"]["score"] == "20"
    assert [path.read_bytes() for path in files.under(course.state / "replaced")] == [
        first.read_bytes()
    ]


def test_a_mark_given_out_of_other_points_is_flagged(course):
    save(simulate(GAIN), course.root / "in" / "s1.ipynb")
    treecourse(course, "grade", "04-gain", "in")
    mark(course, "s1", 3)
    edit_master(course, lambda nb: cell_named(nb, "written-tag").metadata.nbgrader.update(points=2))
    treecourse(course, "grade", "04-gain")
    assert standing(course)["s1"] == ("22", "needs-marking")
    assert "<td>2 so far / 2</td>" in course.feedback("s1", "04-gain").read_text(encoding="utf-8")


def test_lateness_is_noted_and_costs_nothing(course):
    settings = course.root / SETTINGS
    settings.write_text(
        settings.read_text().replace('"04-gain"', '"04-gain"\ndue = 2027-02-12T17:00:00+01:00')
    )
    collected = save(simulate(GAIN, blank=["written-tag"]), course.submitted("s1", "04-gain"))
    collected.with_name("timestamp.txt").write_text("2027-02-12 18:30:00.000000 UTC")
    (course.root / "roster.csv").write_text("id\ns1\ns2\n")
    command("nbgrader", "db", "student", "import", "roster.csv", cwd=course.root)
    treecourse(course, "grade", "04-gain")
    rows = [(row["score"], row["status"], row["note"]) for row in exported(course).values()]
    assert rows == [
        ("20", "graded", "Late by 2.5 hours."),
        ("", "missing", "Nothing was handed in."),
    ]
