"""Eight floats that kernels compute with as one, so that eight features are searched at once.

Numba vectorises long loops, but not a running sum for each of a few features. `+ - * /` work lane by lane.
LLVM turns them into whatever vector instructions the processor has.
"""

import math
import operator
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

LANES = 8
_VECTOR = ir.VectorType(ir.DoubleType(), LANES)


def aligned(*shape: int) -> np.ndarray:
    """An empty float table that starts on a cache line."""
    memory = np.empty(math.prod(shape) + LANES)
    start = -memory.ctypes.data % 64 // 8
    return memory[start : start + math.prod(shape)].reshape(shape)


class _LanesType(types.Type):
    pass


_lanes = _LanesType("Lanes")
register_model(_LanesType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))


def _define(operations: list[Any], instruction: str) -> None:
    for operation in operations:
        type_callable(operation)(lambda _: lambda a, b: _lanes if a == b == _lanes else None)
        lower_builtin(operation, _lanes, _lanes)(lambda _, builder, __, args: getattr(builder, instruction)(*args))


_define([operator.add, operator.iadd], "fadd")
_define([operator.sub], "fsub")
_define([operator.mul], "fmul")
_define([operator.truediv], "fdiv")


def _address(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    kind = signature.args[0]
    array, index = context.make_array(kind)(context, builder, args[0]), builder.mul(args[1], args[1].type(LANES))
    first = cgutils.get_item_pointer(context, builder, kind, array, [index], boundscheck=context.enable_boundscheck)
    return builder.bitcast(first, _VECTOR.as_pointer())


@intrinsic
def load(_: Any, table: Any, row: Any) -> Any:
    """`table.reshape(-1, LANES)[row]`, for a flat float64 table."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.load(_address(context, builder, signature, args), align=8, typ=_VECTOR)

    return _lanes(table, types.intp), emit


@intrinsic
def store(_: Any, table: Any, row: Any, value: Any) -> Any:
    """`table.reshape(-1, LANES)[row] = value`."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        builder.store(args[2], _address(context, builder, signature, args), align=8)

    return types.void(table, types.intp, _lanes), emit


@intrinsic
def prefetch(_: Any, array: Any, index: Any) -> Any:
    """Start to bring `array[index]` into the cache. This reads nothing, so any index is safe."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        address = builder.gep(context.make_array(array)(context, builder, args[0]).data, [args[1]])
        int32 = ir.IntType(32)
        hint = builder.module.declare_intrinsic(
            "llvm.prefetch.p0", fnty=ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, int32, int32, int32])
        )
        builder.call(hint, [builder.bitcast(address, cgutils.voidptr_t), int32(0), int32(3), int32(1)])

    return types.void(array, types.intp), emit


@intrinsic
def spread(_: Any, number: Any) -> Any:
    """The number in every lane."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        vector = _VECTOR(None)
        for lane in range(LANES):
            vector = builder.insert_element(vector, args[0], ir.IntType(32)(lane))
        return vector

    return _lanes(types.float64), emit


@intrinsic
def where_less(_: Any, a: Any, b: Any, then: Any, otherwise: Any) -> Any:
    """`np.where(a < b, then, otherwise)`."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.select(builder.fcmp_ordered("<", args[0], args[1]), args[2], args[3])

    return _lanes(_lanes, _lanes, _lanes, _lanes), emit


@intrinsic
def any_less(_: Any, a: Any, b: Any) -> Any:
    """`np.any(a < b)`."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        bits = builder.bitcast(builder.fcmp_ordered("<", *args), ir.IntType(LANES))
        return builder.icmp_unsigned("!=", bits, bits.type(0))

    return types.boolean(_lanes, _lanes), emit
