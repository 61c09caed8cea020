"""Writes each model as `linalg` on tensors, and counts its arithmetic operations.

It needs JAX and `iree-base-compiler`.
"""

import argparse
import subprocess
from pathlib import Path
from typing import Any

import jax
from catalogue import MODELS

# This only translates from StableHLO. It optimizes nothing.
TO_LINALG = ["iree-opt", "--iree-stablehlo-input-transformation-pipeline", "--cse"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    folder.mkdir(parents=True, exist_ok=True)
    # Only the CPU backend counts the operations of a program that it hasn't compiled.
    jax.config.update("jax_platforms", "cpu")
    for name, model in MODELS.items():
        lowered = model.lower()
        command = [*TO_LINALG, "-o", str(folder / f"{name}.mlir")]
        subprocess.run(command, input=lowered.as_text(), text=True, check=True)
        analysis: Any = lowered.cost_analysis()
        (folder / f"{name}.operations").write_text(f"{analysis['flops'] * model.trips:.0f}\n")


if __name__ == "__main__":
    main()
