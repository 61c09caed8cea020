module {
  spirv.module Logical GLSL450 {
    spirv.func @uniform(%arg0: i32, %arg1: f32, %arg2: i1, %arg3: vector<4xi32>, %arg4: vector<4xf32>, %arg5: vector<4xi1>, %arg6: !spirv.ptr<i32, StorageBuffer>) "None" {
      %0 = spirv.GroupBroadcast <Workgroup> %arg1, %arg0 : f32, i32
      %1 = spirv.GroupIAdd <Workgroup> <Reduce> %arg0 : i32
      %2 = spirv.KHR.GroupIMul <Workgroup> <Reduce> %arg0 : i32
      %3 = spirv.GroupSMin <Workgroup> <Reduce> %arg0 : i32
      %4 = spirv.GroupSMax <Workgroup> <Reduce> %arg0 : i32
      %5 = spirv.GroupUMin <Workgroup> <Reduce> %arg0 : i32
      %6 = spirv.GroupUMax <Workgroup> <Reduce> %arg0 : i32
      %7 = spirv.GroupFAdd <Subgroup> <InclusiveScan> %arg1 : f32
      %8 = spirv.KHR.GroupFMul <Subgroup> <InclusiveScan> %arg1 : f32
      %9 = spirv.GroupFMin <Subgroup> <InclusiveScan> %arg1 : f32
      %10 = spirv.GroupFMax <Subgroup> <InclusiveScan> %arg1 : f32
      %11 = spirv.KHR.SubgroupBallot %arg2 : vector<4xi32>
      %12 = spirv.INTEL.SubgroupBlockRead %arg6 : !spirv.ptr<i32, StorageBuffer> -> vector<4xi32>
      spirv.INTEL.SubgroupBlockWrite "StorageBuffer" %arg6, %arg3 : vector<4xi32>
      spirv.Return
    }
    spirv.func @non_uniform(%arg0: i32, %arg1: f32, %arg2: i1, %arg3: vector<4xi32>, %arg4: vector<4xf32>, %arg5: vector<4xi1>) "None" {
      %cst4_i32 = spirv.Constant 4 : i32
      %0 = spirv.GroupNonUniformElect <Workgroup> : i1
      %1 = spirv.GroupNonUniformAll <Subgroup> %arg2 : i1
      %2 = spirv.GroupNonUniformAny <Subgroup> %arg2 : i1
      %3 = spirv.GroupNonUniformAllEqual <Subgroup> %arg1 : f32, i1
      %4 = spirv.GroupNonUniformBallot <Subgroup> %arg2 : vector<4xi32>
      %5 = spirv.GroupNonUniformBallotBitCount <Subgroup> <Reduce> %arg3 : vector<4xi32> -> i32
      %6 = spirv.GroupNonUniformBallotFindLSB <Subgroup> %arg3 : vector<4xi32>, i32
      %7 = spirv.GroupNonUniformBallotFindMSB <Subgroup> %arg3 : vector<4xi32>, i32
      %8 = spirv.GroupNonUniformBroadcast <Subgroup> %arg1, %cst4_i32 : f32, i32
      %9 = spirv.GroupNonUniformShuffle <Subgroup> %arg1, %cst4_i32 : f32, i32
      %10 = spirv.GroupNonUniformShuffleXor <Subgroup> %arg1, %cst4_i32 : f32, i32
      %11 = spirv.GroupNonUniformShuffleUp <Subgroup> %arg1, %cst4_i32 : f32, i32
      %12 = spirv.GroupNonUniformShuffleDown <Subgroup> %arg1, %cst4_i32 : f32, i32
      %13 = spirv.GroupNonUniformQuadSwap <Subgroup> %arg1 %arg0 : f32, i32
      %14 = spirv.GroupNonUniformRotateKHR <Subgroup> %arg1, %arg0, cluster_size(%cst4_i32) : f32, i32, i32 -> f32
      %15 = spirv.GroupNonUniformIAdd <Subgroup> <Reduce> %arg0 : i32 -> i32
      %16 = spirv.GroupNonUniformIMul <Subgroup> <Reduce> %arg0 : i32 -> i32
      %17 = spirv.GroupNonUniformSMin <Subgroup> <Reduce> %arg0 : i32 -> i32
      %18 = spirv.GroupNonUniformSMax <Subgroup> <Reduce> %arg0 : i32 -> i32
      %19 = spirv.GroupNonUniformUMin <Subgroup> <Reduce> %arg0 : i32 -> i32
      %20 = spirv.GroupNonUniformUMax <Subgroup> <Reduce> %arg0 : i32 -> i32
      %21 = spirv.GroupNonUniformBitwiseAnd <Subgroup> <Reduce> %arg0 : i32 -> i32
      %22 = spirv.GroupNonUniformBitwiseOr <Subgroup> <Reduce> %arg0 : i32 -> i32
      %23 = spirv.GroupNonUniformBitwiseXor <Subgroup> <Reduce> %arg0 : i32 -> i32
      %24 = spirv.GroupNonUniformFAdd <Subgroup> <ClusteredReduce> %arg1 cluster_size(%cst4_i32) : f32, i32 -> f32
      %25 = spirv.GroupNonUniformFMul <Subgroup> <ClusteredReduce> %arg1 cluster_size(%cst4_i32) : f32, i32 -> f32
      %26 = spirv.GroupNonUniformFMin <Subgroup> <ClusteredReduce> %arg1 cluster_size(%cst4_i32) : f32, i32 -> f32
      %27 = spirv.GroupNonUniformFMax <Subgroup> <ClusteredReduce> %arg1 cluster_size(%cst4_i32) : f32, i32 -> f32
      %28 = spirv.GroupNonUniformLogicalAnd <Subgroup> <ExclusiveScan> %arg2 : i1 -> i1
      %29 = spirv.GroupNonUniformLogicalOr <Subgroup> <ExclusiveScan> %arg2 : i1 -> i1
      %30 = spirv.GroupNonUniformLogicalXor <Subgroup> <ExclusiveScan> %arg2 : i1 -> i1
      spirv.Return
    }
  }
}
