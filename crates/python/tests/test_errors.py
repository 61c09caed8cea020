"""Sources, and the exceptions for what is wrong with them."""

import pickle
from pathlib import Path
from typing import Any

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from programs import ACCUMULATE, ADD, EXAMPLES, load

import gyre
from gyre._gyre import provoke_panic

UNDEFINED = ADD.replace("%a, %b :", "%a, %c :")


class Module:
    """What MLIR's bindings have."""

    def __str__(self) -> str:
        return ADD


@pytest.mark.parametrize(
    "source", [ADD, ADD.encode(), Module(), "\ufeff// Größe\n" + ADD.replace("\n", "\r\n")]
)
def test_a_source_has_many_forms(source: object) -> None:
    assert gyre.compile(source).functions == ["main"]


def test_an_error_has_its_place(tmp_path: Path) -> None:
    path = tmp_path / "add.mlir"
    path.write_text(UNDEFINED)
    with pytest.raises(gyre.Error) as caught:
        gyre.compile(path)
    for error in [caught.value, pickle.loads(pickle.dumps(caught.value))]:
        assert (error.file, error.line, error.column) == (str(path), 2, 25)
        assert str(error).startswith(f"{path}:2:25: error: {error.message}\n")


def test_an_error_of_the_lowering_has_its_place() -> None:
    text = """gpu.module @kernels {
      gpu.func @wide(%x: memref<f128>) kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
        %y = memref.load %x[] : memref<f128>
        %z = arith.addf %y, %y : f128
        memref.store %z, %x[] : memref<f128>
        gpu.return
      }
    }"""
    with pytest.raises(gyre.Error, match="f128") as caught:
        _ = gyre.compile(text, name="wide.mlir").binaries
    assert (caught.value.file, caught.value.line) == ("wide.mlir", 2)


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (Path("missing.mlir"), "can't read missing.mlir"),
        ("add.mlir", "is the name of a file"),
        (b"ML\xefR\0\0", "bytecode"),
        (b"// \n\xff", "UTF-8"),
        (None, "None"),
        ("module {" * 100_000, "error"),
    ],
    ids=range(6),
)
def test_what_is_no_mlir_is_refused(source: object, cause: str) -> None:
    with pytest.raises(gyre.Error, match=cause):
        gyre.compile(source)


@pytest.mark.parametrize("option", ["target", "floats", "aliasing", "scalars", "workgroup_size"])
def test_a_wrong_option_is_refused(option: str) -> None:
    options: dict[str, Any] = {option: "nonsense"}
    with pytest.raises(gyre.ArgumentError, match="nonsense"):
        gyre.compile(ADD, **options)


def test_a_check_finds_a_mistake() -> None:
    add = gyre.compile(EXAMPLES / "add.mlir").kernel(device="cpu", check=True)
    short, total = np.ones(3, np.float32), np.zeros(4, np.float32)
    with pytest.raises(gyre.Mistake, match="uses index 3 of dimension 0") as caught:
        add(short, short, total)
    assert (caught.value.kind, caught.value.line) == ("out_of_bounds", 10)
    assert_array_equal(total, np.zeros(4))


def test_a_check_of_a_right_program_gives_its_results(device: str) -> None:
    accumulate = gyre.compile(ACCUMULATE).function(device=device, check=True)
    total = np.int32([1, 2])
    accumulate(np.int32([10, 20]), total)
    assert_array_equal(total, [11, 22])


def test_a_check_warns_of_what_it_leaves_out() -> None:
    accumulate, total = gyre.compile(ACCUMULATE).function(device="cpu", check=True), np.int32([1])
    with pytest.warns(RuntimeWarning, match="a written buffer is passed twice"):
        accumulate(total, total)


def test_shapes_that_disagree_leave_the_function_usable(device: str) -> None:
    add, a = load(ADD, device), np.ones((2, 3), np.float32)
    with pytest.raises(gyre.Error) as caught:
        add(a, a.T)
    assert caught.value.line == 2
    assert_array_equal(add(a, a), 2 * a)


@pytest.mark.parametrize(
    "body",
    [
        "%t = tensor.empty() : !huge",
        "%t = arith.constant dense<1.0> : !huge",
        "%x = arith.constant 1.0 : f32  %t = tensor.splat %x : !huge",
        """%m = memref.alloc() : memref<1000000x1000000x100xf32>
        %t = bufferization.to_tensor %m : memref<1000000x1000000x100xf32> to !huge""",
    ],
)
def test_a_size_beyond_all_memory_is_an_error(body: str, device: str) -> None:
    text = f"""!huge = tensor<1000000x1000000x100xf32>
    func.func @main() -> !huge {{ {body}  return %t : !huge }}"""
    with pytest.raises(gyre.Error):
        np.asarray(load(text, device)())


def test_endless_recursion_is_an_error() -> None:
    with pytest.raises(gyre.Mistake) as caught:
        load("func.func @main() { call @main() : () -> ()  return }")()
    assert caught.value.kind == "resources"


def test_a_panic_is_an_exception() -> None:
    with pytest.raises(gyre.InternalError, match="gyre has a bug: on purpose"):
        provoke_panic("on purpose")
    assert gyre.compile(ADD).functions == ["main"]
