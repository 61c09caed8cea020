//! Moves the blocks of each construct into a `spirv.mlir.selection` or a `spirv.mlir.loop`.
//!
//! A branch can't leave a region, so this works only if each construct is left through its merge
//! block, from a block that is in no construct further in.

use gyre_ir_core::parse::MAX_NESTING;
use gyre_ir_core::{
    Block, BlockPoint, Builder, Diagnostic, HandleMap, InsertPoint, Ir, Loc, NewOp, Region, Result,
    Use, Value,
};
use gyre_spirv_dialect::enums::{Enum, LoopControl, SelectionControl};
use gyre_spirv_dialect::ops;
use smallvec::SmallVec;

/// How many constructs fit inside a function in a module.
const MAX_DEPTH: usize = MAX_NESTING - 3;

#[derive(Clone, Copy)]
pub(super) enum Kind {
    Selection(SelectionControl),
    Loop { header: Block, continue_target: Block, control: LoopControl },
}

/// What a merge instruction declares.
#[derive(Clone, Copy)]
pub(super) struct Construct {
    pub(super) kind: Kind,
    /// The block whose terminator enters it: a selection's header, or the block before a loop's.
    pub(super) start: Block,
    pub(super) merge: Block,
    pub(super) loc: Loc,
}

/// A construct by its position, or `None` for the function itself.
type Scope = Option<u32>;

#[derive(Clone, Copy, Default)]
struct Role {
    /// The innermost scope that the block is in, once it has been reached.
    scope: Option<Scope>,
    starts: Scope,
    is_merge: bool,
}

#[derive(Clone, Copy)]
struct Place {
    parent: Scope,
    depth: usize,
    /// The block that branches back to a loop's header.
    latch: Option<Block>,
    region: Region,
}

impl Place {
    /// Finds a loop's latch from the edges of its blocks. It is false if two would have to be that.
    fn note_edges(&mut self, ir: &Ir, block: Block, construct: &Construct) -> bool {
        let Kind::Loop { header, continue_target, .. } = construct.kind else { return true };
        let leads_to =
            |test: &dyn Fn(Block) -> bool| block.edges(ir).iter().any(|it| test(it.target));
        let mut can_be = |latch| *self.latch.get_or_insert(latch) == latch;
        if leads_to(&|target| target == header) && !can_be(block) {
            return false;
        }
        // A choice needs no selection if it may continue the loop, which in the op is at the latch.
        let goes_on = leads_to(&|target| target != continue_target && target != construct.merge);
        if goes_on && leads_to(&|target| target == continue_target) {
            return can_be(continue_target);
        }
        true
    }
}

#[derive(Default)]
pub(super) struct Nester {
    roles: HandleMap<Block, Role>,
    /// By construct.
    places: Vec<Place>,
    /// The constructs, each after those around it.
    order: Vec<u32>,
}

impl Nester {
    /// Nests all constructs of a function's region. If that is impossible, it nests none and
    /// returns false.
    pub(super) fn nest(
        &mut self,
        ir: &mut Ir,
        body: Region,
        all: &mut [Construct],
    ) -> Result<bool> {
        let Some(entry) = body.entry(ir).filter(|_| !all.is_empty()) else { return Ok(true) };
        self.prepare(ir, all);
        if !self.assign_scopes(ir, entry, all) {
            return Ok(false);
        }
        if let Some(index) = self.places.iter().position(|place| place.depth > MAX_DEPTH) {
            let message = format_args!("constructs can nest only {MAX_DEPTH} deep");
            return Err(Diagnostic::new(ir, all[index].loc, message));
        }
        let mut next = Some(entry);
        while let Some(block) = next {
            next = block.next(ir);
            if let Some(Some(scope)) = self.roles[block].scope {
                ir.move_block(block, BlockPoint::End(self.places[scope as usize].region));
            }
        }
        while let Some(index) = self.order.pop() {
            self.wrap(ir, index, all[index as usize]);
        }
        Ok(true)
    }

    /// Gives each construct a start with nothing but a terminator, where its op will be.
    fn prepare(&mut self, ir: &mut Ir, all: &mut [Construct]) {
        self.order.clear();
        self.places.clear();
        all.iter().for_each(|construct| self.roles[construct.merge].is_merge = true);
        for (index, Construct { start, loc, .. }) in (0..).zip(all) {
            if let Some(last) = start.last(ir)
                && (start.first(ir) != Some(last)
                    || start.is_entry(ir)
                    || self.roles[*start].is_merge)
            {
                let end = InsertPoint::End(std::mem::replace(start, ir.split_block(last)));
                ops::Branch::create(&mut ir.builder(end, *loc), *start, &[]);
            }
            self.roles[*start].starts = Some(index);
            self.places.push(Place {
                parent: None,
                depth: 0,
                latch: None,
                region: ir.create_region(),
            });
        }
    }

