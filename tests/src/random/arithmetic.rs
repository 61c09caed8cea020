//! Ops that treat each lane alike. Operands are first steered away from poison.

use std::cmp::Ordering::{self, Equal, Greater, Less};

use super::builder::{Builder, emit};
use super::types::Element::{self, Float, Index, Int};
use super::types::{FLOAT_LIMIT, Value};

pub const ELEMENTS: [Element; 10] =
    [Int(1), Int(2), Int(4), Int(8), Int(16), Int(32), Int(64), Float(16), Float(32), Float(64)];

/// What an op needs of its operands.
#[derive(Clone, Copy, PartialEq)]
enum Domain {
    Ints,
    Floats,
    Shift,
    UnsignedDivision,
    SignedDivision,
}
use Domain::{Floats, Ints, Shift, SignedDivision, UnsignedDivision};

/// How an op reads its operands. Either reading fits an `i128`, where little overflows.
#[derive(Clone, Copy, PartialEq)]
enum Sign {
    Signed,
    Unsigned,
}
use Sign::{Signed, Unsigned};

impl Sign {
    fn read(self, element: Element, lane: i64) -> i128 {
        if self == Signed { lane.into() } else { element.unsigned(lane).into() }
    }
}

type Binary = (&'static str, Domain, Sign, fn(i128, i128) -> i128);

const BINARY: &[Binary] = &[
    ("addi", Ints, Signed, |a, b| a + b),
    ("subi", Ints, Signed, |a, b| a - b),
    ("muli", Ints, Signed, |a, b| a * b),
    ("andi", Ints, Signed, |a, b| a & b),
    ("ori", Ints, Signed, |a, b| a | b),
    ("xori", Ints, Signed, |a, b| a ^ b),
    ("minsi", Ints, Signed, i128::min),
    ("maxsi", Ints, Signed, i128::max),
    ("minui", Ints, Unsigned, i128::min),
    ("maxui", Ints, Unsigned, i128::max),
    ("shli", Shift, Unsigned, |a, b| a << b),
    ("shrui", Shift, Unsigned, |a, b| a >> b),
    ("shrsi", Shift, Signed, |a, b| a >> b),
    ("divui", UnsignedDivision, Unsigned, |a, b| a / b),
    ("remui", UnsignedDivision, Unsigned, |a, b| a % b),
    ("ceildivui", UnsignedDivision, Unsigned, |a, b| -floor_divide(-a, b)),
    ("divsi", SignedDivision, Signed, |a, b| a / b),
    ("remsi", SignedDivision, Signed, |a, b| a % b),
    ("floordivsi", SignedDivision, Signed, floor_divide),
    ("ceildivsi", SignedDivision, Signed, |a, b| -floor_divide(-a, b)),
    ("addf", Floats, Signed, |a, b| a + b),
    ("subf", Floats, Signed, |a, b| a - b),
    ("mulf", Floats, Signed, |a, b| a * b),
    ("minimumf", Floats, Signed, i128::min),
    ("maximumf", Floats, Signed, i128::max),
    ("minnumf", Floats, Signed, i128::min),
    ("maxnumf", Floats, Signed, i128::max),
];

fn floor_divide(a: i128, b: i128) -> i128 {
    (a * b.signum()).div_euclid(b.abs())
}

type Unary = (&'static str, fn(Element, i64) -> i64);

const INT_UNARY: &[Unary] = &[
    ("math.absi", |_, a| a.wrapping_abs()),
    ("math.ctpop", |e, a| e.unsigned(a).count_ones().into()),
    ("math.ctlz", |e, a| (e.unsigned(a).leading_zeros() + e.width() - 64).into()),
    ("math.cttz", |e, a| a.trailing_zeros().min(e.width()).into()),
];

const FLOAT_UNARY: &[Unary] = &[("arith.negf", |_, a| -a), ("math.absf", |_, a| a.abs())];

const RELATIONS: [(&str, &[Ordering]); 6] = [
    ("eq", &[Equal]),
    ("ne", &[Less, Greater]),
    ("lt", &[Less]),
    ("le", &[Less, Equal]),
    ("gt", &[Greater]),
    ("ge", &[Greater, Equal]),
];

/// Up to three ops, of which each takes the result of the last, as folds like them.
pub fn step(b: &mut Builder) {
    let ty = b.some_type();
    let mut value = b.operand(ty);
    for _ in 0..=b.rng.below(3) {
        let op =
            b.rng.pick(&[binary, binary, binary, binary, product, unary, comparison, choice, cast]);
        value = op(b, value);
    }
    b.offer(value);
}

/// What a binary op of `arith` does to a pair of lanes.
pub fn meaning(name: &str, element: Element) -> impl Fn(i64, i64) -> i64 + use<> {
    let &(_, _, sign, op) = BINARY.iter().find(|op| op.0 == name).expect("it is in the table");
    move |a, b| element.wrap(op(sign.read(element, a), sign.read(element, b)) as i64)
}

pub fn apply(b: &mut Builder, name: &str, x: Value, y: Value) -> Value {
    let op = meaning(name, x.ty.element);
    b.lanewise(x.ty, format!("arith.{name} {x}, {y} : {}", x.ty), [x, y], move |[x, y]| op(x, y))
}

fn binary(b: &mut Builder, x: Value) -> Value {
    let (ty, element) = (x.ty, x.ty.element);
    let suits = |op: &&Binary| match op.1 {
        // Both quotients of `i1` are undefined or overflow.
        SignedDivision if element == Int(1) => false,
        domain => (domain == Floats) == element.is_float(),
    };
    let &(name, domain, ..) = b.rng.pick(&Vec::from_iter(BINARY.iter().filter(suits)));
    let y = if b.rng.one_in(3) { b.constant(ty) } else { b.operand(ty) };
    let (mut x, mut y) = if b.rng.one_in(4) { (y, x) } else { (x, y) };
    if domain == Shift {
        let mask = b.splat(ty, (element.width() - 1).into());
        y = apply(b, "andi", y, mask);
    }
    if matches!(domain, UnsignedDivision | SignedDivision) {
        let one = b.splat(ty, 1);
        y = apply(b, "maxui", y, one);
    }
    if domain == SignedDivision {
        let (minus_one, above_min) = (b.splat(ty, -1), b.splat(ty, element.min() + 1));
        let (may_overflow, safe) =
            (compare(b, "eq", y, minus_one), apply(b, "maxsi", x, above_min));
        x = select(b, may_overflow, safe, x);
    }
    let result = apply(b, name, x, y);
    tame(b, result)
}

/// The high half of a product of integers, or a sum with a product of floats.
fn product(b: &mut Builder, x: Value) -> Value {
    let (ty, element, y) = (x.ty, x.ty.element, b.operand(x.ty));
    if element.is_float() {
        let z = b.operand(ty);
        let op = format!("math.fma {x}, {y}, {z} : {ty}");
        let sum = b.lanewise(ty, op, [x, y, z], |[x, y, z]| x * y + z);
        return tame(b, sum);
    }
    let (name, sign) = b.rng.pick(&[("mulsi", Signed), ("mului", Unsigned)]);
    let [low, high] = [ty; 2].map(|ty| b.declare(ty));
    emit!(b, "{low}, {high} = arith.{name}_extended {x}, {y} : {ty}");
    b.act(move |machine| {
        for (half, shift) in [(low, 0), (high, element.width())] {
            let lanes = machine.lanes(x).iter().zip(machine.lanes(y)).map(|(&x, &y)| {
                let full = sign.read(element, x).wrapping_mul(sign.read(element, y));
                element.wrap((full >> shift) as i64)
            });
            machine.set(half, lanes.collect());
        }
    });
    b.offer(low);
    high
}

/// Brings a float back within [`FLOAT_LIMIT`].
pub fn tame(b: &mut Builder, x: Value) -> Value {
    if !x.ty.element.is_float() {
        x
    } else if b.rng.one_in(3) {
        let (low, high) = (b.splat(x.ty, -FLOAT_LIMIT), b.splat(x.ty, FLOAT_LIMIT));
        let raised = apply(b, "maxnumf", x, low);
        apply(b, "minimumf", raised, high)
    } else {
        let whole = convert(b, x, Int(32));
        convert(b, whole, x.ty.element)
    }
}

fn unary(b: &mut Builder, x: Value) -> Value {
    let ty = x.ty;
    let (name, op) = b.rng.pick(if ty.element.is_float() { FLOAT_UNARY } else { INT_UNARY });
    b.lanewise(ty, format!("{name} {x} : {ty}"), [x], move |[x]| op(ty.element, x))
}

pub fn compare(b: &mut Builder, predicate: &str, x: Value, y: Value) -> Value {
    let element = x.ty.element;
    let relation = RELATIONS.into_iter().find(|(name, _)| predicate.ends_with(name));
    let (_, accepted) = relation.expect("it is in the table");
    let sign = if predicate.starts_with('u') && !element.is_float() { Unsigned } else { Signed };
    let name = if element.is_float() { "cmpf" } else { "cmpi" };
    let op = format!("arith.{name} {predicate}, {x}, {y} : {}", x.ty);
    b.lanewise(x.ty.of(Int(1)), op, [x, y], move |[x, y]| {
        accepted.contains(&sign.read(element, x).cmp(&sign.read(element, y))).into()
    })
}

pub fn comparison(b: &mut Builder, x: Value) -> Value {
    let ((relation, _), y) = (b.rng.pick(&RELATIONS), b.operand(x.ty));
    let prefixes = match (x.ty.element, relation) {
        (Float(_), _) => ["o", "u"],
        (_, "eq" | "ne") => [""; 2],
        _ => ["s", "u"],
    };
    let prefix = b.rng.pick(&prefixes);
    compare(b, &format!("{prefix}{relation}"), x, y)
}

/// An `i1` to branch on.
pub fn condition(b: &mut Builder) -> Value {
    if b.rng.one_in(3) {
        return b.operand(Int(1).scalar());
    }
    let element = b.rng.pick(&b.elements);
    let x = b.operand(element.scalar());
    comparison(b, x)
}

pub fn select(b: &mut Builder, condition: Value, x: Value, y: Value) -> Value {
    let (ty, lanes, is_uniform) = (x.ty, x.ty.shape.lanes(), condition.ty.is_scalar());
    let types = if is_uniform { ty.to_string() } else { format!("{}, {ty}", condition.ty) };
    let op = format!("arith.select {condition}, {x}, {y} : {types}");
    b.rearrange(ty, op, &[x, y], move |machine, lane| {
        let holds = machine.lanes(condition)[if is_uniform { 0 } else { lane }] != 0;
        if holds { lane } else { lanes + lane }
    })
}

fn choice(b: &mut Builder, x: Value) -> Value {
    let y = b.operand(x.ty);
    let condition = match b.rng.below(3) {
        0 => condition(b),
        1 => comparison(b, x),
        _ => b.operand(x.ty.of(Int(1))),
    };
    select(b, condition, x, y)
}

fn cast(b: &mut Builder, x: Value) -> Value {
    let element = b.rng.pick(&ELEMENTS);
    convert(b, x, element)
}

/// Some conversion that is defined for `x`, and gives no float beyond [`FLOAT_LIMIT`].
pub fn convert(b: &mut Builder, x: Value, to: Element) -> Value {
    let from = x.ty.element;
    let through = |b: &mut Builder, middle| {
        let x = convert(b, x, middle);
        convert(b, x, to)
    };
    let widens = from.width() < to.width();
    let (name, sign) = match (from, to) {
        _ if from == to => return x,
        (Index, _) | (_, Index) => ("index_cast", Signed),
        (Int(_), Int(_)) if widens => b.rng.pick(&[("extsi", Signed), ("extui", Unsigned)]),
        (Int(_), Int(_)) => ("trunci", Signed),
        (Int(..=4), Float(_)) => b.rng.pick(&[("sitofp", Signed), ("uitofp", Unsigned)]),
        (Int(_), Float(_)) => return through(b, Int(4)),
        (Float(_), Int(8..)) => ("fptosi", Signed),
        (Float(_), Int(_)) => return through(b, Int(32)),
        (Float(_), Float(_)) => (if widens { "extf" } else { "truncf" }, Signed),
    };
    let op = format!("arith.{name} {x} : {} to {}", x.ty, x.ty.of(to));
    b.lanewise(x.ty.of(to), op, [x], move |[x]| sign.read(from, x) as i64)
}
