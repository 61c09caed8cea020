// map-parallel-loops{threads=32}

func.func @sum(%a: memref<100xf32>) -> f32 {
  %sum = affine.parallel (%i) = (0) to (100) reduce ("addf") -> f32 {
    %x = affine.load %a[%i] : memref<100xf32>
    affine.yield %x : f32
  }
  return %sum : f32
}
