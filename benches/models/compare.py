"""Checks and times each model on a GPU, in gyre and in XLA, and prints a table.

It needs the package `gyre`, JAX with CUDA, and the folder that `export.py` has written.
"""

import argparse
import statistics
import timeit
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import jax
import numpy as np
from catalogue import MODELS, Model

import gyre

CALLS = 50

#: How far a result may be from XLA's, as a share of its own size plus the typical one.
TOLERANCE = 2e-3

#: What NVIDIA states for an H100 SXM: bytes a second, and operations a second without sparsity.
BANDWIDTH = 3.35e12
ARITHMETIC: dict[type, float] = {np.float32: 67e12, np.float16: 989e12, np.int8: 1979e12}


@dataclass(frozen=True)
class Timing:
    """The seconds of one call, and the bytes of its arguments and results."""

    gyre: float
    xla: float
    size: int


def compile_with_xla(model: Model) -> jax.stages.Compiled:
    with jax.default_matmul_precision("highest"):
        return model.lower().compile()


def median_time(call: Callable[[], Any]) -> float:
    return statistics.median(timeit.repeat(call, number=1, repeat=CALLS))


def compare(source: Path, model: Model, peer: jax.stages.Compiled) -> Timing:
    """Both sides have their arguments on the device, and wait for their results."""
    function, inputs = gyre.compile(source).function(), model.inputs()
    ours, theirs = [gyre.Array(array) for array in inputs], jax.device_put(inputs)
    expected = [np.asarray(array) for array in jax.tree.leaves(peer(*theirs))]
    for found, right in zip(jax.tree.leaves(function(*ours)), expected, strict=True):
        tolerance = TOLERANCE if np.issubdtype(right.dtype, np.floating) else 0
        if not np.allclose(found, right, tolerance, tolerance * np.abs(right).mean()):
            raise SystemExit(f"{source}: gyre's result differs from XLA's")
    return Timing(
        gyre=median_time(lambda: function(*ours)),
        xla=median_time(lambda: jax.block_until_ready(peer(*theirs))),
        size=sum(array.nbytes for array in inputs + expected),
    )


def share_of_device(model: Model, operations: int, timing: Timing) -> str:
    """The larger of the shares of the bandwidth and of the arithmetic that gyre reaches."""
    seconds, limit = max(
        (timing.size * model.passes / BANDWIDTH, "bandwidth"),
        (operations / ARITHMETIC[model.dtype], "arithmetic"),
    )
    return f"{seconds / timing.gyre:.0%} of {limit}"


def row(name: str, ours: float, theirs: float, share: str) -> str:
    return f"| {name} | {ours * 1e6:.0f} | {theirs * 1e6:.0f} | {theirs / ours:.2f} | {share} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("names", nargs="*", default=list(MODELS))
    options = parser.parse_args()
    models = [MODELS[name] for name in options.names]
    with ThreadPoolExecutor() as pool:
        peers = list(pool.map(compile_with_xla, models))

    print("| model | gyre, µs | XLA, µs | faster | gyre reaches |\n|---|---|---|---|---|")
    timings = []
    for name, model, peer in zip(options.names, models, peers, strict=True):
        timing = compare(options.folder / f"{name}.mlir", model, peer)
        timings.append(timing)
        operations = int((options.folder / f"{name}.operations").read_text())
        share = share_of_device(model, operations, timing)
        print(row(name, timing.gyre, timing.xla, share), flush=True)
    ours = statistics.geometric_mean(timing.gyre for timing in timings)
    theirs = statistics.geometric_mean(timing.xla for timing in timings)
    print(row("geometric mean", ours, theirs, ""))


if __name__ == "__main__":
    main()
