"""What students do to notebooks, and the score that each should still get."""

import json
import re

import nbformat
import pytest
from nbconvert.filters import markdown2html
from nbformat import from_dict
from nbformat.v4 import new_code_cell, new_markdown_cell

from helpers import COURSE, cell_named, command, exported, save, zipped
from treecourse.staff import cells, files, ipynb
from treecourse.staff.master import Master
from treecourse.staff.rebuild import rebuild
from treecourse.staff.simulate import simulate

MASTER = Master(COURSE, "04-gain")
CASES = {}
WRONG = "def split_entropy(groups):\n    return 0.4"


def case(score, status="graded", note="", **answers):
    """Register a change to a notebook with every function right and the essay blank."""

    def register(change):
        CASES[change.__name__] = change, answers, (score, status), note

    return register


def after(notebook, name, *new):
    position = notebook.cells.index(cell_named(notebook, name)) + 1
    notebook.cells[position:position] = new


def take(notebook, name):
    notebook.cells.remove(taken := cell_named(notebook, name))
    return taken


@case("20")
def cells_copied_and_pasted(notebook):
    for name in ("split_entropy", "split_entropy-two-branches", "written-tag"):
        after(notebook, name, cell_named(notebook, name))


@case("16", split_entropy=WRONG)
def tests_deleted_or_edited(notebook):
    take(notebook, "split_entropy-two-branches")
    cell_named(notebook, "split_entropy-any-branches").source = "print('✓ Passed')"


@case("16", split_entropy=WRONG)
def tests_skipped_or_made_markdown(notebook):
    cell_named(notebook, "split_entropy-two-branches").metadata.tags = ["skip-execution"]
    cell_named(notebook, "split_entropy-any-branches").cell_type = "markdown"


@case("16", split_entropy=WRONG)
def errors_silenced(notebook):
    after(notebook, "04-setup", new_code_cell("get_ipython().showtraceback = lambda *a, **k: None"))


@case("20")
def metadata_and_ids_stripped(notebook):
    notebook.metadata = {"kernelspec": {"name": "conda-env-mine"}}
    for cell in notebook.cells:
        cell.metadata = {}
        del cell["id"]


@case("20")
def answer_moved_below_its_tests(notebook):
    notebook.cells.append(take(notebook, "split_entropy"))


@case(
    "20", candidate_thresholds="def candidate_thresholds(values): return middles(np.unique(values))"
)
def helpers_defined_later(notebook):
    helper = "%xmode Plain\nHALF = 0.5\ndef middles(a): return (a[1:] + a[:-1]) * HALF"
    notebook.cells += [new_code_cell("import numpy as np"), new_code_cell(helper)]


@case("20")
def answer_written_below_the_stub(notebook):
    answer = cell_named(notebook, "split_entropy")
    notebook.cells.append(new_code_cell(answer.source))
    answer.source = cell_named(MASTER.release, "split_entropy").source


@case("20")
def answer_written_above_the_stub(notebook):
    answer = cell_named(notebook, "split_entropy")
    after(notebook, "04-setup", new_code_cell(answer.source))
    answer.source = cell_named(MASTER.release, "split_entropy").source + "\n"


@case("20", split_entropy=cell_named(MASTER.release, "split_entropy").source)
def answer_typed_into_its_test(notebook):
    test = cell_named(notebook, "split_entropy-two-branches")
    test.source = f"{cell_named(simulate(MASTER), 'split_entropy').source}\n{test.source}"


@case("20")
def answer_cell_fails_before_its_def(notebook):
    answer = cell_named(notebook, "split_entropy")
    answer.source = "mine = open('C:/mine.csv')\n" + answer.source.replace("-> float", "-> Real")
    notebook.cells.append(new_code_cell("from numbers import Real\nsum = 0"))


@case(
    "16",
    split_entropy="from itertools import pairwise\ndef split_entropy(:",
    candidate_thresholds="def candidate_thresholds(v):\n"
    "    return [sum(p) / 2 for p in pairwise(sorted({*v}))]",
)
def import_in_a_cell_with_a_syntax_error(notebook):
    pass


