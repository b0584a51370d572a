"""Two processor instructions that Numba has no word for. Boosting counts its rows with them."""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, type_callable

import treecourse.jit  # noqa: F401 (which keys the compile cache on this file too)


def add_four(lines: np.ndarray, line: int, sums: tuple[float, float, float, float]) -> None:
    lines[line] += sums


@type_callable(add_four)
def _(context: Any) -> Any:
    return lambda lines, line, sums: types.void


@lower_builtin(add_four, types.float64[:, ::1], types.Integer, types.UniTuple(types.float64, 4))
def _(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    """The same as one vector addition."""
    (lines, line, sums), four = arguments, ir.VectorType(ir.DoubleType(), 4)
    data = context.make_array(signature.args[0])(context, builder, lines).data
    line = context.cast(builder, line, signature.args[1], types.intp)
    address, vector = builder.gep(builder.bitcast(data, four.as_pointer()), [line]), four(None)
    for s in range(4):
        vector = builder.insert_element(vector, builder.extract_value(sums, s), ir.IntType(32)(s))
    builder.store(builder.fadd(builder.load(address, align=8), vector), address, align=8)
    return context.get_dummy_value()


def prefetch(array: np.ndarray, row: int) -> None:
    """Start to fetch a row from memory, without waiting for it."""


@type_callable(prefetch)
def _(context: Any) -> Any:
    return lambda array, row: types.void


@lower_builtin(prefetch, types.Array, types.Integer)
def _(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    array = context.make_array(signature.args[0])(context, builder, arguments[0])
    row = context.cast(builder, arguments[1], signature.args[1], types.intp)
    offset = builder.mul(row, builder.extract_value(array.strides, 0))
    address = builder.gep(builder.bitcast(array.data, cgutils.voidptr_t), [offset])
    flag = ir.IntType(32)
    kind = ir.FunctionType(ir.VoidType(), [address.type, flag, flag, flag])
    instruction = builder.module.declare_intrinsic("llvm.prefetch", [address.type], kind)
    builder.call(instruction, [address, flag(0), flag(3), flag(1)])  # to read, to keep, as data
    return context.get_dummy_value()
