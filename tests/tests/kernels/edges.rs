//! Small kernels, each for one rule that is easy to get wrong.

use gyre_tests::{Rng, compile, run, try_compile};

use crate::memory::file;

const X: [i32; 8] = [0, -1, 7, i32::MAX, i32::MIN, 0x1234_5680, -77, 0x7F80_0000];

/// `body` computes `%r` from `%x`, which is `%in[%i]`. `reference` gets `%i` and all of `%in`.
#[track_caller]
fn check(capabilities: &str, body: &str, reference: impl Fn(usize, &[i32]) -> i32) {
    let numbers = String::from_iter((0..4).map(|n| format!("%k{n} = arith.constant {n} : i32\n")));
    let body = format!(
        "{numbers}%x = memref.load %in[%i] : memref<32xi32>
         {body}
         memref.store %r, %out[%i] : memref<8xi32>"
    );
    let text = file(capabilities, "", "(%in: memref<32xi32>, %out: memref<8xi32>)", &body);
    let mut input = [X.to_vec(), Rng::new(1).integers(24, i32::MIN..i32::MAX)].concat();
    let mut output = [0; 8];
    run(&compile(&text), [1; 3], &mut [&mut input, &mut output]);
    assert_eq!(output, std::array::from_fn(|i| reference(i, &input)));
}

#[test]
fn an_unsigned_loop_crosses_the_sign_bit() {
    let body = "%lower = arith.constant 2147483646 : i32
        %n = arith.andi %x, %k3 : i32
        %upper = arith.addi %lower, %n : i32
        %r = scf.for unsigned %j = %lower to %upper step %k1 iter_args(%a = %k0) -> i32 : i32 {
          %b = arith.addi %a, %k1 : i32
          scf.yield %b : i32
        }";
    check("", body, |i, _| X[i] & 3);
}

#[test]
fn a_switch_sees_exactly_the_bits_of_its_selector() {
    let switch = |selector: &str, ty: &str, [first, second]: [i64; 2]| {
        format!(
            "{selector}
             cf.switch %s : {ty}, [
               default: ^end(%k0 : i32), {first}: ^end(%k1 : i32), {second}: ^end(%k2 : i32)]
             ^end(%r: i32):"
        )
    };
    let doubled = "%t = arith.trunci %x : i32 to i8\n%s = arith.addi %t, %t : i8";
    check("", &switch(doubled, "i8", [-2, 0]), |i, _| [2, 1, 0, 1, 2, 2, 0, 2][i]);
    let widened = switch("%s = arith.extsi %x : i32 to i64", "i64", [-1, 1 << 31]);
    check(", Int64", &widened, |i, _| (X[i] == -1).into());
}

#[test]
fn both_edges_of_a_branch_lead_to_one_block() {
    let body = "%p = arith.cmpi slt, %x, %k0 : i32
        cf.cond_br %p, ^end(%k0, %x : i32, i32), ^end(%x, %k0 : i32, i32)
        ^end(%a: i32, %b: i32):
        %r = arith.subi %a, %b : i32";
    check("", body, |i, _| X[i].wrapping_abs());
}

#[test]
fn booleans_are_the_bits_of_a_byte() {
    let body = "%v = vector.load %in[%i] : memref<32xi32>, vector<8xi32>
        %low = arith.trunci %v : vector<8xi32> to vector<8xi1>
        %bytes = vector.bitcast %low : vector<8xi1> to vector<1xi8>
        %byte = vector.extract %bytes[0] : i8 from vector<1xi8>
        %r = arith.extui %byte : i8 to i32";
    check("", body, |i, all| (0..8).map(|bit| (all[i + bit] & 1) << bit).sum());
}

#[test]
fn a_mask_is_clamped_at_both_ends() {
    let body = "%n = arith.index_cast %x : i32 to index
        %mask = vector.create_mask %n : vector<8xi1>
        %ones = arith.extui %mask : vector<8xi1> to vector<8xi32>
        %r = vector.reduction <add>, %ones : vector<8xi32> into i32";
    check("", body, |i, _| X[i].clamp(0, 8));
}

#[test]
fn the_narrow_offsets_of_a_gather_are_signed() {
    let body = "%t = arith.trunci %x : i32 to i8
        %five = arith.constant 5 : i8
        %offset = arith.shrsi %t, %five : i8
        %offsets = vector.broadcast %offset : i8 to vector<2xi8>
        %all = arith.constant dense<true> : vector<2xi1>
        %zeros = arith.constant dense<0> : vector<2xi32>
        %v = vector.gather %in[%c4] [%offsets], %all, %zeros
          : memref<32xi32>, vector<2xi8>, vector<2xi1>, vector<2xi32> into vector<2xi32>
        %r = vector.extract %v[1] : i32 from vector<2xi32>";
    check("", body, |i, all| all[(4 + (X[i] as i8 >> 5)) as usize]);
}

#[test]
fn affine_divisions_round_negative_numbers_too() {
    let body = "%n = arith.index_cast %x : i32 to index
        %m = affine.apply affine_map<(d) -> (d mod 3 + d floordiv 5 + d ceildiv 4)>(%n)
        %r = arith.index_cast %m : index to i32";
    let reference = |x: i64| x.rem_euclid(3) + x.div_euclid(5) - (-x).div_euclid(4);
    check("", body, |i, _| reference(X[i].into()) as i32);
}

