// emulate
memref.global "private" constant @table : memref<2xbf16> = dense<[1.0, -2.0]>
func.func @pick(%i: index, %flag: i1) -> bf16 {
  %table = memref.get_global @table : memref<2xbf16>
  %x = memref.load %table[%i] : memref<2xbf16>
  %half = arith.constant 0.5 : bf16
  %chosen = arith.select %flag, %x, %half : bf16
  return %chosen : bf16
}
