//! The canonicalization patterns of `cf`.

use gyre_arith::{Constant, Select};
use gyre_ir_core::{Attr, Block, Builder, Definition, InsertPoint, Ir, Op, OpView, Registry};
use gyre_ir_core::{Traits, Value};
use gyre_rewrite_driver::Rules;

use crate::{Assert, Br, CondBr, Switch};

pub(crate) fn register(r: &mut Registry) {
    r.canonicalize(proven_assertion);
    r.canonicalize(merge_successor).canonicalize(skip_forwarders::<Br>);
    r.canonicalize(known_condition).canonicalize(skip_forwarders::<CondBr>);
    r.canonicalize(same_successor).canonicalize(propagate_condition);
    r.canonicalize(known_flag).canonicalize(drop_default_cases);
    r.canonicalize(skip_forwarders::<Switch>);
}

fn proven_assertion(b: &mut Builder, op: Assert) -> Option<()> {
    (op.condition(b).constant(b)? == Attr::TRUE).then(|| b.erase_op(*op))
}

/// Replaces a branch by one that always goes to a block.
fn replace_by_jump(b: &mut Builder, op: Op, target: Block, args: &[Value]) {
    Br::create(b, target, args);
    b.erase_op(op);
}

fn always_take(b: &mut Builder, op: Op, edge: usize) {
    let (target, args) = (op.edges(b)[edge].target, op.edge_args(b, edge).to_vec());
    replace_by_jump(b, op, target, &args);
}

/// A block whose only predecessor jumps to it is the rest of that predecessor.
fn merge_successor(b: &mut Builder, op: Br) -> Option<()> {
    let (block, target, args) = (op.block(b)?, op.target(b), op.target_args(b));
    // Only in a loop that is never entered can a block define its own arguments.
    let is_circular = block == target || args.iter().any(|arg| arg.block(b) == Some(target));
    if target.incoming_edges(b) != 1 || is_circular || op.parent(b)?.has(b, Traits::FIXED_BLOCKS) {
        return None;
    }
    let args = args.to_vec();
    b.erase_op(*op);
    b.inline_block(target, &args, InsertPoint::End(block));
    Some(())
}

/// The jump in a block that does nothing else, and whose arguments nothing else uses.
fn forwarder(ir: &Ir, block: Block) -> Option<Br> {
    let jump = block.first(ir)?.get::<Br>(ir)?;
    let mut users = block.args(ir).iter().flat_map(|arg| arg.users(ir));
    users.all(|user| user == *jump).then_some(jump)
}

/// The forwarders that control passes through from a block on. `None` if they never end.
fn forwarders(ir: &Ir, mut block: Block) -> Option<Vec<Br>> {
    let mut chain: Vec<Br> = Vec::new();
    while let Some(jump) = forwarder(ir, block) {
        // Any cycle comes to repeat the jump at half the length.
        if chain.get(chain.len() / 2).is_some_and(|earlier| **earlier == *jump) {
            return None;
        }
        chain.push(jump);
        block = jump.target(ir);
    }
    Some(chain)
}

/// An edge, continued through the forwarder that it leads to.
fn through(ir: &Ir, jump: Br, args: &[Value]) -> (Block, Vec<Value>) {
    let passed = jump.target_args(ir).iter().map(|&value| match value.definition(ir) {
        Definition::Arg(owner, index) if Some(owner) == jump.block(ir) => args[index],
        _ => value,
    });
    (jump.target(ir), passed.collect())
}

/// An edge to a block that only jumps on goes straight to where the jumps end.
fn skip_forwarders<V: OpView>(b: &mut Builder, op: V) -> Option<()> {
    let op = op.op();
    let mut edges = Vec::new();
    for edge in 0..op.edges(b).len() {
        let Some(chain) = forwarders(b, op.edges(b)[edge].target) else { continue };
        // Shortening the chain itself keeps the work linear when many edges lead into it.
        for pair in chain.windows(2).rev() {
            let (target, args) = through(b, pair[1], pair[0].target_args(b));
            b.set_successors(*pair[0], &[(target, &args)]);
        }
        edges.extend(chain.first().map(|&jump| (edge, through(b, jump, op.edge_args(b, edge)))));
    }
    edges.first()?;
    let (mut edges, mut index) = (edges.into_iter().peekable(), 0);
    b.edit_successors(op, |target, args| {
        if let Some((_, shorter)) = edges.next_if(|(edge, _)| *edge == index) {
            (*target, *args) = shorter;
        }
        index += 1;
    });
    Some(())
}

fn known_condition(b: &mut Builder, op: CondBr) -> Option<()> {
    let is_true = op.condition(b).constant(b)?.as_bool()?;
    always_take(b, *op, usize::from(!is_true));
    Some(())
}

/// Two edges to one block are a jump, with a selection for each argument that differs.
fn same_successor(b: &mut Builder, op: CondBr) -> Option<()> {
    let target = Some(op.on_true(b)).filter(|&target| target == op.on_false(b))?;
    let (on_true, on_false) = (op.on_true_args(b).to_vec(), op.on_false_args(b).to_vec());
    if on_true != on_false && target.incoming_edges(b) != 2 {
        return None;
    }
    let condition = op.condition(b);
    let choose = |(x, y)| if x == y { x } else { Select::build(b, condition, x, y) };
    let args = Vec::from_iter(on_true.into_iter().zip(on_false).map(choose));
    replace_by_jump(b, *op, target, &args);
    Some(())
}

/// In a block that only one edge leads to, the condition of that edge is known.
fn propagate_condition(b: &mut Builder, op: CondBr) -> Option<()> {
    let condition = Some(op.condition(b)).filter(|condition| !condition.has_one_use(b))?;
    let (uses, value) = [(op.on_true(b), true), (op.on_false(b), false)]
        .into_iter()
        .filter(|&(target, _)| target.incoming_edges(b) == 1 && op.block(b) != Some(target))
        .find_map(|(target, value)| {
            let uses = target.ops(b).flat_map(|user| user.operand_uses(b));
            let uses = Vec::from_iter(uses.filter(|operand| operand.value(b) == condition));
            (!uses.is_empty()).then_some((uses, value))
        })?;
    let known = Constant::bool(b, value);
    uses.into_iter().for_each(|operand| b.set_use(operand, known));
    Some(())
}

/// A switch without cases, or on a constant, is a jump.
fn known_flag(b: &mut Builder, op: Switch) -> Option<()> {
    let mut edge = 0;
    if op.cases(b).len() > 0 {
        let flag = op.flag(b).constant(b)?.as_int(b)?;
        edge = op.values(b).position(|value| value == flag).map_or(0, |case| case + 1);
    }
    always_take(b, *op, edge);
    Some(())
}

/// A case that does what the default does is not needed, and neither is one that can't match.
fn drop_default_cases(b: &mut Builder, op: Switch) -> Option<()> {
    let (default, args) = (op.default(b), op.default_args(b).to_vec());
    op.cases(b).find(|&case| case == (default, &args[..]))?;
    let mut seen = std::collections::BTreeSet::new();
    let needed = op.each_case(b).filter(|case| seen.insert(case.value.unsigned()));
    let needed =
        Vec::from_iter(needed.filter(|case| (case.target, &case.args) != (default, &args)));
    Switch::with_cases(b, op.flag(b), (default, &args), &needed);
    b.erase_op(*op);
    Some(())
}
