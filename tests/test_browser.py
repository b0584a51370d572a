"""The course as people meet it: JupyterLab and Formgrader, in Chromium."""

import os
import re

import pytest
from playwright.sync_api import expect

from helpers import COURSE, command, exported
from lab import (
    CHROMIUM,
    browser_page,
    cell,
    lab_command,
    open_notebook,
    panel,
    run_all,
    served,
    type_into,
)
from treecourse.staff import cells, files, ipynb
from treecourse.staff.master import Master
from treecourse.staff.simulate import simulate

pytestmark = pytest.mark.skipif(
    not CHROMIUM and not os.environ.get("TREECOURSE_REQUIRE_BROWSER"),
    reason="Browser tests need chromium on PATH.",
)
LESSONS = sorted((COURSE.root / "notebooks" / "lessons").glob("*.ipynb"))


@pytest.fixture(scope="module")
def classroom(new_course):
    assert CHROMIUM, "Browser tests are required, and there is no chromium on PATH."
    return new_course()


@pytest.fixture(scope="module")
def student_lab(classroom, tmp_path_factory):
    with served(classroom.root, tmp_path_factory.mktemp("jupyter")) as address:
        yield address


@pytest.fixture
def page(student_lab):
    with browser_page(student_lab) as page:
        yield page


def test_start_opens_the_first_lesson_and_its_exercise_can_be_done(page):
    expect(page.get_by_role("heading", name="Start here")).to_be_visible()
    open_notebook(page, "lessons/00-start.ipynb")
    run_all(page)
    cell(page, "check").get_by_text("# checks.example").click()
    page.keyboard.press("ControlOrMeta+/")
    page.keyboard.press("Shift+Enter")
    expect(cell(page, "check").locator(".jp-OutputArea")).to_contain_text("Use `if` to compare")
    type_into(page, "guess", 'def guess(mm): return "Gentoo" if mm > 206.5 else "Adelie"')
    run_all(page)
    expect(cell(page, "check")).to_contain_text("✓ Passed")
    expect(cell(page, "score")).to_contain_text("79%")

    question = cell(page, "q-read")
    expect(question.get_by_text("✓ Right.")).to_be_hidden()
    question.locator("summary", has_text="Chinstrap").click()
    expect(question.get_by_text("✓ Right.")).to_be_visible()


@pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)
def test_sliders_change_the_picture_and_slides_fit_the_screen(page, path):
    open_notebook(page, f"lessons/{path.name}")
    run_all(page)
    lesson = ipynb.read(path).cells
    for source in (c for c in lesson if c.source.startswith("tc.explore.")):
        explorer = cell(page, source.id)
        picture = explorer.locator("img.widget-image").last
        handle = explorer.get_by_role("slider").first
        expect(picture).to_be_visible()
        height, before = explorer.bounding_box()["height"], picture.screenshot()
        words = explorer.get_by_role("status").inner_text()
        if not handle.count():  # it has only lists
            explorer.locator("select").first.select_option(index=1)
            expect(explorer.get_by_role("status")).not_to_have_text(words)
            assert picture.screenshot() != before and explorer.bounding_box()["height"] == height
            continue
        handle.press("ArrowRight")
        expect(explorer.get_by_role("status")).not_to_have_text(words)

        words = explorer.get_by_role("status").inner_text()
        track = explorer.locator(".noUi-base").first.bounding_box()
        handle.hover()
        page.mouse.down()
        page.mouse.move(track["x"] + track["width"], track["y"], steps=8)
        expect(explorer.get_by_role("status")).not_to_have_text(words)  # before letting go
        page.mouse.up()
        assert picture.screenshot() != before
        assert explorer.bounding_box()["height"] == height

    # A slide shows each cell's prose or code and its output, less the questions' hidden source.
    heights = page.evaluate(
        "jupyterapp.shell.currentWidget.content.widgets.map(c => c.node.offsetHeight)"
    )
    slides = {}
    for source, height in zip(lesson, heights, strict=False):
        kind = source.metadata.get("slideshow", {}).get("slide_type")
        if kind in ("slide", "subslide"):
            slides[first := source.id] = 0
        slides[first] += height * (kind not in ("notes", "skip"))
    assert max(slides.values()) > 450  # the tallest slide holds an explorer, so layout has run
    assert {name: height for name, height in slides.items() if height > 720} == {}
    assert panel(page).locator("[data-mime-type='application/vnd.jupyter.stderr']").count() == 0


def test_choosing_a_column_resets_the_slider_with_the_picture(page):
    open_notebook(page, "lessons/00-start.ipynb")
    run_all(page)
    explorer = cell(page, "explorer")
    explorer.get_by_role("slider").press("End")
    for column in ("bill_length_mm", "bill_depth_mm"):  # with more cuts, and then with fewer
        explorer.locator("select").select_option(column)
        expect(explorer.get_by_role("status")).to_contain_text(column)
        for _ in range(2):
            page.wait_for_timeout(500)
            cut = explorer.locator(".widget-readout").inner_text()
            expect(explorer.get_by_role("status")).to_contain_text(f"{column} ≤ {cut} ")
            explorer.get_by_role("slider").press("End")


