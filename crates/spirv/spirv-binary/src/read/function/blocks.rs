//! The blocks of a function, read side by side into its region. Phis become block arguments.
//!
//! Blocks are read depth first from the entry. That leaves out the unreachable ones, puts each
//! definition before its uses, and shows which edges lead back to the header of a loop.

use std::ops::Range;

use gyre_ir_core::{Block, BlockPoint, InsertPoint, Region, Result, Value};
use gyre_spirv_dialect::enums::LoopControl;
use gyre_spirv_dialect::{ops, types};
use rspirv::spirv::Op as Code;
use smallvec::SmallVec;

use super::{Local, Reader};
use crate::read::constructs::{Construct, Kind};
use crate::read::restructure::return_anything;
use crate::read::words::{Id, Inst, Instructions};

type Args = SmallVec<[Value; 4]>;

/// The hints for a loop that take no number. The dialect has no place for one.
const PLAIN_HINTS: LoopControl =
    LoopControl::UNROLL.union(LoopControl::DONT_UNROLL).union(LoopControl::DEPENDENCY_INFINITE);

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    Unread,
    /// It is on the path from the entry to the block being read.
    Open,
    Closed,
}

struct Label<'a> {
    id: Id,
    block: Block,
    /// Where edges from outside a loop lead: a block before its header. For others, `block`.
    landing: Block,
    /// Its instructions after the phis and before `merge` and `terminator`.
    body: Instructions<'a>,
    merge: Option<Inst<'a>>,
    terminator: Inst<'a>,
    state: State,
}

/// An operand of a phi.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Incoming {
    target: usize,
    source: Id,
    arg: usize,
    value: Id,
}

#[derive(Default)]
struct Labels<'a> {
    all: Vec<Label<'a>>,
    /// Sorted.
    incoming: Vec<Incoming>,
    /// The steps of the search that are yet to be taken: a block, and the state it gets.
    steps: Vec<(usize, State)>,
}

impl Labels<'_> {
    fn incoming(&self, source: Id, target: usize) -> Range<usize> {
        let key = |it: &Incoming| (it.target, it.source);
        let start = self.incoming.partition_point(|it| key(it) < (target, source));
        start
            ..start
                + self.incoming[start..].iter().take_while(|it| key(it) == (target, source)).count()
    }
}

impl<'a> Reader<'a> {
    /// Fills a region, and returns the constructs that its blocks declare.
    pub(super) fn blocks(
        &mut self,
        region: Region,
        entry: Block,
        body: Instructions<'a>,
    ) -> Result<Vec<Construct>> {
        let mut labels = self.find_labels(entry, body)?;
        labels.steps.extend(labels.all.first().map(|_| (0, State::Open)));
        while let Some((index, state)) = labels.steps.pop() {
            if state == State::Closed {
                labels.all[index].state = state;
            } else if labels.all[index].state == State::Unread {
                labels.all[index].state = state;
                labels.steps.push((index, State::Closed));
                self.block(&mut labels, index)?;
            }
        }
        let mut constructs = Vec::new();
        for label in labels.all.iter().filter(|label| label.state != State::Unread) {
            self.b.move_block(label.landing, BlockPoint::End(region));
            self.b.move_block(label.block, BlockPoint::End(region));
            if let Some(merge) = label.merge {
                constructs.push(self.construct(&labels, label, merge, region)?);
            }
        }
        Ok(constructs)
    }

