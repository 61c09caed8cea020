// Only what is used.
spirv.module Logical GLSL450 attributes {spirv.target_env = #spirv.target_env<
  #spirv.vce<v1.6, [Shader, Int64, Float64, VariablePointers, SignedZeroInfNanPreserve, GroupNonUniform], []>, #spirv.resource_limits<>>} {
  spirv.func @f(%x: i32) "None" {
    %wide = spirv.SConvert %x : i32 to i64
    spirv.Return
  }
}

// -----

// A builtin, a storage class and an execution mode.
spirv.module Logical GLSL450 attributes {spirv.target_env = #spirv.target_env<
  #spirv.vce<v1.6, [Shader, Int64, Float64, VariablePointers, SignedZeroInfNanPreserve, GroupNonUniform], []>, #spirv.resource_limits<>>} {
  spirv.GlobalVariable @lane built_in("SubgroupLocalInvocationId") : !spirv.ptr<i32, Input>
  spirv.GlobalVariable @data bind(0, 0) : !spirv.ptr<!spirv.struct<(i32 [0])>, StorageBuffer>
  spirv.func @main() "None" { spirv.Return }
  spirv.ExecutionMode @main "LocalSize", 1, 1, 1
  spirv.ExecutionMode @main "SignedZeroInfNanPreserve", 32
}

// -----

// A decoration, on an op of a kind that has been seen.
spirv.module Logical GLSL450 attributes {spirv.target_env = #spirv.target_env<
  #spirv.vce<v1.6, [Shader, Int64, Float64, VariablePointers, SignedZeroInfNanPreserve, GroupNonUniform], []>, #spirv.resource_limits<>>} {
  spirv.func @f(%x: i32) "None" {
    %0 = spirv.IAdd %x, %x : i32
    %1 = spirv.IAdd %x, %x {no_signed_wrap} : i32
    spirv.Return
  }
}

// -----

spirv.module Logical GLSL450 attributes {spirv.target_env = #spirv.target_env<
  #spirv.vce<v1.6, [Shader, Int64, Float64, VariablePointers, SignedZeroInfNanPreserve, GroupNonUniform], []>, #spirv.resource_limits<>>} {
  spirv.func @f(%c: i1, %p: !spirv.ptr<i32, Workgroup>) "None" {
    %q = spirv.Select %c, %p, %p : i1, !spirv.ptr<i32, Workgroup>
    spirv.Return
  }
}

// -----

spirv.module Logical GLSL450 attributes {spirv.target_env = #spirv.target_env<
  #spirv.vce<v1.6, [Shader, Int64, Float64, VariablePointers, SignedZeroInfNanPreserve, GroupNonUniform], []>, #spirv.resource_limits<>>} {
  spirv.func @f(%p: !spirv.ptr<i32, StorageBuffer>) "None" {
    spirv.Branch ^next(%p : !spirv.ptr<i32, StorageBuffer>)
  ^next(%q: !spirv.ptr<i32, StorageBuffer>):
    spirv.Return
  }
}

// -----

spirv.module Logical GLSL450 attributes {spirv.target_env = #spirv.target_env<
  #spirv.vce<v1.6, [Shader, Int64, Float64, VariablePointers, SignedZeroInfNanPreserve, GroupNonUniform], []>, #spirv.resource_limits<>>} {
  spirv.func @f() "None" {
    %holder = spirv.Variable : !spirv.ptr<!spirv.ptr<i32, StorageBuffer>, Function>
    spirv.Return
  }
}

// -----

spirv.module Logical GLSL450 attributes {spirv.target_env = #spirv.target_env<
  #spirv.vce<v1.6, [Shader, Int64, Float64, VariablePointers, SignedZeroInfNanPreserve, GroupNonUniform], []>, #spirv.resource_limits<>>} {
  spirv.func @f(%c: i1, %p: !spirv.ptr<i32, Function>) "None" {
    %q = spirv.Select %c, %p, %p : i1, !spirv.ptr<i32, Function>
    spirv.Return
  }
}

// -----

spirv.module Logical GLSL450 attributes {spirv.target_env = #spirv.target_env<
  #spirv.vce<v1.3, [Shader], []>, #spirv.resource_limits<>>} {
  spirv.func @f(%c: i1, %p: !spirv.ptr<i32, Workgroup>) "None" {
    %q = spirv.Select %c, %p, %p : i1, !spirv.ptr<i32, Workgroup>
    spirv.Return
  }
}

// -----

spirv.module Logical GLSL450 attributes {spirv.target_env = #spirv.target_env<
  #spirv.vce<v1.3, [Shader], []>, #spirv.resource_limits<>>} {
  spirv.func @f(%x: i32) "None" {
    %wide = spirv.SConvert %x : i32 to i64
    spirv.Return
  }
}

// -----

spirv.module Logical GLSL450 attributes {spirv.target_env = #spirv.target_env<
  #spirv.vce<v1.3, [Shader], []>, #spirv.resource_limits<>>} {
  spirv.func @f(%x: i32) "None" {
    %0 = spirv.IAdd %x, %x : i32
    %1 = spirv.IAdd %x, %x {no_signed_wrap} : i32
    spirv.Return
  }
}
