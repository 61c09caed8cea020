//! Complex numbers, tensors, and calls with several results.

use gyre_tests::{compile, run};
use num_complex::Complex64;

fn kernel(arguments: &str, body: &str, helpers: &str) -> Vec<u32> {
    compile(&format!(
        "gpu.module @numbers {{
          {helpers}
          gpu.func @main({arguments}) kernel
              attributes {{known_block_size = array<i32: 1, 1, 1>}} {{
            %i = gpu.block_id x
            {body}
            gpu.return
          }}
        }}"
    ))
}

#[test]
fn complex_ops() {
    type Reference = fn(Complex64, Complex64) -> Complex64;
    let ops: [(_, Reference); 21] = [
        ("add %z, %w : C", |z, w| z + w),
        ("sub %z, %w : C", |z, w| z - w),
        ("mul %z, %w : C", |z, w| z * w),
        ("div %z, %w : C", |z, w| z / w),
        ("pow %z, %w : C", |z, w| z.powc(w)),
        ("powi %z, %n : C, i32", |z, _| z.powi(-3)),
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
    let mut body = "%z = memref.load %zs[%i] : memref<16xC>
        %w = complex.constant [0.75, -1.25] : C
        %n = arith.constant -3 : i32
        %abs = complex.abs %z : C
        %angle = complex.angle %z : C\n"
        .to_owned();
    for (k, (text, _)) in ops.iter().enumerate() {
        body += &format!(
            "%k{k} = arith.constant {k} : index
             %r{k} = complex.{text}
             memref.store %r{k}, %out[%k{k}, %i] : memref<21x16xC>\n"
        );
    }
    let [arguments, body] = ["%zs: memref<16xC>, %out: memref<21x16xC>", &body]
        .map(|text| text.replace('C', "complex<f64>"));
    let parts = [-2.5, -0.125, 0.375, 3.0];
    let mut inputs = Vec::from_iter(parts.iter().flat_map(|&re| parts.map(|im| [re, im])));
    let mut outputs = vec![[0.0_f64; 2]; 21 * 16];
    run(&kernel(&arguments, &body, ""), [16, 1, 1], &mut [&mut inputs, &mut outputs]);
    for ((text, reference), results) in ops.iter().zip(outputs.chunks(16)) {
        for (&[re, im], result) in inputs.iter().zip(results) {
            let expected = reference(Complex64::new(re, im), Complex64::new(0.75, -1.25));
            let error = (Complex64::new(result[0], result[1]) - expected).norm() / expected.norm();
            assert!(error < 1e-14, "{text} of {re}, {im} is {result:?}, not {expected}");
        }
    }
}

#[test]
fn tensors_are_tables() {
    let body = "%table = arith.constant dense<[[1, -2, 3], [4, 5, -6]]> : tensor<2x3xi8>
        %three = arith.constant 3 : index
        %row = arith.divui %i, %three : index
        %column = arith.remui %i, %three : index
        %byte = tensor.extract %table[%row, %column] : tensor<2x3xi8>
        %first = arith.extsi %byte : i8 to i32
        %second = arith.muli %first, %first : i32
        %both = tensor.from_elements %first, %second : tensor<2xi32>
        %chosen = tensor.extract %both[%row] : tensor<2xi32>
        memref.store %chosen, %out[%i] : memref<6xi32>";
    let mut out = [0_i32; 6];
    run(&kernel("%out: memref<6xi32>", body, ""), [6, 1, 1], &mut [&mut out]);
    assert_eq!(out, [1, -2, 3, 16, 25, 36]);
}

#[test]
fn a_call_has_several_results() {
    let helper = "func.func @split(%x: index) -> (i1, index) {
        %two = arith.constant 2 : index
        %odd = arith.index_cast %x : index to i1
        %half = arith.divui %x, %two : index
        return %odd, %half : i1, index
    }";
    let body = "%odd, %half = func.call @split(%i) : (index) -> (i1, index)
        %chosen = arith.select %odd, %i, %half : index
        memref.store %chosen, %out[%i] : memref<6xindex>";
    let mut out = [0_i32; 6];
    run(&kernel("%out: memref<6xindex>", body, helper), [6, 1, 1], &mut [&mut out]);
    assert_eq!(out, [0, 1, 1, 3, 2, 5]);
}

#[test]
fn a_table_may_be_a_resource() {
    let words = compile(
        r#"gpu.module @numbers {
          gpu.func @main(%out: memref<2xi32>) kernel
              attributes {known_block_size = array<i32: 2, 1, 1>} {
            %i = gpu.thread_id x
            %table = arith.constant dense_resource<primes> : tensor<2xi32>
            %prime = tensor.extract %table[%i] : tensor<2xi32>
            memref.store %prime, %out[%i] : memref<2xi32>
            gpu.return
          }
        }
        {-# dialect_resources: {builtin: {primes: "0x040000000700000001010000"}} #-}"#,
    );
    let mut out = [0_i32; 2];
    run(&words, [1, 1, 1], &mut [&mut out]);
    assert_eq!(out, [7, 257]);
}
