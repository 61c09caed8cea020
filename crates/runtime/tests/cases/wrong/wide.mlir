// Each index fits 32 bits without a sign, and is negative on a device.

func.func @size_of_a_mask() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %threads = arith.constant 1 : index
  gpu.launch blocks(%b, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%t, %ty, %tz) in (%sx = %threads, %sy = %c1, %sz = %c1) {
    %half = arith.constant 1500000000 : index
    %wide = arith.muli %half, %c2 : index
    %mask = vector.create_mask %wide : vector<4xi1>
    gpu.terminator
  }
  return
}

func.func @greatest_lane() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %threads = arith.constant 1 : index
  gpu.launch blocks(%b, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%t, %ty, %tz) in (%sx = %threads, %sy = %c1, %sz = %c1) {
    %half = arith.constant 1500000000 : index
    %wide = arith.muli %half, %c2 : index
    %pair = vector.from_elements %wide, %c1 : vector<2xindex>
    %most = vector.reduction <maxsi>, %pair : vector<2xindex> into index
    %x = arith.index_cast %most : index to i32
    vector.print %x : i32
    gpu.terminator
  }
  return
}

func.func @start_of_a_clipped_read() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %threads = arith.constant 1 : index
  %out = memref.alloc() : memref<4xindex>
  gpu.launch blocks(%b, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%t, %ty, %tz) in (%sx = %threads, %sy = %c1, %sz = %c1) {
    %half = arith.constant 1500000000 : index
    %wide = arith.muli %half, %c2 : index
    %x = vector.transfer_read %out[%wide], %c0 : memref<4xindex>, vector<2xindex>
    gpu.terminator
  }
  return
}

func.func @stored() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %threads = arith.constant 1 : index
  %out = memref.alloc() : memref<index>
  gpu.launch blocks(%b, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%t, %ty, %tz) in (%sx = %threads, %sy = %c1, %sz = %c1) {
    %half = arith.constant 1500000000 : index
    %wide = arith.muli %half, %c2 : index
    memref.store %wide, %out[] : memref<index>
    gpu.terminator
  }
  return
}

func.func @printed() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %threads = arith.constant 1 : index
  gpu.launch blocks(%b, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%t, %ty, %tz) in (%sx = %threads, %sy = %c1, %sz = %c1) {
    %half = arith.constant 1500000000 : index
    %wide = arith.muli %half, %c2 : index
    vector.print %wide : index
    gpu.terminator
  }
  return
}
