//! Common subexpression elimination.

use std::hash::{BuildHasher, Hash, Hasher};

use gyre_ir_core::analysis::DominatorTree;
use gyre_ir_core::{Block, Effects, Ir, Op, Region, Traits};
use hashbrown::{DefaultHashBuilder, HashTable};
use smallvec::SmallVec;

use crate::pass::{PassDef, pass};

/// `--cse`.
pub static CSE: PassDef = PassDef::new("cse", "Reuse the results of equal ops", |_, _| {
    pass(|ir, op| {
        eliminate_common_subexpressions(ir, op);
        Ok(())
    })
});

/// Replaces each op inside `root` by an equal op that dominates it, and erases dead ops.
///
/// An op that reads memory is only replaced by one in its own block, with no write between them.
pub fn eliminate_common_subexpressions(ir: &mut Ir, root: Op) {
    Available::default().regions(ir, root);
}

/// When an op's results can be reused: always, or for a read, only in this stretch of a block.
type Validity = Option<(Block, u32)>;

#[derive(Clone, Copy)]
struct Entry {
    hash: u64,
    op: Op,
    validity: Validity,
}

/// The ops that dominate the current one.
#[derive(Default)]
struct Available {
    hasher: DefaultHashBuilder,
    table: HashTable<Entry>,
    /// The same entries, oldest first, so that a scope can take its own out again.
    stack: Vec<Entry>,
    /// How many ops that may write memory have been passed.
    writes: u32,
    tree: DominatorTree,
}

impl Available {
    fn regions(&mut self, ir: &mut Ir, op: Op) {
        for region in SmallVec::<[Region; 4]>::from(op.regions(ir)) {
            let outside = self.stack.len();
            match region.single_block(ir) {
                Some(block) => self.block(ir, block),
                None => self.control_flow(ir, region),
            }
            self.forget_since(outside);
        }
    }

    fn control_flow(&mut self, ir: &mut Ir, region: Region) {
        self.tree.recompute(ir, region);
        let order: SmallVec<[_; 8]> = self.tree.preorder().collect();
        // For each dominator of the current block: where its subtree ends, and the stack before it.
        let mut dominators = SmallVec::<[(usize, usize); 8]>::new();
        for (position, (block, end)) in order.into_iter().enumerate() {
            while let Some(&(_, before)) = dominators.last().filter(|open| open.0 <= position) {
                self.forget_since(before);
                dominators.pop();
            }
            dominators.push((end, self.stack.len()));
            self.block(ir, block);
        }
    }

    fn forget_since(&mut self, length: usize) {
        for Entry { hash, op, .. } in self.stack.drain(length..) {
            _ = self.table.find_entry(hash, |entry| entry.op == op).map(|entry| entry.remove());
        }
    }

    fn block(&mut self, ir: &mut Ir, block: Block) {
        let mut next = block.first(ir);
        while let Some(op) = next {
            next = op.next(ir);
            if op.is_dead(ir) {
                ir.erase_op(op);
            } else if op.may_be_isolated(ir) {
                Self::default().regions(ir, op);
                self.writes += 1;
            } else if !op.regions(ir).is_empty() {
                self.regions(ir, op);
                self.writes += u32::from(op.own_effects(ir) == Effects::Writes);
            } else if !op.has(ir, Traits::TERMINATOR) {
                match op.effects(ir) {
                    Effects::Pure | Effects::Partial => self.reuse_or_add(ir, op, None),
                    Effects::Reads => self.reuse_or_add(ir, op, Some((block, self.writes))),
                    Effects::Allocates => {}
                    Effects::Writes => self.writes += 1,
                }
            }
        }
    }

    fn reuse_or_add(&mut self, ir: &mut Ir, op: Op, validity: Validity) {
        let hash = self.hash(ir, op, validity);
        let is_equal = |entry: &Entry| {
            entry.hash == hash && entry.validity == validity && are_equal(ir, entry.op, op)
        };
        if let Some(earlier) = self.table.find(hash, is_equal) {
            op.results(ir)
                .zip(earlier.op.results(ir))
                .for_each(|(old, new)| ir.replace_uses(old, new));
            return ir.erase_op(op);
        }
        let entry = Entry { hash, op, validity };
        self.table.insert_unique(hash, entry, |entry| entry.hash);
        self.stack.push(entry);
    }

    fn hash(&self, ir: &Ir, op: Op, validity: Validity) -> u64 {
        let mut hasher = self.hasher.build_hasher();
        (op.kind(ir), validity, op.discardable(ir)).hash(&mut hasher);
        op.attrs(ir).iter().for_each(|attr| attr.hash(&mut hasher));
        op.results(ir).types(ir).for_each(|ty| ty.hash(&mut hasher));
        match op.operands(ir) {
            [a, b] if op.has(ir, Traits::COMMUTATIVE) => {
                hasher.write_u64(self.hasher.hash_one(a).wrapping_add(self.hasher.hash_one(b)));
            }
            operands => operands.iter().for_each(|operand| operand.hash(&mut hasher)),
        }
        hasher.finish()
    }
}

fn are_equal(ir: &Ir, a: Op, b: Op) -> bool {
    let are_swapped =
        || matches!((a.operands(ir), b.operands(ir)), ([w, x], [y, z]) if (w, x) == (z, y));
    a.kind(ir) == b.kind(ir)
        && (a.operands(ir) == b.operands(ir) || a.has(ir, Traits::COMMUTATIVE) && are_swapped())
        && a.attrs(ir) == b.attrs(ir)
        && a.discardable(ir) == b.discardable(ir)
        && a.segments(ir) == b.segments(ir)
        && a.results(ir).types(ir).eq(b.results(ir).types(ir))
}