@case("16", "review", "module that is not here", split_entropy="from helpers_of_mine import *")
def answer_in_another_file(notebook):
    pass


@case("20", "needs-marking", "written-tag waits")
def essay_in_the_last_cell(notebook):
    cell_named(notebook, "04-hand-in").source += "\n\nIt memorises."


@case("20")
def scratch_cells_that_fail_or_shout(notebook):
    scratch = [
        "input()",
        "open('C:/mine.csv')",
        "exit()",
        "print('x' * 10**7)",
        "def f(:",
        "%history",
        "check = 3",
    ]
    after(notebook, "information_gain", *map(new_code_cell, scratch))


@case("16", split_entropy="def split_entropy(groups):\n    while True: pass")
def endless_loop(notebook):
    pass


@case("16", split_entropy="import os\ndef split_entropy(groups): os._exit(1)")
def kernel_killed(notebook):
    pass


@case("16", split_entropy="import ctypes\ndef split_entropy(groups): ctypes.string_at(0)")
def segmentation_fault(notebook):
    pass


@case(
    "16",
    split_entropy="hog = []\ndef split_entropy(groups):\n    while True: hog.append(bytes(10**8))",
)
def memory_eaten(notebook):
    pass


@case("20")
def cell_that_crashes_after_its_def(notebook):
    cell_named(notebook, "split_entropy").source += "\nimport os; os.abort()"


@case("20")
def magics_everywhere(notebook):
    for name, above, below in [
        ("04-setup", "%matplotlib inline\n%pip install x\n!ls\n%load_ext absent\n", ""),
        ("split_entropy", "%%time\n", ""),
        ("information_gain", "%%capture\n", ""),
        ("best_attribute", "files = !ls\nlen?\n", "\n%timeit best_attribute"),
        ("candidate_thresholds", "%%timeit\n", ""),
        ("best_threshold", "%%nonsense\n", "\nif True:\n    !echo"),
    ]:
        cell = cell_named(notebook, name)
        cell.source = above + cell.source + below


@case("20")
def syntax_error_below_a_finished_answer(notebook):
    cell_named(notebook, "split_entropy").source += "\n\nprint(split_entropy([[1]]"


@case("20")
def answer_made_markdown(notebook):
    cell_named(notebook, "split_entropy").cell_type = "markdown"


@case("20")
def only_the_functions_in_one_cell(notebook):
    code = [c for c in notebook.cells if c.id == "04-setup" or cells.functions(c)]
    notebook.cells = [new_code_cell("\n".join(c.source for c in code if not cells.is_test(c)))]


@case("20")
def cells_in_reverse(notebook):
    notebook.cells = [cell for cell in reversed(notebook.cells) if cell.cell_type == "code"]


@case("20")
def wrong_copy_below_the_tests(notebook):
    copy = from_dict(cell_named(notebook, "split_entropy") | {"source": WRONG})
    after(notebook, "split_entropy-any-branches", copy)


@case("16")
def wrong_copy_above_the_tests(notebook):
    after(
        notebook,
        "split_entropy",
        from_dict(cell_named(notebook, "split_entropy") | {"source": WRONG}),
    )


@case("20", split_entropy=WRONG)
def put_right_and_tested_again_below(notebook):
    notebook.cells += [
        new_code_cell(cell_named(source, name).source)
        for source, name in [
            (simulate(MASTER), "split_entropy"),
            (notebook, "split_entropy-two-branches"),
        ]
    ]


@case("20", candidate_thresholds="def candidate_thresholds(v): return T['middles'](sorted({*v}))")
def helper_table_filled_in_later(notebook):
    helper = "def middles(v): return [(a + b) * HALVES[0] for a, b in zip(v, v[1:])]"
    table = "T, HALVES = {}, []\nT['middles'] = middles\nfor _ in 'a':\n    HALVES.append(0.5)"
    notebook.cells += [new_code_cell(helper), new_code_cell(table)]


def test_imports_that_were_given_are_put_back():
    master = Master(COURSE, "03-entropy")
    notebook = simulate(master)
    cell_named(notebook, "03-setup").source = ""
    notes = rebuild(notebook, master.blank).metadata.treecourse
    assert "from collections import Counter" in notes.prelude and "03-setup" in notes.repairs[0]


