spirv.module Logical GLSL450 requires #spirv.vce<v1.0, [Shader], []> {
  // The header becomes several blocks, and the variable is set again on each trip.
  spirv.func @split_header(%c: i1, %x: i32) -> i32 "None" {
    %0 = spirv.Constant 0 : i32
    %once = spirv.Variable init(%0) : !spirv.ptr<i32, Function>
    %result = spirv.mlir.loop -> i32 {
      spirv.Branch ^header(%0 : i32)
    ^header(%i: i32):
      %each_trip = spirv.Variable init(%0) : !spirv.ptr<i32, Function>
      %next = spirv.mlir.selection -> i32 {
        spirv.BranchConditional %c, ^then, ^merge(%i : i32)
      ^then:
        spirv.Branch ^merge(%x : i32)
      ^merge(%chosen: i32):
        spirv.mlir.merge %chosen : i32
      }
      spirv.BranchConditional %c, ^continue, ^merge(%next : i32)
    ^continue:
      spirv.Branch ^header(%next : i32)
    ^merge(%last: i32):
      spirv.mlir.merge %last : i32
    }
    spirv.ReturnValue %result : i32
  }

  // Nothing leads to the continue block or to the merge block, but both must be there.
  spirv.func @never_repeats(%x: i32) -> i32 "None" {
    %result = spirv.mlir.loop -> i32 {
      spirv.Branch ^header(%x : i32)
    ^header(%i: i32):
      spirv.ReturnValue %i : i32
    ^idle:
      %sum = spirv.IAdd %i, %i : i32
      spirv.Branch ^continue
    ^continue:
      spirv.Branch ^header(%sum : i32)
    ^merge(%last: i32):
      spirv.mlir.merge %last : i32
    }
    spirv.ReturnValue %result : i32
  }

  // The block that defines a value comes before the one that uses it.
  spirv.func @main() "None" {
    spirv.Branch ^first
  ^second:
    %twice = spirv.IAdd %x, %x : i32
    spirv.Return
  ^first:
    %1 = spirv.Constant 1 : i32
    %x = spirv.IAdd %1, %1 : i32
    spirv.Branch ^second
  }
  spirv.EntryPoint "GLCompute" @main
  spirv.ExecutionMode @main "LocalSize", 1, 1, 1
}
