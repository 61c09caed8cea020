func.func @identities(%x: si16, %v: vector<2xui64>) -> (si16, si16, vector<2xui64>, vector<2xui64>) {
  %zero = spirv.Constant 0 : si16
  %no_bits = spirv.Constant 0 : i8
  %ones = spirv.Constant dense<1> : vector<2xui64>
  %sum = spirv.IAdd %zero, %x : si16
  %shifted = spirv.ShiftRightArithmetic %sum, %no_bits : si16, i8
  %negated = spirv.SNegate %shifted : si16
  %same = spirv.SNegate %negated : si16
  %none = spirv.BitwiseXor %same, %x : si16
  %quotient = spirv.UDiv %v, %ones : vector<2xui64>
  %rest = spirv.UMod %v, %ones : vector<2xui64>
  return %same, %none, %quotient, %rest : si16, si16, vector<2xui64>, vector<2xui64>
}

// The op says how to read the sign, not the type.
func.func @constants() -> (ui8, vector<2xi64>) {
  %big = spirv.Constant 250 : ui8
  %two = spirv.Constant 2 : ui8
  %quotient = spirv.SDiv %big, %two : ui8
  %ones = spirv.Constant dense<1> : vector<2xi64>
  %amounts = spirv.Constant dense<[40, 63]> : vector<2xi8>
  %shifted = spirv.ShiftLeftLogical %ones, %amounts : vector<2xi64>, vector<2xi8>
  return %quotient, %shifted : ui8, vector<2xi64>
}

func.func @undefined_stays() -> (vector<2xi8>, vector<2xi8>) {
  %x = spirv.Constant dense<[6, -128]> : vector<2xi8>
  %y = spirv.Constant dense<[3, -1]> : vector<2xi8>
  %overflow = spirv.SRem %x, %y : vector<2xi8>
  %too_far = spirv.ShiftRightLogical %x, %y : vector<2xi8>, vector<2xi8>
  return %overflow, %too_far : vector<2xi8>, vector<2xi8>
}

func.func @masks(%x: i8) -> (i32, i32) {
  %wide = spirv.UConvert %x : i8 to i32
  %all = spirv.Constant 0x1ff : i32
  %some = spirv.Constant 0x17f : i32
  %needless = spirv.BitwiseAnd %all, %wide : i32
  %needed = spirv.BitwiseAnd %wide, %some : i32
  return %needless, %needed : i32, i32
}

func.func @poison(%x: i32) -> (i32, i1) {
  %poison = ub.poison : i32
  %flipped = spirv.Not %poison : i32
  %difference = spirv.ISub %flipped, %x : i32
  %less = spirv.SLessThan %x, %poison : i32
  return %difference, %less : i32, i1
}
