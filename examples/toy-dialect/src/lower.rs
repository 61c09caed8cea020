//! The lowering from `toy` to `arith` and `scf`.

use gyre_arith as arith;
use gyre_dialect_conversion::*;
use gyre_ir_core::{Context, InsertPoint, Ir, Op, Result, Type, Value};
use gyre_passes::{OptionDef, PassDef, pass};
use gyre_scf as scf;

use crate::{
    Add, BinaryOperands, Bits, BitsOperands, Fixed, Mul, Neg, NegOperands, Repeat, RepeatOperands,
    TOY, Yield, YieldOperands,
};

/// Makes each fixed-point number an `i32`.
struct ToIntegers {
    has_i64: bool,
}

impl TypeConverter for ToIntegers {
    fn convert(&self, cx: &Context, ty: Type) -> Outcome<Types> {
        require!(self.has_i64 || ty != Type::I64, "needs i64, which the target lacks");
        let converted = if ty.is::<Fixed>(cx) { Type::I32 } else { ty };
        Ok(Types::from_iter([converted]))
    }
}

fn add(b: &mut Rewriter<ToIntegers>, _: Add, new: BinaryOperands) -> Outcome<Value> {
    Ok(arith::AddI::build(b, new.lhs, new.rhs))
}

fn neg(b: &mut Rewriter<ToIntegers>, _: Neg, new: NegOperands) -> Outcome<Value> {
    let zero = arith::Constant::integer(b, Type::I32, 0);
    Ok(arith::SubI::build(b, zero, new.input))
}

fn bits(_: &mut Rewriter<ToIntegers>, _: Bits, new: BitsOperands) -> Outcome<Value> {
    Ok(new.input)
}

/// How many bits of a product are after the point. The op still has its old types.
fn fraction_bits(ir: &Ir, op: Mul) -> Outcome<i64> {
    let &Fixed(bits) = op.lhs(ir).ty(ir).get(ir).ok_or("has no fixed-point type")?;
    Ok(bits.into())
}

fn mul_wide(b: &mut Rewriter<ToIntegers>, op: Mul, new: BinaryOperands) -> Outcome<Value> {
    let fraction = fraction_bits(b, op)?;
    let [lhs, rhs] = [new.lhs, new.rhs].map(|x| arith::ExtSI::build(b, x, Type::I64));
    let product = arith::MulI::build(b, lhs, rhs);
    let shift = arith::Constant::integer(b, Type::I64, fraction);
    let scaled = arith::ShRSI::build(b, product, shift);
    Ok(arith::TruncI::build(b, scaled, Type::I32))
}

fn mul_in_halves(b: &mut Rewriter<ToIntegers>, op: Mul, new: BinaryOperands) -> Outcome<Value> {
    let fraction = fraction_bits(b, op)?;
    let product = arith::MulSIExtended::create(b, new.lhs, new.rhs);
    let (low, high) = (product.low(b), product.high(b));
    if fraction == 0 {
        return Ok(low);
    }
    let down = arith::Constant::integer(b, Type::I32, fraction);
    let up = arith::Constant::integer(b, Type::I32, 32 - fraction);
    let low = arith::ShRUI::build(b, low, down);
    let high = arith::ShLI::build(b, high, up);
    Ok(arith::OrI::build(b, low, high))
}

fn repeat(b: &mut Rewriter<ToIntegers>, op: Repeat, new: RepeatOperands) -> Outcome<Value> {
    let ty = b.converted_type_of(op.result(b))?;
    let times = op.times(b).into();
    let [zero, end, one] = [0, times, 1].map(|number| arith::Constant::index(b, number));
    let counted = scf::For::create(b, zero, end, one, &[new.start], &[ty]);
    let region = counted.body(b);
    let body = b.append_block(region, &[Type::INDEX, ty]);

    let old_body = op.body(b).entry(b).ok_or("has no body")?;
    let carried = counted.carried(b)[0];
    b.inline_converted_block(old_body, &[carried], InsertPoint::End(body))?;
    Ok(counted.result(b))
}

fn end_repeat(b: &mut Rewriter<ToIntegers>, op: Yield, new: YieldOperands) -> Outcome {
    scf::Yield::create(b, &[new.value]);
    b.erase_on_commit(*op);
    Ok(())
}

fn lower(ir: &mut Ir, root: Op, converter: &ToIntegers) -> Result {
    let mut patterns = ConversionPatterns::new();
    patterns.add(add).add(neg).add(bits).add(repeat).add(end_repeat);
    patterns.add(mul_wide).add(mul_in_halves);
    patterns.insert(ConversionPattern::raw(None, retype));

    let target = ConversionTarget::new()
        .dialect(&TOY, Rule::ILLEGAL)
        .unknown_ops(Rule::legal_if(|ir, op| converter.check_types(ir, op)));

    let conversion = Conversion { target: &target, patterns: &patterns, converter, folder: None };
    conversion.full(ir, root).map_err(|error| error.diagnostic(ir))
}

pub static LOWER: PassDef =
    PassDef::new("lower-toy", "Turn toy into arith and scf", |_, options| {
        let converter = ToIntegers { has_i64: !options.flag("no-i64", false)? };
        pass(move |ir, root| lower(ir, root, &converter))
    })
    .with_options(&[OptionDef("no-i64", "Use no integers of 64 bits")]);
