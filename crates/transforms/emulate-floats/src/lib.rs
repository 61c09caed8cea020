//! Narrow floats that a target lacks, as integers with the same bits.

mod bits;
mod codec;
mod odd;

use gyre_arith::{
    self as arith, Bitcast, Constant, ExtF, FPToSI, FPToUI, RoundingMode, SIToFP, TruncF, UIToFP,
};
use gyre_dialect_conversion::{Outcome, Reason};
use gyre_ir_core::attrs::ElementsAttr;
use gyre_ir_core::types::{MemRefType, UnrankedMemRefType};
use gyre_ir_core::{
    Attr, Builder, Context, Float, FloatFormat, Function, Ir, Op, Result, Slot, Traits, Type,
    Value, ensure,
};
use gyre_memref::{AtomicRmw, Global};
use gyre_unroll_vectors::{Accumulator, reduce_in_turn};
use gyre_vector::Reduction;

use self::codec::Codec;
pub use self::odd::{may_round_twice, to_odd_f32};

/// The floats in a type, if they are of a format that [`emulate_floats`] can replace.
pub fn narrow_float_in(cx: &Context, ty: Type) -> Option<Type> {
    Some(ty.element(cx).unwrap_or(ty).scalar(cx)).filter(|&float| Codec::of(cx, float).is_some())
}

/// Replaces `f16`, `bf16`, `f8E5M2` and `f8E4M3FN` by integers if `check` gives a reason why the
/// target lacks them. Vectors must be unrolled.
///
/// An op that looks at such a number works in `f32`, and its result is rounded to the nearest.
/// That goes for the elementwise ops of any dialect.
///
/// # Errors
/// If an op computes with `f16`, rounds in another way, updates atomically or moves a matrix.
pub fn emulate_floats(ir: &mut Ir, root: Op, check: &dyn Fn(&Ir, Type) -> Outcome) -> Result {
    let mut lacking = Vec::new();
    for format in FloatFormat::ALL {
        if let Some(codec) = Codec::of(ir, Type::float(format))
            && let Err(reason) = check(ir, codec.float)
        {
            lacking.push((codec, reason));
        }
    }
    let emulator = Emulator { lacking };
    for op in Vec::from_iter(root.walk(ir)) {
        emulator.rewrite(ir, op)?;
    }
    for op in Vec::from_iter(root.walk(ir)) {
        emulator.retype(ir, op);
    }
    Ok(())
}

/// Whether an op needs the values of its floats, and not only their bits.
fn computes(ir: &Ir, op: Op) -> bool {
    let kind = op.kind(ir);
    let others = [
        gyre_gpu::AllReduce::KIND,
        gyre_gpu::Printf::KIND,
        gyre_gpu::SubgroupReduce::KIND,
        Reduction::KIND,
    ];
    let moves = [Bitcast::KIND, arith::Select::KIND].contains(&kind);
    kind.has(Traits::ELEMENTWISE) && !moves || others.contains(&kind)
}

/// Whether an op that has floats of a type can do without the target's support for them.
fn can_emulate(ir: &Ir, op: Op, float: Type) -> bool {
    let casts = [ExtF::KIND, TruncF::KIND, FPToSI::KIND, FPToUI::KIND, SIToFP::KIND, UIToFP::KIND];
    if let Some(update) = op.get::<AtomicRmw>(ir) {
        update.operation(ir) == arith::AtomicKind::Assign
    } else if let Some(mode) = op.get::<TruncF>(ir).and_then(|op| op.rounding(ir)) {
        mode == RoundingMode::ToNearestEven
    } else if computes(ir, op) {
        // Whoever computes with `f16` wants its speed, which a capability gives.
        (float != Type::F16 || casts.contains(&op.kind(ir))) && op.first_nested(ir).is_none()
    } else {
        !op.is::<gyre_gpu::MmaLoad>(ir) && !op.is::<gyre_gpu::MmaStore>(ir)
    }
}

struct Emulator {
    lacking: Vec<(Codec, Reason)>,
}

impl Emulator {
    fn lack(&self, ir: &Ir, ty: Type) -> Option<&(Codec, Reason)> {
        let float = narrow_float_in(ir, ty)?;
        self.lacking.iter().find(|(codec, _)| codec.float == float)
    }

    /// The codec for the floats in a type, if the target lacks them.
    fn codec(&self, ir: &Ir, ty: Type) -> Option<Codec> {
        self.lack(ir, ty).map(|&(codec, _)| codec)
    }

    /// Leaves only ops that move the floats, with a bitcast wherever their bits are needed.
    fn rewrite(&self, ir: &mut Ir, op: Op) -> Result {
        let types = op.operand_types(ir).chain(op.results(ir).types(ir));
        let lacking = Vec::from_iter(types.filter_map(|ty| self.lack(ir, ty)));
        for (codec, reason) in &lacking {
            ensure!(ir, op, can_emulate(ir, op, codec.float), "{reason}");
        }
        if lacking.is_empty() || !computes(ir, op) {
            return Ok(());
        }
        match op.get::<Reduction>(ir) {
            Some(reduction) => self.round_each_step(ir, reduction),
            None => self.compute_in_f32(&mut ir.builder_before(op), op),
        }
        Ok(())
    }

