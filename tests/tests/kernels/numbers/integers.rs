//! The ops on integers, for all pairs of boundary values: executed, and folded.

use gyre_tests::Platform;

use super::table::{EMULATED, Form, NATIVE, Op, Row, Table, all_known, is_computable, width};

const TYPES: [&str; 8] = ["i1", "i2", "i4", "i8", "i16", "i32", "i64", "index"];

/// An operand, read in both ways.
#[derive(Clone, Copy)]
struct Int {
    s: i128,
    u: i128,
}

/// What an op gives for `%a`, `%b` and `%c`, unless that is poison. `%c` is a safe divisor.
type Reference = Box<dyn Fn(Int, Int, Int) -> Option<i128>>;

struct Cases {
    ty: &'static str,
    all: Vec<(Op, Reference)>,
}

impl Cases {
    fn add<R: Into<Option<i128>>>(
        &mut self,
        text: String,
        result: &str,
        reference: impl Fn(Int, Int, Int) -> R + 'static,
    ) {
        let op = Op { text, result: result.to_owned() };
        self.all.push((op, Box::new(move |a, b, c| reference(a, b, c).into())));
    }

    /// An op of `arith` on `%a` and another operand, and its twin in `index`.
    fn twins(
        &mut self,
        form: Form,
        [arith, index]: [&str; 2],
        rhs: &'static str,
        reference: impl Fn(Int, Int) -> Option<i128> + Copy + 'static,
    ) {
        let reference = move |a, b, c| reference(a, if rhs == "%b" { b } else { c });
        self.add(format!("%r = arith.{arith} %a, {rhs} : <T>"), self.ty, reference);
        if self.ty == "index" && form == Form::Scalars {
            self.add(format!("%r = index.{index} %a, {rhs}"), self.ty, reference);
        }
    }
}

fn arithmetic(cases: &mut Cases, form: Form) {
    type Total = fn(Int, Int) -> i128;
    let bits = i128::from(width(cases.ty));
    let plain: [(_, Total); 10] = [
        (["addi", "add"], |a, b| a.s + b.s),
        (["subi", "sub"], |a, b| a.s - b.s),
        (["muli", "mul"], |a, b| a.s * b.s),
        (["andi", "and"], |a, b| a.u & b.u),
        (["ori", "or"], |a, b| a.u | b.u),
        (["xori", "xor"], |a, b| a.u ^ b.u),
        (["maxsi", "maxs"], |a, b| a.s.max(b.s)),
        (["maxui", "maxu"], |a, b| a.u.max(b.u)),
        (["minsi", "mins"], |a, b| a.s.min(b.s)),
        (["minui", "minu"], |a, b| a.u.min(b.u)),
    ];
    let shifts: [(_, Total); 3] = [
        (["shli", "shl"], |a, b| a.s << b.u),
        (["shrui", "shru"], |a, b| a.u >> b.u),
        (["shrsi", "shrs"], |a, b| a.s >> b.u),
    ];
    let divisions: [(_, Total); 7] = [
        (["divui", "divu"], |a, b| a.u / b.u),
        (["divsi", "divs"], |a, b| a.s / b.s),
        (["remui", "remu"], |a, b| a.u % b.u),
        (["remsi", "rems"], |a, b| a.s % b.s),
        (["ceildivui", "ceildivu"], |a, b| (a.u + b.u - 1) / b.u),
        (["ceildivsi", "ceildivs"], |a, b| -(-a.s * b.s.signum()).div_euclid(b.s.abs())),
        (["floordivsi", "floordivs"], |a, b| (a.s * b.s.signum()).div_euclid(b.s.abs())),
    ];
    for (names, f) in plain {
        cases.twins(form, names, "%b", move |a, b| Some(f(a, b)));
    }
    for (names, f) in shifts {
        cases.twins(form, names, "%b", move |a, b| (b.u < bits).then(|| f(a, b)));
    }
    for (names, f) in divisions {
        // The only divisor of one bit is -1.
        cases.twins(form, names, "%c", move |a, b| (bits > 1 || a.u == 0).then(|| f(a, b)));
    }
}

