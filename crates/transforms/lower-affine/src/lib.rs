//! From `affine` to `arith`, `scf`, `memref` and `vector`.
//!
//! ```
//! use gyre_ir_core::{Context, Program, Registry, Source};
//!
//! # fn main() -> Result<(), gyre_ir_core::Diagnostics> {
//! let text = "%i = arith.constant 9 : index
//!             %lane = affine.apply affine_map<(i) -> (i mod 4)>(%i)";
//! let cx = Context::new(Registry::new().with(gyre_arith::register).with(gyre_affine::register));
//! let source = Source::new("lane.mlir", text);
//! let mut unit = Program::read(&cx, &source, Default::default())?.into_unit();
//!
//! gyre_lower_affine::lower_affine(&mut unit.ir, unit.root);
//! assert!(Program::from(unit).to_string().contains("arith.andi %c9, %c3"));
//! # Ok(())
//! # }
//! ```

use gyre_affine::{
    self as affine, Delinearize, Evaluate, For, If, Linearize, Load, Max, Parallel, Store,
    VectorLoad, VectorStore,
};
use gyre_arith::{
    AddI, AndI, CeilDivSI, CmpI, Constant, FloorDivSI, IntPredicate, MaxSI, MinSI, MulI, RemSI,
    Select, ShRSI,
};
use gyre_ir_core::affine::{AffineExpr, AffineMap, AffineOperator};
use gyre_ir_core::{BlockPoint, Builder, InsertPoint, Ir, Op, OpKind, Type, Value, recursive};
use gyre_passes::{PassDef, pass};
use gyre_shapes::Mixed;

/// `--lower-affine`.
pub static LOWER_AFFINE: PassDef =
    PassDef::new("lower-affine", "Replace the ops of affine by arith, scf and memref", |_, _| {
        pass(lower_affine)
    })
    .only_if(|_, census| census.has_kind(is_affine))
    .on_parts();

/// Whether [`lower_affine`] replaces the ops of a kind.
pub fn is_affine(kind: OpKind) -> bool {
    kind.dialect() == affine::DIALECT.name
}

/// Replaces each op of `affine` inside `root`.
pub fn lower_affine(ir: &mut Ir, root: Op) {
    // The end of a parallel loop is lowered with the loop, which knows its reductions.
    let ends_parallel = |op: Op| {
        op.is::<affine::Yield>(ir) && op.parent(ir).is_some_and(|it| it.is::<Parallel>(ir))
    };
    for op in Vec::from_iter(root.walk(ir).skip(1).filter(|&op| !ends_parallel(op))) {
        if let Some(results) = lower(&mut ir.builder_before(op), op) {
            ir.replace_op(op, &results);
        }
    }
}

fn lower(b: &mut Builder, op: Op) -> Option<Vec<Value>> {
    let operands = op.operands(b).to_vec();
    let new: Op = if let Some(op) = op.get::<Evaluate>(b) {
        let kind = if op.is::<Max>(b) { MaxSI::KIND } else { MinSI::KIND };
        return Some(vec![extreme(b, kind, op.map(b).clone(), &operands)]);
    } else if let Some(op) = op.get::<Linearize>(b) {
        return Some(vec![linearize(b, op)]);
    } else if let Some(op) = op.get::<Delinearize>(b) {
        return Some(delinearize(b, op));
    } else if let Some(op) = op.get::<Parallel>(b) {
        parallel_loop(b, op)
    } else if let Some(op) = op.get::<Load>(b) {
        let indices = results(b, op.map(b).clone(), &operands[1..]);
        *gyre_memref::Load::create(b, operands[0], &indices)
    } else if let Some(op) = op.get::<Store>(b) {
        let indices = results(b, op.map(b).clone(), &operands[2..]);
        *gyre_memref::Store::create(b, operands[0], operands[1], &indices)
    } else if let Some(op) = op.get::<VectorLoad>(b) {
        let ty = op.result(b).ty(b);
        let indices = results(b, op.map(b).clone(), &operands[1..]);
        *gyre_vector::Load::create(b, operands[0], &indices, ty)
    } else if let Some(op) = op.get::<VectorStore>(b) {
        let indices = results(b, op.map(b).clone(), &operands[2..]);
        *gyre_vector::Store::create(b, operands[0], operands[1], &indices)
    } else if let Some(op) = op.get::<For>(b) {
        counted_loop(b, op)
    } else if let Some(op) = op.get::<If>(b) {
        branch(b, op)
    } else if op.is::<affine::Yield>(b) {
        *gyre_scf::Yield::create(b, &operands)
    } else {
        return None;
    };
    for (from, to) in op.regions(b).to_vec().into_iter().zip(new.regions(b).to_vec()) {
        b.move_blocks(from, BlockPoint::End(to));
    }
    Some(new.results(b).collect())
}

