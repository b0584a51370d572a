"""Where the datasets and the students' notebooks are."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
# A wheel carries its copy inside the package; a checkout keeps the originals at its top.
_TOP = _PACKAGE / "files" if (_PACKAGE / "files").is_dir() else _PACKAGE.parents[1]

DATASETS = _TOP / "datasets"
NOTEBOOKS = _TOP / "notebooks"
