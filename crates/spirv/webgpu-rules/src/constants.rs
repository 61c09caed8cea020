//! Passing the constants that WGSL refuses through variables.
//!
//! WGSL evaluates an expression of constants when it compiles a shader. An overflow, a NaN, a
//! division by zero or an index out of bounds is an error there, even in code that never runs.

use gyre_ir_core::attrs::ArrayAttr;
use gyre_ir_core::{
    Attr, Builder, Effects, Float, Function, InsertPoint, Int, Ir, Op, PagedMap, Type, Value,
};
use gyre_rewrite_driver::lanes;
use gyre_spirv_dialect::enums::StorageClass;
use gyre_spirv_dialect::ops::*;
use gyre_spirv_dialect::types;

pub(super) fn hide_refused(ir: &mut Ir, module: Module) {
    for constant in Vec::from_iter(module.walk(ir).filter_map(|op| op.get::<Constant>(ir))) {
        if !is_finite(ir, constant.value(ir)) {
            replace_non_finite(ir, constant);
        }
    }
    let mut is_constant = PagedMap::<Value, bool>::default();
    for op in Vec::from_iter(module.walk(ir)) {
        let operands = op.operands(ir);
        let has_only_constants = operands.iter().all(|&operand| is_constant[operand]);
        if has_only_constants && only_arranges(ir, op) {
            is_constant[op.result(ir)] = true;
            continue;
        }
        let is_evaluated = has_only_constants && computes(ir, op);
        for position in 0..operands.len() {
            let operand = op.operands(ir)[position];
            if is_constant[operand]
                && (is_evaluated && position == 0 || is_refused(ir, op, position))
            {
                let hidden = through_variable(&mut ir.builder_before(op), operand);
                ir.set_operand(op, position, hidden);
            }
        }
    }
}

fn only_arranges(ir: &Ir, op: Op) -> bool {
    let kinds = [
        CompositeConstruct::KIND,
        CompositeExtract::KIND,
        CompositeInsert::KIND,
        Constant::KIND,
        Undef::KIND,
        VectorShuffle::KIND,
    ];
    kinds.contains(&op.kind(ir))
}

fn computes(ir: &Ir, op: Op) -> bool {
    op.results(ir).len() == 1 && op.own_effects(ir) <= Effects::Partial && !op.is::<Variable>(ir)
}

/// Whether a constant operand may be an error, whatever the other operands are.
fn is_refused(ir: &Ir, op: Op, position: usize) -> bool {
    let operands = op.operands(ir);
    let kind = op.kind(ir);
    let is_below =
        |limit: u32| lanes::all(ir, operands[position], |lane: Int| lane.unsigned() < limit.into());
    let exceeds = |ty: Option<Type>| {
        ty.and_then(|ty| types::member_count(ir, ty)).is_some_and(|count| !is_below(count))
    };
    if position == 0 {
        false
    } else if [SDiv::KIND, SMod::KIND, SRem::KIND, UDiv::KIND, UMod::KIND].contains(&kind) {
        !lanes::all(ir, operands[position], |lane: Int| !lane.is_zero())
    } else if op.is::<Shift>(ir) {
        !is_below(32)
    } else if op.is::<VectorExtractDynamic>(ir) {
        exceeds(Some(operands[0].ty(ir)))
    } else if op.is::<AccessChain>(ir) {
        exceeds(indexed_type(ir, &operands[..position]))
    } else {
        false
    }
}

/// The type that a pointer and some indices lead to.
fn indexed_type(ir: &Ir, path: &[Value]) -> Option<Type> {
    let mut ty = types::pointee(ir, path[0].ty(ir))?;
    for &index in &path[1..] {
        let known = lanes::uniform::<Int>(ir, index).filter(|_| ty.is::<types::StructType>(ir));
        ty = types::member_type(ir, ty, known.map_or(0, |member| member.unsigned() as u32))?;
    }
    Some(ty)
}

fn through_variable(b: &mut Builder, value: Value) -> Value {
    let parent = b.at.block(b).and_then(|block| block.parent(b));
    let function = parent.and_then(|op| op.get::<Function>(b).or(op.enclosing(b)));
    let Some(entry) = function.and_then(|function| function.entry(b)) else { return value };
    let pointer = types::pointer(b, value.ty(b), StorageClass::Function);
    let start = InsertPoint::start(b, entry);
    let variable =
        b.with_point(start, |b| Variable::build(b, None, StorageClass::Function, pointer));
    Store::create(b, variable, value);
    Load::build(b, variable)
}

fn is_finite(ir: &Ir, constant: Attr) -> bool {
    if let Some(ArrayAttr(members)) = constant.get(ir) {
        return members.iter().all(|&member| is_finite(ir, member));
    }
    let mut floats = (0..lanes::distinct_lanes(ir, constant))
        .map_while(|index| lanes::lane::<Float>(ir, constant, index));
    floats.all(|lane| !lane.is_nan() && !lane.is_infinite())
}

/// Builds a constant from its numbers, and from the bits of those that aren't finite.
fn replace_non_finite(ir: &mut Ir, op: Constant) {
    let old = op.result(ir);
    let constant = op.value(ir);
    let ty = old.ty(ir);
    let new = assemble(&mut ir.builder_before(*op), constant, ty, &mut 0);
    // Only a constant can initialize a variable.
    for variable in Vec::from_iter(old.users(ir).filter_map(|user| user.get::<Variable>(ir))) {
        let class = variable.storage_class(ir);
        let pointer_type = variable.pointer(ir).ty(ir);
        let b = &mut ir.builder_before(*variable);
        let pointer = Variable::build(b, None, class, pointer_type);
        Store::create(b, pointer, new);
        ir.replace_op(*variable, &[pointer]);
    }
    ir.replace_op(*op, &[new]);
}

/// The value of type `ty` whose numbers start at lane `next` of a constant.
fn assemble(b: &mut Builder, constant: Attr, ty: Type, next: &mut u64) -> Value {
    if types::is_scalar(b, ty) {
        let bits = lanes::lane::<u64>(b, constant, *next).expect("a constant fills its type");
        *next += 1;
        let number = Attr::from_bits(b, ty, [bits]).expect("it is a number");
        if ty != Type::F32 || is_finite(b, number) {
            return Constant::build(b, number, ty);
        }
        let word = Constant::splat(b, Type::I32, bits);
        let hidden = through_variable(b, word);
        return Bitcast::build(b, hidden, ty);
    }
    let listed = constant.get::<ArrayAttr>(b).map(|members| members.0.to_vec());
    let mut members = Vec::new();
    for index in 0..types::member_count(b, ty).expect("a constant has a size") {
        let member_type = types::member_type(b, ty, index).expect("it has that member");
        members.push(match &listed {
            Some(listed) => assemble(b, listed[index as usize], member_type, &mut 0),
            None => assemble(b, constant, member_type, next),
        });
    }
    CompositeConstruct::build(b, &members, ty)
}
