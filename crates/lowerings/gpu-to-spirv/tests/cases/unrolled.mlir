// convert-to-spirv
func.func @last_of_sum(%x: vector<6xi32>) -> i32 {
  %sum = arith.addi %x, %x : vector<6xi32>
  %last = vector.extract %sum[5] : i32 from vector<6xi32>
  return %last : i32
}
