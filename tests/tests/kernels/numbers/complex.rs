//! The ops on complex numbers, in the middle of their range and at its ends.

use gyre_tests::run;
use num_complex::Complex64;

use super::aggregates::kernel;

type Reference = fn(Complex64, Complex64) -> Complex64;

/// `%z` and `%w` are the operands, and `C` is their type.
const OPS: [(&str, Reference); 22] = [
    ("add %z, %w : C", |z, w| z + w),
    ("sub %z, %w : C", |z, w| z - w),
    ("mul %z, %w : C", |z, w| z * w),
    ("div %z, %w : C", |z, w| z / w),
    ("pow %z, %w : C", |z, w| z.powc(w)),
    ("powi %z, %two : C, i32", |z, _| z.powi(2)),
    ("powi %z, %minus_three : C, i32", |z, _| z.powi(-3)),
    ("atan2 %z, %w : C", |z, w| {
        -Complex64::I * ((w + Complex64::I * z) / (w * w + z * z).sqrt()).ln()
    }),
    ("neg %z : C", |z, _| -z),
    ("conj %z : C", |z, _| z.conj()),
    ("sign %z : C", |z, _| z / z.norm()),
    ("sqrt %z : C", |z, _| z.sqrt()),
    ("rsqrt %z : C", |z, _| z.sqrt().inv()),
    ("exp %z : C", |z, _| z.exp()),
    ("expm1 %z : C", |z, _| z.exp() - 1.0),
    ("log %z : C", |z, _| z.ln()),
    ("log1p %z : C", |z, _| (z + 1.0).ln()),
    ("sin %z : C", |z, _| z.sin()),
    ("cos %z : C", |z, _| z.cos()),
    ("tan %z : C", |z, _| z.tan()),
    ("tanh %z : C", |z, _| z.tanh()),
    ("create %abs, %angle : C", |z, _| Complex64::new(z.norm(), z.arg())),
];

/// The results of an op for pairs of operands.
fn apply<T: bytemuck::Pod>(op: &str, operands: &[[[T; 2]; 2]]) -> Vec<[T; 2]> {
    let len = operands.len();
    let arguments = format!("%in: memref<{len}x2xC>, %out: memref<{len}xC>");
    let body = format!(
        "%first = arith.constant 0 : index
        %second = arith.constant 1 : index
        %two = arith.constant 2 : i32
        %minus_three = arith.constant -3 : i32
        %z = memref.load %in[%i, %first] : memref<{len}x2xC>
        %w = memref.load %in[%i, %second] : memref<{len}x2xC>
        %abs = complex.abs %z : C
        %angle = complex.angle %z : C
        %r = complex.{op}
        memref.store %r, %out[%i] : memref<{len}xC>"
    );
    let ty = format!("complex<{}>", std::any::type_name::<T>());
    let words = kernel(&arguments.replace('C', &ty), &body.replace('C', &ty), "");
    let mut results = vec![[T::zeroed(); 2]; len];
    run(&words, [len as u32, 1, 1], &mut [&mut operands.to_vec(), &mut results]);
    results
}

fn number([re, im]: [impl Into<f64>; 2]) -> Complex64 {
    Complex64::new(re.into(), im.into())
}

#[test]
fn double_ops_are_accurate() {
    let parts = [-2.5, -0.125, 0.375, 3.0];
    let numbers = parts.iter().flat_map(|&re| parts.map(|im| [re, im]));
    let operands = Vec::from_iter(numbers.map(|z| [z, [0.75, -1.25]]));
    for (op, reference) in OPS {
        for (&[z, w], result) in operands.iter().zip(apply::<f64>(op, &operands)) {
            let expected = reference(number(z), number(w));
            let error = (number(result) - expected).norm() / expected.norm();
            assert!(error < 1e-14, "{op} of {z:?} is {result:?}, not {expected}");
        }
    }
}

/// Whether the reference has all digits that an `f32` result needs.
fn is_well_conditioned(op: &str, z: Complex64, w: Complex64) -> bool {
    match op.split(' ').next().unwrap() {
        "pow" => w.norm() < 3.0 && (w * z.ln()).norm() < 100.0,
        "atan2" => {
            let least = z.norm().max(w.norm()) / 10.0;
            [w + Complex64::I * z, w - Complex64::I * z].iter().all(|sum| sum.norm() > least)
                && (w * w + z * z).arg().abs() < 3.1
                && ((w + Complex64::I * z) / (w * w + z * z).sqrt()).arg().abs() < 3.1
        }
        "expm1" | "log1p" => z.norm() > 1e-6,
        _ => true,
    }
}

#[test]
fn no_step_overflows_before_the_result() {
    let parts = [0.0, 3e-38, -1e-20, 0.8, -1.5, 89.0, -89.3, 170.0, 1e19, -2e19, -2e38, 3e38_f32];
    let numbers = Vec::from_iter(parts.iter().flat_map(|&re| parts.map(|im| [re, im])).skip(1));
    let pairs = numbers.iter().flat_map(|&z| numbers.iter().map(move |&w| [z, w]));
    let operands = Vec::from_iter(pairs);
    for (op, reference) in OPS {
        let mut tested = 0;
        for (&[z, w], result) in operands.iter().zip(apply::<f32>(op, &operands)) {
            let expected = reference(number(z), number(w));
            if !expected.is_finite() || !is_well_conditioned(op, number(z), number(w)) {
                continue;
            }
            // The angle of a number near 1 has only an absolute error.
            let floor = if op.starts_with("atan2") { 1e-5 } else { f64::from(f32::MIN_POSITIVE) };
            let tolerance = expected.norm() * 1e-4 + floor;
            for (found, wanted) in result.into_iter().zip([expected.re, expected.im]) {
                let bounds = [wanted - tolerance, wanted + tolerance].map(|bound| bound as f32);
                let is_right = (bounds[0]..=bounds[1]).contains(&found);
                let on_cut = z[1] == 0.0 && found == -wanted as f32;
                assert!(is_right || on_cut, "{op} of {z:?}, {w:?} is {result:?}, not {expected}");
            }
            tested += 1;
        }
        assert!(tested > 1000, "only {tested} pairs test {op}");
    }
}

#[test]
fn no_step_overflows_before_a_double_result() {
    let large = 2f64.powi(1023);
    let root = 2f64.powi(512);
    let grown = |factor: f64| (710.0 + factor.ln()).exp();
    let cases = [
        ("mul %z, %w : C", [root, root / 4.0], [large * 1.875, large]),
        ("div %z, %w : C", [large * 1.5, large * 1.5], [1.0, 0.0]),
        ("sign %z : C", [large * 1.5, large * 1.5], [0.5f64.sqrt(); 2]),
        ("sqrt %z : C", [large * 1.125, large * 1.5], [1.5, 0.375].map(|x| (large * x).sqrt())),
        ("powi %z, %minus_three : C, i32", [root, root], [0.0, 0.0]),
        ("exp %z : C", [710.0, 0.75], [grown(0.75f64.cos()), grown(0.75f64.sin())]),
        ("sin %z : C", [0.75, 710.0], [0.75f64.sin(), 0.75f64.cos()].map(|x| grown(x / 2.0))),
    ];
    for (op, z, expected) in cases {
        gyre_tests::assert_close(&apply::<f64>(op, &[[z, z]])[0], &expected, 1e-12);
    }
}
