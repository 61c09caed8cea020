module {
  spirv.module Logical GLSL450 {
    spirv.func @images(%arg0: !spirv.sampled_image<!spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NeedSampler, Unknown>>, %arg1: !spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NoSampler, Rgba8>, %arg2: vector<2xf32>, %arg3: vector<2xi32>, %arg4: f32, %arg5: i32) "None" {
      %0 = spirv.Image %arg0 : !spirv.sampled_image<!spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NeedSampler, Unknown>>
      %1 = spirv.ImageQuerySize %arg1 : !spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NoSampler, Rgba8> -> vector<2xi32>
      %2 = spirv.ImageRead %arg1, %arg3 : !spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NoSampler, Rgba8>, vector<2xi32> -> vector<4xf32>
      spirv.ImageWrite %arg1, %arg3, %2 ["NonPrivateTexel"] : !spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NoSampler, Rgba8>, vector<2xi32>, vector<4xf32>
      %3 = spirv.ImageFetch %0, %arg3 ["Lod"], %arg5 : !spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NeedSampler, Unknown>, vector<2xi32>, i32 -> vector<4xf32>
      %4 = spirv.ImageSampleImplicitLod %arg0, %arg2 ["Bias"], %arg4 : !spirv.sampled_image<!spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NeedSampler, Unknown>>, vector<2xf32>, f32 -> vector<4xf32>
      %5 = spirv.ImageSampleExplicitLod %arg0, %arg2 ["Grad"], %arg2, %arg2 : !spirv.sampled_image<!spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NeedSampler, Unknown>>, vector<2xf32>, vector<2xf32>, vector<2xf32> -> vector<4xf32>
      %6 = spirv.ImageSampleProjDrefImplicitLod %arg0, %2, %arg4 : !spirv.sampled_image<!spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NeedSampler, Unknown>>, vector<4xf32>, f32 -> f32
      %7 = spirv.ImageDrefGather %arg0, %arg2, %arg4 : !spirv.sampled_image<!spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NeedSampler, Unknown>>, vector<2xf32>, f32 -> vector<4xf32>
      spirv.Return
    }
    spirv.func @stages(%arg0: i32, %arg1: !spirv.ptr<i32, TaskPayloadWorkgroupEXT>) "None" {
      spirv.EmitVertex
      spirv.EndPrimitive
      spirv.EXT.SetMeshOutputs %arg0, %arg0 : i32, i32
      spirv.EXT.EmitMeshTasks %arg0, %arg0, %arg0, %arg1 : i32, i32, i32, !spirv.ptr<i32, TaskPayloadWorkgroupEXT>
    }
    spirv.func @discard() "None" {
      spirv.Kill
    }
  }
}
