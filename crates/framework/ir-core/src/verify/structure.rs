//! The walk over a unit, which also checks that each definition dominates its uses.
//!
//! Blocks are visited in the pre-order of their dominator tree, and a block is open while the walk
//! is in a block that it dominates. A use is then valid if its value has been seen and its block
//! is open: two array lookups, however deep the nesting.

use smallvec::SmallVec;

use super::{declaration, traits};
use crate::analysis::DominatorTree;
use crate::builtin::Unregistered;
use crate::def::{SymbolVerifier, Traits};
use crate::diagnostic::{Diagnostic, Result};
use crate::handle::HandleMap;
use crate::ir::{Block, Ir, Op, Region, Value};
use crate::recursive;

/// The errors in a unit, and what is left to check across units.
#[derive(Default)]
pub(super) struct Findings {
    pub(super) errors: Vec<Diagnostic>,
    /// Whether the last error ended the walk.
    pub(super) gave_up: bool,
    pub(super) symbol_tables: Vec<Op>,
    pub(super) symbol_users: Vec<(Op, SymbolVerifier)>,
}

/// Names the inside of one isolated op, as no value is visible across its border.
#[derive(Clone, Copy, Default, PartialEq)]
struct Scope(u32);

impl Scope {
    const CLOSED: Self = Self(0);
}

struct Verifier<'a> {
    ir: &'a Ir,
    findings: Findings,
    seen_in: HandleMap<Value, Option<Block>>,
    open_in: HandleMap<Block, Scope>,
    scope: Scope,
    scopes: u32,
    tree: DominatorTree,
}

pub(super) fn verify(ir: &Ir, root: Op) -> Findings {
    let mut verifier = Verifier {
        ir,
        findings: Findings::default(),
        seen_in: HandleMap::new(),
        open_in: HandleMap::new(),
        scope: Scope(1),
        scopes: 1,
        tree: DominatorTree::default(),
    };
    if let Err(error) = verifier.op(root) {
        verifier.findings.errors.push(error);
        verifier.findings.gave_up = true;
    }
    verifier.findings
}

impl Op {
    /// Checks the op itself: not its regions, its symbols, or whether its operands dominate it.
    ///
    /// # Errors
    /// The first way in which it breaks its declaration, its traits or its own verifier.
    #[inline(always)]
    pub fn verify_alone(self, ir: &Ir) -> Result {
        declaration::verify(ir, self)?;
        traits::verify(ir, self)?;
        self.kind(ir).def().verifier.map_or(Ok(()), |verify| verify(ir, self))
    }
}

impl Verifier<'_> {
    #[inline(always)]
    fn op(&mut self, op: Op) -> Result {
        let (ir, def) = (self.ir, op.kind(self.ir).def());
        if let Some(&value) = op.operands(ir).iter().find(|&&value| !self.is_visible(value)) {
            return Err(not_visible(ir, op, value));
        }
        op.verify_alone(ir)?;
        if let Some(verify) = def.symbol_verifier {
            self.findings.symbol_users.push((op, verify));
        }
        if op.regions(ir).is_empty() { Ok(()) } else { self.regions(op) }
    }

    #[inline]
    fn is_visible(&self, value: Value) -> bool {
        self.seen_in[value].is_some_and(|block| self.open_in[block] == self.scope)
    }

    #[inline(never)]
    #[recursive]
    fn regions(&mut self, op: Op) -> Result {
        let (ir, kind) = (self.ir, op.kind(self.ir));
        traits::block_ends(ir, op)?;
        let (outer_scope, errors_before) = (self.scope, self.findings.errors.len());
        if kind.has(Traits::ISOLATED) {
            self.scopes += 1;
            self.scope = Scope(self.scopes);
        }
        let is_graph = kind.has(Traits::GRAPH_REGIONS) || op.is::<Unregistered>(ir);
        let result = op.regions(ir).iter().try_for_each(|&region| self.region(region, is_graph));
        self.scope = outer_scope;
        result?;
        if kind.has(Traits::SYMBOL_TABLE) {
            self.findings.symbol_tables.push(op);
        }
        let verify =
            kind.def().region_verifier.filter(|_| self.findings.errors.len() == errors_before);
        verify.map_or(Ok(()), |verify| verify(ir, op))
    }

    fn region(&mut self, region: Region, is_graph: bool) -> Result {
        let Some(block) = region.single_block(self.ir) else { return self.control_flow(region) };
        if is_graph {
            self.open_whole(block);
        }
        self.block(block)?;
        self.open_in[block] = Scope::CLOSED;
        Ok(())
    }

    fn control_flow(&mut self, region: Region) -> Result {
        let ir = self.ir;
        self.tree.recompute(ir, region);
        let blocks = self.tree.cfg().blocks();
        let order: SmallVec<[_; 8]> =
            self.tree.preorder().map(|(number, end)| (blocks[number], end)).collect();
        let unreachable = Vec::from_iter(
            region.blocks(ir).filter(|&block| self.tree.cfg().number(block).is_none()),
        );

        let mut open = SmallVec::<[(Block, usize); 8]>::new();
        for (position, &(block, end)) in order.iter().enumerate() {
            while let Some(&(finished, _)) = open.last().filter(|entry| entry.1 <= position) {
                self.open_in[finished] = Scope::CLOSED;
                open.pop();
            }
            open.push((block, end));
            self.block(block)?;
        }
        // Everything dominates a block that can't be reached.
        if !unreachable.is_empty() {
            region.blocks(ir).for_each(|block| self.open_whole(block));
            unreachable.into_iter().try_for_each(|block| self.block(block))?;
        }
        region.blocks(ir).for_each(|block| self.open_in[block] = Scope::CLOSED);
        Ok(())
    }

    /// Makes all values of a block visible, also before their definitions.
    fn open_whole(&mut self, block: Block) {
        let ir = self.ir;
        self.open_in[block] = self.scope;
        let results = block.ops(ir).flat_map(|op| op.results(ir));
        for value in results.chain(block.args(ir).iter().copied()) {
            self.seen_in[value] = Some(block);
        }
    }

    fn block(&mut self, block: Block) -> Result {
        let ir = self.ir;
        self.open_in[block] = self.scope;
        block.args(ir).iter().for_each(|&arg| self.seen_in[arg] = Some(block));
        for op in block.ops(ir) {
            match self.op(op) {
                // What follows can't depend on what is wrong in there.
                Err(error) if op.has(ir, Traits::ISOLATED) && op.results(ir).is_empty() => {
                    self.findings.errors.push(error);
                }
                result => result?,
            }
            op.results(ir).for_each(|result| self.seen_in[result] = Some(block));
        }
        Ok(())
    }
}

#[cold]
fn not_visible(ir: &Ir, op: Op, value: Value) -> Diagnostic {
    if value.defining_op(ir).is_some_and(|op| op.is_erased(ir)) {
        return op.error(ir, "uses the result of an op that was erased");
    }
    let border = op.ancestors(ir).skip(1).find(|op| op.has(ir, Traits::ISOLATED));
    let definer = value.block(ir).and_then(|block| block.parent(ir));
    let error = match border {
        Some(border)
            if !definer.is_some_and(|definer| definer.ancestors(ir).any(|op| op == border)) =>
        {
            op.error(ir, format_args!("uses a value from outside its '{}'", border.name(ir)))
        }
        _ => op.error(ir, "uses a value that isn't defined on every path to it"),
    };
    error.note_at(ir, value.loc(ir), "the value is defined here")
}
