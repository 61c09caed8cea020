//! Putting the body of one function in place of one call.

use gyre_ir_core::builtin::Unregistered;
use gyre_ir_core::calls::{CallsFunction, InlineAt, LimitsInlining, Returns};
use gyre_ir_core::parse::MAX_NESTING;
use gyre_ir_core::{Block, BlockPoint, Cloner, Function, InsertPoint, Ir, Op, Traits};

/// A function with a body, and what decides where it can be inlined.
pub(super) struct Callee {
    pub(super) function: Function,
    pub(super) limit: InlineAt,
    /// The number of its ops.
    pub(super) size: usize,
    /// How deeply its regions nest.
    depth: usize,
    /// Whether it is one block that ends with a return.
    is_straight: bool,
}

fn is_return(ir: &Ir, op: Op) -> bool {
    op.interface::<Returns>(ir).is_some()
}

impl Callee {
    pub(super) fn new(ir: &Ir, function: Function) -> Self {
        let (mut limit, mut size, mut depth) = (InlineAt::Anywhere, 0, 0);
        for op in function.walk(ir) {
            // A return inside a region would have to become a jump out of it.
            let is_nested_return = is_return(ir, op) && op.parent(ir) != Some(*function);
            let unknown = InlineAt::nowhere_if(is_nested_return || op.is::<Unregistered>(ir));
            limit = limit.min(op.interface(ir).map_or(unknown, |LimitsInlining(of)| of(ir, op)));
            size += 1;
            if !op.regions(ir).is_empty() {
                depth = depth.max(op.ancestors(ir).take_while(|&up| up != *function).count());
            }
        }
        let end = function.body(ir).single_block(ir).and_then(|block| block.last(ir));
        Self { function, limit, size, depth, is_straight: end.is_some_and(|op| is_return(ir, op)) }
    }

    /// Whether the body is valid in place of a call.
    pub(super) fn fits(&self, ir: &Ir, call: Op) -> bool {
        // A body needs a function around it, for its allocations and its order of execution.
        let (Some(parent), Some(_)) = (call.parent(ir), call.enclosing::<Function>(ir)) else {
            return false;
        };
        let is_top_level =
            parent.has(ir, Traits::AFFINE_SCOPE) || parent.kind(ir) == self.function.kind(ir);
        let needed = if is_top_level { InlineAt::TopLevel } else { InlineAt::Anywhere };
        let rigid = [Traits::SINGLE_BLOCK, Traits::FIXED_BLOCKS, Traits::NO_TERMINATOR];
        let takes_blocks =
            !rigid.iter().any(|&traits| parent.has(ir, traits)) && !parent.is::<Unregistered>(ir);
        self.limit >= needed
            && (self.is_straight || takes_blocks)
            && call.ancestors(ir).count() + self.depth < MAX_NESTING
    }

    /// Replaces a call by a copy of the body. `copied` gets each op of the copy's blocks, in order.
    pub(super) fn inline(
        &self,
        ir: &mut Ir,
        call: Op,
        interface: CallsFunction,
        mut copied: impl FnMut(&Ir, Op),
    ) {
        let (body, args) = (ir.create_region(), call.operands(ir).to_vec());
        Cloner::within().clone_blocks(ir, self.function.body(ir), BlockPoint::End(body));
        body.ops(ir).for_each(|op| copied(ir, op));
        let entry = body.entry(ir).expect("a callee has a body");
        if self.is_straight {
            let end = entry.last(ir).expect("a straight callee returns");
            ir.inline_block(entry, &args, InsertPoint::Before(call));
            let results = end.operands(ir).to_vec();
            ir.erase_op(end);
            return ir.replace_op(call, &results);
        }
        let before = call.block(ir).expect("a call is in a block");
        let after = continuation(ir, call);
        let ends = body.blocks(ir).filter_map(|block| block.last(ir));
        for end in Vec::from_iter(ends.filter(|&end| is_return(ir, end))) {
            let results = end.operands(ir).to_vec();
            (interface.branch)(&mut ir.builder_before(end), after, &results);
            ir.erase_op(end);
        }
        ir.inline_block(entry, &args, InsertPoint::End(before));
        ir.move_blocks(body, BlockPoint::Before(after));
    }
}

/// Erases a call, and moves what follows it to a new block that takes the results as arguments.
fn continuation(ir: &mut Ir, call: Op) -> Block {
    let (block, loc) = (ir.split_block(call), call.loc(ir));
    let args = Vec::from_iter(call.results(ir).map(|value| ir.add_arg(block, value.ty(ir), loc)));
    ir.replace_op(call, &args);
    block
}
