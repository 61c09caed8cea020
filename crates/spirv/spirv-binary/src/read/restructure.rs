//! Functions that break, continue or otherwise leave several constructs at once. Their control
//! flow is built anew, with flags in place of those branches.

use gyre_ir_core::{
    Block, BlockPoint, Builder, Cloner, InsertPoint, Ir, Op, Region, Result, Type, Value, recursive,
};
use gyre_spirv_dialect::enums::{LoopControl, SelectionControl, StorageClass};
use gyre_spirv_dialect::ops;
use gyre_spirv_dialect::types::{self, ImageType, SampledImageType};
use gyre_structurize::{Arm, Case, ControlFlow, Exit, Loop, structurize};
use hashbrown::{HashMap, HashSet};

use super::constructs::{Construct, Kind};

/// Structures a valid function whose constructs have not been nested.
pub(super) fn restructure(ir: &mut Ir, function: ops::Func, constructs: &[Construct]) -> Result {
    let body = function.body(ir);
    let header =
        |it: &Construct| if let Kind::Loop { header, .. } = it.kind { header } else { it.start };
    let by_header = constructs.iter().map(|construct| (header(construct), *construct)).collect();
    let result_type = function.as_function().signature(ir).results.first().copied();
    let dialect = Spirv { ties: ties(ir, body, &by_header), by_header, result_type };
    repeat_handles(ir, body);
    structurize(ir, body, &dialect)
}

/// Ends a block that is never executed, in a way that a first block may.
pub(super) fn return_anything(b: &mut Builder, result_type: Option<Type>) {
    match result_type.map(|ty| ops::Undef::build(b, ty)) {
        Some(value) => _ = ops::ReturnValue::create(b, value),
        None => _ = ops::Return::create(b),
    }
}

/// The blocks that break or return, each with the header of the loop that it is in. Invocations run
/// them in the round in which they get there, which shows in subgroup operations.
fn ties(ir: &Ir, body: Region, by_header: &HashMap<Block, Construct>) -> HashMap<Block, Block> {
    let (mut ties, mut seen, mut outer_loops) = (HashMap::new(), HashSet::new(), HashMap::new());
    let mut pending = Vec::from_iter(body.entry(ir).map(|entry| (entry, None)));
    while let Some((block, mut within)) = pending.pop() {
        if !seen.insert(block) {
            continue;
        }
        if let Some(&Construct { kind: Kind::Loop { .. }, merge, .. }) = by_header.get(&block)
            && block.incoming_edges(ir) > 1
        {
            outer_loops.insert(block, within.replace((block, merge)));
        }
        let targets = block.edges(ir).iter().map(|edge| edge.target);
        if let Some((header, _)) =
            within.filter(|(_, merge)| targets.clone().all(|it| it == *merge))
        {
            ties.insert(block, header);
        }
        pending.extend(targets.map(|target| match within {
            Some((header, merge)) if target == merge => (target, outer_loops[&header]),
            _ => (target, within),
        }));
    }
    ties
}

/// Gives each block its own pointers and images, since those can't be the results of phis.
fn repeat_handles(ir: &mut Ir, body: Region) {
    let all = body.blocks(ir).skip(1).flat_map(|block| block.ops(ir));
    for op in Vec::from_iter(all.filter(|&op| can_repeat(ir, op))) {
        for operand in Vec::from_iter(op.result(ir).uses(ir)) {
            let user = operand.user(ir);
            if user.block(ir) != op.block(ir) {
                let copy = repeated(ir, op.result(ir), user);
                ir.set_use(operand, copy);
            }
        }
    }
}

/// Whether an op is a part of getting a pointer or an image, and gives the same at any later time.
fn can_repeat(ir: &Ir, op: Op) -> bool {
    let loads_image = |load: ops::Load| {
        let (from, ty) = (load.pointer(ir).ty(ir), load.value(ir).ty(ir));
        types::storage_class(ir, from) == Some(StorageClass::UniformConstant)
            && (ty.is::<ImageType>(ir) || ty.is::<SampledImageType>(ir))
    };
    [ops::AccessChain::KIND, ops::AddressOf::KIND, ops::Constant::KIND].contains(&op.kind(ir))
        || op.get(ir).is_some_and(loads_image)
}

/// A copy of a value before an op, if it can be repeated. Each access chain leads further into a
/// type, so this goes no deeper than types do.
#[recursive]
fn repeated(ir: &mut Ir, value: Value, before: Op) -> Value {
    let Some(op) = value.defining_op(ir).filter(|&op| can_repeat(ir, op)) else { return value };
    let copy = Cloner::within().clone_op(ir, op, InsertPoint::Before(before));
    for operand in copy.operand_uses(ir) {
        let value = repeated(ir, operand.value(ir), copy);
        ir.set_use(operand, value);
    }
    copy.result(ir)
}

struct Spirv {
    by_header: HashMap<Block, Construct>,
    ties: HashMap<Block, Block>,
    result_type: Option<Type>,
}

