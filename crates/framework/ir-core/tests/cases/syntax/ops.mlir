// Names are chosen anew, and values may be used before they are defined.
module @outer attributes {toy.note = "kept"} {
  toy.func private @declared(i32 {toy.flag}) -> (f32 {toy.unit = "m"})
  toy.func @"with space"(%c: i1, %x: i32) -> i32 {
    %one = toy.constant 1 : i32
    %pair:2, %single = toy.mix %x, %c : i32, i1 [%one : i32] {tag = 5} -> (i32, f32, index)
    toy.fork %c, ^early, ^join(%pair#0 : i32)
  ^join(%y: i32):
    toy.scope {
    ^entry(%unused: f32):
      %sum = toy.add %y, %one {carry} : i32
    }
    toy.call @declared
    toy.return %y : i32
  ^early:
    %r = "other.op"(%single) <{size = 3}> ({
      "other.end"()[^again] : () -> ()
    ^again:
      "other.end"() : () -> ()
    }, {}) {note} : (index) -> i32
    toy.jump ^join(%r : i32)
  }
}
