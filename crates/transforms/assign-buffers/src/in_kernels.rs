//! Within parallel code, a loop keeps each tensor that it carries in the buffer that it came in.
//!
//! A kernel can't allocate, so all iterations share the room of one allocation. An iteration thus
//! can't hand a buffer of its own to the next. It works on a copy, and copies its result back.

use gyre_bufferization::DeallocTensor;
use gyre_elemental::{Graph, is_in_parallel_code};
use gyre_ir_core::interfaces::RegionBranch;
use gyre_ir_core::types::TensorType;
use gyre_ir_core::{Block, InsertPoint, Ir, Op, Value};
use hashbrown::HashSet;

use crate::copies::{copy_into, new_like};
use crate::root_of;

/// A region of a loop. It passes on as many values as it gets.
struct Stage {
    block: Block,
    terminator: Op,
    carried: Vec<Value>,
}

/// Does that for an op whose regions own their arguments. A tensor whose size may change is left.
pub(crate) fn keep_buffers(graph: &Graph, ir: &mut Ir, op: Op) {
    let is_loop = op.interface::<RegionBranch>(ir).is_some_and(|it| it.may_continue(ir, op));
    if !is_loop || !is_in_parallel_code(ir, op) {
        return;
    }
    let Some(stages) = stages(ir, op) else { return };
    for (position, initial) in op.forwarded_operands(ir).to_vec().into_iter().enumerate() {
        let mut is_like_initial = |stage: &Stage| {
            let arg = stage.carried[position];
            arg.ty(ir).is::<TensorType>(ir)
                && arg.ty(ir) == initial.ty(ir)
                && graph.shape(ir, arg) == graph.shape(ir, initial)
        };
        if stages.iter().all(&mut is_like_initial) {
            stages.iter().for_each(|stage| stage.keep_buffer(graph, ir, position));
        }
    }
}

fn stages(ir: &Ir, op: Op) -> Option<Vec<Stage>> {
    let count = op.forwarded_operands(ir).len();
    let mut stages = Vec::new();
    for region in op.regions(ir) {
        let block = region.single_block(ir)?;
        let terminator = block.last(ir).filter(|it| it.forwarded_operands(ir).len() == count)?;
        let args = block.args(ir);
        let carried = args[args.len().checked_sub(count)?..].to_vec();
        stages.push(Stage { block, terminator, carried });
    }
    Some(stages)
}

impl Stage {
    fn keep_buffer(&self, graph: &Graph, ir: &mut Ir, position: usize) {
        let (arg, end) = (self.carried[position], self.terminator);
        if is_in_buffer_of(ir, end.forwarded_operands(ir)[position], arg) {
            return;
        }
        let b = &mut ir.builder(InsertPoint::start(ir, self.block), end.loc(ir));
        let room = new_like(graph, b, arg);
        let copy = copy_into(b, arg, room);
        b.replace_uses_if(arg, copy, |ir, it| Some(it.user(ir)) != copy.defining_op(ir));

        b.at = InsertPoint::Before(end);
        let mut passed = end.forwarded_operands(b).to_vec();
        let result = passed[position];
        passed[position] = copy_into(b, result, arg);
        DeallocTensor::create(b, result);
        let group = end.kind(b).forwarded_group().expect("it passes values on");
        b.set_operand_group(end, group, &passed);
    }
}

/// Whether every path makes a tensor by updates in place of another.
fn is_in_buffer_of(ir: &Ir, tensor: Value, origin: Value) -> bool {
    let mut pending = vec![tensor];
    let mut seen = HashSet::<Value>::from([origin]);
    while let Some(tensor) = pending.pop() {
        let tensor = root_of(ir, tensor);
        if !seen.insert(tensor) {
            continue;
        }
        let Some(op) = tensor.defining_op(ir).or_else(|| tensor.block(ir)?.parent(ir)) else {
            return false;
        };
        let is_other_arg = tensor.defining_op(ir).is_none() && tensor.block(ir) == origin.block(ir);
        let flows = op.region_flows(ir).into_iter().flatten().map(|flow| (flow.from, flow.to));
        let earlier = flows.chain(op.tied_results(ir)).filter(|step| step.1 == tensor);
        let earlier = Vec::from_iter(earlier.map(|step| step.0));
        if earlier.is_empty() || is_other_arg {
            return false;
        }
        pending.extend(earlier);
    }
    true
}
