"""The commands and examples of the pages on grading and on writing units."""

import re
import shlex

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

import pages
from helpers import COURSE, ROOT, exported, save, standing, treecourse, zipped
from treecourse import check
from treecourse.staff import files, ipynb
from treecourse.staff.course import SETTINGS, Course
from treecourse.staff.master import Master
from treecourse.staff.simulate import simulate


def blocks(page, language):
    return [block.code for block in pages.blocks(f"docs/{page}.md") if block.language == language]


def run_commands(course, page):
    for line in re.findall(
        r"^(?:docker exec .* )?treecourse (.*)", "".join(blocks(page, "sh")), re.M
    ):
        args = shlex.split(line, comments=True)
        treecourse(course, *args, *["--no-lab"] * (args[0] == "start"))


def graded_cell(source, name, points=None):
    role = {"grade": True, "points": points} if points else {"grade": False}
    role |= {"grade_id": name, "solution": not points, "locked": False, "schema_version": 3}
    return new_code_cell(source, metadata={"nbgrader": role})


def test_the_page_on_grading(small_course, monkeypatch):
    course, [settings] = small_course, blocks("grading", "toml")
    monkeypatch.setenv("JUPYTER_CONFIG_PATH", "")  # which `start --staff` sets
    (course.root / SETTINGS).write_text(settings)
    work = ipynb.as_bytes(simulate(Master(COURSE, "04-gain"), blank=["written-tag"]))
    download = zipped({"doejane_LATE_101_1_hw.ipynb": work, "roejo_LATE_102_2_hw.ipynb": work})
    sheet = "Student,ID,SIS Login ID,04 Gain (5)\nJane Doe,101,jdoe,{}\nJo Roe,102,jroe,{}\n"
    for name, content in {
        "submissions.zip": download,
        "course/downloaded/submissions.zip": download,
        "gradebook.csv": sheet.format("", "").encode(),
        "times.csv": b"Username,Submitted\njdoe,2027-02-14 09:00\njroe,2027-02-14 09:00\n",
    }.items():
        files.write_whole(content, course.root / name)
    run_commands(course, "grading")
    treecourse(course, "export", "--into", "gradebook.csv")
    assert (course.root / "gradebook.csv").read_text() == sheet.format(20, 15.2)
    assert course.report("04-gain").exists() and course.packed_feedback("04-gain").exists()


def test_the_page_on_writing_units(small_course):
    course, (question, answer, test, wrong) = small_course, blocks("assignments", "python")
    assert "pure node" in repr(eval(question, {"check": check}))
    assert f"\n{wrong.splitlines()[0]}" in (ROOT / "tests/answers/03-entropy.py").read_text("utf-8")

    exercise = [
        new_markdown_cell("Write `error_rate`."),
        graded_cell(answer, "error_rate"),
        graded_cell(test, "error_rate-any", 2.5),
    ]
    save(new_notebook(cells=exercise), course.master("15-own"))
    longer = ipynb.read(course.master("03-entropy"))
    longer.cells += exercise
    save(longer, course.master("03-entropy"))
    settings = (course.root / SETTINGS).read_text().replace('[[units]]\nname = "05-id3"', "")
    (course.root / SETTINGS).write_text(settings + "".join(blocks("assignments", "toml")))
    run_commands(course, "assignments")
    assert [path.stem for path in files.under(course.releases)] == [
        "03-entropy",
        "04-gain",
        "15-own",
    ]

    own = Master(Course(course.root), "15-own")
    accuracy = "def error_rate(labels): return max(proportions(labels).values())"
    save(simulate(own), course.root / "in" / "right.ipynb")
    save(simulate(own, {"error_rate": accuracy}), course.root / "in" / "wrong.ipynb")
    treecourse(course, "grade", "15-own", "in")
    assert standing(course) == {"right": ("2.5", "graded"), "wrong": ("0", "graded")}
    assert "This is the accuracy." in course.report("15-own").read_text(encoding="utf-8")


def test_everyone_is_told_of_an_exercise_that_was_added_after_the_hand_out(small_course):
    course, (_, answer, test, _) = small_course, blocks("assignments", "python")
    treecourse(course, "build")
    treecourse(course, "start", "--no-lab")
    own = course.root / "work/assignments/03-entropy/03-entropy.ipynb"
    save(old := simulate(Master(course, "03-entropy")), own)
    save(old, course.root / "in/simulated-early.ipynb")
    assert "lacks" not in treecourse(course, "start", "--no-lab")

    longer = ipynb.read(course.master("03-entropy"))
    longer.cells += [graded_cell(answer, "error_rate"), graded_cell(test, "error_rate-any", 2)]
    save(longer, course.master("03-entropy"))
    assert "says it is worth 20 points, but has 22." in treecourse(course, "build")
    told = "03-entropy.ipynb has error_rate, which your copy lacks."
    assert told in treecourse(course, "start", "--no-lab")
    assert told in treecourse(course, "check", own, status=1)
    assert f"Did you mean {own}?" in treecourse(course, "check", "03-entropy", status=1)

    save(simulate(Master(course, "03-entropy")), course.root / "in/simulated-later.ipynb")
    assert "error_rate is not in 1 submission," in treecourse(course, "grade", "03-entropy", "in")
    notes = {student: row["note"] for student, row in exported(course).items()}
    assert "This copy has no error_rate." in notes["simulated-early"]
    assert "error_rate" not in notes["simulated-later"]


def test_a_name_under_the_title_does_not_pass_for_a_written_answer(small_course):
    notebook = simulate(Master(COURSE, "04-gain"), blank=["written-tag"])
    notebook.cells[0].source += "\n\nName: A Simulated Student"
    save(notebook, path := small_course.root / "named.ipynb")
    treecourse(small_course, "build")
    assert "Not answered yet: written-tag" in treecourse(small_course, "check", path)


@pytest.mark.parametrize("page", ["grading", "assignments"])
def test_links_lead_to_a_page_and_a_heading(page):
    for name, heading in re.findall(
        r"\]\(([\w.]*)#?([\w-]*)\)", (ROOT / "docs" / f"{page}.md").read_text(encoding="utf-8")
    ):
        text = (ROOT / "docs" / (name or f"{page}.md")).read_text(encoding="utf-8")
        assert not heading or f"# {heading.replace('-', ' ')}\n" in text.lower()
