//! Block arguments as `OpPhi`.
//!
//! A phi names labels and values that may come later, so it is written with blanks, which are
//! filled at the end of the function.

use std::ops::Range;

use gyre_ir_core::{Block, Int, Op};
use gyre_spirv_dialect::ops;
use hashbrown::HashMap;
use rspirv::spirv::Op as Code;

use super::{Fallible, Id, Words, Writer};

/// The words of `OpPhi` before its pairs of a value and a label.
const PHI_HEAD: usize = 3;

/// The phis of one block.
#[derive(Clone, Copy, Default)]
pub(super) struct Phis {
    /// How many blocks branch there.
    pub(super) sources: u32,
    last_source: Option<Block>,
    /// Where the first phi has its next blank pair.
    next_blank: usize,
}

impl Phis {
    /// Counts a block once, however many of its edges come one after another.
    pub(super) fn count_source(&mut self, source: Block) {
        self.sources += u32::from(self.last_source.replace(source) != Some(source));
    }
}

/// The branches of a function that pass arguments.
#[derive(Default)]
pub(super) struct Arrivals {
    /// The target, the label that control comes from, and a part of `args`.
    branches: Vec<(Block, Id, Range<usize>)>,
    args: Vec<Id>,
}

impl Arrivals {
    pub(super) fn add(&mut self, target: Block, from: Id, args: &[Id]) {
        if !args.is_empty() {
            self.branches.push((target, from, self.args.len()..self.args.len() + args.len()));
            self.args.extend(args);
        }
    }
}

impl Writer<'_> {
    pub(super) fn reserve_phis(&mut self, block: Block) -> Fallible {
        let (ir, phis) = (self.ir, &mut self.body.blocks[block].phis);
        phis.next_blank = self.body.code.0.len() + PHI_HEAD;
        let blanks = 2 * phis.sources as usize;
        for &arg in block.args(ir).iter().filter(|_| blanks > 0) {
            let head = [self.type_id(arg.ty(ir))?, self.fresh_id()];
            self.values[arg] = head[1];
            let open = self.body.code.open(Code::Phi);
            self.body.code.0.extend(head.into_iter().chain(std::iter::repeat_n(0, blanks)));
            self.body.code.close(open)?;
        }
        Ok(())
    }

    pub(super) fn fill_phis(&mut self) {
        let Arrivals { branches, args } = &mut self.body.arrivals;
        for (target, from, range) in branches.drain(..) {
            let phis = &mut self.body.blocks[target].phis;
            let blanks = (phis.next_blank..).step_by(PHI_HEAD + 2 * phis.sources as usize);
            for (&arg, blank) in args[range].iter().zip(blanks) {
                self.body.code.0[blank..blank + 2].copy_from_slice(&[arg, from]);
            }
            phis.next_blank += 2;
        }
        args.clear();
    }

    /// Records what a terminator passes to each of its targets, just before it is written.
    pub(super) fn pass_arguments(&mut self, op: Op) -> Fallible {
        let ir = self.ir;
        let is_plain = match op.edges(ir) {
            [_] => true,
            [first, second] => first.target != second.target,
            _ => false,
        };
        if !is_plain {
            return self.pass_by_target(op);
        }
        for (target, args) in op.successors(ir) {
            let args = self.value_ids(args)?;
            self.body.arrivals.add(target, self.body.label, &args);
        }
        Ok(())
    }

    /// A phi has one value per block that leads to it, even if several edges do.
    fn pass_by_target(&mut self, op: Op) -> Fallible {
        let ir = self.ir;
        let mut edges_to = HashMap::<Block, Vec<usize>>::new();
        for (index, edge) in op.edges(ir).iter().enumerate() {
            edges_to.entry(edge.target).or_default().push(index);
        }
        let literals = op.get::<ops::Switch>(ir).map(|switch| Vec::from_iter(switch.values(ir)));
        let mut passed = Vec::new();
        for target in op.edges(ir).iter().map(|edge| edge.target) {
            let Some(mut others) = edges_to.remove(&target) else { continue };
            let first = others.remove(0);
            others.retain(|&other| op.edge_args(ir, other) != op.edge_args(ir, first));
            let args = match others.is_empty() {
                true => self.value_ids(op.edge_args(ir, first))?,
                false => {
                    self.choose_args(op, first, &others, literals.as_deref().unwrap_or(&[]))?
                }
            };
            passed.push((target, args));
        }
        for (target, args) in passed {
            self.body.arrivals.add(target, self.body.label, &args);
        }
        Ok(())
    }

    /// The arguments of whichever of some edges a terminator will take. They come from a small
    /// selection before it, since blocks put on the edges could break the structure around them.
    fn choose_args(
        &mut self,
        op: Op,
        first: usize,
        others: &[usize],
        literals: &[Int],
    ) -> Fallible<Words> {
        let (ir, start, join) = (self.ir, self.body.label, self.fresh_id());
        let sides = Vec::from_iter(others.iter().map(|&edge| (edge, self.fresh_id())));
        self.body.code.emit(Code::SelectionMerge, [join, 0]);
        if let Some(switch) = op.get(ir) {
            let cases = sides.iter().map(|&(edge, label)| (literals[edge - 1], label));
            self.switch(switch, join, &Vec::from_iter(cases))?;
        } else {
            let condition = self.value_id(op.operands(ir)[0])?;
            self.body.code.emit(Code::BranchConditional, [condition, join, sides[0].1]);
        }
        for &(_, label) in &sides {
            self.label(label);
            self.body.code.emit(Code::Branch, [join]);
        }
        self.label(join);

        let mut chosen = Words::new();
        for (index, arg) in op.edge_args(ir, first).iter().enumerate() {
            let mut phi = vec![self.type_id(arg.ty(ir))?, self.fresh_id()];
            for &(edge, label) in [(first, start)].iter().chain(&sides) {
                phi.extend([self.value_id(op.edge_args(ir, edge)[index])?, label]);
            }
            self.body.code.emit_all(Code::Phi, &[&phi])?;
            chosen.push(phi[1]);
        }
        Ok(chosen)
    }
}
