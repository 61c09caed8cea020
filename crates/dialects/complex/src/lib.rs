//! The `complex` dialect: arithmetic on pairs of floats.

#[cfg(feature = "interpreter")]
pub mod interpret;

use gyre_arith::FastMath;
use gyre_arith::rules::operands_of;
use gyre_ir_core::attrs::{ArrayAttr, ArrayOf, Typed};
use gyre_ir_core::types::ComplexType;
use gyre_ir_core::types::constraints::{ANY, Constraint, SIGNLESS, is_float};
use gyre_ir_core::{Attr, Context, Dialect, Ir, Op, Registry, Result, Type, Value, ensure, ops};
use gyre_rewrite_driver::{Folded, MaterializeConstant, Rules};

/// The type of both parts of a complex number.
pub fn part_of(cx: &Context, ty: Type) -> Option<Type> {
    ty.get::<ComplexType>(cx).map(|complex| complex.0)
}

const COMPLEX: Constraint = Constraint::new("a complex number of floats", |cx, ty| {
    part_of(cx, ty).is_some_and(|part| is_float(cx, part))
});

ops! {
    /// A complex number that is known when compiling.
    Constant = "complex.constant"() -> (result: ANY)
        attrs(value: ArrayOf<Typed>)
        .pure().constant().format("$value attr-dict : type($result)").verify(verify_constant)
        .name_results(|_, _: Op, _, out: &mut String| out.push_str("cst"));

    /// The complex number with two parts.
    Create = "complex.create"(real = part_of(result), imaginary = part_of(result))
        -> (result: COMPLEX)
        .pure().format("$real, $imaginary attr-dict : type($result)");

    /// Arithmetic on two complex numbers.
    family Binary(lhs: COMPLEX, rhs = lhs) -> (result = lhs)
        attrs(fastmath: FastMath = FastMath::NONE)
        .pure().format("$lhs, $rhs (fastmath<$fastmath>)? attr-dict : type($lhs)")
    {
        /// The sum.
        Add = "complex.add";
        /// The difference.
        Sub = "complex.sub";
        /// The product.
        Mul = "complex.mul";
        /// The quotient.
        Div = "complex.div";
        /// `lhs` to the power of `rhs`.
        Pow = "complex.pow";
        /// The inverse tangent of `lhs / rhs`.
        Atan2 = "complex.atan2";
    }

    /// A complex number to the power of a signed integer.
    PowI = "complex.powi"(lhs: COMPLEX, rhs: SIGNLESS) -> (result = lhs)
        attrs(fastmath: Option<FastMath>)
        .pure().format("$lhs, $rhs (fastmath<$fastmath>)? attr-dict : type($lhs), type($rhs)");

    /// A complex function of a complex number.
    family Unary(input: COMPLEX) -> (result = input)
        attrs(fastmath: FastMath = FastMath::NONE)
        .pure().format("$input (fastmath<$fastmath>)? attr-dict : type($input)")
    {
        /// The number with the other sign in both parts.
        Neg = "complex.neg";
        /// The number with the other sign in its imaginary part.
        Conj = "complex.conj";
        /// The number over its magnitude.
        Sign = "complex.sign";
        /// The square root.
        Sqrt = "complex.sqrt";
        /// One over the square root.
        Rsqrt = "complex.rsqrt";
        /// e to a power.
        Exp = "complex.exp";
        /// e to a power, less one.
        ExpM1 = "complex.expm1";
        /// The natural logarithm.
        Log = "complex.log";
        /// The natural logarithm of one more than the input.
        Log1p = "complex.log1p";
        /// The sine.
        Sin = "complex.sin";
        /// The cosine.
        Cos = "complex.cos";
        /// The tangent.
        Tan = "complex.tan";
        /// The hyperbolic tangent.
        Tanh = "complex.tanh";
    }

    /// A real function of a complex number.
    family ToReal(input: COMPLEX) -> (result = part_of(input))
        attrs(fastmath: FastMath = FastMath::NONE)
        .pure().format("$input (fastmath<$fastmath>)? attr-dict : type($input)")
    {
        /// The real part.
        Re = "complex.re";
        /// The imaginary part.
        Im = "complex.im";
        /// The magnitude.
        Abs = "complex.abs";
        /// The angle from the real axis.
        Angle = "complex.angle";
    }

    /// Compares two complex numbers.
    family Compare(lhs: COMPLEX, rhs = lhs) -> (result = Type::I1)
        .pure().format("$lhs, $rhs attr-dict : type($lhs)")
    {
        /// Whether both parts are equal.
        Equal = "complex.eq";
        /// Whether a part differs.
        NotEqual = "complex.neq";
    }

    /// The same bits, from a complex number to an integer or a float, or the other way.
    Bitcast = "complex.bitcast"(input: ANY) -> (result: ANY)
        .pure().format("$input attr-dict : type($input) to type($result)").verify(verify_bitcast);
}

