"""Small programs that several test files run."""

from pathlib import Path

import gyre

EXAMPLES = Path(__file__).parents[3] / "examples"

ADD = """\
func.func @main(%a: tensor<?x?xf32>, %b: tensor<?x?xf32>) -> tensor<?x?xf32> {
  %sum = arith.addf %a, %b : tensor<?x?xf32>
  return %sum : tensor<?x?xf32>
}
"""

ACCUMULATE = """\
func.func @main(%x: memref<?xi32>, %total: memref<?xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = memref.dim %total, %c0 : memref<?xi32>
  scf.parallel (%i) = (%c0) to (%n) step (%c1) {
    %new = memref.load %x[%i] : memref<?xi32>
    %old = memref.load %total[%i] : memref<?xi32>
    %sum = arith.addi %old, %new : i32
    memref.store %sum, %total[%i] : memref<?xi32>
  }
  return
}
"""

COUNT = """\
func.func @main(%n: i64) -> i64 {
  %c0 = arith.constant 0 : i64
  %c1 = arith.constant 1 : i64
  vector.print str "counting\\n"
  %count = scf.for %i = %c0 to %n step %c1 iter_args(%before = %c0) -> i64 : i64 {
    %after = arith.addi %before, %c1 : i64
    scf.yield %after : i64
  }
  return %count : i64
}
"""


def load(text: str, device: str = "cpu") -> gyre.Function:
    return gyre.compile(text).function(device=device)


def identity(ty: str, device: str = "cpu") -> gyre.Function:
    return load(f"func.func @main(%x: {ty}) -> {ty} {{ return %x : {ty} }}", device)


def binary(op: str, ty: str, device: str = "cpu") -> gyre.Function:
    body = f"%r = {op} %a, %b : {ty}  return %r : {ty}"
    return load(f"func.func @main(%a: {ty}, %b: {ty}) -> {ty} {{ {body} }}", device)
