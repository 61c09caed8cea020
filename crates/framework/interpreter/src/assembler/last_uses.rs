//! Letting go of each tensor after its last use.
//!
//! An op may change a tensor in place if no other register holds its buffer. So a register is
//! emptied as soon as its tensor is dead, and an op that is a tensor's last user takes it out of
//! its register. Then a loop of insertions copies nothing. A tensor that several blocks of its
//! region use is kept, which only costs a copy.

use gyre_ir_core::interfaces::RegionBranch;
use gyre_ir_core::types::constraints::is_memref;
use gyre_ir_core::{Block, Ir, Op, Traits, Value};
use hashbrown::{HashMap, HashSet};

use super::Assembler;
use crate::machine::Machine;
use crate::memory::View;
use crate::register::ViewRegister;

#[derive(Default)]
pub(super) struct LastUses {
    /// Each tensor with an op that uses it once, as an operand, and last.
    consumed: HashSet<(Value, Op)>,
    /// The tensors that are dead after each op.
    dead_after: HashMap<Op, Vec<Value>>,
}

/// The last op of a block that uses a value, itself or in its regions.
#[derive(Clone, Copy)]
struct LastUser {
    op: Op,
    as_operand: usize,
    in_regions: usize,
}

impl LastUses {
    /// Finds where a value dies, if it is a tensor.
    pub fn add(&mut self, ir: &Ir, value: Value) {
        let Some(home) = value.block(ir).filter(|_| !is_memref(ir, value.ty(ir))) else { return };
        let Some(users) = last_users(ir, value, home) else { return };
        // An argument outlives its block, since the op around it may pass it on from there.
        let owner = home.parent(ir).filter(|_| value.defining_op(ir).is_none());
        if let Some(op) = owner.or(value.defining_op(ir).filter(|_| users.is_empty())) {
            self.dead_after.entry(op).or_default().push(value);
        }
        let mut pending = vec![home];
        while let Some(block) = pending.pop() {
            let Some(&LastUser { op, as_operand, in_regions }) = users.get(&block) else {
                continue;
            };
            if (as_operand, in_regions) == (1, 0) {
                self.consumed.insert((value, op));
            } else if as_operand == 0 && runs_one_region_once(ir, op) {
                pending.extend(op.regions(ir).iter().filter_map(|region| region.single_block(ir)));
            }
            if !op.has(ir, Traits::TERMINATOR) {
                self.dead_after.entry(op).or_default().push(value);
            }
        }
    }
}

/// The last user in each block from the uses up to `home`, unless a use is outside that.
fn last_users(ir: &Ir, value: Value, home: Block) -> Option<HashMap<Block, LastUser>> {
    let mut users = HashMap::new();
    for user in value.users(ir) {
        for op in user.ancestors(ir) {
            let block = op.block(ir)?;
            let first_use = LastUser { op, as_operand: 0, in_regions: 0 };
            let last = users.entry(block).or_insert(first_use);
            if last.op.is_before(ir, op) {
                *last = first_use;
            }
            if last.op == op {
                *if op == user { &mut last.as_operand } else { &mut last.in_regions } += 1;
            }
            if block == home {
                break;
            }
        }
    }
    Some(users)
}

fn runs_one_region_once(ir: &Ir, op: Op) -> bool {
    op.interface::<RegionBranch>(ir).is_some_and(|branch| !branch.may_continue(ir, op))
}

/// The register of an operand that is a memref or a tensor.
#[derive(Clone, Copy)]
pub(super) struct Source {
    register: ViewRegister,
    is_consumed: bool,
}

impl Source {
    /// The view. It leaves its register if this is its last use.
    #[inline]
    pub fn read(self, machine: &mut Machine) -> View {
        let view = machine.view(self.register);
        if self.is_consumed {
            machine.release(&[self.register]);
        }
        view
    }
}

impl Assembler<'_> {
    /// Whether a value is a tensor that the current op uses once, and last.
    pub(super) fn consumes(&self, value: Value) -> bool {
        self.allocator.last_uses.consumed.contains(&(value, self.current_op))
    }

    /// For a step that is the only one of the current op to read a view.
    pub(super) fn source(&self, value: Value) -> Source {
        Source { register: self.view(value), is_consumed: self.consumes(value) }
    }

    /// Adds a step that lets go of the tensors that are dead after an op.
    pub(super) fn release_tensors(&mut self, op: Op) {
        let Some(dead) = self.allocator.last_uses.dead_after.remove(&op) else { return };
        let registers = Vec::from_iter(dead.into_iter().map(|value| self.view(value)));
        self.step(move |machine| {
            machine.release(&registers);
            Ok(())
        });
    }
}