fn comparisons(cases: &mut Cases, form: Form) {
    type Test = fn(Int, Int) -> bool;
    let tests: [(_, Test); 10] = [
        ("eq", |a, b| a.u == b.u),
        ("ne", |a, b| a.u != b.u),
        ("slt", |a, b| a.s < b.s),
        ("sle", |a, b| a.s <= b.s),
        ("sgt", |a, b| a.s > b.s),
        ("sge", |a, b| a.s >= b.s),
        ("ult", |a, b| a.u < b.u),
        ("ule", |a, b| a.u <= b.u),
        ("ugt", |a, b| a.u > b.u),
        ("uge", |a, b| a.u >= b.u),
    ];
    for (name, test) in tests {
        let reference = move |a, b, _| i128::from(test(a, b));
        cases.add(format!("%r = arith.cmpi {name}, %a, %b : <T>"), "i1", reference);
        if cases.ty == "index" && form == Form::Scalars {
            cases.add(format!("%r = index.cmp {name}(%a, %b)"), "i1", reference);
        }
    }
    let select = "%rx = arith.cmpi ult, %a, %b : <T>\n%r = arith.select %rx, %a, %c : <i1>, <T>";
    cases.add(select.into(), cases.ty, |a, b, c| if a.u < b.u { a.u } else { c.u });
}

fn power(base: Int, exponent: Int) -> Option<i128> {
    let times = |product: i128, bit: u32| {
        let factor = if exponent.s.abs() >> bit & 1 == 1 { base.s } else { 1 };
        product.wrapping_mul(product).wrapping_mul(factor)
    };
    match base.s {
        0 if exponent.s < 0 => None,
        _ if exponent.s < 0 && base.s.abs() > 1 => Some(0),
        _ => Some((0..64).rev().fold(1, times)),
    }
}

fn bits_and_extended(cases: &mut Cases) {
    let (ty, bits) = (cases.ty, width(cases.ty));
    let unary = |name| format!("%r = math.{name} %a : <T>");
    cases.add(unary("absi"), ty, |a, _, _| a.s.abs());
    cases.add(unary("ctpop"), ty, |a, _, _| i128::from(a.u.count_ones()));
    cases.add(unary("ctlz"), ty, move |a, _, _| i128::from(a.u.leading_zeros() + bits - 128));
    cases.add(unary("cttz"), ty, move |a, _, _| i128::from(a.u.trailing_zeros().min(bits)));
    cases.add("%r = math.ipowi %a, %b : <T>".into(), ty, |a, b, _| power(a, b));

    let sum = |results| format!("{results} = arith.addui_extended %a, %b : <T>, <i1>");
    cases.add(sum("%r, %rx"), ty, |a, b, _| a.u + b.u);
    cases.add(sum("%rx, %r"), "i1", move |a, b, _| (a.u + b.u) >> bits);
    for (results, shift) in [("%r, %rx", 0), ("%rx, %r", bits)] {
        let product = |name| format!("{results} = arith.{name}_extended %a, %b : <T>");
        cases.add(product("mulsi"), ty, move |a, b, _| (a.s * b.s) >> shift);
        cases.add(product("mului"), ty, move |a, b, _| a.u.wrapping_mul(b.u) >> shift);
    }
}

fn casts(cases: &mut Cases, form: Form) {
    let from = cases.ty;
    for to in TYPES.into_iter().filter(|&to| to != from) {
        let mut names = match from == "index" || to == "index" {
            true => vec![["arith.index_cast", "arith.index_castui"]],
            false if width(to) > width(from) => vec![["arith.extsi", "arith.extui"]],
            false => vec![["arith.trunci"; 2]],
        };
        if (from == "index" || to == "index") && form == Form::Scalars {
            names.push(["index.casts", "index.castu"]);
        }
        for [signed, unsigned] in names {
            cases.add(format!("%r = {signed} %a : <T> to <{to}>"), to, |a, _, _| a.s);
            cases.add(format!("%r = {unsigned} %a : <T> to <{to}>"), to, |a, _, _| a.u);
        }
    }
    if from != "index" {
        let bits = |number: i128| i128::from((number as f32).to_bits());
        cases.add("%r = arith.sitofp %a : <T> to <f32>".into(), "f32", move |a, _, _| bits(a.s));
        cases.add("%r = arith.uitofp %a : <T> to <f32>".into(), "f32", move |a, _, _| bits(a.u));
    }
}

