"""The static site. Sphinx makes it from the lessons alone, and it needs no network."""

import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell

from treecourse.errors import CourseError
from treecourse.publish import folder, pages
from treecourse.publish.released import lessons, lessons_folder
from treecourse.publish.slides import copy_scripts, deck
from treecourse.staff import files, ipynb
from treecourse.staff.course import Course
from treecourse.staff.progress import track

SPHINX = {
    "extensions": ["myst_nb"],
    "exclude_patterns": ["extra"],
    "nb_execution_mode": "off",
    "nb_merge_streams": True,
    "myst_enable_extensions": ["dollarmath"],
    "myst_heading_anchors": 2,
    "mathjax_path": "tex-svg-full.js",
    "mathjax3_config": {"options": {"enableMenu": False}},  # its menu loads more scripts
    "html_theme": "furo",
    "html_extra_path": ["extra"],
    "html_css_files": ["site.css"],
    "html_copy_source": False,
    "html_show_copyright": False,
    "html_use_index": False,
    "smartquotes": False,
}
INDEX = """\
# {title}

These pages are the course's lessons, already run. The self-check questions work here. The explorers
are pictures: to move their sliders, and for the assignments, open the course in JupyterLab.

| Lesson | For the lecture |
|---|---|
{rows}

In the slides, Space goes on, F fills the screen, Esc shows them all, and S opens the notes.

```{{toctree}}
:hidden:

{names}
```
"""


def write_site(course: Course, units: list[str], out: Path, jobs: int) -> None:
    folder.require_ours(out)
    waiting = lessons(course, units)

    def run(name: str) -> NotebookNode:
        home = lessons_folder(course)
        return pages.as_page(pages.executed(name, waiting[name], home), home, waiting)

    pool = ThreadPoolExecutor(jobs)
    try:
        runs = {name: pool.submit(run, name) for name in waiting}
        done = {name: runs[name].result() for name in track(list(runs), "Running the lessons")}
    finally:
        pool.shutdown(cancel_futures=True)
    with tempfile.TemporaryDirectory() as scratch:
        source, draft = Path(scratch, "source"), Path(scratch, "site")
        _write_source(course.id, done, source)
        _run_sphinx(source, draft)
        folder.replace(out, draft)


def _write_source(title: str, done: dict[str, NotebookNode], source: Path) -> None:
    def write(name: str, text: str) -> None:
        files.write_whole(text.encode(errors="replace"), source / name)

    rows = []
    for name, lesson in done.items():
        write(f"extra/slides/{name}.html", deck(name, lesson))
        rows.append(f'| <project:lessons/{name}.ipynb> | <a href="slides/{name}.html">Slides</a> |')
        if not pages.title(lesson):
            lesson.cells.insert(0, new_markdown_cell(f"# {name}"))
        link = f'<a href="../slides/{name}.html">This lesson as slides</a>'
        lesson.cells.insert(1, new_markdown_cell(link))
        files.write_whole(ipynb.as_bytes(lesson), source / "lessons" / f"{name}.ipynb")
    names = "\n".join(f"lessons/{name}" for name in done)
    write("index.md", INDEX.format(title=title, rows="\n".join(rows), names=names))
    settings = SPHINX | {"project": title, "html_title": title}
    write("conf.py", "".join(f"{name} = {value!r}\n" for name, value in settings.items()))
    write("extra/.nojekyll", "")  # or GitHub Pages would drop _static
    copy_scripts(static := source / "extra" / "_static")
    shutil.copy(Path(__file__).with_name("site.css"), static)


def _run_sphinx(source: Path, draft: Path) -> None:
    """Its warnings, such as of a link that leads nowhere, go to the terminal."""
    trees = source.with_name("doctrees")
    if subprocess.run(
        [sys.executable, "-m", "sphinx", "-q", "-d", trees, source, draft]
    ).returncode:
        raise CourseError("Sphinx could not build the site. Its message is above.")
