"""Rebuild a submission on the master: the student's own work, with the master's tests."""

import copy

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell

from treecourse.staff import cells
from treecourse.staff.essays import fill_essays
from treecourse.staff.hoist import Definitions
from treecourse.staff.match import match

BEFORE_ALL = -1


def rebuild(submission: NotebookNode, master: NotebookNode) -> NotebookNode:
    """The master's cells in the master's order, each followed by any code that the student added.

    `metadata.treecourse` has the `prelude` to run first, and the `doubts` for a person to look at.
    """
    positions = match(submission, master)
    own, added = _sort_out(submission, positions, master)
    definitions = Definitions(cell.source for cell in submission.cells if cell.cell_type == "code")
    defined = {name for cell in submission.cells for name in cells.functions(cell)}
    asked = [
        name for cell in filter(cells.is_answer, master.cells) for name in cells.functions(cell)
    ]

    notebook, doubts = copy.deepcopy(master), []
    fill_essays(notebook, submission, positions)
    for position, cell in enumerate(notebook.cells):
        if cell.cell_type == "code" and not cells.is_test(cell) and position in own:
            _take_code(cell, own[position])
        if not cells.is_answer(cell):
            continue
        if cell.cell_type == "code" and (real := definitions.in_place_of(cell.source)):
            cell.source += f"\n\n\n# Found in another cell:\n{real}"
        if position not in own and not defined.intersection(cells.functions(cell)):
            doubts.append(f"The answer cell {cells.grade_id(cell)} is missing.")

    rebuilt = list(added[BEFORE_ALL])
    for position, cell in enumerate(notebook.cells):
        rebuilt += [cell, *added[position]]
    notebook.cells = rebuilt
    notebook.metadata.treecourse = {"doubts": doubts, "prelude": definitions.prelude(asked)}
    return notebook


def _sort_out(
    submission: NotebookNode, positions: list[int | None], master: NotebookNode
) -> tuple[dict[int, str], dict[int, list[NotebookNode]]]:
    """The student's text of each master cell, and the code cells that they added after each."""
    own: dict[int, str] = {}
    added: dict[int, list[NotebookNode]] = {p: [] for p in range(BEFORE_ALL, len(master.cells))}
    last = BEFORE_ALL
    for cell, position in zip(submission.cells, positions, strict=True):
        pasted_test = position is not None and "check.group" in cell.source
        if position is not None and position not in own:
            own[position], last = cell.source, position
        elif cell.cell_type == "code" and cell.source.strip() and not pasted_test:
            added[last].append(new_code_cell(cell.source))  # with no metadata to steer a grader
    return own, added


def _take_code(cell: NotebookNode, source: str) -> None:
    if cells.is_show_only(cell) and source.strip() != cell.source.strip():
        cell.metadata.tags.remove(cells.SHOW_ONLY)  # it may now hold a helper
    cell.source = source