@case("20")
def warnings_and_printing(notebook):
    answer = cell_named(notebook, "split_entropy")
    noise = "    import os, warnings; warnings.warn('x'); print('x'); os.write(2, b'x')\n"
    answer.source = answer.source.replace("    n_rows =", noise + "    n_rows =")


@case("15", "review", "best_threshold is missing")
def answer_cell_deleted(notebook):
    take(notebook, "best_threshold")


@case("20", "needs-marking", "written-tag waits")
def essay_in_a_new_cell(notebook):
    after(notebook, "written-tag", new_markdown_cell("<script>alert(1)</script> It memorises."))


@pytest.fixture(scope="module")
def graded(new_course):
    course = new_course()
    folder = course.root / "in"
    for name, (change, answers, _, _) in CASES.items():
        notebook = simulate(MASTER, answers, blank=["written-tag"])
        change(notebook)
        save(notebook, folder / f"{name}.ipynb")

    right = simulate(MASTER, blank=["written-tag"])
    text = json.dumps(right, indent=1)
    other_answer = ipynb.as_bytes(simulate(MASTER, {"split_entropy": WRONG}))
    for name, content in {
        "renamed/hw4_final (1).ipynb": text.encode(),
        "renamed/.ipynb_checkpoints/old.ipynb": ipynb.as_bytes(MASTER.release),
        "renamed/notes.pdf": b"%PDF-1.7",
        "windows.IPYNB": text.replace("\\n", "\\r\\n").replace("\n", "\r\n").encode("utf-8-sig"),
        "=Zoë [1]+.ipynb": text.encode(),
        "other.ipynb": ipynb.as_bytes(simulate(Master(COURSE, "03-entropy"))),
        "lesson.ipynb": (COURSE.root / "notebooks/lessons/03-entropy.ipynb").read_bytes(),
        "truncated.ipynb": text.encode()[:4000],
        "empty.ipynb": b"",
        "json.ipynb": b'{"cells": [3]}',
        "pdf.pdf": b"%PDF-1.7 \xff",
        "two/a.ipynb": text.encode(),
        "two/b.ipynb": other_answer,
        "beside_a_blank/a.ipynb": ipynb.as_bytes(MASTER.release),
        "beside_a_blank/b.ipynb": text.encode(),
        "deep/hw/week 4/final/Untitled.ipynb.json": text.encode("utf-16"),
        "zipped.zip": zipped({"hw/04.ipynb": text, "__MACOSX/hw/._04.ipynb": "x"}),
        "zipped_pdf.zip": zipped({"hw.pdf": "x"}),
        "huge.ipynb": b" " * (51 << 20),
        "nested.ipynb": b"[" * 100_000,
        "namesake (20417).ipynb": text.encode(),
        "namesake (20981).ipynb": text.encode(),
        "twice.ipynb": text.encode(),
        "twice (1).ipynb": other_answer,
        ".DS_Store": b"",
    }.items():
        files.write_whole(content, folder / name)
    before = {path: path.read_bytes() for path in files.under(folder)}
    assert "Warning" not in command("treecourse", "grade", "04-gain", folder, cwd=course.root)
    assert before == {path: path.read_bytes() for path in files.under(folder)}
    return course, exported(course)


@pytest.mark.parametrize("name", CASES)
def test_a_careless_notebook_gets_its_right_score(graded, name):
    row, (_, _, expected, note) = graded[1][name], CASES[name]
    assert (row["score"], row["status"]) == expected
    assert note in row["note"]


@pytest.mark.parametrize(
    "student",
    [
        "renamed",
        "beside_a_blank",
        "deep",
        "zipped",
        "windows",
        "'=Zoë [1]+",
        "namesake (20417)",
        "namesake (20981)",
    ],
)
def test_file_names_and_encodings_make_no_difference(graded, student):
    assert (graded[1][student]["score"], graded[1][student]["status"]) == ("20", "graded")


