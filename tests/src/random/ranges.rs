//! Numbers whose range a compiler can work out, and the ops that it may then make cheaper.

use super::arithmetic::{apply, compare, convert};
use super::builder::Builder;
use super::types::{Element, Type, Value};

pub const NUMBER: Element = Element::Int(32);

/// A number in a known range, moved so that it may just cross zero or wrap, and then an op whose
/// result depends on whether it did.
pub fn step(b: &mut Builder) {
    let limit = b.rng.pick(&[2, 8, 9, 100, 1 << 16, 1 << 31]);
    let (number, width) = (number_below(b, limit), b.rng.pick(&[8, 16, 32, 32, 32, 32, 64]));
    let mut x = convert(b, number, Element::Int(width));
    let (ty, max) = (x.ty, !x.ty.element.min());
    for _ in 0..b.rng.below(3) {
        let limit = limit as i64;
        let (name, by) = match b.rng.below(4) {
            0 => ("subi", b.rng.pick(&[1, 2, limit - 1, limit])),
            1 => ("addi", b.rng.pick(&[1, -1, max - limit, max - limit + 1, max - limit + 2])),
            2 => ("muli", b.rng.pick(&[2, 3, -1, max / (limit - 1), max / limit * 2])),
            _ => (b.rng.pick(&["ori", "xori", "andi", "minsi", "maxui"]), small(b, ty)),
        };
        let by = b.splat(ty, by);
        x = if b.rng.one_in(5) { apply(b, name, by, x) } else { apply(b, name, x, by) };
    }
    for _ in 0..=b.rng.below(2) {
        let divisor = small(b, ty);
        let y = b.splat(ty, divisor);
        let result = match b.rng.below(8) {
            0 => convert(b, x, Element::Int(64)),
            1 | 2 => {
                let predicate = b.rng.pick(&["slt", "sle", "sgt", "ult", "uge", "eq"]);
                let bound = b.rng.pick(&[0, -1, limit as i64 - 1, limit as i64, divisor]);
                let bound = b.splat(ty, bound);
                compare(b, predicate, x, bound)
            }
            _ => {
                let signed = ["divsi", "remsi", "floordivsi", "ceildivsi", "maxsi"];
                let names = [&signed[..], &signed, &["divui", "remui", "andi"]].concat();
                let name = b.rng.pick(&names);
                apply(b, name, x, y)
            }
        };
        b.offer(result);
    }
}

/// A divisor that is neither 0 nor -1.
fn small(b: &mut Builder, ty: Type) -> i64 {
    b.rng.pick(&[1, 2, 3, 4, 7, 8, 16, 100, -2, -3, -8, ty.element.min()])
}

/// An `i32` from 0 up to `limit`. Often it is made from an earlier one, such as the counter of a
/// loop, so that accesses meet at one element or at neighbours.
pub fn number_below(b: &mut Builder, limit: usize) -> Value {
    let ty = NUMBER.scalar();
    if let Some((earlier, its_limit)) = b.find_below(limit).filter(|_| !b.rng.one_in(3)) {
        let stride = b.rng.pick(&[1, 1, 2, 4]).min(limit / its_limit);
        let room = limit - (its_limit - 1) * stride;
        let offset = b.rng.below(room.min(4));
        return scaled(b, earlier, stride, offset);
    }
    let limit = if b.rng.one_in(2) { 1 + b.rng.below(limit) } else { limit };
    let (name, by) = match limit.is_power_of_two() && b.rng.one_in(2) {
        true => ("andi", limit - 1),
        false => ("remui", limit),
    };
    let (any, by) = (b.operand(ty), b.splat(ty, by as i64));
    let number = apply(b, name, any, by);
    b.offer_below(number, limit);
    number
}

/// `x * stride + offset`
pub fn scaled(b: &mut Builder, mut x: Value, stride: usize, offset: usize) -> Value {
    for (name, by, neutral) in [("muli", stride, 1), ("addi", offset, 0)] {
        if by != neutral {
            let by = b.splat(x.ty, by as i64);
            x = apply(b, name, x, by);
        }
    }
    x
}

/// An `index` from 0 up to `limit`.
pub fn index_below(b: &mut Builder, limit: usize) -> Value {
    if b.rng.one_in(3) {
        let index = position_below(b, limit);
        return b.splat(Element::Index.scalar(), index as i64);
    }
    let number = number_below(b, limit);
    convert(b, number, Element::Index)
}

/// A number from 0 up to `limit`, and most often one of the first few.
pub fn position_below(b: &mut Builder, limit: usize) -> usize {
    let limit = if b.rng.one_in(3) { limit } else { limit.min(4) };
    b.rng.below(limit)
}
