"""Rebuild a submission on the master: the student's own work, with the master's tests."""

import copy
import re

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell

from treecourse.staff import cells
from treecourse.staff.hoist import hoist
from treecourse.staff.match import match

BEFORE_ALL = -1


def rebuild(submission: NotebookNode, master: NotebookNode) -> NotebookNode:
    """The master's cells in the master's order, each followed by any that the student added.

    What a person should look at is listed in `metadata.treecourse.doubts`.
    """
    own, added = _sort_out(submission, master)
    notebook = copy.deepcopy(master)
    doubts = []
    for position, cell in enumerate(notebook.cells):
        if cells.is_written_answer(cell):
            _take_prose(cell, _written(position, master, own, added))
        elif cell.cell_type == "code" and not cells.is_test(cell) and position in own:
            _take_code(cell, own[position].source)
        if cells.is_answer(cell) and position not in own:
            wanted = cells.functions(cell)
            if wanted and any(wanted[-1] in cells.functions(other) for other in submission.cells):
                cell.source = "# Defined in another cell."
            else:
                doubts.append(f"The answer cell {cells.grade_id(cell)} is missing.")

    rebuilt = [_plain(cell) for cell in added[BEFORE_ALL]]
    for position, cell in enumerate(notebook.cells):
        rebuilt += [cell, *map(_plain, added[position])]
    notebook.cells = hoist(rebuilt, master)
    notebook.metadata.treecourse = {"doubts": doubts}
    return notebook


def _sort_out(
    submission: NotebookNode, master: NotebookNode
) -> tuple[dict[int, NotebookNode], dict[int, list[NotebookNode]]]:
    """The student's copy of each master cell, and the cells that they added after each."""
    own: dict[int, NotebookNode] = {}
    added: dict[int, list[NotebookNode]] = {p: [] for p in range(BEFORE_ALL, len(master.cells))}
    last = BEFORE_ALL
    for cell, position in zip(submission.cells, match(submission, master), strict=True):
        if position is not None and position not in own:
            own[position], last = cell, position
        elif position is not None and cells.is_written_answer(master.cells[position]):
            added[position].append(cell)
        elif cell.source.strip() and not _is_copied_test(cell, position, master):
            added[last].append(cell)
    return own, added


def _is_copied_test(cell: NotebookNode, position: int | None, master: NotebookNode) -> bool:
    """A copy that was made over into the student's own code is not one."""
    return (
        position is not None
        and cells.is_test(master.cells[position])
        and "check.group" in cell.source
    )


def _written(
    position: int,
    master: NotebookNode,
    own: dict[int, NotebookNode],
    added: dict[int, list[NotebookNode]],
) -> list[str]:
    """All that was written in and around an answer cell, so that the marker sees it."""
    stub, question = master.cells[position].source, position - 1
    around = [*added[question], *([own[position]] if position in own else []), *added[position]]
    if question in own and own[question].source != master.cells[question].source:
        around.insert(0, own[question])
    prose = [cell for cell in around if cell.cell_type != "code" or cell is own.get(position)]
    texts = [cell.source for cell in prose if cell.source.strip() not in ("", stub)]
    if not texts:  # an answer can also be typed into a code cell
        texts = [cell.source for cell in around if cell not in prose]
    for anchor in (question, position):
        added[anchor] = [cell for cell in added[anchor] if cell.cell_type == "code"]
    return texts


def _take_prose(cell: NotebookNode, texts: list[str]) -> None:
    if texts:
        cell.source = _inert("\n\n".join(texts))


def _take_code(cell: NotebookNode, source: str) -> None:
    if cells.is_show_only(cell) and source.strip() != cell.source.strip():
        cell.metadata.tags.remove(cells.SHOW_ONLY)  # it may now hold a helper
    cell.source = source


def _plain(cell: NotebookNode) -> NotebookNode:
    """An added cell, with no outputs and none of the metadata that steers a grader."""
    if cell.cell_type == "code":
        return new_code_cell(cell.source)
    return new_markdown_cell(_inert(cell.source))


def _inert(markdown: str) -> str:
    """Formgrader renders a student's HTML. A space after `<` makes a tag into text."""
    return re.sub(r"<(?=[A-Za-z/!?])", "< ", markdown)
