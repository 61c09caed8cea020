"""Choosing a function, and what its calls give."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from programs import ACCUMULATE, ADD, COUNT, identity, load

import gyre

A = np.arange(6, dtype=np.float32).reshape(2, 3)

TWO_FUNCTIONS = """\
func.func @one() -> i32 { %x = arith.constant 1 : i32  return %x : i32 }
func.func @two() -> i32 { %x = arith.constant 2 : i32  return %x : i32 }
"""


def test_a_result_is_an_argument_of_the_next_call(device: str) -> None:
    add = load(ADD, device)
    assert_array_equal(add(add(A, A), A), 3 * A, strict=True)


def test_a_result_stays_on_its_device_between_programs(cpu: gyre.Device) -> None:
    y = load(ADD)(A, A)
    z = load(ADD)(y, y)
    assert y.device == z.device == cpu
    assert_array_equal(z, 4 * A)


def test_arrays_pass_between_a_device_and_the_interpreter() -> None:
    on_device, interpreted = load(ADD), load(ADD, "interpreter")
    y = interpreted(on_device(A, A), A)
    assert y.device is None
    assert_array_equal(on_device(y, A), 4 * A)


def test_one_function_takes_any_dynamic_shape(device: str) -> None:
    add = load(ADD, device)
    for shape in [(1, 1), (7, 129), (0, 3), (3, 0), (1, 1)]:
        ones = np.ones(shape, np.float32)
        assert_array_equal(add(ones, ones), 2 * ones, strict=True)


def test_several_results_are_a_tuple_and_numbers_are_numpy_scalars(device: str) -> None:
    text = """func.func @main(%a: tensor<2x3xf32>, %i: index) -> (tensor<2x3xf32>, f32, index) {
      %negated = arith.negf %a : tensor<2x3xf32>
      %item = tensor.extract %negated[%i, %i] : tensor<2x3xf32>
      return %negated, %item, %i : tensor<2x3xf32>, f32, index
    }"""
    negated, item, index = load(text, device)(A, 1)
    assert_array_equal(negated, -A)
    assert (item, type(item), index, type(index)) == (-4, np.float32, 1, np.int64)


def test_a_tensor_is_a_value(device: str) -> None:
    text = """func.func @main(%a: tensor<2x3xf32>) -> tensor<2x3xf32> {
      %r = linalg.add ins(%a, %a : tensor<2x3xf32>, tensor<2x3xf32>)
                      outs(%a : tensor<2x3xf32>) -> tensor<2x3xf32>
      return %r : tensor<2x3xf32>
    }"""
    double = load(text, device)
    for a in [A.copy(), gyre.Array(A, device=device)]:
        assert_array_equal(double(a), 2 * A)
        assert_array_equal(a, A)


def test_a_returned_tensor_does_not_change_with_its_argument(device: str) -> None:
    x = gyre.Array(np.int32([1, 2]), device=device)
    same = identity("tensor<2xi32>", device)(x)
    load(ACCUMULATE, device)(x, x)
    assert_array_equal(x, [2, 4])
    assert_array_equal(same, [1, 2])


def test_a_tensor_does_not_change_with_a_memref_of_the_same_array(device: str) -> None:
    text = """func.func @main(%t: tensor<i32>, %m: memref<i32>, %x: i32) -> i32 {
      memref.store %x, %m[] : memref<i32>
      %old = tensor.extract %t[] : tensor<i32>
      return %old : i32
    }"""
    for cell in [np.array(1, np.int32), gyre.Array(np.int32(1), device=device)]:
        assert (load(text, device)(cell, cell, 2), cell.item()) == (1, 2)


def test_a_function_is_chosen_by_its_name() -> None:
    program = gyre.compile(TWO_FUNCTIONS)
    assert program.functions == ["one", "two"]
    assert (program.function("one")(), program.function("@two")()) == (1, 2)
    with pytest.raises(gyre.Error, match="needs a name"):
        program.function()
    with pytest.raises(gyre.Error, match="no function named 'twoo'; did you mean 'two'"):
        program.function("twoo")


def test_a_device_is_chosen_in_any_way(cpu: gyre.Device) -> None:
    program = gyre.compile(ADD)
    choices: list[gyre.Device | int | str] = [cpu, cpu.index, "cpu", cpu.name[:5].upper()]
    assert {program.function(device=choice).device for choice in choices} == {cpu}
    assert program.function().device in gyre.devices()
    assert program.function(device="interpreter").device is None


@pytest.mark.parametrize("choice", [99, -1, "no such device", 1.5, True])
def test_an_unknown_device_is_refused(choice: int) -> None:
    with pytest.raises(gyre.Error, match="device"):
        gyre.compile(ADD).function(device=choice)


def test_prints_go_to_the_stdout_of_python(capsys: pytest.CaptureFixture[str]) -> None:
    assert load(COUNT)(3) == 3
    assert capsys.readouterr().out == "counting\n"


def test_a_profile_has_the_result_and_each_launch() -> None:
    profile = gyre.compile(ADD, name="add.mlir").function(device="cpu").profile(A, A)
    assert_array_equal(profile.result, 2 * A)
    [launch] = profile.launches
    assert launch.source == "add.mlir:2"
    assert launch.seconds is not None
    assert launch.kernel in repr(profile)
    assert launch.kernel in repr(launch)


def test_reprs_say_what_an_object_is(cpu: gyre.Device) -> None:
    program = gyre.compile(ACCUMULATE, name="sum.mlir")
    assert repr(program) == "<gyre.Program sum.mlir; functions: main>"
    signature = "@main(%x: memref<?xi32>, %total: memref<?xi32>)"
    assert repr(program.function(device=cpu)) == f"<gyre.Function {signature} on {cpu.name}>"
    assert repr(cpu) == f"<gyre.Device {cpu.index}: {cpu.name} (CPU)>"
