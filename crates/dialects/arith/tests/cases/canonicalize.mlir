func.func @lanes() {
  %p = arith.constant dense<[1, -2, 3, 127]> : vector<4xi8>
  %q = arith.constant dense<2> : vector<4xi8>
  %r = arith.muli %p, %q : vector<4xi8>
  "test.use"(%r) : (vector<4xi8>) -> ()
  return
}

func.func @rounding_down() {
  %p = arith.constant -7 : i32
  %q = arith.constant 2 : i32
  %r = arith.floordivsi %p, %q : i32
  "test.use"(%r) : (i32) -> ()
  return
}

func.func @division_by_zero_stays() {
  %p = arith.constant 7 : i32
  %q = arith.constant 0 : i32
  %r = arith.divui %p, %q : i32
  "test.use"(%r) : (i32) -> ()
  return
}

func.func @long_shift_stays() {
  %p = arith.constant 32 : i32
  %r = arith.shli %p, %p : i32
  "test.use"(%r) : (i32) -> ()
  return
}

func.func @poison_spreads(%i: i32) {
  %p = ub.poison : i32
  %r = arith.addi %i, %p : i32
  "test.use"(%r) : (i32) -> ()
  return
}

func.func @index_sum() {
  %p = arith.constant 4294967295 : index
  %r = arith.addi %p, %p : index
  "test.use"(%r) : (index) -> ()
  return
}

func.func @index_quotient_stays() {
  %p = arith.constant -8 : index
  %q = arith.constant 2 : index
  %r = arith.divui %p, %q : index
  "test.use"(%r) : (index) -> ()
  return
}

func.func @index_order_stays() {
  %p = arith.constant 2147483648 : index
  %q = arith.constant 0 : index
  %r = arith.cmpi sgt, %p, %q : index
  "test.use"(%r) : (i1) -> ()
  return
}

func.func @index_extension() {
  %p = arith.constant -1 : index
  %r = arith.index_cast %p : index to i64
  "test.use"(%r) : (i64) -> ()
  return
}

func.func @index_zero_extension_stays() {
  %p = arith.constant -1 : index
  %r = arith.index_castui %p : index to i64
  "test.use"(%r) : (i64) -> ()
  return
}

func.func @index_limit_stays(%n: index) {
  %p = arith.constant 9223372036854775807 : index
  %r = arith.minsi %n, %p : index
  "test.use"(%r) : (index) -> ()
  return
}

func.func @narrow_through_index(%i: i32) {
  %p = arith.index_cast %i : i32 to index
  %r = arith.index_cast %p : index to i32
  "test.use"(%r) : (i32) -> ()
  return
}

func.func @wide_through_index_stays(%l: i64) {
  %p = arith.index_cast %l : i64 to index
  %r = arith.index_cast %p : index to i64
  "test.use"(%r) : (i64) -> ()
  return
}

func.func @offsets_lose_flags(%i: i32) {
  %p = arith.constant 3 : i32
  %q = arith.addi %i, %p overflow<nsw> : i32
  %r = arith.addi %q, %p overflow<nsw> : i32
  "test.use"(%r) : (i32) -> ()
  return
}

func.func @exact_product(%i: i32, %j: i32) {
  %p = arith.muli %i, %j overflow<nuw> : i32
  %r = arith.divui %p, %j : i32
  "test.use"(%r) : (i32) -> ()
  return
}

func.func @extended_product() {
  %p = arith.constant -100 : i8
  %r:2 = arith.mulsi_extended %p, %p : i8
  "test.use"(%r#0, %r#1) : (i8, i8) -> ()
  return
}

func.func @carry() {
  %p = arith.constant -100 : i8
  %r:2 = arith.addui_extended %p, %p : i8, i1
  "test.use"(%r#0, %r#1) : (i8, i1) -> ()
  return
}

func.func @unused_half(%i: i32, %j: i32) {
  %r, %high = arith.mului_extended %i, %j : i32
  "test.use"(%r) : (i32) -> ()
  return
}

func.func @add_negative_zero(%x: f32) {
  %p = arith.constant -0.0 : f32
  %r = arith.addf %x, %p : f32
  "test.use"(%r) : (f32) -> ()
  return
}

func.func @add_positive_zero_stays(%x: f32) {
  %p = arith.constant 0.0 : f32
  %r = arith.addf %x, %p : f32
  "test.use"(%r) : (f32) -> ()
  return
}

func.func @times_zero_stays(%x: f32) {
  %p = arith.constant 0.0 : f32
  %r = arith.mulf %x, %p fastmath<nnan> : f32
  "test.use"(%r) : (f32) -> ()
  return
}

func.func @times_zero(%x: f32) {
  %p = arith.constant 0.0 : f32
  %r = arith.mulf %x, %p fastmath<nnan,nsz> : f32
  "test.use"(%r) : (f32) -> ()
  return
}

func.func @negations(%x: f32, %y: f32) {
  %p = arith.negf %x : f32
  %q = arith.negf %y : f32
  %r = arith.divf %p, %q fastmath<arcp> : f32
  "test.use"(%r) : (f32) -> ()
  return
}

func.func @number_or_nan(%x: f32) {
  %p = arith.constant 0x7FC00000 : f32
  %r = arith.maxnumf %x, %p : f32
  "test.use"(%r) : (f32) -> ()
  return
}

func.func @compare_with_nan(%x: f32) {
  %p = arith.constant 0x7FC00000 : f32
  %r = arith.cmpf ult, %x, %p : f32
  "test.use"(%r) : (i1) -> ()
  return
}

func.func @compare_with_itself_stays(%x: f32) {
  %r = arith.cmpf oeq, %x, %x : f32
  "test.use"(%r) : (i1) -> ()
  return
}

func.func @rounding_stays() {
  %p = arith.constant 0.1 : f32
  %r = arith.truncf %p upward : f32 to f16
  "test.use"(%r) : (f16) -> ()
  return
}

func.func @widen_and_back(%s: f16) {
  %p = arith.extf %s : f16 to f32
  %r = arith.truncf %p : f32 to f16
  "test.use"(%r) : (f16) -> ()
  return
}

func.func @round_and_back_stays(%x: f32) {
  %p = arith.truncf %x : f32 to f16
  %r = arith.extf %p : f16 to f32
  "test.use"(%r) : (f32) -> ()
  return
}

func.func @unsigned_to_float() {
  %p = arith.constant -1 : i8
  %r = arith.uitofp %p : i8 to f32
  "test.use"(%r) : (f32) -> ()
  return
}

func.func @out_of_range_stays() {
  %p = arith.constant 300.0 : f32
  %r = arith.fptosi %p : f32 to i8
  "test.use"(%r) : (i8) -> ()
  return
}

func.func @bits() {
  %p = arith.constant 1.0 : f32
  %r = arith.bitcast %p : f32 to i32
  "test.use"(%r) : (i32) -> ()
  return
}
