//! Making the copies and the ends of tensors explicit.
//!
//! An op consumes a tensor if it updates it, passes it to another region or returns it. Afterwards,
//! each such use is the last use of a tensor that its block owns, and every other tensor that a
//! block owns has a `dealloc_tensor`. A block owns what its ops compute, what a loop passes to it,
//! and what only the branch that it belongs to still needs.

use gyre_bufferization::{DeallocTensor, ToBuffer, ToTensor};
use gyre_elemental::{Graph, is_tensor};
use gyre_gpu::Launch;
use gyre_ir_core::calls::Returns;
use gyre_ir_core::interfaces::{ModifiesNestedOps, RegionBranch};
use gyre_ir_core::{Block, InsertPoint, Ir, Op, Result, Traits, Use, Value, recursive};
use gyre_tensor::{Cast, Empty, Slice};
use hashbrown::HashMap;

use crate::copies::{copy_into, new_like};
use crate::in_kernels::keep_buffers;
use crate::in_place::InPlace;
use crate::root_of;

pub(crate) fn make_explicit(ir: &mut Ir, function: Op, in_place: &InPlace) -> Result {
    let graph = &Graph::new(ir.context());
    Ownership { graph, ir, in_place }.regions(function, &[])
}

struct Ownership<'a> {
    graph: &'a Graph,
    ir: &'a mut Ir,
    in_place: &'a InPlace,
}

impl Ownership<'_> {
    /// Each region also owns the tensors that are `passed`.
    #[recursive]
    fn regions(&mut self, op: Op, passed: &[Value]) -> Result {
        self.graph.infer_carried_shapes(self.ir, op);
        let owns_args = op.interface::<RegionBranch>(self.ir).is_some();
        for region in op.regions(self.ir).to_vec() {
            // A tensor that may reach another block is never freed or updated in place.
            let can_own = region.single_block(self.ir).is_some();
            for block in Vec::from_iter(region.blocks(self.ir)) {
                let args = block.args(self.ir).iter().filter(|_| owns_args && can_own);
                let args = args.filter(|arg| is_tensor(self.ir, arg.ty(self.ir)));
                let owned = args.chain(passed).copied().collect();
                self.block(block, owned, can_own)?;
            }
        }
        keep_buffers(self.graph, self.ir, op);
        Ok(())
    }

    fn block(&mut self, block: Block, on_entry: Vec<Value>, can_own: bool) -> Result {
        let ops = Vec::from_iter(block.ops(self.ir));
        let uses = Vec::from_iter(ops.iter().map(|&op| tensors_used(self.ir, op)));
        let mut last_users = HashMap::new();
        for (position, used) in uses.iter().enumerate() {
            last_users.extend(used.iter().map(|&tensor| (tensor, position)));
        }
        // For each op, the owned tensors that it is the last to use.
        let mut ending = vec![Vec::new(); ops.len()];
        let mut gained = on_entry;
        for (position, (&op, used)) in ops.iter().zip(uses).enumerate() {
            for tensor in gained.drain(..) {
                match last_users.get(&tensor) {
                    Some(&last) => ending[last].push(tensor),
                    None => self.free(tensor, InsertPoint::Before(op)),
                }
            }
            self.op(op, used, std::mem::take(&mut ending[position]))?;
            if can_own && self.gives_own_buffers(op) {
                gained.extend(op.results(self.ir).filter(|it| is_tensor(self.ir, it.ty(self.ir))));
            }
        }
        Ok(())
    }

    /// Each tensor that is `dying` at an op is consumed by it, passed to its regions, or freed.
    fn op(&mut self, op: Op, used: Vec<Value>, mut dying: Vec<Value>) -> Result {
        self.consume(op, used, &mut dying)?;
        let is_mask = op.interface::<ModifiesNestedOps>(self.ir).is_some();
        if !op.is::<Launch>(self.ir) && !is_mask {
            if runs_one_region(self.ir, op) {
                return self.regions(op, &dying);
            }
            self.regions(op, &[])?;
        }
        let end = match op.has(self.ir, Traits::TERMINATOR) {
            true => InsertPoint::Before(op),
            false => InsertPoint::after(self.ir, op),
        };
        for tensor in dying {
            self.free(tensor, end);
        }
        Ok(())
    }

    fn gives_own_buffers(&self, op: Op) -> bool {
        let ir = &*self.ir;
        let is_borrowed =
            op.has(ir, Traits::CONSTANT) || op.is::<ToTensor>(ir) || op.is::<Cast>(ir);
        !is_borrowed && self.in_place.insertion_of(op).is_none()
    }

    /// Gives an op a tensor of its own for each operand that it consumes.
    fn consume(&mut self, op: Op, mut used: Vec<Value>, dying: &mut Vec<Value>) -> Result {
        for operand in consumed_operands(self.ir, op) {
            let tensor = operand.value(self.ir);
            let root = root_of(self.ir, tensor);
            if let Some(position) = used.iter().position(|&other| other == root) {
                used.swap_remove(position);
            }
            if dying.contains(&root) && !used.contains(&root) {
                dying.retain(|&other| other != root);
            } else {
                let copy = self.copy(tensor, op)?;
                self.ir.set_use(operand, copy);
            }
        }
        Ok(())
    }

    fn copy(&mut self, tensor: Value, user: Op) -> Result<Value> {
        let ir = &mut *self.ir;
        let writer = user.get::<Slice>(ir).and_then(|slice| self.in_place.producer_of(ir, slice));
        let (at, loc, ty) =
            (InsertPoint::Before(writer.unwrap_or(user)), user.loc(ir), tensor.ty(ir));
        let ranked = if ty.shape(ir).is_some() { tensor } else { root_of(ir, tensor) };
        let ranked_type = ranked.ty(ir);
        if ranked_type.shape(ir).is_none() {
            return Err(user.error(ir, "needs a copy of a tensor without a rank"));
        }
        let b = &mut ir.builder(at, loc);
        let mut copy = new_like(self.graph, b, ranked);
        if root_of(b, ranked).defined_by::<Empty>(b).is_none() {
            copy = copy_into(b, ranked, copy);
        }
        Ok(if ranked_type == ty { copy } else { Cast::build(b, copy, ty) })
    }

    fn free(&mut self, tensor: Value, at: InsertPoint) {
        let loc = tensor.loc(self.ir);
        DeallocTensor::create(&mut self.ir.builder(at, loc), tensor);
    }
}

