"""Plain data to JSON text and back. Only data crosses: no method, class or reference does."""

import json
import sys
from collections.abc import Iterator, Mapping, MappingView, Set
from decimal import Decimal
from numbers import Integral, Real
from typing import Any

MAX_DEPTH = 100
MAX_ITEMS = 1_000_000


class NotPlainData(Exception):
    pass


def encode(value: Any) -> str:
    return json.dumps(_Packer().pack(value, 0))


def decode(text: str) -> Any:
    return _unpack(json.loads(text))


class _Packer:
    """A list stays a JSON list. Any other container becomes `{kind: [its parts]}`."""

    def __init__(self) -> None:
        self.items = 0

    def pack(self, value: Any, depth: int) -> Any:
        self.items += 1
        if depth > MAX_DEPTH or self.items > MAX_ITEMS:
            raise NotPlainData(f"a value over {MAX_DEPTH} levels deep or {MAX_ITEMS:,} items long")
        if value is None or isinstance(value, str | bool | int | float):
            return value
        if isinstance(value, Integral):
            return int(value)
        if isinstance(value, Real | Decimal):
            return float(value)
        kind, parts = _take_apart(value)
        packed = [self.pack(part, depth + 1) for part in parts]
        return packed if kind == "list" else packed[0] if kind == "scalar" else {kind: packed}


def _take_apart(value: Any) -> tuple[str, Any]:
    if isinstance(value, list | range | MappingView | Iterator):
        return "list", value
    if isinstance(value, tuple):
        return "tuple", value
    if isinstance(value, Mapping):
        return "dict", (part for pair in value.items() for part in pair)
    if isinstance(value, Set):
        return "frozenset" if isinstance(value, frozenset) else "set", value
    # An array exists only if its library is loaded, and loading one just to ask takes too long.
    if numpy := sys.modules.get("numpy"):
        if isinstance(value, numpy.generic) or (
            isinstance(value, numpy.ndarray) and not value.ndim
        ):
            return "scalar", [value.item()]
        if isinstance(value, numpy.ndarray):
            return "array", [value.dtype.kind, value.shape, value.ravel().tolist()]
    if pandas := sys.modules.get("pandas"):
        if value is pandas.NA:
            return "scalar", [None]
        if isinstance(value, pandas.Index | pandas.api.extensions.ExtensionArray):
            return "list", value
        if isinstance(value, pandas.Series):
            return "series", [value.tolist(), value.index, value.name]
        if isinstance(value, pandas.DataFrame):
            return "frame", [value.to_numpy(object).tolist(), value.index, value.columns]
    raise NotPlainData(f"an object of type {type(value).__name__}")


def _unpack(packed: Any) -> Any:
    if isinstance(packed, list):
        return [_unpack(part) for part in packed]
    if not isinstance(packed, dict):
        return packed
    [(kind, parts)] = packed.items()
    parts = _unpack(parts)
    if container := {"tuple": tuple, "set": set, "frozenset": frozenset}.get(kind):
        return container(parts)
    if kind == "dict":
        return dict(zip(parts[::2], parts[1::2], strict=True))
    if kind == "array":
        import numpy

        dtype = {"b": bool, "i": int, "u": int, "f": float, "U": str}.get(parts[0], object)
        return numpy.array(parts[2], dtype).reshape(parts[1])
    import pandas

    if kind == "series":
        return pandas.Series(parts[0], index=parts[1], name=parts[2])
    return pandas.DataFrame(parts[0], index=parts[1], columns=parts[2])
