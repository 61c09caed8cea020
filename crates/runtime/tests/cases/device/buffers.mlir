memref.global "private" @counter : memref<1xi32> = dense<5>

// The host and the kernels take turns on a global.
func.func @global() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %own = memref.get_global @counter : memref<1xi32>
  scf.for %trip = %c0 to %c3 step %c1 {
    %old = memref.load %own[%c0] : memref<1xi32>
    %ten = arith.constant 10 : i32
    %new = arith.addi %old, %ten : i32
    memref.store %new, %own[%c0] : memref<1xi32>
    func.call @double_counter() : () -> ()
  }
  %own_all = vector.load %own[%c0] : memref<1xi32>, vector<1xi32>
  vector.print %own_all : vector<1xi32>
  return
}

func.func private @double_counter() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
      threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1) {
    %counter = memref.get_global @counter : memref<1xi32>
    %x = memref.load %counter[%c0] : memref<1xi32>
    %y = arith.addi %x, %x : i32
    memref.store %y, %counter[%c0] : memref<1xi32>
    gpu.terminator
  }
  return
}

// Writes `first`, and then reads `second`.
func.func private @write_then_read(%first: memref<?xi32>, %second: memref<?xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
      threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1) {
    %seven = arith.constant 7 : i32
    %before = memref.load %second[%c0] : memref<?xi32>
    memref.store %seven, %first[%c0] : memref<?xi32>
    %after = memref.load %second[%c0] : memref<?xi32>
    %change = arith.subi %after, %before : i32
    %size = memref.dim %first, %c0 : memref<?xi32>
    %last = arith.subi %size, %c1 : index
    memref.store %change, %first[%last] : memref<?xi32>
    gpu.terminator
  }
  return
}

func.func private @view(%bytes: memref<32xi8>, %shift: index) -> memref<?xi32> {
  %c3 = arith.constant 3 : index
  %view = memref.view %bytes[%shift][%c3] : memref<32xi8> to memref<?xi32>
  return %view : memref<?xi32>
}

func.func private @at_shifts(%one: index, %other: index) {
  %c0 = arith.constant 0 : index
  %bytes = gpu.alloc () : memref<32xi8>
  %fill = arith.constant 1 : i8
  gpu.memset %bytes, %fill : memref<32xi8>, i8
  %first = func.call @view(%bytes, %one) : (memref<32xi8>, index) -> memref<?xi32>
  %second = func.call @view(%bytes, %other) : (memref<32xi8>, index) -> memref<?xi32>
  func.call @write_then_read(%first, %second) : (memref<?xi32>, memref<?xi32>) -> ()
  %words = memref.view %bytes[%c0][] : memref<32xi8> to memref<8xi32>
  %words_all = vector.load %words[%c0] : memref<8xi32>, vector<8xi32>
  vector.print %words_all : vector<8xi32>
  return
}

// Apart, the same, and both again where Vulkan can't start a binding.
func.func @views_of_bytes() {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %c16 = arith.constant 16 : index
  %c20 = arith.constant 20 : index
  func.call @at_shifts(%c0, %c16) : (index, index) -> ()
  func.call @at_shifts(%c0, %c0) : (index, index) -> ()
  func.call @at_shifts(%c4, %c20) : (index, index) -> ()
  func.call @at_shifts(%c4, %c4) : (index, index) -> ()
  return
}

func.func private @negate_first(%other: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %pair = memref.alloc() : memref<2xindex>
  memref.store %c3, %pair[%c0] : memref<2xindex>
  memref.store %other, %pair[%c1] : memref<2xindex>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
      threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1) {
    %x = memref.load %pair[%c0] : memref<2xindex>
    %y = arith.subi %c0, %x : index
    memref.store %y, %pair[%c0] : memref<2xindex>
    gpu.terminator
  }
  %words = vector.load %pair[%c0] : memref<2xindex>, vector<2xindex>
  %signed = arith.index_cast %words : vector<2xindex> to vector<2xi64>
  vector.print %signed : vector<2xi64>
  return
}

