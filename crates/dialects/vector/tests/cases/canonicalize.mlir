func.func @constant_lane() {
  %p = arith.constant dense<[[1, 2], [3, 4]]> : vector<2x2xi32>
  %q = arith.constant 1 : index
  %r = vector.extract %p[%q, 0] : i32 from vector<2x2xi32>
  "test.use"(%r) : (i32) -> ()
  return
}

func.func @listed_lane(%x: f32, %y: f32) {
  %p = vector.from_elements %x, %y : vector<2xf32>
  %r = vector.extract %p[1] : f32 from vector<2xf32>
  "test.use"(%r) : (f32) -> ()
  return
}

func.func @repeated_lane(%n: index, %x: f32) {
  %p = vector.broadcast %x : f32 to vector<4xf32>
  %r = vector.extract %p[%n] : f32 from vector<4xf32>
  "test.use"(%r) : (f32) -> ()
  return
}

func.func @inserted_lane(%n: index, %x: f32, %v: vector<4xf32>) {
  %p = vector.insert %x, %v[%n] : f32 into vector<4xf32>
  %r = vector.extract %p[%n] : f32 from vector<4xf32>
  "test.use"(%r) : (f32) -> ()
  return
}

func.func @other_lane_stays(%n: index, %k: index, %x: f32, %v: vector<4xf32>) {
  %p = vector.insert %x, %v[%n] : f32 into vector<4xf32>
  %r = vector.extract %p[%k] : f32 from vector<4xf32>
  "test.use"(%r) : (f32) -> ()
  return
}

func.func @poison_index(%v: vector<4xf32>) {
  %r = vector.extract %v[-1] : f32 from vector<4xf32>
  "test.use"(%r) : (f32) -> ()
  return
}

func.func @out_of_bounds_stays(%x: f32, %v: vector<4xf32>) {
  %p = arith.constant 4 : index
  %r = vector.insert %x, %v[%p] : f32 into vector<4xf32>
  "test.use"(%r) : (vector<4xf32>) -> ()
  return
}

func.func @repeated_constant() {
  %p = arith.constant 2.0 : f32
  %r = vector.broadcast %p : f32 to vector<2x4xf32>
  "test.use"(%r) : (vector<2x4xf32>) -> ()
  return
}

func.func @listed_constants() {
  %p = arith.constant 1 : i8
  %q = arith.constant 2 : i8
  %r = vector.from_elements %p, %q : vector<2xi8>
  "test.use"(%r) : (vector<2xi8>) -> ()
  return
}

func.func @same_elements(%x: f32) {
  %r = vector.from_elements %x, %x : vector<2xf32>
  "test.use"(%r) : (vector<2xf32>) -> ()
  return
}

func.func @apart_and_together(%v: vector<4xf32>) {
  %p:4 = vector.to_elements %v : vector<4xf32>
  %r = vector.from_elements %p#0, %p#1, %p#2, %p#3 : vector<4xf32>
  "test.use"(%r) : (vector<4xf32>) -> ()
  return
}

func.func @together_and_apart(%x: f32, %y: f32) {
  %p = vector.from_elements %x, %y : vector<2xf32>
  %r:2 = vector.to_elements %p : vector<2xf32>
  "test.use"(%r#0, %r#1) : (f32, f32) -> ()
  return
}

func.func @second_operand(%x: f32, %v: vector<4xf32>) {
  %p = vector.broadcast %x : f32 to vector<2xf32>
  %r = vector.shuffle %p, %v [2, 3, 4, 5] : vector<2xf32>, vector<4xf32>
  "test.use"(%r) : (vector<4xf32>) -> ()
  return
}

func.func @cast_and_back(%w: vector<2x4xf32>) {
  %p = vector.shape_cast %w : vector<2x4xf32> to vector<8xf32>
  %r = vector.shape_cast %p : vector<8xf32> to vector<2x4xf32>
  "test.use"(%r) : (vector<2x4xf32>) -> ()
  return
}

func.func @square_transpose_stays(%v: vector<4xf32>) {
  %p = vector.shape_cast %v : vector<4xf32> to vector<2x2xf32>
  %r = vector.transpose %p, [1, 0] : vector<2x2xf32> to vector<2x2xf32>
  "test.use"(%r) : (vector<2x2xf32>) -> ()
  return
}
