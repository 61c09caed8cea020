// convert-vector-to-spirv
!buffer = memref<9xf32, #spirv.storage_class<Workgroup>>
func.func @without_a_cast_of_the_pointer(%buffer: !buffer, %at: index) -> vector<2xf32> {
  %pair = vector.load %buffer[%at] : !buffer, vector<2xf32>
  return %pair : vector<2xf32>
}