def test_running_an_explorers_cell_again_closes_the_old_one(page):
    open_notebook(page, "lessons/00-start.ipynb")
    count = "from ipywidgets.widgets.widget import _instances\nprint('widgets:', len(_instances))"
    counts = []
    for run in range(3):
        type_into(
            page,
            "load",
            f"import treecourse as tc\ntc.explore.threshold()\n{count}\nprint('run', {run})",
        )
        output = cell(page, "load").locator(".jp-OutputArea")
        expect(output).to_contain_text(f"run {run}")
        counts.append(re.search(r"widgets: (\d+)", output.inner_text())[1])
    assert counts[1] == counts[2]


def test_a_student_solves_04_gain_and_the_staff_grade_mark_and_export_it(
    classroom, student_lab, tmp_path
):
    path = "assignments/04-gain/04-gain.ipynb"
    with browser_page(student_lab) as page:
        open_notebook(page, path)
        for answer in filter(cells.is_answer, simulate(Master(classroom, "04-gain")).cells):
            written = answer.cell_type == "markdown"
            type_into(page, answer.id, "Each tag is <b>pure." if written else answer.source)
        run_all(page)
        expect(cell(page, "04-show-threshold")).to_contain_text("agrees with the reference")
        expect(cell(page, "04-show-stump").get_by_role("img")).to_have_attribute(
            "alt", re.compile("206.5")
        )
        lab_command(page, "docmanager:save")

    assert "10 of 10 tests pass" in command(
        "treecourse", "check", path, cwd=classroom.root / "work"
    )
    handed_in = tmp_path / "handed-in"
    files.write_whole((classroom.root / "work" / path).read_bytes(), handed_in / "simulated.ipynb")
    command("treecourse", "grade", "04-gain", handed_in, cwd=classroom.root)
    assert exported(classroom)["simulated"]["status"] == "needs-marking"

    with served(classroom.root, tmp_path, "--staff") as address, browser_page(address) as page:
        page.goto(f"{address}/formgrader/gradebook/04-gain/04-gain")
        link = page.get_by_role("link", name="Submission #1").get_attribute("href")
        page.goto(address + link)
        expect(page.get_by_text("Each tag is < b>pure.")).to_be_visible()
        page.wait_for_function("window.formgrader?.grades?.loaded && formgrader.comments?.loaded")
        for field, text in (
            ("input#written-tag", "3"),
            ("textarea#written-tag-comment", "Well put."),
        ):
            with page.expect_response(lambda response: response.request.method == "PUT"):
                page.locator(field).fill(text)
                page.locator(field).blur()

        command("treecourse", "grade", "04-gain", handed_in, cwd=classroom.root)
        page.goto(classroom.feedback("simulated", "04-gain").as_uri())
        expect(page.get_by_role("heading", level=1)).to_have_text("04-gain: 23 / 24")
        expect(page.get_by_text("Well put.")).to_be_visible()
    row = exported(classroom)["simulated"]
    assert (row["score"], row["status"]) == ("23", "graded")


def test_labs_terminal_has_the_treecourse_command(page):
    page.get_by_role("heading", name="Start here").wait_for()
    lab_command(page, "terminal:create-new")
    said = []
    page.expose_function("heard", said.append)
    page.evaluate(
        """async () => {
            const terminal = jupyterapp.shell.currentWidget.content;
            await terminal.ready;
            terminal.session.messageReceived.connect((_, message) => heard(message.content[0]));
            const line = 'treecourse check assignments/05-id3/05-id3.ipynb; echo status $?\\r';
            terminal.session.send({type: 'stdin', content: [line]});
        }"""
    )
    for _ in range(300):
        if re.search(r"status \d", "".join(map(str, said))):
            break
        page.wait_for_timeout(200)
    assert "0 of 11 tests pass" in "".join(map(str, said))


def test_formgraders_buttons_grade_and_write_feedback_on_a_fresh_clone(course, tmp_path):
    notebook = simulate(Master(course, "04-gain"), blank=["written-tag"])
    files.write_whole(ipynb.as_bytes(notebook), course.submitted("simulated", "04-gain"))
    with served(course.root, tmp_path, "--staff") as address, browser_page(address) as page:
        page.goto(f"{address}/formgrader/manage_submissions/04-gain")
        for button in ("autograde", "generate-feedback"):
            page.locator(f"td.{button} a").click()
            expect(page.locator(".modal-title")).to_have_text("Success")
            page.reload()
    assert "20 / 24" in course.feedback("simulated", "04-gain").read_text(encoding="utf-8")
