"""Reading and writing notebooks."""

import json
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from treecourse.errors import CourseError
from treecourse.staff.cells import grade_id

MAX_MEGABYTES = 50
MAX_CELLS = 2000


def read(path: Path) -> NotebookNode:
    """Only what grading needs has to be in order: other editors bend the rest of the format."""
    if not path.is_file():
        raise CourseError(f"There is no file {path}.")
    if not (size := path.stat().st_size):
        raise CourseError(f"{path.name} is empty.")
    if size > MAX_MEGABYTES << 20:
        raise CourseError(f"{path.name} is over {MAX_MEGABYTES} MB. Clear its outputs.")
    try:
        notebook = nbformat.from_dict(json.loads(path.read_bytes()))
        for cell in notebook.cells:
            cell.source = "".join(cell.source).replace("\r\n", "\n")
            cell.metadata = cell.get("metadata") or {}
            hash((cell.cell_type, cell.get("id"), grade_id(cell)))  # raises unless all are simple
    except (ValueError, AttributeError, TypeError, RecursionError):
        raise CourseError(f"{path.name} is not a notebook, or was cut short.") from None
    if len(notebook.cells) > MAX_CELLS:
        raise CourseError(f"{path.name} has more than {MAX_CELLS:,} cells.")
    return notebook


def under(folder: Path) -> list[Path]:
    """Every file under a folder, but for what Jupyter, editors and archivers leave about."""
    return [
        path
        for path in sorted(folder.rglob("*"))
        if path.is_file() and not any(map(is_litter, path.relative_to(folder).parts))
    ]


def assignments_in(folder: Path) -> list[Path]:
    """Each `NAME/NAME.ipynb`, and nothing that was saved beside one."""
    return [path for path in sorted(folder.glob("*/*.ipynb")) if path.stem == path.parent.name]


def is_litter(name: str) -> bool:
    return name.startswith(".") or name in ("__MACOSX", "__pycache__", "Thumbs.db", "desktop.ini")


def as_bytes(notebook: NotebookNode) -> bytes:
    return nbformat.writes(notebook).encode(errors="replace") + b"\n"


def write_whole(content: bytes, path: Path) -> None:
    """An interruption leaves the old file or the new one, never a part."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.part")
    draft.write_bytes(content)
    if path.exists():
        path.chmod(0o644)  # nbgrader leaves files read-only, and Windows will not replace those
    draft.replace(path)
