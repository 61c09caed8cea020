//! Compares what is claimed about each operator with its results on integers of five bits.

use gyre_integer_ranges::Interval;
use gyre_integer_ranges::Operator::{self, *};

const WIDTH: u32 = 5;
const ALL: [Operator; 16] = [
    Add,
    Subtract,
    Multiply,
    SignedDivide,
    Divide,
    SignedRemainder,
    Remainder,
    ShiftLeft,
    ShiftRight,
    SignedShiftRight,
    And,
    Or,
    SignedMin,
    SignedMax,
    Min,
    Max,
];

/// `None` where the result is undefined.
fn evaluate(operator: Operator, x: i64, y: i64) -> Option<i64> {
    let [unsigned_x, unsigned_y] = [x, y].map(|number| number & ((1 << WIDTH) - 1));
    let distance = (0..WIDTH.into()).contains(&y).then_some(y);
    let result = match operator {
        Add => x + y,
        Subtract => x - y,
        Multiply => x * y,
        SignedDivide => x.checked_div(y)?,
        Divide => unsigned_x.checked_div(unsigned_y)?,
        SignedRemainder => x.checked_rem(y)?,
        Remainder => unsigned_x.checked_rem(unsigned_y)?,
        ShiftLeft => x << distance?,
        ShiftRight => unsigned_x >> distance?,
        SignedShiftRight => x >> distance?,
        And => x & y,
        Or => x | y,
        SignedMin => x.min(y),
        SignedMax => x.max(y),
        Min => unsigned_x.min(unsigned_y),
        Max => unsigned_x.max(unsigned_y),
    };
    Some(result << (64 - WIDTH) >> (64 - WIDTH))
}

fn pairs<T: Copy>(items: &[T]) -> impl Iterator<Item = (T, T)> {
    items.iter().flat_map(move |&x| items.iter().map(move |&y| (x, y)))
}

#[test]
fn each_result_is_in_its_interval() {
    let ends = pairs(&[-16, -3, 0, 1, 4, 15]).filter(|(min, max)| min <= max);
    let intervals = Vec::from_iter(ends.map(|(min, max)| Interval { min, max }));
    for operator in ALL {
        for (xs, ys) in pairs(&intervals) {
            let claimed = operator.apply(xs, ys, WIDTH);
            for x in xs.min..=xs.max {
                for result in (ys.min..=ys.max).filter_map(|y| evaluate(operator, x, y)) {
                    let holds = Interval::exactly(result).is_within(claimed);
                    assert!(holds, "{operator:?} of {xs:?} and {ys:?} gives {result}");
                }
            }
        }
    }
}

#[test]
fn each_result_has_its_trailing_zeros() {
    let numbers = Vec::from_iter(-16..16_i64);
    for operator in ALL {
        for (x, y) in pairs(&numbers) {
            let Some(result) = evaluate(operator, x, y) else { continue };
            let claimed =
                operator.trailing_zeros(|| x.trailing_zeros(), || y.trailing_zeros(), Some(y));
            let holds = result == 0 || result.trailing_zeros() >= claimed;
            assert!(holds, "{operator:?} of {x} and {y} gives {result}");
        }
    }
}

#[test]
fn a_size_keeps_its_upper_bound_without_a_lower_one() {
    let at_most_eight = Interval { min: i64::MIN, max: 8 };
    let four = Interval::exactly(4);
    assert_eq!(Multiply.apply_without_wrapping(at_most_eight, four).max, 32);
    assert_eq!(Multiply.apply(at_most_eight, four, 64), Interval::of_width(64));
}
