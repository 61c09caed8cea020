func.func @constant_condition(%x: f32) -> f32 {
  %true = arith.constant true
  %false = arith.constant false
  %a = scf.if %true -> f32 {
    %y = "test.taken"() : () -> f32
    scf.yield %y : f32
  } else {
    scf.yield %x : f32
  }
  scf.if %false {
    "test.not_taken"() : () -> ()
  }
  return %a : f32
}

func.func @condition_known_from_around(%c: i1) {
  scf.if %c {
    "test.first"() : () -> ()
    scf.if %c {
      "test.taken"() : () -> ()
    }
  } else {
    scf.if %c {
      "test.not_taken"() : () -> ()
    } else {
      "test.also_taken"() : () -> ()
    }
  }
  return
}

func.func @negation_goes_only_with_an_else(%c: i1) {
  %true = arith.constant true
  %not = arith.xori %c, %true : i1
  scf.if %not {
    "test.when_false"() : () -> ()
  } else {
    "test.when_true"() : () -> ()
  }
  "test.between"() : () -> ()
  scf.if %not {
    "test.when_false"() : () -> ()
  }
  return
}

func.func @selects_all_but_buffers(%c: i1, %x: f32, %y: f32, %m: memref<f32>, %n: memref<f32>) -> (f32, f32, f32, memref<f32>) {
  %a:5 = scf.if %c -> (f32, f32, f32, f32, memref<f32>) {
    %z = "test.inside"() : () -> f32
    scf.yield %x, %x, %z, %z, %m : f32, f32, f32, f32, memref<f32>
  } else {
    scf.yield %y, %x, %x, %y, %n : f32, f32, f32, f32, memref<f32>
  }
  return %a#0, %a#1, %a#2, %a#4 : f32, f32, f32, memref<f32>
}

func.func @nested(%c: i1, %d: i1) {
  scf.if %c {
    scf.if %d {
      "test.both"() : () -> ()
    }
  }
  return
}

func.func @nested_with_an_else_stays(%c: i1, %d: i1) {
  scf.if %c {
    scf.if %d {
      "test.both"() : () -> ()
    } else {
      "test.first_only"() : () -> ()
    }
  }
  return
}

func.func @adjacent(%c: i1, %x: f32) -> (f32, f32) {
  %a = scf.if %c -> f32 {
    %y = "test.then"() : () -> f32
    scf.yield %y : f32
  } else {
    scf.yield %x : f32
  }
  %b = scf.if %c -> f32 {
    scf.yield %a : f32
  } else {
    %y = "test.else"(%a) : (f32) -> f32
    scf.yield %y : f32
  }
  scf.if %c {
    "test.region"() ({
      "test.use"(%a, %b) : (f32, f32) -> ()
    }) : () -> ()
  }
  return %a, %b : f32, f32
}

func.func @others_stay_apart(%c: i1, %d: i1) {
  scf.if %c {
    "test.first"() : () -> ()
  }
  scf.if %d {
    "test.other_condition"() : () -> ()
  }
  "test.between"() : () -> ()
  scf.if %d {
    "test.not_adjacent"() : () -> ()
  }
  scf.if %d {
    "test.tagged"() : () -> ()
  } {test.tag}
  return
}

func.func @goes_without_effects(%c: i1, %x: f32) {
  %a = scf.if %c -> f32 {
    %y = arith.addf %x, %x : f32
    scf.yield %y : f32
  } else {
    scf.yield %x : f32
  }
  return
}
