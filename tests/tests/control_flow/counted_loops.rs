//! `scf.for` at the edges of every type.

use gyre_tests::{compile, run, try_compile};
use pretty_assertions::assert_eq;

use crate::kernel;

/// Lavapipe ends an invocation after 65,535 iterations, and a wrong loop should show sooner.
const MOST_TRIPS: i128 = 300;

#[derive(Clone, Copy)]
struct Counter {
    ty: &'static str,
    width: u32,
    is_unsigned: bool,
}

impl Counter {
    fn both(ty: &'static str, width: u32) -> [Self; 2] {
        [false, true].map(|is_unsigned| Self { ty, width, is_unsigned })
    }

    /// Bounds and steps near both ends of the type and near zero, with few enough trips.
    fn cases(self) -> Vec<[i128; 3]> {
        let min = if self.is_unsigned { 0 } else { -(1 << (self.width - 1)) };
        let max = min + (1 << self.width) - 1;
        let mut edges = vec![min, min + 1, -1, 0, 1, 7, max / 2, max - 7, max - 1, max];
        edges.retain(|edge| (min..=max).contains(edge));
        let mut cases = Vec::new();
        for (&lower, &upper) in edges.iter().flat_map(|a| edges.iter().map(move |b| (a, b))) {
            let steps = [1, 2, 5, max / 3, max / 2 + 1, max].into_iter();
            let fits =
                |&step: &i128| (1..=max).contains(&step) && (upper - lower) / step < MOST_TRIPS;
            cases.extend(steps.filter(fits).map(|step| [lower, upper, step]));
        }
        cases
    }

    /// A loop that gives its number of trips and the low bits of its last count, or -1.
    fn text(self, name: &str, [lower, upper, step]: [&str; 3]) -> String {
        let Self { ty, width, is_unsigned } = self;
        let low_bits = match (ty, width) {
            ("index", _) => "arith.index_cast %k : index to i32".to_owned(),
            (_, 32) => "arith.ori %k, %k : i32".to_owned(),
            (_, 64) => "arith.trunci %k : i64 to i32".to_owned(),
            _ => format!("arith.ext{}i %k : {ty} to i32", if is_unsigned { 'u' } else { 's' }),
        };
        format!(
            "%{name}:2 = scf.for {} %k = {lower} to {upper} step {step}
                 iter_args(%trips = %zero, %last = %none) -> (i32, i32) : {ty} {{
               %more = arith.addi %trips, %one : i32
               %low = {low_bits}
               scf.yield %more, %low : i32, i32
             }}",
            if is_unsigned { "unsigned" } else { "" }
        )
    }
}

const CONSTANTS: &str = "%zero = arith.constant 0 : i32  %one = arith.constant 1 : i32
    %none = arith.constant -1 : i32  %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index  %c2 = arith.constant 2 : index";

fn expected(cases: &[[i128; 3]]) -> Vec<i32> {
    let outcome = |&[lower, upper, step]: &[i128; 3]| {
        let trips = ((upper - lower).max(0) + step - 1) / step;
        [trips as i32, if trips == 0 { -1 } else { (lower + (trips - 1) * step) as i32 }]
    };
    cases.iter().flat_map(outcome).collect()
}

/// The bounds come from a buffer of wider numbers, so an emulated one has other bits above it.
fn check_run_time_bounds(counter: Counter, wrap: fn(String) -> String) {
    let (cases, ty) = (counter.cases(), counter.ty);
    let (count, wide) = (cases.len(), if counter.width == 64 { "i64" } else { "i32" });
    let (input, output) = (format!("memref<{count}x3x{wide}>"), format!("memref<{count}x2xi32>"));
    let mut body = CONSTANTS.to_owned();
    for n in 0..3 {
        let narrow = match ty {
            "index" => format!("arith.index_cast %w{n} : i32 to index"),
            _ if ty == wide => format!("arith.ori %w{n}, %w{n} : {ty}"),
            _ => format!("arith.trunci %w{n} : i32 to {ty}"),
        };
        body += &format!(" %w{n} = memref.load %in[%id, %c{n}] : {input}  %b{n} = {narrow} ");
    }
    body += &counter.text("r", ["%b0", "%b1", "%b2"]);
    body += &format!(
        " memref.store %r#0, %out[%id, %c0] : {output} memref.store %r#1, %out[%id, %c1] : {output}"
    );
    let words = compile(&wrap(kernel(&format!("%in: {input}, %out: {output}"), &body)));

    let (groups, mut found) = ([count as u32, 1, 1], vec![0; 2 * count]);
    let bounds = cases.iter().flatten();
    if counter.width == 64 {
        run(&words, groups, &mut [&mut Vec::from_iter(bounds.map(|&n| n as i64)), &mut found]);
    } else {
        let noise = 0x5A5A_5A5A_i128 << counter.width;
        run(
            &words,
            groups,
            &mut [&mut Vec::from_iter(bounds.map(|&n| (n ^ noise) as i32)), &mut found],
        );
    }
    assert_eq!(found, expected(&cases), "{ty}, unsigned: {}", counter.is_unsigned);
}

