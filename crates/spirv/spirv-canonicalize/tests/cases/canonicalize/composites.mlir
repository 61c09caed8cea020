!rows = !spirv.array<2 x vector<2xi32>>
!grid = !spirv.array<2 x !spirv.array<3 x i32>>

// The second insertion replaces the lane that the first one set.
func.func @whole_replaces_piece(%rows: !rows, %x: i32, %row: vector<2xi32>) -> i32 {
  %first = spirv.CompositeInsert %x, %rows[0 : i32, 1 : i32] : i32 into !rows
  %second = spirv.CompositeInsert %row, %first[0 : i32] : vector<2xi32> into !rows
  %lane = spirv.CompositeExtract %second[0 : i32, 1 : i32] : !rows
  return %lane : i32
}

// The row is no longer the one that it was constructed from.
func.func @piece_changes_whole(%x: i32, %row: vector<2xi32>) -> (vector<2xi32>, vector<2xi32>) {
  %rows = spirv.CompositeConstruct %row, %row : (vector<2xi32>, vector<2xi32>) -> !rows
  %changed = spirv.CompositeInsert %x, %rows[0 : i32, 1 : i32] : i32 into !rows
  %first = spirv.CompositeExtract %changed[0 : i32] : !rows
  %second = spirv.CompositeExtract %changed[1 : i32] : !rows
  return %first, %second : vector<2xi32>, vector<2xi32>
}

func.func @through_nested_constructs(%x: i32, %y: i32, %row: vector<2xi32>) -> i32 {
  %pair = spirv.CompositeConstruct %x, %y : (i32, i32) -> vector<2xi32>
  %rows = spirv.CompositeConstruct %row, %pair : (vector<2xi32>, vector<2xi32>) -> !rows
  %lane = spirv.CompositeExtract %rows[1 : i32, 1 : i32] : !rows
  return %lane : i32
}

func.func @constants(%x: i32) -> (i32, i32, !spirv.array<3 x i32>) {
  %rows = spirv.Constant [dense<7> : vector<2xi32>, dense<[8, 9]> : vector<2xi32>] : !rows
  %changed = spirv.CompositeInsert %x, %rows[1 : i32, 0 : i32] : i32 into !rows
  %nine = spirv.CompositeExtract %changed[1 : i32, 1 : i32] : !rows
  %flat = spirv.Constant dense<[0, 1, 2, 3, 4, 5]> : tensor<6xi32> : !grid
  %four = spirv.CompositeExtract %flat[1 : i32, 1 : i32] : !grid
  %row = spirv.CompositeExtract %flat[1 : i32] : !grid
  return %nine, %four, %row : i32, i32, !spirv.array<3 x i32>
}
