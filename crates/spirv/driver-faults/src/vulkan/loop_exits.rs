//! Leaving a loop only at the start of a trip.
//!
//! Mesa 22.3 runs several invocations in lockstep, and goes on computing the values of those that
//! have left a loop. Their loads give zero. So only what a loop carries is safe to use after it,
//! and the driver may itself replace a load after the loop by one before the exit.
//!
//! So the exit becomes a `continue` that carries the results and a flag, and a new header leaves
//! the loop on that flag.

use gyre_ir_core::{Block, BlockPoint, Effects, InsertPoint, Ir, Op, OpView, Type, Value};
use gyre_spirv_dialect::ops::{Branch, BranchConditional, Constant, Loop, Undef};

use crate::driver::Driver;
use crate::fault::{Fault, Workaround};

pub(crate) static FAULT: Fault = Fault {
    name: "loads before the exit of a loop",
    drivers: &[Driver::Lavapipe],
    workaround: Workaround::EachOp {
        kinds: &[&[Loop::KIND]],
        is_affected: |_, _| true,
        apply: |ir, op| exit_at_top(ir, Loop::assume(op)),
    },
};

/// A loop with one exit and one way around, as all are that `scf` becomes.
struct Shape {
    enter: Op,
    header: Block,
    exit: Op,
    repeat: Op,
    merge: Block,
}

impl Shape {
    fn of(ir: &Ir, op: Loop) -> Option<Self> {
        let header = op.header_block(ir)?;
        let merge = op.merge_block(ir)?;
        let latch = op.continue_block(ir)?;
        let branches_to = |target: Block| {
            let edges = move |block: Block| block.edges(ir).iter().map(move |edge| (block, edge));
            let all = op.body(ir).blocks(ir).flat_map(edges);
            all.filter(move |(_, edge)| edge.target == target).map(|(block, _)| block)
        };
        let mut exits = branches_to(merge);
        let exit = exits.next()?.last(ir)?.get::<BranchConditional>(ir)?;
        let repeat = latch.last(ir)?.get::<Branch>(ir)?;
        let enter = op.body(ir).entry(ir)?.last(ir)?;
        let is_simple =
            exits.next().is_none() && branches_to(latch).count() == 1 && merge.args(ir).is_empty();
        is_simple.then_some(Self { enter, header, exit: *exit, repeat: *repeat, merge })
    }

    /// Whether a trip may touch memory or other invocations before it gets to the exit.
    fn acts_before_exit(&self, ir: &Ir) -> bool {
        let blocks = std::iter::successors(Some(self.header), |block| block.next(ir));
        let ops = blocks.flat_map(|block| block.ops(ir)).take_while(|&op| op != self.exit);
        // Not looking into inner loops keeps this linear.
        ops.flat_map(|op| op.walk(ir))
            .any(|op| op.own_effects(ir) >= Effects::Reads || op.is::<Loop>(ir))
    }
}

fn exit_at_top(ir: &mut Ir, op: Loop) {
    let Some(shape) = Shape::of(ir, op).filter(|shape| shape.acts_before_exit(ir)) else { return };
    let Shape { enter, header, exit, repeat, merge } = shape;
    let end = merge.last(ir).expect("a merge block has a terminator");
    let results = end.operands(ir).to_vec();

    let b = &mut ir.builder_before(*op);
    let unknown = Vec::from_iter(results.iter().map(|result| {
        let ty = result.ty(b);
        Undef::build(b, ty)
    }));
    let [yes, no] = [1, 0].map(|bit| Constant::splat(b, Type::I1, bit));
    let first = [enter.operands(ir), &unknown, &[yes]].concat();
    let test = block_taking(ir, &first, BlockPoint::Before(header));
    let latch = block_taking(ir, &first, BlockPoint::Before(merge));

    let state = test.args(ir).to_vec();
    let (carried, rest) = state.split_at(header.args(ir).len());
    let (&goes_on, kept) = rest.split_last().expect("the flag was added");
    for (index, &value) in carried.iter().enumerate() {
        ir.replace_uses(header.args(ir)[index], value);
    }
    ir.retain_args(header, |_| false);
    ir.set_successors(enter, &[(test, &first)]);
    let b = &mut ir.builder(InsertPoint::End(test), op.loc(ir));
    BranchConditional::create(b, goes_on, header, &[], merge, &[]);

    let last = [carried, end.operands(ir), &[no]].concat();
    ir.edit_successors(exit, |target, args| {
        if *target == merge {
            (*target, *args) = (latch, last.clone());
        }
    });
    let next = [repeat.operands(ir), kept, &[yes]].concat();
    ir.set_successors(repeat, &[(latch, &next)]);
    let passed = latch.args(ir).to_vec();
    Branch::create(&mut ir.builder(InsertPoint::End(latch), op.loc(ir)), test, &passed);
    ir.set_operand_group(end, 0, kept);
}

/// A new block with an argument for each of some values.
fn block_taking(ir: &mut Ir, values: &[Value], at: BlockPoint) -> Block {
    let block = ir.create_block();
    ir.move_block(block, at);
    for value in values {
        ir.add_arg(block, value.ty(ir), value.loc(ir));
    }
    block
}

#[test]
fn a_loop_that_loads_its_condition_exits_on_a_flag() {
    let ops = r#"
        spirv.func @f(%flag: !spirv.ptr<i1, Private>) "None" {
          spirv.mlir.loop {
            spirv.Branch ^header
          ^header:
            %again = spirv.Load "Private" %flag : i1
            spirv.BranchConditional %again, ^body, ^merge
          ^body:
            spirv.Branch ^header
          ^merge:
            spirv.mlir.merge
          }
          spirv.Return
        }
    "#;
    insta::assert_snapshot!(crate::testing::avoid(&FAULT, ops));
}
