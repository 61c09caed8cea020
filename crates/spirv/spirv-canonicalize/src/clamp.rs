//! Turning two `Select`s into a clamp of the GLSL instruction set.
//!
//! The `Select`s have a result for all operands. A clamp has none if its bounds are in the wrong
//! order or if an operand is NaN, and it may give either of two zeros that compare equal.

use std::cmp::Ordering;

use gyre_ir_core::{Builder, Float, Int, Ir, OpKind, Value};
use gyre_passes::{Canonicalize, PassDef};
use gyre_rewrite_driver::{PatternSet, lanes};
use gyre_spirv_dialect::enums::MemoryModel;
use gyre_spirv_dialect::ops::Module;
use gyre_spirv_dialect::ops::gl::{FClamp, SClamp, UClamp};
use gyre_spirv_dialect::ops::*;

use crate::operands::operands;

/// `--spirv-canonicalize-gl`.
pub static CANONICALIZE_GL: PassDef = PassDef::new(
    "spirv-canonicalize-gl",
    "Turn pairs of spirv.Select into GL clamps, assuming ordered bounds and no NaN",
    |registry, _| {
        let mut patterns = PatternSet::new();
        patterns.add(assumed_clamp);
        Ok(Box::new(Canonicalize { patterns, ..Canonicalize::new(registry) }))
    },
)
.on_parts();

/// Adds the patterns of [`CANONICALIZE_GL`], for the cases where they can't change a result.
///
/// The bounds must be constants in the right order, and a float must be converted from an integer.
/// An OpenCL module, which lacks the GLSL instruction set, stays as it is.
pub fn add_proven_clamps(patterns: &mut PatternSet) {
    patterns.add(proven_clamp);
}

fn assumed_clamp(b: &mut Builder, op: Select) -> Option<Value> {
    Clamp::of(b, op).map(|clamp| clamp.build(b))
}

fn proven_clamp(b: &mut Builder, op: Select) -> Option<Value> {
    let clamp = Clamp::of(b, op).filter(|clamp| clamp.is_exact(b))?;
    let model = op.enclosing::<Module>(b).map(|module| module.memory_model(b));
    (model != Some(MemoryModel::OpenCL)).then(|| clamp.build(b))
}

/// How a comparison reads its operands.
#[derive(Clone, Copy, PartialEq)]
enum Domain {
    Signed,
    Unsigned,
    Float,
}

/// The forms of `<` and `<=`. Between equal values, it doesn't matter which is chosen.
static LESS: [(OpKind, Domain); 6] = [
    (SLessThan::KIND, Domain::Signed),
    (SLessThanEqual::KIND, Domain::Signed),
    (ULessThan::KIND, Domain::Unsigned),
    (ULessThanEqual::KIND, Domain::Unsigned),
    (FOrdLessThan::KIND, Domain::Float),
    (FOrdLessThanEqual::KIND, Domain::Float),
];

/// `lhs < rhs ? on_true : on_false`
struct Choice {
    domain: Domain,
    compared: [Value; 2],
    chosen: [Value; 2],
}

impl Choice {
    fn of(ir: &Ir, op: Select) -> Option<Self> {
        let [condition, on_true, on_false] = operands(ir, op);
        let comparison = condition.defining_op(ir)?;
        let &(_, domain) = LESS.iter().find(|(kind, _)| *kind == comparison.kind(ir))?;
        Some(Self { domain, compared: operands(ir, comparison), chosen: [on_true, on_false] })
    }

    /// The a and b of a value that is `a < b ? b : a`.
    fn maximum(ir: &Ir, value: Value, domain: Domain) -> Option<[Value; 2]> {
        let choice = Self::of(ir, value.defined_by(ir)?)?;
        let [a, b] = choice.compared;
        (choice.domain == domain && choice.chosen == [b, a]).then_some([a, b])
    }
}

/// `x` limited to the range from `low` to `high`.
struct Clamp {
    domain: Domain,
    x: Value,
    low: Value,
    high: Value,
}

impl Clamp {
    fn of(ir: &Ir, op: Select) -> Option<Self> {
        let Choice { domain, compared: [lhs, rhs], chosen: [on_true, on_false] } =
            Choice::of(ir, op)?;
        // max(low, x) < high ? max(low, x) : high
        let minimum_of_maximum = || {
            let [a, b] = Choice::maximum(ir, lhs, domain).filter(|_| rhs == on_false)?;
            // A maximum doesn't say which operand is the bound. A constant is the likelier one.
            let (low, x) = if b.constant(ir).is_some() { (b, a) } else { (a, b) };
            Some(Self { domain, x, low, high: rhs })
        };
        // high < x ? high : max(x, low)
        let high_or_maximum = || {
            let [x, low] = Choice::maximum(ir, on_false, domain)?;
            (x == rhs).then_some(Self { domain, x, low, high: lhs })
        };
        (lhs == on_true).then(|| minimum_of_maximum().or_else(high_or_maximum))?
    }

    /// Whether the clamp gives what the `Select`s give, whatever `x` is.
    fn is_exact(&self, ir: &Ir) -> bool {
        match self.domain {
            Domain::Signed => self.has_ordered_bounds(ir, |a: Int, b| Some(a.scmp(b))),
            Domain::Unsigned => self.has_ordered_bounds(ir, |a: Int, b| Some(a.ucmp(b))),
            // A converted integer is neither NaN nor -0, so equal operands have equal bits.
            Domain::Float => {
                let is_plain = |bound: Float| !(bound.is_zero() && bound.is_negative());
                self.x.defined_by::<IntegerToFloat>(ir).is_some()
                    && [self.low, self.high].iter().all(|&bound| lanes::all(ir, bound, is_plain))
                    && self.has_ordered_bounds(ir, Float::compare)
            }
        }
    }

    fn has_ordered_bounds<L: lanes::Lane>(
        &self,
        ir: &Ir,
        order: impl Fn(L, L) -> Option<Ordering>,
    ) -> bool {
        let ordered = |[low, high]: [L; 2]| order(low, high)?.is_le().then_some(low);
        lanes::evaluate(ir, [self.low, self.high], self.x.ty(ir), ordered).is_some()
    }

    fn build(&self, b: &mut Builder) -> Value {
        let build = match self.domain {
            Domain::Signed => SClamp::build,
            Domain::Unsigned => UClamp::build,
            Domain::Float => FClamp::build,
        };
        build(b, self.x, self.low, self.high)
    }
}
