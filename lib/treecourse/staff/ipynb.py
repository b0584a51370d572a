"""Reading and writing notebooks."""

import json
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from treecourse.errors import CourseError
from treecourse.staff.cells import grade_id

MAX_MEGABYTES = 50
MAX_CELLS = 2000
MAX_CODE = 2_000_000


def read(path: Path) -> NotebookNode:
    if not path.is_file():
        raise CourseError(f"There is no file {path}.")
    require_size(path.name, path.stat().st_size)
    return parse(path.name, path.read_bytes())


def require_size(name: str, size: int) -> None:
    if not size:
        raise CourseError(f"{name} is empty.")
    if size > MAX_MEGABYTES << 20:
        raise CourseError(f"{name} is over {MAX_MEGABYTES} MB. Clear its outputs.")


def parse(name: str, content: bytes) -> NotebookNode:
    """Only what grading needs has to be in order: other editors bend the rest of the format."""
    try:
        plain = json.loads(content)
        if len(plain["cells"]) > MAX_CELLS:
            raise CourseError(f"{name} has more than {MAX_CELLS:,} cells.")
        for cell in plain["cells"]:
            text = "".join(cell.get("source") or "").replace("\r\n", "\n")
            cell["source"] = text.encode(errors="replace").decode()
            metadata = cell["metadata"] = cell.get("metadata") or {}
            for key, kind in (("nbgrader", dict), ("tags", list)):
                if not isinstance(metadata.get(key), kind):
                    metadata.pop(key, None)
            hash((cell["cell_type"], cell.get("id"), grade_id(cell)))  # only simple values can be
        notebook = nbformat.from_dict(plain)
    except (ValueError, AttributeError, LookupError, TypeError, RecursionError):
        raise CourseError(f"{name} is not a notebook, or was cut short.") from None
    if sum(len(c.source) for c in notebook.cells if c.cell_type == "code") > MAX_CODE:
        raise CourseError(f"{name} has more than {MAX_CODE:,} characters of code.")
    return notebook


def as_bytes(notebook: NotebookNode) -> bytes:
    return nbformat.writes(notebook).encode(errors="replace") + b"\n"
