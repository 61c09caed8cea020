"""Single kernels, binaries and passes."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from programs import ADD, EXAMPLES

import gyre

X = np.arange(100, dtype=np.float32)


def test_a_kernel_runs_in_its_grid(device: str) -> None:
    add = gyre.compile(EXAMPLES / "add.mlir").kernel("main", device=device)
    assert (add.name, add.workgroup_size) == ("main", (64, 1, 1))
    total = np.zeros_like(X)
    add(X, X, total)
    assert_array_equal(total, np.where(X < 64, 2 * X, 0))
    add(X, X, total, grid=(2, 1))
    assert_array_equal(total, 2 * X)


def test_a_kernel_takes_numbers_and_arrays_on_its_device() -> None:
    saxpy = gyre.compile(EXAMPLES / "saxpy.mlir").kernel(device="cpu")
    x = np.arange(1000, dtype=np.float32)
    y = gyre.Array(x, device="cpu")
    saxpy(2.0, 1000, x, y, grid=16)
    [launch] = saxpy.profile(0.5, 1000, x, y, grid=16).launches
    assert (launch.grid, launch.workgroup_size) == ((16, 1, 1), (64, 1, 1))
    assert_array_equal(y, 3.5 * x)


@pytest.mark.parametrize("grid", [(), (1, 1, 1, 1), -1, 1.5, "1", 2**32, 2**30])
def test_a_wrong_grid_is_refused(grid: int) -> None:
    add = gyre.compile(EXAMPLES / "add.mlir").kernel(device="cpu")
    with pytest.raises(gyre.ArgumentError, match="grid"):
        add(X, X, X.copy(), grid=grid)


def test_kernels_have_names() -> None:
    program = gyre.compile(EXAMPLES / "add.mlir")
    assert (program.kernels, program.functions) == (["kernels::main"], [])
    assert repr(program.kernel("kernels::main", device="interpreter")) == (
        "<gyre.Kernel @main(%a: memref<?xf32>, %b: memref<?xf32>, %sum: memref<?xf32>) "
        "in the interpreter, in workgroups of (64, 1, 1)>"
    )
    with pytest.raises(gyre.Error, match="no kernel is named 'add'"):
        program.kernel("add")
    with pytest.raises(gyre.Error, match=r"program\.kernel\(\) prepares a kernel"):
        program.function()


def test_an_option_supplies_the_workgroup_size() -> None:
    text = """gpu.module @kernels { gpu.func @ids(%out: memref<4xindex>) kernel {
      %i = gpu.thread_id x
      memref.store %i, %out[%i] : memref<4xindex>
      gpu.return
    } }"""
    with pytest.raises(gyre.Error, match="has no workgroup size"):
        gyre.compile(text).kernel()
    out = np.zeros(4, np.int32)
    gyre.compile(text, workgroup_size=4).kernel(device="cpu")(out)
    assert_array_equal(out, [0, 1, 2, 3])


def test_a_binary_has_words_and_reflection() -> None:
    [binary] = gyre.compile(EXAMPLES / "saxpy.mlir", scalars="push-constants").binaries
    assert (binary.name, binary.words[0], binary.weights) == ("kernels", 0x07230203, None)
    assert bytes(binary) == binary.words.tobytes()
    assert "PushConstant" in binary.disassemble()
    [entry] = binary.reflection["entry_points"]
    assert (entry["name"], len(entry["bindings"])) == ("main", 2)
    assert repr(binary) == f"<gyre.Binary @kernels: {len(binary.words)} words; entry points: main>"


def test_the_target_is_an_option() -> None:
    program = gyre.compile(EXAMPLES / "add.mlir", target="opencl")
    assert "OpCapability Kernel" in program.binaries[0].disassemble()
    with pytest.raises(gyre.Error, match="the target is OpenCL, and gyre runs kernels on Vulkan"):
        program.kernel(device="cpu")


def test_the_constants_of_a_program_on_tensors_are_its_weights() -> None:
    text = f"""func.func @main(%a: tensor<100xf32>) -> tensor<100xf32> {{
      %weights = arith.constant dense<{X.tolist()}> : tensor<100xf32>
      %product = arith.mulf %a, %weights : tensor<100xf32>
      return %product : tensor<100xf32>
    }}"""
    [binary] = gyre.compile(text).binaries
    assert binary.weights == X.tobytes()


def test_opt_runs_a_pipeline_with_or_without_its_anchor() -> None:
    text = """func.func @two() -> i32 {
      %one = arith.constant 1 : i32
      %two = arith.addi %one, %one : i32
      return %two : i32
    }"""
    assert "arith.addi" in gyre.opt(text)
    assert "arith.constant 2 : i32" in gyre.opt(text, "canonicalize")
    assert gyre.opt(text, "builtin.module(func.func(canonicalize))") == gyre.opt(
        text, "canonicalize, cse"
    )
    with pytest.raises(gyre.ArgumentError, match="canonicalise"):
        gyre.opt(text, "canonicalise")


def test_opt_prints_and_keeps_generic_ops() -> None:
    assert '"arith.addf"' in gyre.opt(ADD, generic=True)
    assert '"toy.op"' in gyre.opt('"toy.op"() : () -> ()', allow_unregistered=True)