fn counted_loop(b: &mut Builder, op: For) -> Op {
    let [lower_inputs, upper_inputs, inits] =
        [op.lower_inputs(b), op.upper_inputs(b), op.inits(b)].map(<[Value]>::to_vec);
    let lower = extreme(b, MaxSI::KIND, op.lower(b).clone(), &lower_inputs);
    let upper = extreme(b, MinSI::KIND, op.upper(b).clone(), &upper_inputs);
    let step = op.step(b);
    let types = Vec::from_iter(op.results(b).types(b));
    let step = Constant::index(b, step);
    *gyre_scf::For::create(b, lower, upper, step, &inits, &types)
}

fn parallel_loop(b: &mut Builder, op: Parallel) -> Op {
    let [lower, upper] = op.bounds(b);
    let [mut lower, mut upper] = [(lower, MaxSI::KIND), (upper, MinSI::KIND)].map(|(all, kind)| {
        Vec::from_iter(all.maps.into_iter().map(|map| extreme(b, kind, map, &all.inputs)))
    });
    let mut steps = Vec::from_iter(op.steps(b).into_iter().map(|step| Constant::index(b, step)));
    let body = op.body_block(b);
    // An `scf.parallel` needs a dimension.
    if steps.is_empty() {
        for (list, number) in [(&mut lower, 0), (&mut upper, 1), (&mut steps, 1)] {
            list.push(Constant::index(b, number));
        }
        let loc = b.loc;
        b.add_arg(body, Type::INDEX, loc);
    }
    let types = Vec::from_iter(op.results(b).types(b));
    let mut inits = Vec::new();
    for (initial, &ty) in op.initial_values(b).into_iter().zip(&types) {
        inits.push(match initial {
            Some(number) => Constant::build(b, number),
            None => gyre_ub::Poison::build(b, ty),
        });
    }
    let end = body.last(b).expect("a block has a terminator");
    b.with_point(InsertPoint::Before(end), |b| reduce(b, op, end));
    b.erase_op(end);
    *gyre_scf::Parallel::create(b, &lower, &upper, &steps, &inits, &types)
}

/// Creates the `scf.reduce` for the `affine.yield` of a parallel loop.
fn reduce(b: &mut Builder, op: Parallel, end: Op) {
    let terms = end.operands(b).to_vec();
    let reduce = gyre_scf::Reduce::create(b, &terms, terms.len());
    for (index, kind) in op.reductions(b).into_iter().enumerate() {
        let region = reduce.regions(b)[index];
        let ty = terms[index].ty(b);
        let block = b.append_block(region, &[ty; 2]);
        let [total, term] = [0, 1].map(|at| block.args(b)[at]);
        b.at = InsertPoint::End(block);
        let combined = kind.combining().map_or(term, |kind| kind.combine(b, total, term));
        gyre_scf::ReduceReturn::create(b, combined);
    }
}

fn linearize(b: &mut Builder, op: Linearize) -> Value {
    let digits = op.digits(b).to_vec();
    let mut number = digits[0];
    for (&digit, radix) in digits[1..].iter().zip(op.radices(b)) {
        let shifted = binary(b, AffineOperator::Mul, number, radix);
        number = AddI::build(b, shifted, digit);
    }
    number
}

