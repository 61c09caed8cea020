//! The passes that change how a result is computed.

use gyre_tests::Rng;
use pretty_assertions::assert_eq;

use crate::{binary, buffer, element, kernel};

/// Checks that an extended op, once it is spelled out, gives the halves of a 64-bit result.
fn check_extended(op: &str, expected: fn(u32, u32) -> u64) {
    let (mut rng, edges) = (Rng::new(1), [0, 1, 0xFFFF, 0x1_0000, 1 << 31, !0 >> 1, !0xFFFF, !0]);
    let mut pairs = Vec::from_iter(edges.iter().flat_map(|&x| edges.map(|y| [x, y])));
    pairs.extend((0..200).map(|_| [rng.bits() as u32, rng.bits() as u32]));
    let wanted = pairs.iter().map(|&[x, y]| expected(x, y));
    let wanted = Vec::from_iter(wanted.map(|wide| [wide as u32, (wide >> 32) as u32]));

    let global = format!("spirv.GlobalVariable @pair bind(0, 0) : {}", buffer("vector<2xi32>", 8));
    let body = element("pair", "vector<2xi32>", 8)
        + &format!(
            r#"%both = spirv.Load "StorageBuffer" %pair : vector<2xi32>
               %x = spirv.CompositeExtract %both[0 : i32] : vector<2xi32>
               %y = spirv.CompositeExtract %both[1 : i32] : vector<2xi32>
               %wide = spirv.{op} %x, %y : !spirv.struct<(i32, i32)>
               %low = spirv.CompositeExtract %wide[0 : i32] : !spirv.struct<(i32, i32)>
               %high = spirv.CompositeExtract %wide[1 : i32] : !spirv.struct<(i32, i32)>
               %halves = spirv.CompositeConstruct %low, %high : (i32, i32) -> vector<2xi32>
               spirv.Store "StorageBuffer" %pair, %halves : vector<2xi32>"#
        );
    let text = kernel(&global, &body);
    let words = binary(&text, "spirv-webgpu-prepare");
    assert!(words.len() > binary(&text, "").len(), "{op} is spelled out");
    gyre_tests::run(&words, [wanted.len() as u32, 1, 1], &mut [&mut pairs]);
    assert_eq!(pairs, wanted, "{op}");
}

#[test]
fn extended_arithmetic_for_webgpu() {
    check_extended("IAddCarry", |x, y| u64::from(x) + u64::from(y));
    check_extended("UMulExtended", |x, y| u64::from(x) * u64::from(y));
    check_extended("SMulExtended", |x, y| (i64::from(x as i32) * i64::from(y as i32)) as u64);
}

/// Copies a buffer by reading one view of it, for each other view that may take that one's place.
#[test]
fn a_buffer_reads_the_same_through_any_view() {
    let views = [
        ("i32", 4),
        ("f32", 4),
        ("i64", 8),
        ("vector<2xi32>", 8),
        ("vector<4xi32>", 16),
        ("vector<2xi64>", 16),
    ];
    for (read, stride) in views {
        for (other, other_stride) in views {
            let (ty, other_ty) = (buffer(read, stride), buffer(other, other_stride));
            let globals = format!(
                "spirv.GlobalVariable @other bind(0, 0) {{aliased}} : {other_ty}
                 spirv.GlobalVariable @from bind(0, 0) {{aliased}} : {ty}
                 spirv.GlobalVariable @to bind(0, 1) : {ty}"
            );
            let body = format!(
                r#"{}{}%value = spirv.Load "StorageBuffer" %from : {read}
                   spirv.Store "StorageBuffer" %to, %value : {read}"#,
                element("from", read, stride),
                element("to", read, stride),
            );
            let words = binary(&kernel(&globals, &body), "spirv-unify-aliased-resource");
            let (mut from, mut to) = (Vec::from_iter(0x4000_0001..=0x4000_0010), vec![0; 16]);
            gyre_tests::run(&words, [64 / stride as u32, 1, 1], &mut [&mut from, &mut to]);
            assert_eq!(to, from, "{read} beside {other}");
        }
    }
}
