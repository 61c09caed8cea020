//! Memrefs that are chosen at run time, or carried by a loop.

use std::collections::BTreeSet;

use gyre_arith::Select;
use gyre_ir_core::types::MemRefType;
use gyre_ir_core::types::constraints::is_memref;
use gyre_ir_core::{
    Block, BlockPoint, Builder, InsertPoint, Ir, NewOp, Op, OpKind, Result, Type, Value, ensure,
};
use gyre_memref::layout::strides;
use gyre_scf::{Condition, ExecuteRegion, For, If, IndexSwitch, While, Yield};
use gyre_shapes::Mixed;
use gyre_ub::Poison;
use hashbrown::{HashMap, HashSet};

use crate::roots::Root;
use crate::view::{Geometry, ZERO};
use crate::{Flattener, Origin, View};

/// The most buffers that one memref may be. Each adds a level of nesting to its accesses.
const MAX_CANDIDATES: usize = 256;

/// Whether an op can pass a memref on without looking at it.
pub(crate) fn may_choose(kind: OpKind) -> bool {
    let regions = [If::KIND, For::KIND, While::KIND, IndexSwitch::KIND, ExecuteRegion::KIND];
    let others = [Select::KIND, Poison::KIND, Yield::KIND, Condition::KIND];
    regions.contains(&kind) || others.contains(&kind)
}

/// What flows into the ops that choose. The memrefs of one op with one element type count as one.
#[derive(Default)]
pub(crate) struct Choices {
    numbers: HashMap<(Op, Type), usize>,
    all: Vec<Choice>,
    /// The roots that flow into each of the first choices, or one too many of them.
    roots: Vec<Vec<usize>>,
}

struct Choice {
    op: Op,
    sources: Vec<Origin>,
}

impl Choices {
    fn of(&mut self, op: Op, ty: &MemRefType) -> usize {
        *self.numbers.entry((op, ty.element)).or_insert_with(|| {
            self.all.push(Choice { op, sources: Vec::new() });
            self.all.len() - 1
        })
    }

    /// The roots that flow into an origin, in order. All sources must be known by now.
    pub(crate) fn candidates(&mut self, ir: &Ir, origin: Origin) -> Result<Vec<usize>> {
        let choice = match origin {
            Origin::Root(root) => return Ok(vec![root]),
            Origin::Choice(choice) => choice,
        };
        // Going in order, a search leads on only to the choices inside an op's own regions.
        while self.roots.len() <= choice {
            self.roots.push(self.search(self.roots.len()));
        }
        let (op, roots) = (self.all[choice].op, &self.roots[choice]);
        let fits = roots.len() <= MAX_CANDIDATES;
        ensure!(ir, op, fits, "chooses between more than {MAX_CANDIDATES} buffers");
        Ok(roots.clone())
    }

    fn search(&self, start: usize) -> Vec<usize> {
        let (mut roots, mut seen) = (BTreeSet::new(), HashSet::new());
        let mut pending = vec![Origin::Choice(start)];
        while let Some(origin) = pending.pop() {
            match origin {
                Origin::Root(root) => _ = roots.insert(root),
                Origin::Choice(choice) if seen.insert(choice) => match self.roots.get(choice) {
                    Some(known) => roots.extend(known),
                    None => pending.extend(&self.all[choice].sources),
                },
                Origin::Choice(_) => {}
            }
        }
        roots.into_iter().take(MAX_CANDIDATES + 1).collect()
    }

    /// All iterations share the memory of an allocation, so none may pass it to the next.
    pub(crate) fn check_lifetimes(&mut self, ir: &Ir, roots: &[Root]) -> Result {
        for choice in 0..self.all.len() {
            let op = self.all[choice].op;
            if op.is::<For>(ir) || op.is::<While>(ir) {
                let is_inside = |home| op.regions(ir).iter().any(|body| body.encloses(ir, home));
                let candidates = self.candidates(ir, Origin::Choice(choice))?;
                let escapes = candidates.iter().filter_map(|&root| roots[root].home).any(is_inside);
                ensure!(ir, op, !escapes, "carries memory that one of its iterations allocates");
            }
        }
        Ok(())
    }
}

/// The type of a memref whose numbers can be passed in its place.
fn passable(ir: &Ir, op: Op, memref: Value) -> Result<MemRefType> {
    let ty = memref.ty(ir).get::<MemRefType>(ir).filter(|ty| strides(ir, ty).is_some());
    ty.cloned().ok_or_else(|| op.error(ir, "passes on a memref without a rank or without strides"))
}

/// How many numbers stand for a memref: which root it is, and what its type leaves open.
fn number_count(ir: &Ir, ty: &MemRefType) -> usize {
    1 + Geometry::dynamic_count(ir, ty)
}

