//! What loops and selections share: a region that ends in a merge block, and a way out for results.

use gyre_ir_core::{Block, BlockPoint, InsertPoint, Op, Type, Value};
use gyre_spirv_conversion::{Outcome, Rewriter};
use gyre_spirv_dialect::enums::{LoopControl, SelectionControl};
use gyre_spirv_dialect::ops::{Load, Loop, Merge, Selection, Store, Variable};
use smallvec::SmallVec;

/// A short list of values.
pub(crate) type Values = SmallVec<[Value; 4]>;

/// How an op's results leave its construct.
pub(crate) struct Results {
    /// A variable for each result, or none if they are the construct's own results.
    variables: Values,
    /// The types of the construct's own results.
    pub(crate) types: SmallVec<[Type; 4]>,
}

impl Results {
    pub(crate) fn new(rewriter: &mut Rewriter, op: Op) -> Outcome<Self> {
        let mut results = Self { variables: Values::new(), types: SmallVec::new() };
        for result in op.results(rewriter) {
            let ty = rewriter.converted_type_of(result)?;
            match rewriter.converter().options().results_in_variables {
                true => results.variables.push(Variable::of(rewriter, ty)),
                false => results.types.push(ty),
            }
        }
        Ok(results)
    }

    /// Stores values if there are variables, and returns those that must be passed on instead.
    pub(crate) fn store<'v>(&self, rewriter: &mut Rewriter, values: &'v [Value]) -> &'v [Value] {
        for (&variable, &value) in self.variables.iter().zip(values) {
            Store::create(rewriter, variable, value);
        }
        &values[..self.types.len()]
    }
}

/// A `spirv.mlir.loop` or a `spirv.mlir.selection` while it is being filled.
pub(crate) struct Construct {
    op: Op,
    /// The first block, which is still empty.
    pub(crate) entry: Block,
    /// The last block, where all paths meet.
    pub(crate) merge: Block,
}

impl Construct {
    pub(crate) fn new_loop(rewriter: &mut Rewriter, results: &Results) -> Self {
        let op = Loop::create(rewriter, LoopControl::NONE, &results.types);
        Self::new(rewriter, *op, &[])
    }

    /// Its merge block has an argument for each of its results.
    pub(crate) fn new_selection(rewriter: &mut Rewriter, results: &Results) -> Self {
        let op = Selection::create(rewriter, SelectionControl::NONE, &results.types);
        Self::new(rewriter, *op, &results.types)
    }

    fn new(rewriter: &mut Rewriter, op: Op, merged: &[Type]) -> Self {
        let region = op.regions(rewriter)[0];
        let [entry, merge] = [&[], merged].map(|types| rewriter.append_block(region, types));
        Self { op, entry, merge }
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

    /// Ends the construct with its own results, if it has any, and returns what replaces `source`.
    pub(crate) fn finish(
        self,
        rewriter: &mut Rewriter,
        source: Op,
        results: &Results,
        values: &[Value],
    ) -> Vec<Value> {
        (rewriter.at, rewriter.loc) = (InsertPoint::End(self.merge), source.loc(rewriter));
        Merge::create(rewriter, &values[..results.types.len()]);
        rewriter.at = InsertPoint::Before(source);
        let own = self.op.results(rewriter);
        own.chain(results.variables.iter().map(|&it| Load::build(rewriter, it))).collect()
    }
}

/// Erases a block's terminator, and returns its converted operands. New ops go in its place.
pub(crate) fn take_terminator(rewriter: &mut Rewriter, block: Block) -> Outcome<Values> {
    let terminator = block.last(rewriter).expect("a block of scf has a terminator");
    (rewriter.at, rewriter.loc) = (InsertPoint::Before(terminator), terminator.loc(rewriter));
    rewriter.erase_on_commit(terminator);
    let operands = terminator.operand_uses(rewriter);
    operands.map(|operand| rewriter.converted_value(operand.value(rewriter))).collect()
}
