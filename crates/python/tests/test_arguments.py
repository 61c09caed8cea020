"""What a call takes, and what it refuses."""

import array
import re
from typing import Any

import ml_dtypes
import numpy as np
import pytest
from numpy.testing import assert_array_equal
from programs import ACCUMULATE, ADD, binary, identity, load

import gyre

A = np.arange(12, dtype=np.float32).reshape(3, 4)


class OnlyDLPack:
    """An array of another library."""

    def __init__(self, data: Any, device_type: int = 1) -> None:
        self.data, self.device_type = data, device_type

    def __dlpack__(self, **options: Any) -> Any:
        return self.data.__dlpack__(**options)

    def __dlpack_device__(self) -> tuple[int, int]:
        return self.device_type, 0


def read_only(data: Any) -> Any:
    view = data.view()
    view.flags.writeable = False
    return view


VIEWS = {
    "transposed": A.T,
    "stepped": A[::2, 1::2],
    "reversed": A[::-1, ::-1],
    "broadcast": np.broadcast_to(A[0], (5, 4)),
    "read-only": read_only(A),
    "empty": A[:0],
    "big-endian": A.astype(">f4"),
    "unaligned": np.frombuffer(b"\0" + A.tobytes(), np.float32, offset=1).reshape(3, 4),
    "large": np.arange(1 << 19, dtype=np.float32).reshape(512, -1)[:, ::-1],
}


@pytest.mark.parametrize("name", VIEWS)
def test_any_view_is_read(name: str) -> None:
    view = VIEWS[name]
    assert_array_equal(load(ADD)(view, view), view + view, strict=True)


@pytest.mark.parametrize("wrap", [OnlyDLPack, memoryview])
def test_arrays_of_other_libraries_are_read_and_written(wrap: Any, device: str) -> None:
    total = np.int32([10, 0, 20, 0])
    load(ACCUMULATE, device)(wrap(np.int32([1, 2])), wrap(total[::2]))
    assert_array_equal(total, [11, 0, 22, 0])


def test_an_array_that_may_be_a_copy_is_only_read() -> None:
    class Convertible:
        def __array__(self, dtype: Any = None, copy: Any = None) -> Any:
            return np.int32([1, 2])

    total = np.int32([10, 20])
    load(ACCUMULATE)(Convertible(), total)
    assert_array_equal(total, [11, 22])
    with pytest.raises(gyre.ArgumentError, match="is read-only"):
        load(ACCUMULATE)(total, Convertible())


def test_buffers_of_the_standard_library_are_arrays() -> None:
    total = array.array("i", [1, 2])
    load(ACCUMULATE)(total, total)
    assert list(total) == [2, 4]
    assert_array_equal(identity("tensor<?xui8>")(b"ab"), np.uint8([97, 98]), strict=True)


@pytest.mark.parametrize(
    ("element", "op", "dtype"),
    [
        ("i8", "arith.addi", np.int8),
        ("i16", "arith.addi", np.int16),
        ("i64", "arith.addi", np.int64),
        ("index", "arith.addi", np.int64),
        ("i1", "arith.ori", np.bool_),
        ("f16", "arith.addf", np.float16),
        ("f64", "arith.addf", np.float64),
        ("bf16", "arith.addf", ml_dtypes.bfloat16),
        ("f8E4M3FN", "arith.addf", ml_dtypes.float8_e4m3fn),
    ],
)
def test_each_element_has_its_dtype(element: str, op: str, dtype: Any, device: str) -> None:
    a, b = np.array([0, 1, -2, 3, 0]).astype(dtype), np.array([0, 0, -4, 4, 1]).astype(dtype)
    add = binary(op, f"tensor<5x{element}>", device)
    assert_array_equal(add(a, b), a + b, strict=True)
    assert_array_equal(add(gyre.Array(a, device=device), b), a + b, strict=True)


def test_any_byte_but_zero_is_true(device: str) -> None:
    text = """func.func @main(%truths: tensor<3xi1>) -> tensor<3xi32> {
      %numbers = arith.extui %truths : tensor<3xi1> to tensor<3xi32>
      return %numbers : tensor<3xi32>
    }"""
    truths = np.uint8([0, 2, 255]).view(np.bool_)
    for given in [truths, gyre.Array(truths, device="cpu")]:
        assert_array_equal(load(text, device)(given), [0, 1, 1])


def test_complex_numbers_and_vectors_are_elements(device: str) -> None:
    numbers = np.complex64([1 + 2j, -3j])
    assert_array_equal(identity("tensor<2xcomplex<f32>>", device)(numbers), numbers, strict=True)
    assert_array_equal(identity("memref<4xvector<3xf32>>", device)(A.T.copy()), A.T, strict=True)
    assert_array_equal(identity("vector<3x4xf32>", device)(A), A, strict=True)


@pytest.mark.parametrize(
    ("ty", "given", "expected"),
    [
        ("f32", 0.1, np.float32(0.1)),
        ("f32", 3, np.float32(3)),
        ("f32", np.float32(2), np.float32(2)),
        ("f32", np.array(2, np.float32), np.float32(2)),
        ("bf16", 1.5, ml_dtypes.bfloat16(1.5)),
        ("i4", -8, np.int8(-8)),
        ("i24", 2**24 - 1, np.int32(-1)),
        ("ui24", 2**24 - 1, np.uint32(2**24 - 1)),
        ("ui4", 15, np.uint8(15)),
        ("i8", 255, np.int8(-1)),
        ("i64", -(2**63), np.int64(-(2**63))),
        ("index", np.int32(-5), np.int64(-5)),
        ("i1", True, np.True_),
        ("complex<f32>", 1 - 2j, np.complex64(1 - 2j)),
        ("tensor<f32>", 2.5, np.float32(2.5)),
    ],
)
def test_a_number_takes_the_type_of_its_argument(ty: str, given: Any, expected: Any) -> None:
    assert_array_equal(identity(ty)(given), expected, strict=True)


