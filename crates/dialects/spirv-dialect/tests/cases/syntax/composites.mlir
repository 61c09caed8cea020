module {
  spirv.module Logical GLSL450 {
    spirv.func @composites(%arg0: i32, %arg1: f32, %arg2: vector<2xf32>) "None" {
      %0 = spirv.CompositeConstruct %arg2, %arg1 : (vector<2xf32>, f32) -> vector<3xf32>
      %1 = spirv.CompositeConstruct %arg0, %arg2 : (i32, vector<2xf32>) -> !spirv.struct<(i32, vector<2xf32>)>
      %2 = spirv.CompositeExtract %1[1 : i32, 0 : i32] : !spirv.struct<(i32, vector<2xf32>)>
      %3 = spirv.CompositeInsert %arg1, %arg2[1 : i32] : f32 into vector<2xf32>
      %4 = spirv.VectorExtractDynamic %arg2[%arg0] : vector<2xf32>, i32
      %5 = spirv.VectorInsertDynamic %arg1, %arg2[%arg0] : vector<2xf32>, i32
      %6 = spirv.VectorShuffle [4 : i32, -1 : i32] %arg2, %0 : vector<2xf32>, vector<3xf32> -> vector<2xf32>
      spirv.Return
    }
    spirv.func @matrices(%arg0: !spirv.matrix<2 x vector<3xf32>>, %arg1: f32, %arg2: vector<2xf32>) "None" {
      %0 = spirv.Transpose %arg0 : !spirv.matrix<2 x vector<3xf32>> -> !spirv.matrix<3 x vector<2xf32>>
      %1 = spirv.MatrixTimesScalar %arg0, %arg1 : !spirv.matrix<2 x vector<3xf32>>, f32
      %2 = spirv.MatrixTimesMatrix %arg0, %0 : !spirv.matrix<2 x vector<3xf32>>, !spirv.matrix<3 x vector<2xf32>> -> !spirv.matrix<3 x vector<3xf32>>
      %3 = spirv.MatrixTimesVector %arg0, %arg2 : !spirv.matrix<2 x vector<3xf32>>, vector<2xf32> -> vector<3xf32>
      %4 = spirv.VectorTimesMatrix %arg2, %0 : vector<2xf32>, !spirv.matrix<3 x vector<2xf32>> -> vector<3xf32>
      spirv.Return
    }
    spirv.func @cooperative(%arg0: !spirv.ptr<i32, StorageBuffer>, %arg1: i32, %arg2: !spirv.coopmatrix<4x2xi8, Subgroup, MatrixB>) "None" {
      %0 = spirv.KHR.CooperativeMatrixLength : !spirv.coopmatrix<8x4xi8, Subgroup, MatrixA>
      %1 = spirv.KHR.CooperativeMatrixLoad %arg0, %arg1, <RowMajor> : !spirv.ptr<i32, StorageBuffer>, i32 -> !spirv.coopmatrix<8x4xi8, Subgroup, MatrixA>
      %cst = spirv.Constant dense<0> : !spirv.coopmatrix<8x2xi32, Subgroup, MatrixAcc>
      %2 = spirv.KHR.CooperativeMatrixMulAdd %1, %arg2, %cst, <ASigned|AccSat> : !spirv.coopmatrix<8x4xi8, Subgroup, MatrixA>, !spirv.coopmatrix<4x2xi8, Subgroup, MatrixB> -> !spirv.coopmatrix<8x2xi32, Subgroup, MatrixAcc>
      spirv.KHR.CooperativeMatrixStore %arg0, %2, %arg1, <ColumnMajor>, <Aligned>, 16 : !spirv.ptr<i32, StorageBuffer>, !spirv.coopmatrix<8x2xi32, Subgroup, MatrixAcc>, i32
      spirv.Return
    }
  }
}