#[test]
fn a_reinterpretation_starts_from_the_buffer_and_may_run_backwards() {
    let (part, reversed) =
        ("memref<8xi32, strided<[1], offset: 8>>", "memref<8xi32, strided<[-2], offset: 15>>");
    let body = format!(
        "%part = memref.subview %in[8] [8] [1] : memref<32xi32> to {part}
         %view = memref.reinterpret_cast %part to offset: [15], sizes: [8], strides: [-2]
           : {part} to {reversed}
         %r = memref.load %view[%i] : {reversed}"
    );
    check("", &body, |i, all| all[15 - 2 * i]);
}

#[test]
fn a_loop_swaps_two_buffers() {
    let body = "%a = memref.alloca() : memref<i32>
        %b = memref.alloca() : memref<i32>
        memref.store %k0, %a[] : memref<i32>
        memref.store %k1, %b[] : memref<i32>
        %last:2 = scf.for %j = %c0 to %i step %c1 iter_args(%u = %a, %v = %b)
            -> (memref<i32>, memref<i32>) {
          %older = memref.load %u[] : memref<i32>
          %newer = memref.load %v[] : memref<i32>
          %sum = arith.addi %older, %newer : i32
          memref.store %sum, %u[] : memref<i32>
          scf.yield %v, %u : memref<i32>, memref<i32>
        }
        %r = memref.load %last#0[] : memref<i32>";
    check("", body, |i, _| [0, 1, 1, 2, 3, 5, 8, 13][i]);
}

#[test]
fn the_last_round_of_a_loop_leaves_its_allocation() {
    let repeat = |passed: &str| {
        format!(
            "%first = memref.alloca() : memref<i32>
             cf.br ^round(%k0, %first : i32, memref<i32>)
             ^round(%n: i32, %earlier: memref<i32>):
             %cell = memref.alloca() : memref<i32>
             memref.store %n, %cell[] : memref<i32>
             %next = arith.addi %n, %k1 : i32
             %goes_on = arith.cmpi ult, %n, %k3 : i32
             cf.cond_br %goes_on, ^round(%next, {passed} : i32, memref<i32>), ^end
             ^end:
             %r = memref.load %cell[] : memref<i32>"
        )
    };
    check("", &repeat("%earlier"), |_, _| 3);
    let numbers = "%k0 = arith.constant 0 : i32\n%k1 = arith.constant 1 : i32
        %k3 = arith.constant 3 : i32";
    let body = format!("{numbers}\n{}\nmemref.store %r, %earlier[] : memref<i32>", repeat("%cell"));
    let error = try_compile(&file("", "", "()", &body)).unwrap_err();
    assert!(error.contains("carries memory that one of its iterations allocates"), "{error}");
}

#[test]
fn a_widened_number_keeps_its_sign() {
    let widened = |op: &str, reference: fn(i64) -> i64| {
        let body = format!(
            "%wide = arith.extsi %x : i32 to i64
             %five = arith.constant 5 : i64
             {op}
             %r = arith.trunci %result : i64 to i32"
        );
        check(", Int64", &body, |i, _| reference(X[i].into()) as i32);
    };
    let select = "%result = arith.select %p, %wide, %five : i64";
    widened(&format!("%p = arith.cmpi slt, %wide, %five : i64\n{select}"), |x| x.min(5));
    widened(&format!("%p = arith.cmpi sle, %five, %wide : i64\n{select}"), |x| x.max(5));
    widened("%result = arith.remsi %wide, %five : i64", |x| x % 5);
    widened("%low, %result = arith.mulsi_extended %wide, %five : i64", |x| x >> 63);
}

#[test]
fn a_round_trip_through_a_float_rounds() {
    let body = "%half = arith.shrsi %x, %k1 : i32
        %f = arith.sitofp %half : i32 to f32
        %r = arith.fptosi %f : f32 to i32";
    check("", body, |i, _| (X[i] >> 1) as f32 as i32);
    let through_half = |conversion: &str| {
        let body = format!(
            "%n = arith.index_cast %i : index to i32
             %base = arith.constant 16384 : i32
             %sum = arith.addi %n, %base : i32
             {conversion}"
        );
        check(", Float16", &body, |_, _| 16_384);
    };
    through_half("%h = arith.uitofp %sum : i32 to f16\n%r = arith.fptoui %h : f16 to i32");
    through_half(
        "%f = arith.sitofp %sum : i32 to f32
         %h = arith.truncf %f : f32 to f16
         %g = arith.extf %h : f16 to f32
         %r = arith.fptosi %g : f32 to i32",
    );
}

#[test]
fn poison_that_is_not_chosen_does_no_harm() {
    let body = "%width = arith.constant 32 : i32
        %shifted = arith.shli %k1, %x : i32
        %fits = arith.cmpi ult, %x, %width : i32
        %r = arith.select %fits, %shifted, %k0 : i32";
    check("", body, |i, _| 1_i32.checked_shl(X[i] as u32).unwrap_or(0));
}

#[test]
fn a_sum_of_floats_takes_its_lanes_in_order() {
    let body = "%v = vector.load %in[%i] : memref<32xi32>, vector<7xi32>
        %f = arith.sitofp %v : vector<7xi32> to vector<7xf32>
        %start = arith.constant 100.0 : f32
        %sum = vector.reduction <add>, %f, %start : vector<7xf32> into f32
        %r = arith.bitcast %sum : f32 to i32";
    let sum = |lanes: &[i32]| lanes.iter().fold(100.0, |sum, &lane| sum + lane as f32);
    check("", body, |i, all| sum(&all[i..i + 7]).to_bits() as i32);
}

#[test]
fn sizeof_is_the_width_of_index() {
    check("", "%n = index.sizeof\n%r = index.castu %n : index to i32", |_, _| 32);
}