@pytest.mark.parametrize(
    ("ty", "given", "cause"),
    [
        ("tensor<3x4xf32>", A.astype(np.float64), "the array holds float64, not float32"),
        ("tensor<3x4xf32>", A.T, "the array has the shape (4, 3), not (3, 4)"),
        ("tensor<?xf32>", A, "the array has the shape (3, 4), not (?)"),
        ("tensor<2xbf16>", np.uint16([1, 2]), "the array holds uint16, not bfloat16"),
        ("tensor<1xi4>", np.int8([8]), "the array holds numbers that need more bits"),
        ("tensor<1xi24>", np.int32([1 << 24]), "the array holds numbers that need more bits"),
        ("tensor<2xf32>", [1.0, 2.0], "the list is no array"),
        ("tensor<2xf32>", None, "the NoneType is no array"),
        ("tensor<2xf32>", 1.0, "1.0 is a number, not an array"),
        ("tensor<1xi32>", np.array(["a"]), "the array holds <U1, which gyre lacks"),
        ("tensor<3x4xf32>", np.ma.masked_less(A, 3), "the MaskedArray has a mask"),
        ("tensor<3x4xf32>", OnlyDLPack(A, 2), "the OnlyDLPack isn't in the CPU's memory"),
        ("f32", np.float64(1), "the array holds float64, not float32"),
        ("f32", 2**24 + 1, "16777217 would be rounded"),
        ("f16", 1e6, "1000000.0 is out of its range"),
        ("i32", 1.0, "1.0 is a float"),
        ("i32", True, "True is a bool"),
        ("i8", 256, "256 is out of its range"),
        ("i64", 10**40, f"{10**40} is out of its range"),
        ("i1", 1, "1 is no bool"),
    ],
)
def test_nothing_is_converted(ty: str, given: Any, cause: str) -> None:
    with pytest.raises(gyre.ArgumentError) as caught:
        identity(ty)(given)
    assert str(caught.value) == f"error: argument 0 is %x: {ty}, but {cause}"


def test_an_array_on_a_device_is_checked_too() -> None:
    y = load(ADD)(A, A)
    with pytest.raises(ValueError, match=re.escape("the array has the shape (3, 4), not (12)")):
        identity("tensor<12xf32>")(y)
    with pytest.raises(TypeError, match="the array holds float32, not int32"):
        identity("tensor<3x4xi32>")(y)


def test_a_wrong_count_shows_the_signature() -> None:
    with pytest.raises(TypeError, match=r"takes 2 arguments, not 1\n.*@main\(%a: tensor"):
        load(ADD)(A)


def test_a_memref_is_updated_in_place(device: str) -> None:
    grid = np.zeros((3, 3), ">i4")
    assert load(ACCUMULATE, device)(read_only(np.int32([1, 2, 3])), grid[::-1, 1]) is None
    assert_array_equal(grid, [[0, 3, 0], [0, 2, 0], [0, 1, 0]])


def test_a_large_memref_is_updated_in_place() -> None:
    x = np.arange(1 << 19, dtype=np.int32)
    total = x.copy()
    load(ACCUMULATE)(x, total)
    assert_array_equal(total, 2 * x)


def test_a_memref_gets_the_layout_of_its_type(device: str) -> None:
    text = """!columns = memref<3x4xf32, strided<[1, 5], offset: 2>>
    func.func @main(%m: !columns, %x: f32) {
      %c1 = arith.constant 1 : index
      %c2 = arith.constant 2 : index
      memref.store %x, %m[%c1, %c2] : !columns
      return
    }"""
    m, expected = A.copy(), A.copy()
    expected[1, 2] = -1
    load(text, device)(m, -1.0)
    assert_array_equal(m, expected)
    with pytest.raises(gyre.ArgumentError, match="has another layout"):
        load(text, device)(gyre.Array(A, device=device), -1.0)


def test_a_written_memref_must_be_writeable() -> None:
    with pytest.raises(gyre.ArgumentError, match=r"%total.* is read-only"):
        load(ACCUMULATE)(np.int32([1]), read_only(np.int32([1])))


def test_one_array_passed_twice_is_one_buffer(device: str) -> None:
    text = """func.func @main(%to: memref<i32>, %from: memref<i32>, %x: i32) -> i32 {
      memref.store %x, %to[] : memref<i32>
      %seen = memref.load %from[] : memref<i32>
      return %seen : i32
    }"""
    cell = np.array(1, np.int32)
    assert load(text, device)(cell, cell[...], 7) == cell == 7


def test_other_overlaps_are_refused_if_one_side_is_written() -> None:
    x = np.int32([1, 2, 3, 4])
    with pytest.raises(gyre.ArgumentError, match="overlaps argument 0"):
        load(ACCUMULATE)(x[:3], x[1:])
    load(ACCUMULATE)(x[::2], x[1::2])
    assert_array_equal(x, [1, 3, 3, 7])
