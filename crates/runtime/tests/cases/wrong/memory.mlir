memref.global constant @table : memref<i32> = dense<1>

func.func private @local() -> memref<i32> {
  %local = memref.alloca() : memref<i32>
  return %local : memref<i32>
}

func.func private @forever() {
  call @forever() : () -> ()
  return
}

func.func @negative_index() {
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  %m = memref.alloc(%c3) : memref<?xi32>
  %before = arith.subi %c0, %c3 : index
  %x = memref.load %m[%before] : memref<?xi32>
  return
}

func.func @outside_a_view() {
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  %m = memref.alloc() : memref<4x4xi32>
  %corner = memref.subview %m[0, 0] [2, 2] [1, 1]
    : memref<4x4xi32> to memref<2x2xi32, strided<[4, 1]>>
  %x = memref.load %corner[%c0, %c3] : memref<2x2xi32, strided<[4, 1]>>
  return
}

func.func @view_outside_its_source() {
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  %m = memref.alloc() : memref<4x4xi32>
  %rest = memref.subview %m[0, %c3] [2, 2] [1, 1]
    : memref<4x4xi32> to memref<2x2xi32, strided<[4, 1], offset: ?>>
  return
}

func.func @view_outside_its_buffer() {
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  %m = memref.alloc(%c3) : memref<?xi32>
  %more = memref.reinterpret_cast %m to offset: [0], sizes: [8], strides: [1]
    : memref<?xi32> to memref<8xi32>
  %x = memref.load %more[%c3] : memref<8xi32>
  return
}

func.func @too_few_bytes() {
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  %bytes = memref.alloc() : memref<8xi8>
  %words = memref.view %bytes[%c3][] : memref<8xi8> to memref<2xi32>
  return
}

func.func @vector_past_the_row() {
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  %m = memref.alloc() : memref<4x4xi32>
  %v = vector.load %m[%c0, %c3] : memref<4x4xi32>, vector<2xi32>
  return
}

func.func @false_promise_of_bounds() {
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  %m = memref.alloc(%c3) : memref<?xi32>
  %pad = arith.constant 0 : i32
  %v = vector.transfer_read %m[%c0], %pad {in_bounds = [true]} : memref<?xi32>, vector<4xi32>
  return
}

func.func @untrue_cast() {
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  %m = memref.alloc(%c3) : memref<?xi32>
  %four = memref.cast %m : memref<?xi32> to memref<4xi32>
  return
}

func.func @copy_of_another_size() {
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  %m = memref.alloc(%c3) : memref<?xi32>
  %n = memref.alloc(%c0) : memref<?xi32>
  memref.copy %m, %n : memref<?xi32> to memref<?xi32>
  return
}

func.func @freed_twice() {
  %m = memref.alloc() : memref<4x4xi32>
  memref.dealloc %m : memref<4x4xi32> // once
  memref.dealloc %m : memref<4x4xi32> // twice
  return
}

func.func @old_buffer_after_realloc() {
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  %m = memref.alloc(%c3) : memref<?xi32>
  %more = memref.realloc %m : memref<?xi32> to memref<8xi32>
  %x = memref.load %m[%c0] : memref<?xi32>
  return
}

func.func @returned_local() {
  %local = call @local() : () -> memref<i32>
  %x = memref.load %local[] : memref<i32>
  return
}

func.func @freed_local() {
  %local = memref.alloca() : memref<i32>
  memref.dealloc %local : memref<i32>
  return
}

func.func @written_constant() {
  %one = arith.constant 1 : i32
  %table = memref.get_global @table : memref<i32>
  memref.store %one, %table[] : memref<i32>
  return
}

func.func @huge_buffer() {
  %m = memref.alloc() : memref<4000000x4000000xi32>
  return
}

func.func @endless_recursion() {
  call @forever() : () -> ()
  return
}

func.func @free_a_part() {
  %all = memref.alloc() : memref<4xi32>
  %part = memref.subview %all[1] [2] [1] : memref<4xi32> to memref<2xi32, strided<[1], offset: 1>>
  memref.dealloc %part : memref<2xi32, strided<[1], offset: 1>>
  return
}

func.func @copy_over_its_source() {
  %all = memref.alloc() : memref<4xi32>
  %head = memref.subview %all[0] [3] [1] : memref<4xi32> to memref<3xi32, strided<[1]>>
  %tail = memref.subview %all[1] [3] [1] : memref<4xi32> to memref<3xi32, strided<[1], offset: 1>>
  memref.copy %head, %tail : memref<3xi32, strided<[1]>> to memref<3xi32, strided<[1], offset: 1>>
  return
}

func.func @use_after_a_conditional_dealloc() {
  %yes = arith.constant true
  %m = memref.alloc() : memref<i1>
  bufferization.dealloc (%m : memref<i1>) if (%yes)
  memref.store %yes, %m[] : memref<i1>
  return
}
