module attributes {spirv.target_env = #spirv.target_env<#spirv.vce<v1.4, [Shader], []>, #spirv.resource_limits<>>} {
  spirv.module Logical GLSL450 {
    spirv.func @new_target(%c: i1, %p: !spirv.ptr<vector<2xf32>, Function>, %x: vector<2xf32>, %y: vector<2xf32>) "None" {
      spirv.mlir.selection {
        spirv.BranchConditional %c, ^then, ^else
      ^then:
        spirv.Store "Function" %p, %x : vector<2xf32>
        spirv.Branch ^merge
      ^else:
        spirv.Store "Function" %p, %y : vector<2xf32>
        spirv.Branch ^merge
      ^merge:
        spirv.mlir.merge
      }
      spirv.Return
    }
  }

  spirv.module Logical GLSL450 requires #spirv.vce<v1.3, [Shader], []> {
    spirv.func @old_module(%c: i1, %p: !spirv.ptr<vector<2xf32>, Function>, %x: vector<2xf32>, %y: vector<2xf32>) "None" {
      spirv.mlir.selection {
        spirv.BranchConditional %c, ^then, ^else
      ^then:
        spirv.Store "Function" %p, %x : vector<2xf32>
        spirv.Branch ^merge
      ^else:
        spirv.Store "Function" %p, %y : vector<2xf32>
        spirv.Branch ^merge
      ^merge:
        spirv.mlir.merge
      }
      spirv.Return
    }
  }
}

spirv.module Logical GLSL450 {
  spirv.func @no_version(%c: i1, %p: !spirv.ptr<vector<2xf32>, Function>, %x: vector<2xf32>, %y: vector<2xf32>) "None" {
    spirv.mlir.selection {
      spirv.BranchConditional %c, ^then, ^else
    ^then:
      spirv.Store "Function" %p, %x : vector<2xf32>
      spirv.Branch ^merge
    ^else:
      spirv.Store "Function" %p, %y : vector<2xf32>
      spirv.Branch ^merge
    ^merge:
      spirv.mlir.merge
    }
    spirv.Return
  }
}

spirv.module Logical GLSL450 requires #spirv.vce<v1.3, [Shader, StorageBuffer16BitAccess], []> {
  spirv.func @only_stored(%c: i1, %p: !spirv.ptr<i16, StorageBuffer>, %x: i16, %y: i16) "None" {
    spirv.mlir.selection {
      spirv.BranchConditional %c, ^then, ^else
    ^then:
      spirv.Store "StorageBuffer" %p, %x : i16
      spirv.Branch ^merge
    ^else:
      spirv.Store "StorageBuffer" %p, %y : i16
      spirv.Branch ^merge
    ^merge:
      spirv.mlir.merge
    }
    spirv.Return
  }
}
