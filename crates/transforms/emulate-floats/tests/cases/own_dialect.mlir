// emulate
func.func @test(%x: bf16) -> i1 {
  %is_whole = "toy.is_whole"(%x) : (bf16) -> i1
  return %is_whole : i1
}
