//! Turning the variables of functions into values.
//!
//! A variable is cut into **slots**: scalars and vectors that constant indices lead to. Where paths
//! meet in a region that writes a slot, the block gets an argument for it, and the construct gets a
//! result. Those that turn out to be needless are left to the other optimizations.

use gyre_ir_core::analysis::Cfg;
use gyre_ir_core::{Block, Handle, InsertPoint, Ir, Op, Region, Type, Value};
use gyre_rewrite_driver::{Arrival, Step, Visitor, sweep};
use gyre_spirv_dialect::ops::*;
use gyre_spirv_dialect::types;
use hashbrown::{HashMap, HashSet};
use smallvec::SmallVec;

use crate::Survey;
use crate::constructs::{merge_of, with_new_results};
use crate::integers::number;
use crate::loads::plain_access;
use crate::scoped::ScopedMap;

/// A function is left as it is if it would get more arguments than this for each op that it has.
const MOST_ARGS_PER_OP: usize = 8;

/// Returns whether it promoted any.
pub(crate) fn promote_variables(ir: &mut Ir, survey: &Survey) -> bool {
    let mut promoted = false;
    for (function, variables) in &survey.variables {
        promoted |= ir.transaction(|ir| promote(ir, *function, variables).ok_or(())).is_ok();
    }
    promoted
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Slot(usize);

impl Handle for Slot {
    fn index(self) -> usize {
        self.0
    }
}

type Path = SmallVec<[i32; 4]>;

#[derive(Default)]
struct Promotion {
    /// What each slot holds before it is written.
    zeros: Vec<Value>,
    slot_at: HashMap<Value, Slot>,
    /// The slots that are written inside each region, in a fixed order.
    written: HashMap<Region, Vec<Slot>>,
    contents: ScopedMap<Slot, Value>,
}

fn promote(ir: &mut Ir, function: Func, variables: &[Variable]) -> Option<()> {
    let mut promotion = Promotion::default();
    let start = InsertPoint::start(ir, function.as_function().entry(ir)?);
    let mut stores = Vec::new();
    for &variable in variables {
        if !variable.is_erased(ir)
            && let Some(pointers) = pointers(ir, variable)
        {
            promotion.add(ir, variable, pointers, start, &mut stores);
        }
    }
    if promotion.zeros.is_empty() {
        return None;
    }
    promotion.find_written(ir, function, &stores)?;
    sweep(ir, *function, promotion);
    Some(())
}

/// Each pointer that a variable is accessed through, if they all lead to slots.
fn pointers(ir: &Ir, variable: Variable) -> Option<Vec<(Value, Path)>> {
    let mut found = Vec::new();
    let mut pending = vec![(variable.result(ir), Path::new())];
    let whole = types::pointee(ir, variable.result(ir).ty(ir))?;
    while let Some((pointer, path)) = pending.pop() {
        let ty = types::nested_member_type(ir, whole, &path)?;
        let is_slot = types::is_scalar(ir, ty) || types::is_vector(ir, ty);
        for user in pointer.users(ir) {
            if is_slot {
                if plain_access(ir, user) != Some(pointer) {
                    return None;
                }
                continue;
            }
            let indices = user.get::<AccessChain>(ir)?.indices(ir).iter();
            let indices = indices.map(|&index| i32::try_from(number(ir, index)?).ok());
            let path = path.iter().copied().map(Some).chain(indices).collect::<Option<Path>>()?;
            pending.push((user.result(ir), path));
        }
        let around = path.split_last().and_then(|it| types::nested_member_type(ir, whole, it.1));
        if around.is_some_and(|ty| types::is_vector(ir, ty)) {
            return None;
        }
        found.extend(is_slot.then_some((pointer, path)));
    }
    variable.discardable(ir).is_none().then_some(found)
}

impl Promotion {
    fn add(
        &mut self,
        ir: &mut Ir,
        variable: Variable,
        pointers: Vec<(Value, Path)>,
        start: InsertPoint,
        stores: &mut Vec<(Op, Slot)>,
    ) {
        let mut slots = HashMap::new();
        let initializer = variable.initializer(ir);
        for (pointer, path) in pointers {
            let ty = types::pointee(ir, pointer.ty(ir)).expect("it is a pointer");
            let is_new = !slots.contains_key(&path);
            let slot = *slots.entry(path.clone()).or_insert(Slot(self.zeros.len()));
            if is_new {
                let b = &mut ir.builder_before(*variable);
                self.zeros.push(b.with_point(start, |b| Constant::splat(b, ty, 0)));
                // The store goes with the others, so the pointer needn't dominate it.
                if let Some(whole) = initializer {
                    let part =
                        if path.is_empty() { whole } else { CompositeExtract::at(b, whole, &path) };
                    Store::create(b, pointer, part);
                }
            }
            self.slot_at.insert(pointer, slot);
            stores.extend(pointer.users(ir).filter(|op| op.is::<Store>(ir)).map(|op| (op, slot)));
        }
    }

    /// Fails if that would take too many arguments, or the sweep would miss a block.
    fn find_written(&mut self, ir: &Ir, function: Func, stores: &[(Op, Slot)]) -> Option<()> {
        let mut edges = HashMap::new();
        let mut cfg = Cfg::default();
        let mut args_left = 0;
        for op in function.walk(ir) {
            args_left += MOST_ARGS_PER_OP;
            for &region in op.regions(ir) {
                cfg.recompute(ir, region);
                if cfg.blocks().len() != region.blocks(ir).count() {
                    return None;
                }
                let joins = region.blocks(ir).filter(|&block| is_join(ir, block));
                edges.insert(region, joins.map(|block| block.incoming_edges(ir)).sum::<usize>());
            }
        }
        let mut seen = HashSet::new();
        for &(store, slot) in stores {
            let around = store.ancestors(ir).take_while(|&op| op != *function);
            let regions = around.filter_map(|op| op.parent_region(ir));
            for region in regions.take_while(|&region| seen.insert((region, slot))) {
                args_left = args_left.checked_sub(1 + edges[&region])?;
                self.written.entry(region).or_default().push(slot);
            }
        }
        Some(())
    }

    fn written_around(&self, ir: &Ir, block: Option<Block>) -> Vec<Slot> {
        let slots = block.and_then(|block| self.written.get(&block.region(ir)?));
        slots.cloned().unwrap_or_default()
    }

    fn content(&self, slot: Slot) -> Value {
        self.contents.get(slot).unwrap_or(self.zeros[slot.0])
    }

    fn type_of(&self, ir: &Ir, slot: Slot) -> Type {
        self.zeros[slot.0].ty(ir)
    }

    /// Passes the slots on to the blocks where paths meet, or out of the construct.
    fn pass_on(&self, ir: &mut Ir, terminator: Op) {
        let slots = self.written_around(ir, terminator.block(ir));
        let values = Vec::from_iter(slots.into_iter().map(|slot| self.content(slot)));
        if terminator.is::<Merge>(ir) {
            ir.set_operand_group(terminator, 0, &[terminator.operands(ir), &values].concat());
        } else if !values.is_empty() {
            let targets = terminator.edges(ir).iter().map(|edge| edge.target);
            let joins = HashSet::<_>::from_iter(targets.filter(|&block| is_join(ir, block)));
            ir.edit_successors(terminator, |target, args| {
                if joins.contains(target) {
                    args.extend(&values);
                }
            });
        }
    }
}

fn is_join(ir: &Ir, block: Block) -> bool {
    block.incoming_edges(ir) > 1
}

impl Visitor for Promotion {
    fn enter(&mut self, ir: &mut Ir, Arrival { block, .. }: Arrival) {
        self.contents.open();
        for slot in self.written_around(ir, Some(block).filter(|&block| is_join(ir, block))) {
            let ty = self.type_of(ir, slot);
            let loc = self.zeros[slot.0].loc(ir);
            self.contents.set(slot, ir.add_arg(block, ty, loc));
        }
    }

    fn leave(&mut self) {
        self.contents.close();
    }

    fn visit(&mut self, ir: &mut Ir, op: Op) -> Step {
        if op.is::<Merge>(ir) || op.edges(ir).iter().any(|edge| is_join(ir, edge.target)) {
            self.pass_on(ir, op);
        }
        let slot = plain_access(ir, op).and_then(|pointer| self.slot_at.get(&pointer));
        let Some(&slot) = slot else { return Step::Kept };
        match op.get::<Store>(ir) {
            Some(store) => self.contents.set(slot, store.value(ir)),
            None => ir.replace_uses(op.result(ir), self.content(slot)),
        }
        ir.erase_op(op);
        Step::Changed
    }

    fn finish(&mut self, ir: &mut Ir, op: Op) -> Step {
        let merge = merge_of(ir, op).filter(|it| it.operands(ir).len() > op.results(ir).len());
        let Some(merge) = merge else { return Step::Kept };
        let slots = self.written_around(ir, merge.block(ir));
        let mut results = with_new_results(ir, op, merge).results(ir);
        ir.replace_op(op, &Vec::from_iter(results.by_ref().take(op.results(ir).len())));
        for (slot, result) in slots.into_iter().zip(results) {
            self.contents.set(slot, result);
        }
        Step::Kept
    }
}
