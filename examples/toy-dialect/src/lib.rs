//! A dialect of fixed-point numbers, with a fold and a lowering.

mod lower;

use gyre_ir_core::parse::Parser;
use gyre_ir_core::print::Printer;
use gyre_ir_core::types::DialectType;
use gyre_ir_core::types::constraints::Constraint;
use gyre_ir_core::{Dialect, Ir, Registry, Result, Type, Value, ensure, ops};
use gyre_rewrite_driver::Rules;

pub use self::lower::LOWER;

/// `!toy.fixed<8>`: a number of 32 bits, with 8 of them after the point.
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

    /// Applies its body to `start`, then to what that yields, and so on, `times` times in all.
    Repeat = "toy.repeat"(start: FIXED) -> (result = start)
        attrs(times: i32)
        regions(body)
        .nested_effects().terminated_by(Yield::KIND).verify_regions(verify_body)
        .format("$times from $start : type($start) $body attr-dict");

    /// Ends the body of a [`Repeat`].
    Yield = "toy.yield"(value: FIXED)
        .pure().terminator().inside(&[Repeat::KIND]).format("$value attr-dict : type($value)");
}

fn verify_body(ir: &Ir, op: Repeat) -> Result {
    let ty = op.start(ir).ty(ir);
    let body = op.body(ir).single_block(ir);
    let takes_it = body.is_some_and(|body| body.arg_types(ir).eq([ty]));
    let end = body.and_then(|body| body.last(ir)?.get::<Yield>(ir));
    let gives_it = end.is_some_and(|end| end.value(ir).ty(ir) == ty);
    ensure!(ir, op, takes_it && gives_it, "needs one block that takes and yields its type");
    Ok(())
}

static TOY: Dialect = Dialect { types: &[("fixed", parse_fixed)], ..Dialect::new("toy", &[OPS]) };

/// -(-x) = x
fn double_negation(ir: &Ir, op: Neg) -> Option<Value> {
    Some(op.input(ir).defined_by::<Neg>(ir)?.input(ir))
}

pub fn register(registry: &mut Registry) {
    registry.add(&TOY).fold(double_negation);
}
