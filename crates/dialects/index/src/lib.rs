//! The `index` dialect: arithmetic on integers whose width the target chooses.

#[cfg(feature = "interpreter")]
pub mod interpret;
mod rules;

use std::fmt::Write;

use gyre_arith::IntPredicate;
use gyre_ir_core::attrs::{EnumDef, EnumStyle, IndexAttr, Keywords};
use gyre_ir_core::types::IntegerType;
use gyre_ir_core::types::constraints::Constraint;
use gyre_ir_core::{Dialect, Ir, Registry, Result, Type, attr_codec, ensure, ops};
use gyre_rewrite_driver::MaterializeConstant;

const INTEGER_OR_INDEX: Constraint =
    Constraint::new("an integer or index", |cx, ty| ty == Type::INDEX || ty.is::<IntegerType>(cx));

ops! {
    /// Arithmetic on two indices. It wraps around.
    family Binary(lhs = Type::INDEX, rhs = Type::INDEX) -> (result = Type::INDEX)
        .pure().format("$lhs, $rhs attr-dict")
    {
        /// The sum.
        Add = "index.add".commutative();
        /// The difference.
        Sub = "index.sub";
        /// The product.
        Mul = "index.mul".commutative();
        /// The signed quotient, rounded toward zero.
        DivS = "index.divs".partial();
        /// The unsigned quotient.
        DivU = "index.divu".partial();
        /// The signed quotient, rounded up.
        CeilDivS = "index.ceildivs".partial();
        /// The unsigned quotient, rounded up.
        CeilDivU = "index.ceildivu".partial();
        /// The signed quotient, rounded down.
        FloorDivS = "index.floordivs".partial();
        /// The signed remainder, with the sign of `lhs`.
        RemS = "index.rems".partial();
        /// The unsigned remainder.
        RemU = "index.remu".partial();
        /// The signed maximum.
        MaxS = "index.maxs".commutative();
        /// The unsigned maximum.
        MaxU = "index.maxu".commutative();
        /// The signed minimum.
        MinS = "index.mins".commutative();
        /// The unsigned minimum.
        MinU = "index.minu".commutative();
        /// A shift to the left.
        Shl = "index.shl";
        /// A shift to the right that fills with the sign.
        ShrS = "index.shrs";
        /// A shift to the right that fills with zeros.
        ShrU = "index.shru";
        /// The bits that are set in both.
        And = "index.and".commutative();
        /// The bits that are set in either.
        Or = "index.or".commutative();
        /// The bits that differ.
        XOr = "index.xor".commutative();
    }

    /// Converts between `index` and an integer type.
    family Cast(input: INTEGER_OR_INDEX) -> (result: INTEGER_OR_INDEX)
        .pure().format("$input attr-dict : type($input) to type($result)").verify(verify_cast)
    {
        /// Truncates, or widens with the sign.
        CastS = "index.casts";
        /// Truncates, or widens with zeros.
        CastU = "index.castu";
    }

    /// Compares two indices.
    Cmp = "index.cmp"(lhs = Type::INDEX, rhs = Type::INDEX) -> (result = Type::I1)
        attrs(predicate as "pred": Predicate)
        .pure().format("$predicate($lhs, $rhs) attr-dict");

    /// The number of bits in an index.
    SizeOf = "index.sizeof"() -> (result = Type::INDEX).pure().format("attr-dict");

    /// An index that is known when compiling.
    Constant = "index.constant"() -> (result = Type::INDEX)
        attrs(value: IndexAttr)
        .pure().constant().format("attr-dict $value").name_results(name_constant);

    /// `true` or `false`.
    BoolConstant = "index.bool.constant"() -> (result = Type::I1)
        attrs(value: bool)
        .pure().constant().format("attr-dict $value").name_results(name_bool);
}

/// The `index` dialect.
pub static DIALECT: Dialect =
    Dialect { enums: &[&PREDICATE], interfaces: &[&MATERIALIZE], ..Dialect::new("index", &[OPS]) };

/// Adds the dialect, with its folds and canonicalization patterns.
pub fn register(registry: &mut Registry) {
    registry.add(&DIALECT);
    rules::register(registry);
}

static MATERIALIZE: MaterializeConstant = MaterializeConstant(|builder, value, ty| match ty {
    Type::I1 => Some(BoolConstant::build(builder, value.as_bool()?)),
    Type::INDEX => {
        let value = value.as_int_of(builder, ty)?;
        Some(Constant::build(builder, value.signed()))
    }
    _ => None,
});

/// `#index<cmp_predicate eq>`: this dialect's way to store an [`IntPredicate`].
#[derive(Debug)]
pub struct Predicate;

static PREDICATE: EnumDef =
    EnumDef { name: "index.cmp_predicate", style: EnumStyle::Spaced, ..*IntPredicate::DEF };

attr_codec! {
    Predicate => IntPredicate, "an index.cmp_predicate",
    decode: |cx, attr| IntPredicate::from_value(PREDICATE.decode(cx, attr)?),
    encode: |cx, predicate| PREDICATE.encode(cx, predicate.value()),
    parse: |parser| {
        let value = PREDICATE.parse_keywords(parser)?;
        Ok(IntPredicate::from_value(value).expect("both have the same cases"))
    },
    print: |printer, predicate| PREDICATE.print_keywords(printer, predicate.value()),
}

fn verify_cast(ir: &Ir, op: Cast) -> Result {
    let [from, to] = [op.input(ir), op.result(ir)].map(|value| value.ty(ir) == Type::INDEX);
    ensure!(ir, op, from != to, "converts between index and an integer");
    Ok(())
}

fn name_constant(ir: &Ir, op: Constant, _: usize, out: &mut String) {
    _ = write!(out, "idx{}", op.value(ir));
}

fn name_bool(ir: &Ir, op: BoolConstant, _: usize, out: &mut String) {
    _ = write!(out, "{}", op.value(ir));
}
