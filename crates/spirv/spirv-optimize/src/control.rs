//! Needless phis, decided branches, loops of one trip, and selections that cost more than both of
//! their sides.

use gyre_ir_core::{Block, Effects, InsertPoint, Int, Ir, Op, Traits, Type, Value};
use gyre_rewrite_driver::{Arrival, Step, Visitor, lanes};
use gyre_spirv_dialect::enums::SelectionControl;
use gyre_spirv_dialect::ops::*;
use gyre_spirv_dialect::types;
use smallvec::SmallVec;

use crate::constructs::merge_of;
use crate::counter::Counter;
use crate::unroll::Straight;

/// The most instructions that run in vain when a selection is flattened, both sides together.
const MOST_SPECULATED: usize = 6;

type Values = SmallVec<[Value; 4]>;

/// It leaves unused arguments and results to [`crate::dead_code`].
pub(crate) struct Control;

impl Visitor for Control {
    fn enter(&mut self, ir: &mut Ir, arrival: Arrival) {
        for index in 0..arrival.block.args(ir).len() {
            let arg = arrival.block.args(ir)[index];
            if let Some(value) = only_value(arrival.passed(ir, index).filter(|&it| it != arg)) {
                ir.replace_uses(arg, value);
            }
        }
    }

    #[inline]
    fn visit(&mut self, ir: &mut Ir, op: Op) -> Step {
        let decided = op.get(ir).and_then(|op| take_decided_path(ir, op));
        Step::changed_if(decided.or_else(|| take_only_trip(ir, op.get(ir)?)).is_some())
    }

    fn finish(&mut self, ir: &mut Ir, op: Op) -> Step {
        let Some(merge) = merge_of(ir, op) else { return Step::Kept };
        for (index, result) in op.results(ir).enumerate() {
            let value = merge.values(ir)[index];
            if value.block(ir).and_then(|block| block.parent(ir)) != Some(op) {
                ir.replace_uses(result, value);
            }
        }
        Step::changed_if(op.get(ir).and_then(|op| flatten(ir, op)).is_some())
    }
}

fn only_value(mut values: impl Iterator<Item = Value>) -> Option<Value> {
    values.next().filter(|&first| values.all(|value| value == first))
}

/// A way through a selection that has at most one block.
struct Path {
    block: Option<Block>,
    /// What it passes to the merge block.
    passed: Values,
}

impl Path {
    fn of(ir: &Ir, op: Selection, choice: Op, edge: usize) -> Option<Self> {
        let start = choice.edges(ir)[edge].target;
        let merge = op.merge_block(ir)?;
        if start == merge {
            return Some(Self { block: None, passed: choice.edge_args(ir, edge).into() });
        }
        let jump = start.last(ir)?.get::<Branch>(ir)?;
        let is_direct = jump.target(ir) == merge && start.args(ir).is_empty();
        is_direct.then(|| Self { block: Some(start), passed: jump.operands(ir).into() })
    }

    fn ops(&self, ir: &Ir) -> impl Iterator<Item = Op> {
        let ops = self.block.into_iter().flat_map(|block| block.ops(ir));
        ops.filter(|op| !op.has(ir, Traits::TERMINATOR))
    }

    fn move_before(&self, ir: &mut Ir, op: Selection) {
        if let Some(block) = self.block {
            ir.erase_op(block.last(ir).expect("it ends with a branch"));
            ir.move_ops(block, InsertPoint::Before(*op));
        }
    }
}

/// The terminator of a selection's header, if the header has no other op.
fn choice(ir: &Ir, op: Selection) -> Option<Op> {
    op.header_block(ir)?.first(ir).filter(|first| !first.edges(ir).is_empty())
}

/// Erases a selection, given what arrives at its merge block.
fn replace(ir: &mut Ir, op: Selection, merge: Merge, arrived: &[Value]) {
    let block = merge.block(ir).expect("it is in the selection");
    (0..arrived.len()).for_each(|index| ir.replace_uses(block.args(ir)[index], arrived[index]));
    ir.replace_op(*op, &Values::from(merge.values(ir)));
}

