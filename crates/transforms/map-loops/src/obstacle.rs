//! What keeps a loop on the host.

use std::fmt;

use gyre_cf::Assert;
use gyre_ir_core::interfaces::OperandEffects;
use gyre_ir_core::types::constraints::is_memref;
use gyre_ir_core::types::{MemRefType, TensorType, VectorType};
use gyre_ir_core::{Effects, Ir, Op, Traits, Type, Value};
use gyre_memref::layout::strides;

use crate::index::{as_static, known};
use crate::kernel::byte_size;

/// It displays as a clause about the loop.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Obstacle {
    Op(String),
    Type(String),
    WideIndex(i64),
    WideArithmetic,
    ExternalCall(String),
    Recursion(String),
    TooLarge,
    TooManyIterations,
    Combiner,
    UnboundedTemporary,
    EscapingTemporary,
    ReinterpretedTemporary,
    FreesOuterBuffer,
    MappedInOrder,
    AroundBlocks,
    SharedWithKernels,
}

impl Obstacle {
    pub(crate) fn unsupported(ir: &Ir, op: Op) -> Self {
        Self::Op(op.name(ir).to_owned())
    }

    pub(crate) fn of_type(ir: &Ir, ty: Type) -> Self {
        Self::Type(ty.display(ir).to_string())
    }
}

impl fmt::Display for Obstacle {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Op(name) => return write!(f, "it holds '{name}'"),
            Self::Type(ty) => return write!(f, "it uses the type {ty}"),
            Self::WideIndex(index) => return write!(f, "its index {index} needs over 32 bits"),
            Self::ExternalCall(name) => return write!(f, "it calls @{name}, which has no body"),
            Self::Recursion(name) => return write!(f, "it calls @{name}, which is recursive"),
            Self::WideArithmetic => "its arithmetic on index may need over 32 bits",
            Self::TooLarge => "it is too large or too deep for one kernel",
            Self::TooManyIterations => "it has 2^31 iterations or more",
            Self::Combiner => "its reduction has effects, or depends on the iteration",
            Self::UnboundedTemporary => "it allocates a size that the host can't bound",
            Self::EscapingTemporary => "it passes an allocation on from one iteration or block",
            Self::ReinterpretedTemporary => "it reinterprets a large allocation",
            Self::FreesOuterBuffer => "it frees a buffer that it hasn't allocated",
            Self::MappedInOrder => "its mapping is sequential",
            Self::AroundBlocks => "the loops inside it are mapped to blocks",
            Self::SharedWithKernels => "a launch calls its function too",
        })
    }
}

/// Checks that a kernel can hold an op and all that is inside it.
pub(crate) fn check(ir: &Ir, root: Op) -> Result<(), Obstacle> {
    for op in root.walk(ir) {
        if op.kind(ir).dialect() == gyre_gpu::DIALECT.name || has_hidden_effects(ir, op) {
            return Err(Obstacle::unsupported(ir, op));
        }
        let mut values = op.operands(ir).iter().copied().chain(op.results(ir));
        values.try_for_each(|value| check_value(ir, value))?;
    }
    Ok(())
}

/// Whether an op does something other than to use its memrefs, as printing does.
fn has_hidden_effects(ir: &Ir, op: Op) -> bool {
    if op.own_effects(ir) < Effects::Writes || op.is::<Assert>(ir) || op.has(ir, Traits::TERMINATOR)
    {
        return false;
    }
    let memrefs =
        Vec::from_iter(op.operand_uses(ir).filter(|it| is_memref(ir, it.value(ir).ty(ir))));
    memrefs.is_empty() || memrefs.iter().any(|it| it.effects(ir).contains(OperandEffects::CAPTURE))
}

fn check_value(ir: &Ir, value: Value) -> Result<(), Obstacle> {
    let ty = value.ty(ir);
    let index = as_static(known(ir, value)).filter(|_| ty == Type::INDEX);
    if let Some(wide) = index.filter(|&index| i32::try_from(index).is_err()) {
        return Err(Obstacle::WideIndex(wide));
    }
    match ty.get::<TensorType>(ir) {
        Some(table) if value.constant(ir).is_some() => check_type(ir, table.element),
        _ => check_type(ir, ty),
    }
}

pub(crate) fn check_type(ir: &Ir, ty: Type) -> Result<(), Obstacle> {
    let is_supported = if let Some(memref) = ty.get::<MemRefType>(ir) {
        strides(ir, memref).is_some() && byte_size(ir, memref.element).is_some()
    } else if let Some(vector) = ty.get::<VectorType>(ir) {
        !vector.dims.iter().any(|dim| dim.scalable) && byte_size(ir, vector.element).is_some()
    } else {
        byte_size(ir, ty).is_some()
    };
    if is_supported { Ok(()) } else { Err(Obstacle::of_type(ir, ty)) }
}
