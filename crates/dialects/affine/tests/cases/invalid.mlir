// Too few inputs.
func.func @f(%i: index) {
  %0 = affine.apply affine_map<(a)[b] -> (a + b)>(%i)
  return
}

// Too few inputs, in the generic syntax.
%0 = "affine.min"() <{map = affine_map<(a) -> (a)>}> : () -> index

// Two results.
%0 = affine.apply affine_map<() -> (1, 2)>()

// No result.
%0 = affine.max affine_map<() -> ()>()

// A step of zero.
affine.for %i = 0 to 4 step 0 {}

// Several bounds without a keyword.
affine.for %i = 0 to affine_map<() -> (1, 2)>() {}

// A counter as a symbol.
affine.for %i = 0 to 4 {
  affine.for %j = 0 to %i {}
}

// A loaded value as a dimension.
func.func @f(%m: memref<4xindex>) {
  affine.for %i = 0 to 4 {
    %at = affine.load %m[%i] : memref<4xindex>
    affine.store %i, %m[%at] : memref<4xindex>
  }
  return
}

// Too many indices.
func.func @f(%m: memref<4xf32>) {
  %0 = affine.load %m[0, 0] : memref<4xf32>
  return
}

// A vector of other elements.
func.func @f(%m: memref<4xf32>) {
  %0 = affine.vector_load %m[0] : memref<4xf32>, vector<4xi32>
  return
}

// A loop that yields nothing for its result.
func.func @f(%x: f32) {
  %0 = affine.for %i = 0 to 4 iter_args(%a = %x) -> f32 {}
  return
}

// A result without an 'else'.
func.func @f(%x: f32) {
  %0 = affine.if affine_set<() : ()>() -> f32 { affine.yield %x : f32 }
  return
}

// A map as a condition.
affine.if affine_map<() -> (0)>() {}

func.func @f(%n: index, %x: f32) {
  affine.parallel (%i, %j) = (0) to (4, 4) {}
  return
}

func.func @f(%n: index, %x: f32) {
  affine.parallel (%i) = (0) to (4) step (0) {}
  return
}

func.func @f(%n: index, %x: f32) {
  affine.parallel (%i) = (0) to (4) reduce ("addi") -> f32 { affine.yield %x : f32 }
  return
}

func.func @f(%n: index, %x: f32) {
  affine.linearize_index [%n] by (2, 3) : index
  return
}

func.func @f(%n: index, %x: f32) {
  affine.delinearize_index %n into (4, 0) : index, index
  return
}
