"""Telling a notebook's cells apart, and reading what they gave."""

import re

from nbformat import NotebookNode

SHOW_ONLY = "skip-execution"  # the tag that plain nbgrader honours too


def grade_id(cell: NotebookNode) -> str | None:
    return _role(cell, "grade_id")


def is_answer(cell: NotebookNode) -> bool:
    return bool(_role(cell, "solution"))


def is_written_answer(cell: NotebookNode) -> bool:
    return is_answer(cell) and cell.cell_type == "markdown"


def is_test(cell: NotebookNode) -> bool:
    return bool(_role(cell, "grade")) and not is_answer(cell)


def is_show_only(cell: NotebookNode) -> bool:
    return SHOW_ONLY in cell.metadata.get("tags", [])


def functions(cell: NotebookNode) -> list[str]:
    """The names that a cell defines with `def`, even if it has a syntax error elsewhere."""
    return re.findall(r"^def +(\w+)", cell.source, re.MULTILINE) if cell.cell_type == "code" else []


def report(cell: NotebookNode) -> str:
    """What an executed cell printed or raised, as plain text."""
    parts = [
        "\n".join(output.traceback)
        if output.output_type == "error"
        else "".join(output.get("text") or output.get("data", {}).get("text/plain", ""))
        for output in cell.get("outputs", [])
    ]
    return re.sub(r"\x1b\[[\d;]*m", "", "\n".join(part.rstrip() for part in parts))


def failed(cell: NotebookNode) -> bool:
    return any(output.output_type == "error" for output in cell.get("outputs", []))


def _role(cell: NotebookNode, key: str) -> str | None:
    return cell.metadata.get("nbgrader", {}).get(key)
