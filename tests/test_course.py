"""The course as a whole: its size, and the lecturer's pages beside the notebooks they describe."""

import re

import pytest

import treecourse as tc
from helpers import COURSE, ROOT
from test_assignments import exercises, master
from treecourse.check import CheckFailed
from treecourse.explain.drills import TOPICS
from treecourse.staff import cells, ipynb
from treecourse.staff.master import Master
from treecourse.staff.rebuild import rebuild
from treecourse.staff.simulate import simulate

SYLLABUS = (ROOT / "course" / "syllabus.md").read_text(encoding="utf-8")
PAGES = [ROOT / "course" / "syllabus.md", *sorted((ROOT / "course" / "notes").glob("*.md"))]


def lesson(name):
    return "\n".join(c.source for c in ipynb.read(ROOT / f"notebooks/lessons/{name}.ipynb").cells)


def explorers_in(text):
    return set(re.findall(r"tc\.explore\.(\w+)\(", text))


def test_the_course_is_complete_and_uses_every_explorer_and_practice_topic():
    text = "\n".join(map(lesson, COURSE.units))
    assert len(COURSE.assignments) >= 14 and text.count("check.question(") >= 70
    assert sum(len(exercises(name)) for name in COURSE.assignments) >= 60
    assert explorers_in(text) == set(tc.explore.__all__) and len(tc.explore.__all__) >= 24
    assert set(re.findall(r'tc\.practice\("(\w+)"\)', text)) == set(TOPICS)


def test_the_map_lists_every_unit_and_each_lesson_leads_to_the_next():
    for name, following in zip(COURSE.units, COURSE.units[1:], strict=False):
        assert f"]({following}.ipynb)" in lesson(name)
        assert f"/{following}/{following}.ipynb)" in lesson(COURSE.units[0])


@pytest.mark.parametrize("name", COURSE.units)
def test_a_units_teaching_notes_have_their_parts_and_cover_its_explorers(name):
    notes = (ROOT / "course" / "notes" / f"{name}.md").read_text(encoding="utf-8")
    for part in ("Goals", "Before it", "Timing", "Explorers in class", "Common mistakes"):
        assert f"\n## {part}\n" in notes
    assert set(re.findall(r"\*\*`(\w+)`\.\*\*", notes)) == explorers_in(lesson(name))
    [row] = [line for line in SYLLABUS.splitlines() if f"(notes/{name}.md)" in line]
    if name in COURSE.assignments:
        points = row.split("|")[-2].strip()
        assert f"worth {points} points" in master(name).solved.cells[0].source


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_pages_links_lead_somewhere(page):
    targets = re.findall(r"\]\(([^)#]+)", page.read_text(encoding="utf-8"))
    assert targets and [name for name in targets if not (page.parent / name).exists()] == []


def test_the_gallery_and_the_manual_have_every_explorer():
    gallery, library = (
        (ROOT / "docs" / f"{name}.md").read_text(encoding="utf-8")
        for name in ("gallery", "library")
    )
    assert explorers_in(gallery) == set(tc.explore.__all__)
    assert [name for name in tc.explore.__all__ if f"| `{name}(" not in library] == []


def test_the_public_answer_fails_the_syllabuss_private_variant(course):
    path = course.master("09-pruning")
    text = path.read_text(encoding="utf-8")
    for old, new in re.findall(r"^\| `(.+?)` \| `(.+?)` \|", SYLLABUS, re.MULTILINE):
        assert old in text
        text = text.replace(old, new)
    path.write_text(text, encoding="utf-8")
    variant = Master(course, "09-pruning")

    def run_tests(answers):
        namespace = {}
        for cell in rebuild(simulate(answers), variant.blank).cells:
            if (cells.grade_id(cell) or "").startswith("pessimistic_errors"):
                exec(cell.source, namespace)
        return namespace["pessimistic_errors"]

    assert run_tests(variant)(1, 0) == pytest.approx(0.9)
    with pytest.raises(CheckFailed, match="pessimistic_errors"):
        run_tests(master("09-pruning"))