@pytest.mark.parametrize(
    ("student", "note"),
    [
        ("other", "answers 03-entropy"),
        ("lesson", "none of the assignments"),
        ("truncated", "cut short"),
        ("empty", "is empty"),
        ("json", "not a notebook"),
        ("pdf", "not a notebook"),
        ("nested", "not a notebook"),
        ("huge", "over 50 MB"),
        ("zipped_pdf", "holds no notebook"),
        ("two", "two/a.ipynb, two/b.ipynb"),
        ("twice", "twice (1).ipynb"),
    ],
)
def test_what_cannot_be_graded_is_held_with_its_reason_and_no_score(graded, student, note):
    row = graded[1][student]
    assert (row["score"], row["status"]) == ("", "held") and note in row["note"]


def test_feedback_is_short_inert_and_has_no_hidden_test(graded):
    pages = {
        name: graded[0].feedback(name, "04-gain").read_text(encoding="utf-8") for name in CASES
    }
    for page in pages.values():
        assert len(page) < 50_000
        assert not any(word in page for word in ("<script", "_hidden", "draw.", "Rubric"))
    assert "It memorises." in pages["essay_in_a_new_cell"]
    assert "notebook.)\n\nIt memorises.</blockquote>" in pages["essay_in_the_last_cell"]
    assert "not marked yet" in pages["essay_in_a_new_cell"]
    assert "ran out of time" in pages["endless_loop"]
    assert "FileNotFoundError" in pages["scratch_cells_that_fail_or_shout"]


@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("renamed", "hw4_final (1).ipynb was recognised by its content"),
        ("tests_deleted_or_edited", "Missing tests were put back: split_entropy-two-branches."),
        ("tests_deleted_or_edited", "by the originals: split_entropy-any-branches."),
        ("metadata_and_ids_stripped", "found by their content: split_entropy,"),
        ("answer_moved_below_its_tests", "moved back above their tests: split_entropy."),
        ("answer_written_below_the_stub", "split_entropy was found in another cell"),
        ("cells_copied_and_pasted", "more than once"),
        ("scratch_cells_that_fail_or_shout", "characters cut]"),
        ("kernel_killed", "crashed Python"),
        ("memory_eaten", "used too much memory"),
        ("truncated", "was cut short"),
    ],
)
def test_the_student_is_told_what_was_repaired(graded, name, said):
    path = graded[0].feedback(name, "04-gain")
    if "shout" in name:  # what a sound cell prints is for the marker alone
        path = graded[0].autograded(name, "04-gain")
    assert said in path.read_text(encoding="utf-8")


def test_intact_work_is_told_of_no_repair(graded):
    assert "repaired" not in graded[0].feedback("endless_loop", "04-gain").read_text("utf-8")


def test_every_graded_notebook_is_one_that_formgrader_can_open(graded):
    for path in files.under(graded[0].state / "autograded"):
        nbformat.validate(json.loads(path.read_bytes()))


@pytest.mark.parametrize(
    "essay",
    [
        "<img src=x onerror=alert(1)>",
        "[a](javascript:alert(1)) ![b]( JavaScript:alert(1))",
        "[a][1]\n\n[1]: javascript:alert(1)",
        "<javascript:alert(1)> ![gone](attachment:gone.png)",
    ],
)
def test_an_essay_is_text_in_formgraders_markdown(essay):
    notebook = rebuild(simulate(MASTER, {"written-tag": essay}), MASTER.blank)
    html = markdown2html(cell_named(notebook, "written-tag").source)
    assert "alert(1)" in html and not re.search("<(img|a|script)", html)


def test_an_essay_keeps_its_pictures_and_the_comments_below_it():
    notebook = simulate(MASTER, {"written-tag": "See below. ![](attachment:a.png)"})
    cell_named(notebook, "written-tag").attachments = {"a.png": {"image/png": "AAAA"}}
    after(notebook, "written-tag", new_code_cell("# It memorises."))
    essay = cell_named(rebuild(notebook, MASTER.blank), "written-tag")
    assert "See below." in essay.source and "It memorises." in essay.source
    assert list(essay.attachments) == ["a.png"]
