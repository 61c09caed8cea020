func.func @unused(%p: !spirv.ptr<i32, Workgroup>) -> i32 {
  %variable = spirv.Variable : !spirv.ptr<i32, Function>
  %unused = spirv.Load "Function" %variable : i32
  %volatile = spirv.Load "Workgroup" %p ["Volatile"] : i32
  %used = spirv.Load "Workgroup" %p : i32
  return %used : i32
}