    /// Finds the scope of each block. It is false if a branch crosses the edge of a construct.
    fn assign_scopes(&mut self, ir: &Ir, entry: Block, all: &[Construct]) -> bool {
        let mut pending = vec![entry];
        self.roles[entry].scope = Some(None);
        while let Some(block) = pending.pop() {
            let Some(mut scope) = self.roles[block].scope else { return false };
            let starts = self.roles[block].starts;
            if let Some(index) = starts {
                let depth = scope.map_or(0, |parent| self.places[parent as usize].depth) + 1;
                let (place, merge) = (&mut self.places[index as usize], all[index as usize].merge);
                (place.parent, place.depth) = (scope, depth);
                if self.roles[merge].scope.replace(scope).is_some() {
                    return false;
                }
                pending.push(merge);
                self.order.push(index);
                scope = starts;
            }
            let merge = scope.map(|index| all[index as usize].merge);
            for edge in block.edges(ir).iter().filter(|edge| Some(edge.target) != merge) {
                let role = &mut self.roles[edge.target];
                match role.scope.replace(scope) {
                    _ if role.is_merge => return false,
                    None => pending.push(edge.target),
                    Some(known) if known != scope => return false,
                    Some(_) => {}
                }
            }
            if let (Some(index), None) = (scope, starts)
                && !self.places[index as usize].note_edges(ir, block, &all[index as usize])
            {
                return false;
            }
        }
        self.order.len() == all.len()
    }

    /// Creates the op of a construct whose blocks are in its region, and whose inner ops exist.
    fn wrap(&mut self, ir: &mut Ir, index: u32, construct: Construct) {
        let Construct { kind, start, merge, loc } = construct;
        let Place { region, parent, latch, .. } = self.places[index as usize];
        let entry = ir.create_block();
        ir.move_block(entry, region.entry(ir).map_or(BlockPoint::End(region), BlockPoint::Before));
        ir.move_ops(start, InsertPoint::End(entry));
        ir.move_ops(merge, InsertPoint::End(start));
        self.roles[entry].scope = Some(Some(index));
        if let Some(Place { latch: Some(outer), .. }) =
            parent.map(|it| &mut self.places[it as usize])
            && *outer == merge
        {
            *outer = start;
        }
        let (op_kind, control) = match kind {
            Kind::Selection(control) => (ops::Selection::KIND, control.attr(ir)),
            Kind::Loop { header, control, .. } => {
                let latch = latch.filter(|&latch| latch != header);
                let latch = latch.unwrap_or_else(|| {
                    add_latch(&mut ir.builder(InsertPoint::Detached, loc), header)
                });
                self.roles[latch].scope = Some(Some(index));
                ir.move_block(header, BlockPoint::after(ir, entry));
                ir.move_block(latch, BlockPoint::End(region));
                (ops::Loop::KIND, control.attr(ir))
            }
        };

        let mut results = SmallVec::from_slice(merge.args(ir));
        self.find_escaping(ir, index, &mut results);
        let types = SmallVec::<[_; 8]>::from_iter(results.iter().map(|value| value.ty(ir)));
        let new = NewOp {
            attrs: &[Some(control)],
            regions: &[region],
            ..NewOp::new(op_kind, &[], &types)
        };
        let op = ir.create_op(new, loc, InsertPoint::start(ir, start));
        for (&value, result) in results.iter().zip(op.results(ir)) {
            ir.replace_uses_if(value, result, |ir, by| self.is_outside(ir, by, index));
        }
        self.roles[merge].scope = Some(Some(index));
        ir.move_block(merge, BlockPoint::End(region));
        ops::Merge::create(&mut ir.builder(InsertPoint::End(merge), loc), &results);
    }

    /// Adds the values that a construct defines and that are used after it.
    fn find_escaping(&self, ir: &Ir, construct: u32, escaping: &mut SmallVec<[Value; 8]>) {
        for block in self.places[construct as usize].region.blocks(ir) {
            let escapes = |by: Use| {
                by.user(ir).block(ir) != Some(block) && self.is_outside(ir, by, construct)
            };
            let mut check = |value: Value| {
                if value.uses(ir).any(escapes) {
                    escaping.push(value);
                }
            };
            block.args(ir).iter().copied().for_each(&mut check);
            block.ops(ir).for_each(|op| op.results(ir).for_each(&mut check));
        }
    }

    #[inline]
    fn is_outside(&self, ir: &Ir, operand: Use, construct: u32) -> bool {
        let mut blocks = operand.user(ir).ancestors(ir).filter_map(|op| op.block(ir));
        let mut scope = blocks.find_map(|block| self.roles[block].scope).flatten();
        while let Some(index) = scope.filter(|&index| index != construct) {
            scope = self.places[index as usize].parent;
        }
        scope.is_none()
    }
}

/// A block for a loop's edge back to its header, where that starts at the header or is missing.
fn add_latch(b: &mut Builder, header: Block) -> Block {
    let (latch, loc) = (b.create_block(), b.loc);
    let types = Vec::from_iter(header.arg_types(b));
    let args = Vec::from_iter(types.into_iter().map(|ty| b.add_arg(latch, ty, loc)));
    if let Some(last) = header.last(b) {
        b.edit_successors(last, |target, _| {
            *target = if *target == header { latch } else { *target }
        });
    }
    b.with_point(InsertPoint::End(latch), |b| ops::Branch::create(b, header, &args));
    latch
}
