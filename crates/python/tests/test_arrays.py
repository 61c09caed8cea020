"""`gyre.Array`, and the memory behind it."""

import tracemalloc

import ml_dtypes
import numpy as np
import pytest
from numpy.testing import assert_array_equal
from programs import ACCUMULATE, ADD, identity, load

import gyre

MEGABYTE = np.ones((512, 512), np.float32)


def test_an_array_describes_itself(cpu: gyre.Device) -> None:
    array = gyre.Array(np.uint16([[1, 2, 3]]), device=cpu)
    assert (array.shape, array.ndim, array.size, len(array)) == ((1, 3), 2, 3, 1)
    assert (array.dtype, array.device) == (np.uint16, cpu)
    assert repr(array) == f"gyre.Array([[1, 2, 3]], dtype=uint16, on {cpu.name})"


def test_a_long_repr_is_cut_short() -> None:
    array = gyre.Array(np.arange(1000, dtype=np.int32), device="interpreter")
    numbers = "[  0,   1,   2, ..., 997, 998, 999]"
    assert repr(array) == f"gyre.Array({numbers}, shape=(1000,), dtype=int32, on the host)"


def test_both_ways_make_a_copy(device: str) -> None:
    data = np.int32([1, 2])
    array = gyre.Array(data, device=device)
    data[0] = 9
    np.asarray(array)[1] = 9
    assert_array_equal(array.numpy(), np.int32([1, 2]), strict=True)
    assert np.asarray(array, np.float64).dtype == np.float64
    with pytest.raises(ValueError, match="only get a copy"):
        array.__array__(copy=False)


def test_one_item_is_a_number() -> None:
    array = gyre.Array(np.float32(2.5), device="cpu")
    assert (array.item(), float(array), int(array), bool(array)) == (2.5, 2.5, 2, True)
    with pytest.raises(TypeError, match="no length"):
        len(array)


def test_a_memref_is_updated_on_its_device(cpu: gyre.Device) -> None:
    accumulate, total = load(ACCUMULATE), gyre.Array(np.int32([1, 2]), device=cpu)
    for _ in range(3):
        accumulate(total, total)
    assert total.device == cpu
    assert_array_equal(total, [8, 16])


def test_an_array_outlives_its_program() -> None:
    assert_array_equal(load(ADD)(MEGABYTE, MEGABYTE), 2 * MEGABYTE)


def test_dropping_an_array_frees_its_memory(cpu: gyre.Device) -> None:
    before = cpu.allocated_bytes
    array = gyre.Array(MEGABYTE, device=cpu)
    assert cpu.allocated_bytes == before + MEGABYTE.nbytes
    del array
    assert cpu.allocated_bytes == before


def test_a_function_keeps_only_the_memory_of_one_call(cpu: gyre.Device) -> None:
    before = cpu.allocated_bytes
    add, x = load(ADD), gyre.Array(MEGABYTE, device=cpu)
    results = [add(x, x) for _ in range(20)]
    assert cpu.allocated_bytes >= before + 21 * MEGABYTE.nbytes
    results.clear()
    assert cpu.allocated_bytes <= before + 2 * MEGABYTE.nbytes
    del add, x
    assert cpu.allocated_bytes == before


def test_calls_with_numpy_arrays_leak_nothing(cpu: gyre.Device) -> None:
    add = load(ADD)
    levels = []
    for _ in range(40):
        np.asarray(add(MEGABYTE, MEGABYTE))
        levels.append(cpu.allocated_bytes)
    assert max(levels[5:]) <= max(levels[:5])


def test_python_makes_no_copy_of_a_contiguous_argument() -> None:
    add = load(ADD)
    add(MEGABYTE, MEGABYTE)
    tracemalloc.start()
    add(MEGABYTE, MEGABYTE)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < MEGABYTE.nbytes // 10


def test_an_array_serves_any_argument_of_its_items(device: str) -> None:
    data = np.arange(8, dtype=np.int64).reshape(2, 4)
    array = gyre.Array(data, device=device)
    for ty in [
        "memref<?x4xi64>",
        "tensor<2x4xindex>",
        "memref<2xvector<4xi64>>",
        "vector<2x4xi64>",
    ]:
        assert_array_equal(identity(ty, device)(array), data, strict=True)


@pytest.mark.parametrize("dtype", [ml_dtypes.float4_e2m1fn, ml_dtypes.float6_e2m3fn])
def test_floats_of_less_than_a_byte_keep_their_values(dtype: type, device: str) -> None:
    data = np.array([1, -2, 0.5]).astype(dtype)
    assert_array_equal(gyre.Array(data, device=device), data, strict=True)


@pytest.mark.parametrize("dtype", [object, np.longdouble, "datetime64[s]", "i4, f4"])
def test_a_dtype_without_a_type_is_refused(dtype: type) -> None:
    with pytest.raises(gyre.ArgumentError, match="which gyre lacks"):
        gyre.Array(np.zeros(1, dtype))