// An index that a kernel doesn't touch keeps its 64 bits.
func.func @indices() {
  %small = arith.constant -9 : index
  %large = arith.constant 5000000000 : index
  func.call @negate_first(%small) : (index) -> ()
  func.call @negate_first(%large) : (index) -> ()
  return
}

// Copies from the device, onto a part of a buffer there, and after the source has been freed.
func.func @copies() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c6 = arith.constant 6 : index
  %numbers = gpu.alloc () : memref<6xi8>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
      threads(%tx, %ty, %tz) in (%sx = %c6, %sy = %c1, %sz = %c1) {
    %x = arith.index_cast %tx : index to i8
    memref.store %x, %numbers[%tx] : memref<6xi8>
    gpu.terminator
  }
  %copy = gpu.alloc () : memref<6xi8>
  gpu.memcpy %copy, %numbers : memref<6xi8>, memref<6xi8>
  %from = memref.subview %numbers[3] [3] [1] : memref<6xi8> to memref<3xi8, strided<[1], offset: 3>>
  %to = memref.subview %copy[1] [3] [1] : memref<6xi8> to memref<3xi8, strided<[1], offset: 1>>
  memref.copy %from, %to : memref<3xi8, strided<[1], offset: 3>> to memref<3xi8, strided<[1], offset: 1>>
  %nine = arith.constant 9 : i8
  gpu.memset %from, %nine : memref<3xi8, strided<[1], offset: 3>>, i8
  %numbers_all = vector.load %numbers[%c0] : memref<6xi8>, vector<6xi8>
  vector.print %numbers_all : vector<6xi8>
  gpu.dealloc %numbers : memref<6xi8>
  %copy_all = vector.load %copy[%c0] : memref<6xi8>, vector<6xi8>
  vector.print %copy_all : vector<6xi8>
  return
}

func.func @empty() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %none = memref.alloc(%c0) : memref<?xf32>
  %size = memref.alloc() : memref<1xindex>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
      threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1) {
    %n = memref.dim %none, %c0 : memref<?xf32>
    memref.store %n, %size[%c0] : memref<1xindex>
    gpu.terminator
  }
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c0, %gy = %c1, %gz = %c1)
      threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1) {
    memref.store %c1, %size[%c0] : memref<1xindex>
    gpu.terminator
  }
  %size_all = vector.load %size[%c0] : memref<1xindex>, vector<1xindex>
  vector.print %size_all : vector<1xindex>
  return
}

func.func @longer_than_its_view() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %all = memref.alloc() : memref<4xindex>
  %half = memref.reinterpret_cast %all to offset: [0], sizes: [%c1], strides: [1]
    : memref<4xindex> to memref<?xindex>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
      threads(%tx, %ty, %tz) in (%sx = %c4, %sy = %c1, %sz = %c1) {
    %size = memref.dim %half, %c0 : memref<?xindex>
    %whole = memref.reinterpret_cast %half to offset: [0], sizes: [%sx], strides: [1]
      : memref<?xindex> to memref<?xindex>
    memref.store %size, %whole[%tx] : memref<?xindex>
    gpu.terminator
  }
  %row = vector.load %all[%c0] : memref<4xindex>, vector<4xindex>
  vector.print %row : vector<4xindex>
  return
}

func.func @global_memory_of_cuda() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %ids = gpu.alloc () : memref<2xindex, 1>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
      threads(%tx, %ty, %tz) in (%sx = %c2, %sy = %c1, %sz = %c1) {
    memref.store %tx, %ids[%tx] : memref<2xindex, 1>
    gpu.terminator
  }
  %row = vector.load %ids[%c0] : memref<2xindex, 1>, vector<2xindex>
  vector.print %row : vector<2xindex>
  return
}
