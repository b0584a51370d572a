"""Rebuild a submission on the master: the student's own work, with the master's tests."""

import re
from collections import Counter
from itertools import takewhile

from nbformat import NotebookNode, from_dict

from treecourse.staff import cells
from treecourse.staff.essays import fill_essays
from treecourse.staff.hoist import Definitions
from treecourse.staff.match import match
from treecourse.staff.repairs import repairs

BEFORE_ALL = -1


def rebuild(submission: NotebookNode, master: NotebookNode) -> NotebookNode:
    """The master's cells in the master's order, each followed by any code that the student added.

    `metadata.treecourse` has the `prelude` to run first, the `repairs` to tell the student of, the
    `doubts` for a person to look at, and the exercises of which it has no trace: the `absent`.
    """
    positions = match(submission, master)
    own, added = _sort_out(submission, positions, master)
    # The course's own imports and helpers count too, whatever has become of their cells.
    given = [c.source for c in cells.to_run(master) if not (cells.is_answer(c) or cells.is_test(c))]
    written = [
        cell.source
        for cell, p in zip(submission.cells, positions, strict=True)
        if _may_define(cell, None if p is None else master.cells[p])
    ]
    definitions = Definitions([*(source for source in given if source not in written), *written])
    defined = Counter(name for cell in submission.cells for name in cells.functions(cell))
    asked = [
        name for cell in filter(cells.is_answer, master.cells) for name in cells.functions(cell)
    ]

    notebook, doubts, absent = from_dict(master), [], []
    repaired = repairs(submission, positions, master)
    fill_essays(notebook, submission, positions)
    for position, cell in enumerate(notebook.cells):
        if cells.is_written_answer(cell) and not {position - 1, position} & own.keys():
            absent.append(cells.grade_id(cell))
        if cell.cell_type != "code" or cells.is_test(cell):
            continue
        if position in own:
            _take_code(cell, own[position])
        if not cells.is_answer(cell):
            continue
        redone = [name for name in cells.functions(cell) if _is_redone(name, submission, cell)]
        latest = "\n\n".join(definitions.last_version(name, asked) for name in redone)
        if real := definitions.in_place_of(cell.source) or latest:
            cell.source += f"\n\n\n# Found in another cell:\n{real}"
            repaired.append(f"Your answer to {cells.grade_id(cell)} was found in another cell.")
        elif any(defined[name] > 1 for name in cells.functions(cell)):
            name = cells.grade_id(cell)
            repaired.append(
                f"{name} is defined more than once. The last one above its tests counts."
            )
        elif position not in own and not any(map(defined.get, cells.functions(cell))):
            # With its tests gone too, it may be an exercise that was added after the hand-out.
            below = takewhile(
                lambda p: cells.is_test(master.cells[p]), range(position + 1, len(master.cells))
            )
            if any(p in own for p in below):
                doubts.append(f"The answer cell {cells.grade_id(cell)} is missing.")
            else:
                absent.append(cells.grade_id(cell))

    rebuilt = list(added[BEFORE_ALL])
    for position, cell in enumerate(notebook.cells):
        rebuilt += [cell, *added[position]]
    notebook.cells = rebuilt
    prelude = definitions.prelude(asked)
    notes = {"doubts": doubts, "repairs": repaired, "absent": absent, "prelude": prelude}
    notebook.metadata.treecourse = notes
    return notebook


def _is_redone(function: str, submission: NotebookNode, answer: NotebookNode) -> bool:
    """Whether it was written again further down and tested there, so the student saw that one."""
    code = submission.cells
    defining = [n for n, cell in enumerate(code) if function in cells.functions(cell)]
    if len(defining) < 2 or code[defining[-1]].source == answer.source:
        return False
    test = re.compile(rf"""check\.group\(\s*["']{function}["']""")
    return any(test.search(cell.source) for cell in code[defining[-1] :])


def _may_define(cell: NotebookNode, original: NotebookNode | None) -> bool:
    """Most cells are tests, and reading those that nobody has touched would only take time."""
    if original is None or original.cell_type != "code":
        return cell.cell_type == "code"
    return not (cells.is_test(original) and cells.is_untouched(cell, original))


def _sort_out(
    submission: NotebookNode, positions: list[int | None], master: NotebookNode
) -> tuple[dict[int, str], dict[int, list[NotebookNode]]]:
    """The student's text of each master cell, and the code cells that they added after each."""
    own: dict[int, str] = {}
    added: dict[int, list[NotebookNode]] = {p: [] for p in range(BEFORE_ALL, len(master.cells))}
    last = BEFORE_ALL
    for n, (cell, position) in enumerate(zip(submission.cells, positions, strict=True)):
        is_spare = cell.cell_type == "code" and bool(cell.source.strip())
        if position is not None:
            original = master.cells[position]
            if position not in own:
                own[position], last = cell.source, position
                # Code that was typed over one of the course's paragraphs is still code.
                is_spare &= original.cell_type != "code" and not cells.is_answer(original)
            elif cells.is_test(original):
                is_spare &= "check.group" not in cell.source
            elif cells.is_show_only(original):
                is_spare &= not cells.is_untouched(cell, original)
        if is_spare:
            added[last].append(_code_cell(cell.source, f"added-by-student-{n}"))
    return own, added


def _code_cell(source: str, name: str) -> NotebookNode:
    """With no metadata to steer a grader."""
    empty: dict[str, object] = {"metadata": {}, "outputs": [], "execution_count": None}
    return from_dict({"cell_type": "code", "id": name, "source": source, **empty})


def _take_code(cell: NotebookNode, source: str) -> None:
    if cells.is_show_only(cell) and source.strip() != cell.source.strip():
        cell.metadata.tags.remove(cells.SHOW_ONLY)  # it may now hold a helper
    cell.source = source
