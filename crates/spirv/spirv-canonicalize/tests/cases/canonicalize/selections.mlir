spirv.func @one_access(%c: i1, %p: !spirv.ptr<i32, Function>, %x: i32, %y: i32) "None" {
  spirv.mlir.selection {
    spirv.BranchConditional %c, ^then, ^else
  ^then:
    spirv.Store "Function" %p, %x ["Volatile"] : i32
    spirv.Branch ^merge
  ^else:
    spirv.Store "Function" %p, %y ["Volatile"] : i32
    spirv.Branch ^merge
  ^merge:
    spirv.mlir.merge
  }
  spirv.Return
}

spirv.func @two_accesses(%c: i1, %p: !spirv.ptr<i32, Function>, %x: i32, %y: i32) "None" {
  spirv.mlir.selection {
    spirv.BranchConditional %c, ^then, ^else
  ^then:
    spirv.Store "Function" %p, %x ["Volatile"] : i32
    spirv.Branch ^merge
  ^else:
    spirv.Store "Function" %p, %y : i32
    spirv.Branch ^merge
  ^merge:
    spirv.mlir.merge
  }
  spirv.Return
}

spirv.func @must_branch(%c: i1, %p: !spirv.ptr<i32, Function>, %x: i32, %y: i32) "None" {
  spirv.mlir.selection control(DontFlatten) {
    spirv.BranchConditional %c, ^then, ^else
  ^then:
    spirv.Store "Function" %p, %x : i32
    spirv.Branch ^merge
  ^else:
    spirv.Store "Function" %p, %y : i32
    spirv.Branch ^merge
  ^merge:
    spirv.mlir.merge
  }
  spirv.Return
}

spirv.func @not_selectable(%c: i1, %p: !spirv.ptr<!spirv.array<2 x i32>, Function>, %x: !spirv.array<2 x i32>, %y: !spirv.array<2 x i32>) "None" {
  spirv.mlir.selection {
    spirv.BranchConditional %c, ^then, ^else
  ^then:
    spirv.Store "Function" %p, %x : !spirv.array<2 x i32>
    spirv.Branch ^merge
  ^else:
    spirv.Store "Function" %p, %y : !spirv.array<2 x i32>
    spirv.Branch ^merge
  ^merge:
    spirv.mlir.merge
  }
  spirv.Return
}
