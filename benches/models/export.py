"""Writes each model as `linalg` on tensors. It needs JAX and `iree-base-compiler`."""

import argparse
import subprocess
from pathlib import Path

from catalogue import MODELS

# This only translates from StableHLO. It optimizes nothing.
TO_LINALG = ["iree-opt", "--iree-stablehlo-input-transformation-pipeline", "--cse"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    folder.mkdir(parents=True, exist_ok=True)
    for name, model in MODELS.items():
        command = [*TO_LINALG, "-o", str(folder / f"{name}.mlir")]
        subprocess.run(command, input=model.lower().as_text(), text=True, check=True)


if __name__ == "__main__":
    main()
