func.func @known_cases(%n: index) {
  %c2 = arith.constant 2 : index
  scf.index_switch %c2
  case 1 { "test.not_taken"() : () -> () scf.yield }
  case 2 { "test.case"() : () -> () scf.yield }
  default { "test.not_taken"() : () -> () }
  scf.index_switch %c2
  case 1 { "test.not_taken"() : () -> () scf.yield }
  default { "test.default"() : () -> () }
  scf.index_switch %n
  default { "test.only_default"() : () -> () }
  return
}

func.func @stays_when_the_width_of_index_matters() {
  %c2 = arith.constant 2 : index
  scf.index_switch %c2
  case 4294967298 { "test.case"() : () -> () scf.yield }
  default { "test.default"() : () -> () }
  return
}

func.func @unused_result_of_a_switch(%n: index, %x: f32) -> f32 {
  %a:2 = scf.index_switch %n -> index, f32
  case 1 {
    %y = "test.case"() : () -> f32
    scf.yield %n, %y : index, f32
  }
  default { scf.yield %n, %x : index, f32 }
  return %a#1 : f32
}

func.func @one_block_goes_unless_forbidden() -> f32 {
  %a = scf.execute_region -> f32 {
    %y = "test.inlined"() : () -> f32
    scf.yield %y : f32
  }
  scf.execute_region no_inline {
    "test.stays"() : () -> ()
    scf.yield
  }
  return %a : f32
}

func.func @several_blocks_lose_an_unused_result(%c: i1, %x: f32) -> f32 {
  %a:2 = scf.execute_region -> (i1, f32) {
    cf.cond_br %c, ^first, ^second
  ^first:
    %y = "test.first"() : () -> f32
    scf.yield %c, %y : i1, f32
  ^second:
    scf.yield %c, %x : i1, f32
  }
  return %a#1 : f32
}
