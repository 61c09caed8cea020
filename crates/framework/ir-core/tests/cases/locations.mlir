#early = loc("kernel.py":3:1 to :9)
toy.func @f(%x: i32 loc("x"), %y: i32) {
  toy.add %x, %y : i32
  toy.mix [] loc(#early)
  toy.mix [] {tag = loc("as a value")} loc(#late)
  toy.mix [] loc(fused["a", unknown, fused["b", "a"], fused<1>["c"]])
  toy.mix [] loc(fused["alone"(unknown)])
  toy.return loc("kernel.py":4:1 to 6:2)
}
#late = loc(callsite("inner"(#early) at "kernel.py":9))