/// The `complex` dialect.
pub static DIALECT: Dialect =
    Dialect { interfaces: &[&MATERIALIZE], ..Dialect::new("complex", &[OPS]) };

static MATERIALIZE: MaterializeConstant =
    MaterializeConstant(|builder, value, ty| match value.get::<ArrayAttr>(builder) {
        Some(ArrayAttr(parts)) => Some(Constant::build(builder, parts.to_vec(), ty)),
        None => gyre_arith::MATERIALIZE.0(builder, value, ty),
    });

fn verify_constant(ir: &Ir, op: Constant) -> Result {
    let (parts, ty) = (op.value(ir), part_of(ir, op.result(ir).ty(ir)));
    let fits = parts.len() == 2 && parts.iter().all(|part| part.ty(ir) == ty);
    ensure!(ir, op, fits, "needs a complex type, and two numbers of the type of its parts");
    Ok(())
}

fn verify_bitcast(ir: &Ir, op: Bitcast) -> Result {
    let (from, to) = (op.input(ir).ty(ir), op.result(ir).ty(ir));
    let converts = |complex, scalar: Type| {
        let width = part_of(ir, complex).and_then(|part| part.bit_width(ir));
        width.is_some_and(|width| scalar.bit_width(ir) == Some(2 * width))
    };
    let is_number = part_of(ir, from).unwrap_or(from).bit_width(ir).is_some();
    let fits = (from == to && is_number) || converts(from, to) || converts(to, from);
    ensure!(ir, op, fits, "converts between a complex number and a scalar of its width");
    Ok(())
}

/// Adds the dialect, with its folds.
pub fn register(r: &mut Registry) {
    r.add(&DIALECT);
    r.fold(|ir, op: Re| part(ir, op.input(ir), 0)).fold(|ir, op: Im| part(ir, op.input(ir), 1));
    r.fold(recreate);
    r.fold(|ir, op: Neg| Some(op.input(ir).defined_by::<Neg>(ir)?.input(ir)));
    r.fold(|ir, op: Conj| Some(op.input(ir).defined_by::<Conj>(ir)?.input(ir)));
    r.fold(gyre_arith::same_type::<Bitcast>);
}

/// re(x + iy) = x, and im(x + iy) = y
fn part(ir: &Ir, complex: Value, index: usize) -> Option<Folded> {
    match operands_of::<Create, 2>(ir, complex) {
        Some(parts) => Some(parts[index].into()),
        None => complex.constant(ir)?.get::<ArrayAttr>(ir)?.0.get(index).copied().map(Attr::into),
    }
}

/// re(z) + i im(z) = z
fn recreate(ir: &Ir, op: Create) -> Option<Value> {
    let [z] = operands_of::<Re, 1>(ir, op.real(ir))?;
    (operands_of::<Im, 1>(ir, op.imaginary(ir))? == [z]).then_some(z)
}
