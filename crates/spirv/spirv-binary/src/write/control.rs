//! Regions as runs of labelled blocks.
//!
//! A construct splits the block that holds it: the ops after it follow its merge block's label.

use gyre_ir_core::{Block, Int, Ir, Op, Region, recursive};
use gyre_spirv_dialect::enums::Enum;
use gyre_spirv_dialect::ops;
use rspirv::spirv::Op as Code;
use smallvec::SmallVec;

use super::limits::Limit;
use super::phis::Phis;
use super::{Fallible, Id, Words, Writer};

#[derive(Clone, Copy, Default)]
pub(super) struct BlockState {
    /// The label that branches to the block name. Zero if it is left out.
    pub(super) label: Id,
    pub(super) phis: Phis,
}

/// What a region's header block must declare.
#[derive(Clone, Copy)]
pub(super) struct Construct {
    header: Block,
    merge: Block,
    /// The continue block of a loop.
    latch: Option<Block>,
    control: u32,
}

impl Writer<'_> {
    pub(super) fn selection(&mut self, op: ops::Selection) -> Fallible {
        let ir = self.ir;
        let Some((header, merge)) = op.header_block(ir).zip(op.merge_block(ir)) else {
            return Ok(());
        };
        let control = op.control(ir).word();
        self.construct(*op, Construct { header, merge, latch: None, control })
    }

    pub(super) fn repetition(&mut self, op: ops::Loop) -> Fallible {
        let ir = self.ir;
        let Some((header, merge)) = op.header_block(ir).zip(op.merge_block(ir)) else {
            return Ok(());
        };
        let (latch, control) = (op.continue_block(ir), op.control(ir).word());
        self.construct(*op, Construct { header, merge, latch, control })
    }

    #[recursive]
    fn construct(&mut self, op: Op, construct: Construct) -> Fallible {
        let ir = self.ir;
        self.body.depth += 1;
        Limit::NESTING.check(self.body.depth)?;
        self.region(op.regions(ir)[0], Some(construct))?;
        self.body.depth -= 1;

        self.start_block(construct.merge)?;
        let merge = self.ops(construct.merge)?;
        for (result, &value) in op.results(ir).zip(merge.operands(ir)) {
            self.values[result] = self.value_id(value)?;
        }
        Ok(())
    }

    /// Writes the blocks of a region, except a merge block. The entry continues the current block.
    pub(super) fn region(&mut self, region: Region, construct: Option<Construct>) -> Fallible {
        let (ir, base) = (self.ir, self.body.pending.len());
        let Some(entry) = region.entry(ir) else { return Ok(()) };
        self.schedule(entry);
        // A construct names its merge and continue blocks even if nothing leads there.
        let mut idle_latch = None;
        if let Some(Construct { header, merge, latch, .. }) = construct {
            self.reach(merge);
            idle_latch = latch.filter(|&latch| self.reach(latch)).map(|latch| (latch, header));
            self.body.blocks[header].phis.sources += u32::from(idle_latch.is_some());
        }

        while self.body.pending.len() > base
            && let Some(block) = self.body.pending.pop()
        {
            if construct.is_some_and(|construct| construct.merge == block) {
                continue;
            }
            if block != entry {
                self.start_block(block)?;
            }
            self.block(block, construct.filter(|construct| construct.header == block))?;
        }

        if let Some((latch, header)) = idle_latch {
            self.start_block(latch)?;
            let args =
                header.arg_types(ir).map(|ty| self.undef(ty)).collect::<Fallible<Words>>()?;
            self.body.arrivals.add(header, self.body.label, &args);
            self.body.code.emit(Code::Branch, [self.body.blocks[header].label]);
        }
        Ok(())
    }

    /// Gives a block its label, and says whether it had none.
    fn reach(&mut self, block: Block) -> bool {
        let is_new = self.body.blocks[block].label == 0;
        if is_new {
            self.body.blocks[block].label = self.fresh_id();
        }
        is_new
    }

    /// Labels the blocks that an entry leads to, and stacks them so that dominators come off first.
    fn schedule(&mut self, entry: Block) {
        let ir = self.ir;
        let mut path = SmallVec::<[_; 8]>::from_iter([(entry, entry.edges(ir).iter())]);
        while let Some((block, edges)) = path.last_mut() {
            if let Some(next) = edges.next_back().map(|edge| edge.target) {
                path.extend(self.reach(next).then(|| (next, next.edges(ir).iter())));
                continue;
            }
            for edge in block.edges(ir) {
                self.body.blocks[edge.target].phis.count_source(*block);
            }
            self.body.pending.push(*block);
            path.pop();
        }
    }

    fn start_block(&mut self, block: Block) -> Fallible {
        self.label(self.body.blocks[block].label);
        self.reserve_phis(block)
    }

    pub(super) fn label(&mut self, label: Id) {
        self.body.code.emit(Code::Label, [label]);
        self.body.label = label;
    }

    fn start_next_block(&mut self) {
        let next = self.fresh_id();
        self.body.code.emit(Code::Branch, [next]);
        self.label(next);
    }

    /// Writes a block's ops, with the merge instruction of the construct that it is the header of.
    fn block(&mut self, block: Block, mut heads: Option<Construct>) -> Fallible {
        let ir = self.ir;
        // The back edge leads to the header's first label, so that must be the one with the merge.
        if let Some(construct) = heads.take_if(|it| it.latch.is_some() && !is_simple(ir, block)) {
            self.declare_merge(construct);
            self.start_next_block();
        }
        let terminator = self.ops(block)?;
        if terminator.edges(ir).is_empty() {
            return self.instruction_from_table(terminator);
        }
        self.pass_arguments(terminator)?;
        heads.inspect(|&construct| self.declare_merge(construct));
        self.branch(terminator, heads.is_some_and(|construct| construct.latch.is_none()))
    }

    fn declare_merge(&mut self, Construct { merge, latch, control, .. }: Construct) {
        let merge = self.body.blocks[merge].label;
        match latch.map(|latch| self.body.blocks[latch].label) {
            Some(latch) => self.body.code.emit(Code::LoopMerge, [merge, latch, control]),
            None => self.body.code.emit(Code::SelectionMerge, [merge, control]),
        }
    }

    /// Writes a terminator with successors. After `OpSelectionMerge` it must look like a choice.
    fn branch(&mut self, op: Op, must_choose: bool) -> Fallible {
        let ir = self.ir;
        let label = |edge: usize| self.body.blocks[op.edges(ir)[edge].target].label;
        let first = label(0);
        if let Some(switch) = op.get::<ops::Switch>(ir) {
            let cases = Vec::from_iter(switch.values(ir).zip(1..).map(|(at, to)| (at, label(to))));
            return self.switch(switch, first, &cases);
        }
        if let Some(choice) = op.get::<ops::BranchConditional>(ir)
            && let second = label(1)
            && second != first
        {
            let head = [self.value_id(choice.condition(ir))?, first, second];
            let weights = choice.weights(ir).into_iter().flatten().map(|weight| weight as u32);
            let weights = Words::from_iter(weights);
            return self.body.code.emit_all(Code::BranchConditional, &[&head, &weights]);
        }
        if must_choose {
            let zero = self.integer(0)?;
            self.body.code.emit(Code::Switch, [zero, first]);
        } else {
            self.body.code.emit(Code::Branch, [first]);
        }
        Ok(())
    }

    /// Writes an `OpSwitch` on the selector of an op.
    pub(super) fn switch(&mut self, op: ops::Switch, default: Id, cases: &[(Int, Id)]) -> Fallible {
        Limit::CASES.check(cases.len())?;
        let (ir, selector) = (self.ir, op.selector(self.ir));
        let mut operands = Words::from_slice(&[self.value_id(selector)?, default]);
        for &(literal, label) in cases {
            operands.extend(self.scalar_words(selector.ty(ir), literal.unsigned()));
            operands.push(label);
        }
        self.body.code.emit_all(Code::Switch, &[&operands])
    }
}

/// Whether a block stays one block in the binary, and ends as a loop's header may.
fn is_simple(ir: &Ir, block: Block) -> bool {
    let branches = match block.edges(ir) {
        [_] => true,
        [first, second] => first.target != second.target,
        _ => false,
    };
    branches && block.ops(ir).all(|op| op.regions(ir).is_empty() && !op.is::<ops::Switch>(ir))
}
