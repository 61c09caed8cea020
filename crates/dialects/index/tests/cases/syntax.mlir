module {
  func.func @index(%arg0: i32, %arg1: index, %arg2: index) {
    %0 = index.add %arg1, %arg2
    %1 = index.sub %arg1, %arg2
    %2 = index.mul %arg1, %arg2
    %3 = index.divs %arg1, %arg2
    %4 = index.divu %arg1, %arg2
    %5 = index.ceildivs %arg1, %arg2
    %6 = index.ceildivu %arg1, %arg2
    %7 = index.floordivs %arg1, %arg2
    %8 = index.rems %arg1, %arg2
    %9 = index.remu %arg1, %arg2
    %10 = index.maxs %arg1, %arg2
    %11 = index.maxu %arg1, %arg2
    %12 = index.mins %arg1, %arg2
    %13 = index.minu %arg1, %arg2
    %14 = index.shl %arg1, %arg2
    %15 = index.shrs %arg1, %arg2
    %16 = index.shru %arg1, %arg2
    %17 = index.and %arg1, %arg2
    %18 = index.or %arg1, %arg2
    %19 = index.xor %arg1, %arg2
    %20 = index.casts %arg1 : index to si16
    %21 = index.castu %arg0 : i32 to index
    %22 = index.cmp sge(%arg1, %arg2)
    %23 = index.sizeof
    %idx-3 = index.constant -3
    %false = index.bool.constant false
    return
  }
}
