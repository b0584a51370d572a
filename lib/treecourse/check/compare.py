"""Whether a result is the expected one, whichever containers hold it."""

import math
from typing import Any

TOLERANCE = 1e-6


def same(result: Any, expected: Any, tolerance: float = TOLERANCE) -> bool:
    """Numbers agree within the tolerance, sequences item by item, and dicts key by key.

    A list, a tuple and an array are all sequences. A Series or a DataFrame serves as a sequence or
    as a dict.
    """
    if hasattr(expected, "to_dict"):
        expected = expected.to_dict()
    if isinstance(expected, dict):
        if hasattr(result, "to_dict") and result.index.is_unique:
            result = result.to_dict()
        return (
            isinstance(result, dict)
            and result.keys() == expected.keys()
            and all(same(result[key], expected[key], tolerance) for key in expected)
        )
    if hasattr(result, "columns"):
        result = result.to_numpy()
    result, expected = (v.tolist() if hasattr(v, "tolist") else v for v in (result, expected))
    if isinstance(expected, list | tuple):
        return (
            isinstance(result, list | tuple)
            and len(result) == len(expected)
            and all(same(r, e, tolerance) for r, e in zip(result, expected, strict=True))
        )
    if is_number(result) and is_number(expected):
        if abs(result) > 1e300 or result != result or expected != expected:
            return result == expected or (result != result and expected != expected)
        return math.isclose(result, expected, rel_tol=1e-9, abs_tol=tolerance)
    return type(result) is type(expected) and result == expected


def is_number(value: Any) -> bool:
    return type(value) in (int, float)
