!row = !spirv.ptr<!spirv.array<3 x f32>, Workgroup>
!grid = !spirv.ptr<!spirv.array<2 x !spirv.array<3 x f32>>, Workgroup>
!cell = !spirv.ptr<f32, Workgroup>

func.func @access(%grid: !grid, %i: i32, %j: i64) -> (!row, !cell) {
  %row = spirv.AccessChain %grid[%i] : !grid, i32 -> !row
  %cell = spirv.AccessChain %row[%j] : !row, i64 -> !cell
  return %row, %cell : !row, !cell
}

func.func @bitcasts(%x: f32) -> (f32, vector<2xi16>) {
  %bits = spirv.Bitcast %x : f32 to i32
  %halves = spirv.Bitcast %bits : i32 to vector<2xi16>
  %back = spirv.Bitcast %halves : vector<2xi16> to f32
  return %back, %halves : f32, vector<2xi16>
}

func.func @remainders(%x: vector<2xi32>) -> (vector<2xi32>, vector<2xi32>, vector<2xi32>) {
  %m = spirv.Constant dense<[12, 10]> : vector<2xi32>
  %both = spirv.Constant dense<[4, 5]> : vector<2xi32>
  %one = spirv.Constant dense<4> : vector<2xi32>
  %zero = spirv.Constant dense<0> : vector<2xi32>
  %rest = spirv.UMod %x, %m : vector<2xi32>
  %both_divide = spirv.UMod %rest, %both : vector<2xi32>
  %one_divides = spirv.UMod %rest, %one : vector<2xi32>
  %by_zero = spirv.UMod %rest, %zero : vector<2xi32>
  return %both_divide, %one_divides, %by_zero : vector<2xi32>, vector<2xi32>, vector<2xi32>
}
