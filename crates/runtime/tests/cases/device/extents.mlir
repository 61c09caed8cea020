!open = memref<?x?x?x?x?x?x?x?xi32, strided<[?, ?, ?, ?, ?, ?, ?, ?], offset: ?>>
!fixed = memref<1x1x1x1x1x1x1x2xi32>

func.func private @add(%a: !open, %b: !open, %c: !open, %sum: !open, %k: i32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
      threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1) {
    %x = memref.load %a[%c0, %c0, %c0, %c0, %c0, %c0, %c0, %c1] : !open
    %y = memref.load %b[%c0, %c0, %c0, %c0, %c0, %c0, %c0, %c0] : !open
    %z = memref.load %c[%c0, %c0, %c0, %c0, %c0, %c0, %c0, %c1] : !open
    %two = arith.addi %x, %y : i32
    %three = arith.addi %two, %z : i32
    %all = arith.muli %three, %k : i32
    memref.store %all, %sum[%c0, %c0, %c0, %c0, %c0, %c0, %c0, %c1] : !open
    gpu.terminator
  }
  return
}

memref.global constant @numbers : !fixed = dense<[[[[[[[[3, 20]]]]]]]]>

// Sizes, strides and offsets take 272 bytes, which is more than devices can push.
func.func @more_extents_than_push_constants() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %numbers = memref.get_global @numbers : !fixed
  %result = memref.alloc() : !fixed
  %in = memref.cast %numbers : !fixed to !open
  %out = memref.cast %result : !fixed to !open
  affine.for %i = 1 to 3 {
    %k = arith.index_cast %i : index to i32
    func.call @add(%in, %in, %in, %out, %k) : (!open, !open, !open, !open, i32) -> ()
    %sum = memref.load %result[%c0, %c0, %c0, %c0, %c0, %c0, %c0, %c1] : !fixed
    vector.print %sum : i32
  }
  return
}
