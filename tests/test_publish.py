"""The bundle and the site, as a lecturer makes them and as a student receives them."""

import os
import re
import shutil
import subprocess
import sys
import zipfile
from datetime import date, timedelta

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output
from playwright.sync_api import expect

from helpers import COURSE, ROOT, command
from lab import browser_page, open_notebook, panel, run_all, served
from offline import needs_chromium, offline_page
from treecourse.errors import CourseError
from treecourse.publish.bundle import AS_THEY_ARE, write_bundle
from treecourse.publish.released import released
from treecourse.publish.site import write_site
from treecourse.staff import files, ipynb
from treecourse.staff.course import SETTINGS, Course

UNITS = released(COURSE)
DOT = "R0lGODlhAQABAIAAAAAAAP///yH5BAEAAAAALAAAAAABAAEAAAIBRAA7"


@pytest.fixture(scope="module")
def clone(new_course):
    def make(settings=None):
        root = new_course().root
        shutil.copytree(ROOT / "notebooks/lessons", root / "notebooks/lessons", dirs_exist_ok=True)
        for name in AS_THEY_ARE.values():
            files.write_whole((ROOT / name).read_bytes(), root / name)
        if settings:
            (root / SETTINGS).write_text(f'id = "trees"\nunits = [{settings}]')
        return Course(root)

    return make


def assert_no_secret_in(folder):
    secrets = [
        " ".join(part.split())
        for name in COURSE.assignments
        for c in ipynb.read(COURSE.master(name)).cells
        for region in re.findall(r"BEGIN [A-Z =]+\n(.*?)[#=]{3} END", c.source, re.DOTALL)
        for part in region.split("**Rubric.**")
    ]
    assert len(secrets) > 100
    for path in files.under(folder):
        text = path.read_text(encoding="utf-8", errors="replace")
        if path.suffix == ".ipynb":
            text = " ".join(c.source + str(c.get("outputs")) for c in ipynb.read(path).cells)
        text = " ".join(text.split())
        assert not [secret for secret in [*secrets, "hush-hush"] if secret in text], path


def test_the_bundle_runs_by_itself_and_has_nothing_private(clone, tmp_path):
    course = clone()
    for name in ("course/secret", ".git/HEAD", "notebooks/lessons/exam.ipynb", "work/mine.py"):
        files.write_whole(b"hush-hush", course.root / name)
    lesson = nbformat.read(path := course.root / "notebooks/lessons/03-entropy.ipynb", 4)
    lesson.cells[1].outputs = [new_output("stream", text="hush-hush")]
    nbformat.write(lesson, path)
    shutil.copy(course.master("03-entropy"), course.releases / "03-entropy")  # a slip of the hand

    assert UNITS[-1] in command("treecourse", "bundle", cwd=course.root)
    zipfile.ZipFile(course.root / "dist/treecourse.zip").extractall(tmp_path)
    top = tmp_path / "treecourse"
    assert {path.name for path in top.iterdir()} == {*AS_THEY_ARE, "datasets", "lib", "notebooks"}
    assert_no_secret_in(top)

    code = (
        "import treecourse.cli, treecourse.shipped; print(treecourse.shipped.DATASETS)\n"
        "treecourse.cli.app(['start', '--no-lab'])"
    )
    alone = os.environ | {"PYTHONPATH": str(top / "lib")}
    assert str(top) in subprocess.check_output(
        [sys.executable, "-c", code], cwd=top, env=alone, text=True
    )
    for name in COURSE.assignments:
        copy = ipynb.read(top / "work/assignments" / name / f"{name}.ipynb")
        assert copy == ipynb.read(COURSE.releases / name / f"{name}.ipynb")
    assert [path.stem for path in files.under(top / "work/lessons")] == UNITS


def test_a_unit_waits_for_its_date_unless_it_is_named(clone):
    today, tomorrow = date.today(), date.today() + timedelta(1)
    course = clone(
        f'{{name = "00-start"}}, {{name = "02-trees-and-rules", release = {today}}}, '
        f'{{name = "03-entropy", release = {tomorrow}}}, '
        '{name = "04-gain", release = 2999-01-01T09:00:00+01:00}'
    )
    assert released(course) == ["00-start", "02-trees-and-rules"]
    for typed in ("3", "03", "03-Entropy", "notebooks/lessons/03-entropy.ipynb"):
        assert released(course, typed) == ["00-start", "02-trees-and-rules", "03-entropy"]
    with pytest.raises(CourseError, match="no unit called '01'"):
        released(course, "01")
    with pytest.raises(CourseError, match="no quotes"):
        released(clone('{name = "00-start", release = "soon"}'))


