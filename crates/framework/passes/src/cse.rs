//! Common subexpression elimination.

use std::cell::Cell;
use std::fmt;
use std::hash::{BuildHasher, Hash, Hasher};

use gyre_ir_core::analysis::DeadOps;
use gyre_ir_core::interfaces::ModifiesNestedOps;
use gyre_ir_core::{Block, Effects, Handle, Ir, Op, StackTable, Traits};
use gyre_rewrite_driver::{Arrival, Step, Visitor, sweep};
use hashbrown::DefaultHashBuilder;

use crate::pass::{PassDef, pass};

/// `--cse`.
pub static CSE: PassDef = PassDef::new("cse", "Reuse the results of equal ops", |_, _| {
    pass(eliminate_common_subexpressions)
})
.on_parts();

/// Replaces each op inside `root` by an equal op that dominates it, and erases dead ops.
///
/// An op that reads memory or is convergent is only replaced by one in its own block, with no write
/// between them.
pub fn eliminate_common_subexpressions(ir: &mut Ir, root: Op) {
    let mut dead = DeadOps::default();
    let erase_if_dead = |ir: &mut Ir, op: Op| {
        let is_dead = dead.contains(ir, op);
        if is_dead {
            ir.erase_op(op);
        }
        Step::changed_if(is_dead)
    };
    sweep(ir, root, erase_if_dead.then(CommonSubexpressions::up_to(Effects::Reads)));
}

/// When an op's results can be reused: always, or for a read, only in its block and until the
/// number of writes changes.
type Validity = Option<(Block, u32)>;

#[derive(Clone, Copy, Default)]
struct Scope {
    /// How many entries there were before it.
    start: usize,
    /// How many of those are outside an isolated op, and so can't be used.
    hidden: usize,
}

/// The visitor that replaces an op by an equal one that dominates it.
pub struct CommonSubexpressions {
    greatest_effects: Effects,
    hasher: DefaultHashBuilder,
    table: StackTable<(Op, Validity)>,
    scopes: Vec<Scope>,
    /// How many ops that may write memory have been passed.
    writes: u32,
}

impl fmt::Debug for CommonSubexpressions {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("CommonSubexpressions")
            .field("greatest_effects", &self.greatest_effects)
            .finish_non_exhaustive()
    }
}

impl Visitor for CommonSubexpressions {
    fn enter(&mut self, ir: &mut Ir, arrival: Arrival) {
        let start = self.table.height();
        let outer = self.scopes.last().copied().unwrap_or_default();
        let hides =
            |op: Op| op.may_be_isolated(ir) || op.interface::<ModifiesNestedOps>(ir).is_some();
        let is_isolated = arrival.edges.is_empty() && arrival.block.parent(ir).is_some_and(hides);
        self.scopes.push(Scope { start, hidden: if is_isolated { start } else { outer.hidden } });
    }

    fn leave(&mut self) {
        self.table.truncate(self.scopes.pop().unwrap_or_default().start);
    }

    #[inline]
    fn visit(&mut self, ir: &mut Ir, op: Op) -> Step {
        let effects = op.own_effects(ir);
        self.writes += u32::from(effects == Effects::Writes);
        let is_plain = op.regions(ir).is_empty() && !op.has(ir, Traits::TERMINATOR);
        if !is_plain || effects > self.greatest_effects {
            return Step::Kept;
        }
        let is_local = effects == Effects::Reads || op.has(ir, Traits::CONVERGENT);
        let only_in = op.block(ir).filter(|_| is_local);
        self.reuse_or_add(ir, op, only_in.map(|block| (block, self.writes)))
    }
}

impl CommonSubexpressions {
    /// Deals with the ops that have at most some effects. None that does more than read is reused.
    pub fn up_to(effects: Effects) -> Self {
        Self {
            greatest_effects: effects.min(Effects::Reads),
            hasher: DefaultHashBuilder::default(),
            table: StackTable::default(),
            scopes: Vec::new(),
            writes: 0,
        }
    }

    #[inline]
    fn reuse_or_add(&mut self, ir: &mut Ir, op: Op, validity: Validity) -> Step {
        let hash = self.hash(ir, op, validity);
        let hidden = self.scopes.last().map_or(0, |scope| scope.hidden);
        // A later visitor may have replaced the earlier op.
        let passed_erased = Cell::new(false);
        let is_equal = |&(earlier, valid): &(Op, Validity)| {
            let is_erased = earlier.is_erased(ir);
            passed_erased.set(passed_erased.get() || is_erased);
            !is_erased && valid == validity && are_equal(ir, earlier, op)
        };
        let found = self.table.find_above(hidden, hash, is_equal).copied();
        if passed_erased.get() {
            // It may go on to replace thousands like it, and each search would pass them all.
            self.table.hide(hash, |(earlier, _)| earlier.is_erased(ir));
        }
        match found {
            Some((earlier, _)) if earlier == op => Step::Kept,
            Some((earlier, _)) => {
                for (old, new) in op.results(ir).zip(earlier.results(ir)) {
                    ir.replace_uses(old, new);
                }
                ir.erase_op(op);
                Step::Changed
            }
            None => {
                self.table.push(hash, (op, validity));
                Step::Kept
            }
        }
    }

    #[inline]
    fn hash(&self, ir: &Ir, op: Op, validity: Validity) -> u64 {
        let mut hasher = self.hasher.build_hasher();
        op.kind(ir).hash(&mut hasher);
        if let Some(limit) = validity {
            limit.hash(&mut hasher);
        }
        let mut add = |first: usize, second: usize| {
            hasher.write_u64((first as u64) << 32 | second as u64);
        };
        for (slot, attr) in op.attrs(ir).iter().chain([&op.discardable(ir)]).enumerate() {
            if let Some(attr) = attr {
                add(slot, attr.index());
            }
        }
        op.results(ir).types(ir).for_each(|ty| add(0, ty.index()));
        match *op.operands(ir) {
            // They may be swapped.
            [a, b] => add(a.index().min(b.index()), a.index().max(b.index())),
            ref operands => operands.iter().for_each(|operand| add(0, operand.index())),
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
        // `memcmp` is very slow on the dangling pointer of an empty slice.
        && a.segments(ir).iter().eq(b.segments(ir))
        && a.results(ir).types(ir).eq(b.results(ir).types(ir))
}
