//! Converting types, and converting values between the old types and the new.

use gyre_ir_core::types::FunctionType;
use gyre_ir_core::{Builder, Context, Function, Ir, Op, Type, Value};
use smallvec::{SmallVec, smallvec};

use crate::reason::Outcome;
use crate::require;

/// The types that replace one type: usually one, but there may be several or none.
pub type Types = SmallVec<[Type; 2]>;

/// The values that replace one value.
pub type Replacements = SmallVec<[Value; 2]>;

/// Why values must be turned into values of other types.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Materialization {
    /// A pattern needs an operand in converted types, and its definition wasn't converted.
    Target,
    /// An op that wasn't converted needs a result that was replaced, in its original type.
    Source,
    /// Likewise for a block argument whose type was converted.
    Argument,
}

/// Maps the types of the source dialects to those of the target.
///
/// Patterns can reach the converter, so it is also the place for what they need to know of the
/// target. A [`Rewriter`](crate::Rewriter) asks about each type only once.
pub trait TypeConverter {
    /// The types that replace a type. A legal type maps to itself.
    ///
    /// # Errors
    /// If the target has nothing for the type. The reason follows the name of an op that uses it.
    fn convert(&self, cx: &Context, ty: Type) -> Outcome<Types>;

    /// Builds values of the types `to` from `inputs`, if it knows how.
    ///
    /// It is called only when the conversion has otherwise succeeded, and only where converted and
    /// unconverted ops still meet. The ops that it creates are not converted further.
    #[allow(unused_variables)]
    fn materialize(
        &self,
        builder: &mut Builder,
        kind: Materialization,
        inputs: &[Value],
        to: &[Type],
    ) -> Option<Replacements> {
        None
    }

    /// Converts each type of a list, and joins the results.
    ///
    /// # Errors
    /// For the first type that can't be converted.
    fn convert_all(&self, cx: &Context, types: impl IntoIterator<Item = Type>) -> Outcome<Vec<Type>>
    where
        Self: Sized,
    {
        types.into_iter().try_fold(Vec::new(), |mut all, ty| {
            all.extend(self.convert(cx, ty)?);
            Ok(all)
        })
    }

    /// Converts the types of a function's arguments and results.
    ///
    /// # Errors
    /// For the first type that can't be converted.
    fn convert_signature(&self, cx: &Context, signature: &FunctionType) -> Outcome<FunctionType>
    where
        Self: Sized,
    {
        let inputs = self.convert_all(cx, signature.inputs.iter().copied())?;
        Ok(FunctionType {
            inputs,
            results: self.convert_all(cx, signature.results.iter().copied())?,
        })
    }

    /// Accepts an op if no type of its operands, its results, the arguments of its blocks or its
    /// signature as a function would change. It fits [`Rule::legal_if`](crate::Rule::legal_if).
    ///
    /// # Errors
    /// For the first type that would change or can't be converted.
    fn check_types(&self, ir: &Ir, op: Op) -> Outcome {
        let blocks = op.regions(ir).iter().flat_map(|region| region.blocks(ir));
        let signature = op.get::<Function>(ir).map(|function| function.signature(ir));
        let declared = signature.into_iter().flat_map(|ty| ty.inputs.iter().chain(&ty.results));
        let values = op.operand_types(ir).chain(op.results(ir).types(ir));
        for ty in
            values.chain(blocks.flat_map(|block| block.arg_types(ir))).chain(declared.copied())
        {
            require!(self.convert(ir, ty)?[..] == [ty], "has the type {}", ty.display(ir));
        }
        Ok(())
    }
}

/// The converter for conversions that change no type.
#[derive(Clone, Copy, Debug, Default)]
pub struct KeepTypes;

impl TypeConverter for KeepTypes {
    fn convert(&self, _: &Context, ty: Type) -> Outcome<Types> {
        Ok(smallvec![ty])
    }
}

/// What becomes of one argument of a block.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ArgConversion {
    /// New arguments of these types replace it.
    Types(Types),
    /// It goes, and these values replace it.
    Replaced(Replacements),
}