impl Flattener<'_> {
    pub(crate) fn choice(&mut self, ir: &mut Ir, op: Op) -> Result {
        if op.is::<Yield>(ir) || op.is::<Condition>(ir) {
            let owner = op.parent(ir).expect("a terminator is inside an op");
            return self.pass_numbers(ir, op, owner);
        } else if !op.regions(ir).is_empty() {
            return self.region_op(ir, op);
        }
        let (result, b) = (op.result(ir), &mut ir.builder_before(op));
        let ty = passable(b, op, result)?;
        let numbers = match op.get::<Select>(b) {
            Some(select) => {
                let condition = select.condition(b);
                let on_true = self.numbers(b, op, select.true_value(b))?;
                let on_false = self.numbers(b, op, select.false_value(b))?;
                let pick = |(on_true, on_false)| Select::build(b, condition, on_true, on_false);
                on_true.into_iter().zip(on_false).map(pick).collect()
            }
            None => vec![ZERO.to_value(b); number_count(b, &ty)],
        };
        let view = self.chosen(b, op, &ty, &mut numbers.into_iter());
        self.views.insert(result, view);
        self.obsolete.push(op);
        Ok(())
    }

    /// The numbers that stand for a memref which flows into `owner`.
    fn numbers(&mut self, b: &mut Builder, owner: Op, memref: Value) -> Result<Vec<Value>> {
        let (ty, view) = (passable(b, owner, memref)?, self.view(b, owner, memref)?);
        let choice = self.choices.of(owner, &ty);
        self.choices.all[choice].sources.push(view.origin);
        let numbers = [vec![view.which], view.geometry.dynamic_parts(b, &ty)].concat();
        Ok(numbers.into_iter().map(|number| number.to_value(b)).collect())
    }

    /// The view of a memref that comes out of `owner`, from the next few numbers.
    fn chosen(
        &mut self,
        b: &mut Builder,
        owner: Op,
        ty: &MemRefType,
        numbers: &mut impl Iterator<Item = Value>,
    ) -> View {
        let mut next = || Mixed::Dynamic(numbers.next().expect("there are enough numbers"));
        let (origin, which) = (Origin::Choice(self.choices.of(owner, ty)), next());
        View { origin, which, geometry: Geometry::of_type(b, ty, |_| next()) }
    }

    /// Drops the memrefs from an op's last operands, and adds their numbers at the end.
    fn pass_numbers(&mut self, ir: &mut Ir, op: Op, owner: Op) -> Result {
        let Some(group) = op.kind(ir).signature().operands.len().checked_sub(1) else {
            return Ok(());
        };
        let (memrefs, mut passed): (Vec<Value>, Vec<Value>) =
            op.operand_group(ir, group).iter().partition(|value| is_memref(ir, value.ty(ir)));
        for memref in memrefs {
            passed.extend(self.numbers(&mut ir.builder_before(op), owner, memref)?);
        }
        ir.set_operand_group(op, group, &passed);
        Ok(())
    }

    /// Replaces an op with regions by one that has numbers in place of memrefs, after all others.
    fn region_op(&mut self, ir: &mut Ir, old: Op) -> Result {
        let (memrefs, others): (Vec<Value>, Vec<Value>) =
            old.results(ir).partition(|result| is_memref(ir, result.ty(ir)));
        let mut types = Vec::from_iter(others.iter().map(|result| result.ty(ir)));
        for &memref in &memrefs {
            types.extend(vec![Type::INDEX; number_count(ir, &passable(ir, old, memref)?)]);
        }
        let new = with_result_types(ir, old, &types);
        self.pass_numbers(ir, new, new)?;
        let entries = new.regions(ir).iter().filter_map(|region| region.entry(ir));
        for block in Vec::from_iter(entries) {
            self.take_numbers(ir, new, block)?;
        }
        let mut results = new.results(ir);
        others.into_iter().zip(&mut results).for_each(|(old, new)| ir.replace_uses(old, new));
        for memref in memrefs {
            self.stand_in(&mut ir.builder_before(old), new, memref, &mut results)?;
        }
        ir.erase_op(old);
        Ok(())
    }

    /// Drops the memrefs from a block's arguments, and adds their numbers at the end.
    fn take_numbers(&mut self, ir: &mut Ir, owner: Op, block: Block) -> Result {
        let (args, loc) = (block.args(ir).to_vec(), owner.loc(ir));
        let is_dropped = Vec::from_iter(args.iter().map(|arg| is_memref(ir, arg.ty(ir))));
        let b = &mut ir.builder(InsertPoint::start(ir, block), loc);
        for (&memref, _) in args.iter().zip(&is_dropped).filter(|pair| *pair.1) {
            let count = number_count(b, &passable(b, owner, memref)?);
            let numbers = Vec::from_iter((0..count).map(|_| b.add_arg(block, Type::INDEX, loc)));
            self.stand_in(b, owner, memref, &mut numbers.into_iter())?;
        }
        ir.retain_args(block, |index| is_dropped.get(index) != Some(&true));
        Ok(())
    }

    /// Hands the uses of a memref that is about to go to a value that lasts until they have gone.
    fn stand_in(
        &mut self,
        b: &mut Builder,
        owner: Op,
        memref: Value,
        numbers: &mut impl Iterator<Item = Value>,
    ) -> Result {
        let (ty, passable) = (memref.ty(b), passable(b, owner, memref)?);
        let (view, stand_in) = (self.chosen(b, owner, &passable, numbers), Poison::create(b, ty));
        let value = stand_in.result(b);
        b.replace_uses(memref, value);
        self.views.insert(value, view);
        self.obsolete.push(*stand_in);
        Ok(())
    }
}

/// Creates an op like another, before it, and moves that one's blocks into it.
fn with_result_types(ir: &mut Ir, old: Op, result_types: &[Type]) -> Op {
    let mut regions = old.regions(ir).to_vec();
    for region in &mut regions {
        let from = std::mem::replace(region, ir.create_region());
        ir.move_blocks(from, BlockPoint::End(*region));
    }
    let (operands, attrs) = (old.operands(ir).to_vec(), old.attrs(ir).to_vec());
    let segments = old.segments(ir).to_vec();
    let new = NewOp {
        segments: &segments,
        attrs: &attrs,
        regions: &regions,
        discardable: old.discardable(ir),
        ..NewOp::new(old.kind(ir), &operands, result_types)
    };
    ir.builder_before(old).create(new)
}