impl ControlFlow for Spirv {
    fn exit(&self, ir: &Ir, terminator: Op) -> Exit {
        if terminator.is::<ops::Branch>(ir) {
            Exit::Jump
        } else if let Some(branch) = terminator.get::<ops::BranchConditional>(ir) {
            Exit::Branch(branch.condition(ir))
        } else if let Some(switch) = terminator.get::<ops::Switch>(ir) {
            Exit::Switch(switch.selector(ir), switch.values(ir).map(|key| key.unsigned()).collect())
        } else if terminator.is::<ops::Unreachable>(ir) {
            Exit::Unreachable
        } else {
            Exit::Stop
        }
    }

    fn declared_loop(&self, block: Block) -> Option<Block> {
        self.ties.get(&block).copied()
    }

    fn integer(&self, b: &mut Builder, ty: Type, value: u32) -> Value {
        ops::Constant::integer(b, ty, value.into())
    }

    fn undefined(&self, b: &mut Builder, ty: Type) -> Value {
        ops::Undef::build(b, ty)
    }

    fn not(&self, b: &mut Builder, value: Value) -> Value {
        ops::LogicalNot::build(b, value)
    }

    fn equal(&self, b: &mut Builder, lhs: Value, rhs: Value) -> Value {
        ops::IEqual::build(b, lhs, rhs)
    }

    fn select(&self, b: &mut Builder, condition: Value, on_true: Value, on_false: Value) -> Value {
        ops::Select::build(b, condition, on_true, on_false)
    }

    fn branch(&self, b: &mut Builder, origin: Option<Block>, on: Value, arms: [Arm; 2]) -> Op {
        let [on_true, on_false] = [arms[0].block, arms[1].block];
        self.selection(b, origin, arms.into(), |b| {
            ops::BranchConditional::create(b, on, on_true, &[], on_false, &[]);
        })
    }

    fn switch(
        &self,
        b: &mut Builder,
        origin: Option<Block>,
        on: Value,
        cases: Vec<Case>,
        default: Arm,
    ) -> Op {
        let each = cases
            .iter()
            .flat_map(|case| case.keys.iter().map(|&key| (key, (case.arm.block, &[][..]))));
        let ((keys, targets), otherwise): ((Vec<_>, Vec<_>), _) = (each.unzip(), default.block);
        let arms = cases.into_iter().map(|case| case.arm).chain([default]).collect();
        self.selection(b, origin, arms, |b| {
            ops::Switch::with_cases(b, on, (otherwise, &[]), &keys, &targets);
        })
    }

    /// The first half dominates all that follows, so its values need no phis.
    fn repeat(
        &self,
        b: &mut Builder,
        Loop { header, inits, before, condition, after }: Loop,
    ) -> Op {
        let control = match self.by_header.get(&header) {
            Some(&Construct { kind: Kind::Loop { control, .. }, .. }) => control,
            _ => LoopControl::NONE,
        };
        let op = ops::Loop::create(b, control, &before.types(b));
        let [entry, body, latch, merge] = [(); 4].map(|()| b.create_block());
        let region = op.body(b);
        for block in [entry, before.block, body, latch, merge] {
            b.move_block(block, BlockPoint::End(region));
        }
        let end = InsertPoint::End;
        b.with_point(end(entry), |b| ops::Branch::create(b, before.block, &inits));
        b.with_point(end(before.block), |b| {
            ops::BranchConditional::create(b, condition, body, &[], merge, &[])
        });
        b.with_point(end(latch), |b| ops::Branch::create(b, before.block, &after.values));
        b.inline_block(after.block, &before.values, end(body));
        b.with_point(end(body), |b| ops::Branch::create(b, latch, &[]));
        b.with_point(end(merge), |b| ops::Merge::create(b, &before.values));
        *op
    }

    fn unreachable(&self, b: &mut Builder) {
        return_anything(b, self.result_type);
    }
}

impl Spirv {
    fn selection(
        &self,
        b: &mut Builder,
        origin: Option<Block>,
        arms: Vec<Arm>,
        choose: impl FnOnce(&mut Builder),
    ) -> Op {
        let control = match origin.and_then(|block| self.by_header.get(&block)) {
            Some(&Construct { kind: Kind::Selection(control), .. }) => control,
            _ => SelectionControl::NONE,
        };
        let types = arms[0].types(b);
        let op = ops::Selection::create(b, control, &types);
        let region = op.body(b);
        let [header, merge] = [&[][..], &types].map(|types| b.append_block(region, types));
        b.with_point(InsertPoint::End(header), choose);
        for Arm { block, values } in arms {
            b.move_block(block, BlockPoint::Before(merge));
            if block.terminator(b).is_none() {
                b.with_point(InsertPoint::End(block), |b| ops::Branch::create(b, merge, &values));
            }
        }
        let results = merge.args(b).to_vec();
        b.with_point(InsertPoint::End(merge), |b| ops::Merge::create(b, &results));
        *op
    }
}
