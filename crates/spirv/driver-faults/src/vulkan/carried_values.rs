//! Carrying only scalar numbers around loops.
//!
//! NVIDIA's driver crashes on many loops whose header has a phi of a boolean. Where invocations
//! leave a loop at different times, Mesa 22.3 goes on changing the vectors of those that have left.

use gyre_ir_core::{Block, Builder, InsertPoint, Ir, Op, OpView, Type, Value};
use gyre_spirv_dialect::ops::*;
use gyre_spirv_dialect::types;

use crate::driver::Driver;
use crate::fault::{Fault, Workaround};

pub(crate) static FAULT: Fault = Fault {
    name: "booleans and vectors that a loop carries",
    drivers: &[Driver::Nvidia, Driver::Lavapipe],
    workaround: Workaround::EachOp {
        kinds: &[&[Loop::KIND]],
        is_affected: |_, _| true,
        apply: |ir, op| make_scalar(ir, Loop::assume(op)),
    },
};

fn make_scalar(ir: &mut Ir, op: Loop) {
    let Some(header) = op.header_block(ir) else { return };
    let args = header.args(ir).to_vec();
    let may_diverge = !has_constant_trips(ir, op);
    let is_affected = |arg: &Value| {
        let ty = arg.ty(ir);
        ty.scalar(ir) == Type::I1 || may_diverge && types::is_vector(ir, ty)
    };
    let affected = Vec::from_iter(args.iter().map(is_affected));
    if !affected.contains(&true) {
        return;
    }
    let branches = op.body(ir).blocks(ir).filter_map(|block| block.last(ir));
    for branch in Vec::from_iter(branches) {
        pass_scalars(ir, branch, header, &affected);
    }
    for (&arg, _) in args.iter().zip(&affected).filter(|(_, is_affected)| **is_affected) {
        let joined = take_scalars(ir, header, arg);
        ir.replace_uses(arg, joined);
    }
    ir.retain_args(header, |index| affected.get(index) != Some(&true));
}

/// Whether the header only tests a counter that goes from one constant to another.
fn has_constant_trips(ir: &Ir, op: Loop) -> bool {
    let is_constant = |value: Value| value.defined_by::<Constant>(ir).is_some();
    let counts = || {
        let header = op.header_block(ir)?;
        let branch = header.last(ir)?.get::<BranchConditional>(ir)?;
        let test = branch.condition(ir).defined_by::<IntegerComparison>(ir)?;
        let position = header.args(ir).iter().position(|&arg| arg == test.lhs(ir))?;
        let passed = |block: Block| Some(block.last(ir)?.get::<Branch>(ir)?.operands(ir)[position]);
        let step = passed(op.continue_block(ir)?)?.defined_by::<IAdd>(ir)?;
        let bounds = [passed(op.body(ir).entry(ir)?)?, test.rhs(ir), step.rhs(ir)];
        let exits = Some(branch.on_false(ir)) == op.merge_block(ir);
        Some(exits && step.lhs(ir) == test.lhs(ir) && bounds.into_iter().all(is_constant))
    };
    counts() == Some(true)
}

/// The scalars go after the other values.
fn pass_scalars(ir: &mut Ir, branch: Op, header: Block, affected: &[bool]) {
    if branch.edges(ir).iter().all(|edge| edge.target != header) {
        return;
    }
    let mut successors =
        Vec::from_iter(branch.successors(ir).map(|(to, args)| (to, args.to_vec())));
    // The entry block may hold nothing but its branch.
    let block = branch.block(ir).expect("a branch is in a block");
    let place = if block.is_entry(ir) { block.parent(ir).unwrap_or(branch) } else { branch };
    let b = &mut ir.builder_before(place);
    for (_, args) in successors.iter_mut().filter(|(target, _)| *target == header) {
        let mut kept = Vec::new();
        let mut scalars = Vec::new();
        for (&value, &is_affected) in args.iter().zip(affected) {
            match is_affected {
                true => scalars.extend(split(b, value)),
                false => kept.push(value),
            }
        }
        *args = [kept, scalars].concat();
    }
    let successors = Vec::from_iter(successors.iter().map(|(target, args)| (*target, &args[..])));
    ir.set_successors(branch, &successors);
}

fn split(b: &mut Builder, mut value: Value) -> Vec<Value> {
    let ty = value.ty(b);
    if ty.scalar(b) == Type::I1 {
        let integers = ty.with_scalar(b, Type::I32);
        let [one, zero] = [1, 0].map(|number| Constant::integer(b, integers, number));
        value = Select::build(b, value, one, zero);
    }
    match types::lanes(b, ty) {
        1 => vec![value],
        lanes => (0..lanes as i32).map(|lane| CompositeExtract::at(b, value, &[lane])).collect(),
    }
}

/// Adds the arguments that [`split`] gives, and returns the value that they stand for.
fn take_scalars(ir: &mut Ir, header: Block, arg: Value) -> Value {
    let ty = arg.ty(ir);
    let loc = arg.loc(ir);
    let is_boolean = ty.scalar(ir) == Type::I1;
    let numbers = if is_boolean { ty.with_scalar(ir, Type::I32) } else { ty };
    let scalar = numbers.scalar(ir);
    let count = types::lanes(ir, ty);
    let lanes = Vec::from_iter((0..count).map(|_| ir.add_arg(header, scalar, loc)));
    let b = &mut ir.builder(InsertPoint::start(ir, header), loc);
    let value = match lanes[..] {
        [only] => only,
        _ => CompositeConstruct::build(b, &lanes, numbers),
    };
    if !is_boolean {
        return value;
    }
    let zero = Constant::integer(b, numbers, 0);
    INotEqual::build(b, value, zero)
}

#[test]
fn a_loop_carries_integers_and_lanes() {
    let ops = r#"
        spirv.func @f(%first: i1, %start: vector<2xf32>) "None" {
          spirv.mlir.loop {
            spirv.Branch ^header(%first, %start : i1, vector<2xf32>)
          ^header(%again: i1, %v: vector<2xf32>):
            spirv.BranchConditional %again, ^body, ^merge
          ^body:
            %stop = spirv.LogicalNot %again : i1
            spirv.Branch ^header(%stop, %v : i1, vector<2xf32>)
          ^merge:
            spirv.mlir.merge
          }
          spirv.Return
        }
    "#;
    insta::assert_snapshot!(crate::testing::avoid(&FAULT, ops));
}