fn delinearize(b: &mut Builder, op: Delinearize) -> Vec<Value> {
    let mut rest = op.number(b);
    let mut digits = Vec::new();
    for radix in op.radices(b).into_iter().rev() {
        digits.push(binary(b, AffineOperator::Mod, rest, radix));
        rest = binary(b, AffineOperator::FloorDiv, rest, radix);
    }
    digits.push(rest);
    digits.reverse();
    digits
}

fn branch(b: &mut Builder, op: If) -> Op {
    let set = op.condition(b).clone();
    let inputs = op.inputs(b).to_vec();
    let zero = Constant::index(b, 0);
    let mut holds = None;
    for constraint in &set.constraints {
        let value = evaluate(b, &constraint.expr, inputs.split_at(set.dims as usize));
        let predicate = if constraint.is_equality { IntPredicate::Eq } else { IntPredicate::Sge };
        let this = CmpI::build(b, value, zero, predicate);
        holds = Some(holds.map_or(this, |others| AndI::build(b, others, this)));
    }
    let holds = holds.unwrap_or_else(|| Constant::bool(b, true));
    let types = Vec::from_iter(op.results(b).types(b));
    *gyre_scf::If::create(b, holds, &types)
}

/// The least or the greatest result of a map.
fn extreme(b: &mut Builder, kind: OpKind, map: AffineMap, inputs: &[Value]) -> Value {
    let all = results(b, map, inputs).into_iter();
    all.reduce(|best, next| b.build(kind, &[best, next], Type::INDEX)).expect("there is a result")
}

fn results(b: &mut Builder, map: AffineMap, inputs: &[Value]) -> Vec<Value> {
    map.results.iter().map(|expr| evaluate(b, expr, inputs.split_at(map.dims as usize))).collect()
}

#[recursive]
fn evaluate(b: &mut Builder, expr: &AffineExpr, inputs: (&[Value], &[Value])) -> Value {
    let node = match *expr {
        AffineExpr::Constant(number) => return Constant::index(b, number),
        AffineExpr::Dim(position) => return inputs.0[position as usize],
        AffineExpr::Symbol(position) => return inputs.1[position as usize],
        AffineExpr::Binary(ref node) => node,
    };
    let lhs = evaluate(b, &node.lhs, inputs);
    let rhs = match node.rhs.as_constant() {
        Some(number) => Mixed::Static(number),
        None => Mixed::Dynamic(evaluate(b, &node.rhs, inputs)),
    };
    binary(b, node.operator, lhs, rhs)
}

fn binary(b: &mut Builder, operator: AffineOperator, lhs: Value, rhs: Mixed) -> Value {
    let power_of_two = rhs.extent().as_static().filter(|&rhs| rhs > 0 && rhs.count_ones() == 1);
    let (kind, rhs) = match (operator, power_of_two) {
        (AffineOperator::Mod, Some(rhs)) => (AndI::KIND, Constant::index(b, rhs - 1)),
        (AffineOperator::FloorDiv, Some(rhs @ ..=0x4000_0000)) => {
            (ShRSI::KIND, Constant::index(b, rhs.ilog2().into()))
        }
        _ => {
            let rhs = rhs.to_value(b);
            match operator {
                AffineOperator::Add => (AddI::KIND, rhs),
                AffineOperator::Mul => (MulI::KIND, rhs),
                AffineOperator::FloorDiv => (FloorDivSI::KIND, rhs),
                AffineOperator::CeilDiv => (CeilDivSI::KIND, rhs),
                AffineOperator::Mod => return modulo(b, lhs, rhs),
            }
        }
    };
    b.build(kind, &[lhs, rhs], Type::INDEX)
}

/// The remainder that is never negative.
fn modulo(b: &mut Builder, lhs: Value, rhs: Value) -> Value {
    let remainder = RemSI::build(b, lhs, rhs);
    let zero = Constant::index(b, 0);
    let is_negative = CmpI::build(b, remainder, zero, IntPredicate::Slt);
    let raised = AddI::build(b, remainder, rhs);
    Select::build(b, is_negative, raised, remainder)
}
