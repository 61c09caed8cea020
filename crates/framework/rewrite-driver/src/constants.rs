//! One op per constant, at the start of the function.

use gyre_ir_core::{Attr, Block, InsertPoint, Ir, Op, OpKind, Type};
use hashbrown::HashMap;
use hashbrown::hash_map::Entry;

/// The constants that have been hoisted in one sweep over the IR.
#[derive(Default)]
pub(crate) struct Constants {
    known: HashMap<(Block, OpKind, Attr, Type), Op>,
    /// The last of the constants that were at the start of their block already.
    last_in_place: Option<Op>,
    /// The last block whose home was looked up, with that home.
    recent_home: Option<(Block, Block)>,
}

impl Constants {
    pub(crate) fn clear(&mut self) {
        self.known.clear();
        self.last_in_place = None;
        self.recent_home = None;
    }

    /// Replaces a constant op by an equal one from earlier, or else hoists it and returns true.
    /// Constants must come in the order of the text.
    pub(crate) fn keep(&mut self, ir: &mut Ir, op: Op, root: Op) -> bool {
        let is_plain =
            op.discardable(ir).is_none() && op.attrs(ir).iter().skip(1).all(Option::is_none);
        let value = op.result(ir).constant(ir).filter(|_| is_plain);
        let (Some(value), Some(home)) = (value, self.home(ir, op, root)) else { return true };
        match self.known.entry((home, op.kind(ir), value, op.result(ir).ty(ir))) {
            Entry::Occupied(earlier) => {
                ir.replace_op(op, &[earlier.get().result(ir)]);
                return false;
            }
            Entry::Vacant(entry) => entry.insert(op),
        };
        if op.block(ir) == Some(home)
            && op.prev(ir).is_none_or(|prev| Some(prev) == self.last_in_place)
        {
            self.last_in_place = Some(op);
        } else {
            ir.move_op(op, InsertPoint::start(ir, home));
        }
        true
    }

    /// The entry block of the innermost region around `op` that may be isolated, or the root's.
    fn home(&mut self, ir: &Ir, op: Op, root: Op) -> Option<Block> {
        let block = op.block(ir)?;
        if let Some((_, home)) = self.recent_home.filter(|recent| recent.0 == block) {
            return Some(home);
        }
        let is_border = |parent: Op| parent == root || parent.may_be_isolated(ir);
        let outermost = op.ancestors(ir).find(|op| op.parent(ir).is_none_or(is_border))?;
        let home = outermost.parent_region(ir)?.entry(ir)?;
        self.recent_home = Some((block, home));
        Some(home)
    }
}
