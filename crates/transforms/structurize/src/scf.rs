//! From `cf` to `scf`.

use gyre_arith::{CmpI, Constant, IndexCast, IntPredicate, Select, XOrI};
use gyre_cf::{Br, CondBr, Switch};
use gyre_ir_core::{
    Block, BlockPoint, Builder, InsertPoint, Int, Ir, Op, Region, Result, Traits, Type, Value,
};
use gyre_passes::{PassDef, pass};
use gyre_scf::{Condition, ExecuteRegion, If, IndexSwitch, While, Yield};
use gyre_ub::{Poison, Unreachable};

use crate::{Arm, Case, ControlFlow, Exit, Loop, structurize};

/// `--lift-cf-to-scf`.
pub static LIFT_CF_TO_SCF: PassDef =
    PassDef::new("lift-cf-to-scf", "Turn branches between blocks into ops of scf", |_, _| {
        pass(lift_cf_to_scf)
    })
    .only_if(|_, census| census.has_branches())
    .on_parts();

/// [Structures](structurize) each region in an op that has several blocks, unless they are linked
/// by branches of another dialect than `cf`. Without such regions, it only walks the op.
///
/// A region that is never left ends with `ub.unreachable`, or in an `scf.execute_region` with a
/// yield of poison.
///
/// # Errors
/// As [`structurize`].
pub fn lift_cf_to_scf(ir: &mut Ir, root: Op) -> Result {
    let regions = root.walk(ir).flat_map(|op| op.regions(ir)).copied();
    let regions = Vec::from_iter(regions.filter(|&region| is_graph_of_cf(ir, region)));
    // Inner regions come first, since those in unreachable blocks are erased with the outer one.
    regions.into_iter().rev().try_for_each(|region| structurize(ir, region, &Scf))
}

fn is_graph_of_cf(ir: &Ir, region: Region) -> bool {
    let is_known = |last: Op| {
        last.edges(ir).is_empty()
            || last.is::<Br>(ir)
            || last.is::<CondBr>(ir)
            || last.is::<Switch>(ir)
    };
    region.entry(ir) != region.last(ir)
        && region.parent(ir).is_some_and(|op| !op.has(ir, Traits::FIXED_BLOCKS))
        && region.blocks(ir).all(|block| block.last(ir).is_some_and(is_known))
}

struct Scf;

impl ControlFlow for Scf {
    fn exit(&self, ir: &Ir, terminator: Op) -> Exit {
        if terminator.is::<Br>(ir) {
            Exit::Jump
        } else if let Some(branch) = terminator.get::<CondBr>(ir) {
            Exit::Branch(branch.condition(ir))
        } else if let Some(switch) = terminator.get::<Switch>(ir) {
            Exit::Switch(switch.flag(ir), switch.values(ir).map(|key| key.unsigned()).collect())
        } else if terminator.is::<Unreachable>(ir) {
            Exit::Unreachable
        } else {
            Exit::Return
        }
    }

    fn integer(&self, b: &mut Builder, ty: Type, value: u32) -> Value {
        Constant::integer(b, ty, value.into())
    }

    fn undefined(&self, b: &mut Builder, ty: Type) -> Value {
        Poison::build(b, ty)
    }

    fn not(&self, b: &mut Builder, value: Value) -> Value {
        let one = Constant::bool(b, true);
        XOrI::build(b, value, one)
    }

    fn equal(&self, b: &mut Builder, lhs: Value, rhs: Value) -> Value {
        CmpI::build(b, lhs, rhs, IntPredicate::Eq)
    }

    fn select(&self, b: &mut Builder, condition: Value, on_true: Value, on_false: Value) -> Value {
        Select::build(b, condition, on_true, on_false)
    }

    fn branch(&self, b: &mut Builder, _: Option<Block>, on: Value, arms: [Arm; 2]) -> Op {
        let [then_arm, else_arm] = arms;
        let op = If::create(b, on, &then_arm.types(b));
        attach(b, then_arm, op.then_region(b));
        if !else_arm.values.is_empty() || else_arm.block.first(b).is_some() {
            attach(b, else_arm, op.else_region(b));
        }
        *op
    }

    fn switch(
        &self,
        b: &mut Builder,
        _: Option<Block>,
        on: Value,
        cases: Vec<Case>,
        default: Arm,
    ) -> Op {
        let (selector, keys) = self.selector(b, on, &cases);
        let op = IndexSwitch::create(b, selector, keys, &default.types(b), cases.len());
        let arms = std::iter::once(default).chain(cases.into_iter().map(|case| case.arm));
        for (index, arm) in arms.enumerate() {
            attach(b, arm, op.regions(b)[index]);
        }
        *op
    }

    fn repeat(&self, b: &mut Builder, Loop { inits, before, condition, after, .. }: Loop) -> Op {
        let op = While::create(b, &inits, &before.types(b));
        let region = op.before(b);
        b.move_block(before.block, BlockPoint::End(region));
        b.with_point(InsertPoint::End(before.block), |b| {
            Condition::create(b, condition, &before.values)
        });
        attach(b, after, op.after(b));
        *op
    }

    fn unreachable(&self, b: &mut Builder) {
        let parent = b.at.block(b).and_then(|block| block.parent(b)?.get::<ExecuteRegion>(b));
        let Some(parent) = parent else {
            Unreachable::create(b);
            return;
        };
        let poison = Vec::from_iter(parent.outputs(b).map(|value| Poison::build(b, value.ty(b))));
        Yield::create(b, &poison);
    }
}

impl Scf {
    /// An `index` that tells the cases apart, and its value for each. A region of the op has only
    /// one key, and an `index` may have only 32 bits, so other switches look up a position first.
    fn selector(&self, b: &mut Builder, on: Value, cases: &[Case]) -> (Value, Vec<i64>) {
        let ty = on.ty(b);
        let width = ty.bit_width(b).expect("a switch is on an integer");
        if width <= 32 && cases.iter().all(|case| case.keys.len() == 1) {
            let keys = cases.iter().map(|case| Int::new(case.keys[0], width).signed()).collect();
            return (IndexCast::build(b, on, Type::INDEX), keys);
        }
        let mut selector = Constant::index(b, cases.len() as i64);
        for (position, case) in (0..).zip(cases) {
            let position = Constant::index(b, position);
            for &key in &case.keys {
                let key = Constant::integer(b, ty, key as i64);
                let is_equal = self.equal(b, on, key);
                selector = self.select(b, is_equal, position, selector);
            }
        }
        (selector, (0..cases.len() as i64).collect())
    }
}

fn attach(b: &mut Builder, arm: Arm, region: Region) {
    b.move_block(arm.block, BlockPoint::End(region));
    b.with_point(InsertPoint::End(arm.block), |b| Yield::create(b, &arm.values));
}
