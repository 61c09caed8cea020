"""Launches a kernel that takes hours, for a driver that has been given a time limit."""

import os

import numpy as np

import gyre

program = gyre.compile("""gpu.module @kernels {
  gpu.func @square(%seed: i32, %out: memref<i32>) kernel
      attributes {known_block_size = array<i32: 1, 1, 1>} {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %trips = arith.constant 60000 : index
    %last = scf.for %trip = %c0 to %trips step %c1 iter_args(%x = %seed) -> i32 {
      %square = arith.muli %x, %x : i32
      scf.yield %square : i32
    }
    memref.store %last, %out[] : memref<i32>
    gpu.return
  }
}""")
square, out = program.kernel(device="cpu"), gyre.Array(np.int32(0), device="cpu")
try:
    square(-1, out, grid=(4096, 4096))
except gyre.Error as error:
    print(error)
print(out)

out = gyre.Array(np.int32(0), device="cpu")
program.kernel(device="cpu")(-1, out)
print(out.item(), flush=True)

# Unlike a device that is truly lost, this one goes on with its kernel, so nothing may be freed.
os._exit(0)
