//! Loops carry integers, and not tensors with one integer. The host can then count and test them
//! without a kernel.

use gyre_dialect_conversion::{
    Conversion, ConversionPattern, ConversionPatterns, ConversionTarget, Materialization, Outcome,
    Replacements, Rule, TypeConverter, Types, retype,
};
use gyre_ir_core::types::TensorType;
use gyre_ir_core::types::constraints::is_signless_or_index;
use gyre_ir_core::{Builder, Context, Ir, Op, Result, Type, Value};
use gyre_scf::{Condition, For, While, Yield};
use gyre_tensor::{Extract, FromElements};

struct ToScalars;

impl TypeConverter for ToScalars {
    fn convert(&self, cx: &Context, ty: Type) -> Outcome<Types> {
        let single = ty.get::<TensorType>(cx).filter(|tensor| tensor.shape.is_empty());
        let integer = single.map(|it| it.element).filter(|&it| is_signless_or_index(cx, it));
        Ok([integer.unwrap_or(ty)].into_iter().collect())
    }

    fn materialize(
        &self,
        b: &mut Builder,
        _: Materialization,
        inputs: &[Value],
        to: &[Type],
    ) -> Option<Replacements> {
        let value = match to[0].is::<TensorType>(b) {
            true => FromElements::build(b, inputs, to[0]),
            false => Extract::build(b, inputs[0], &[]),
        };
        Some([value].into_iter().collect())
    }
}

pub(crate) fn make_scalars(ir: &mut Ir, function: Op) -> Result {
    let is_loop = |ir: &Ir, op: Op| op.is::<For>(ir) || op.is::<While>(ir);
    if !function.walk(ir).any(|op| is_loop(ir, op)) {
        return Ok(());
    }
    let mut patterns = ConversionPatterns::new();
    let kinds = [For::KIND, While::KIND, Yield::KIND, Condition::KIND];
    patterns.insert(ConversionPattern::raw(Some(&kinds), retype));
    let carries_scalars = |ir: &Ir, op: Op| {
        let ends_loop =
            kinds.contains(&op.kind(ir)) && op.parent(ir).is_some_and(|it| is_loop(ir, it));
        if is_loop(ir, op) || ends_loop { ToScalars.check_types(ir, op) } else { Ok(()) }
    };
    let target = ConversionTarget::new()
        .op::<gyre_gpu::Launch>(Rule::LEGAL.recursively())
        .unknown_ops(Rule::legal_if(carries_scalars));
    let conversion =
        Conversion { target: &target, patterns: &patterns, converter: &ToScalars, folder: None };
    conversion.full(ir, function).map_err(|error| error.diagnostic(ir))
}
