"""Run a rebuilt notebook in a kernel of its own, in an empty folder."""

import logging
import os
import sys
import tempfile
from collections.abc import Iterator

from jupyter_client.kernelspec import KernelSpec, KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbclient.exceptions import CellTimeoutError, DeadKernelError
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_output

from treecourse.check.draws import SECRET_VARIABLE
from treecourse.check.verdict import FAILED, PASSED
from treecourse.staff import cells

CELL_SECONDS = 30
MAX_OUTPUT = 10_000  # characters kept of a cell's output

QUIET = logging.Logger(__name__, logging.CRITICAL)


class _ThisPython(KernelSpecManager):
    """Whichever kernels are installed, and whichever the notebook names."""

    def get_kernel_spec(self, kernel_name: str) -> KernelSpec:
        command = [sys.executable, "-m", "ipykernel_launcher", "-f", "{connection_file}"]
        # In a kernel, exit() would end every later cell too.
        options = [
            "--IPKernelApp.exec_lines=from sys import exit, exit as quit",
            "--HistoryManager.enabled=False",
        ]
        return KernelSpec(argv=command + options, language="python")


def run(notebook: NotebookNode, secret: str = "") -> NotebookNode:
    """Fill in the outputs. After a cell that stops the kernel, start again without that cell."""
    notes = notebook.metadata.treecourse
    prelude = new_code_cell(notes.pop("prelude"))
    code = [
        c for c in [prelude, *notebook.cells] if c.cell_type == "code" and not cells.is_show_only(c)
    ]
    while code and not cells.is_test(code[-1]):
        code.pop()  # nothing after the last test can change a score
    while stopped := _run_cells(code, secret):
        cell, why = code.pop(stopped[0]), stopped[1]
        cell.outputs = [_error(f"This cell {why}.")]
        name = cells.grade_id(cell) or "that the student added"
        notes.doubts.append(f"The cell {name} {why}; the rest was graded.")
    for cell in code:
        cell.outputs = list(_verdict(cell) if cells.is_test(cell) else _tidied(cell))

    failures = [cell for cell in code if cells.failed(cell)]
    if any(map(cells.is_test, failures)) and "ModuleNotFoundError" in "".join(
        map(cells.report, failures)
    ):
        notes.doubts.append("A test failed, and the notebook imports a module that is not here.")
    return notebook


def _run_cells(code: list[NotebookNode], secret: str) -> tuple[int, str] | None:
    """The position of the cell that stopped the kernel, if any did, and how."""

    def note_failure(cell: NotebookNode, execute_reply: NotebookNode, **_: object) -> None:
        # The kernel's own word counts, even if the error's display was switched off.
        if not cells.failed(cell):
            cell.outputs.append(_error(f"This cell raised {execute_reply['content']['ename']}."))

    client = NotebookClient(
        NotebookNode(cells=code, metadata=NotebookNode()),
        km=AsyncKernelManager(kernel_spec_manager=_ThisPython(), log=QUIET),
        timeout=CELL_SECONDS,
        allow_errors=True,
        record_timing=False,
        shutdown_kernel="immediate",
        on_cell_error=note_failure,
        log=QUIET,
    )
    environment = os.environ | {SECRET_VARIABLE: secret}
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder,
        open(os.devnull, "w") as nowhere,  # noqa: PTH123
        client.setup_kernel(
            cwd=folder, env=environment, stdout=nowhere, stderr=nowhere, cleanup_kc=True
        ),
    ):
        for position, cell in enumerate(code):
            try:
                # With history on, a later cell could print a hidden test's source.
                client.execute_cell(cell, position, position, store_history=False)
            except DeadKernelError:
                return position, "crashed Python"
            except CellTimeoutError:
                return position, f"was stopped after {CELL_SECONDS} seconds"
    return None


def _verdict(cell: NotebookNode) -> Iterator[NotebookNode]:
    """Only the check's own words: nbgrader misreads a value or a warning as a score."""
    for output in cell.outputs:
        if output.output_type == "error":
            # Any other traceback would quote the cell, and with it the hidden tests.
            ours = output.ename == "CheckFailed"
            yield _error(output.evalue if ours else f"{FAILED}: the test raised {output.ename}.")
            return
    if passed := [line for line in cells.report(cell).splitlines() if line.startswith(PASSED)]:
        yield new_output("stream", name="stdout", text="\n".join(passed))


def _tidied(cell: NotebookNode) -> Iterator[NotebookNode]:
    """A student's output as text of a modest length, so that no page will run or choke on it."""
    text = cells.report(cell)
    if len(text) > MAX_OUTPUT:
        half = MAX_OUTPUT // 2
        text = f"{text[:half]}\n[{len(text) - MAX_OUTPUT:,} characters cut]\n{text[-half:]}"
    if text:
        yield _error(text) if cells.failed(cell) else new_output("stream", name="stdout", text=text)


def _error(text: str) -> NotebookNode:
    lines = text.splitlines()
    return new_output("error", ename="Failed", evalue=lines[0], traceback=lines)