    fn find_labels(&mut self, entry: Block, mut rest: Instructions<'a>) -> Result<Labels<'a>> {
        let (mut labels, mut next) = (Labels::default(), rest.next());
        while let Some(mut label) = next.take() {
            if !label.is(Code::Label) {
                return Err(label.error("must be in a block"));
            }
            let (id, index) = (label.new_id()?, labels.all.len());
            let block = if index == 0 { entry } else { self.b.create_block() };
            self.define(&label, id, Local::Label(index as u32))?;
            let (mut body, mut last_two) = (rest, [None; 2]);
            while let Some(inst) = rest.next() {
                if inst.is(Code::Label) {
                    next = Some(inst);
                    break;
                } else if inst.is(Code::Phi) && index > 0 && self.only_phis_before(last_two[1]) {
                    self.phi(&mut labels, block, inst)?;
                    (body, last_two) = (rest, [None; 2]);
                } else {
                    last_two = [last_two[1], Some(inst)];
                }
            }
            let terminator = last_two[1].ok_or_else(|| label.error("starts an empty block"))?;
            let merge =
                last_two[0].filter(|it| it.is(Code::SelectionMerge) || it.is(Code::LoopMerge));
            let landing = match merge {
                Some(merge) if merge.is(Code::LoopMerge) && index == 0 => {
                    return Err(merge.error("can't be in the first block"));
                }
                Some(merge) if merge.is(Code::LoopMerge) => self.b.create_block(),
                _ => block,
            };
            let body = body.before(&merge.unwrap_or(terminator));
            labels.all.push(Label {
                id,
                block,
                landing,
                body,
                merge,
                terminator,
                state: State::Unread,
            });
        }
        labels.incoming.sort_unstable();
        labels.incoming.dedup();
        Ok(labels)
    }

    fn only_phis_before(&self, last: Option<Inst>) -> bool {
        last.is_none_or(|last| last.is(Code::ExtInst) && self.globals.is_non_semantic(&last))
    }

    fn phi(&mut self, labels: &mut Labels, block: Block, mut inst: Inst) -> Result {
        let (ty, id) = (self.value_type(&mut inst)?, inst.new_id()?);
        let (target, arg) = (labels.all.len(), block.args(&self.b).len());
        while let Some(value) = inst.optional_word() {
            labels.incoming.push(Incoming { target, source: inst.id()?, arg, value: Id(value) });
        }
        let arg = self.b.add_arg(block, ty, inst.loc());
        self.define(&inst, id, Local::Value(arg))
    }

    fn block(&mut self, labels: &mut Labels<'a>, index: usize) -> Result {
        let Label { block, landing, body, terminator: mut inst, .. } = labels.all[index];
        if landing != block {
            let types = Vec::from_iter(block.arg_types(&self.b));
            let args =
                Args::from_iter(types.iter().map(|&ty| self.b.add_arg(landing, ty, inst.loc())));
            let b = &mut self.b.builder(InsertPoint::End(landing), inst.loc());
            ops::Branch::create(b, block, &args);
        }
        self.b.at = InsertPoint::End(block);
        for inst in body {
            self.instruction(inst)?;
        }
        self.b.loc = inst.loc();
        match inst.code()? {
            Code::Branch => {
                let (target, args) = self.edge(labels, index, &mut inst)?;
                ops::Branch::create(&mut self.b, target, &args);
            }
            Code::BranchConditional => {
                let condition = self.value(&mut inst)?;
                let (on_true, true_args) = self.edge(labels, index, &mut inst)?;
                let (on_false, false_args) = self.edge(labels, index, &mut inst)?;
                let b = &mut self.b;
                let op = ops::BranchConditional::create(
                    b,
                    condition,
                    on_true,
                    &true_args,
                    on_false,
                    &false_args,
                );
                if !inst.operands.is_empty() {
                    op.set_weights(b, Some(inst.rest().iter().map(|&word| word as i32).collect()));
                }
            }
            Code::Switch => self.switch(labels, index, &mut inst)?,
            // The dialect doesn't let a first block be unreachable.
            Code::Unreachable if index == 0 => return_anything(&mut self.b, self.result_type),
            _ => return self.instruction(inst).and_then(|()| self.expect_end(block, &inst)),
        }
        inst.finish()
    }

    fn expect_end(&self, block: Block, inst: &Inst) -> Result {
        block.terminator(&self.b).map(drop).ok_or_else(|| inst.error("can't end a block"))
    }

    fn switch(&mut self, labels: &mut Labels, index: usize, inst: &mut Inst) -> Result {
        let selector = self.value(inst)?;
        let ty = selector.ty(&self.b);
        let width = ty.bit_width(&self.b).filter(|_| types::is_integer(&self.b, ty));
        let width = width.ok_or_else(|| inst.error("needs an integer"))?;
        let (default, default_args) = self.edge(labels, index, inst)?;
        let (mut literals, mut edges) = (Vec::new(), Vec::new());
        while !inst.operands.is_empty() {
            literals.push(inst.number(width)?);
            edges.push(self.edge(labels, index, inst)?);
        }
        let cases = Vec::from_iter(edges.iter().map(|(target, args)| (*target, &args[..])));
        ops::Switch::with_cases(&mut self.b, selector, (default, &default_args), &literals, &cases);
        Ok(())
    }

    /// Reads the id of any block but the first.
    fn label(&self, inst: &mut Inst) -> Result<usize> {
        let id = inst.id()?;
        match self.locals[id] {
            Local::Label(index @ 1..) => Ok(index as usize),
            _ => Err(inst.error(format_args!("can't lead to {id}"))),
        }
    }

    /// Reads a target of a branch, and finds what its phis take from the block at `from`.
    fn edge(&mut self, labels: &mut Labels, from: usize, inst: &mut Inst) -> Result<(Block, Args)> {
        let index = self.label(inst)?;
        labels.steps.push((index, State::Open));
        let Label { id, block, landing, state, .. } = labels.all[index];
        let incoming = &labels.incoming[labels.incoming(labels.all[from].id, index)];
        if !incoming.iter().map(|it| it.arg).eq(0..block.args(&self.b).len()) {
            return Err(inst.error(format_args!("needs one value from each phi of {id}")));
        }
        let args =
            incoming.iter().map(|it| self.value_of(inst, it.value)).collect::<Result<_>>()?;
        Ok((if state == State::Open { block } else { landing }, args))
    }

    fn construct(
        &mut self,
        labels: &Labels,
        header: &Label,
        mut inst: Inst,
        region: Region,
    ) -> Result<Construct> {
        let merge = &labels.all[self.label(&mut inst)?];
        let kind = match inst.is(Code::LoopMerge) {
            true => {
                let target = &labels.all[self.label(&mut inst)?];
                let control = inst.case::<LoopControl>()? & PLAIN_HINTS;
                Kind::Loop { header: header.block, continue_target: target.landing, control }
            }
            false => Kind::Selection(inst.case()?),
        };
        let merge = match merge.state {
            State::Unread => {
                let block = self.b.append_block(region, &[]);
                ops::Unreachable::create(&mut self.b.builder(InsertPoint::End(block), inst.loc()));
                block
            }
            _ => merge.landing,
        };
        Ok(Construct { kind, start: header.landing, merge, loc: inst.loc() })
    }
}
