!pair = !spirv.struct<(i16, i16)>

func.func @sum_comes_before_carry(%x: i16) -> !pair {
  %zero = spirv.Constant 0 : i16
  %pair = spirv.IAddCarry %zero, %x : !pair
  return %pair : !pair
}

// The high half of a signed product by one is the sign.
func.func @times_one(%x: i16) -> (!pair, !pair) {
  %one = spirv.Constant 1 : i16
  %unsigned = spirv.UMulExtended %x, %one : !pair
  %signed = spirv.SMulExtended %x, %one : !pair
  return %unsigned, %signed : !pair, !pair
}

func.func @constants() -> (!pair, i16) {
  %x = spirv.Constant 300 : i16
  %y = spirv.Constant 1000 : i16
  %product = spirv.UMulExtended %x, %y : !pair
  %difference = spirv.ISubBorrow %x, %y : !pair
  %borrow = spirv.CompositeExtract %difference[1 : i32] : !pair
  return %product, %borrow : !pair, i16
}
