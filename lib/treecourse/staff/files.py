"""Reading and writing notebooks."""

import io
import json
import unicodedata
import zipfile
from collections.abc import Iterable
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


def plain_name(name: str) -> str:
    """Safe as a folder's name, in a terminal, and in Formgrader, whose pages escape nothing."""
    name = "".join(
        "_" if c in '<>"\\/' or unicodedata.category(c) in ("Cc", "Cs", "Zl", "Zp") else c
        for c in unicodedata.normalize("NFC", name).strip()
    )
    return name.encode()[:200].decode(errors="ignore").lstrip(".") or "_"


def as_bytes(notebook: NotebookNode) -> bytes:
    return nbformat.writes(notebook).encode(errors="replace") + b"\n"


def write_whole(content: bytes, path: Path) -> None:
    """An interruption leaves the old file or the new one, never a part."""
    if path.exists() and path.stat().st_size == len(content) and path.read_bytes() == content:
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.part")
    draft.write_bytes(content)
    if path.exists():
        path.chmod(0o644)  # nbgrader leaves files read-only, and Windows will not replace those
    draft.replace(path)


def write_zip(members: Iterable[tuple[str, bytes]], path: Path) -> None:
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members:
            archive.writestr(name, content)
    write_whole(packed.getvalue(), path)