#[test]
fn every_type_ends_at_its_bounds() {
    let types = [("i8", 8), ("i16", 16), ("i32", 32), ("i64", 64), ("index", 32)];
    for counter in types.into_iter().flat_map(|(ty, width)| Counter::both(ty, width)) {
        check_run_time_bounds(counter, |text| text);
    }
}

#[test]
fn emulated_types_end_at_their_bounds() {
    let narrow = [("i4", 4), ("i8", 8), ("i16", 16)];
    let bit = Counter { ty: "i1", width: 1, is_unsigned: true };
    for counter in narrow.into_iter().flat_map(|(ty, width)| Counter::both(ty, width)).chain([bit])
    {
        check_run_time_bounds(counter, |text| {
            let target =
                "#spirv.target_env<#spirv.vce<v1.3, [Shader], []>, #spirv.resource_limits<>>";
            format!("module attributes {{spirv.target_env = {target}}} {{ {text} }}")
        });
    }
}

/// With constants, the lowering chooses for each loop whether it can overflow.
#[test]
fn constant_bounds_end_at_their_bounds() {
    for counter in [Counter::both("i8", 8), Counter::both("i32", 32)].concat() {
        let cases = Vec::from_iter(counter.cases().into_iter().step_by(7));
        let (mut body, output) = (CONSTANTS.to_owned(), format!("memref<{}x2xi32>", cases.len()));
        for (index, case) in cases.iter().enumerate() {
            let names = [0, 1, 2].map(|n| format!("%b{index}_{n}"));
            for (name, number) in names.iter().zip(case) {
                body += &format!(" {name} = arith.constant {number} : {} ", counter.ty);
            }
            body += &counter.text(&format!("r{index}"), names.each_ref().map(String::as_str));
            body += &format!(
                " %row{index} = arith.constant {index} : index
                  memref.store %r{index}#0, %out[%row{index}, %c0] : {output}
                  memref.store %r{index}#1, %out[%row{index}, %c1] : {output}"
            );
        }
        let mut found = vec![0; 2 * cases.len()];
        run(&compile(&kernel(&format!("%out: {output}"), &body)), [1, 1, 1], &mut [&mut found]);
        assert_eq!(found, expected(&cases), "{}, unsigned: {}", counter.ty, counter.is_unsigned);
    }
}

#[test]
fn a_loop_without_trips_gives_its_initial_value_each_time_it_is_entered() {
    let body = format!(
        "{CONSTANTS}  %c4 = arith.constant 4 : index
         scf.for %i = %c0 to %c4 step %c1 {{
           %trips = memref.load %data[%i] : memref<4xi32>
           %start = arith.index_cast %i : index to i32
           %r = scf.for %k = %zero to %trips step %one iter_args(%sum = %start) -> i32 : i32 {{
             %hundred = arith.constant 100 : i32
             %next = arith.addi %sum, %hundred : i32
             scf.yield %next : i32
           }}
           memref.store %r, %data[%i] : memref<4xi32>
         }}"
    );
    let mut data = vec![3, 0, 1, -5];
    run(&compile(&kernel("%data: memref<4xi32>", &body)), [1, 1, 1], &mut [&mut data]);
    assert_eq!(data, [300, 1, 102, 3]);
}

#[test]
fn an_index_that_needs_the_sign_bit_is_refused_where_the_sign_counts() {
    let with = |usage: &str| {
        let body = format!("{CONSTANTS}  %big = arith.constant 3000000000 : index  {usage}");
        try_compile(&kernel("%out: memref<1xindex>", &body))
    };
    let error =
        with("scf.for %i = %c0 to %big step %c1 { memref.store %i, %out[%c0] : memref<1xindex> }");
    assert!(error.unwrap_err().contains("is 3000000000, but index has 32 bits"));

    let words =
        with("%r = arith.maxui %id, %big : index  memref.store %r, %out[%c0] : memref<1xindex>");
    let mut out = [0_u32];
    run(&words.unwrap(), [1, 1, 1], &mut [&mut out]);
    assert_eq!(out, [3_000_000_000]);
}
