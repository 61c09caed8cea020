// One invalid op per line, to continue this function.
!pair = !spirv.struct<(i32, f32)>
!matrix = !spirv.matrix<2 x vector<3xf32>>
!tile = !spirv.coopmatrix<4x4xf32, Subgroup, MatrixA>
!texture = !spirv.sampled_image<!spirv.image<f32, Dim1D, NoDepth, NonArrayed, SingleSampled, NeedSampler, Unknown>>
spirv.func @f(%i: i32, %f: f32, %b: i1, %v: vector<2xf32>, %m: !matrix, %tile: !tile, %t: !texture,
              %p: !spirv.ptr<f32, Private>, %s: !spirv.ptr<!pair, Private>) "None" {

// Values.
spirv.IAdd %f, %f : f32
spirv.IAddCarry %i, %i : !pair
spirv.SConvert %i : i32 to si32
spirv.ConvertFToS %v : vector<2xf32> to i32
spirv.Bitcast %v : vector<2xf32> to i32
spirv.SDot %i, %i : i32 -> i32
spirv.GL.FrexpStruct %f : f32 -> !spirv.struct<(f32, i64)>
spirv.GL.Determinant %m : !matrix -> f32
spirv.Constant [1 : i32] : !spirv.array<2 x i32>
spirv.Constant dense<1> : tensor<3xi32> : !spirv.array<2 x i32>
spirv.EXT.ConstantCompositeReplicate [1 : i32] : !pair
spirv.SpecConstantOperation wraps "spirv.IAdd"(%i, %i) : (i32, i32) -> i32

// Composites.
spirv.CompositeConstruct %f, %v : (f32, vector<2xf32>) -> vector<4xf32>
spirv.CompositeConstruct %f, %i : (f32, i32) -> !pair
spirv.CompositeExtract %v[2 : i32] : vector<2xf32>
spirv.CompositeInsert %i, %v[0 : i32] : i32 into vector<2xf32>
spirv.VectorShuffle [0 : i32, 4 : i32] %v, %v : vector<2xf32>, vector<2xf32> -> vector<2xf32>
spirv.CopyLogical %v : vector<2xf32> to !spirv.array<2 x f32>
spirv.MatrixTimesMatrix %m, %m : !matrix, !matrix -> !matrix
spirv.KHR.CooperativeMatrixMulAdd %tile, %tile, %tile : !tile, !tile -> !tile

// Memory.
spirv.Variable : !spirv.ptr<f32, Private>
spirv.Variable init(%f) : !spirv.ptr<f32, Function>
spirv.mlir.addressof @f : !spirv.ptr<f32, Private>
spirv.Load "Function" %p : f32
spirv.Load "Private" %p ["Aligned", 3] : f32
spirv.AccessChain %s[%i] : !spirv.ptr<!pair, Private>, i32 -> !spirv.ptr<f32, Private>
spirv.ArrayLength %s[1] : !spirv.ptr<!pair, Private>
spirv.AtomicIAdd <Device> <None> %p, %f : !spirv.ptr<f32, Private>
spirv.MemoryBarrier <Device>, <Acquire|Release>

// Groups and images.
spirv.GroupNonUniformElect <Device> : i1
spirv.GroupNonUniformBroadcast <Subgroup> %f, %i : f32, i32
spirv.GroupNonUniformFAdd <Subgroup> <ClusteredReduce> %f : f32 -> f32
spirv.ImageSampleImplicitLod %t, %f ["Lod"], %f : !texture, f32, f32 -> vector<4xf32>
spirv.ImageSampleExplicitLod %t, %f ["Grad"], %f : !texture, f32, f32 -> vector<4xf32>

// Control flow.
spirv.FunctionCall @f() : () -> ()
spirv.BranchConditional %b [0, 0], ^a, ^a ^a:
spirv.Switch %i : i32, [default: ^a, 1: ^a, 1: ^a] ^a:
spirv.mlir.selection { spirv.mlir.merge }
spirv.mlir.selection -> i32 { spirv.Branch ^m ^m: spirv.mlir.merge }
spirv.mlir.loop { spirv.Branch ^h ^h: spirv.Branch ^m ^m: spirv.mlir.merge }
spirv.mlir.loop { spirv.Branch ^h ^h: spirv.Branch ^c ^c: spirv.Branch ^m ^m: spirv.mlir.merge }
