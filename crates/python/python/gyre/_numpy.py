"""What the extension asks of NumPy. It is imported at its first use, so the command needs none."""

import contextlib
import importlib
import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._errors import Error

_DLPACK_CPU_DEVICES = (1, 3)  # Ordinary and pinned memory.

# A larger array isn't fetched from its device only to be shown.
_MOST_SHOWN_ITEMS = 1 << 20


def view(value: Any) -> NDArray[Any] | str:
    """An object as an array that is writeable only if it shares its memory, or else why not."""
    if type(value) is np.ndarray:
        return value
    if isinstance(value, np.generic):
        return _read_only(value)
    if isinstance(value, np.ndarray):
        return "has a mask" if np.ma.isMaskedArray(value) else np.asarray(value)
    cause = "is no array"
    if hasattr(value, "__dlpack__"):
        if value.__dlpack_device__()[0] not in _DLPACK_CPU_DEVICES:
            return "isn't in the CPU's memory"
        try:
            return np.from_dlpack(value)
        except (BufferError, RuntimeError, TypeError) as error:
            cause = f"can't be read through DLPack: {error}"
    try:
        return np.asarray(memoryview(value))
    except (BufferError, TypeError, ValueError):
        pass
    if hasattr(value, "__array__"):
        try:
            return _read_only(value)
        except (RuntimeError, TypeError) as error:
            cause = f"can't become a NumPy array: {error}"
    return cause


def _read_only(value: Any) -> NDArray[Any]:
    array: NDArray[Any] = np.asarray(value).view()
    array.flags.writeable = False
    return array


def _little_endian(dtype: np.dtype[Any]) -> np.dtype[Any]:
    return dtype if dtype.isnative else dtype.newbyteorder("<")


def items(array: NDArray[Any]) -> NDArray[np.uint8]:
    """The bytes of an array, row by row. They are a copy only if they have to be."""
    return np.ascontiguousarray(array, _little_endian(array.dtype)).reshape(-1).view(np.uint8)


def store(array: NDArray[Any], changed: NDArray[np.uint8]) -> None:
    """Updates an array after its `items` have changed."""
    if not np.may_share_memory(array, changed):
        array[...] = changed.view(_little_endian(array.dtype)).reshape(array.shape)


def are_same(one: NDArray[Any], other: NDArray[Any]) -> bool:
    """Whether two arrays are the same view of the same memory."""
    return one.__array_interface__["data"][0] == other.__array_interface__["data"][0] and (
        (one.dtype, one.shape, one.strides) == (other.dtype, other.shape, other.strides)
    )


def overlap(one: NDArray[Any], other: NDArray[Any]) -> bool:
    return bool(np.shares_memory(one, other))


def dtype(name: str, is_extended: bool) -> np.dtype[Any]:
    if is_extended:
        try:
            importlib.import_module("ml_dtypes")
        except ImportError as error:
            raise ImportError(f"NumPy has {name} only with 'pip install ml_dtypes'") from error
    return np.dtype(name)


def from_items(data: NDArray[np.uint8], dtype: np.dtype[Any], shape: list[int]) -> NDArray[Any]:
    return data.view(dtype).reshape(shape)


def describe(array: Any, dtype_name: str, place: str) -> str:
    """The `repr` of a `gyre.Array`."""
    prefix, numbers = "gyre.Array(", "..."
    if math.prod(array.shape) <= _MOST_SHOWN_ITEMS:
        # The array may be lost, or need ml_dtypes.
        with contextlib.suppress(Error, ImportError):
            numbers = np.array2string(array.numpy(), separator=", ", prefix=prefix, threshold=100)
    shape = f"shape={array.shape}, " if "..." in numbers or numbers == "[]" else ""
    return f"{prefix}{numbers}, {shape}dtype={dtype_name}, {place})"
