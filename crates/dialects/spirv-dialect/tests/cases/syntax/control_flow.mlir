module {
  spirv.module @kernels Logical GLSL450 requires #spirv.vce<v1.3, [Shader, Linkage], [SPV_KHR_8bit_storage]> {
    spirv.func @imported(i32) -> i32 "Pure" attributes {linkage_attributes = #spirv.linkage_attributes<linkage_name = "f", linkage_type = <Import>>}
    spirv.func @count(%arg0: i32) -> i32 "Inline|Const" {
      %0 = spirv.mlir.loop control(Unroll) -> i32 {
        spirv.Branch ^bb1(%arg0 : i32)
      ^bb1(%1: i32):  // 2 preds: ^bb0, ^bb2
        %2 = spirv.SLessThan %1, %arg0 : i32
        spirv.BranchConditional %2 [9, 1], ^bb2, ^bb3
      ^bb2:  // pred: ^bb1
        %3 = spirv.FunctionCall @imported(%1) : (i32) -> i32
        spirv.Branch ^bb1(%3 : i32)
      ^bb3:  // pred: ^bb1
        spirv.mlir.merge %1 : i32
      }
      spirv.mlir.selection control(Flatten) {
        spirv.Switch %0 : i32, [
          default: ^bb3,
          1: ^bb1(%arg0 : i32),
          4294967294: ^bb2
        ]
      ^bb1(%1: i32):  // pred: ^bb0
        spirv.ReturnValue %1 : i32
      ^bb2:  // pred: ^bb0
        spirv.Unreachable
      ^bb3:  // pred: ^bb0
        spirv.mlir.merge
      }
      spirv.ReturnValue %0 : i32
    }
    spirv.func @main() "None" {
      spirv.Return
    }
    spirv.GlobalVariable @id built_in("LocalInvocationId") : !spirv.ptr<vector<3xi32>, Input>
    spirv.EntryPoint "GLCompute" @main, @id
    spirv.ExecutionMode @main "LocalSize", 8, 4, 1
  }
}
