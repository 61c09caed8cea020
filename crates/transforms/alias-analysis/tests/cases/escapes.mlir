// answer
!m = memref<f32>
// Only a buffer that is stored may come back from a load. Using its contents does no harm.
func.func @stored(%box: memref<!m>) {
  %stored = memref.alloc() : !m
  %copied = memref.alloc() : !m
  memref.store %stored, %box[] : memref<!m>
  memref.copy %stored, %copied : !m to !m
  %loaded = memref.load %box[] : memref<!m>
  toy.ask %stored, %copied, %loaded : !m, !m, !m
  return
}
func.func @address(%given: !m) {
  %own = memref.alloc() : !m
  %address = memref.extract_aligned_pointer_as_index %own : !m -> index
  toy.ask %own, %given : !m, !m
  return
}
