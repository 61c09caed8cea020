func.func @f(%v: vector<4xf32>) {
  vector.extract %v[4] : f32 from vector<4xf32>
  return
}

func.func @f(%w: vector<2x4xf32>) {
  vector.extract %w[1] : f32 from vector<2x4xf32>
  return
}

func.func @f(%x: f32, %w: vector<2x4xf32>) {
  vector.insert %x, %w[1] : f32 into vector<2x4xf32>
  return
}

func.func @f(%v: vector<4xf32>) {
  vector.broadcast %v : vector<4xf32> to vector<8xf32>
  return
}

func.func @f(%x: f32) {
  vector.from_elements %x : vector<2xf32>
  return
}

func.func @f(%v: vector<4xf32>) {
  vector.extract_strided_slice %v {offsets = [3], sizes = [2], strides = [1]} : vector<4xf32> to vector<2xf32>
  return
}

func.func @f(%v: vector<4xf32>, %w: vector<2x4xf32>) {
  vector.insert_strided_slice %v, %w {offsets = [0], strides = [1]} : vector<4xf32> into vector<2x4xf32>
  return
}

func.func @f(%v: vector<4xf32>) {
  vector.shuffle %v, %v [8] : vector<4xf32>, vector<4xf32>
  return
}

func.func @f(%sv: vector<[4]xf32>) {
  vector.shuffle %sv, %sv [0] : vector<[4]xf32>, vector<[4]xf32>
  return
}

func.func @f(%v: vector<4xf32>) {
  vector.interleave %v, %v : vector<4xf32> -> vector<4xf32>
  return
}

func.func @f(%w: vector<2x4xf32>) {
  vector.transpose %w, [0, 0] : vector<2x4xf32> to vector<2x4xf32>
  return
}

func.func @f(%w: vector<2x4xf32>) {
  vector.shape_cast %w : vector<2x4xf32> to vector<4xf32>
  return
}

func.func @f(%v: vector<4xf32>) {
  vector.bitcast %v : vector<4xf32> to vector<4xi16>
  return
}

func.func @f(%v: vector<4xf32>) {
  vector.reduction <xor>, %v : vector<4xf32> into f32
  return
}

func.func @f(%v: vector<4xf32>, %w: vector<2x4xf32>) {
  vector.multi_reduction <add>, %w, %v [1] : vector<2x4xf32> to vector<4xf32>
  return
}

func.func @f(%v: vector<4xf32>, %w: vector<2x4xf32>) {
  vector.contract {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (j)>, affine_map<(i, j) -> (i)>], iterator_types = ["parallel", "reduction"]} %w, %v, %v : vector<2x4xf32>, vector<4xf32> into vector<4xf32>
  return
}

func.func @f(%v: vector<4xf32>, %w: vector<2x4xf32>) {
  vector.outerproduct %w, %v : vector<2x4xf32>, vector<4xf32>
  return
}

func.func @f() {
  vector.constant_mask [5] : vector<4xi1>
  return
}

func.func @f(%n: index, %gap: memref<8x16xf32, strided<[64, 2]>>) {
  vector.load %gap[%n, %n] : memref<8x16xf32, strided<[64, 2]>>, vector<4xf32>
  return
}

func.func @f(%n: index, %v: vector<4xf32>, %mask: vector<4xi1>, %ints: memref<4xi32>) {
  vector.maskedstore %ints[%n], %mask, %v : memref<4xi32>, vector<4xi1>, vector<4xf32>
  return
}

func.func @f(%n: index, %x: f32, %row: memref<?xf32>) {
  vector.transfer_read %row[%n], %x : memref<?xf32>, vector<2x4xf32>
  return
}

func.func @f(%n: index, %x: f32, %m: memref<8x16xf32>) {
  vector.transfer_read %m[%n, %n], %x {in_bounds = [true, true]} : memref<8x16xf32>, vector<4xf32>
  return
}

func.func @f(%n: index, %v: vector<4xf32>, %row: memref<?xf32>) {
  vector.transfer_write %v, %row[%n] {permutation_map = affine_map<(i) -> (0)>} : vector<4xf32>, memref<?xf32>
  return
}

func.func @f(%v: vector<4xf32>, %on: vector<4xi1>, %m: memref<4xf32>) {
  vector.mask %on { arith.negf %v : vector<4xf32> } : vector<4xi1> -> vector<4xf32>
  return
}

func.func @f(%v: vector<4xf32>, %on: vector<4xi1>, %m: memref<4xf32>) {
  vector.mask %on { vector.outerproduct %v, %v : vector<4xf32>, vector<4xf32> }
    : vector<4xi1> -> vector<4x4xf32>
  return
}

func.func @f(%v: vector<4xf32>, %on: vector<4xi1>, %m: memref<4xf32>) {
  vector.scan <add>, %v, %v {inclusive = true, reduction_dim = 0} : vector<4xf32>, vector<4xf32>
  return
}

func.func @f(%v: vector<4xf32>, %on: vector<4xi1>, %m: memref<4xf32>) {
  vector.type_cast %m : memref<4xf32> to memref<vector<2x2xf32>>
  return
}
