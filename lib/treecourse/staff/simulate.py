"""Submissions from simulated students, for the demo, the tests and the benchmarks."""

import copy
import re
from collections.abc import Collection, Mapping

from nbformat import NotebookNode

from treecourse.staff import cells
from treecourse.staff.master import Master


def simulate(
    master: Master, answers: Mapping[str, str] = {}, blank: Collection[str] = ()
) -> NotebookNode:
    """The model answers, but for the cells named in `answers` and in `blank`."""
    notebook = copy.deepcopy(master.release)
    for cell, solved in zip(notebook.cells, master.solved.cells, strict=True):
        name = str(cells.grade_id(cell))
        if cells.is_answer(cell) and name not in blank:
            model = re.sub(r".*(BEGIN|END) SOLUTION.*\n?", "", solved.source)
            cell.source = answers.get(name, model).strip()
    return notebook