def test_a_folder_is_updated_and_nobody_elses_files_are_touched(clone, tmp_path):
    course, out = clone(), tmp_path / "hand-out"
    write_bundle(course, UNITS[:3], out)
    (out / "mine.txt").write_text("mine")
    write_bundle(course, UNITS[:2], out)
    assert {path.stem for path in out.rglob("*.ipynb")} == set(UNITS[:2])
    assert (out / "mine.txt").read_text() == "mine"
    for taken in (course.root, course.root / "solutions", out / "mine.txt"):
        with pytest.raises(CourseError, match="with --out"):
            write_bundle(course, UNITS[:2], taken)


@pytest.mark.parametrize("publish", [write_bundle, lambda *args: write_site(*args, 1)])
def test_a_lesson_with_a_solution_in_it_is_refused(clone, publish, tmp_path):
    course = clone()
    shutil.copy(course.master("03-entropy"), course.root / "notebooks/lessons")
    with pytest.raises(CourseError, match=r"03-entropy\.ipynb has a solution"):
        publish(course, ["03-entropy"], tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_a_lesson_that_fails_is_named_and_nothing_is_written(clone, tmp_path):
    course = clone()
    nbformat.write(
        new_notebook(cells=[new_code_cell("1 / 0")]), course.root / "notebooks/lessons/x.ipynb"
    )
    with pytest.raises(CourseError, match="x stops with ZeroDivisionError"):
        write_site(course, ["x"], tmp_path / "out", 1)
    assert not (tmp_path / "out").exists()


@pytest.fixture(scope="module")
def site(clone):
    """A lesson of the course, and a lecturer's own that has no title and a pasted picture."""
    course = clone('{name = "04-gain"}, {name = "own"}, {name = "05-id3", release = 2999-01-01}')
    pasted = new_markdown_cell(
        "![a dot](attachment:dot.gif)", attachments={"dot.gif": {"image/gif": DOT}}
    )
    own = new_notebook(cells=[pasted, new_code_cell("print('<u>as text</u>')")])
    nbformat.write(own, course.root / "notebooks/lessons/own.ipynb")
    assert "WARNING" not in command("treecourse", "site", cwd=course.root)
    return course.root / "site"


def test_the_site_has_the_released_lessons_no_secret_and_no_broken_link(site):
    assert_no_secret_in(site)
    for part in ("lessons", "slides"):
        assert [path.stem for path in files.under(site / part)] == ["04-gain", "own"]
        assert "wrong=" not in re.sub(
            "<.*?>", "", (site / part / "04-gain.html").read_text("utf-8")
        )
        own = (site / part / "own.html").read_text("utf-8")
        assert DOT in own and "<u>" not in own
    for page in site.rglob("*.html"):
        links = re.findall(r'(?:href|src)="(?!data:|https:|#)([^"#?]+)', page.read_text("utf-8"))
        assert links and [link for link in links if not (page.parent / link).exists()] == []


@needs_chromium
def test_search_formulas_pictures_questions_and_slides_work_with_no_network(site):
    with offline_page() as page:
        page.goto((site / "index.html").as_uri())
        page.get_by_role("textbox", name="Search").fill("Fayyad")
        page.keyboard.press("Enter")
        page.locator("#search-results").get_by_role("link", name="Information gain").first.click()
        expect(page.locator("mjx-container svg").first).to_be_visible()
        expect(page.get_by_alt_text("cut by a threshold")).to_be_visible()
        page.get_by_text("0.8 bits", exact=True).click()
        expect(page.get_by_text("Most rows land in the mixed branch")).to_be_visible()
        page.get_by_role("link", name="as slides").click()
        expect(page.locator(".present h1")).to_have_text("04 · Information gain")
        for _ in range(3):
            page.keyboard.press("Space")
        expect(page.locator(".present mjx-container svg").first).to_be_visible()


@needs_chromium
def test_a_lesson_is_presented_from_jupyterlab_with_working_sliders(tmp_path):
    with served(tmp_path, tmp_path) as address, browser_page(address, 1280, 720) as page:
        open_notebook(page, "lessons/00-start.ipynb")
        run_all(page)
        lesson = panel(page)
        slider, readout = lesson.get_by_role("slider"), lesson.get_by_role("status")
        title = lesson.get_by_role("heading", name="Start here")
        expect(slider).to_be_visible()
        lesson.locator('[data-command="treecourse:present"]').click()
        expect(title).to_be_in_viewport()
        expect(slider).to_be_hidden()
        page.keyboard.press("Space")
        expect(lesson.get_by_role("table").first).to_be_in_viewport()
        expect(lesson.locator("p", has_text="Go on down the page")).to_be_hidden()  # a note
        page.keyboard.press("ArrowRight")
        page.keyboard.press("PageDown")
        expect(readout).to_be_in_viewport(ratio=1)
        before = readout.inner_text()
        slider.press("ArrowRight")
        expect(readout).not_to_have_text(before)
        expect(slider).to_be_in_viewport()
        page.keyboard.press("Escape")
        expect(title).to_be_visible()
