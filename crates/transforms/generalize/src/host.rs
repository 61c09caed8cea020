//! What the host computes by itself: sizes, and single elements of tiny tensors.
//!
//! Front ends keep shapes, counters and conditions in tensors. A kernel for each would make the
//! host wait for the device.

use gyre_arith::IndexCast;
use gyre_elemental::{
    Elemental, Expr, Kind, Step, all_parts, estimate, is_tensor, rewrite, without_casts,
};
use gyre_gpu::Launch;
use gyre_ir_core::types::element_count;
use gyre_ir_core::{Cloner, InsertPoint, Ir, Op, Result, Traits, Type, Value};
use gyre_linalg::Structured;
use gyre_tensor::{Dim, Extract, Generate, Pad, Splat};

use crate::sweep::Sweep;

/// The most elements of a tiny tensor, and of any tensor that its formula reads.
const MOST_ELEMENTS: u64 = 64;

/// The most parts of its formula, with those of the tiny tensors that it reads.
const MOST_PARTS: usize = 128;

const MOST_PARTS_OF_A_SIZE: usize = 12;

impl<'g> Sweep<'g, '_> {
    pub fn dim(&mut self, op: Dim) -> Result {
        let dim = self.graph.outer(self.ir, op.index(self.ir)).as_constant();
        let shape = self.shape(op.tensor(self.ir));
        if let Some(&size) = dim.and_then(|dim| shape.get(usize::try_from(dim).ok()?)) {
            let size = self.on_host(*op, size);
            self.ir.replace_op(*op, &[size]);
        }
        Ok(())
    }

    /// A size, or its value on the host if its formula is long. Every later op that needs the size
    /// would repeat that formula.
    pub fn kept_short(&mut self, before: Op, size: Expr<'g>) -> Expr<'g> {
        if all_parts(&[size]).len() <= MOST_PARTS_OF_A_SIZE {
            return size;
        }
        let value = self.emitter_before(before).value(size);
        self.graph.outer(self.ir, value).within(size.range())
    }

    pub fn remember_if_tiny(&mut self, tensor: Value, elemental: &Elemental<'g>) {
        let is_small = |ty: Type| {
            let count = ty.shape(self.ir).and_then(|shape| element_count(&shape));
            count.is_some_and(|count| count <= MOST_ELEMENTS)
        };
        if estimate(elemental.variables.iter().copied()) > MOST_ELEMENTS as f64 {
            return;
        }
        let mut output = elemental.outputs[0].clone();
        output.value = self.without_tiny_loads(output.value);
        let parts = all_parts(&[output.value]);
        let is_simple = |part: &Expr| match *part.kind() {
            Kind::Load(_, ty) => is_tensor(self.ir, ty) && is_small(ty),
            Kind::Opaque(_) => false,
            _ => !part.is_loop(),
        };
        if parts.len() <= MOST_PARTS && parts.iter().all(is_simple) {
            self.tiny.insert(tensor, output);
        }
    }

    fn without_tiny_loads(&self, expr: Expr<'g>) -> Expr<'g> {
        let inline = |part: Expr<'g>| match part.source().and_then(|it| self.tiny.get(&it)) {
            Some(formula) => Step::Redirect(formula.at(&Vec::from_iter(part.operands()))),
            None => Step::Descend,
        };
        rewrite(&[expr], inline)[0]
    }

    pub fn extract(&mut self, op: Extract) -> Result {
        let tensor = without_casts(self.ir, op.tensor(self.ir));
        if !self.tiny.contains_key(&tensor) || is_only_for_kernels(self.ir, op) {
            return Ok(());
        }
        let indices = op.indices(self.ir).iter().map(|&index| self.graph.outer(self.ir, index));
        let (indices, shape) = (Vec::from_iter(indices), self.shape(tensor));
        self.require(*op, self.graph.is_inside(&indices, &shape), "reaches outside its tensor");
        let element = self.on_host(*op, self.element(tensor, &indices));
        self.ir.replace_op(*op, &[element]);
        Ok(())
    }

    /// An element of a list of integers, as an index.
    pub fn index_on_host(&mut self, before: Op, list: Value, position: usize) -> Expr<'g> {
        let mut element = self.element(list, &[self.graph.index(position as i64)]);
        if element.ty() != Type::INDEX {
            element = self.graph.apply(IndexCast::KIND, &[element], Type::INDEX);
        }
        let value = self.on_host(before, element);
        self.graph.outer(self.ir, value)
    }

    /// Computes an expression before an op, and folds what that takes.
    fn on_host(&mut self, before: Op, expr: Expr<'g>) -> Value {
        let expr = self.without_tiny_loads(expr);
        let previous = before.prev(self.ir);
        let value = self.emitter_before(before).value(expr);
        // A cast is the one user that follows the value through the folds.
        let ty = value.ty(self.ir);
        let b = &mut self.ir.builder_before(before);
        let holder = *gyre_ir_core::builtin::UnrealizedCast::create(b, &[value], &[ty]);
        let earlier = std::iter::successors(holder.prev(self.ir), |op| op.prev(self.ir));
        let created = Vec::from_iter(earlier.take_while(|&op| Some(op) != previous));
        for op in created.into_iter().rev() {
            self.fold(op);
        }
        let folded = holder.operands(self.ir)[0];
        self.ir.erase_op(holder);
        folded
    }
}

/// Whether the one element of a tensor is only used by ops that become kernels. They then read it
/// themselves.
fn is_only_for_kernels(ir: &Ir, op: Extract) -> bool {
    let is_kernel = |op: Op| {
        op.is::<Structured>(ir) || op.is::<Pad>(ir) || op.is::<Generate>(ir) || op.is::<Splat>(ir)
    };
    let result = op.result(ir);
    op.indices(ir).is_empty()
        && result.ty(ir) != Type::INDEX
        && result.users(ir).all(|user| user.ancestors(ir).any(is_kernel))
}

/// A kernel has its own copy of a constant tensor, which is then no buffer.
pub(crate) fn copy_constants_into_launches(ir: &mut Ir, function: Op) {
    for launch in Vec::from_iter(function.walk(ir).filter_map(|op| op.get::<Launch>(ir))) {
        let Some(body) = launch.body(ir).entry(ir) else { continue };
        let mut cloner = Cloner::within();
        for operand in Vec::from_iter(launch.walk(ir).flat_map(|op| op.operand_uses(ir))) {
            let value = operand.value(ir);
            let constant = value.defining_op(ir).filter(|op| op.has(ir, Traits::CONSTANT));
            let Some(constant) = constant.filter(|_| is_tensor(ir, value.ty(ir))) else { continue };
            let start = InsertPoint::start(ir, body);
            let known = cloner.value(value).filter(|&copy| copy != value);
            let copy = known.unwrap_or_else(|| cloner.clone_op(ir, constant, start).result(ir));
            ir.set_use(operand, copy);
        }
    }
}
