//! Reductions and exchanges. They hold for any subgroup of 4 to 64 lanes.

use bytemuck::Pod;
use gyre_tests::{Rng, compile, run, try_compile};

/// A kernel in which each thread replaces its `%x` by `%r`.
fn kernel([width, height]: [usize; 2], ty: &str, body: &str) -> String {
    let buffer = format!("memref<{height}x{width}x{ty}>");
    format!(
        "gpu.module @group {{
           gpu.func @main(%data: {buffer}) kernel
               attributes {{known_block_size = array<i32: {width}, {height}, 1>}} {{
             %column = gpu.thread_id x
             %row = gpu.thread_id y
             %one = arith.constant 1 : i32
             %four = arith.constant 4 : i32
             %x = memref.load %data[%row, %column] : {buffer}
             {body}
             memref.store %r, %data[%row, %column] : {buffer}
             gpu.return
           }}
         }}"
    )
}

fn apply<T: Pod>(size: [usize; 2], ty: &str, body: &str, input: &[T]) -> Vec<T> {
    let mut data = input.to_vec();
    run(&compile(&kernel(size, ty, body)), [1; 3], &mut [&mut data]);
    data
}

fn subgroup_size() -> usize {
    let body = "%size = gpu.subgroup_size : index  %r = arith.index_cast %size : index to i32";
    apply([64, 1], "i32", body, &[0; 64])[0] as usize
}

#[test]
fn all_reduce_takes_a_workgroup_of_any_size() {
    for size @ [width, height] in [[1, 1], [7, 3], [64, 1], [10, 10]] {
        let input = Rng::new(1).integers(width * height, -1000..1000);
        let sums = apply(size, "i32", "%r = gpu.all_reduce add %x {} : (i32) -> i32", &input);
        assert_eq!(sums, vec![input.iter().sum::<i32>(); input.len()]);
    }
}

#[test]
fn all_reduce_takes_a_body_and_works_in_a_loop() {
    let body = "%r = scf.for %k = %one to %four step %one iter_args(%own = %x) -> i32 : i32 {
                  %most = gpu.all_reduce %own {
                  ^bb0(%lhs: i32, %rhs: i32):
                    %larger = arith.maxsi %lhs, %rhs : i32
                    gpu.yield %larger : i32
                  } : (i32) -> i32
                  %next = arith.subi %most, %own : i32
                  scf.yield %next : i32
                }";
    let input = Rng::new(2).integers(40, -1000..1000);
    let expected = (0..3).fold(input.clone(), |all, _| {
        all.iter().map(|own| all.iter().max().unwrap() - own).collect()
    });
    assert_eq!(apply([40, 1], "i32", body, &input), expected);
}

#[test]
fn all_reduce_is_refused_where_threads_may_part() {
    let body = "%is_small = arith.cmpi slt, %x, %four : i32
                scf.if %is_small { %sum = gpu.all_reduce add %x {} : (i32) -> i32 }
                %r = arith.addi %x, %one : i32";
    assert!(try_compile(&kernel([8, 1], "i32", body)).unwrap_err().contains("mark it 'uniform'"));
}

#[test]
fn extrema_of_floats_mind_nan_and_the_sign_of_zero() {
    let nan = f32::NAN;
    for (kind, pattern, expected) in [
        ("maximumf", [1.0, nan, 3.0, 2.0], nan),
        ("maximumf", [-0.0, 0.0, -0.0, -1.0], 0.0),
        ("maximumf", [-0.0, -2.0, -0.0, -1.0], -0.0),
        ("minimumf", [0.0, -0.0, 0.0, 1.0], -0.0),
        ("minnumf", [5.0, nan, 3.0, 4.0], 3.0),
        ("maxnumf", [nan; 4], nan),
    ] {
        let body = format!("%r = gpu.subgroup_reduce {kind} %x : (f32) -> f32");
        let found = apply([4, 1], "f32", &body, &pattern)[0];
        let is_same = found.to_bits() == expected.to_bits() || found.is_nan() && expected.is_nan();
        assert!(is_same, "{kind} of {pattern:?} gives {found:?}");
    }
}

