"""Compiles MLIR to SPIR-V, and runs it on any Vulkan device.

program = gyre.compile(text)
f = program.function("main")
y = f(a, b)            # NumPy arrays in, a gyre.Array out
np.asarray(f(y, b))    # y has stayed on the device
"""

from ._errors import ArgumentError, Error, InternalError, Mistake
from ._gyre import (
    Array,
    Binary,
    Device,
    Function,
    Kernel,
    Launch,
    Profile,
    Program,
    __version__,
    compile,
    devices,
    opt,
)

__all__ = [
    "ArgumentError",
    "Array",
    "Binary",
    "Device",
    "Error",
    "Function",
    "InternalError",
    "Kernel",
    "Launch",
    "Mistake",
    "Profile",
    "Program",
    "__version__",
    "compile",
    "devices",
    "opt",
]
