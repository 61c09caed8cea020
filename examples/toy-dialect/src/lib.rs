//! A dialect of fixed-point numbers, with a fold and a lowering.

use gyre_arith as arith;
use gyre_dialect_conversion::*;
use gyre_ir_core::parse::Parser;
use gyre_ir_core::print::Printer;
use gyre_ir_core::types::DialectType;
use gyre_ir_core::types::constraints::Constraint;
use gyre_ir_core::{Context, Dialect, Ir, Op, Registry, Result, Type, Value, ops};
use gyre_passes::{PassDef, pass};
use gyre_rewrite_driver::Rules;

/// `!toy.fixed<8>`: a number of 32 bits, of which so many are after the point.
#[derive(Debug, PartialEq, Eq, Hash)]
struct Fixed(u8);

impl DialectType for Fixed {
    fn print(&self, printer: &mut Printer) {
        printer.display(format_args!("!toy.fixed<{}>", self.0));
    }
}

fn parse_fixed(parser: &mut Parser) -> Result<Type> {
    let (start, fraction) = (parser.offset(), parser.enclosed("<", ">", Parser::integer)?);
    if fraction >= 32 {
        return Err(parser.error_at(start, "at most 31 bits can be after the point"));
    }
    Ok(parser.context().ty(Fixed(fraction)))
}

const FIXED: Constraint = Constraint::new("a fixed-point number", |cx, ty| ty.is::<Fixed>(cx));

ops! {
    /// `-x`.
    Neg = "toy.neg"(input: FIXED) -> (result = input)
        .pure().format("$input attr-dict : type($input)");

    /// The bits of a number.
    Bits = "toy.bits"(input: FIXED) -> (result = Type::I32)
        .pure().format("$input attr-dict : type($input)");

    /// Arithmetic on two numbers, which wraps around.
    family Binary(lhs: FIXED, rhs = lhs) -> (result = lhs)
        .pure().commutative().format("$lhs, $rhs attr-dict : type($lhs)")
    {
        /// The sum.
        Add = "toy.add";
        /// The product, rounded down.
        Mul = "toy.mul";
    }
}

static TOY: Dialect = Dialect { types: &[("fixed", parse_fixed)], ..Dialect::new("toy", &[OPS]) };

/// -(-x) = x
fn double_negation(ir: &Ir, op: Neg) -> Option<Value> {
    Some(op.input(ir).defined_by::<Neg>(ir)?.input(ir))
}

pub fn register(registry: &mut Registry) {
    registry.add(&TOY).fold(double_negation);
}

/// Makes each fixed-point number an `i32`.
struct ToIntegers;

impl TypeConverter for ToIntegers {
    fn convert(&self, cx: &Context, ty: Type) -> Outcome<Types> {
        Ok([if ty.is::<Fixed>(cx) { Type::I32 } else { ty }].into_iter().collect())
    }
}

fn neg(b: &mut Rewriter<ToIntegers>, _: Neg, new: NegOperands) -> Outcome<Value> {
    let zero = arith::Constant::integer(b, Type::I32, 0);
    Ok(arith::SubI::build(b, zero, new.input))
}

fn add(b: &mut Rewriter<ToIntegers>, _: Add, new: BinaryOperands) -> Outcome<Value> {
    Ok(arith::AddI::build(b, new.lhs, new.rhs))
}

fn mul(b: &mut Rewriter<ToIntegers>, op: Mul, new: BinaryOperands) -> Outcome<Value> {
    // The op still has its old types, and `new` has the converted operands.
    let &Fixed(fraction) = op.lhs(b).ty(b).get(b).ok_or("has no fixed-point type")?;
    let [lhs, rhs] = [new.lhs, new.rhs].map(|x| arith::ExtSI::build(b, x, Type::I64));
    let product = arith::MulI::build(b, lhs, rhs);
    let shift = arith::Constant::integer(b, Type::I64, fraction.into());
    let scaled = arith::ShRSI::build(b, product, shift);
    Ok(arith::TruncI::build(b, scaled, Type::I32))
}

fn bits(_: &mut Rewriter<ToIntegers>, _: Bits, new: BitsOperands) -> Outcome<Value> {
    Ok(new.input)
}

fn lower(ir: &mut Ir, root: Op) -> Result {
    let mut patterns = ConversionPatterns::new();
    // `retype` converts the types of all other ops: functions, calls, returns and branches.
    patterns.add(neg).add(add).add(mul).add(bits).insert(ConversionPattern::raw(None, retype));
    let target = ConversionTarget::new()
        .dialect(&TOY, Rule::ILLEGAL)
        .unknown_ops(Rule::legal_if(|ir, op| ToIntegers.check_types(ir, op)));
    let conversion =
        Conversion { target: &target, patterns: &patterns, converter: &ToIntegers, folder: None };
    conversion.full(ir, root).map_err(|error| error.diagnostic(ir))
}

pub static LOWER: PassDef = PassDef::new("lower-toy", "Turn toy into arith", |_, _| pass(lower));
