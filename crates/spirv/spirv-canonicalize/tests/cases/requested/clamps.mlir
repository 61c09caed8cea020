func.func @unknown_bounds(%x: i32, %low: i32, %high: i32) -> i32 {
  %above = spirv.SLessThan %low, %x : i32
  %raised = spirv.Select %above, %x, %low : i1, i32
  %below = spirv.SLessThan %raised, %high : i32
  %clamped = spirv.Select %below, %raised, %high : i1, i32
  return %clamped : i32
}

func.func @ordered_as_signed(%x: i32) -> i32 {
  %low = spirv.Constant -5 : i32
  %high = spirv.Constant 5 : i32
  %under = spirv.SLessThanEqual %x, %low : i32
  %raised = spirv.Select %under, %low, %x : i1, i32
  %over = spirv.SLessThanEqual %high, %x : i32
  %clamped = spirv.Select %over, %high, %raised : i1, i32
  return %clamped : i32
}

func.func @unordered_as_unsigned(%x: i32) -> i32 {
  %low = spirv.Constant -5 : i32
  %high = spirv.Constant 5 : i32
  %above = spirv.ULessThan %low, %x : i32
  %raised = spirv.Select %above, %x, %low : i1, i32
  %below = spirv.ULessThan %raised, %high : i32
  %clamped = spirv.Select %below, %raised, %high : i1, i32
  return %clamped : i32
}

func.func @may_be_nan(%x: f32) -> f32 {
  %low = spirv.Constant 0.0 : f32
  %high = spirv.Constant 1.0 : f32
  %under = spirv.FOrdLessThan %x, %low : f32
  %raised = spirv.Select %under, %low, %x : i1, f32
  %over = spirv.FOrdLessThan %high, %x : f32
  %clamped = spirv.Select %over, %high, %raised : i1, f32
  return %clamped : f32
}

func.func @never_nan(%n: i32) -> f32 {
  %low = spirv.Constant 0.0 : f32
  %high = spirv.Constant 1.0 : f32
  %x = spirv.ConvertSToF %n : i32 to f32
  %above = spirv.FOrdLessThan %low, %x : f32
  %raised = spirv.Select %above, %x, %low : i1, f32
  %below = spirv.FOrdLessThan %raised, %high : f32
  %clamped = spirv.Select %below, %raised, %high : i1, f32
  return %clamped : f32
}

func.func @two_zeros(%n: i32) -> f32 {
  %low = spirv.Constant -0.0 : f32
  %high = spirv.Constant 1.0 : f32
  %x = spirv.ConvertSToF %n : i32 to f32
  %above = spirv.FOrdLessThan %low, %x : f32
  %raised = spirv.Select %above, %x, %low : i1, f32
  %below = spirv.FOrdLessThan %raised, %high : f32
  %clamped = spirv.Select %below, %raised, %high : i1, f32
  return %clamped : f32
}

func.func @mixed_signedness(%x: i32) -> i32 {
  %low = spirv.Constant -5 : i32
  %high = spirv.Constant 5 : i32
  %above = spirv.SLessThan %low, %x : i32
  %raised = spirv.Select %above, %x, %low : i1, i32
  %below = spirv.ULessThan %raised, %high : i32
  %clamped = spirv.Select %below, %raised, %high : i1, i32
  return %clamped : i32
}