fn take_decided_path(ir: &mut Ir, op: Selection) -> Option<()> {
    let choice = choice(ir, op)?;
    let edge = match choice.get::<Switch>(ir) {
        Some(switch) => {
            let selector: Int = lanes::uniform(ir, switch.selector(ir))?;
            let is_taken = |case: Int| case.unsigned() == selector.unsigned();
            switch.values(ir).position(is_taken).map_or(0, |case| case + 1)
        }
        None => {
            let condition = choice.get::<BranchConditional>(ir)?.condition(ir);
            usize::from(!lanes::uniform::<bool>(ir, condition)?)
        }
    };
    let path = Path::of(ir, op, choice, edge)?;
    let merge = merge_of(ir, *op)?;
    path.move_before(ir, op);
    replace(ir, op, merge, &path.passed);
    Some(())
}

fn take_only_trip(ir: &mut Ir, op: Loop) -> Option<()> {
    let counter = Counter::of(ir, op)?;
    let trips = counter.trips(ir, 1)?;
    Straight::of(ir, counter).map(|straight| straight.replace_by_copies(ir, trips))
}

fn flatten(ir: &mut Ir, op: Selection) -> Option<()> {
    let choice = choice(ir, op)?.get::<BranchConditional>(ir)?;
    let paths = [Path::of(ir, op, *choice, 0)?, Path::of(ir, op, *choice, 1)?];
    let ops = || paths.iter().flat_map(|path| path.ops(ir));
    let is_selectable = |ty: Type| types::is_scalar(ir, ty) || types::is_vector(ir, ty);
    let pays = ops().take(4 * MOST_SPECULATED + 1).count() <= 4 * MOST_SPECULATED
        && ops().all(|op| is_cheap_and_total(ir, op))
        && ops().filter(|op| !op.is::<Constant>(ir)).count() <= MOST_SPECULATED
        && paths[0].passed.iter().all(|value| is_selectable(value.ty(ir)))
        && choice.on_true(ir) != choice.on_false(ir)
        && !op.control(ir).contains(SelectionControl::DONT_FLATTEN);
    let merge = merge_of(ir, *op).filter(|_| pays)?;
    let condition = choice.condition(ir);

    paths.iter().for_each(|path| path.move_before(ir, op));
    let builder = &mut ir.builder_before(*op);
    let sides = paths[0].passed.iter().zip(&paths[1].passed);
    let chosen: Values =
        sides.map(|(&x, &y)| Select::lane_by_lane(builder, condition, x, y)).collect();
    replace(ir, op, merge, &chosen);
    Some(())
}

/// Whether an op is about one machine instruction, and defined for all operands.
fn is_cheap_and_total(ir: &Ir, op: Op) -> bool {
    if let Some(shift) = op.get::<Shift>(ir) {
        let width = shift.lhs(ir).ty(ir).scalar(ir).bit_width(ir).unwrap_or(0);
        let fits = |distance: Int| distance.unsigned() < width.into();
        return op.discardable(ir).is_none() && lanes::all(ir, shift.rhs(ir), fits);
    }
    // A decoration of integer arithmetic may forbid overflow.
    let wraps = op.is::<IntegerArithmetic>(ir) || op.is::<SNegate>(ir);
    let kinds = [Constant::KIND, Select::KIND, Not::KIND, LogicalNot::KIND, Bitcast::KIND];
    let floats = [FAdd::KIND, FSub::KIND, FMul::KIND, FNegate::KIND];
    let is_cheap = wraps && op.discardable(ir).is_none()
        || kinds.contains(&op.kind(ir))
        || floats.contains(&op.kind(ir))
        || op.is::<Bitwise>(ir)
        || op.is::<Logical>(ir)
        || op.is::<IntegerComparison>(ir)
        || op.is::<FloatComparison>(ir)
        || op.is::<IntegerResize>(ir)
        || op.is::<IntegerToFloat>(ir)
        || op.is::<CompositeExtract>(ir);
    is_cheap && op.own_effects(ir) == Effects::Pure
}
