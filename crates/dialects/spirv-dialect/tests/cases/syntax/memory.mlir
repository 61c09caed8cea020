module {
  spirv.module Logical GLSL450 {
    spirv.SpecConstant @start = 1.000000e+00 : f32
    spirv.GlobalVariable @buffer bind(0, 1) {aliased} : !spirv.ptr<!spirv.struct<(i32 [0, NonWritable], !spirv.rtarray<f32, stride=4> [4]), Block>, StorageBuffer>
    spirv.GlobalVariable @id built_in("WorkgroupId") : !spirv.ptr<vector<3xi32>, Input>
    spirv.GlobalVariable @total initializer(@start) : !spirv.ptr<f32, Private>
    spirv.GlobalVariable @list : !spirv.ptr<!spirv.struct<node, (f32, !spirv.ptr<!spirv.struct<node>, Private>)>, Private>
    spirv.GlobalVariable @view {location = 2 : i32} : !spirv.ptr<!spirv.struct<(!spirv.matrix<3 x vector<3xf32>> [0, ColMajor, MatrixStride=16])>, Uniform>
    spirv.func @memory(%arg0: i32) "None" {
      %cst1_i32 = spirv.Constant 1 : i32
      %cst_f32 = spirv.Constant 5.000000e-01 : f32
      %buffer_addr = spirv.mlir.addressof @buffer : !spirv.ptr<!spirv.struct<(i32 [0, NonWritable], !spirv.rtarray<f32, stride=4> [4]), Block>, StorageBuffer>
      %0 = spirv.AccessChain %buffer_addr[%cst1_i32, %arg0] : !spirv.ptr<!spirv.struct<(i32 [0, NonWritable], !spirv.rtarray<f32, stride=4> [4]), Block>, StorageBuffer>, i32, i32 -> !spirv.ptr<f32, StorageBuffer>
      %1 = spirv.Variable init(%cst_f32) : !spirv.ptr<f32, Function>
      %2 = spirv.Variable : !spirv.ptr<!spirv.array<4 x f32>, Function>
      %3 = spirv.Load "StorageBuffer" %0 ["Volatile|Aligned", 4] : f32
      spirv.Store "Function" %1, %3 : f32
      spirv.CopyMemory "Function" %1, "StorageBuffer" %0 ["Aligned", 4], ["Volatile"] : f32
      %4 = spirv.PtrAccessChain %1[%arg0] : !spirv.ptr<f32, Function>, i32 -> !spirv.ptr<f32, Function>
      %5 = spirv.InBoundsPtrAccessChain %2[%arg0 %cst1_i32] : !spirv.ptr<!spirv.array<4 x f32>, Function>, i32, i32 -> !spirv.ptr<f32, Function>
      spirv.Return
    }
    spirv.func @atomics(%arg0: !spirv.ptr<i32, Workgroup>, %arg1: i32, %arg2: !spirv.ptr<f32, Workgroup>, %arg3: f32) "None" {
      %0 = spirv.AtomicIAdd <Workgroup> <None> %arg0, %arg1 : !spirv.ptr<i32, Workgroup>
      %1 = spirv.AtomicISub <Workgroup> <None> %arg0, %arg1 : !spirv.ptr<i32, Workgroup>
      %2 = spirv.AtomicSMin <Workgroup> <None> %arg0, %arg1 : !spirv.ptr<i32, Workgroup>
      %3 = spirv.AtomicSMax <Workgroup> <None> %arg0, %arg1 : !spirv.ptr<i32, Workgroup>
      %4 = spirv.AtomicUMin <Workgroup> <None> %arg0, %arg1 : !spirv.ptr<i32, Workgroup>
      %5 = spirv.AtomicUMax <Workgroup> <None> %arg0, %arg1 : !spirv.ptr<i32, Workgroup>
      %6 = spirv.AtomicAnd <Workgroup> <None> %arg0, %arg1 : !spirv.ptr<i32, Workgroup>
      %7 = spirv.AtomicOr <Workgroup> <None> %arg0, %arg1 : !spirv.ptr<i32, Workgroup>
      %8 = spirv.AtomicXor <Workgroup> <None> %arg0, %arg1 : !spirv.ptr<i32, Workgroup>
      %9 = spirv.AtomicExchange <Workgroup> <None> %arg0, %arg1 : !spirv.ptr<i32, Workgroup>
      %10 = spirv.AtomicIIncrement <Device> <Acquire> %arg0 : !spirv.ptr<i32, Workgroup>
      %11 = spirv.AtomicIDecrement <Device> <Acquire> %arg0 : !spirv.ptr<i32, Workgroup>
      %12 = spirv.AtomicCompareExchange <Device> <Release> <Acquire> %arg0, %arg1, %arg1 : !spirv.ptr<i32, Workgroup>
      %13 = spirv.AtomicCompareExchangeWeak <Device> <Release> <Acquire> %arg0, %arg1, %arg1 : !spirv.ptr<i32, Workgroup>
      %14 = spirv.EXT.AtomicFAdd <Device> <None> %arg2, %arg3 : !spirv.ptr<f32, Workgroup>
      spirv.ControlBarrier <Workgroup>, <Workgroup>, <AcquireRelease|WorkgroupMemory>
      spirv.MemoryBarrier <Device>, <Acquire|UniformMemory>
      spirv.INTEL.ControlBarrierArrive <Workgroup> <Device> <Acquire>
      spirv.INTEL.ControlBarrierWait <Workgroup> <Device> <Acquire>
      spirv.Return
    }
  }
}
