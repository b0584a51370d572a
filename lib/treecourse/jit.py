"""Compile a hot loop with Numba, into a cache that cannot go stale."""

import hashlib
import inspect
import os
import shutil
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from types import ModuleType
from typing import Any, TypeVar, cast

import numba
import numpy as np
import platformdirs
from numba.core import event
from numba.extending import register_jitable

Function = TypeVar("Function", bound=Callable[..., Any])

# Numba notices an edit to a function's own file, but not to the files that it calls into.
_SOURCES = [
    source
    for path in sorted(Path(__file__).parent.rglob("*.py"))
    if b"treecourse.jit" in (source := path.read_bytes()) or path.parent.name == "trees"
]
_CACHES = Path(numba.config.CACHE_DIR or platformdirs.user_cache_dir("treecourse"))
CACHE = _CACHES / hashlib.sha256(b"".join(_SOURCES)).hexdigest()[:16]
# Numba ignores a cache that it cannot write to, so each user copies what an administrator compiled.
_SHARED = Path(sys.prefix, "var", "treecourse", CACHE.name)
with suppress(OSError):
    if _SHARED.is_dir() and not (CACHE.exists() or numba.config.DISABLE_JIT):
        shutil.copytree(_SHARED, CACHE)
    CACHE.mkdir(parents=True, exist_ok=True)
_CAN_KEEP = os.access(CACHE, os.W_OK)

_ALWAYS = {"no_cfunc_wrapper": True, "error_model": "numpy"}

# Numba's `int` keeps a code unsigned, and unsigned mixed with signed would give a float.
signed: Callable[[Any], int] = cast(Any, np.int64)


def compiled(function: Function, **options: object) -> Function:
    """For a function that Python calls. It returns no array, as an interrupt could spoil that."""
    theirs, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(CACHE)
    try:
        return numba.njit(cache=_CAN_KEEP, nogil=True, **_ALWAYS, **options)(function)
    finally:
        numba.config.CACHE_DIR = theirs


def in_place(function: Function) -> Function:
    """For one that makes no arrays, and so can skip counting references to them."""
    return compiled(function, _nrt=False)


def helper(function: Function, **options: object) -> Function:
    """For one that makes no arrays, and that only compiled code calls."""
    return numba.njit(_nrt=False, no_cpython_wrapper=True, **_ALWAYS, **options)(function)


def inner_loop(function: Function) -> Function:
    """For a helper that is called so often that the call itself would count."""
    return helper(function, forceinline=True)


def part(function: Function) -> Function:
    """For a long helper with one caller. Pasted into that, it is not compiled twice."""
    return helper(function, inline="always")


def formulas(module: ModuleType) -> None:
    """Let compiled code call a module's functions, which stay plain Python for everyone else."""
    for _, function in inspect.getmembers(module, inspect.isfunction):
        register_jitable(_nrt=False, forceinline=True, **_ALWAYS)(function)


class _Notice(event.Listener):
    """Explains the wait, the first time that a function is not in the cache."""

    given = False

    def on_start(self, compiling: Any) -> None:
        ours = compiling.data["dispatcher"].py_func.__module__.startswith("treecourse.")
        if ours and not self.given:
            self.given = True
            again = (
                "This happens once for each learner."
                if _CAN_KEEP
                else f"To keep the result, make {_CACHES} writable or set NUMBA_CACHE_DIR."
            )
            # A notebook paints stderr red, and this is no error.
            stream = sys.stdout if "ipykernel" in sys.modules else sys.stderr
            print(f"treecourse is compiling, for a few seconds. {again}", file=stream, flush=True)

    def on_end(self, compiling: Any) -> None:
        pass


event.register("numba:compile", _Notice())
