func.func @f() {
  arith.constant 1 : ui8
  return
}

func.func @f(%x: f32, %y: f32) {
  arith.addi %x, %y : f32
  return
}

func.func @f(%i: i32, %j: i32) {
  arith.addf %i, %j : i32
  return
}

func.func @f(%x: f32, %y: f32) {
  arith.addf %x, %y fastmath<nan> : f32
  return
}

func.func @f(%i: i32, %j: i32) {
  arith.cmpi olt, %i, %j : i32
  return
}

func.func @f(%u: vector<4xi32>) {
  arith.addui_extended %u, %u : vector<4xi32>, i1
  return
}

func.func @f(%x: f32, %y: f32, %mask: vector<4xi1>) {
  arith.select %mask, %x, %y : vector<4xi1>, f32
  return
}

func.func @f(%i: i32) {
  arith.extsi %i : i32 to i8
  return
}

func.func @f(%i: i32) {
  arith.extui %i : i32 to f64
  return
}

func.func @f(%i: i32) {
  arith.trunci %i : i32 to i32
  return
}

func.func @f(%v: vector<4xf32>) {
  arith.truncf %v : vector<4xf32> to vector<2xf16>
  return
}

func.func @f(%n: index) {
  arith.sitofp %n : index to f32
  return
}

func.func @f(%i: i32) {
  arith.fptosi %i : i32 to i32
  return
}

func.func @f(%i: i32) {
  arith.index_cast %i : i32 to i64
  return
}

func.func @f(%i: i32) {
  arith.bitcast %i : i32 to f64
  return
}
