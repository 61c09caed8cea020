//! What loops and selections share: a region that ends in a merge block, and results in variables.

use gyre_ir_core::{Block, BlockPoint, InsertPoint, Op, Region, Value};
use gyre_spirv_conversion::{Outcome, Rewriter};
use gyre_spirv_dialect::enums::{LoopControl, SelectionControl};
use gyre_spirv_dialect::ops::{Load, Loop, Merge, Selection, Store, Variable};
use smallvec::SmallVec;

/// A short list of values.
pub(crate) type Values = SmallVec<[Value; 4]>;

/// The variables through which an op's results leave its construct.
pub(crate) struct Results(Values);

impl Results {
    /// Creates a variable for each result of an op.
    pub(crate) fn new(rewriter: &mut Rewriter, op: Op) -> Outcome<Self> {
        let mut variables = Values::new();
        for result in op.results(rewriter) {
            let ty = rewriter.converted_type_of(result)?;
            variables.push(Variable::of(rewriter, ty));
        }
        Ok(Self(variables))
    }

    pub(crate) fn store(&self, rewriter: &mut Rewriter, values: &[Value]) {
        for (&variable, &value) in self.0.iter().zip(values) {
            Store::create(rewriter, variable, value);
        }
    }

    /// Reads the results where the op was.
    pub(crate) fn load(&self, rewriter: &mut Rewriter, op: Op) -> Vec<Value> {
        (rewriter.at, rewriter.loc) = (InsertPoint::Before(op), op.loc(rewriter));
        self.0.iter().map(|&variable| Load::build(rewriter, variable)).collect()
    }
}

/// A `spirv.mlir.loop` or a `spirv.mlir.selection` while it is being filled.
pub(crate) struct Construct {
    /// The first block, which is still empty.
    pub(crate) entry: Block,
    /// The last block, where all paths meet.
    pub(crate) merge: Block,
}

impl Construct {
    pub(crate) fn new_loop(rewriter: &mut Rewriter) -> Self {
        let region = Loop::create(rewriter, LoopControl::NONE, &[]).body(rewriter);
        Self::new(rewriter, region)
    }

    pub(crate) fn new_selection(rewriter: &mut Rewriter) -> Self {
        let region = Selection::create(rewriter, SelectionControl::NONE, &[]).body(rewriter);
        Self::new(rewriter, region)
    }

    fn new(rewriter: &mut Rewriter, region: Region) -> Self {
        let [entry, merge] = [(); 2].map(|()| rewriter.append_block(region, &[]));
        rewriter.with_point(InsertPoint::End(merge), |builder| Merge::create(builder, &[]));
        Self { entry, merge }
    }

    /// Puts a block after the construct's others, before the merge block.
    pub(crate) fn adopt(&self, rewriter: &mut Rewriter, block: Block) -> Block {
        rewriter.move_block(block, BlockPoint::Before(self.merge));
        block
    }

    pub(crate) fn new_block(&self, rewriter: &mut Rewriter) -> Block {
        let block = rewriter.create_block();
        self.adopt(rewriter, block)
    }
}

/// Erases a block's terminator, and returns its converted operands. New ops go in its place.
pub(crate) fn take_terminator(rewriter: &mut Rewriter, block: Block) -> Outcome<Values> {
    let terminator = block.last(rewriter).expect("a block of scf has a terminator");
    (rewriter.at, rewriter.loc) = (InsertPoint::Before(terminator), terminator.loc(rewriter));
    rewriter.erase_op(terminator);
    let operands = terminator.operand_uses(rewriter);
    operands.map(|operand| rewriter.converted_value(operand.value(rewriter))).collect()
}
