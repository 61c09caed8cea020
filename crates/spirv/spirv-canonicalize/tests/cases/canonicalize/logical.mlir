func.func @negated(%x: i32, %y: i32, %p: vector<2xf32>, %q: vector<2xf32>) -> (i1, vector<2xi1>) {
  %less = spirv.SLessThan %x, %y : i32
  %not_less = spirv.LogicalNot %less : i1
  %greater = spirv.FOrdGreaterThan %p, %q : vector<2xf32>
  %not_greater = spirv.LogicalNot %greater : vector<2xi1>
  return %not_less, %not_greater : i1, vector<2xi1>
}

// A NaN is not equal to itself.
func.func @with_itself(%x: vector<2xi8>, %p: f32) -> (vector<2xi1>, i1) {
  %always = spirv.ULessThanEqual %x, %x : vector<2xi8>
  %unknown = spirv.FOrdEqual %p, %p : f32
  return %always, %unknown : vector<2xi1>, i1
}

func.func @selects(%c: i1, %x: vector<2xf32>) -> (vector<2xf32>, vector<2xf32>, vector<2xf32>) {
  %true = spirv.Constant true
  %mixed = spirv.Constant dense<[false, true]> : vector<2xi1>
  %low = spirv.Constant dense<[1.0, 2.0]> : vector<2xf32>
  %high = spirv.Constant dense<9.0> : vector<2xf32>
  %either = spirv.LogicalOr %c, %true : i1
  %first = spirv.Select %either, %x, %low : i1, vector<2xf32>
  %lanes = spirv.Select %mixed, %low, %high : vector<2xi1>, vector<2xf32>
  %unknown = spirv.Select %mixed, %x, %high : vector<2xi1>, vector<2xf32>
  return %first, %lanes, %unknown : vector<2xf32>, vector<2xf32>, vector<2xf32>
}