/// The root of each tensor operand of an op and of the ops inside it.
fn tensors_used(ir: &Ir, op: Op) -> Vec<Value> {
    let operands = op.walk(ir).flat_map(|user| user.operands(ir).iter().copied());
    operands.filter(|it| is_tensor(ir, it.ty(ir))).map(|tensor| root_of(ir, tensor)).collect()
}

fn consumed_operands(ir: &Ir, mut op: Op) -> Vec<Use> {
    if op.interface::<ModifiesNestedOps>(ir).is_some() {
        op = op.first_nested(ir).filter(|masked| !masked.has(ir, Traits::TERMINATOR)).unwrap_or(op);
    }
    let takes_all =
        op.interface::<Returns>(ir).is_some() || op.is::<ToBuffer>(ir) || !op.edges(ir).is_empty();
    let is_consumed = |operand: &Use| {
        let value = operand.value(ir);
        is_tensor(ir, value.ty(ir))
            && (takes_all
                || op.destinations(ir).contains(&value)
                || op.forwarded_operands(ir).contains(&value))
    };
    op.operand_uses(ir).filter(is_consumed).collect()
}

/// Whether an op runs exactly one of its regions, once, and each is a single block.
fn runs_one_region(ir: &Ir, op: Op) -> bool {
    op.interface::<RegionBranch>(ir).is_some_and(|branch| !branch.may_continue(ir, op))
        && op.regions(ir).iter().all(|region| region.single_block(ir).is_some())
}