#[test]
fn subgroups_reduce_vectors_and_strided_clusters() {
    let input = Rng::new(3).integers(64, -1000..1000);
    let body = "%wide = vector.broadcast %x : i32 to vector<6xi32>
                %sums = gpu.subgroup_reduce add %wide : (vector<6xi32>) -> vector<6xi32>
                %r = vector.extract %sums[5] : i32 from vector<6xi32>";
    let sums = input.chunks(subgroup_size()).flat_map(|all| vec![all.iter().sum(); all.len()]);
    assert_eq!(apply([64, 1], "i32", body, &input), Vec::<i32>::from_iter(sums));

    let body =
        "%r = gpu.subgroup_reduce add %x uniform cluster(size = 2, stride = 2) : (i32) -> i32";
    let sums = (0..64).map(|lane| input[lane] + input[lane ^ 2]);
    assert_eq!(apply([64, 1], "i32", body, &input), Vec::from_iter(sums));
}

#[test]
fn exchanges_say_which_lanes_are_valid() {
    let (size, threads) = (subgroup_size(), Vec::from_iter(0..64));
    // -1 stands for a result that is not valid.
    for (op, sources) in [
        ("gpu.shuffle xor %x, %one, %four", [1, 0, 3, 2]),
        ("gpu.shuffle idx %x, %one, %four", [1, 1, 1, 1]),
        ("gpu.shuffle xor %x, %one, %three", [1, 0, -1, -1]),
        ("gpu.shuffle idx %x, %three, %three", [-1, -1, -1, -1]),
        ("gpu.shuffle down %x, %one, %four", [1, 2, 3, -1]),
        ("gpu.shuffle up %x, %one, %four", [-1, 0, 1, 2]),
        ("gpu.rotate %x, 3, 4", [3, 0, 1, 2]),
    ] {
        let body = format!(
            "%three = arith.constant 3 : i32
             %other, %valid = {op} : i32
             %none = arith.constant -1 : i32
             %r = arith.select %valid, %other, %none : i32"
        );
        let expected = (0..64).map(|thread| match sources.get(thread % size) {
            Some(&source) if source >= 0 => (thread - thread % size) as i32 + source,
            _ => -1,
        });
        assert_eq!(apply([64, 1], "i32", &body, &threads), Vec::from_iter(expected), "{op}");
    }
}

#[test]
fn broadcasts_and_ids() {
    let (size, threads) = (subgroup_size() as i32, Vec::from_iter(0..64));
    let body = "%first = gpu.subgroup_broadcast %x, first_active_lane : i32
                %second = gpu.subgroup_broadcast %x, specific_lane %one : i32
                %lane = gpu.lane_id
                %own = arith.index_cast %lane : index to i32
                %both = arith.addi %first, %second : i32
                %r = arith.addi %both, %own : i32";
    let expected = threads.iter().map(|thread| thread / size * size + 1 + thread);
    assert_eq!(apply([64, 1], "i32", body, &threads), Vec::from_iter(expected));
}

#[test]
fn all_reduce_may_be_in_a_loop_that_all_threads_run_alike() {
    let repeated = |bound: &str| {
        format!(
            "%groups = gpu.grid_dim x
             %zero = arith.constant 0 : index
             %end = arith.addi {bound}, %groups : index
             %r = scf.for %k = %zero to %end step %groups iter_args(%old = %x) -> i32 {{
               %new = gpu.all_reduce add %old {{}} : (i32) -> i32
               scf.yield %new : i32
             }}"
        )
    };
    assert_eq!(apply([3, 1], "i32", &repeated("%groups"), &[1, 2, 4]), [21; 3]);
    let error = try_compile(&kernel([3, 1], "i32", &repeated("%column"))).unwrap_err();
    assert!(error.contains("only some threads"), "{error}");
}
