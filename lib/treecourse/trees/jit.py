"""Compile a hot loop with Numba, into a cache that cannot go stale."""

import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import numba
import platformdirs

Function = TypeVar("Function", bound=Callable[..., Any])

# Numba notices an edit to a function's own file, but not to the files that it calls into.
_SOURCES = b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))
_CACHES = Path(numba.config.CACHE_DIR or platformdirs.user_cache_dir("treecourse"))
CACHE = _CACHES / hashlib.sha256(_SOURCES).hexdigest()[:16]


def compiled(function: Function) -> Function:
    """For a function that Python calls, or that makes arrays."""
    return _compile(function)


def inner_loop(function: Function) -> Function:
    """For a function that makes no arrays, and so can skip counting references to them."""
    return _compile(function, _nrt=False, forceinline=True)


def _compile(function: Function, **options: bool) -> Function:
    theirs, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(CACHE)
    try:
        return numba.njit(cache=True, nogil=True, error_model="numpy", **options)(function)
    finally:
        numba.config.CACHE_DIR = theirs
