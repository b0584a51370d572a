"""Finding, naming and safely writing files."""

import io
import unicodedata
import zipfile
from collections.abc import Iterable
from pathlib import Path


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
