//! The bodies that named ops have without spelling them.

use gyre_arith::Constant;
use gyre_ir_core::{Block, Builder, InsertPoint, Ir, Loc, Type, Value};

use crate::ElementwiseKind::{self, Add, Mul, Sub};
use crate::scalars::{apply, convert};
use crate::{CastKind, Index, Yield};

/// What a named op computes from an element of each input and one of its init.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Body {
    /// The input.
    Forward,
    /// The input, in the type of the init.
    Convert,
    /// A function of the inputs.
    Apply(ElementwiseKind),
    /// `init + a * b`, in the type of the init.
    Product,
    /// `init + (a - a_zero) * (b - b_zero)`, in the type of the init.
    QuantizedProduct,
    /// A function of the init and the first input. The second only gives the window's shape.
    Pool(ElementwiseKind),
    /// A number between the first two inputs, which is a hash of the indices and the third.
    Random,
}

impl Body {
    /// How many inputs the op has.
    pub(crate) fn input_count(self) -> usize {
        match self {
            Self::Forward | Self::Convert => 1,
            Self::Apply(function) => function.arity(),
            Self::Product | Self::Pool(_) => 2,
            Self::Random => 3,
            Self::QuantizedProduct => 4,
        }
    }

    /// Why an op with so many inputs and inits can't have this body.
    pub(crate) fn check_counts(self, inputs: usize, inits: usize) -> Result<(), String> {
        let wanted = self.input_count();
        if (inputs, inits) != (wanted, 1) {
            return Err(format!("needs {wanted} 'ins' and 1 'outs', not {inputs} and {inits}"));
        }
        Ok(())
    }

    /// Fills a block that has an argument for each operand.
    pub(crate) fn build(
        self,
        ir: &mut Ir,
        block: Block,
        loc: Loc,
        cast: CastKind,
    ) -> Result<(), String> {
        let b = &mut ir.builder(InsertPoint::End(block), loc);
        let args = block.args(b).to_vec();
        let (inputs, init) = (&args[..self.input_count()], args[self.input_count()]);
        let ty = init.ty(b);
        let result = match self {
            Self::Forward => inputs[0],
            Self::Convert => convert(b, inputs[0], ty, cast)?,
            Self::Apply(function) => apply(b, function, inputs)?,
            Self::Product | Self::QuantizedProduct => {
                let lhs = factor(b, inputs[0], inputs.get(2), ty, cast)?;
                let rhs = factor(b, inputs[1], inputs.get(3), ty, cast)?;
                let product = apply(b, Mul, &[lhs, rhs])?;
                apply(b, Add, &[init, product])?
            }
            Self::Pool(function) => {
                let is_unsigned =
                    matches!(function, ElementwiseKind::MaxUnsigned | ElementwiseKind::MinUnsigned);
                let cast = if is_unsigned { CastKind::Unsigned } else { cast };
                let input = convert(b, inputs[0], ty, cast)?;
                apply(b, function, &[init, input])?
            }
            Self::Random => {
                let number = random(b, inputs[0], inputs[1], inputs[2])?;
                convert(b, number, ty, cast)?
            }
        };
        if result.ty(b) != ty {
            let (found, wanted) = (result.ty(b).display(b), ty.display(b));
            return Err(format!("computes {found} for elements of {wanted}"));
        }
        Yield::create(b, &[result]);
        Ok(())
    }
}

fn factor(
    b: &mut Builder,
    input: Value,
    zero_point: Option<&Value>,
    ty: Type,
    cast: CastKind,
) -> Result<Value, String> {
    let input = convert(b, input, ty, cast)?;
    let Some(&zero_point) = zero_point else { return Ok(input) };
    let zero_point = convert(b, zero_point, ty, cast)?;
    apply(b, Sub, &[input, zero_point])
}

/// A step of a linear congruential generator for each index, scaled from `i32` to the range.
fn random(b: &mut Builder, min: Value, max: Value, seed: Value) -> Result<Value, String> {
    let multiplier = Constant::integer(b, Type::I32, 1_103_515_245);
    let increment = Constant::integer(b, Type::I32, 12_345);
    let mut state = seed;
    for dim in 0..2 {
        let index = Index::build(b, dim);
        let index = convert(b, index, Type::I32, CastKind::Signed)?;
        state = apply(b, Add, &[index, state])?;
        state = apply(b, Mul, &[state, multiplier])?;
        state = apply(b, Add, &[state, increment])?;
    }
    let signed = convert(b, state, Type::F64, CastKind::Signed)?;
    let half = Constant::float(b, Type::F64, i32::MAX.into());
    let unsigned = apply(b, Add, &[half, signed])?;
    let range = apply(b, Sub, &[max, min])?;
    let unit = Constant::float(b, Type::F64, 2.328_306_4e-10);
    let step = apply(b, Mul, &[range, unit])?;
    let distance = apply(b, Mul, &[unsigned, step])?;
    apply(b, Add, &[distance, min])
}
