"""What the wheel installs."""

import inspect
import json
import os
import subprocess
import sys
from importlib import metadata
from pathlib import Path

import pytest
from programs import ADD, EXAMPLES

import gyre

COMMAND = Path(sys.executable).with_name("gyre")


def run(*words: str | Path, **variables: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run(
        words, capture_output=True, text=True, check=False, env=os.environ | variables
    )


def test_the_command_writes_the_same_binary_and_reflection(tmp_path: Path) -> None:
    source = EXAMPLES / "saxpy.mlir"
    assert run(COMMAND, "compile", source, "-o", f"{tmp_path}/", "--reflect").returncode == 0
    [binary] = gyre.compile(source).binaries
    assert (tmp_path / "saxpy.spv").read_bytes() == bytes(binary)
    assert json.loads((tmp_path / "saxpy.reflect.json").read_text()) == binary.reflection


def test_the_command_prints_the_same_error(tmp_path: Path) -> None:
    source = tmp_path / "wrong.mlir"
    source.write_text(ADD.replace("arith.addf", "arith.adf"))
    with pytest.raises(gyre.Error) as caught:
        gyre.compile(source)
    ended = run(COMMAND, "compile", source)
    assert (ended.returncode, ended.stderr) == (1, f"{caught.value}\n")


def test_the_module_is_the_command_too() -> None:
    assert run(sys.executable, "-m", "gyre", "--version").stdout == f"gyre {gyre.__version__}\n"


def test_it_needs_only_numpy() -> None:
    [requirement] = metadata.requires("gyre") or []
    assert requirement.startswith("numpy")
    assert metadata.version("gyre") == gyre.__version__


def test_without_a_driver_the_interpreter_stands_in(tmp_path: Path) -> None:
    script = f"""
import gyre, numpy as np
x = np.ones((1, 1), np.float32)
print(gyre.devices(), gyre.compile({ADD!r}).function()(x, x))
"""
    missing = str(tmp_path / "missing.json")
    ended = run(sys.executable, "-c", script, VK_ICD_FILENAMES=missing, VK_DRIVER_FILES=missing)
    assert ended.stdout == "[] gyre.Array([[2.]], dtype=float32, on the host)\n"
    assert "RuntimeWarning: there is no Vulkan device" in ended.stderr


@pytest.mark.parametrize("name", [name for name in gyre.__all__ if name != "__version__"])
def test_all_that_is_public_has_a_docstring(name: str) -> None:
    item = getattr(gyre, name)
    assert item.__doc__
    for member, value in vars(item).items() if inspect.isclass(item) else []:
        assert member.startswith("_") or value is None or value.__doc__, member


def test_running_out_of_memory_is_an_error() -> None:
    ended = run(sys.executable, Path(__file__).with_name("exhaust_memory.py"))
    assert ended.returncode == 0, ended.stderr
    on_device, on_host, last_item = ended.stdout.splitlines()
    assert on_device.startswith("the device has no memory left")
    # The buffer that a read passes through may be what fails first.
    assert on_host.startswith(("the host has no room", "the device has no memory left"))
    assert last_item == "7"


def test_a_lost_device_is_opened_again() -> None:
    # Mesa declares a device lost when a wait takes so many milliseconds.
    script = Path(__file__).with_name("lose_device.py")
    ended = run(sys.executable, script, MESA_VK_MAX_TIMEOUT="5000")
    assert ended.stdout.splitlines() == [
        "error: the device was lost; a kernel may have run for too long, or the driver crashed",
        "note: program.function() opens it again, without the arrays that were there",
        "gyre.Array(..., shape=(), dtype=int32, lost)",
        "1",
    ], ended.stderr
