//! Memrefs that are chosen at run time, or carried by a loop.

use gyre_arith::Select;
use gyre_ir_core::types::MemRefType;
use gyre_ir_core::types::constraints::is_memref;
use gyre_ir_core::{Block, Builder, InsertPoint, Ir, Op, Result, Traits, Type, Value, ensure};
use gyre_memref::layout::strides;
use gyre_shapes::Mixed;
use gyre_ub::Poison;

use crate::geometry::{Geometry, ZERO};
use crate::state::Flattener;
use crate::view::{Origin, View};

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
        if op.has(ir, Traits::TERMINATOR) {
            let owner = op.parent(ir).expect("a terminator is inside an op");
            return self.pass_numbers(ir, op, owner);
        } else if !op.regions(ir).is_empty() {
            return self.region_op(ir, op);
        }
        let result = op.result(ir);
        let b = &mut ir.builder_before(op);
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
        let ty = passable(b, owner, memref)?;
        let view = self.view(b, owner, memref)?;
        let choice = self.choices.of(owner, &ty);
        self.choices.add_source(choice, view.origin);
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
        let origin = Origin::Choice(self.choices.of(owner, ty));
        let which = next();
        View { origin, which, geometry: Geometry::of_type(b, ty, |_| next()) }
    }

    /// Drops the memrefs from what an op forwards, and adds their numbers at the end.
    fn pass_numbers(&mut self, ir: &mut Ir, op: Op, owner: Op) -> Result {
        let takes_view = op.control_operands(ir).any(|value| self.views.contains_key(&value));
        ensure!(ir, op, !takes_view, "takes a buffer that it doesn't forward");
        let Some(group) = op.kind(ir).forwarded_group() else { return Ok(()) };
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
        let new = ir.builder_before(old).rebuild(old, &types);
        self.pass_numbers(ir, new, new)?;
        let entries = new.regions(ir).iter().filter_map(|region| region.entry(ir));
        for block in Vec::from_iter(entries) {
            self.take_numbers(ir, new, block)?;
        }
        let mut results = new.results(ir);
        others.into_iter().zip(&mut results).for_each(|(old, new)| ir.replace_uses(old, new));
        for memref in memrefs {
            self.replace_by_placeholder(&mut ir.builder_before(old), new, memref, &mut results)?;
        }
        ir.erase_op(old);
        Ok(())
    }

    /// Drops the memrefs from a block's arguments, and adds their numbers at the end.
    fn take_numbers(&mut self, ir: &mut Ir, owner: Op, block: Block) -> Result {
        let args = block.args(ir).to_vec();
        let loc = owner.loc(ir);
        let is_dropped = Vec::from_iter(args.iter().map(|arg| is_memref(ir, arg.ty(ir))));
        let b = &mut ir.builder(InsertPoint::start(ir, block), loc);
        for (&memref, _) in args.iter().zip(&is_dropped).filter(|pair| *pair.1) {
            let count = number_count(b, &passable(b, owner, memref)?);
            let numbers = Vec::from_iter((0..count).map(|_| b.add_arg(block, Type::INDEX, loc)));
            self.replace_by_placeholder(b, owner, memref, &mut numbers.into_iter())?;
        }
        ir.retain_args(block, |index| is_dropped.get(index) != Some(&true));
        Ok(())
    }

    /// Hands the uses of a memref that is about to go to a placeholder, which has its view.
    fn replace_by_placeholder(
        &mut self,
        b: &mut Builder,
        owner: Op,
        memref: Value,
        numbers: &mut impl Iterator<Item = Value>,
    ) -> Result {
        let ty = memref.ty(b);
        let view = self.chosen(b, owner, &passable(b, owner, memref)?, numbers);
        let placeholder = Poison::create(b, ty);
        let value = placeholder.result(b);
        b.replace_uses(memref, value);
        self.views.insert(value, view);
        self.obsolete.push(*placeholder);
        Ok(())
    }
}
