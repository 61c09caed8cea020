// One invalid type or attribute per line.
!spirv.ptr<index, Function>
!spirv.ptr<f32, Funtion>
!spirv.array<0 x f32>
!spirv.array<2 x 2 x f32>
!spirv.array<4294967296 x f32>
!spirv.rtarray<f32, stride=0>
!spirv.matrix<5 x vector<2xf32>>
!spirv.matrix<2 x vector<2xi32>>
!spirv.coopmatrix<?x8xf16, Subgroup, MatrixA>
!spirv.sampled_image<f32>
!spirv.arm.tensor<2x?xi8>
!spirv.struct<(f32 [0], f32)>
!spirv.struct<list>
!spirv.struct<a, (!spirv.array<2 x !spirv.struct<a>>)>
!spirv.struct<a, (!spirv.struct<a, (f32)>)>
[!spirv.struct<a, (f32)>, !spirv.struct<a, (i32)>]
#spirv.vce<v1.0, [Shadre], []>
#spirv.target_env<#spirv.resource_limits<>>
#spirv.resource_limits<subgroup_size = 8, subgroup_size = 8>
#spirv.linkage_attributes<linkage_name = "f">
