"""An assignment's master notebook, and the two notebooks that are made from it."""

import ast
import copy
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from nbformat import NotebookNode, ValidationError, from_dict
from nbgrader import preprocessors as stock

from treecourse.errors import CourseError
from treecourse.staff import cells, files, ipynb
from treecourse.staff.course import Course
from treecourse.staff.hoist import parse

METADATA = {
    "kernelspec": {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"},
    "language_info": {"name": "python"},
}
MARKER = re.compile(r"(begin|end)\W+(solution|hidden\W+test)", re.IGNORECASE)
GROUP = re.compile(r"^with check\.group\(", re.MULTILINE)
SOLUTION = re.compile(r"^([ \t]*).*BEGIN SOLUTION(?s:.*?)END SOLUTION.*", re.MULTILINE)


@dataclass(frozen=True)
class Master:
    course: Course
    name: str

    @cached_property
    def solved(self) -> NotebookNode:
        """As the staff wrote it."""
        notebook = ipynb.read(self.course.master(self.name))
        self._refuse(_test_faults(notebook))
        return notebook

    @cached_property
    def blank(self) -> NotebookNode:
        """No answers, and every test: what a submission is rebuilt on."""
        steps = [stock.LockCells, stock.ClearSolutions, stock.ClearOutput, stock.CheckCellMetadata]
        notebook = self._apply(self.solved, [*steps, stock.ComputeChecksums])
        # Saved widgets and pasted pictures can show an answer as well as its text can.
        notebook.metadata = from_dict(METADATA)
        for cell in filter(cells.is_answer, notebook.cells):
            cell.pop("attachments", None)
        return notebook

    @cached_property
    def named(self) -> dict[str, NotebookNode]:
        """The cells of `blank` that the gradebook knows, by their grade ids."""
        return {name: cell for cell in self.blank.cells if (name := cells.grade_id(cell))}

    @cached_property
    def checksums(self) -> dict[str, str]:
        """One changes whenever a test, a stub or its points do."""
        return {name: cell.metadata.nbgrader.get("checksum") for name, cell in self.named.items()}

    @cached_property
    def given(self) -> list[str]:
        """The code that is neither an answer nor a test, though both may rely on it."""
        return [cell.source for cell in cells.to_run(self.blank) if not cells.grade_id(cell)]

    @cached_property
    def max_score(self) -> float:
        named = filter(cells.grade_id, self.solved.cells)
        return sum(cell.metadata.nbgrader.get("points", 0) for cell in named)

    @cached_property
    def release(self) -> NotebookNode:
        """No answers and no hidden tests: what students get."""
        notebook = self._apply(self.blank, [stock.ClearHiddenTests, stock.ClearMarkScheme])
        for cell in notebook.cells:
            cell.source = cell.source.rstrip()
        notebook = self._apply(notebook, [stock.ComputeChecksums])
        self._refuse(_leaks(notebook))
        self._refuse(_answer_faults(self.solved))
        path = self.course.master(self.name)
        self._refuse(
            f"nbgrader would hand {other.name} to students. Keep only {path.name} in this folder."
            for other in files.under(path.parent)
            if other != path
        )
        return notebook

    def _apply(self, notebook: NotebookNode, steps: list[Any]) -> NotebookNode:
        notebook = copy.deepcopy(notebook)
        try:
            for step in steps:
                notebook, _ = step(config=self.course.config).preprocess(notebook, {})
        except (RuntimeError, ValidationError) as error:
            raise CourseError(f"solutions/{self.name}: {str(error).splitlines()[0]}") from None
        return notebook

    def _refuse(self, faults: Iterator[str]) -> None:
        if found := list(faults):
            raise CourseError("\n".join(f"solutions/{self.name}: {fault}" for fault in found))


def _test_faults(notebook: NotebookNode) -> Iterator[str]:
    """The ways in which a master can make stock nbgrader give a wrong score."""
    for name, n in Counter(cell.get("id") for cell in notebook.cells).items():
        if n > 1:
            yield f"{n} cells have the id {name!r}. Save it from JupyterLab to renew the ids."
    for name, n in Counter(filter(None, map(cells.grade_id, notebook.cells))).items():
        if n > 1:
            yield f"{n} cells have the grade id {name!r}. A duplicate needs an id of its own."
    for cell in notebook.cells:
        if cell.cell_type == "code" and not cells.is_test(cell) and GROUP.search(cell.source):
            yield f"cell {cell.get('id')!r} has checks but no points. Make it Autograded tests."
    for cell in filter(cells.is_test, notebook.cells):
        name = f"the test {cells.grade_id(cell)!r}"
        if cells.is_show_only(cell):
            yield f"{name} is tagged {cells.SHOW_ONLY}, which would give everyone its points."
        try:
            statements = ast.parse(cell.source).body
        except SyntaxError as error:
            yield f"{name} is not plain Python: {error.msg} in line {error.lineno}."
            continue
        if statements and isinstance(statements[-1], ast.Expr):
            yield f"{name} ends in a value, which nbgrader misreads. Use `with check.group(...)`."
        if not re.search(r"with check\.group\(|\bassert\b", cell.source):
            yield f"{name} cannot fail. Declare its cases under `with check.group(...)`."


def _answer_faults(notebook: NotebookNode) -> Iterator[str]:
    for cell in filter(cells.is_answer, notebook.cells):
        name = f"the answer {cells.grade_id(cell)!r}"
        regions = list(SOLUTION.finditer(cell.source))
        if cell.cell_type != "code":
            if regions and cell.source[regions[-1].end() :].strip():
                yield f"{name} goes on after its END SOLUTION marker, and students would get that."
        elif not regions and cells.functions(cell):
            yield (
                f"{name} has no markers, so students would not even get its `def` line. Put its "
                "body between ### BEGIN SOLUTION and ### END SOLUTION."
            )
        elif line := _worked_out_below(SOLUTION.sub(r"\1raise NotImplementedError", cell.source)):
            yield f"{name} has `{line}` outside its markers. Move it above ### END SOLUTION."


def _worked_out_below(stub: str) -> str:
    """A closing `return result` is a fair part of a stub. One that works anything out is not."""
    for function in (node for node in parse(stub) if isinstance(node, ast.FunctionDef)):
        match function.body:
            case [*_, ast.Raise(), ast.Return(value=ast.expr() as value) as last]:
                if not isinstance(value, ast.Name | ast.Tuple | ast.Constant):
                    return ast.unparse(last)
    return ""


def _leaks(release: NotebookNode) -> Iterator[str]:
    for cell in release.cells:
        if MARKER.search(cell.source) or re.search(
            r"^\s*@\w+\.hidden\b", cell.source, re.MULTILINE
        ):
            yield (
                f"cell {cell.get('id')!r} would give away an answer or a hidden test. Put it "
                "between BEGIN and END markers for SOLUTION or HIDDEN TESTS, in capitals."
            )
