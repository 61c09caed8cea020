//! Kernels from typed builders, against the same expressions in Rust.

use gyre_builder::Dimension::X;
use gyre_builder::{Kernel, Module};
use gyre_compiler::{Compiler, Error, ErrorKind};
use gyre_tests::run;
use pretty_assertions::assert_eq;

fn build(threads: u32, body: impl FnOnce(&Kernel)) -> Result<Vec<u32>, Error> {
    let compiler = Compiler::new();
    let module = Module::new(&compiler.context(), "kernels").kernel("main", [threads, 1, 1], body);
    Ok(compiler.compile_program(module.finish())?.remove(0).words)
}

/// Computes each pair of expressions of `x`, in a kernel and in Rust, on four numbers.
macro_rules! assert_same {
    ($from:ty => $to:ty, $inputs:expr, $x:ident: $($built:expr => $expected:expr),* $(,)?) => {{
        let mut inputs: [$from; 4] = $inputs;
        let expected: Vec<_> = vec![$(inputs.map(|$x| -> $to { $expected })),*];
        let words = build(4, |k| {
            let (from, to) = (k.buffer::<$from, 1>([Some(4)]), k.buffer::<$to, 2>([None, Some(4)]));
            let (i, $x) = (k.thread_id(X), from.load([k.thread_id(X)]));
            for (row, value) in [$($built),*].into_iter().enumerate() {
                to.store([k.constant(row), i], value);
            }
        });
        let mut results = vec![[<$to>::default(); 4]; expected.len()];
        run(&words.unwrap(), [1, 1, 1], &mut [&mut inputs, &mut results]);
        assert_eq!(results, expected);
    }};
}

#[test]
fn the_rust_type_chooses_the_op() {
    assert_same!(i32 => i32, [-7, -1, 0, 9], x:
        x / 2 => x / 2, x % 4 => x % 4, x >> 1 => x >> 1, x << 3 => x << 3, -x => -x, !x => !x,
        x.min(1) => x.min(1), x.max(1) => x.max(1), (x & 6 | 8) ^ x => (x & 6 | 8) ^ x,
        x.lt(0).select(x * 3, x - 2) => if x < 0 { x * 3 } else { x - 2 },
        (!x.ge(0) | x.eq(9)).cast() => (x < 0 || x == 9).into(),
    );
    assert_same!(u32 => u32, [u32::MAX, 1 << 31, 0, 9], x:
        x / 2 => x / 2, x % 7 => x % 7, x >> 1 => x >> 1, x + 1 => x.wrapping_add(1),
        x.min(10) => x.min(10), x.max(10) => x.max(10), x.gt(9).cast() => (x > 9).into(),
    );
    assert_same!(f32 => f32, [-2.5, 0.25, 4.0, 7.5], x:
        x / 2.0 - x => x / 2.0 - x, x % 2.0 => x % 2.0, -x => -x, x.abs() => x.abs(),
        x.round() => x.round(), x.floor() => x.floor(), x.max(f32::NAN) => x,
        x.mul_add(x, 1.0) => x * x + 1.0, x.ne(f32::NAN).cast() => f32::from(!x.is_nan()),
        x.le(4.0).select(x, 0.0) => if x <= 4.0 { x } else { 0.0 },
    );
}

#[test]
fn casts_do_what_as_does() {
    assert_same!(i16 => i64, [-300, -1, 0, 200], x:
        x.cast() => x.into(), x.cast::<u16>().cast() => (x as u16).into(),
        x.cast::<i8>().cast() => (x as i8).into(), x.cast::<f32>().cast() => x.into(),
        x.cast::<f64>().cast::<f32>().cast::<f64>().cast() => x.into(),
        x.cast::<usize>().cast::<i32>().cast() => x.into(),
        x.cast::<u8>().cast::<f32>().cast::<usize>().cast::<f32>().cast() => (x as u8).into(),
    );
}

#[test]
fn loops_variables_and_shared_memory_work_together() {
    let words = build(8, |k| {
        let (limit, total) = (k.scalar::<u32>(), k.buffer::<u32, 0>([]));
        let (steps, i) = (k.shared::<u32, 1>([8]), k.thread_id(X));
        let (n, count) = (k.variable(i.cast::<u32>() + 1), k.variable(0_u32));
        k.while_loop(
            || n.get().ne(1) & count.get().lt(limit),
            || {
                let is_even = (n.get() % 2).eq(0);
                k.if_else(is_even, || n.set(n.get() / 2), || n.set(n.get() * 3 + 1));
                count.set(count.get() + 1);
            },
        );
        steps.store([i], count.get());
        k.barrier();
        k.when(i.lt(2), || k.for_range(i, 8, 2, |j| _ = total.atomic_add([], steps.load([j]))));
    });
    let mut total = [0_u32];
    run(&words.unwrap(), [1, 1, 1], &mut [&mut [10_u32], &mut total]);
    assert_eq!(total, [[0, 1, 7, 2, 5, 8, 10, 3].iter().sum()]);
}

#[test]
fn any_other_op_is_within_reach() {
    let words = build(1, |k| {
        let data = k.buffer::<u32, 0>([]);
        let x = data.load([]).raw();
        let ones = k.with_builder(|b| gyre_math::CtPop::build(b, x));
        assert!(k.typed::<f32>(ones).is_none());
        data.store([], k.typed::<u32>(ones).unwrap());
    });
    let mut data = [0b1011_u32];
    run(&words.unwrap(), [1, 1, 1], &mut [&mut data]);
    assert_eq!(data, [3]);
}

#[test]
fn an_error_points_to_the_rust_call() {
    let mut line = 0;
    let built = build(1, |k| {
        let (data, mut escaped) = (k.buffer::<f32, 0>([]), None);
        k.when(k.scalar(), || escaped = Some(data.load([])));
        line = line!() + 1;
        data.store([], escaped.unwrap());
    });
    let error = built.unwrap_err();
    assert_eq!(error.kind, ErrorKind::Invalid);
    assert!(error.to_string().contains(&format!("builder.rs\":{line}:")), "{error}");
}