fn mask(ty: &str) -> u64 {
    u64::MAX >> (64 - width(ty))
}

fn rows(ty: &str) -> Vec<Row> {
    let (bits, all) = (u64::from(width(ty)), mask(ty));
    let min = 1 << (bits - 1);
    let near = [0, 1, 2, 3, 7, bits - 1, min - 1, min, min + 1, 1 << (bits / 2)];
    let patterns = [all, all - 1, !2, !6, 0x5555_5555_5555_5555, 0xDEAD_BEEF_1234_56B0];
    let mut values = Vec::from_iter(near.into_iter().chain(patterns).map(|value| value & all));
    values.sort_unstable();
    values.dedup();
    let row = |a: u64, b: u64| [a, b, if b == 0 || (a == min && b == all) { 1 } else { b }];
    values.iter().flat_map(|&a| values.iter().map(move |&b| row(a, b))).collect()
}

fn check(ty: &'static str, capabilities: &str, form: Form) {
    let mut cases = Cases { ty, all: Vec::new() };
    arithmetic(&mut cases, form);
    comparisons(&mut cases, form);
    bits_and_extended(&mut cases);
    casts(&mut cases, form);
    cases.all.retain(|(op, _)| is_computable(&op.text));
    let mut rows = rows(ty);
    if form == Form::Constants {
        // Each row is code, so these are a sample.
        rows = Vec::from_iter((0..8).map(|index| rows[(index * 37 + 11) % rows.len()]));
    }
    let ops = cases.all.iter().map(|case| &case.0).collect();
    let table = Table { capabilities, form, operand: ty, ops };
    let mut outcomes = Vec::from_iter(table.run(&rows).into_iter().map(all_known).enumerate());
    // Folding is the same for every platform.
    let is_default = Platform::current() == Platform::Vulkan;
    if is_default && form == Form::Scalars && (capabilities == NATIVE || width(ty) < 8) {
        outcomes.extend(table.fold(&rows).into_iter().enumerate());
    }
    let unused = 128 - width(ty);
    let read = |bits: u64| Int { u: bits.into(), s: i128::from(bits) << unused >> unused };
    for (case, results) in outcomes {
        let (op, reference) = &cases.all[case];
        for (row, result) in rows.iter().zip(results).filter_map(|(row, it)| Some((row, it?))) {
            let [a, b, c] = row.map(read);
            let expected = reference(a, b, c).map_or(result, |all| all as u64 & mask(&op.result));
            assert_eq!(result, expected, "{} of {ty} {form:?} {row:x?}", op.text);
        }
    }
    if form == Form::Vectors && capabilities == NATIVE && ty != "index" {
        table.validate_for_opencl();
    }
}

#[test]
fn native() {
    for ty in ["i8", "i16", "i32", "i64", "index"].into_iter().filter(|ty| is_computable(ty)) {
        check(ty, NATIVE, Form::Scalars);
        check(ty, NATIVE, Form::Vectors);
    }
}

#[test]
fn emulated() {
    for ty in ["i1", "i2", "i4", "i8", "i16"] {
        check(ty, EMULATED, Form::Scalars);
        check(ty, EMULATED, Form::Vectors);
    }
}

#[test]
fn odd_widths() {
    for ty in ["i3", "i12", "i24", "i31"] {
        check(ty, NATIVE, Form::Scalars);
        check(ty, EMULATED, Form::Vectors);
    }
    for ty in ["i33", "i48", "i63"].into_iter().filter(|_| is_computable("i64")) {
        check(ty, NATIVE, Form::Scalars);
        check(ty, EMULATED, Form::Constants);
    }
}

#[test]
fn constant_operands() {
    TYPES
        .into_iter()
        .filter(|ty| is_computable(ty))
        .for_each(|ty| check(ty, EMULATED, Form::Constants));
    ["i8", "i16"].into_iter().for_each(|ty| check(ty, NATIVE, Form::Constants));
}
