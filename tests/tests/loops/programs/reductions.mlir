!m = memref<?x?xi32>

// The initial values count once, though they aren't neutral.
func.func @several(%a: !m, %n: index) -> (i32, i32, f32, i1, index, i8) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %five = arith.constant 5 : i32
  %half = arith.constant 0.5 : f32
  %true = arith.constant true
  %three = arith.constant 3 : i8
  %r:6 = scf.parallel (%i, %j) = (%c0, %c0) to (%n, %n) step (%c1, %c1)
      init (%five, %five, %half, %true, %n, %three) -> (i32, i32, f32, i1, index, i8) {
    %x = memref.load %a[%i, %j] : !m
    %f = arith.sitofp %x : i32 to f32
    %is_small = arith.cmpi slt, %x, %five : i32
    %byte = arith.trunci %x : i32 to i8
    scf.reduce(%x, %x, %f, %is_small, %j, %byte : i32, i32, f32, i1, index, i8) {
    ^bb0(%p: i32, %q: i32):
      %both = arith.xori %p, %q : i32
      scf.reduce.return %both : i32
    }, {
    ^bb0(%p: i32, %q: i32):
      %both = arith.minsi %p, %q : i32
      scf.reduce.return %both : i32
    }, {
    ^bb0(%p: f32, %q: f32):
      %both = arith.addf %p, %q : f32
      scf.reduce.return %both : f32
    }, {
    ^bb0(%p: i1, %q: i1):
      %both = arith.andi %p, %q : i1
      scf.reduce.return %both : i1
    }, {
    ^bb0(%p: index, %q: index):
      %both = arith.addi %p, %q : index
      scf.reduce.return %both : index
    }, {
    ^bb0(%p: i8, %q: i8):
      %both = arith.addi %p, %q : i8
      scf.reduce.return %both : i8
    }
  }
  return %r#0, %r#1, %r#2, %r#3, %r#4, %r#5 : i32, i32, f32, i1, index, i8
}

// p + q - offset has no neutral value that shows, and uses a value from outside.
func.func @any_combiner(%a: !m, %n: index) -> (i32, vector<2xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %offset = arith.index_cast %n : index to i32
  %pair = arith.constant dense<[1, 2]> : vector<2xi32>
  %r:2 = scf.parallel (%i, %j) = (%c0, %c0) to (%n, %n) step (%c1, %c1)
      init (%offset, %pair) -> (i32, vector<2xi32>) {
    %x = memref.load %a[%i, %j] : !m
    %v = vector.broadcast %x : i32 to vector<2xi32>
    scf.reduce(%x, %v : i32, vector<2xi32>) {
    ^bb0(%p: i32, %q: i32):
      %sum = arith.addi %p, %q : i32
      %both = arith.subi %sum, %offset : i32
      scf.reduce.return %both : i32
    }, {
    ^bb0(%p: vector<2xi32>, %q: vector<2xi32>):
      %both = arith.addi %p, %q : vector<2xi32>
      scf.reduce.return %both : vector<2xi32>
    }
  }
  return %r#0, %r#1 : i32, vector<2xi32>
}

func.func @nested_and_stored(%a: memref<?x?xf32>, %out: memref<2xf32>, %n: index) {
  %r:2 = affine.parallel (%i) = (0) to (symbol(%n)) reduce ("addf", "maximumf") -> (f32, f32) {
    %row = affine.parallel (%j) = (0) to (symbol(%n)) reduce ("addf") -> f32 {
      %x = affine.load %a[%i, %j] : memref<?x?xf32>
      affine.yield %x : f32
    }
    affine.yield %row, %row : f32, f32
  }
  %two = arith.constant 2.0 : f32
  %doubled = arith.mulf %r#0, %two : f32
  affine.store %doubled, %out[0] : memref<2xf32>
  affine.store %r#1, %out[1] : memref<2xf32>
  return
}

// The host tests each round's result.
func.func @until_settled(%a: memref<?xi32>, %n: index) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %rounds = scf.while (%round = %zero) : (i32) -> i32 {
    %left = scf.parallel (%i) = (%c0) to (%n) step (%c1) init (%zero) -> i32 {
      %x = memref.load %a[%i] : memref<?xi32>
      %less = arith.subi %x, %one : i32
      memref.store %less, %a[%i] : memref<?xi32>
      scf.reduce(%less : i32) {
      ^bb0(%p: i32, %q: i32):
        %both = arith.maxsi %p, %q : i32
        scf.reduce.return %both : i32
      }
    }
    %goes_on = arith.cmpi sgt, %left, %zero : i32
    scf.condition(%goes_on) %round : i32
  } do {
  ^bb0(%round: i32):
    %next = arith.addi %round, %one : i32
    scf.yield %next : i32
  }
  return %rounds : i32
}

func.func @other_numbers(%a: memref<?xf32>, %n: index) -> (f64, f16, complex<f32>, i64) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %double = arith.constant 0.25 : f64
  %half = arith.constant -100.0 : f16
  %unit = complex.constant [0.0 : f32, 1.0 : f32] : complex<f32>
  %long = arith.constant 10000000000 : i64
  %r:4 = scf.parallel (%i) = (%c0) to (%n) step (%c1) init (%double, %half, %unit, %long)
      -> (f64, f16, complex<f32>, i64) {
    %x = memref.load %a[%i] : memref<?xf32>
    %wide = arith.extf %x : f32 to f64
    %narrow = arith.truncf %x : f32 to f16
    %z = complex.create %x, %x : complex<f32>
    %whole = arith.fptosi %x : f32 to i64
    scf.reduce(%wide, %narrow, %z, %whole : f64, f16, complex<f32>, i64) {
    ^bb0(%p: f64, %q: f64):
      %both = arith.addf %p, %q : f64
      scf.reduce.return %both : f64
    }, {
    ^bb0(%p: f16, %q: f16):
      %both = arith.maxnumf %p, %q : f16
      scf.reduce.return %both : f16
    }, {
    ^bb0(%p: complex<f32>, %q: complex<f32>):
      %both = complex.add %p, %q : complex<f32>
      scf.reduce.return %both : complex<f32>
    }, {
    ^bb0(%p: i64, %q: i64):
      %both = arith.addi %p, %q : i64
      scf.reduce.return %both : i64
    }
  }
  return %r#0, %r#1, %r#2, %r#3 : f64, f16, complex<f32>, i64
}