    fn round_each_step(&self, ir: &mut Ir, op: Reduction) {
        let before = op.prev(ir);
        let total = reduce_in_turn(&mut ir.builder_before(*op), op, Accumulator::First);
        let earlier = std::iter::successors(op.prev(ir), |step| step.prev(ir));
        let steps = Vec::from_iter(earlier.take_while(|&step| Some(step) != before));
        ir.replace_op(*op, &[total]);
        for step in steps {
            if computes(ir, step) {
                self.compute_in_f32(&mut ir.builder_before(step), step);
            }
        }
    }

    fn compute_in_f32(&self, b: &mut Builder, op: Op) {
        let mut operands = op.operands(b).to_vec();
        for operand in &mut operands {
            *operand = self.codec(b, operand.ty(b)).map_or(*operand, |it| it.decode(b, *operand));
        }
        let old_types = Vec::from_iter(op.results(b).types(b));
        let widen = |&ty: &Type| self.codec(b, ty).map_or(ty, |_| ty.with_scalar(b, Type::F32));
        let types = Vec::from_iter(old_types.iter().map(widen));
        let is_rounding = op.is::<TruncF>(b) || op.is::<SIToFP>(b) || op.is::<UIToFP>(b);
        let mut results = if is_rounding && may_round_twice(b, operands[0].ty(b), old_types[0]) {
            let kind = op.kind(b);
            vec![to_odd_f32(b, kind, operands[0])]
        } else if op.is::<ExtF>(b) || op.is::<TruncF>(b) {
            vec![resize(b, operands[0], types[0])]
        } else {
            b.rebuild_with(op, &operands, &types).results(b).collect()
        };
        for (result, ty) in results.iter_mut().zip(old_types) {
            *result = self.codec(b, ty).map_or(*result, |it| it.encode(b, *result));
        }
        b.replace_op(op, &results);
    }

    /// Gives integer types to all that an op defines.
    fn retype(&self, ir: &mut Ir, op: Op) {
        let blocks = op.regions(ir).iter().flat_map(|region| region.blocks(ir));
        let args = blocks.flat_map(|block| block.args(ir).iter().copied());
        for value in Vec::from_iter(args.chain(op.results(ir))) {
            ir.set_type(value, self.bits_type(ir, value.ty(ir)));
        }
        if let Some(function) = op.get::<Function>(ir) {
            let mut signature = function.signature(ir).clone();
            let types = signature.inputs.iter_mut().chain(&mut signature.results);
            types.for_each(|ty| *ty = self.bits_type(ir, *ty));
            function.set_signature(ir, signature);
        } else if let Some(global) = op.get::<Global>(ir) {
            let ty = self.bits_type(ir, global.ty(ir));
            let contents = global.initial_value(ir).map(|value| self.bits_of(ir, value));
            global.set_ty(ir, ty);
            global.set_initial_value(ir, contents);
        } else if op.is::<Constant>(ir) {
            let bits = op.attr(ir, Slot(0)).map(|value| self.bits_of(ir, value));
            ir.set_attr(op, Slot(0), bits);
        } else if op.is::<Bitcast>(ir) && op.operands(ir)[0].ty(ir) == op.result(ir).ty(ir) {
            let input = op.operands(ir)[0];
            ir.replace_op(op, &[input]);
        }
    }

    fn bits_type(&self, ir: &Ir, ty: Type) -> Type {
        let Some(codec) = self.codec(ir, ty) else { return ty };
        let bits = |of: Type| of.with_scalar(ir, codec.integer);
        if let Some(memref) = ty.get::<MemRefType>(ir) {
            ir.ty(MemRefType { element: bits(memref.element), ..memref.clone() })
        } else if let Some(memref) = ty.get::<UnrankedMemRefType>(ir) {
            ir.ty(UnrankedMemRefType { element: bits(memref.element), ..*memref })
        } else if ty.scalar(ir) == codec.float {
            bits(ty)
        } else {
            ty
        }
    }

    fn bits_of(&self, ir: &Ir, value: Attr) -> Attr {
        if let Some(elements) = value.get::<ElementsAttr>(ir) {
            let ty = self.bits_type(ir, elements.ty());
            return elements.with_type(ir, ty).map_or(value, |bits| ir.attr(bits));
        }
        let scalar = value.get::<Float>(ir).and_then(|float| {
            let codec = self.codec(ir, Type::float(float.format()))?;
            Attr::from_bits(ir, codec.integer, [float.bits() as u64])
        });
        scalar.unwrap_or(value)
    }
}

/// Floats as ones of another width.
fn resize(b: &mut Builder, value: Value, ty: Type) -> Value {
    let [from, to] = [value.ty(b), ty].map(|ty| ty.scalar(b).bit_width(b));
    match from.cmp(&to) {
        std::cmp::Ordering::Less => ExtF::build(b, value, ty),
        std::cmp::Ordering::Equal => value,
        std::cmp::Ordering::Greater => TruncF::build(b, value, ty),
    }
}
